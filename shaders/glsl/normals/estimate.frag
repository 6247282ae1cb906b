#version 450

#define IS_FRAGMENT_SHADER
#include "estimate.glsl"

void main() {
    encoded = estimate(ivec2(gl_FragCoord.xy));
}
