//! A reconstruction against ground truth.

use serde::Serialize;

use super::classes::{Class, classify};
use super::{Sorted, Surface, Surfaces};

/// Ground truth, with the class of each pixel.
pub struct Reference {
    truth: Surfaces,
    classes: Vec<Option<Class>>,
}

/// The error of normals over some pixels. With no pixels, each figure is `None`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Angles {
    pub pixels: usize,
    pub mean_deg: Option<f64>,
    pub median_deg: Option<f64>,
    pub p99_deg: Option<f64>,
    pub share_over_10_deg: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Errors {
    /// Over every pixel that holds geometry.
    #[serde(flatten)]
    pub all: Angles,
    pub interior: Angles,
    pub crease: Angles,
    pub silhouette: Angles,
    pub thin: Angles,
    /// The distance to the true position, over the eye depth.
    pub position_median: Option<f64>,
    pub position_p99: Option<f64>,
}

impl Errors {
    pub fn by_class(&self) -> [(&'static str, Angles); 4] {
        let Self { interior, crease, silhouette, thin, .. } = *self;
        [("interior", interior), ("crease", crease), ("silhouette", silhouette), ("thin", thin)]
    }
}

impl Reference {
    pub fn new(truth: Surfaces) -> Self {
        Self { classes: classify(&truth), truth }
    }

    /// A flipped normal is 180 degrees wrong, and so is one that is missing.
    pub fn measure(&self, estimate: &Surfaces) -> Errors {
        assert_eq!(estimate.size, self.truth.size);
        let (mut angles, mut distances): (Vec<(Class, f64)>, Vec<f64>) = (vec![], vec![]);
        let plane = self.truth.camera.rays(self.truth.size).eye_depth_plane;
        for (index, class) in self.classes.iter().enumerate() {
            let Some((class, truth)) = class.zip(self.truth.at(index)) else { continue };
            let estimated = estimate.at(index);
            angles.push((class, estimated.map_or(180.0, |it| it.degrees_from(&truth))));
            let eye_depth = plane.dot((truth.position - self.truth.camera.eye).extend(1.0)).abs();
            let relative = |it: Surface| it.position.distance(truth.position) / eye_depth;
            distances.extend(estimated.filter(|_| eye_depth > 0.0).map(relative));
        }
        let summary = |wanted: Option<Class>| {
            let chosen = angles.iter().filter(|it| wanted.is_none_or(|class| class == it.0));
            let degrees: Sorted = chosen.map(|it| it.1).collect();
            Angles {
                pixels: degrees.count(),
                mean_deg: degrees.mean(),
                median_deg: degrees.percentile(50),
                p99_deg: degrees.percentile(99),
                share_over_10_deg: degrees.share_over(10.0),
            }
        };
        let distances = Sorted::from_iter(distances);
        Errors {
            all: summary(None),
            interior: summary(Some(Class::Interior)),
            crease: summary(Some(Class::Crease)),
            silhouette: summary(Some(Class::Silhouette)),
            thin: summary(Some(Class::Thin)),
            position_median: distances.percentile(50),
            position_p99: distances.percentile(99),
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{DMat4, DVec3, Vec3};

    use super::*;
    use crate::camera::Camera;

    /// One row of pixels, each 1 wide, under an orthographic camera: its depth and its normal.
    fn row(pixels: &[(f32, Vec3)]) -> Surfaces {
        let lens = DMat4::from_scale(glam::dvec3(2.0 / pixels.len() as f64, -2.0, -0.01));
        Surfaces {
            size: [pixels.len() as u32, 1],
            camera: Camera::look_at(DVec3::ZERO, DVec3::NEG_Z, lens).unwrap(),
            position_and_depth: (0..)
                .zip(pixels)
                .map(|(x, it)| [x as f32, 0.0, -it.0, 0.0])
                .collect(),
            normal_and_confidence: pixels.iter().map(|it| it.1.extend(1.0).into()).collect(),
            has_confidence: false,
        }
    }

    #[test]
    fn classes_and_errors_of_a_row_with_one_of_each() {
        use Class::*;
        let (flat, tilted) = (Vec3::Z, Vec3::new(0.6, 0.0, 0.8));
        let sky = (0.0, Vec3::ZERO);
        let mut pixels = [
            (20.0, flat),
            (20.0, flat),
            (20.0, tilted),
            (20.75, tilted),
            (10.0, flat),
            (10.0, flat),
            sky,
        ];
        let reference = Reference::new(row(&pixels));
        let expected = [Interior, Crease, Crease, Silhouette, Thin, Thin].map(Some);
        assert_eq!(reference.classes, [&expected[..], &[None]].concat());

        pixels[4] = (11.0, -flat);
        let errors = reference.measure(&row(&pixels));
        assert_eq!((errors.all.pixels, errors.all.mean_deg), (6, Some(30.0)));
        assert_eq!((errors.thin.p99_deg, errors.thin.share_over_10_deg), (Some(180.0), Some(0.5)));
        assert_eq!(errors.crease.mean_deg, Some(0.0));
        assert_eq!((errors.position_median, errors.position_p99), (Some(0.0), Some(0.1)));
    }
}
