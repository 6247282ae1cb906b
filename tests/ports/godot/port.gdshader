// One of the port's results. It goes through world space, as a user's would, to one eye's view space.
shader_type spatial;
render_mode unshaded, depth_test_disabled, depth_draw_never, cull_disabled;

#include "res://addons/unproject/unproject.gdshaderinc"
#include "res://tests/bytes.gdshaderinc"

// Its place in RESULTS, in reader.gd.
uniform int result;
uniform mat4 eye_from_world;

void vertex() {
	POSITION = vec4(VERTEX.xy, 0.5, 1.0);
}

void fragment() {
	ivec2 pixel = unproject_pixel(SCREEN_UV);
	vec3 value = vec3(unproject_depth(pixel));
	if (result == 1) {
		value = unproject_position(pixel, PROJECTION_MATRIX);
	} else if (result == 2) {
		value = unproject_extrapolate(pixel, PROJECTION_MATRIX);
	} else if (result == 3) {
		value = unproject_star(pixel, PROJECTION_MATRIX);
	} else if (result == 4) {
		value = unproject_refined(pixel, PROJECTION_MATRIX);
	}
	if (result != 0 && value != vec3(0.0)) {
		value = (eye_from_world * INV_VIEW_MATRIX * vec4(value, float(result == 1))).xyz;
	}
	ALBEDO = three_bytes(value);
}
