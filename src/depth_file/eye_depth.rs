//! What stored depth means in lengths, under any camera.

use glam::{DVec2, DVec3, DVec4, UVec2};

use crate::camera::{Camera, Rays};
use crate::depth_image::DepthImage;

/// Eye depth is a ratio of two affine functions of (x, y, stored depth).
pub struct EyeDepth {
    numerator: DVec4,
    denominator: DVec4,
    rays: Rays,
    size: DVec2,
    pub sky: f32,
}

impl EyeDepth {
    pub fn new(camera: &Camera, size: [u32; 2]) -> Self {
        let (eye_relative_from_pixel, rays) =
            (camera.eye_relative_from_pixel(size), camera.rays(size));
        Self {
            numerator: eye_relative_from_pixel.transpose() * rays.eye_depth_plane,
            denominator: eye_relative_from_pixel.row(3),
            rays,
            size: UVec2::from(size).as_dvec2(),
            sky: camera.depth.sky(),
        }
    }

    /// `point` is (x, y, stored depth).
    pub fn at(&self, point: DVec3) -> f64 {
        let numerator = self.numerator.dot(point.extend(1.0));
        let denominator = self.denominator.dot(point.extend(1.0));
        let is_infinite = denominator.abs() <= 1e-14 * self.denominator.z.abs() * point.z;
        if is_infinite { f64::INFINITY } else { numerator / denominator }
    }

    /// Near and far, at the centre of the picture.
    pub fn planes(&self) -> [f64; 2] {
        [1.0 - self.sky, self.sky].map(|depth| self.at((self.size / 2.0).extend(depth.into())))
    }

    /// How high the view is: at eye depth 1, or anywhere if orthographic.
    pub fn view_height(&self) -> f64 {
        self.rays.point_from_pixel.y_axis.length() * self.size.y
    }

    /// The least and the greatest in the image. `None` if all is sky.
    pub fn range(&self, image: &DepthImage) -> Option<[f64; 2]> {
        let depths = image.points(self.sky, usize::MAX).map(|point| [self.at(point); 2]);
        depths.reduce(|[least, most], [depth, _]| [least.min(depth), most.max(depth)])
    }

    /// A small change of stored depth at `point`, as a length in widths of that pixel. Across one
    /// pixel, a change of 1 tilts a surface by about 45 degrees.
    pub fn in_pixel_widths(&self, point: DVec3, change: f64) -> f64 {
        let (eye_depth, denominator) = (self.at(point), self.denominator.dot(point.extend(1.0)));
        let per_stored_depth = (self.numerator.z - eye_depth * self.denominator.z) / denominator;
        let spread = if self.rays.centre.w == 0.0 { 1.0 } else { eye_depth };
        (change * per_stored_depth / (spread * self.rays.point_from_pixel.x_axis.length())).abs()
    }
}
