// Lays a target on the scene from above, by world position alone. It goes on a 2x2 quad.
shader_type spatial;
render_mode unshaded, fog_disabled, depth_test_disabled, cull_disabled;

#include "res://addons/unproject/unproject.gdshaderinc"

// Where an orthographic camera that looks straight down would be, and half of what it would see.
uniform vec2 centre = vec2(0.0, 0.3);
uniform float half_size = 3.2;

void vertex() {
	POSITION = vec4(VERTEX.xy, 0.5, 1.0);
}

void fragment() {
	ivec2 pixel = unproject_pixel(SCREEN_UV);
	vec3 position = (INV_VIEW_MATRIX * vec4(unproject_position(pixel, PROJECTION_MATRIX), 1.0)).xyz;
	vec3 normal = mat3(INV_VIEW_MATRIX) * unproject_star(pixel, PROJECTION_MATRIX);
	vec2 uv = (position.xz - centre) / (2.0 * half_size) + 0.5;

	float radius = 2.0 * distance(uv, vec2(0.5));
	float rings = smoothstep(-0.2, 0.2, sin(radius * 9.0 * PI));
	ALBEDO = vec3(uv.x, 0.15, uv.y);
	// It fades on steep faces, where it would streak. The sky's normal is zero, so it gets none.
	ALPHA = 0.8 * rings * step(radius, 1.0) * smoothstep(0.3, 0.65, normal.y);
}
