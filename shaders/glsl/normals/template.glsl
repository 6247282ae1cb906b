// Your own estimator. Copy this file, change it, and run:
//
//   unproject --normals mine.glsl --show error    the window follows each save
//   unproject accuracy --normals mine.glsl        its error, beside ours
//   unproject bench --normals mine.glsl           its time, beside ours
//
// Write one function, estimate_normal, and no #version line. It is called for every pixel that is
// not sky, and returns the world normal, facing the camera, at any length. If the result is zero,
// NaN or infinite, the pixel faces the camera and gets confidence 0.
//
// With --path fragment it may take derivatives, before any branch. So that the whole quad is running
// then, that path calls it for the sky too, and drops the result.
//
// Pixels are counted from the top left. You may call:
//
//   float depth_at(ivec2 pixel)                    stored depth; off the image is sky
//   bool  is_sky(float depth)
//   bool  is_in_image(ivec2 pixel)
//   ivec2 image_size()
//   float depth_step(float depth)                  the gap between two storable depths there
//   vec3  position_at(ivec2 pixel, float depth)    world position less the camera's; not for sky
//   float eye_depth_at(ivec2 pixel, float depth)   the distance along the camera's forward axis;
//                                                  not for sky
//   vec3  view_position_at(ivec2 pixel, float depth)
//                                                  x right, y up and z toward the viewer, so z is
//                                                  minus the eye depth; not for sky
//   vec3  world_from_view(vec3 direction)          turns a view-space normal into the result
//   vec3  normal_at(ivec2 pixel, float depth, vec2 slope)
//                                                  the normal of the plane whose stored depth
//                                                  changes by `slope` a pixel, right and down
//   float confidence_at(ivec2 pixel, float depth, vec2 slope, float variance)
//                                                  from 0 to 1, for a slope with that variance
//   ivec2 RIGHT, DOWN                              one pixel along each axis
//
// and all of reconstruct.glsl. You may set `confidence`, from 0 to 1; it goes to the .exr.
// #include "file" finds files beside this one.

// Central differences, with one side where the other is sky.
float slope_along(ivec2 pixel, ivec2 axis) {
    float centre = depth_at(pixel);
    float before = depth_at(pixel - axis), after = depth_at(pixel + axis);
    if (is_sky(before) && is_sky(after)) {
        confidence = 0.0;
        return 0.0;
    }
    if (is_sky(before)) return after - centre;
    if (is_sky(after)) return centre - before;
    return 0.5 * (after - before);
}

vec3 estimate_normal(ivec2 pixel) {
    vec2 slope = vec2(slope_along(pixel, RIGHT), slope_along(pixel, DOWN));
    return normal_at(pixel, depth_at(pixel), slope);
}
