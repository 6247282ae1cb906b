//! Values that are what a depth attachment holds.

use anyhow::{Result, bail, ensure};

use super::samples::{Precision, Samples, range};
use crate::camera::{Camera, DepthDirection};
use crate::depth_image::{DepthImage, DepthStep};
use crate::error::require;
use crate::settings::DepthFormat;

/// Under an infinite far plane, a smaller reversed depth is further away than f32 can say.
const SMALLEST_DEPTH: f32 = 1e-25;

const STENCIL: &str = "stencil bits must be taken off first: value >> 8 for OpenGL's \
    GL_UNSIGNED_INT_24_8, and value & 0xffffff for Vulkan and Direct3D";

/// Brings integers to 0..1 and NaN to the sky, and refuses what cannot be stored depth. `format` is
/// the attachment's.
pub fn checked(
    samples: Samples,
    format: DepthFormat,
    direction: DepthDirection,
) -> Result<Vec<f32>> {
    let range = range(samples.values.iter().map(|&value| value.into()));
    let [least, most] = range.unwrap_or_default().map(|value| value as f32);
    let Samples { mut values, precision, .. } = samples;
    let full_scale: f32 = match (precision, format) {
        (Precision::Float { .. }, _) => 1.0,
        (Precision::Integer { bits: 24 }, _) => 16_777_215.0,
        (Precision::Integer { bits: 16 }, _) | (_, DepthFormat::D16) => 65_535.0,
        (_, DepthFormat::D24) => 16_777_215.0,
        (_, DepthFormat::D32) => bail!(
            "it holds wide or signed integers; pass --scale if they are distances, or \
             --depth-format d24 or d16 if they come from such an attachment; {STENCIL}"
        ),
    };
    let advice = match (least, most) {
        _ if matches!(precision, Precision::Integer { bits: 31.. }) => STENCIL,
        (-1.0..0.0, ..=1.0) => "OpenGL too stores z * 0.5 + 0.5, and distances need --linear",
        (_, ..=0.0) => "pass --linear --scale -1 if they are view-space z",
        _ => "pass --linear if they are distances, with --scale for their unit",
    };
    ensure!(
        least >= 0.0 && most <= full_scale,
        "its values run from {least:?} to {most:?}, but stored depth lies in 0..{full_scale}; {advice}"
    );
    for value in &mut values {
        let is_too_far = direction == DepthDirection::Reversed && *value < SMALLEST_DEPTH;
        *value = if value.is_nan() || is_too_far { direction.sky() } else { *value / full_scale };
    }
    Ok(values)
}

/// The user's word comes first. Else it is the coarser of the attachment's and the file's.
pub fn step(
    precision: Precision,
    format: DepthFormat,
    given: Option<f64>,
    own: Option<DepthStep>,
) -> DepthStep {
    let of_attachment = match (given, format) {
        (Some(gap), _) => return DepthStep([gap.min(1.0) as f32, precision.relative_step(), 0.0]),
        (_, DepthFormat::D32) => own.unwrap_or(DepthStep([0.0; 3])),
        _ => DepthStep::of(format),
    };
    let of_file = match precision {
        Precision::Integer { bits: 16 } => DepthStep::of(DepthFormat::D16),
        Precision::Integer { .. } => DepthStep::of(DepthFormat::D24),
        // An f32 loses nothing of any attachment.
        Precision::SINGLE if of_attachment.0 != [0.0; 3] => of_attachment,
        // The smallest half floats are evenly spaced.
        Precision::HALF => DepthStep([0.5_f32.powi(24), precision.relative_step(), 0.0]),
        Precision::Float { .. } => DepthStep([0.0, precision.relative_step(), 0.0]),
    };
    of_attachment.coarser(of_file)
}

/// Read the wrong way round, a perspective view lands just behind the near plane.
pub fn check_direction(image: &DepthImage, camera: &Camera) -> Result<()> {
    let ([near, far], eye_depth) = (camera.planes(), camera.eye_depth(image.size));
    let points = || image.points(camera.depth.sky(), 20_000);
    let crowded = points().filter(|&point| eye_depth(point) < 1.1 * near).count();
    require!(
        camera.is_orthographic() || far < 10.0 * near || 2 * crowded <= points().count(),
        "with --depth {}, most of it would lie just behind the near plane; pass the other \
         direction or, if it does lie there, give the camera as --projection",
        camera.depth
    );
    Ok(())
}
