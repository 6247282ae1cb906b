//! What an estimator's shader is told of the camera and of the depth.

use glam::{DMat4, Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles, dvec2, dvec4};

use crate::camera::Camera;
use crate::depth_image::DepthStep;
use crate::gpu::shader_block;

/// Before it is normalised, a normal is about as long as a slope, and the square of a far slope
/// underflows. Scaling the matrix by this spares a tuned kernel from scaling each normal.
const NORMAL_SCALE: f64 = (1_u64 << 40) as f64;

/// The confidence is 0.5 where the slope's deviation turns the normal by this many radians.
const HALF_CONFIDENCE_ANGLE: f64 = 0.1;

shader_block! {
    /// For `normals/inputs.glsl`: whatever is the same for every pixel is worked out here.
    pub struct EstimateConstants {
        normal_from_plane: [Vec4; 3],
        depth_step_terms: Vec3,
        sky_depth: f32,
        size_in_pixels: UVec2,
        uv_per_pixel: Vec2,
        depth_per_pixel_width: Vec2,
        confidence_falloff: f32,
        padding: f32,
    }

    /// For `normals/taps.glsl`. These do not fit among the push constants.
    pub struct PositionConstants {
        eye_relative_from_pixel: Mat4,
        view_from_pixel: Mat4,
        view_axes: Mat4,
    }
}

impl EstimateConstants {
    pub fn new(camera: &Camera, size: [u32; 2], step: DepthStep) -> Self {
        let normal_from_plane = camera.normal_from_plane(size) * NORMAL_SCALE;
        let unit_slope_at_centre = dvec4(1.0, 0.0, 0.0, -0.5 * f64::from(size[0]));
        let normal_per_slope = (normal_from_plane * unit_slope_at_centre).xyz().length();
        let [x, _, z, w] = [0, 1, 2, 3].map(|row| camera.clip_from_view.row(row));
        let pixels_per_unit = 0.5 * f64::from(size[0]) * x.xy().length();
        Self {
            normal_from_plane: [0, 1, 2].map(|row| normal_from_plane.row(row).as_vec4()),
            depth_step_terms: step.0.into(),
            sky_depth: camera.depth.sky(),
            size_in_pixels: size.into(),
            uv_per_pixel: UVec2::from(size).as_vec2().recip(),
            depth_per_pixel_width: (dvec2(z.z, -w.z) / pixels_per_unit).as_vec2(),
            confidence_falloff: (normal_per_slope / HALF_CONFIDENCE_ANGLE).powi(2) as f32,
            padding: 0.0,
        }
    }
}

impl PositionConstants {
    pub fn new(camera: &Camera, size: [u32; 2]) -> Self {
        let eye_relative_from_pixel = camera.eye_relative_from_pixel(size);
        let view_axes = DMat4::from_mat3(camera.world_from_view);
        Self {
            eye_relative_from_pixel: eye_relative_from_pixel.as_mat4(),
            view_from_pixel: (view_axes.transpose() * eye_relative_from_pixel).as_mat4(),
            view_axes: view_axes.as_mat4(),
        }
    }
}
