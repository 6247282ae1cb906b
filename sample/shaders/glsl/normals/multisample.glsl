// multisample: depth slopes inside a subpass, from the four samples of each pixel.
// From unproject; MIT OR Apache-2.0.
//
// A fragment may load all four samples of its pixel, and derivatives reach those of its partners in
// the quad. Four samples at the corners of a parallelogram give a plane, and a twist that is zero if
// they lie on one triangle. A sample weighs five such planes. Give the result to `normal_from_slope`.
//
// Call it before any branch, from one triangle that covers a render area with even sides, and after
// declaring `subpassInputMS depth_attachment`. It needs four samples, `sampleRateShading` and
// `standardSampleLocations`, and no subgroup operation.
//
// `estimate_slope` is for a shader that runs for each sample. One that runs for each pixel is much
// faster: it calls `fit_planes` once, and then `sample_slope` for each sample or, if `is_flat`, for one.

#define FITS_WHOLE_PIXELS

const vec2 SAMPLE_LOCATIONS[4] = {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};

// The gap between two stored depths, if their format is UNORM.
#ifndef UNORM_STEP
#define UNORM_STEP 0.0
#endif

float rounding_near(float depth) {
    return UNORM_STEP + 1.2e-7 * depth + 1e-30;
}

// The slope and the twist of four samples. The standard locations make a tilted square: its upper and
// lower sides run (0.5, 0.25) pixels, and its left and right sides (-0.25, 0.5).
vec3 fit(vec4 samples) {
    vec2 across = samples.yw - samples.xz, down = samples.zw - samples.xy;
    vec2 slope = (across[0] + across[1]) * vec2(0.8, 0.4) + (down[0] + down[1]) * vec2(-0.4, 0.8);
    return vec3(slope, across[1] - across[0]);
}

// All that a pixel's samples have in common.
struct Planes {
    vec4 depths;
    vec4 quad_x, quad_y;              // each sample's slope toward the same sample of a partner
    vec3 own, partner_x, partner_y;   // as `fit` gives them
};

Planes fit_planes() {
    vec4 depths = vec4(
        subpassLoad(depth_attachment, 0).r, subpassLoad(depth_attachment, 1).r,
        subpassLoad(depth_attachment, 2).r, subpassLoad(depth_attachment, 3).r);
    vec4 quad_x = dFdxFine(depths), quad_y = dFdyFine(depths);

    // The way to the partners. That a quad starts on an even pixel is not specified, so ask.
    vec2 is_odd = vec2(ivec2(gl_FragCoord.xy) & 1);
    vec2 inward = (1.0 - 2.0 * is_odd) * vec2(dFdxFine(is_odd.x), dFdyFine(is_odd.y));
    vec3 own = fit(depths);
    return Planes(depths, quad_x, quad_y, own, own + inward.x * fit(quad_x), own + inward.y * fit(quad_y));
}

// Whether the pixel and both partners lie on one plane. Its slope is then any sample's in the quad.
bool is_flat(Planes planes) {
    vec4 misses = max(abs(planes.quad_x - planes.own.x), abs(planes.quad_y - planes.own.y));
    return max(max(misses.x, misses.y), max(misses.z, misses.w)) < 3.0 * rounding_near(planes.depths.x);
}

struct Plane {
    vec2 slope;
    float doubt; // in units of stored depth
};

// The plane of one pixel's samples, which passes `miss` from the sample that is being shaded.
// Rounding is no evidence, for a plane or against it.
Plane pixel_plane(vec3 slope_and_twist, float miss, float rounding) {
    float doubt = max(abs(slope_and_twist.z), 2.0 * rounding) + 5.0 * max(abs(miss) - 2.0 * rounding, 0.0);
    return Plane(slope_and_twist.xy, doubt);
}

// A strip is so thin that it magnifies any error across it, so it is doubted more.
Plane strip_plane(vec2 slope, float twist, float rounding) {
    return Plane(slope, 10.0 * max(abs(twist), rounding));
}

// The least doubted plane all but wins, and those as good as it are averaged.
vec3 weighted(Plane plane, float least_doubt) {
    float share = least_doubt / plane.doubt;
    return vec3(plane.slope, 1.0) * ((share * share) * (share * share));
}

// The change in stored depth for one pixel to the right, and for one pixel down, at one sample.
vec2 sample_slope(Planes planes, int index) {
    float rounding = rounding_near(planes.depths[index]);
    Plane own = pixel_plane(planes.own, 0.0, rounding);

    // A partner's plane passes through this sample if its slope this way is the quad's.
    vec2 quad = vec2(planes.quad_x[index], planes.quad_y[index]);
    Plane partner_x = pixel_plane(planes.partner_x, planes.partner_x.x - quad.x, rounding);
    Plane partner_y = pixel_plane(planes.partner_y, planes.partner_y.y - quad.y, rounding);

    // A face that only grazes the quad covers no whole pixel, but may cover a strip: the side of the
    // square that this sample is on, and the same side in the partner.
    int left = index & 2, right = index | 1, top = index & 1, bottom = index | 2;
    float side_x = planes.depths[right] - planes.depths[left], twist_x = planes.quad_x[right] - planes.quad_x[left];
    float side_y = planes.depths[bottom] - planes.depths[top], twist_y = planes.quad_y[bottom] - planes.quad_y[top];
    Plane row = strip_plane(vec2(quad.x, 4.0 * side_x - 2.0 * quad.x), twist_x, rounding);
    Plane column = strip_plane(vec2(2.0 * quad.y - 4.0 * side_y, quad.y), twist_y, rounding);

    float least = min(own.doubt, min(min(partner_x.doubt, partner_y.doubt), min(row.doubt, column.doubt)));
    vec3 sums = weighted(own, least) + weighted(partner_x, least) + weighted(partner_y, least)
        + weighted(row, least) + weighted(column, least);
    vec2 blend = sums.xy / sums.z;

    // Samples lie closer together than pixels, so rounding costs them more. Where nothing but
    // rounding parts the two answers, the quad's is taken, and a plane is as exact as with it.
    return mix(blend, quad, lessThan(abs(blend - quad), vec2(3.0 * rounding)));
}

vec2 estimate_slope(float depth) {
    return sample_slope(fit_planes(), gl_SampleID);
}
