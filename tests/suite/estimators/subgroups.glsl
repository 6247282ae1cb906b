// Runs subgroup.glsl in the plain compute kernel, on subgroups of WIDTH lanes that are made of shared
// memory. A work group is 16x2 quads, and QUAD_ORDER gives the place of each among its 128 lanes.
// The test has given the built-in names of subgroup.glsl the prefix `our_`.

const int QUAD_ORDER[32] = int[](ORDER);
ivec2 in_group = ivec2(gl_LocalInvocationID.xy);
uint thread = 4 * QUAD_ORDER[in_group.x / 2 + 16 * (in_group.y / 2)] + in_group.x % 2 + 2 * (in_group.y % 2);

uint our_gl_SubgroupInvocationID = thread % WIDTH;
vec2 our_gl_FragCoord = vec2(gl_GlobalInvocationID.xy) + 0.5;
const bool our_gl_HelperInvocation = false;

shared uint lanes[128];

void publish(uint value) {
    barrier();
    lanes[thread] = value;
    barrier();
}

uint of_lane(uint lane) {
    return lanes[thread - our_gl_SubgroupInvocationID + lane];
}

int our_subgroupShuffle(int value, uint lane) {
    publish(uint(value));
    return int(of_lane(lane));
}

float our_subgroupShuffle(float value, uint lane) {
    return intBitsToFloat(our_subgroupShuffle(floatBitsToInt(value), lane));
}

vec3 our_subgroupShuffle(vec3 v, uint lane) {
    return vec3(our_subgroupShuffle(v.x, lane), our_subgroupShuffle(v.y, lane), our_subgroupShuffle(v.z, lane));
}

uvec4 our_subgroupBallot(bool vote) {
    publish(uint(vote));
    uvec4 ballot = uvec4(0);
    for (uint lane = 0; lane < WIDTH; lane++) ballot[lane / 32] |= of_lane(lane) << (lane % 32);
    return ballot;
}

float difference(float value, uint bit) {
    publish(floatBitsToUint(value));
    uint lane = our_gl_SubgroupInvocationID;
    return uintBitsToFloat(of_lane(lane | bit)) - uintBitsToFloat(of_lane(lane & ~bit));
}

float our_dFdxFine(float value) { return difference(value, 1); }
float our_dFdyFine(float value) { return difference(value, 2); }

#include "subgroup.glsl"

// The confidence reports whom each axis took for its neighbour: 0 for a stranger, and else a quarter,
// and a quarter more for each true neighbour in place of a partner.
vec3 estimate_normal(ivec2 pixel) {
    ivec2 in_quad = pixel & 1, outward = 2 * in_quad - 1;
    uvec2 found = find_outer_lanes(in_quad, our_gl_SubgroupInvocationID ^ uvec2(1, 2));
    int index = pixel.x + 4096 * pixel.y;
    ivec2 steps = ivec2(our_subgroupShuffle(index, found.x), our_subgroupShuffle(index, found.y)) - index;
    ivec2 is_outward = ivec2(equal(steps, outward * ivec2(1, 4096)));
    confidence = abs(steps) == ivec2(1, 4096) ? 0.25 * (1 + is_outward.x + is_outward.y) : 0.0;
    return normal_at(pixel, depth_at(pixel), estimate_slope(depth_at(pixel)));
}
