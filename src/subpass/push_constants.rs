//! What each subpass is told of the camera. Vulkan guarantees 128 bytes and no more.

use glam::{Mat4, Vec3, Vec4};

use crate::camera::Camera;
use crate::geometry::high_and_low;
use crate::gpu::shader_block;

shader_block! {
    /// For `scene.vert`.
    pub struct SceneConstants {
        pub clip_from_eye_relative: Mat4,
        pub eye_high: Vec4,
        pub eye_low: Vec3,
        /// The alpha below which a cut-out is discarded. Solid draws ignore it.
        pub cutoff: f32,
    }

    /// For `inverse.glsl`. The inverse projection, the inverse view and the viewport are multiplied
    /// together here, in f64, so that a fragment has one matrix to apply for each result.
    pub struct InverseConstants {
        pub eye_relative_from_pixel: Mat4,
        /// The first three rows of the inverse transpose of `eye_relative_from_pixel`.
        pub normal_from_plane: [Vec4; 3],
        pub eye: Vec3,
        pub sky_depth: f32,
    }
}

impl SceneConstants {
    pub fn new(camera: &Camera) -> Self {
        let clip_from_eye_relative = camera.clip_from_eye_relative().as_mat4();
        let [eye_high, eye_low] = high_and_low(camera.eye);
        Self { clip_from_eye_relative, eye_high: eye_high.extend(0.0), eye_low, cutoff: 0.0 }
    }
}

impl InverseConstants {
    pub fn new(camera: &Camera, size: [u32; 2]) -> Self {
        let normal_from_plane = camera.normal_from_plane(size);
        Self {
            eye_relative_from_pixel: camera.eye_relative_from_pixel(size).as_mat4(),
            normal_from_plane: [0, 1, 2].map(|row| normal_from_plane.row(row).as_vec4()),
            eye: camera.eye.as_vec3(),
            sky_depth: camera.depth.sky(),
        }
    }
}
