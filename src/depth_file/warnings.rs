//! Input that can be read, but is unlikely to be what the user meant. Each warning names the cause
//! and the option. Right input must get none.

use glam::{DMat4, DVec2, DVec3, DVec4, UVec2, Vec4Swizzles, dvec2};

use super::eye_depth::EyeDepth;
use super::noise::percentile;
use super::samples::Precision;
use crate::camera::{Camera, DepthDirection};
use crate::depth_image::DepthImage;
use crate::settings::{CameraOptions, DepthImageOptions};

pub const TRANSPOSED: &str = "this --projection looks transposed, as if typed by rows; give its \
    16 numbers by column, so that in perspective the twelfth is -1 or 1";

pub fn about_lens(
    camera: &CameraOptions,
    image: &DepthImageOptions,
    size: [u32; 2],
) -> Option<String> {
    let Some(matrix) = camera.projection else {
        return about_intrinsics(image.intrinsics?, UVec2::from(size).as_dvec2());
    };
    let has_y_up = matrix.y_axis.y > 0.0 && image.ndc_y.is_none();
    let warning = if is_transposed(matrix) {
        TRANSPOSED
    } else if has_y_up && image.flip_rows {
        "this --projection has y up, so with --flip-rows the output is upside down against a file \
         that has its top row first; pass --ndc-y up for such a file, in place of --flip-rows"
    } else if has_y_up {
        "this --projection has y up, so the first row is taken as the bottom of the view; pass \
         --ndc-y up if it is the top, or else --ndc-y down, or --ndc-y up --flip-rows to turn the \
         picture upright"
    } else {
        return None;
    };
    Some(warning.to_owned())
}

/// A projection's last row is (0, 0, ±1, 0) in perspective, and (0, 0, 0, 1) if orthographic. This
/// one has that as its last column, and not as its last row.
pub fn is_transposed(matrix: DMat4) -> bool {
    let (column, row) = (matrix.w_axis, matrix.row(3));
    if column == DVec4::W {
        return row.xyz() != DVec3::ZERO;
    }
    // With a near plane at 1 and no far plane, both are. Transposed, reversed depth then looks
    // behind the camera.
    let looks_behind = column.z == -1.0 && row.z == 1.0 && matrix.z_axis.z == 0.0;
    column.abs() == DVec4::Z && (row.z.abs() != 1.0 || looks_behind)
}

fn about_intrinsics([fx, fy, cx, cy]: [f64; 4], size: DVec2) -> Option<String> {
    let (focal, centre) = (dvec2(fx, fy), dvec2(cx, cy));
    let (width, height) = size.into();
    // No pinhole camera sees 170 degrees, nor 127 from the corner of its image.
    let least_focal = if centre.abs().max_element() <= 1.0 { 0.25 } else { 0.04 };
    if size.min_element() > 4.0 && (focal.abs() / size).max_element() < least_focal {
        let ([fx, fy], [cx, cy]) = ((focal * size).to_array(), (centre * size - 0.5).to_array());
        return Some(format!(
            "--intrinsics are in pixels, and these are too small for that; if they were divided \
             by the image's size, pass --intrinsics {fx:.2},{fy:.2},{cx:.2},{cy:.2}"
        ));
    }
    // Where the principal point would be central in an image of twice or half the size, or beyond.
    let scale = 2.0 * (centre + 0.5) / size;
    let is_resized = (scale.x / scale.y - 1.0).abs() < 0.1
        && (scale.min_element() > 1.8 || (0.2..0.53).contains(&scale.x));
    is_resized.then(|| {
        format!(
            "these --intrinsics have their centre far from that of {width}x{height} pixels; if \
             the image was resized, and not cropped, scale them with it"
        )
    })
}

/// For stored depth.
pub fn about_precision(precision: Precision) -> Option<String> {
    (precision == Precision::HALF).then(|| {
        "it holds half floats, whose 11 bits are too few for stored depth, so positions and \
         normals will be far off; RenderDoc saves D16 and D24 so: capture a D32 attachment, or \
         save the raw integers"
            .to_owned()
    })
}

/// For stored depth. Read the wrong way round, the sky lands on the near plane, and in perspective
/// nearly everything else lands just behind it.
pub fn about_direction(
    image: &DepthImage,
    camera: &Camera,
    options: &CameraOptions,
) -> Option<String> {
    let (eye_depth, sky) = (EyeDepth::new(camera, image.size), camera.depth.sky());
    let [near, far] = eye_depth.planes();
    let on_near_plane = image.stored.iter().filter(|&&depth| depth == 1.0 - sky).count();
    let median = percentile(image.points(sky, 20_000).map(|point| eye_depth.at(point)), 50);
    let is_crowded = !camera.is_orthographic() && far > 4.0 * near && median > 0.0;
    let symptom = if on_near_plane > image.stored.len() / 100 {
        format!("{on_near_plane} pixels lie on the near plane")
    } else if is_crowded && median < 1.25 * near {
        "most pixels lie just behind the near plane".to_owned()
    } else {
        return None;
    };
    let other = match camera.depth {
        DepthDirection::Reversed => DepthDirection::Standard,
        DepthDirection::Standard => DepthDirection::Reversed,
    };
    let has_own_direction = options.projection.is_some() && !camera.is_orthographic();
    let matrix = if has_own_direction { ", with the --projection that drew it" } else { "" };
    Some(format!("{symptom}; if its depth is {other}, pass --depth {other}{matrix}"))
}
