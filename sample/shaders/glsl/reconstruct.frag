#version 450
// Each pixel's world position and normal, from depth alone.

#include "reconstruct.glsl"

layout(input_attachment_index = 0, set = 0, binding = 0) uniform subpassInput depth_attachment;
layout(location = 0) out vec4 color;

layout(push_constant) uniform ReconstructConstants {
    mat4 eye_relative_from_pixel; // Pixels are what reconstruct.glsl calls the screen.
    mat3x4 normal_from_plane;
    vec3 eye;
    uint mode; // 0: normals, 1: a grid, 2: lighting.
};

// The swapchain encodes what we write as sRGB. Decoding first lets a number arrive unchanged.
vec3 linear_from_srgb(vec3 srgb) {
    return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}

vec3 shade(vec3 position, vec3 normal) {
    if (mode == 0) return linear_from_srgb(normal * 0.5 + 0.5);
    if (mode == 1) {
        // The colour is the position within a one-metre cell. The floor lies between grid lines.
        vec3 in_cell = fract(position + 0.5);
        return any(lessThan(in_cell, vec3(0.03))) ? vec3(1.0) : linear_from_srgb(in_cell);
    }
    // A warm lamp, which needs both the position and the normal, and blue light from above.
    vec3 to_lamp = vec3(2.0, 4.0, 3.0) - position;
    float lamp = max(dot(normal, normalize(to_lamp)), 0.0) / dot(to_lamp, to_lamp);
    return vec3(11.0, 8.0, 5.0) * lamp + vec3(0.02, 0.03, 0.05) * (normal.y + 1.5);
}

void main() {
    // An input attachment takes no coordinate: a fragment gets its own pixel and no other.
    float depth = subpassLoad(depth_attachment).r;

    // Derivatives reach the neighbours in the 2x2 quad. They need all four fragments to be running,
    // so they come before any branch. Where a quad straddles an edge, the slope is wrong.
    vec2 slope = vec2(dFdxFine(depth), dFdyFine(depth));

    // The sky is infinitely far away, so it has no position. It keeps the clear colour.
    if (depth == 0.0) discard;

    vec3 position = eye + position_from_depth(eye_relative_from_pixel, gl_FragCoord.xy, depth);
    vec3 normal = normal_from_slope(normal_from_plane, gl_FragCoord.xy, depth, slope);
    color = vec4(shade(position, normal), 1.0);
}
