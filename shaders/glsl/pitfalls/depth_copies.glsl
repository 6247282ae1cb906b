// The pitfalls in which an estimator is given a copy of the depth buffer, and not the buffer itself.
// The estimator is extrapolate. All but `full_resolution_taps` is WRONG CODE, on purpose.

const int ORIGINAL = 0, HALF_FLOAT = 1, CHECKERBOARD = 2, AVERAGE = 3, POINT_SAMPLE = 4;

// The one that downsampled-depth shows. Run with --shaders to see the other two.
const int DOWNSAMPLING = CHECKERBOARD;

// Rounded to the eleven significant bits of a 16-bit float.
float as_half_float(float value) {
    return uintBitsToFloat((floatBitsToUint(value) + 0x1000u) & ~0x1fffu);
}

vec3 half_float_position(vec2 point, float stored_depth) {
    float eye_depth = as_half_float(eye_depth_at(point, stored_depth));
    // Right, for half-float-depth: float eye_depth = eye_depth_at(point, stored_depth);
    return position_behind(ray_point(point), frame.ray_centre.w, eye_depth);
}

// A texel of the copy, as stored depth.
float copied_depth(int copy, ivec2 texel) {
    int scale = copy == ORIGINAL || copy == HALF_FLOAT ? 1 : 2;
    ivec2 pixel = scale * texel;
    float depth = pixel == inside(pixel) ? load_depth(pixel) : sky_depth;
    if (depth == sky_depth || copy == ORIGINAL || copy == POINT_SAMPLE) return depth;
    if (copy == HALF_FLOAT) {
        vec4 clip = frame.clip_from_eye_relative * vec4(half_float_position(vec2(pixel) + 0.5, depth), 1.0);
        return clip.z / clip.w;
    }
    vec4 four = vec4(depth, load_depth(pixel + ivec2(1, 0)), load_depth(pixel + ivec2(0, 1)), load_depth(pixel + 1));
    if (copy == AVERAGE) return dot(four, vec4(0.25));
    bool is_black_square = ((texel.x + texel.y) & 1) == 0;
    return is_black_square ? min(min(four.x, four.y), min(four.z, four.w)) : max(max(four.x, four.y), max(four.z, four.w));
}

// As in normals/extrapolate.glsl, for each texel of the copy.
float copied_slope(int copy, ivec2 texel, ivec2 axis) {
    float c = copied_depth(copy, texel), l = copied_depth(copy, texel - axis), r = copied_depth(copy, texel + axis);
    float miss_before = abs((c - l) - (l - copied_depth(copy, texel - 2 * axis)));
    float miss_after = abs((copied_depth(copy, texel + 2 * axis) - r) - (r - c));
    float before = l == sky_depth ? 0.0 : c - l;
    return r == sky_depth || (miss_before < miss_after && l != sky_depth) ? before : r - c;
}

vec2 copied_slopes(int copy, ivec2 texel) {
    return vec2(copied_slope(copy, texel, ivec2(1, 0)), copied_slope(copy, texel, ivec2(0, 1)));
}

Surface half_float_depth(Surface surface) {
    if (surface.is_sky) return surface;
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = copied_depth(HALF_FLOAT, pixel);
    surface.normal = normal_from_slope(normal_from_plane, sample_point(), depth, copied_slopes(HALF_FLOAT, pixel));
    return placed(surface, half_float_position(sample_point(), surface.stored_depth));
}

// In both of these a 2x2 block shares one normal. Where the block is sky, a pixel keeps its own.

Surface downsampled_depth(Surface surface) {
    ivec2 texel = ivec2(gl_FragCoord.xy) / 2;
    float depth = copied_depth(DOWNSAMPLING, texel);
    if (surface.is_sky || depth == sky_depth) return surface;
    // The mistake: the checkerboard's depth came from one of the block's corners, and none says which.
    vec2 point = 2.0 * vec2(texel) + (DOWNSAMPLING == POINT_SAMPLE ? 0.5 : 1.0);
    vec2 slope = 0.5 * copied_slopes(DOWNSAMPLING, texel);
    // Right, for downsampled-depth: vec2 slope = copied_slopes(ORIGINAL, 2 * texel);
    surface.normal = normal_from_slope(normal_from_plane, point, depth, slope);
    return surface;
}

// The right way: the estimator runs for one pixel of the block, on the depth buffer itself.
Surface full_resolution_taps(Surface surface) {
    ivec2 first = ivec2(gl_FragCoord.xy) & ~1;
    if (!surface.is_sky && load_depth(first) != sky_depth) surface.normal = load_normal(first).xyz;
    return surface;
}
