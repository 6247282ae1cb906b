// For Bevy 0.19. scripts/core writes this file from its .wesl.
// A pane that shows the world normals of whatever lies behind it.

#import bevy_pbr::forward_io::VertexOutput
#import bevy_pbr::mesh_view_bindings::view
#import "shaders/unproject.wgsl"::unproject_star

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let normal = view.world_from_view * vec4f(unproject_star(vec2i(in.position.xy)), 0.0);
    // This undoes the sRGB curve that Bevy is about to apply.
    return vec4f(pow(max(normal.xyz * 0.5 + 0.5, vec3f(0.0)), vec3f(2.2)), 1.0);
}
