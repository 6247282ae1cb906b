// Outlines, from steps in depth and creases in the normals, on a 2x2 quad that covers the screen.
// An edge lies between two adjacent pixels, and a round pen draws it.
shader_type spatial;
render_mode unshaded, fog_disabled, depth_test_disabled, depth_draw_never, cull_disabled;

#include "unproject.gdshaderinc"

instance uniform vec4 color : source_color = vec4(0.0, 0.0, 0.0, 1.0);
/** In pixels. */
instance uniform int width : hint_range(1, 8) = 2;
/** Faces that meet at more degrees than this get a line. At 180, only steps and silhouettes do. */
instance uniform float crease_angle : hint_range(1.0, 180.0) = 40.0;

// How far four stored depths in a row are from a straight line. On a plane that is zero, at any angle.
float bend(vec4 depths) {
	vec3 rises = depths.yzw - depths.xyz;
	return dot(abs(rises.xz - rises.y), vec2(notEqual(depths.xw, vec2(0.0))));
}

// At a crease, each point lies on the same side of the other's plane. At a step, one lies in front.
// `apart` is in pixel widths.
bool is_step(vec3 apart, vec3 first_normal, vec3 second_normal) {
	vec2 heights = vec2(dot(first_normal, apart), dot(second_normal, apart));
	// The second term forgives a normal's own error, over the long pixels of a grazing view.
	float least = 1.0 + 0.02 * length(apart);
	return min(heights.x, heights.y) > least || max(heights.x, heights.y) < -least;
}

bool is_edge(ivec2 pixel, ivec2 axis, mat4 projection, float crease_radians) {
	ivec2 next = pixel + axis;
	if (any(lessThan(pixel, ivec2(0))) || any(greaterThanEqual(next, unproject_size()))) {
		return false;
	}
	vec4 depths = vec4(
			unproject_depth(pixel - axis), unproject_depth(pixel),
			unproject_depth(next), unproject_depth(next + axis));
	if (depths.y == 0.0 || depths.z == 0.0) {
		return depths.y != depths.z;
	}
	// A crease bends depth by about its angle, in pixel widths, along at least one axis.
	float least_bend = 0.25 * crease_radians * unproject_pixel_width(pixel, projection, depths.y);
	if (bend(depths) < least_bend + 8.0 * unproject_depth_step(depths.y)) {
		return false;
	}

	vec3 positions[2];
	vec3 normals[2];
	for (int i = 0; i < 2; i++) {
		positions[i] = unproject_position(pixel + i * axis, projection);
		normals[i] = unproject_star(pixel + i * axis, projection);
	}
	float clip_w = (projection * vec4(positions[0], 1.0)).w;
	float pixel_width = 2.0 * clip_w / (length(projection[0].xy) * float(unproject_size().x));
	vec3 apart = (positions[1] - positions[0]) / pixel_width;
	return dot(normals[0], normals[1]) < cos(crease_radians) || is_step(apart, normals[0], normals[1]);
}

bool is_on_a_line(ivec2 pixel, mat4 projection, int pen, float crease_radians) {
	for (int i = 0; i < 2 * pen * pen; i++) {
		ivec2 in_pen = ivec2(i / 2 % pen, i / 2 / pen);
		ivec2 axis = ivec2(1 - i % 2, i % 2);
		if (length(vec2(2 * in_pen + 1 - pen)) > float(pen)) {
			continue;
		}
		if (is_edge(pixel + in_pen - pen / 2, axis, projection, crease_radians)) {
			return true;
		}
	}
	return false;
}

void vertex() {
	POSITION = vec4(VERTEX.xy, 0.5, 1.0);
}

void fragment() {
	ivec2 pixel = unproject_pixel(SCREEN_UV);
	ALBEDO = color.rgb;
	ALPHA = is_on_a_line(pixel, PROJECTION_MATRIX, clamp(width, 1, 8), radians(crease_angle)) ? color.a : 0.0;
}
