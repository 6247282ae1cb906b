//! The cases that `accuracy --sweep` goes through.

use anyhow::Result;
use clap::ValueEnum;

use crate::camera::DepthDirection;
use crate::console;
use crate::error::require;
use crate::gpu::Adapter;
use crate::scene::Bounds;
use crate::settings::{DEFAULT_FOV_DEGREES, DepthFormat, Settings};

const DISTANCE_FACTORS: [f64; 7] = [1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0];

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Sweep {
    /// d32, d24 and d16
    DepthFormat,
    /// Reversed and standard
    Depth,
    /// From 1 to 1000 times as far, with the near plane kept and the lens zoomed to match
    Distance,
}

/// Every combination, starting from `settings`, whose camera is placed.
pub fn cases(
    sweeps: &[Sweep],
    settings: Settings,
    bounds: Bounds,
    adapter: &Adapter,
) -> Result<Vec<Settings>> {
    let is_swept = |sweep: Sweep| sweeps.contains(&sweep);
    require!(
        settings.camera.projection.is_none()
            || !(is_swept(Sweep::Depth) || is_swept(Sweep::Distance)),
        "--projection fixes the lens and the depth's direction; leave it out to sweep them"
    );
    let mut cases: Vec<Settings> = vec![settings];
    if is_swept(Sweep::DepthFormat) {
        let mut formats = DepthFormat::value_variants().to_vec();
        for format in formats.extract_if(.., |it| adapter.depth_format(it.bits()).is_err()) {
            console::note(&format!("{} has no {format} depth", adapter.name));
        }
        vary(&mut cases, &formats, |case, format| case.technique.depth_format = format);
    }
    if is_swept(Sweep::Depth) {
        vary(&mut cases, DepthDirection::value_variants(), |case, it| case.camera.depth = Some(it));
    }
    if is_swept(Sweep::Distance) {
        let (near, _) = cases[0].camera.planes(bounds);
        vary(&mut cases, &DISTANCE_FACTORS, |case, factor| {
            let camera = &mut case.camera;
            camera.eye = camera.target.map(|target| target - camera.sight() * factor);
            camera.near = Some(near);
            if camera.ortho.is_none() {
                let tan_half = (camera.fov.unwrap_or(DEFAULT_FOV_DEGREES) / 2.0).to_radians().tan();
                camera.fov = Some(2.0 * (tan_half / factor).atan().to_degrees());
            }
        });
    }
    Ok(cases)
}

/// Replaces each case with one for each of `values`.
fn vary<T: Copy>(cases: &mut Vec<Settings>, values: &[T], set: impl Fn(&mut Settings, T)) {
    for case in std::mem::take(cases) {
        for &value in values {
            set(cases.push_mut(case.clone()), value);
        }
    }
}
