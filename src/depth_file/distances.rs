//! Values that are eye depth, or a function of it. In perspective, eye depth is not affine across a
//! plane, so its slopes would give wrong normals. Its reciprocal is, and that is the stored depth of
//! a reversed, infinite camera.

use anyhow::{Result, ensure};
use glam::{DMat4, DVec3, DVec4, Vec4Swizzles, dvec2, dvec4};

use super::samples::{Precision, Samples};
use crate::camera::{Camera, DepthDirection};
use crate::depth_image::{DepthImage, DepthStep};
use crate::error::require;
use crate::settings::{DepthImageOptions, Encoding};

/// Without `--near` and `--far`. Renderers mark the sky with 1e10, or with the largest float.
const NEAREST: f64 = 1e-9;
const FURTHEST: f64 = 1e9;

/// Returns `camera` with a depth range that fits the image. Outside `planes` is a hole.
pub fn to_stored(
    samples: Samples,
    encoding: Encoding,
    options: &DepthImageOptions,
    planes @ [near, far]: [f64; 2],
    camera: Camera,
) -> Result<(DepthImage, Camera)> {
    let kept = near.max(NEAREST)..if far.is_finite() { far } else { FURTHEST };
    require!(
        !kept.is_empty(),
        "near ({near}) is not before far ({}); change --near or --far",
        kept.end
    );
    let decoder = Decoder::new(&samples, encoding, options, planes)?;
    let Samples { size, mut values, precision } = samples;
    let (rays, width, saturated) = (camera.rays(size), size[0] as usize, precision.saturated());
    let eye_depth = |index: usize, value: f32| -> Option<f64> {
        let mut depth = decoder.distance(value);
        // In f32, so that a sky that was saved as exactly --far is a hole.
        if Some(value.abs()) == saturated || depth as f32 == kept.end as f32 {
            return None;
        }
        if encoding == Encoding::Radial {
            let pixel = dvec2((index % width) as f64, (index / width) as f64) + 0.5;
            depth /= rays.through(pixel).1.length();
        }
        (kept.start as f32..kept.end as f32).contains(&(depth as f32)).then_some(depth)
    };

    let depths = values.iter().enumerate().filter_map(|(index, &value)| eye_depth(index, value));
    let range = depths.map(|z| (z, z)).reduce(|(least, most), (z, _)| (least.min(z), most.max(z)));
    let is_negative = |&value: &f32| value.is_finite() && decoder.distance(value) < 0.0;
    ensure!(
        range.is_some() || !values.iter().any(is_negative),
        "its eye depths are negative; pass --scale {} if they are view-space z, or disparities \
         to the left",
        -decoder.scale
    );
    let (least, most) = range.unwrap_or((1.0, 1.0));

    let mut store = |direction: DepthDirection, stored_from_eye: &dyn Fn(f64) -> f64| {
        for (index, value) in values.iter_mut().enumerate() {
            let stored = eye_depth(index, *value).map(stored_from_eye);
            *value = stored.map_or(direction.sky(), |stored| stored as f32);
        }
        direction
    };
    // Each plane is a power of two clear of the values, which costs no bits.
    let [constant, linear, square] = decoder.gap(precision, options.step, most);
    let (z_row, direction, step) = if camera.is_orthographic() {
        let far = (most.log2().ceil() + 1.0).exp2();
        let direction = store(DepthDirection::Standard, &|z| z / far);
        (dvec4(0.0, 0.0, -1.0 / far, 0.0), direction, [constant / far, linear, square * far])
    } else {
        let near = (least.log2().floor() - 1.0).exp2();
        let direction = store(DepthDirection::Reversed, &|z| near / z);
        // d = near / z, so a gap in z is one of gap * near / z^2 = gap / near * d^2 in d.
        (dvec4(0.0, 0.0, 0.0, near), direction, [square * near, linear, constant / near])
    };
    let projection = with_z_row(camera.clip_from_view, z_row);
    let camera = Camera::new(camera.eye, camera.world_from_view, projection, Some(direction))?;
    let step = DepthStep(step.map(|term| term as f32));
    Ok((DepthImage::new(size, values, step), camera))
}

/// From the file's numbers to lengths.
struct Decoder {
    encoding: Encoding,
    scale: f64,
    /// ln(1 + far), for logarithmic depth. The base of the logarithm cancels.
    log_far: f64,
}

impl Decoder {
    fn new(
        samples: &Samples,
        encoding: Encoding,
        options: &DepthImageOptions,
        [_, far]: [f64; 2],
    ) -> Result<Self> {
        let mut scale = options.scale.unwrap_or(1.0);
        if encoding == Encoding::Log {
            if let (None, Precision::Integer { bits }) = (options.scale, samples.precision) {
                scale = 1.0 / (f64::from(bits).exp2() - 1.0);
            }
            let finite = samples.values.iter().filter(|value| value.is_finite());
            let most = finite.map(|&value| f64::from(value) * scale).fold(0.0, f64::max);
            ensure!(
                most <= 1.001,
                "its values run up to {most}, but logarithmic depth lies in 0..1; check \
                 --encoding and --scale"
            );
        }
        Ok(Self { encoding, scale, log_far: far.ln_1p() })
    }

    fn distance(&self, value: f32) -> f64 {
        let value = f64::from(value);
        match self.encoding {
            Encoding::Inverse => self.scale / value,
            Encoding::Log => (value * self.scale * self.log_far).exp_m1(),
            _ => value * self.scale,
        }
    }

    /// The gap between two eye depths that the source can tell apart, as `a + b z + c z²`.
    fn gap(&self, precision: Precision, given: Option<f64>, furthest: f64) -> [f64; 3] {
        let unit = if matches!(precision, Precision::Integer { .. }) { 1.0 } else { 0.0 };
        let (scale, rounding) = (self.scale.abs(), f64::from(precision.relative_step()));
        match self.encoding {
            Encoding::Inverse => {
                [0.0, rounding, (given.unwrap_or(unit) / scale).min(1.0 / NEAREST)]
            }
            Encoding::Log => {
                let gap = given.unwrap_or(unit * scale).min(1.0) * self.log_far;
                let gap = gap.max(rounding * furthest.ln_1p() / 2.0);
                [gap, gap.max(rounding), 0.0]
            }
            _ => [given.unwrap_or(unit * scale).min(furthest), rounding, 0.0],
        }
    }
}

/// The other rows are scaled so that w is the eye depth, or 1 if orthographic.
fn with_z_row(clip_from_view: DMat4, z_row: DVec4) -> DMat4 {
    let w_row = clip_from_view.row(3);
    let scale = if w_row.xyz() == DVec3::ZERO { w_row.w } else { w_row.xyz().length() };
    let mut rows = clip_from_view.transpose() / scale;
    rows.z_axis = z_row;
    rows.transpose()
}
