//! The two ends of `scripts/ports`, which runs the engines in between.
//!
//! `export SCENE FOLDER` writes `triangles`: the scene's corners as three f32 each, in the unit sphere.
//!
//! `score FOLDER` prints the tables of the captures there, and fails if a port falls short.

mod capture;
#[allow(dead_code)]
#[path = "../suite/support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use capture::{Capture, Depth, Truth};
use glam::{DVec3, Vec3};
use support::{degrees_between, median};

const ESTIMATORS: [&str; 3] = ["extrapolate", "star", "refined"];
const MOST_DEGREES_FROM_THE_PRODUCT: f64 = 0.01;
const MOST_OF_THE_THREE_TAPS_ERROR: f64 = 0.35;
const MOST_STRAY_PIXELS: usize = 49;

const ERRORS_HEAD: &str = "| Engine | Setting | Three taps | `extrapolate` | `star` | `refined` \
    | `star` over three taps | From the product |\n|---|---|--:|--:|--:|--:|--:|--:|";
const STRAYS_HEAD: &str =
    "| Stray pixels | `extrapolate` | `star` | `refined` | Positions |\n|---|--:|--:|--:|--:|";

fn main() -> Result<()> {
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [verb, scene, folder] if verb == "export" => export(scene, Path::new(folder)),
        [verb, folder] if verb == "score" => score(Path::new(folder)),
        _ => bail!("run scripts/ports"),
    }
}

fn export(scene: &str, folder: &Path) -> Result<()> {
    let corners: Vec<DVec3> = unproject::Scene::open(scene)?.triangles().flatten().collect();
    let (min, max) = (corners.iter())
        .fold((DVec3::MAX, DVec3::MIN), |(min, max), &it| (min.min(it), max.max(it)));
    let scaled = |it: &DVec3| ((2.0 * it - min - max) / min.distance(max)).as_vec3();
    let corners: Vec<Vec3> = corners.iter().map(scaled).collect();
    Ok(fs::write(folder.join("triangles"), bytemuck::cast_slice(&corners))?)
}

fn score(folder: &Path) -> Result<()> {
    let mut files: Vec<PathBuf> = fs::read_dir(folder)?.flatten().map(|it| it.path()).collect();
    files.retain(|file| file.extension().is_some_and(|it| it == "json"));
    files.sort();
    ensure!(!files.is_empty(), "no engine left a capture");
    let captures: Vec<Capture> = files.iter().map(|it| Capture::open(it)).collect::<Result<_>>()?;
    let (shapes, models): (Vec<_>, Vec<_>) = captures.iter().partition(|it| it.shapes);

    let mut faults: Vec<String> = vec![];
    let mut table = |head: &str, captures: &[&Capture], row: fn(&Capture) -> Result<()>| {
        if !captures.is_empty() {
            println!("{head}");
        }
        for capture in captures {
            if let Err(fault) = row(capture) {
                faults.push(format!("{}, {}: {fault:#}", capture.engine, capture.setting));
            }
        }
    };
    table(ERRORS_HEAD, &models, print_errors);
    table(&format!("\n{STRAYS_HEAD}"), &shapes, print_strays);
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

fn print_errors(capture: &Capture) -> Result<()> {
    let (truth, (positions, forward)) = (capture.truth()?, capture.product("forward")?);
    // A rasteriser rounds its corners, so it and the rays differ on a few pixels of a silhouette.
    let seen = truth.iter().zip(&forward).enumerate().filter(|(_, it)| *it.1 != DVec3::ZERO);
    let seen: Vec<(usize, Truth)> = seen.filter_map(|(i, it)| Some((i, (*it.0)?))).collect();
    let (drawn, met) = (seen.len(), truth.iter().flatten().count());
    ensure!(drawn > truth.len() / 50 && drawn > met - met / 100, "{drawn} pixels of {met}");
    let mean_error = |normals: &[DVec3]| {
        seen.iter().map(|(i, it)| degrees_between(normals[*i], it.normal)).sum::<f64>()
            / drawn as f64
    };

    let (ours, is_averaged) = (capture.read("position")?, capture.depth == Depth::Averaged);
    let pixels_off = median(seen.iter().map(|(i, truth)| truth.pixels_to(ours[*i])));
    let most = if capture.depth == Depth::FirstSample { 0.4 } else { 0.03 };
    ensure!(pixels_off < most, "positions are {pixels_off} pixels off the surface");
    let moved = ours.iter().zip(&positions).filter(|(a, b)| a.distance(**b) > 1e-4 * b.length());
    let (moved, most) = (moved.count(), if capture.unmixes { drawn / 1000 } else { 0 });
    ensure!(is_averaged || moved <= most, "{moved} positions are not the product's");

    let (mut errors, mut apart) = (vec![mean_error(&forward)], 0.0_f64);
    for estimator in ESTIMATORS {
        let (ours, (_, theirs)) = (capture.read(estimator)?, capture.product(estimator)?);
        let is_unit = |(a, b): (&DVec3, &DVec3)| (a.length() - b.length()).abs() < 1e-3;
        ensure!(ours.iter().zip(&theirs).all(is_unit), "{estimator} has a wrong length");
        let pairs = ours.iter().zip(&theirs).filter(|it| *it.1 != DVec3::ZERO);
        let mut angles = Vec::from_iter(pairs.map(|(&a, &b)| degrees_between(a, b)));
        angles.sort_by(f64::total_cmp);
        apart = apart.max(angles[angles.len() * 999 / 1000]);
        errors.push(mean_error(&ours));
        ensure!(mean_error(&ours) < 1.02 * mean_error(&theirs), "{estimator} is worse");
    }

    let (share, Capture { engine, setting, .. }) = (errors[2] / errors[0], capture);
    let cells: String = errors.iter().map(|error| format!(" {error:.2} |")).collect();
    let is_comparable = !is_averaged && capture.depth != Depth::Logarithmic;
    let shown = if is_comparable { format!("{apart:.4}") } else { String::new() };
    println!("| {engine} | {setting} |{cells} {share:.2} | {shown} |");
    ensure!(is_averaged || share <= MOST_OF_THE_THREE_TAPS_ERROR, "star has {share} of the error");
    ensure!(!is_comparable || apart <= MOST_DEGREES_FROM_THE_PRODUCT, "it has drifted");
    Ok(())
}

/// A stray normal is over 20 degrees from every true one in its 3x3, and a stray position is over a
/// pixel's width from all of their planes. In brackets is the count for depth that is taken as it is.
fn print_strays(capture: &Capture) -> Result<()> {
    let (truth, width) = (capture.truth()?, capture.size[0] as isize);
    let strays = |values: &[DVec3], is_near: fn(&Truth, DVec3) -> bool| {
        let around =
            |i: usize| (0..9).map(move |k| i.wrapping_add_signed((k / 3 - 1) * width + k % 3 - 1));
        let is_stray = |&(i, &value): &(usize, &DVec3)| {
            value != DVec3::ZERO
                && !around(i).filter_map(|k| *truth.get(k)?).any(|it| is_near(&it, value))
        };
        values.iter().enumerate().filter(is_stray).count()
    };
    let mut counts: Vec<[usize; 2]> = vec![];
    for estimator in ESTIMATORS {
        let both = [capture.read(estimator)?, capture.product(estimator)?.1];
        counts.push(
            both.map(|it| strays(&it, |truth, it| degrees_between(truth.normal, it) <= 20.0)),
        );
    }
    let both = [capture.read("position")?, capture.product("forward")?.0];
    ensure!(
        both[0].iter().filter(|&&it| it != DVec3::ZERO).count() > truth.len() / 4,
        "it is empty"
    );
    counts.push(both.map(|it| strays(&it, |truth, it| truth.pixels_to(it) <= 1.0)));

    let cells: String = counts.iter().map(|[ours, plain]| format!(" {ours} ({plain}) |")).collect();
    println!("| {} |{cells}", capture.setting);
    ensure!(counts[1..3].iter().all(|it| it[0] <= MOST_STRAY_PIXELS), "too many normals are stray");
    let is_mended = |&[ours, plain]: &[usize; 2]| ours <= MOST_STRAY_PIXELS.max(plain / 5);
    ensure!(counts.iter().all(is_mended), "over a fifth of the stray pixels remain");
    Ok(())
}
