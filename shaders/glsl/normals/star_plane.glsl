// star's plane through a pixel, which wide starts from too.

#include "rings.glsl"

struct Plane {
    vec2 slope;
    float variance; // of the slope
};

float step_near(float depth) {
#ifdef HAS_UNEVEN_STEPS
    // A depth camera's steps, for one, grow with distance.
    return depth_step(depth);
#else
    // A depth attachment's steps are about the same everywhere, or else too fine to matter.
    return depth_step(sky_depth);
#endif
}

Plane star_plane(ivec2 pixel) {
    vec3 slope = unproject_star_slope(taps_at(pixel), step_near(depth_at(pixel)));
    return Plane(slope.xy, slope.z);
}
