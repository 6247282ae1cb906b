//! Stored depth that did not come from our own scene pass.

use glam::{DVec3, dvec3};

use crate::camera::Camera;
use crate::scene::Bounds;
use crate::settings::{DepthFormat, Estimator};

pub struct DepthImage {
    pub size: [u32; 2],
    /// By rows from the top, each within 0..=1. A hole has the sky's depth.
    pub stored: Vec<f32>,
    pub step: DepthStep,
    /// The most accurate one that this depth allows, and so the default.
    pub estimator: Estimator,
}

/// The gap between two stored depths that can be told apart, as `a + b d + c d²` near depth d.
/// It is the noise floor of our estimators. The square serves linear depth in whole steps. For
/// random error, it is twice the deviation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthStep(pub [f32; 3]);

impl DepthStep {
    pub fn of(format: DepthFormat) -> Self {
        Self(match format {
            DepthFormat::D32 => [0.0, f32::EPSILON, 0.0],
            DepthFormat::D24 => [0.5_f32.powi(24), 0.0, 0.0],
            DepthFormat::D16 => [0.5_f32.powi(16), 0.0, 0.0],
        })
    }

    pub fn at(self, depth: f64) -> f64 {
        let [a, b, c] = self.0.map(f64::from);
        a + depth * (b + depth * c)
    }

    /// At least as coarse as either, at every depth.
    pub fn coarser(self, other: Self) -> Self {
        Self([0, 1, 2].map(|term| self.0[term].max(other.0[term])))
    }

    /// Whether it changes with depth by more than the step of an f32 does.
    pub fn is_uneven(self) -> bool {
        self.0[1] > f32::EPSILON || self.0[2] > 0.0
    }
}

impl DepthImage {
    /// Depth that is fine enough for the most accurate estimator.
    pub fn new(size: [u32; 2], stored: Vec<f32>, step: DepthStep) -> Self {
        Self { size, stored, step, estimator: Estimator::Refined }
    }

    /// The (x, y, stored depth) of pixels that are not sky, from about `most` that are evenly spread.
    pub fn points(&self, sky: f32, most: usize) -> impl Iterator<Item = DVec3> {
        let (width, stride) = (self.size[0] as usize, (self.stored.len() / most) | 1);
        let pixels = self.stored.iter().enumerate().step_by(stride);
        pixels.filter(move |&(_, &depth)| depth != sky).map(move |(index, &depth)| {
            dvec3((index % width) as f64 + 0.5, (index / width) as f64 + 0.5, depth.into())
        })
    }

    /// Holds the surfaces, less the farthest twentieth: a few far pixels must not set the scale.
    pub fn bounds(&self, camera: &Camera) -> Bounds {
        let eye_relative_from_pixel = camera.eye_relative_from_pixel(self.size);
        let mut points: Vec<DVec3> = (self.points(camera.depth.sky(), 50_000))
            .map(|pixel| eye_relative_from_pixel.project_point3(pixel))
            .filter(|point| point.is_finite())
            .collect();
        points.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        points.truncate(points.len() - points.len() / 20);
        let bounds = Bounds::around(points.iter().map(|point| camera.eye + point));
        let has_extent = !points.is_empty() && bounds.half_diagonal() > 0.0;
        if has_extent { bounds } else { Bounds { min: camera.eye - 1.0, max: camera.eye + 1.0 } }
    }
}
