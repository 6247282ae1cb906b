// What subpass/surface.glsl gives, where depth was stored and an estimator has already run.
// Here a view may also look at other pixels.

#include "../subpass/inverse.glsl"

#ifdef MULTISAMPLED
layout(set = 0, binding = 0) uniform sampler2DMS depth_image;
#else
layout(set = 0, binding = 0) uniform sampler2D depth_image;
#endif
// A layer for each sample, as normals/output.glsl says.
#ifdef PACKED
#include "packed_normal.glsl"
layout(set = 0, binding = 1) uniform usampler2DArray normal_image;
#else
layout(set = 0, binding = 1) uniform sampler2DArray normal_image;
// Only for FROM_G_BUFFER. a is 1 on geometry.
layout(set = 0, binding = 2) uniform sampler2DArray position_image;
#endif

ivec2 inside(ivec2 pixel) {
    return clamp(pixel, ivec2(0), ivec2(frame.size) - 1);
}

float load_depth(ivec2 pixel) {
    return texelFetch(depth_image, inside(pixel), SAMPLE).r;
}

float load_depth() {
    return load_depth(ivec2(gl_FragCoord.xy));
}

vec4 load_normal(ivec2 pixel) {
#ifdef PACKED
    return vec4(unproject_unpack(texelFetch(normal_image, ivec3(inside(pixel), SAMPLE), 0).r), 1.0);
#else
    vec4 texel = texelFetch(normal_image, ivec3(inside(pixel), SAMPLE), 0);
    return vec4(texel.rgb * 2.0 - 1.0, texel.a);
#endif
}

Surface reconstruct_surface() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = load_depth(pixel);
    Surface sky = Surface(vec3(0.0), vec3(0.0), vec3(0.0), sky_depth, true);
    if (depth == sky_depth) return sky;

    vec3 from_eye = position_from_depth(eye_relative_from_pixel, sample_point(), depth);
#ifndef PACKED
    if (frame.position_source == FROM_G_BUFFER) {
        vec4 stored = texelFetch(position_image, ivec3(inside(pixel), SAMPLE), 0);
        if (stored.a == 0.0) return sky;
        from_eye = stored.xyz;
    }
#endif
    return Surface(eye + from_eye, from_eye, load_normal(pixel).xyz, depth, false);
}
