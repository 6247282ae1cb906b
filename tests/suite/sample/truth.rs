//! The sample's scene and camera as analytic shapes and rays, with no matrix and no triangle.

use glam::{DVec2, DVec3, dvec2, dvec3};

pub const SHAPES: [&str; 4] = ["floor", "tower", "block", "sphere"];

pub struct Hit {
    pub shape: &'static str,
    pub position: DVec3,
    pub normal: DVec3,
}

/// At a time given as `--time`.
pub fn eye(seconds: f64) -> DVec3 {
    let (sin, cos) = (0.2 * seconds).sin_cos();
    dvec3(9.0 * sin, 5.0, 9.0 * cos)
}

/// What lies at a point of the window, in pixels from its top left corner.
pub fn cast(seconds: f64, [width, height]: [u32; 2], point: DVec2) -> Option<Hit> {
    let eye = eye(seconds);
    let forward = -eye.normalize();
    let right = forward.cross(DVec3::Y).normalize();
    let from_centre = point - dvec2(width.into(), height.into()) / 2.0;
    let focal_length = f64::from(height) / 2.0 / 22.5_f64.to_radians().tan();
    let across = right * from_centre.x + forward.cross(right) * from_centre.y;
    let ray = (forward * focal_length + across).normalize();

    let hits = [
        hit_box(eye - dvec3(0.0, -0.1, 0.0), ray, dvec3(3.8, 0.1, 3.8), 0.0),
        hit_box(eye - dvec3(-2.2, 1.1, -1.2), ray, dvec3(0.6, 1.1, 0.6), 0.0),
        hit_box(eye - dvec3(2.2, 0.6, 0.8), ray, DVec3::splat(0.6), 0.5),
        hit_unit_sphere(eye - DVec3::Y, ray),
    ];
    let hits = hits.into_iter().zip(SHAPES).filter_map(|(hit, shape)| Some((hit?, shape)));
    let ((distance, normal), shape) = hits.min_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
    Some(Hit { shape, position: eye + ray * distance, normal })
}

/// The distance and the normal, for a box at the origin that is turned about Y.
fn hit_box(from: DVec3, ray: DVec3, half_size: DVec3, turn: f64) -> Option<(f64, DVec3)> {
    let (from, ray) = (from.rotate_y(-turn), ray.rotate_y(-turn));
    let entries = (-ray.signum() * half_size - from) / ray;
    let exits = (ray.signum() * half_size - from) / ray;
    let normal = -ray.signum() * DVec3::AXES[entries.max_position()];
    let distance = entries.max_element();
    (0.0 < distance && distance < exits.min_element()).then(|| (distance, normal.rotate_y(turn)))
}

fn hit_unit_sphere(from: DVec3, ray: DVec3) -> Option<(f64, DVec3)> {
    let miss_squared = from.reject_from_normalized(ray).length_squared();
    let distance = -from.dot(ray) - (1.0 - miss_squared).sqrt();
    (miss_squared < 1.0).then(|| (distance, from + ray * distance))
}
