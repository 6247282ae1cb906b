#version 450
// Outlines, from steps in depth and creases in the normals. An edge lies between two adjacent pixels,
// and a round pen draws it. The Godot addon and the three.js package have the same rules.

// variants: SAMPLED
#include "../include/view.glsl"

layout(set = 1, binding = 1) uniform Outline {
    vec3 line_color;
    int line_width;
    vec3 depth_step_terms;
    float crease_radians;
};

const vec3 SKY = vec3(0.76, 0.86, 1.0), PAPER = vec3(1.0, 0.98, 0.94);

layout(location = 0) out vec4 color;

float depth_or_sky(ivec2 pixel) {
    return pixel == inside(pixel) ? load_depth(pixel) : sky_depth;
}

// How far four stored depths in a row are from a straight line. On a plane that is zero, at any angle.
float bend(vec4 depths) {
    vec3 rises = depths.yzw - depths.xyz;
    return dot(abs(rises.xz - rises.y), vec2(notEqual(depths.xw, vec2(sky_depth))));
}

// At a crease, each point lies on the same side of the other's plane. At a step, one lies in front.
// `apart` is in pixel widths.
bool is_step(vec3 apart, vec3 first_normal, vec3 second_normal) {
    vec2 heights = vec2(dot(first_normal, apart), dot(second_normal, apart));
    // The second term forgives a normal's own error, over the long pixels of a grazing view.
    float least = 1.0 + 0.02 * length(apart);
    return min(heights.x, heights.y) > least || max(heights.x, heights.y) < -least;
}

bool is_edge(ivec2 pixel, ivec2 axis) {
    ivec2 next = pixel + axis;
    if (pixel != inside(pixel) || next != inside(next)) return false;
    vec4 depths = vec4(depth_or_sky(pixel - axis), load_depth(pixel), load_depth(next), depth_or_sky(next + axis));
    if (depths.y == sky_depth || depths.z == sky_depth) return depths.y != depths.z;

    vec2 point = vec2(pixel) + fract(sample_point());
    float eye_depth = eye_depth_at(point, depths.y);
    float pixel_width = length(frame.ray_point_from_pixel[0]) * (is_orthographic() ? 1.0 : eye_depth);
    float stored_per_eye_depth = abs(dot(frame.eye_depth_denominator, vec4(point, depths.y, 1.0))
        / (frame.eye_depth_numerator.z - eye_depth * frame.eye_depth_denominator.z));
    float depth_step = dot(depth_step_terms, vec3(1.0, depths.y, depths.y * depths.y));
    // A crease bends depth by about its angle, in pixel widths, along at least one axis.
    if (bend(depths) < 0.25 * crease_radians * pixel_width * stored_per_eye_depth + 8.0 * depth_step) return false;

    vec3 first = normalize(load_normal(pixel).xyz), second = normalize(load_normal(next).xyz);
    vec3 apart = scene_position(point + vec2(axis), depths.z) - scene_position(point, depths.y);
    return dot(first, second) < cos(crease_radians) || is_step(apart / pixel_width, first, second);
}

bool is_on_a_line(ivec2 pixel) {
    for (int i = 0; i < line_width * line_width; i++) {
        ivec2 in_pen = ivec2(i % line_width, i / line_width), tap = pixel + in_pen - line_width / 2;
        if (length(vec2(2 * in_pen + 1 - line_width)) > float(line_width)) continue;
        if (is_edge(tap, ivec2(1, 0)) || is_edge(tap, ivec2(0, 1))) return true;
    }
    return false;
}

void main() {
    Surface surface = scene_surface();
    vec3 unlined = surface.is_sky ? SKY : PAPER * (0.9 + dot(surface.normal, vec3(0.04, 0.08, 0.02)));
    color = vec4(is_on_a_line(ivec2(gl_FragCoord.xy)) ? line_color : unlined, 1.0);
}
