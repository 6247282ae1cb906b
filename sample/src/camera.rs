//! The camera, as the push constants of each draw. A matrix is named by its two spaces.
//! "Pixel" space is (x, y, stored depth). "Eye-relative" space is the world, moved to the eye.

use ash::vk::Extent2D;
use glam::dcamera::rh::{proj::vulkan::perspective_infinite_reverse, view::look_at_mat4};
use glam::{DMat4, DVec3, Mat4, Vec3, Vec4, dvec3};

/// For `reconstruct.frag`. Vulkan guarantees room for 128 bytes, and no more.
#[repr(C)]
pub struct ReconstructConstants {
    eye_relative_from_pixel: Mat4,
    normal_from_plane: [Vec4; 3],
    eye: Vec3,
    mode: u32,
}

/// The eye circles the origin. The first result is `clip_from_world`, for `scene.vert`.
pub fn push_constants(
    seconds: f64,
    window: Extent2D,
    viewport: Extent2D,
    mode: u32,
) -> (Mat4, ReconstructConstants) {
    let eye = dvec3(0.0, 5.0, 9.0).rotate_y(0.2 * seconds);
    let view = look_at_mat4(DVec3::ZERO, -eye, DVec3::Y);
    // Depth is reversed: 1 at the near plane and 0 at infinity, where a float's steps are finest.
    let aspect = f64::from(window.width) / f64::from(window.height);
    let projection = perspective_infinite_reverse(45_f64.to_radians(), aspect, 0.1);
    let pixel_from_eye_relative = pixel_from_clip(window) * projection * view;

    // The viewport may be a pixel larger than the window. It then sees more, and nothing moves.
    let clip_from_eye_relative = pixel_from_clip(viewport).inverse() * pixel_from_eye_relative;
    let clip_from_world = clip_from_eye_relative * DMat4::from_translation(-eye);

    // The inverse is taken in f64 and without the eye's position, so that f32 can hold it well.
    let constants = ReconstructConstants {
        eye_relative_from_pixel: pixel_from_eye_relative.inverse().as_mat4(),
        // See `normal_from_slope` in reconstruct.glsl. The minus is for reversed depth.
        normal_from_plane: [0, 1, 2].map(|axis| -pixel_from_eye_relative.col(axis).as_vec4()),
        eye: eye.as_vec3(),
        mode,
    };
    (clip_from_world.as_mat4(), constants)
}

/// What a viewport of this size does: x and y go from -1..1 to pixels, and depth stays.
fn pixel_from_clip(size: Extent2D) -> DMat4 {
    let half = dvec3(size.width.into(), size.height.into(), 0.0) / 2.0;
    DMat4::from_translation(half) * DMat4::from_scale(half.with_z(1.0))
}
