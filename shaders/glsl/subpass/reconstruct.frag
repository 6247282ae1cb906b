#version 450
// Subpass 1. The sky has no normal, so it comes out grey.
// variants: - normals/subgroup.glsl

#include "surface.glsl"

layout(location = 0) out vec4 color;

void main() {
    color = vec4(reconstruct_surface().normal * 0.5 + 0.5, 1.0);
}
