// Runs one estimator's plain version on one pixel. WINDOWS is the first pass of wide.
// variants: $ESTIMATORS WINDOWS COPY
// variants: - FLOATS

#include "taps.glsl"
#include "output.glsl"

#if defined(COPY)
Texel estimate(ivec2 pixel) {
    return Texel(floatBitsToUint(texelFetch(depth_image, pixel, 0).r));
}
#elif defined(WINDOWS)
#include "wide_windows.glsl"

Texel estimate(ivec2 pixel) {
    return Texel(window_of_texel(pixel));
}
#else

#include <plug_in>

#if defined(HAS_WINDOWS) && !defined(USER)
layout(set = 1, binding = 0) uniform sampler2D window_image;

vec4 window_at(ivec2 texel) {
    return texelFetch(window_image, texel, 0);
}
#endif

Texel estimate(ivec2 pixel) {
    float depth = depth_at(pixel);
#if defined(USER) && defined(IS_FRAGMENT_SHADER)
    // A user's file may take derivatives, which need the whole quad to be running, the sky too.
    vec3 normal = estimate_normal(pixel);
    if (is_sky(depth)) return SKY_TEXEL;
#else
    if (is_sky(depth)) return SKY_TEXEL;
    vec3 normal = estimate_normal(pixel);
#endif
#ifdef USER
    // A compiler may assume that there is no NaN, so the exponent's bits are tested.
    bvec4 is_finite = notEqual(floatBitsToUint(vec4(normal, confidence)) & 0x7f800000u, uvec4(0x7f800000u));
    if (!all(is_finite) || normal == vec3(0.0)) {
        // As good as no confidence. The host counts such pixels by the sign.
        confidence = -1e-30;
        return encode_normal(normal_at(pixel, depth, vec2(0.0)));
    }
    normal = normalize_tiny(normal);
    confidence = clamp(confidence, 0.0, 1.0);
#endif
    return encode_normal(normal);
}
#endif
