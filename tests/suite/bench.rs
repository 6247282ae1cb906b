//! What `bench` reports. No test here depends on how fast anything is.

use std::fs;

use serde_json::Value;

use crate::reconstruction::ESTIMATORS;
use crate::support::command::{has_local_read, quoted, run};
use crate::support::files::copy_shaders;

fn names(rows: &Value, path: &str) -> Vec<String> {
    let on_path = rows.as_array().unwrap().iter().filter(|row| row["path"] == path);
    on_path.map(|row| row["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_estimator_is_timed_once_on_every_path_that_serves_it() {
    let report = run("bench creases --size 129x71 --frames 3 --json").json();
    assert_eq!((&report["size"], &report["rounds"]), (&[129, 71].into(), &3.into()));
    assert!(["device", "driver"].iter().all(|key| !report[key].as_str().unwrap().is_empty()));

    assert_eq!(report["is_tiled"], report["device"].as_str().unwrap().contains("llvmpipe"));

    let (rows, frames) = (&report["rows"], &report["frames"]);
    let sampled = [&["copy"], &ESTIMATORS[..], &["textbook"]].concat();
    assert_eq!(names(rows, "subpass"), ["copy", "quad", "subgroup", "multisample"]);
    assert_eq!(names(rows, "local-read").len(), if has_local_read() { 4 } else { 0 });
    assert_eq!(names(rows, "fragment"), sampled);
    assert_eq!(names(rows, "compute"), [&sampled[..], &["smooth"]].concat());
    for row in rows.as_array().unwrap() {
        let number = |key: &str| row[key].as_f64().unwrap();
        let (us, is_near) = (number("median_us"), |a: f64, b: f64| (a / b - 1.0).abs() < 1e-9);
        assert!(0.0 < number("p10_us") && number("p10_us") <= us && us <= number("p90_us"));
        assert_eq!(row["is_unsteady"], number("p90_us") > 1.5 * number("p10_us"));
        assert!(is_near(number("mpixels_per_s"), 129.0 * 71.0 / us), "{row}");
        let (samples, bytes) = if row["name"] == "multisample" { (4, 20.0) } else { (1, 8.0) };
        assert_eq!(row["samples"], samples);
        assert!(is_near(number("gb_per_s"), 129.0 * 71.0 * bytes / us / 1000.0), "{row}");
        let copy = rows.as_array().unwrap().iter().find(|it| it["path"] == row["path"]).unwrap();
        assert!(is_near(number("times_copy"), us / copy["median_us"].as_f64().unwrap()), "{row}");
    }

    // Every row that is tuned has its plain kernel beside it.
    let is_tuned = |row: &&Value| row["kernel"] == "tuned";
    let tuned: Value = rows.as_array().unwrap().iter().filter(is_tuned).cloned().collect();
    let plain = report["plain_rows"].as_array().unwrap();
    for path in ["fragment", "compute"] {
        assert_eq!(names(&report["plain_rows"], path), names(&tuned, path));
    }
    assert!(plain.len() == tuned.as_array().unwrap().len() && plain.len() == 7);
    assert!(plain.iter().all(|row| row["kernel"] == "plain" && row["median_us"].is_f64()));

    assert_eq!(names(frames, "subpass"), ["quad", "subgroup", "multisample"]);
    assert_eq!(names(frames, "compute"), [&ESTIMATORS[..], &["g-buffer"]].concat());
    let bytes = |name: &str| {
        let frame = frames.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
        frame["bytes_per_pixel"].as_f64().unwrap()
    };
    // Two images of four bytes against three, each with the same padding.
    assert!(bytes("refined") >= 8.0 && (bytes("g-buffer") / bytes("refined") - 1.5).abs() < 0.01);
}

#[test]
fn a_users_file_joins_the_table_and_the_plot() {
    let folder = tempfile::tempdir().unwrap();
    let (file, plot) = ("shaders/glsl/normals/template.glsl", folder.path().join("plot.svg"));
    let flags = format!("--path compute --normals {file} --plot {}", quoted(&plot));
    let tables = run(&format!("bench creases --size 32x18 --frames 1 {flags}")).succeeded().stdout;
    assert_eq!(tables.lines().filter(|line| line.starts_with(&format!("| {file} "))).count(), 2);
    assert!(fs::read_to_string(plot).unwrap().contains("template.glsl, compute"));
}

#[test]
fn several_estimators_can_be_named_and_a_users_file_is_said_to_run_plain() {
    let file = "shaders/glsl/normals/star.glsl";
    let flags = format!("--normals {file} --normals star --normals forward --normals star");
    let line = format!("bench creases --size 32x18 --frames 1 --path compute {flags} --json");
    let report = run(&line).json();
    assert_eq!(names(&report["rows"], "compute"), ["copy", "star", "forward", "textbook", file]);
    let kernels: Vec<_> =
        report["rows"].as_array().unwrap().iter().map(|it| &it["kernel"]).collect();
    assert_eq!(kernels, ["tuned", "tuned", "tuned", "plain", "plain"]);
}

#[test]
fn a_crease_angle_adds_the_smooth_row_and_changes_no_other() {
    let report =
        run("bench creases --size 32x18 --frames 1 --normals quad --smooth 20 --json").json();
    assert_eq!(names(&report["rows"], "subpass"), ["copy", "quad"]);
    assert_eq!(names(&report["rows"], "compute"), ["copy", "quad", "textbook", "smooth"]);
    assert_eq!(names(&report["frames"], "compute"), ["quad", "g-buffer"]);
}

#[test]
fn the_checks_pass_under_other_cameras() {
    let y_up = "--projection 1.2,0,0,0,0,2.1,0,0,0,0,0,-1,0,0,0.1,0";
    for camera in [y_up, "--ortho 8", "--depth standard --depth-format d16"] {
        run(&format!("bench creases --size 64x36 --frames 1 --normals star {camera}")).succeeded();
    }
}

#[test]
fn a_fast_wrong_kernel_does_not_score() {
    for (name, right, wrong, message) in [
        (
            "normals/tuned/block.comp",
            "if (is_all_sky())",
            "if (true)",
            "nearest on the compute path differs from its plain",
        ),
        (
            "bench/g_buffer.frag",
            "dFdy(from_eye), dFdx(from_eye)",
            "vec3(1), from_eye",
            "the G-buffer does not hold",
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        copy_shaders(folder.path());
        let file = folder.path().join(name);
        fs::write(&file, fs::read_to_string(&file).unwrap().replace(right, wrong)).unwrap();
        let line = "bench creases --size 64x36 --normals nearest --path compute --shaders";
        run(&format!("{line} {}", quoted(folder.path()))).refused(1, message);
    }
}
