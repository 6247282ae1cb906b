// refined: 25 taps. It fits a local plane to each pixel's 3x3 depths, much as star does. A pixel in
// the corner of a triangle has too little around it to find its plane that way. But a neighbour
// further in has found it, and that plane passes through the corner's depth too. So the 3x3 local
// planes are blended, each by how sure it is and by how closely it hits this pixel's depth.

#include "star_plane.glsl"

// The result is the same in a mirror, which lets tuned/quad.frag save some work.
#define IS_SYMMETRIC

// The fit multiplies weights in pairs. With doubts scaled by DOUBT_SCALE, those products stay within
// the range of f32 for every doubt from LEAST_DOUBT to 2.
const float DOUBT_SCALE = 5e8, LEAST_DOUBT = 1e-17;

// `precise` keeps a compiler from reordering these differences. In a tuned kernel, neighbouring
// pixels then have them in common.
float rise(ivec2 from, ivec2 link) {
    precise float difference = depth_at(from + link) - depth_at(from);
    return difference;
}

// Zero if three pixels in a line lie on one plane.
float bend(ivec2 middle, ivec2 link) {
    precise float difference = rise(middle, link) - rise(middle - link, link);
    return abs(difference);
}

// Zero if the four pixels of a 2x2 cell lie on one plane.
float twist(ivec2 top_left) {
    precise float difference = rise(top_left + DOWN, RIGHT) - rise(top_left, RIGHT);
    return abs(difference);
}

// What the two cells beside it say of a link along a row or a column. A step that runs straight
// through a cell leaves no twist, so a steep link keeps some doubt.
float cell_doubt(ivec2 from, ivec2 link) {
    return min(twist(from), twist(from - link.yx)) + 0.02 * abs(rise(from, link));
}

// Rounded depths can line up by chance, so every link has this doubt besides its own.
float rounding_doubt(float step_between_depths) {
    return 0.125 * step_between_depths + LEAST_DOUBT;
}

// The weight for `factor` times this doubt.
float weight_of(float doubt, float factor, float rounding) {
    precise vec2 scaled = vec2(doubt * (factor * DOUBT_SCALE), rounding * DOUBT_SCALE);
    return 1.0 / fma(scaled.x, scaled.x, scaled.y * scaled.y);
}

// The least-squares plane. Each argument is for the links on one line through the pixel: x is the
// sum of their weighted rises, and y the sum of their weights. The row is followed to the right, and
// the other three lines downward.
Plane fit_plane(vec2 row, vec2 column, vec2 down_right, vec2 down_left) {
    // Cramer's rule, multiplied out so that no line's weight meets itself. Such terms would have to
    // cancel, and one line may outweigh the rest by far more than f32 can resolve.
    float sum = down_left.y * fma(down_right.x, 2.0, row.x + column.x);
    float difference = fma(down_left.x, -2.0, row.x - column.x);
    vec2 slope = vec2(
        column.y * (row.x + (down_right.x - down_left.x)) + fma(down_right.y, difference, sum),
        row.y * (column.x + (down_right.x + down_left.x)) + fma(-down_right.y, difference, sum));

    float axes = row.y + column.y;
    float determinant = down_right.y * fma(down_left.y, 4.0, axes) + fma(down_left.y, axes, row.y * column.y);
    float trace = fma(down_right.y + down_left.y, 2.0, axes);
    float inverse = 1.0 / determinant;
    return Plane(slope * inverse, trace * inverse * (1.0 / (DOUBT_SCALE * DOUBT_SCALE)));
}

// Three pixels in a line are better evidence than a cell, so a bend casts only this much doubt.
const float BEND_DOUBT = 0.25;

// A miss is better evidence still. A plane's variance is divided by this, and then added to the
// square of its miss.
const float MISS_WEIGHT = 300.0;

// A pixel's own plane cannot miss it, which proves nothing. Its variance is multiplied by this.
const float OWN_PLANE_DOUBT = 20.0;

// A sliver has the sky for neighbours, and this plane then draws it toward no slope at all.
const Plane SKY_PLANE = Plane(vec2(0.0), LEAST_DOUBT * LEAST_DOUBT);

// The sums that fit_plane takes, for a row or a column. Its cells can tell its two links apart.
vec2 axis_sums(ivec2 pixel, ivec2 link, float rounding) {
    float line_doubt = BEND_DOUBT * bend(pixel, link);
    float before = weight_of(min(line_doubt, cell_doubt(pixel - link, link)), 1.0, rounding);
    float after = weight_of(min(line_doubt, cell_doubt(pixel, link)), 1.0, rounding);
    return before * vec2(rise(pixel - link, link), 1.0) + after * vec2(rise(pixel, link), 1.0);
}

// The same for a diagonal, which is trusted or doubted as a whole.
vec2 diagonal_sums(ivec2 pixel, ivec2 link, float rounding) {
    return weight_of(bend(pixel, link), BEND_DOUBT, rounding) * vec2(0.5 * rise(pixel - link, 2 * link), 1.0);
}

// The variance that it returns is ready for the blend: it is divided by MISS_WEIGHT, and it
// includes the miss that rounding alone can cause.
Plane local_plane(ivec2 pixel) {
    float rounding = rounding_doubt(depth_step(depth_at(pixel)));
    Plane plane = fit_plane(
        axis_sums(pixel, RIGHT, rounding),
        axis_sums(pixel, DOWN, rounding),
        diagonal_sums(pixel, DOWN + RIGHT, rounding),
        diagonal_sums(pixel, DOWN - RIGHT, rounding));
    plane.variance = plane.variance * (1.0 / MISS_WEIGHT) + rounding * rounding;
    return is_sky(depth_at(pixel)) ? SKY_PLANE : plane;
}

// Nine pixels need each local plane. A tuned kernel fits it once, and shares it.
#define USES_LOCAL_PLANES
#ifdef SHARES_LOCAL_PLANES
Plane plane_at(ivec2 pixel);
#else
#define plane_at local_plane
#endif

vec3 estimate_normal(ivec2 pixel) {
    // The sum of the weighted slopes, and of the weights.
    Plane own = plane_at(pixel);
    vec3 sums = vec3(own.slope, 1.0) / (OWN_PLANE_DOUBT * own.variance);
    [[unroll]] for (int i = 0; i < 4; i++) {
        // The two neighbours on each of the four lines through the pixel.
        ivec2 link = i == 0 ? RIGHT : ivec2(i - 2, 1);
        Plane before = plane_at(pixel - link), after = plane_at(pixel + link);
        float miss_before = rise(pixel - link, link) - dot(before.slope, vec2(link));
        float miss_after = rise(pixel, link) - dot(after.slope, vec2(link));
        sums += vec3(before.slope, 1.0) / (before.variance + miss_before * miss_before);
        sums += vec3(after.slope, 1.0) / (after.variance + miss_after * miss_after);
    }
    float depth = depth_at(pixel), inverse = 1.0 / sums.z;
    vec2 slope = sums.xy * inverse;
    confidence = confidence_at(pixel, depth, slope, MISS_WEIGHT * inverse);
    return normal_at(pixel, depth, slope);
}
