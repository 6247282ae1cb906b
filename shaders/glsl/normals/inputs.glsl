// What every kernel gives an estimator, plain or tuned.

#extension GL_EXT_control_flow_attributes : require

layout(push_constant) uniform EstimateConstants {
    mat3x4 normal_from_plane; // scaled up, so that a normal's squared length cannot underflow
    vec3 depth_step_terms;
    float sky_depth;
    ivec2 size_in_pixels;
    vec2 uv_per_pixel;
    vec2 depth_per_pixel_width; // x + y * depth, but for the sign
    float confidence_falloff;
};

const ivec2 RIGHT = ivec2(1, 0), DOWN = ivec2(0, 1);

// Its sampler has the sky's depth for a border.
layout(binding = 0) uniform sampler2D depth_image;

// An estimator may lower this, toward 0, for a pixel that it doubts.
float confidence = 1.0;

bool is_sky(float depth) {
    return depth == sky_depth;
}

// The gap between two depths that the image can hold, near `depth`.
float depth_step(float depth) {
    return depth_step_terms.x + depth * (depth_step_terms.y + depth * depth_step_terms.z);
}

// From 1 down to 0 as the slope's variance turns the normal further: 0.5 at about six degrees.
// `normal` is as `normal_from_plane` gave it. The longer it is, the less a slope turns it.
float confidence_from_variance(vec3 normal, float variance) {
    float length_squared = dot(normal, normal);
    return length_squared / (length_squared + confidence_falloff * variance);
}
