#version 450
// The scene by day. The glass and the water are drawn over it, and it knows nothing of them.

#include "daylight.glsl"

layout(location = 0) out vec4 color;

void main() {
    Surface surface = scene_surface();
    vec3 direction = view_ray().direction;
    if (surface.is_sky) {
        color = on_screen(sky(direction));
        return;
    }
    vec3 position = from_anchor(surface.from_eye), normal = surface.normal;
    vec3 light = daylight(position, normal);
    color = on_screen(hazed(stone(position, normal) * light, position));
}
