//! A camera in f64, and the matrices that the GPU gets from it.
//!
//! The GPU works in eye-relative space, which has the world's axes and its origin at the eye: f32
//! then loses nothing to a scene far from the origin.
//!
//! Pixel space is (x, y, stored depth), with y down and the centre of
//! the first pixel at (0.5, 0.5).

pub(crate) mod projection;

use anyhow::Result;
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, UVec2, Vec4Swizzles, dvec2, dvec3};

use crate::error::require;

/// Vulkan's standard sample locations, from the pixel's centre.
const FOUR_SAMPLES: [DVec2; 4] =
    [dvec2(-0.125, -0.375), dvec2(0.375, -0.125), dvec2(-0.375, 0.125), dvec2(0.125, 0.375)];

/// Which end of the stored depth range is near.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum DepthDirection {
    /// Near is 1, and the sky is 0
    #[default]
    Reversed,
    /// Near is 0, and the sky is 1
    Standard,
}

impl DepthDirection {
    pub(crate) fn sky(self) -> f32 {
        match self {
            Self::Reversed => 0.0,
            Self::Standard => 1.0,
        }
    }

    /// The sign of a change in stored depth toward the camera.
    fn nearer(self) -> f64 {
        1.0 - 2.0 * f64::from(self.sky())
    }
}

/// A place, an orientation and any projection. Right-handed, +Y up, looking down -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub(crate) eye: DVec3,
    /// The columns are right, up and backward.
    pub(crate) world_from_view: DMat3,
    /// To Vulkan's clip space: z / w is the stored depth.
    pub(crate) clip_from_view: DMat4,
    pub(crate) depth: DepthDirection,
}

/// The rays of a camera's pixels, in the terms of the view-ray formula.
pub(crate) struct Rays {
    /// Homogeneous: the point where the rays meet or, with w = 0, the direction back along them.
    pub centre: DVec4,
    /// Its dot product with (position, 1) is the eye depth.
    pub eye_depth_plane: DVec4,
    /// From (x, y, 1) to a point on that pixel's ray: at eye depth 1, or 0 if orthographic.
    pub point_from_pixel: DMat3,
}

impl Rays {
    /// The ray of a point in the picture: where it is at eye depth 0, and its step for each unit.
    pub fn through(&self, pixel: DVec2) -> (DVec3, DVec3) {
        let (point, centre) = (self.point_from_pixel * pixel.extend(1.0), self.centre.xyz());
        if self.centre.w == 0.0 { (point, -centre) } else { (centre, point - centre) }
    }

    /// How wide a pixel is, in the world, at this point.
    pub fn pixel_width(&self, from_eye: DVec3) -> f64 {
        let eye_depth = self.eye_depth_plane.dot(from_eye.extend(1.0));
        self.point_from_pixel.x_axis.length() * if self.centre.w == 0.0 { 1.0 } else { eye_depth }
    }
}

impl Camera {
    /// A camera at `eye` that looks at `target`, with +Y up.
    ///
    /// `clip_from_view` is any projection to Vulkan's clip space, reversed or not.
    ///
    /// # Errors
    /// If `eye` is `target`, the matrix is singular, or a number is beyond what f32 can hold.
    pub fn look_at(eye: DVec3, target: DVec3, clip_from_view: DMat4) -> Result<Self> {
        Self::new(eye, orientation(target - eye, None)?, clip_from_view, None)
    }

    /// Without `depth`, the direction is the one that the matrix has.
    pub(crate) fn new(
        eye: DVec3,
        world_from_view: DMat3,
        clip_from_view: DMat4,
        depth: Option<DepthDirection>,
    ) -> Result<Self> {
        require!(
            eye.abs().cmple(DVec3::splat(1e18)).all(),
            "the eye is too far out; keep --eye under 1e18"
        );
        let inverse = projection::inverse_if_regular(clip_from_view);
        require!(
            inverse.is_some(),
            "the projection is singular, or beyond the range of f32, so depth cannot be turned \
             back into positions; check --projection, or the lens and its planes"
        );
        let mut camera = Self { eye, world_from_view, clip_from_view, depth: Default::default() };

        // Depth grows toward this homogeneous point. It is the eye exactly when depth is reversed.
        // An orthographic matrix does not say which way it looks, so down -Z is only a default.
        let toward = inverse.unwrap_or_default().z_axis;
        let is_reversed = if camera.is_orthographic() { toward.z } else { toward.w } > 0.0;
        let own = if is_reversed { DepthDirection::Reversed } else { DepthDirection::Standard };
        camera.depth = depth.unwrap_or(own);
        require!(
            camera.depth == own || camera.is_orthographic(),
            "this projection has {own} depth, so the farthest surfaces would win; pass --depth {own}"
        );
        Ok(camera)
    }

    /// The same view, with its depth stored between these planes.
    pub(crate) fn with_planes(self, [near, far]: [f64; 2], depth: DepthDirection) -> Result<Self> {
        let is_orthographic = self.is_orthographic();
        require!(near < far, "near ({near}) is not before far ({far}); change --near or --far");
        require!(near > 0.0 || is_orthographic, "--near must be greater than 0 in perspective");
        require!(
            far.is_finite() || !is_orthographic,
            "orthographic depth is linear, so it cannot reach an infinite far plane; give --far a number"
        );
        let (eye_depth, one) = (self.eye_depth_row(), DVec4::W);
        // In perspective it is in terms of near / far, so that infinity is no special case.
        let z_row = match (is_orthographic, depth) {
            (true, DepthDirection::Reversed) => (far * one - eye_depth) / (far - near),
            (true, DepthDirection::Standard) => (eye_depth - near * one) / (far - near),
            (_, DepthDirection::Reversed) => {
                (near * one - near / far * eye_depth) / (1.0 - near / far)
            }
            (_, DepthDirection::Standard) => (eye_depth - near * one) / (1.0 - near / far),
        };
        let mut rows = self.clip_from_view.transpose();
        rows.z_axis =
            z_row * if is_orthographic { rows.w_axis.w } else { rows.w_axis.xyz().length() };
        Self::new(self.eye, self.world_from_view, rows.transpose(), Some(depth))
    }

    /// Near and far, at the centre of the picture.
    pub(crate) fn planes(&self) -> [f64; 2] {
        let (eye_depth, sky) = (self.eye_depth([2, 2]), f64::from(self.depth.sky()));
        [1.0 - sky, sky].map(|depth| eye_depth(DVec2::ONE.extend(depth)))
    }

    /// Its dot product with a point in view space is the eye depth.
    pub(crate) fn eye_depth_row(&self) -> DVec4 {
        let (w_row, backward) = (self.clip_from_view.row(3), self.clip_from_view.inverse().z_axis);
        let row = if self.is_orthographic() { -backward * self.depth.nearer() } else { w_row };
        row / row.xyz().length()
    }

    /// The eye depth of a point in pixel space: a ratio of two affine functions.
    pub(crate) fn eye_depth(&self, size: [u32; 2]) -> impl Fn(DVec3) -> f64 + use<> {
        let rows = (self.clip_from_view.inverse() * pixel_from_clip(size).inverse()).transpose();
        let numerator = rows * self.eye_depth_row();
        move |point| {
            let w = rows.w_axis.dot(point.extend(1.0));
            let is_infinite = w.abs() <= 1e-14 * rows.w_axis.z.abs() * point.z;
            if is_infinite { f64::INFINITY } else { numerator.dot(point.extend(1.0)) / w }
        }
    }

    pub(crate) fn is_orthographic(&self) -> bool {
        self.clip_from_view.row(3).xyz() == DVec3::ZERO
    }

    /// For each of a pixel's 1 or 4 samples, the view that has that sample at the pixel's centre.
    pub(crate) fn for_each_sample(&self, samples: u32, size: [u32; 2]) -> Vec<Self> {
        let offsets: &[DVec2] = if samples == 1 { &[DVec2::ZERO] } else { &FOUR_SAMPLES };
        let moved = |offset: &DVec2| {
            let shift = -2.0 * offset / UVec2::from(size).as_dvec2();
            Self { clip_from_view: projection::shifted(self.clip_from_view, shift), ..*self }
        };
        offsets.iter().map(moved).collect()
    }

    /// The camera of a larger `canvas`, whose top left `size` pixels are this camera's picture.
    pub(crate) fn extended(&self, size: [u32; 2], canvas: [u32; 2]) -> Self {
        let share = (UVec2::from(size).as_dvec2() / UVec2::from(canvas).as_dvec2()).extend(1.0);
        let squeeze = DMat4::from_translation(share - 1.0) * DMat4::from_scale(share);
        Self { clip_from_view: squeeze * self.clip_from_view, ..*self }
    }

    pub(crate) fn clip_from_eye_relative(&self) -> DMat4 {
        self.clip_from_view * DMat4::from_mat3(self.world_from_view.transpose())
    }

    pub(crate) fn pixel_from_eye_relative(&self, size: [u32; 2]) -> DMat4 {
        pixel_from_clip(size) * self.clip_from_eye_relative()
    }

    pub(crate) fn eye_relative_from_pixel(&self, size: [u32; 2]) -> DMat4 {
        // Inverting the factors keeps the zeros of a usual projection exact.
        let view_from_pixel = self.clip_from_view.inverse() * pixel_from_clip(size).inverse();
        let matrix = DMat4::from_mat3(self.world_from_view) * view_from_pixel;
        // Any multiple gives the same points. With this one, w is 1 - d under standard depth with
        // an infinite far plane, and that subtraction is exact.
        matrix / matrix.row(3).abs().max_element()
    }

    /// Planes move by the inverse transpose of what moves points. The xyz of this matrix times a
    /// plane in pixel space is the plane's normal in the world, on the camera's side.
    pub(crate) fn normal_from_plane(&self, size: [u32; 2]) -> DMat4 {
        let pixel_from_eye_relative = self.pixel_from_eye_relative(size);
        let largest = [0, 1, 2].map(|axis| pixel_from_eye_relative.col(axis).abs().max_element());
        pixel_from_eye_relative.transpose()
            * (-self.depth.nearer() / DVec3::from(largest).max_element())
    }

    pub(crate) fn rays(&self, size: [u32; 2]) -> Rays {
        let eye_relative_from_pixel = self.eye_relative_from_pixel(size);
        let toward = eye_relative_from_pixel.z_axis * self.depth.nearer();
        let eye_depth_plane = DMat4::from_mat3(self.world_from_view) * self.eye_depth_row();
        let (centre, point_depth) =
            if self.is_orthographic() { (-eye_depth_plane, 0.0) } else { (toward / toward.w, 1.0) };
        // Where the line through a homogeneous point and the centre meets the plane of the points.
        let plane = eye_depth_plane - DVec4::W * point_depth;
        let meet = |point: DVec4| point * plane.dot(centre) - centre * plane.dot(point);
        let [x, y, corner] = [0, 1, 3].map(|column| meet(eye_relative_from_pixel.col(column)));
        let point_from_pixel = DMat3::from_cols(x.xyz(), y.xyz(), corner.xyz()) / corner.w;
        Rays { centre, eye_depth_plane, point_from_pixel }
    }
}

fn pixel_from_clip(size: [u32; 2]) -> DMat4 {
    let half = UVec2::from(size).as_dvec2() / 2.0;
    DMat4::from_translation(half.extend(0.0)) * DMat4::from_scale(half.extend(1.0))
}

/// `world_from_view` for a camera that looks along `forward`. Up is +Y unless given, and -Z when
/// looking straight down.
pub(crate) fn orientation(forward: DVec3, up: Option<DVec3>) -> Result<DMat3> {
    let backward = -forward.normalize_or_zero();
    require!(backward != DVec3::ZERO, "the eye is at the target; move --eye or --target");
    let is_vertical = backward.x.hypot(backward.z) < 1e-12;
    let usual_up = if is_vertical { dvec3(0.0, 0.0, -backward.y) } else { DVec3::Y };
    let right = up.unwrap_or(usual_up).normalize_or_zero().cross(backward);
    require!(right.length() > 1e-13, "--up lies along the line of sight; choose another");
    let right = right.normalize();
    Ok(DMat3::from_cols(right, backward.cross(right), backward))
}
