// WRONG CODE, on purpose: copy nothing from here. `--pitfall` runs one of these functions in place
// of the reconstruction. Each is handed the right surface, and redoes a part of it the wrong way.
// Under each wrong line is the right one, which the docs show and a test puts in its place.

Surface placed(Surface surface, vec3 from_eye) {
    if (surface.is_sky) return surface;
    return Surface(eye + from_eye, from_eye, surface.normal, surface.stored_depth, false);
}

Surface opengl_depth_range(Surface surface) {
    float ndc_depth = surface.stored_depth * 2.0 - 1.0;
    // Right, for gl-depth-range: float ndc_depth = surface.stored_depth;
    return placed(surface, position_from_depth(eye_relative_from_pixel, sample_point(), ndc_depth));
}

Surface forgotten_y_flip(Surface surface) {
    vec2 point = vec2(sample_point().x, frame.size.y - sample_point().y);
    // Right, for y-flip: vec2 point = sample_point();
    return placed(surface, position_from_depth(eye_relative_from_pixel, point, surface.stored_depth));
}

Surface missing_divide(Surface surface) {
    vec4 h = eye_relative_from_pixel * vec4(sample_point(), surface.stored_depth, 1.0);
    // A matrix is only known up to a factor, which the divide would cancel. This is the usual one.
    h /= dot(frame.eye_depth_numerator, vec4(sample_point(), surface.stored_depth, 1.0));
    vec3 position = h.xyz;
    // Right, for missing-divide: vec3 position = h.xyz / h.w;
    return placed(surface, position);
}

Surface perspective_linearisation(Surface surface) {
    float near = eye_depth_at(sample_point(), 1.0 - sky_depth);
    float far = eye_depth_at(sample_point(), sky_depth);
    float nearness = abs(surface.stored_depth - sky_depth);
    float eye_depth = near * far / mix(near, far, nearness);
    // Right, for ortho-linearisation: float eye_depth = mix(far, near, nearness);
    return placed(surface, position_behind(ray_point(sample_point()), frame.ray_centre.w, eye_depth));
}

Surface symmetric_frustum(Surface surface) {
    // The ray from the view angle and the aspect alone, as if the axis met the image's centre.
    vec2 from_centre = sample_point() - 0.5 * frame.size;
    vec3 forward = frame.eye_depth_plane.xyz;
    vec3 ray = frame.ray_point_from_pixel * vec3(from_centre, 0.0) + forward;
    // Right, for symmetric-frustum: vec3 ray = frame.ray_point_from_pixel * vec3(sample_point(), 1.0);
    return placed(surface, ray * eye_depth_of(surface.from_eye));
}

Surface half_texel(Surface surface) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 point = vec2(pixel);
    // Right, for half-texel: vec2 point = vec2(pixel) + 0.5;
    return placed(surface, position_from_depth(eye_relative_from_pixel, point, surface.stored_depth));
}

Surface unguarded_sky(Surface surface) {
    float depth = surface.stored_depth;
    bool is_surface = true;
    // Right, for unguarded-sky: bool is_surface = depth != sky_depth;
    if (!is_surface || !surface.is_sky) return surface;
    vec3 from_eye = position_from_depth(eye_relative_from_pixel, sample_point(), depth);
    vec3 normal = normal_from_slope(normal_from_plane, sample_point(), depth, vec2(0.0));
    return Surface(eye + from_eye, from_eye, normal, depth, false);
}

Surface negated_ray(Surface surface) {
    vec3 on_ray = eye + ray_point(sample_point()); // at eye depth 1
    float eye_depth = eye_depth_of(surface.from_eye);
    vec3 position = (eye - on_ray) * eye_depth - eye;
    // Right, for negated-ray: vec3 position = (on_ray - eye) * eye_depth + eye;
    return placed(surface, position - eye);
}

// `precise` keeps the compiler from cancelling the eye, which is the fix.
vec3 world_position_at(ivec2 pixel) {
    vec3 from_eye = position_from_depth(eye_relative_from_pixel, vec2(pixel) + 0.5, load_depth(pixel));
    precise vec3 position = eye + from_eye;
    // Right, for far-origin: precise vec3 position = from_eye;
    return position;
}

Surface crossed_world_positions(Surface surface) {
    ivec2 pixel = ivec2(gl_FragCoord.xy), right = pixel + ivec2(1, 0), below = pixel + ivec2(0, 1);
    if (surface.is_sky || load_depth(right) == sky_depth || load_depth(below) == sky_depth) return surface;
    precise vec3 along_x = world_position_at(right) - world_position_at(pixel);
    precise vec3 along_y = world_position_at(below) - world_position_at(pixel);
    vec3 normal = normalize_tiny(cross(along_y, along_x));
    surface.normal = normal == vec3(0.0) ? direction_to_camera(surface.from_eye) : normal;
    return surface;
}

// What a sampler does by default: it repeats.
float repeated_depth(ivec2 pixel) {
    return load_depth((pixel + ivec2(frame.size)) % ivec2(frame.size));
}

Surface unclamped_taps(Surface surface) {
    if (surface.is_sky) return surface;
    // The taps reach as far as those of a small blur, so that the band is wide enough to see.
    ivec2 pixel = ivec2(gl_FragCoord.xy), last = ivec2(frame.size) - 1;
    ivec2 before = pixel - 8, after = pixel + 8;
    // Right, for unclamped-taps: ivec2 before = max(pixel - 8, 0), after = min(pixel + 8, last);
    vec2 rise = vec2(
        repeated_depth(ivec2(after.x, pixel.y)) - repeated_depth(ivec2(before.x, pixel.y)),
        repeated_depth(ivec2(pixel.x, after.y)) - repeated_depth(ivec2(pixel.x, before.y)));
    vec2 slope = rise / vec2(after - before);
    surface.normal = normal_from_slope(normal_from_plane, sample_point(), surface.stored_depth, slope);
    return surface;
}

#include "depth_copies.glsl"

#ifdef MULTISAMPLED
Surface averaged_samples(Surface surface) {
    vec4 depths;
    for (int i = 0; i < 4; i++) depths[i] = texelFetch(depth_image, ivec2(gl_FragCoord.xy), i).r;
    vec2 corner = floor(gl_FragCoord.xy);
    vec3 screen = vec3(corner + 0.5, dot(depths, vec4(0.25)));
    // Right, for averaged-samples: vec3 screen = vec3(corner + gl_SamplePosition, depths[gl_SampleID]);
    return placed(surface, position_from_depth(eye_relative_from_pixel, screen.xy, screen.z));
}
#endif
