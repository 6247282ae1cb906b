//! `subgroup` and `multisample`: the estimators that see past the quad without leaving the subpass.

use std::fs;

use glam::{dvec2, dvec3};
use serde_json::Value;
use tempfile::TempDir;
use unproject::{Camera, Estimator, Headless, Scene};

use crate::support::command::{Run, command, has_local_read, quoted, run};
use crate::support::files::copy_shaders;
use crate::support::frame::{picture, render};
use crate::support::lens::{Lens, Spread};
use crate::support::model::Model;
use crate::support::{degrees_between, percentile};

const BOTH: [&str; 2] = ["subgroup", "multisample"];

/// For each scene of an `accuracy --json`, the mean error of one estimator over that of another.
fn ratios(report: &Value, name: &str, baseline: &str) -> Vec<f64> {
    let errors = |name: &str| -> Vec<f64> {
        let rows = report["rows"].as_array().unwrap().iter().filter(|row| row["name"] == name);
        rows.map(|row| row["mean_deg"].as_f64().unwrap()).collect()
    };
    let ratios: Vec<f64> = errors(name).iter().zip(errors(baseline)).map(|(a, b)| a / b).collect();
    assert!(!ratios.is_empty(), "{report}");
    println!("{name} over {baseline}: {ratios:.3?}");
    ratios
}

fn geometric_mean(values: &[f64]) -> f64 {
    values.iter().product::<f64>().powf(1.0 / values.len() as f64)
}

/// A copy of the shaders, with one replacement in an estimator's file.
fn edited(name: &str, from: &str, to: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy_shaders(folder.path());
    let file = folder.path().join(format!("normals/{name}.glsl"));
    let text = fs::read_to_string(&file).unwrap();
    assert!(text.contains(from), "{from}");
    fs::write(&file, text.replace(from, to)).unwrap();
    folder
}

#[test]
fn both_beat_quad_on_the_built_in_scenes() {
    let line = "accuracy courtyard thin creases curves --size 241x135 --json --normals quad \
        --normals subgroup --normals multisample";
    for more in ["", "--near 1e-15", "--samples 4 --depth standard --depth-format d24"] {
        let report = run(&format!("{line} {more}")).json();
        for (name, limit) in BOTH.into_iter().zip([0.85, 0.5]) {
            let ratios = ratios(&report, name, "quad");
            assert!(geometric_mean(&ratios) < limit && ratios.iter().all(|&it| it < 1.0), "{more}");
        }
    }
}

#[test]
#[ignore = "needs ../shared/models"]
fn both_reach_their_figures_on_the_public_models() {
    let models = fs::read_dir("../shared/models/real").unwrap();
    let models: Vec<String> = models.map(|entry| quoted(&entry.unwrap().path())).collect();
    let names = "--normals quad --normals extrapolate --normals subgroup --normals multisample";
    let report = run(&format!("accuracy {} {names} --json", models.join(" "))).json();
    let subgroup = ratios(&report, "subgroup", "quad");
    assert!(geometric_mean(&subgroup) < 0.8 && subgroup.iter().all(|&ratio| ratio < 0.9));
    assert!(geometric_mean(&ratios(&report, "multisample", "extrapolate")) < 0.92);
}

/// Every pixel counts, the last row and column of an odd size too.
#[test]
fn on_a_plane_both_are_as_exact_as_quad() {
    let folder = tempfile::tempdir().unwrap();
    let corners = [[-90.0, 0.0, 50.0], [90.0, 0.0, 50.0], [0.0, 0.0, -120.0]];
    let floor = quoted(&Model::new(&corners).save(folder.path()));
    let usual = Lens::new(dvec3(1.0, 5.0, 3.0), dvec3(0.0, 0.0, 0.0), [37, 23]);
    let usual = Lens { range: 1.0..30.0, ..usual };
    for (lens, more, worst) in [
        (usual.clone(), "", 0.01),
        (usual.clone(), "--depth standard --depth-format d24", 0.05),
        (usual.clone(), "--depth-format d16", 1.0),
        (Lens { spread: Spread::OrthoHeight(4.0), ..usual.clone() }, "--position ray", 0.01),
        (Lens { shift: dvec2(0.3, -0.2), range: 1e-8..f64::INFINITY, ..usual.clone() }, "", 0.01),
        (Lens { size: [1, 1], ..usual }, "", 0.01),
    ] {
        let flags = format!("{floor} {} {more}", lens.flags());
        let errors = |name: &str| -> Vec<f64> {
            let frame = render(&format!("{flags} --normals {name}"));
            assert!(
                frame.pixels().all(|it| !frame.is_sky(it) && frame.position(it).y.abs() < 0.01)
            );
            frame.pixels().map(|it| degrees_between(frame.normal(it), glam::DVec3::Y)).collect()
        };
        for (name, samples) in BOTH.into_iter().zip([1, 4]) {
            let quad = errors(&format!("quad --samples {samples}"));
            // One step of a normal's f32 components is about 1e-5 degrees.
            let limit = quad.iter().sum::<f64>() + 2e-5 * quad.len() as f64;
            let errors = errors(name);
            let sum: f64 = errors.iter().sum();
            assert!(sum <= limit, "{name} {flags}: {sum}, {limit}");
            assert!(percentile(errors, 100) < worst, "{name} {flags}");
        }
    }
}

/// With vectors of 128 bits, each of lavapipe's subgroups is one quad.
#[test]
fn subgroup_is_no_worse_than_quad_in_a_lone_quad() {
    // Its shader cache would mix up code of the two widths, and crash.
    let variables = [("LP_NATIVE_VECTOR_WIDTH", "128"), ("MESA_SHADER_CACHE_DISABLE", "true")];
    let narrow = |line: &str| Run::of(command(line).envs(variables));
    assert!(narrow("devices").succeeded().stdout.contains("subgroups of 4"));
    let line = "accuracy --size 241x135 --normals quad --normals subgroup --json";
    assert!(ratios(&narrow(line).json(), "subgroup", "quad").iter().all(|&ratio| ratio <= 1.0));
}

/// Spaced 17 columns apart, the quads of a subgroup have the tags of neighbours and are none.
#[test]
fn subgroup_takes_no_stranger_for_a_neighbour() {
    let render_with = |from: &str, to: &str| {
        let shaders = edited("subgroup", from, to);
        render(&format!("--size 96x54 --normals subgroup --shaders {}", quoted(shaders.path())))
    };
    let alone = render_with("subgroupBallot(!gl_HelperInvocation)", "subgroupBallot(false)");
    let strangers = render_with("quad.x * NEXT_COLUMN + quad.y *", "17 * quad.x + 17 * quad.y *");
    let changed = |other: &crate::support::frame::Frame| {
        alone.pixels().filter(|&it| !alone.normal(it).abs_diff_eq(other.normal(it), 1e-3)).count()
    };
    assert_eq!(changed(&strangers), 0);
    assert!(changed(&render("--size 96x54 --normals subgroup")) > 100);
}

/// Each view that runs in the subpass, with each of the two.
fn every_view() -> impl Iterator<Item = (&'static str, &'static str)> {
    let views = "normal position depth error position-error lit xray water ripples projector \
        fake-perspective";
    views.split_whitespace().flat_map(|view| BOTH.map(|name| (view, name)))
}

#[test]
fn every_view_shades_them() {
    for (view, name) in every_view() {
        let flags = format!("--size 33x19 --show {view} --normals {name}");
        let subpass = picture(&flags);
        if ["normal", "error", "lit"].contains(&view) {
            let samples = if name == "multisample" { 4 } else { 1 };
            assert!(
                subpass
                    != picture(&format!(
                        "--size 33x19 --show {view} --normals quad --samples {samples}"
                    ))
            );
        }
    }
}

/// lavapipe clips the one triangle into a fan, at the viewport on one path and at twice its size on
/// the other. A quad on a seam has helpers in it, so `subgroup` does not take it for a neighbour.
#[test]
fn local_read_gives_the_same_pixels_but_where_a_subgroup_lies_on_a_seam() {
    let is_on_seam = |x: u32, y: u32| {
        let block = [0, 4].map(|dx| [0, 4].map(|dy| [(x & !3) + dx, (y & !3) + dy].map(f64::from)));
        [1.0 / 3.0, 1.0, 3.0].into_iter().any(|slope| {
            let sides = block.as_flattened().iter().map(|[x, y]| y / 92.0 > slope * x / 162.0);
            (1..4).contains(&sides.filter(|&is_below| is_below).count())
        })
    };
    for (view, name) in every_view() {
        let flags = format!("--size 161x91 --show {view} --normals {name}");
        if has_local_read() {
            let subpass = picture(&flags);
            for (x, y, pixel) in picture(&format!("{flags} --path local-read")).enumerate_pixels() {
                let may_differ = name == "subgroup" && is_on_seam(x, y);
                assert!(may_differ || *pixel == subpass[(x, y)], "{flags}: {x}, {y}");
            }
        } else {
            run(&format!("render {flags} --path local-read -o unused.png"))
                .refused(1, "local read");
        }
    }
}

/// The picture comes from one invocation a pixel, and an effect's from one for each sample.
#[test]
fn multisample_shades_a_whole_pixel_as_it_does_its_four_samples() {
    let shaders = edited("multisample", "#define FITS_WHOLE_PIXELS", "");
    for more in ["", "thin --depth standard --depth-format d24"] {
        let flags = format!("--size 161x91 --normals multisample {more}");
        let by_sample = picture(&format!("{flags} --shaders {}", quoted(shaders.path())));
        let gaps = Vec::from_iter(
            picture(&flags).iter().zip(by_sample.iter()).map(|(a, b)| a.abs_diff(*b)),
        );
        let larger = Vec::from_iter(gaps.iter().filter(|&&gap| gap > 1));
        assert!(larger.is_empty() && gaps.contains(&1), "{more}: {larger:?}");
    }
}

#[test]
fn each_side_of_a_comparison_has_its_own_path_and_samples() {
    let shot = |flags: &str| picture(&format!("--size 240x160 --normals {flags}"));
    for (left, right) in [("multisample", "star"), ("subgroup", "multisample")] {
        let (both, alone) = (shot(&format!("{left} --compare {right}")), [left, right].map(shot));
        // The labels are above these rows, and the dividing line is between these columns.
        for (side, columns) in alone.iter().zip([0..110, 130..240]) {
            let mut pixels = columns.flat_map(|x| (110..160).map(move |y| (x, y)));
            assert!(pixels.all(|pixel| both[pixel] == side[pixel]), "{left}, {right}");
        }
    }
}

#[test]
fn the_library_reconstructs_with_both() {
    let scene = Scene::open("creases").unwrap();
    let lens = glam::camera::rh::proj::vulkan::perspective_infinite_reverse(0.9, 1.5, 0.1);
    let camera = Camera::look_at(dvec3(4.0, 5.0, 9.0), dvec3(0.0, 0.0, 0.0), lens.as_dmat4());
    let (camera, headless) = (camera.unwrap(), Headless::new(&scene).unwrap());
    let surfaces = |estimator| headless.reconstruct(&camera, [241, 161], estimator).unwrap();
    let refined = surfaces(Estimator::Refined);
    for estimator in [Estimator::Subgroup, Estimator::Multisample] {
        let ours = surfaces(estimator);
        let pixels = (0..161).flat_map(|y| (0..241).map(move |x| (x, y)));
        let pairs = pixels.filter_map(|(x, y)| ours.get(x, y).zip(refined.get(x, y)));
        let angles = pairs.map(|(a, b)| degrees_between(a.normal.into(), b.normal.into()));
        assert!(percentile(angles, 75) < 0.05, "{estimator:?}");
    }
}

#[test]
fn a_call_that_cannot_serve_one_is_refused_or_leaves_out_its_row() {
    let folder = tempfile::tempdir().unwrap();
    let file = quoted(&folder.path().join("frame.exr"));
    run(&format!("render --size 8x8 -o {file}")).succeeded();
    let output = format!("-o {}", quoted(&folder.path().join("a.png")));
    for (line, cause) in [
        (format!("render --normals subgroup --path compute {output}"), "--path compute"),
        (format!("render --normals multisample --path fragment {output}"), "--path fragment"),
        (format!("render --normals multisample --samples 1 {output}"), "needs --samples 4"),
        (format!("render --normals subgroup --smooth 30 {output}"), "--smooth"),
        (format!("render --normals subgroup --show ao {output}"), "--show ao"),
        (format!("convert {file} --normals subgroup {output}"), "a depth image"),
    ] {
        run(&line).refused(2, cause);
    }
    let report = run("accuracy creases --size 16x9 --path subpass --samples 1 --json").json();
    let names: Vec<&Value> =
        report["rows"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["quad", "subgroup"]);
}

#[test]
fn bench_refuses_a_fast_wrong_version_of_each() {
    for name in BOTH {
        let shaders = edited(name, "sums.xy / sums.z;", "sums.yx / sums.z;");
        let line = format!("bench creases --size 64x36 --frames 1 --path subpass --normals {name}");
        run(&format!("{line} --shaders {}", quoted(shaders.path()))).refused(1, "worse than quad");
    }
}
