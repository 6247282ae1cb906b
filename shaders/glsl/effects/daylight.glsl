// Sun, sky and stone, for any position and normal. Lengths are the anchor's metres, from its centre:
// so a pattern stays put in the world, and looks the same at any scale and distance from the origin.

#include "../include/view.glsl"

layout(set = 1, binding = 2) uniform DaylightUniforms {
    mat3x4 shadow_from_anchor;
    mat4x3 ambient_from_normal;
    vec3 eye_from_anchor;
    float metres_per_unit;
    vec3 to_sun;
    float shadow_texel_metres;
    vec3 sun_color;
    float haze_per_metre;
    vec3 zenith_color;
    float clear_metres; // the haze starts this far from the centre
    vec3 horizon_color;
    float shadow_texel_uv;
    float pixel_metres_at_1; // a pixel's width at eye depth 1
};
// The scene's depth once more, as the sun sees it.
layout(set = 1, binding = 3) uniform sampler2DShadow shadow_map;

const vec3 STONE = vec3(0.8, 0.69, 0.54);

vec3 from_anchor(vec3 from_eye) {
    return eye_from_anchor + from_eye * metres_per_unit;
}

// This sample's view ray, under either kind of camera: from_eye = origin + step * eye depth.
struct Ray {
    vec3 origin;
    vec3 step;
    vec3 direction;
};

Ray view_ray() {
    vec3 point = ray_point(sample_point());
    vec3 step = point * frame.ray_centre.w - frame.ray_centre.xyz;
    return Ray(is_orthographic() ? point : frame.ray_centre.xyz, step, normalize(step));
}

float pixel_metres(float eye_depth) {
    return pixel_metres_at_1 * (is_orthographic() ? 1.0 : eye_depth);
}

vec3 sky(vec3 direction) {
    float low = 1.0 - abs(direction.y);
    low *= low;
    low *= low;
    float glow = 0.01 / (1.02 - dot(direction, to_sun));
    vec3 high = zenith_color * (direction.y < 0.0 ? 0.4 : 1.0);
    return mix(high, horizon_color, low * low) + sun_color * glow;
}

vec3 shadow_lookup(vec3 position) {
    vec3 lookup = vec4(position, 1.0) * shadow_from_anchor;
    return vec3(lookup.xy, max(lookup.z, 0.0));
}

// From 0 in shadow to 1.
float sunlight(vec3 position) {
    return textureLod(shadow_map, shadow_lookup(position), 0.0);
}

// A surface would shadow itself.
vec3 just_off(vec3 position, vec3 normal) {
    return position + normal * (2.0 * shadow_texel_metres);
}

float soft_sunlight(vec3 position) {
    vec3 lookup = shadow_lookup(position);
    vec3 a = vec3(0.6, 0.25, 0.0) * shadow_texel_uv, b = vec3(-a.y, a.x, 0.0);
    return 0.25 * (textureLod(shadow_map, lookup + a, 0.0) + textureLod(shadow_map, lookup - a, 0.0)
        + textureLod(shadow_map, lookup + b, 0.0) + textureLod(shadow_map, lookup - b, 0.0));
}

vec3 ambient(vec3 normal) {
    return ambient_from_normal * vec4(normal, 1.0);
}

vec3 daylight(vec3 position, vec3 normal) {
    float facing = dot(normal, to_sun);
    vec3 light = ambient(normal);
    if (facing > 0.0) light += sun_color * (facing * soft_sunlight(just_off(position, normal)));
    return light;
}

// Level ground is paved in two shades.
vec3 stone(vec3 position, vec3 normal) {
    vec2 wave = clamp(100.0 * (abs(fract(position.xz * 0.5 + 0.25) - 0.5) - 0.25), -1.0, 1.0);
    return STONE * (normal.y > 0.999995 ? 0.86 + 0.09 * wave.x * wave.y : 1.0);
}

vec3 hazed(vec3 radiance, vec3 position) {
    float metres = max(length(position.xz) - clear_metres, 0.0);
    return mix(horizon_color, radiance, exp2(-metres * haze_per_metre));
}

// A film's shoulder, and a gamma of 2: the picture's format applies no curve.
vec4 on_screen(vec3 radiance) {
    return vec4(sqrt(1.0 - exp2(-2.1 * radiance * (radiance + 0.12) / (radiance + 0.4))), 1.0);
}
