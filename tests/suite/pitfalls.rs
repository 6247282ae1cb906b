//! Each pitfall's code really is wrong, and the other side really is right.

use std::fs;

use crate::support::command::{quoted, run};
use crate::support::degrees_between;
use crate::support::files::copy_shaders;
use crate::support::frame::{Frame, render};

/// Which normals count: those away from edges, where a right estimator has no excuse.
#[derive(Clone, Copy)]
struct Flat {
    /// The pixels this far off have the same normal,
    reach: u32,
    /// and lie this close to its plane.
    height: f64,
}

const NO_CREASE: Flat = Flat { reach: 1, height: f64::INFINITY };

/// The share of all pixels that are off.
fn share_off(frame: &Frame, truth: &Frame, what: Measure, Flat { reach, height }: Flat) -> f64 {
    let is_flat = |pixel @ [x, y]: [u32; 2]| {
        let [left, above] = pixel.map(|it| it.saturating_sub(reach));
        let [right, below] = [0, 1].map(|axis| (pixel[axis] + reach).min(truth.size[axis] - 1));
        let (position, normal) = (truth.position(pixel), truth.normal(pixel));
        [[left, y], [right, y], [x, above], [x, below]].into_iter().all(|it| {
            truth.normal(it).abs_diff_eq(normal, 1e-4)
                && normal.dot(truth.position(it) - position).abs() < height
        })
    };
    let is_off = |pixel: &[u32; 2]| match what {
        _ if frame.is_sky(*pixel) != truth.is_sky(*pixel) => true,
        Measure::Degrees(limit) => {
            is_flat(*pixel) && degrees_between(frame.normal(*pixel), truth.normal(*pixel)) > limit
        }
        Measure::Distance(limit) => frame.position(*pixel).distance(truth.position(*pixel)) > limit,
    };
    frame.pixels().filter(is_off).count() as f64 / frame.pixels().count() as f64
}

#[derive(Clone, Copy)]
enum Measure {
    Degrees(f64),
    Distance(f64),
}
use Measure::{Degrees, Distance};

/// The name, what counts as off, the least share of such pixels when wrong, and the most when right.
const EXPECTED: [(&str, Measure, f64, f64); 15] = [
    ("gl-depth-range", Distance(1.0), 0.6, 0.0),
    ("y-flip", Distance(1.0), 0.5, 0.0),
    ("missing-divide", Distance(1.0), 0.6, 0.0),
    ("ortho-linearisation", Distance(1.0), 0.5, 0.0),
    ("symmetric-frustum", Distance(1.0), 0.5, 0.0),
    ("far-origin", Degrees(3.0), 0.2, 0.01),
    ("standard-depth", Degrees(3.0), 0.2, 0.01),
    ("16-bit-depth", Degrees(3.0), 0.2, 0.01),
    ("half-texel", Distance(0.005), 0.6, 0.01),
    ("unclamped-taps", Degrees(3.0), 0.03, 0.001),
    ("unguarded-sky", Distance(1.0), 0.05, 0.0),
    ("negated-ray", Distance(1.0), 0.6, 0.0),
    ("averaged-samples", Distance(0.3), 0.02, 0.001),
    ("downsampled-depth", Degrees(3.0), 0.3, 0.03),
    ("half-float-depth", Degrees(3.0), 0.1, 0.01),
];

#[test]
fn the_list_has_a_line_for_each_with_its_name_first() {
    let list = run("pitfalls").succeeded().stdout;
    let names: Vec<&str> = list.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(names, EXPECTED.map(|it| it.0));
}

/// Each right line, which the page must show, takes the place of the wrong one above it.
fn mended_shaders() -> tempfile::TempDir {
    let (shaders, page) =
        (tempfile::tempdir().unwrap(), fs::read_to_string("docs/pitfalls.md").unwrap());
    copy_shaders(shaders.path());
    for (path, text) in crate::source::files(shaders.path().join("pitfalls").to_str().unwrap()) {
        let mut lines: Vec<&str> = vec![];
        for line in text.lines().map(str::trim) {
            let right =
                line.strip_prefix("// Right, for ").map(|it| it.split_once(": ").unwrap().1);
            if let Some(right) = right {
                let wrong = lines.pop().unwrap();
                assert!(page.contains(&format!("- {wrong}\n+ {right}\n")), "{wrong}");
            }
            lines.push(right.unwrap_or(line));
        }
        fs::write(path, lines.join("\n")).unwrap();
    }
    shaders
}

#[test]
fn the_wrong_side_has_a_large_error_and_the_right_side_a_small_one() {
    let (mended, mut failures) = (mended_shaders(), vec![]);
    for (name, measure, least_wrong, most_right) in EXPECTED {
        let side = |more: &str| render(&format!("--pitfall {name} --size 480x270 {more}"));
        let truth = side("--split 0 --normals truth");
        let [wrong, right] =
            ["--split 1", "--split 0"].map(|it| share_off(&side(it), &truth, measure, NO_CREASE));
        println!("{name}: {wrong:.3} of the wrong side is off, and {right:.3} of the right");
        let has_line = !["standard-depth", "16-bit-depth"].contains(&name);
        let by_line = has_line.then(|| {
            // The code round the line takes plain differences, which fail on any edge in their reach.
            let flat = Flat { reach: if name == "unclamped-taps" { 8 } else { 1 }, height: 0.02 };
            assert!(share_off(&side("--split 1"), &truth, measure, flat) > most_right, "{name}");
            let mended = side(&format!("--split 1 --shaders {}", quoted(mended.path())));
            share_off(&mended, &truth, measure, flat)
        });
        println!("with the right line, {by_line:.3?}");
        if wrong < least_wrong || right > most_right || by_line > Some(most_right) {
            failures.push(name);
        }
    }
    assert_eq!(failures, [""; 0]);
}

/// The mean error in the first pixel of each 2x2 block, where a half-resolution normal belongs.
fn mean_degrees(frame: &Frame, truth: &Frame) -> f64 {
    let counts = |&[x, y]: &[u32; 2]| x % 2 == 0 && y % 2 == 0 && !truth.is_sky([x, y]);
    let pixels = || frame.pixels().filter(counts);
    let sum: f64 = pixels().map(|it| degrees_between(frame.normal(it), truth.normal(it))).sum();
    sum / pixels().count() as f64
}

/// `scripts/figures` takes a table from what this prints.
#[test]
fn full_resolution_taps_beat_every_way_to_downsample_depth() {
    let shaders = tempfile::tempdir().unwrap();
    copy_shaders(shaders.path());
    let file = shaders.path().join("pitfalls/depth_copies.glsl");
    let source = fs::read_to_string(&file).unwrap();
    let truth = render("--normals truth --size 960x540");
    let ways = [
        ("A checkerboard of least and greatest", "CHECKERBOARD", 1),
        ("The average of four", "AVERAGE", 1),
        ("One depth of four, at its own place", "POINT_SAMPLE", 1),
        ("Full-resolution taps", "POINT_SAMPLE", 0),
    ];
    let errors = ways.map(|(label, way, split)| {
        fs::write(&file, source.replace("= CHECKERBOARD;", &format!("= {way};"))).unwrap();
        let flags = format!("--size 960x540 --split {split} --shaders {}", quoted(shaders.path()));
        let error = mean_degrees(&render(&format!("--pitfall downsampled-depth {flags}")), &truth);
        println!("\n| {label} | {error:.1} |");
        error
    });
    assert!(errors.is_sorted_by(|a, b| *a > 1.3 * b), "{errors:?}");
}

/// `scripts/figures` takes a table from what this prints.
#[test]
fn half_floats_get_worse_as_the_pixels_get_smaller_and_the_depth_buffer_gets_better() {
    let [coarse, fine] = ["480x270", "1920x1080"].map(|size| {
        let flags = format!("--size {size} --fov 50");
        let truth = render(&format!("{flags} --normals truth"));
        let [half, full] = [1, 0].map(|split| {
            mean_degrees(
                &render(&format!("{flags} --pitfall half-float-depth --split {split}")),
                &truth,
            )
        });
        println!("\n| {size} | {half:.1} | {full:.1} |");
        (half - full, full)
    });
    assert!(fine.0 > 2.0 * coarse.0 && coarse.0 > 0.5 && fine.1 < coarse.1, "{coarse:?} {fine:?}");
}
