//! What kind of place each pixel is, judged from ground truth alone.

use glam::{DVec3, IVec2};

use super::{Surface, Surfaces};

/// Two neighbours lie on separate surfaces if each is this many pixel widths off the other's plane.
const GAP_PIXELS: f64 = 2.0;
const CREASE_DEGREES: f32 = 10.0;

/// A pixel has the last of these that fits it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Interior,
    /// One of its four neighbours has a normal more than ten degrees from its own.
    Crease,
    /// One of them is sky, or lies across a gap.
    Silhouette,
    /// Along its row or its column, the surface is under three pixels wide.
    Thin,
}

/// By rows; `None` on the sky. The border of the image is no gap.
pub fn classify(truth: &Surfaces) -> Vec<Option<Class>> {
    let size = glam::UVec2::from(truth.size).as_ivec2();
    let at = |pixel: IVec2| truth.get(pixel.x as u32, pixel.y as u32);
    let rays = truth.camera.rays(truth.size);
    let is_apart = |a: Surface, b: Surface| {
        let step: DVec3 = b.position - a.position;
        let off_plane = |it: Surface| step.dot(it.normal.as_dvec3()).abs();
        off_plane(a).min(off_plane(b))
            > GAP_PIXELS * rays.pixel_width(a.position - truth.camera.eye)
    };
    let has_gap = |pixel: IVec2, step: IVec2| {
        let next = pixel + step;
        let is_inside = next.cmpge(IVec2::ZERO).all() && next.cmplt(size).all();
        is_inside && at(pixel).zip(at(next)).is_none_or(|(a, b)| is_apart(a, b))
    };
    let class_of = |pixel: IVec2| {
        let surface = at(pixel)?;
        let is_thin = |step: IVec2| {
            has_gap(pixel, -step) && (has_gap(pixel, step) || has_gap(pixel + step, step))
        };
        let is_bent = |step: IVec2| {
            at(pixel + step)
                .is_some_and(|it| it.normal.dot(surface.normal) < CREASE_DEGREES.to_radians().cos())
        };
        let steps = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];
        Some(if steps.into_iter().any(|step| has_gap(pixel, step)) {
            if steps.into_iter().any(is_thin) { Class::Thin } else { Class::Silhouette }
        } else if steps.into_iter().any(is_bent) {
            Class::Crease
        } else {
            Class::Interior
        })
    };
    (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y))).map(class_of).collect()
}
