//! Values that are what a depth attachment holds.

use anyhow::{Result, bail, ensure};

use super::samples::{Precision, Samples};
use crate::camera::{Camera, DepthDirection};
use crate::depth_image::{DepthImage, DepthStep};
use crate::settings::DepthFormat;

/// Under an infinite far plane, a smaller reversed depth is further away than f32 can say.
const SMALLEST_DEPTH: f32 = 1e-25;

const STENCIL: &str = "stencil bits must be taken off first: value >> 8 for OpenGL's \
    GL_UNSIGNED_INT_24_8, and value & 0xffffff for Vulkan and Direct3D";

/// Brings integers to 0..1, and refuses what cannot be stored depth. `format` is the attachment's.
pub fn checked(samples: Samples, format: DepthFormat) -> Result<Vec<f32>> {
    let (least, most) = samples.range();
    let Samples { mut values, precision, .. } = samples;
    let full_scale: f32 = match (precision, format) {
        (Precision::Float { .. }, _) => 1.0,
        (Precision::Integer { bits: 24 }, _) => 16_777_215.0,
        (Precision::Integer { bits: 16 }, _) | (_, DepthFormat::D16) => 65_535.0,
        (_, DepthFormat::D24) => 16_777_215.0,
        (Precision::Integer { bits }, DepthFormat::D32) => bail!(
            "it holds {bits}-bit integers; pass --linear and --scale if they are distances, or \
             --depth-format d24 or d16 if they come from such an attachment; {STENCIL}"
        ),
    };
    let advice = match (least, most) {
        _ if matches!(precision, Precision::Integer { bits: 32.. }) => STENCIL,
        (-1.0..0.0, ..=1.0) => "OpenGL too stores z * 0.5 + 0.5, and distances need --linear",
        (_, ..=0.0) => "pass --linear --scale -1 if they are view-space z",
        _ => "pass --linear if they are distances, with --scale for their unit",
    };
    ensure!(
        least >= 0.0 && most <= full_scale,
        "its values run from {least:?} to {most:?}, but stored depth lies in 0..{full_scale}; {advice}"
    );
    values.iter_mut().for_each(|value| *value /= full_scale);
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

/// Turns NaN into sky.
pub fn mark_holes(image: &mut DepthImage, camera: &Camera) {
    let is_reversed = camera.depth == DepthDirection::Reversed;
    for depth in &mut image.stored {
        if depth.is_nan() || (is_reversed && *depth < SMALLEST_DEPTH) {
            *depth = camera.depth.sky();
        }
    }
}
