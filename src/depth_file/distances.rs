//! Values that are eye depth, or a function of it. In perspective, eye depth is not affine across a
//! plane, so its slopes would give wrong normals. Its reciprocal is, and that is the stored depth of
//! a reversed, infinite camera.

use anyhow::{Result, ensure};
use glam::dvec2;

use super::samples::{Precision, Samples, range};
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
    let [near, far] = [near.max(NEAREST), if far.is_finite() { far } else { FURTHEST }];
    require!(near < far, "near ({near}) is not before far ({far}); change --near or --far");
    let (decoder, saturated) =
        (Decoder::new(&samples, encoding, options, planes)?, samples.saturated());
    let Samples { size, mut values, precision, .. } = samples;
    let (rays, width) = (camera.rays(size), size[0] as usize);
    let eye_depth = |index: usize, value: f32| -> Option<f64> {
        let mut depth = decoder.distance(value);
        // In f32, so that a sky that was saved as exactly --far is a hole.
        if value == 0.0 || value.abs() >= saturated || depth as f32 == far as f32 {
            return None;
        }
        if encoding == Encoding::Radial {
            let pixel = dvec2((index % width) as f64, (index / width) as f64) + 0.5;
            depth /= rays.through(pixel).1.length();
        }
        (near as f32..far as f32).contains(&(depth as f32)).then_some(depth)
    };

    let range = range(values.iter().enumerate().filter_map(|(at, &value)| eye_depth(at, value)));
    let is_negative = |&value: &f32| value.is_finite() && decoder.distance(value) < 0.0;
    ensure!(
        range.is_some() || !values.iter().any(is_negative),
        "its eye depths are negative; pass --scale {} if they are view-space z, or disparities \
         to the left",
        -decoder.scale
    );
    let [least, most] = range.unwrap_or([1.0; 2]);

    // Each plane is a power of two clear of the values, which costs no bits.
    let (near, far) = ((least.log2().floor() - 1.0).exp2(), (most.log2().ceil() + 1.0).exp2());
    let [constant, linear, square] = decoder.gap(precision, options.step, most);
    let is_orthographic = camera.is_orthographic();
    let (planes, direction, step) = if is_orthographic {
        ([0.0, far], DepthDirection::Standard, [constant / far, linear, square * far])
    } else {
        // d = near / z, so a gap in z is one of gap * near / z^2 = gap / near * d^2 in d.
        ([near, f64::INFINITY], DepthDirection::Reversed, [square * near, linear, constant / near])
    };
    for (index, value) in values.iter_mut().enumerate() {
        let stored =
            eye_depth(index, *value).map(|z| if is_orthographic { z / far } else { near / z });
        *value = stored.map_or(direction.sky(), |stored| stored as f32);
    }
    let image = DepthImage::new(size, values, DepthStep(step.map(|term| term as f32)));
    Ok((image, camera.with_planes(planes, direction)?))
}

/// From the file's numbers to lengths.
struct Decoder {
    encoding: Encoding,
    scale: f64,
    offset: f64,
    /// Logarithmic depth grows from `offset + base` at 0, by a factor of e^`rate` up to 1.
    base: f64,
    rate: f64,
}

impl Decoder {
    fn new(
        samples: &Samples,
        encoding: Encoding,
        options: &DepthImageOptions,
        [near, far]: [f64; 2],
    ) -> Result<Self> {
        let mut scale = options.scale.unwrap_or(1.0);
        let (offset, base) = match encoding {
            Encoding::Log => (-1.0, 1.0),
            Encoding::LogRatio => (0.0, near),
            Encoding::LogOffset => (near - 1.0, 1.0),
            _ => (options.offset.unwrap_or(0.0), 1.0),
        };
        let rate = ((far - offset) / base).ln();
        if encoding.is_logarithmic() {
            require!(
                rate.is_finite(),
                "--encoding {encoding} needs a --near over 0, and a finite --far"
            );
            if let (None, Precision::Integer { .. }) = (options.scale, samples.precision) {
                scale = 1.0 / f64::from(samples.saturated());
            }
            let finite = samples.values.iter().filter(|value| value.is_finite());
            let most = finite.map(|&value| f64::from(value) * scale).fold(0.0, f64::max);
            ensure!(
                most <= 1.001,
                "its values run up to {most}, but logarithmic depth lies in 0..1; check \
                 --encoding and --scale"
            );
        }
        Ok(Self { encoding, scale, offset, base, rate })
    }

    fn distance(&self, value: f32) -> f64 {
        let (value, Self { scale, offset, base, rate, .. }) = (f64::from(value), self);
        match self.encoding {
            Encoding::Inverse => scale / (value + offset),
            encoding if encoding.is_logarithmic() => base * (value * scale * rate).exp() + offset,
            _ => value * scale + offset,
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
            encoding if encoding.is_logarithmic() => {
                let gap = given.unwrap_or(unit * scale).min(1.0) * self.rate;
                let gap = gap.max(rounding * ((furthest - self.offset) / self.base).ln() / 2.0);
                [gap * (-self.offset).max(0.0), gap.max(rounding), 0.0]
            }
            _ => [given.unwrap_or(unit * scale).min(furthest), rounding, 0.0],
        }
    }
}
