//! The balls that `effects/balls.vert` draws.

use glam::{DVec3, Vec4};

use crate::gpu::shader_block;

/// With the number of vertices that so many balls take.
pub fn vertex_shader(balls: usize) -> (&'static str, u32) {
    ("effects/balls.vert", balls as u32 * vertex_count(64))
}

/// As in `effects/ball.glsl`.
pub const fn vertex_count(sides: u32) -> u32 {
    3 * sides * sides
}

#[derive(Clone, Copy)]
pub struct Ball {
    pub centre: DVec3,
    pub radius: f64,
}

impl Ball {
    pub fn seen_from(self, eye: DVec3) -> Vec4 {
        (self.centre - eye).extend(self.radius).as_vec4()
    }
}

shader_block! {
    /// For `effects/balls.vert`.
    pub struct Balls {
        pub balls: [Vec4; 4],
        pub tints: [Vec4; 4],
    }
}
