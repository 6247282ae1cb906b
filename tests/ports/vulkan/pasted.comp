#version 450
// unproject.glsl as a user pastes it: a pixel a thread, in groups of 16x8. It is bound as normals.comp is, and stores the same.

#include "unproject.glsl"
#include "../../shaders/glsl/include/packed_normal.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depths;
layout(binding = 1, r32ui) uniform writeonly uimage2D normals;
layout(push_constant) uniform Camera {
    mat4 projection;
};

void main() {
    UnprojectCamera camera = unproject_camera(projection, CONVENTIONS);
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, textureSize(depths, 0)))) return;
    uint texel = UNPROJECT_PACKED_SKY;
    if (!unproject_is_sky(depths, camera, pixel)) texel = unproject_pack(ESTIMATOR(depths, camera, pixel));
    imageStore(normals, pixel, uvec4(texel));
}
