// Stores all of the port's results for each pixel of the viewport, in the order of RESULTS in capture.rs.

#import bevy_pbr::mesh_view_bindings::view
#import "shaders/unproject.wgsl"::{
    unproject_depth, unproject_position, unproject_extrapolate, unproject_star, unproject_refined
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<storage, read_write> results: array<array<vec4f, 5>>;

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    let in_viewport = pixel - vec2i(view.viewport.xy);
    results[in_viewport.y * i32(view.viewport.z) + in_viewport.x] = array(
        vec4f(unproject_depth(pixel)),
        vec4f(unproject_position(pixel), 1.0),
        vec4f(unproject_extrapolate(pixel), 1.0),
        vec4f(unproject_star(pixel), 1.0),
        vec4f(unproject_refined(pixel), 1.0));
    return vec4f(0.0);
}
