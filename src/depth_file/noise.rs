//! How coarse a depth image really is. A sensor's error is far above the last place of the numbers
//! in its files, and the estimators must not take that error for shape.
//!
//! Shape leaves a plane's fit a residual that grows with the window: twofold over a crease, and
//! fourfold over a curve. Noise leaves one that stops growing, once the window is wider than the
//! noise's grain, be that a sensor's steps, a matcher's waves or an enlarged pixel.

use glam::{DVec3, DVec4};

use super::windows::{SIDES, Window, Windows};
use crate::camera::Camera;
use crate::depth_image::{DepthImage, DepthStep};
use crate::settings::Estimator;

/// A window is a plane with noise if its residual is at most this many times its flattest quarter's.
const PLANE_GROWTH: f64 = 2.2;
/// Even smooth noise grows less from one size to the next. This is clean depth that meets its edges.
const EDGE_GROWTH: f64 = 6.0;
/// Noise that grows less than this has levelled off.
const LEVEL_GROWTH: f64 = 1.15;
/// What later rises to this many times that level is shape.
const ABOVE_LEVEL: f64 = 1.5;
/// Relief that adds this much slope from one size to the next is too steep for noise.
const STEEP: f64 = 0.2;
/// Of one size, to tell anything.
const FEWEST_WINDOWS: usize = 8;
/// A step is twice the deviation, and half as much again covers the planes that are less flat.
const STEP_PER_RESIDUAL: f64 = 3.0;
/// A renderer's arithmetic leaves up to this share of a value. It says nothing of other distances.
const ARITHMETIC: f64 = 16.0 * f32::EPSILON as f64;
/// From this mean step on, in widths of a pixel, `wide` is the more accurate.
const COARSE: f64 = 0.015;
/// So it is if fewer than this share of the readings are clear of holes.
const SPARSE: f64 = 0.3;

/// What may lie under the image's step.
#[derive(Clone, Copy, PartialEq)]
pub enum Noise {
    /// Nothing: the step was stated.
    Known,
    /// A renderer's depth may have been rounded or enlarged, but what is smooth in it is shape.
    Rough,
    /// A sensor's may be smooth too.
    Any,
}

/// Raises the image's step to its noise, and chooses its estimator.
pub fn assess(image: &mut DepthImage, camera: &Camera, noise: Noise) {
    let (sky, widths) = (camera.depth.sky(), pixel_widths(camera, image.size));
    let windows = Windows::fit(image, sky);
    let points = Vec::from_iter(image.points(sky, 20_000).map(|point| (point.z, widths(point))));
    // The mean step in widths of a pixel. A far pixel's is bounded, as its normal's error is.
    let coarseness = |step: DepthStep| {
        let steps = points.iter().map(|&(depth, widths)| (step.at(depth) * widths).min(1.0));
        steps.sum::<f64>() / points.len() as f64
    };
    if noise != Noise::Known
        && let Some(planes) = noisy_planes(&windows, &widths, noise)
    {
        let (measured, depth) =
            (floor(&planes), percentile(planes.iter().map(|it| it.centre.z), 50));
        let explained = (1.5 * image.step.at(depth)).max(ARITHMETIC * depth);
        if measured.at(depth) > explained && coarseness(measured) > COARSE {
            image.step = image.step.coarser(measured);
        }
    }
    if coarseness(image.step) > COARSE || windows.dense_readings < SPARSE * windows.readings {
        image.estimator = Estimator::Wide;
    }
}

/// The windows that are planes with noise, of the largest size at which a quarter of them are.
fn noisy_planes<'a>(
    windows: &'a Windows,
    widths: &impl Fn(DVec3) -> f64,
    noise: Noise,
) -> Option<Vec<&'a Window>> {
    let (mut found, mut flattest_before, mut level) = (None, None, f64::INFINITY);
    for (side, windows) in SIDES.into_iter().zip(&windows.by_side) {
        let with_quarters = || windows.iter().filter_map(|it| Some((it, it.of_flattest_quarter?)));
        let count = with_quarters().count();
        if count < FEWEST_WINDOWS {
            continue;
        }
        let residual = |window: &Window| window.residual * widths(window.centre);
        let added_slope = |(window, quarter): (&Window, f64)| {
            // Along the plane's normal, or any plane that is seen at a glance would be steep.
            let height =
                (window.residual - quarter) / window.slope.hypot(widths(window.centre).recip());
            height / (side / 2) as f64
        };
        let flattest = percentile(with_quarters().map(|it| residual(it.0)), 10);
        if flattest_before.is_some_and(|before| flattest > EDGE_GROWTH * before)
            || flattest > ABOVE_LEVEL * level
            || percentile(with_quarters().map(added_slope), 25) > STEEP
        {
            break;
        }
        // Noise is everywhere, so what is far above the flattest windows is something else.
        let is_plane = |&(window, quarter): &(&Window, f64)| {
            window.residual <= PLANE_GROWTH * quarter && residual(window) <= EDGE_GROWTH * flattest
        };
        let planes = Vec::from_iter(with_quarters().filter(is_plane).map(|it| it.0));
        if 4 * planes.len() >= count {
            found = Some(planes);
        } else if noise == Noise::Rough {
            break;
        }
        if flattest_before.is_some_and(|before| flattest < LEVEL_GROWTH * before) {
            level = level.min(flattest);
        }
        flattest_before = Some(flattest);
    }
    found
}

/// Noise goes with a power of stored depth: 0 if the sensor triangulates, and 1 or 2 if it times
/// light. This takes the power under which the planes' residuals are most alike.
fn floor(planes: &[&Window]) -> DepthStep {
    let by_power = [0, 1, 2].map(|power| {
        let logs = planes.iter().map(move |it| (it.residual / it.centre.z.powi(power)).ln());
        let median = percentile(logs.clone(), 50);
        let mut step = DepthStep([0.0; 3]);
        step.0[power as usize] = (STEP_PER_RESIDUAL * median.exp()) as f32;
        (logs.map(|log| (log - median).abs()).sum::<f64>(), step)
    });
    by_power.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are three").1
}

/// How many widths of its pixel a point moves for each unit of stored depth. Across one pixel, a
/// move of one width tilts a surface by about 45 degrees.
fn pixel_widths(camera: &Camera, size: [u32; 2]) -> impl Fn(DVec3) -> f64 + use<> {
    let matrix = camera.eye_relative_from_pixel(size);
    move |point| {
        let position = matrix.project_point3(point);
        let moves = |axis: DVec4| (axis.truncate() - position * axis.w).length();
        moves(matrix.z_axis) / moves(matrix.x_axis)
    }
}

fn percentile(values: impl Iterator<Item = f64>, percent: usize) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let place = values.len() * percent / 100;
    *values.select_nth_unstable_by(place, f64::total_cmp).1
}
