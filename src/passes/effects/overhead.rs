//! The orthographic camera that looks straight down, for `effects/overhead.glsl`.

use glam::{DMat4, DVec2, DVec3, Vec3, dvec4};

use crate::gpu::shader_block;
use crate::scene::EffectAnchor;
use crate::settings::EffectOptions;

shader_block! {
    /// What `overhead_uv` needs, in the anchor's metres.
    pub struct OverheadArea {
        pub overhead_camera: Vec3,
        pub half_size: f32,
    }
}

impl OverheadArea {
    pub fn new(options: &EffectOptions, anchor: EffectAnchor, width: f64) -> Self {
        Self {
            overhead_camera: anchor.local(options.area_centre(anchor)).as_vec3(),
            half_size: (width / anchor.metre / 2.0) as f32,
        }
    }
}

/// Its projection, from above `centre`, with `half_size` to each side and as much above and below.
/// Unturned, +X is to the right and -Z is at the top.
pub fn clip_from_world(centre: DVec3, half_size: DVec2, turn_degrees: f64) -> DMat4 {
    let view_from_world = DMat4::from_rotation_x(90_f64.to_radians())
        * DMat4::from_rotation_y(-(turn_degrees % 360.0).to_radians())
        * DMat4::from_translation(-centre);
    // Vulkan's y points down.
    let scale = dvec4(1.0 / half_size.x, -1.0 / half_size.y, 0.5 / half_size.x, 1.0);
    DMat4::from_translation(DVec3::Z / 2.0) * DMat4::from_diagonal(scale) * view_from_world
}
