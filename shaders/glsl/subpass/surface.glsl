// A pixel's world position and normal, from the depth attachment alone.
// variants: - MULTISAMPLED

#include "../include/reconstruct.glsl"
#include "inverse.glsl"

// An input attachment takes no coordinate: a fragment gets its own pixel and no other.
#ifdef MULTISAMPLED
layout(input_attachment_index = 0, set = 0, binding = 0) uniform subpassInputMS depth_attachment;
float load_depth() { return subpassLoad(depth_attachment, gl_SampleID).r; }
#else
layout(input_attachment_index = 0, set = 0, binding = 0) uniform subpassInput depth_attachment;
float load_depth() { return subpassLoad(depth_attachment).r; }
#endif

// Derivatives reach the partners in the 2x2 quad. The estimators subgroup and multisample see more.
#ifdef HAS_PLUG_IN
#include <plug_in>
#else
vec2 estimate_slope(float depth) { return vec2(dFdxFine(depth), dFdyFine(depth)); }
#endif

Surface reconstruct_surface() {
    // The slope comes before any branch, since it needs the neighbours to be running.
    float depth = load_depth();
    vec2 slope = estimate_slope(depth);

    // The sky comes before the divide, since its w may be 0.
    if (depth == sky_depth) return Surface(vec3(0.0), vec3(0.0), vec3(0.0), depth, true);

    vec3 from_eye = position_from_depth(eye_relative_from_pixel, sample_point(), depth);
    vec3 normal = normal_from_slope(normal_from_plane, sample_point(), depth, slope);
    return Surface(eye + from_eye, from_eye, normal, depth, false);
}
