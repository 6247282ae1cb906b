//! The colour that each view should give a point of the analytic scene, and how far a pixel is off.

use glam::{DVec3, dvec3};

use super::truth::{Hit, eye};
use crate::support::degrees_between;

pub struct View {
    pub name: &'static str,
    /// The linear colour, at a time in seconds.
    pub shade: fn(&Hit, f64) -> DVec3,
    /// Between two sRGB colours, in the unit that the name gives.
    pub error: fn(DVec3, DVec3) -> f64,
    /// For the median. One level of an 8-bit channel is about 0.45 degrees, or 4 mm.
    pub limit: f64,
}

pub const SKY: DVec3 = dvec3(0.01, 0.012, 0.02);

pub const NORMALS: View = View {
    name: "normal, degrees",
    shade: |hit, _| linear_from_srgb(hit.normal * 0.5 + 0.5),
    error: |a, b| degrees_between(a * 2.0 - 1.0, b * 2.0 - 1.0),
    limit: 1.0,
};

/// A position within its one-metre cell, or white on the cell's lower sides.
const GRID: View = View {
    name: "position, mm",
    shade: |hit, _| {
        let in_cell = (hit.position + 0.5).fract_gl();
        if in_cell.min_element() < 0.03 { DVec3::ONE } else { linear_from_srgb(in_cell) }
    },
    error: |a, b| 1000.0 * a.distance(b),
    limit: 4.0,
};

const LIGHTING: View = View {
    name: "lighting, levels",
    shade: |hit, _| lit(hit),
    error: |a, b| 255.0 * (a - b).abs().max_element(),
    limit: 1.5,
};

/// In the order in which Space shows them.
pub const VIEWS: [View; 3] = [NORMALS, GRID, LIGHTING];
pub const DECAL_VIEWS: [View; 3] = [
    View { name: "decal and fog, levels", shade: with_fog, ..LIGHTING },
    View { name: "decal, levels", shade: with_decal, ..LIGHTING },
    LIGHTING,
];

fn lit(hit: &Hit) -> DVec3 {
    let to_lamp = dvec3(2.0, 4.0, 3.0) - hit.position;
    let lamp = hit.normal.dot(to_lamp).max(0.0) / to_lamp.length().powi(3);
    let light = dvec3(11.0, 8.0, 5.0) * lamp + dvec3(0.02, 0.03, 0.05) * (hit.normal.y + 1.5);
    light.min(DVec3::ONE)
}

/// Three rings, 0.6 m apart, about a centre that circles the origin.
pub fn decal_opacity(hit: &Hit, seconds: f64) -> f64 {
    let smoothstep = |from: f64, to: f64, x: f64| {
        let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    };
    let (sin, cos) = (0.7 * seconds).sin_cos();
    let radius = (hit.position.x - 1.6 * sin).hypot(hit.position.z - 1.6 * cos).min(1.8);
    let wave = -(std::f64::consts::TAU * radius / 0.6).sin();
    smoothstep(0.2, 0.6, wave) * smoothstep(0.1, 0.4, hit.normal.y)
}

fn with_decal(hit: &Hit, seconds: f64) -> DVec3 {
    lit(hit).lerp(dvec3(1.0, 0.12, 0.02), decal_opacity(hit, seconds))
}

/// The shader has the integral in closed form. This marches the ray.
fn with_fog(hit: &Hit, seconds: f64) -> DVec3 {
    let (eye, steps) = (eye(seconds), 100);
    let height = |step: u32| eye.lerp(hit.position, (f64::from(step) + 0.5) / f64::from(steps)).y;
    let densities: f64 = (0..steps).map(|step| 0.5 * (1.0 - height(step)).max(0.0)).sum();
    let transmittance = (-densities * eye.distance(hit.position) / f64::from(steps)).exp();
    dvec3(0.3, 0.38, 0.5).lerp(with_decal(hit, seconds), transmittance)
}

fn linear_from_srgb(srgb: DVec3) -> DVec3 {
    srgb.map(|it| if it < 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) })
}

pub fn srgb_from_linear(linear: DVec3) -> DVec3 {
    linear.map(|it| if it < 0.0031308 { it * 12.92 } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 })
}
