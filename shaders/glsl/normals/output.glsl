// What every kernel writes. With FLOATS, rgb is n * 0.5 + 0.5 and a is the confidence. Without, it is one word.

#ifdef FLOATS
#define Texel vec4
#define SKY_TEXEL vec4(0.5, 0.5, 0.5, 0.0)

// The normal may have any length.
Texel encode_normal(vec3 normal) {
    return vec4(normal * (0.5 * inversesqrt(dot(normal, normal))) + 0.5, confidence);
}
#else
#include "../include/packed_normal.glsl"
#define Texel uint
#define SKY_TEXEL UNPROJECT_PACKED_SKY
#define encode_normal unproject_pack
#endif

#if defined(IS_FRAGMENT_SHADER)
layout(location = 0) out Texel encoded;
#elif defined(FLOATS)
layout(binding = 2, rgba32f) uniform writeonly image2D estimate_image;

void store_texel(ivec2 pixel_in_image, Texel texel) {
    imageStore(estimate_image, pixel_in_image, texel);
}
#else
layout(binding = 2, r32ui) uniform writeonly uimage2D estimate_image;

void store_texel(ivec2 pixel_in_image, Texel texel) {
    // The image has one channel. Setting the other three would cost three instructions.
    uvec4 channels;
    channels.x = texel;
    imageStore(estimate_image, pixel_in_image, channels);
}
#endif
