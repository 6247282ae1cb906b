#version 450
// Subpass 1. The sky has no normal, so it comes out grey.
// variants: - normals/subgroup.glsl

#include "surface.glsl"

layout(location = 0) out vec4 color;

#ifdef FITS_WHOLE_PIXELS
vec3 sample_normal(Planes planes, int index, vec2 slope) {
    vec2 point = floor(gl_FragCoord.xy) + SAMPLE_LOCATIONS[index];
    float depth = planes.depths[index];
    return depth == sky_depth ? vec3(0.0) : normal_from_slope(normal_from_plane, point, depth, slope);
}

// One invocation serves all four samples, and gives what resolving their colours would.
vec3 shown_normal() {
    Planes planes = fit_planes();
    if (is_flat(planes)) return sample_normal(planes, 0, vec2(planes.quad_x[0], planes.quad_y[0]));
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) sum += sample_normal(planes, i, sample_slope(planes, i));
    return 0.25 * sum;
}
#else
vec3 shown_normal() {
    return reconstruct_surface().normal;
}
#endif

void main() {
    color = vec4(shown_normal() * 0.5 + 0.5, 1.0);
}
