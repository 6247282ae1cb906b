#version 450
// One oversized triangle. Two would share a diagonal, where part of each 2x2 quad is helper
// invocations, and what those load from an input attachment is not specified.

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4(corner * 4.0 - 1.0, 0.0, 1.0);
}
