#version 450
// There is no fragment shader: depth is all that the scene leaves behind.

layout(push_constant) uniform SceneConstants {
    mat4 clip_from_world;
};

layout(location = 0) in vec3 position;

void main() {
    gl_Position = clip_from_world * vec4(position, 1.0);
}
