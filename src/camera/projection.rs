//! Matrices from view space to Vulkan's clip space. Those of a lens have reversed depth between
//! any planes: `Camera::with_planes` gives them the ones that are meant.

use glam::{DMat4, DVec2, DVec4, Vec4Swizzles, dvec2, dvec4};

/// z becomes (z + w) / 2, so that no shader has to know of OpenGL's range.
pub const STORED_FROM_GL: DMat4 =
    DMat4::from_cols(DVec4::X, DVec4::Y, dvec4(0.0, 0.0, 0.5, 0.0), dvec4(0.0, 0.0, 0.5, 1.0));

/// `focal` is the focal length on each axis, over the picture's side.
pub fn pinhole(focal: DVec2) -> DMat4 {
    lens(2.0 * focal, DVec4::W, DVec4::NEG_Z)
}

pub fn perspective(fov_degrees: f64, aspect: f64) -> DMat4 {
    pinhole(0.5 / (dvec2(aspect, 1.0) * (fov_degrees.to_radians() / 2.0).tan()))
}

pub fn orthographic(height: f64, aspect: f64) -> DMat4 {
    lens(2.0 / (dvec2(aspect, 1.0) * height), DVec4::Z + DVec4::W, DVec4::W)
}

fn lens(scale: DVec2, z_row: DVec4, w_row: DVec4) -> DMat4 {
    // Vulkan's y points down.
    DMat4::from_cols(DVec4::X * scale.x, DVec4::Y * -scale.y, z_row, w_row).transpose()
}

/// `shift` is added to NDC x and y.
pub fn shifted(clip_from_view: DMat4, shift: DVec2) -> DMat4 {
    DMat4::from_translation(shift.extend(0.0)) * clip_from_view
}

/// The matrix, or its transpose if that is more like a projection, as when it was typed by rows.
pub fn untransposed(matrix: DMat4) -> DMat4 {
    // The signs of a projection, the surest first.
    let signs = |matrix: DMat4| {
        let w_row = matrix.row(3);
        let is_orthographic = w_row == DVec4::W;
        let sees_something = matrix.inverse().row(3).dot(dvec4(0.0, 0.0, 0.5, 1.0)) > 0.0;
        let w_is_eye_depth = w_row.z.abs() == 1.0 || (w_row.xyz().length() - 1.0).abs() < 1e-4;
        let eye_is_at_origin = matrix.w_axis.with_z(0.0) == DVec4::ZERO;
        [sees_something, is_orthographic || w_is_eye_depth, is_orthographic || eye_is_at_origin]
    };
    if signs(matrix.transpose()) > signs(matrix) { matrix.transpose() } else { matrix }
}

pub fn inverse_if_regular(matrix: DMat4) -> Option<DMat4> {
    let inverse = matrix.inverse();
    let fits = |matrix: DMat4| matrix.to_cols_array().iter().all(|entry| entry.abs() < 1e30);
    let undoes = (matrix * inverse).abs_diff_eq(DMat4::IDENTITY, 1e-4);
    (fits(matrix) && fits(inverse) && undoes).then_some(inverse)
}
