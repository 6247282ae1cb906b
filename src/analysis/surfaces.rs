//! A reconstruction as numbers.

use glam::{DVec3, Vec3, Vec4};

use crate::camera::Camera;

/// What each pixel of one picture shows.
#[derive(Clone, Debug)]
pub struct Surfaces {
    pub(crate) size: [u32; 2],
    /// Its pixel centres are where depth was sampled.
    pub(crate) camera: Camera,
    /// Positions are measured from the eye.
    pub(crate) position_and_depth: Vec<[f32; 4]>,
    /// The normal is zero on the sky.
    pub(crate) normal_and_confidence: Vec<[f32; 4]>,
    pub(crate) has_confidence: bool,
}

/// One pixel that is not sky.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// In the world.
    pub position: DVec3,
    /// The unit face normal, in the world, turned toward the camera.
    pub normal: Vec3,
    /// The value in the depth attachment.
    pub stored_depth: f32,
    /// From 0 to 1. An estimator that has no opinion gives 1.
    pub confidence: f32,
}

impl Surfaces {
    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The pixel in column `x` and row `y`, from the top left. `None` on the sky and off the picture.
    pub fn get(&self, x: u32, y: u32) -> Option<Surface> {
        let [width, height] = self.size;
        (x < width && y < height).then(|| self.at(y as usize * width as usize + x as usize))?
    }

    /// Takes the columns from `split` on from `right`, which has the same size and eye.
    pub(crate) fn join(&mut self, right: &Self, split: u32) {
        let width = self.size[0] as usize;
        for index in (0..right.position_and_depth.len()).filter(|it| it % width >= split as usize) {
            self.position_and_depth[index] = right.position_and_depth[index];
            self.normal_and_confidence[index] = right.normal_and_confidence[index];
        }
    }

    pub(crate) fn at(&self, index: usize) -> Option<Surface> {
        let position = self.position_and_depth[index].into();
        Surface::from_texels(self.camera.eye, position, self.normal_and_confidence[index].into())
    }
}

impl Surface {
    /// The angle between two normals. `acos` of their dot product would lose the small ones.
    pub(crate) fn degrees_from(&self, other: &Self) -> f64 {
        let (a, b) = (self.normal.as_dvec3(), other.normal.as_dvec3());
        a.cross(b).length().atan2(a.dot(b)).to_degrees()
    }

    /// From what `display/values.frag` stores, with the stored depth and the confidence in w. A
    /// point too far for f32 is as good as sky.
    pub(crate) fn from_texels(eye: DVec3, position: Vec4, normal: Vec4) -> Option<Self> {
        let is_surface =
            normal.truncate() != Vec3::ZERO && normal.is_finite() && position.is_finite();
        is_surface.then(|| Self {
            position: eye + position.truncate().as_dvec3(),
            normal: normal.truncate(),
            stored_depth: position.w,
            confidence: normal.w.max(0.0),
        })
    }
}
