// The divide by depth, done on a flat quad's UVs: a floor with no geometry. It goes on a 2x2 quad.
shader_type spatial;
render_mode unshaded, fog_disabled, depth_test_disabled, cull_disabled;

uniform vec3 horizon : source_color = vec3(1.0, 0.8, 0.63);
uniform vec3 zenith : source_color = vec3(0.2, 0.32, 0.58);

void vertex() {
	POSITION = vec4(VERTEX.xy, 0.5, 1.0);
}

void fragment() {
	// v runs up from the bottom, and the horizon is at 0.5. `nearness` is one over the fake eye depth.
	vec2 uv = vec2(SCREEN_UV.x, 1.0 - SCREEN_UV.y);
	float nearness = max(1.0 - 2.0 * uv.y, 1e-3);
	vec2 floor_uv = vec2((uv.x - 0.5) / nearness + 0.5, uv.y / nearness);

	vec2 waves = sin(TAU * (floor_uv * vec2(3.0, 2.0) + vec2(0.0, 0.5 * TIME)));
	vec2 tiles = clamp(waves / (fwidth(floor_uv) * 12.0), -1.0, 1.0);
	vec3 ground = mix(horizon, vec3(0.35 + 0.3 * tiles.x * tiles.y), exp2(0.12 - 0.12 / nearness));
	ALBEDO = uv.y < 0.5 ? ground : mix(zenith, horizon, exp2(4.5 - 9.0 * uv.y));
}
