//! How coarse a depth image really is. A depth camera's error is far above the last place of the
//! numbers in its files, and the estimators must not take that error for shape.
//!
//! Two things are measured along short runs of pixels. A staircase shows in the image's distinct
//! values, which are evenly spaced. Random error shows in third differences, which are zero on a
//! plane and nearly so on a smooth curve. Low percentiles leave the edges out.

use glam::DVec3;

use super::eye_depth::EyeDepth;
use crate::depth_image::{DepthImage, DepthStep};

const MOST_POINTS: usize = 20_000;
/// A smaller image is mostly edges.
const FEWEST_RUNS: usize = 1000;
/// A camera's error is alike in neighbouring pixels, so its size shows only this far apart.
const SPACING: usize = 4;
/// The 30th percentile of a third difference's size, for Gaussian noise of deviation 1.
const THIRD_DIFFERENCE_PER_DEVIATION: f64 = 1.72;

/// What is measured from one pixel, along its row or its column, in stored depth.
struct Run {
    depth: f64,
    /// The second difference of three neighbours. `None` if they are all the same.
    bend: Option<f64>,
    /// What the nearest pixels leave unexplained, whether they lie on a triangle or on a curve.
    roughness: f64,
    /// The third difference of four pixels that are `SPACING` apart. `None` if they are the same.
    scatter: Option<f64>,
    /// The same at twice the spacing.
    far_scatter: Option<f64>,
}

/// The image's step, raised to the noise where that is clearly more.
pub fn measure(image: &DepthImage, eye_depth: &EyeDepth) -> DepthStep {
    let points = || image.points(eye_depth.sky, MOST_POINTS);
    let mut runs: Vec<Run> = points()
        .flat_map(|point| [[1, 0], [0, 1]].map(|axis| Run::new(image, eye_depth.sky, point, axis)))
        .flatten()
        .collect();
    if runs.len() < FEWEST_RUNS {
        return image.step;
    }
    runs.sort_by(|a, b| a.depth.total_cmp(&b.depth));

    // The noise goes with a power of stored depth: 0 if the camera triangulates, and 1 or 2 if it
    // times light. The nearer and the further pixels tell which.
    let (low, high) = runs.split_at(runs.len() / 2);
    let middle = |runs: &[Run]| runs[runs.len() / 2].depth;
    let [low_noise, high_noise] = [low, high].map(|half| noise(half, 0, image.step));
    let power = (high_noise / low_noise).ln() / (middle(high) / middle(low)).ln();
    let power = if power.is_finite() { power.round().clamp(0.0, 2.0) as i32 } else { 0 };

    let mut measured = DepthStep([0.0; 3]);
    measured.0[power as usize] = noise(&runs, power, image.step) as f32;
    let is_above_rounding = measured.at(middle(&runs)) > 1.5 * image.step.at(middle(&runs));
    // Less than this turns a normal by a tenth of a degree, and fine geometry explains it as well.
    let matters = coarseness(image, eye_depth, measured) > 0.01;
    if is_above_rounding && matters { image.step.coarser(measured) } else { image.step }
}

/// The step of the median pixel, in widths of that pixel.
pub fn coarseness(image: &DepthImage, eye_depth: &EyeDepth, step: DepthStep) -> f64 {
    let points = image.points(eye_depth.sky, MOST_POINTS);
    percentile(points.map(|point| eye_depth.in_pixel_widths(point, step.at(point.z))), 50)
}

/// The staircase's step or twice the random error's deviation, over stored depth to this power.
fn noise(runs: &[Run], power: i32, rounding: DepthStep) -> f64 {
    let typical = |percent: usize, value: &dyn Fn(&Run) -> Option<f64>| {
        let values = runs.iter().filter_map(|run| Some(value(run)? / run.depth.powi(power)));
        percentile(values, percent)
    };
    let stair = staircase_gaps(runs).map_or(0.0, |gap| typical(50, &|run| Some(gap(run))));
    let rounding = typical(50, &|run| Some(rounding.at(run.depth)));
    let roughness = typical(20, &|run| run.scatter.and(Some(run.roughness)));
    let [scatter, median_scatter] = [30, 50].map(|percent| typical(percent, &|run| run.scatter));
    // Small triangles scatter too, but from one pixel to the next they are as smooth as can be.
    // Where steps hide that, two things tell: noise is much the same everywhere, and it hardly
    // grows with the spacing. On a curve, twice the spacing gives eight times the scatter.
    let far_scatter = typical(30, &|run| run.far_scatter);
    let is_like_noise = median_scatter < 2.5 * scatter && far_scatter < 2.7 * scatter;
    let hidden = if is_like_noise { 12.0 * stair.max(rounding) } else { 0.0 };
    let believable = (16.0 * roughness).max(hidden);
    (2.0 * scatter / THIRD_DIFFERENCE_PER_DEVIATION).min(believable).max(stair)
}

/// If the depths form a staircase, the height of its step at each run. `runs` are sorted by depth.
fn staircase_gaps(runs: &[Run]) -> Option<impl Fn(&Run) -> f64 + use<>> {
    let mut levels: Vec<f64> = runs.iter().map(|run| run.depth).collect();
    levels.dedup();
    let gaps: Vec<f64> = levels.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let are_alike = |a: f64, b: f64| (a / b - 1.0).abs() < 0.25;
    let even_pairs = gaps.windows(2).filter(|pair| are_alike(pair[0], pair[1])).count();
    if even_pairs < 2 || 2 * even_pairs < gaps.len() {
        return None;
    }
    let gap = move |run: &Run| {
        gaps[levels.partition_point(|&level| level < run.depth).min(gaps.len() - 1)]
    };
    // The rows of a level floor are evenly spaced too, but they do not bend. Flat things that face
    // the camera do, but they stand further apart.
    let bends = || runs.iter().filter_map(|run| Some((run.bend?, gap(run), run.depth)));
    let risers = bends().filter(|&(bend, gap, depth)| are_alike(bend, gap) && gap < depth / 12.0);
    (10 * risers.count() > bends().count()).then_some(gap)
}

impl Run {
    /// `None` if it meets a hole or leaves the image.
    fn new(image: &DepthImage, sky: f32, from: DVec3, [right, down]: [usize; 2]) -> Option<Self> {
        let [width, height] = image.size.map(|side| side as usize);
        let at = |right: usize, down: usize| -> Option<f64> {
            let (x, y) = (from.x as usize + right, from.y as usize + down);
            let depth = (x < width && y < height).then(|| image.stored[y * width + x])?;
            (depth != sky).then_some(depth.into())
        };
        let line = |spacing: usize| -> Option<[f64; 4]> {
            let [b, c, d] = [1, 2, 3].map(|i| at(i * spacing * right, i * spacing * down));
            Some([from.z, b?, c?, d?])
        };
        let third_difference = |[a, b, c, d]: [f64; 4]| (a - d + 3.0 * (c - b)).abs();
        let scatter = |line: [f64; 4]| (line != [from.z; 4]).then(|| third_difference(line));
        let close @ [a, b, c, _] = line(1)?;
        let twist = (a - at(1, 0)? - at(0, 1)? + at(1, 1)?).abs();
        (a > 0.0).then_some(Self {
            depth: a,
            bend: (a != b || b != c).then_some((a - 2.0 * b + c).abs()),
            roughness: third_difference(close).min(twist),
            scatter: scatter(line(SPACING)?),
            far_scatter: line(2 * SPACING).and_then(scatter),
        })
    }
}

/// Zero if there are no values.
pub fn percentile(values: impl Iterator<Item = f64>, percent: usize) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let place = values.len() * percent / 100;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(place, f64::total_cmp).1 }
}
