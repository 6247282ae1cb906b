//! `--normals FILE.glsl`.

use std::fs;

use glam::dvec3;

use crate::support::command::{quoted, run};
use crate::support::frame::render;
use crate::support::{degrees_between, median};

#[test]
fn the_template_is_scored_beside_ours() {
    let template = "shaders/glsl/normals/template.glsl";
    let report = run(&format!("accuracy creases --size 160x90 --normals {template} --json")).json();
    let rows = report["rows"].as_array().unwrap();
    let row = |name: &str| rows.iter().find(|row| row["name"] == name).unwrap();
    // Central differences are exact on a plane, and round every crease off.
    assert!(row(template)["interior"]["median_deg"].as_f64().unwrap() < 0.01);
    assert!(row(template)["mean_deg"].as_f64() > row("extrapolate")["mean_deg"].as_f64());
}

#[test]
fn a_copy_of_star_in_another_folder_is_star() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["star.glsl", "star_plane.glsl", "rings.glsl", "core.glsl"] {
        fs::copy(format!("shaders/glsl/normals/{name}"), folder.path().join(name)).unwrap();
    }
    let ours = render("--size 64x36 --normals star");
    let file = quoted(&folder.path().join("star.glsl"));
    for path in ["compute", "fragment"] {
        let copy = render(&format!("--size 64x36 --normals {file} --path {path}"));
        for pixel in ours.pixels().filter(|&pixel| !ours.is_sky(pixel)) {
            assert!(degrees_between(ours.normal(pixel), copy.normal(pixel)) < 0.02);
            assert!(
                (ours.value("confidence", pixel) - copy.value("confidence", pixel)).abs() < 0.001
            );
        }
    }
}

#[test]
fn a_file_can_be_written_in_view_space_and_eye_depth() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.glsl");
    let source = "vec3 view(ivec2 p) { return view_position_at(p, depth_at(p)); }
        vec3 estimate_normal(ivec2 p) {
            confidence = eye_depth_at(p, depth_at(p)) / 100.0;
            return world_from_view(cross(view(p + DOWN) - view(p), view(p + RIGHT) - view(p)));
        }";
    fs::write(&file, source).unwrap();
    let (eye, forward) = (dvec3(3.0, 9.0, 4.0), dvec3(-3.0, -9.0, -4.0).normalize());
    for camera in ["--path compute", "--path fragment --ortho 3 --depth standard"] {
        let flags = format!("--size 32x18 --eye 3,9,4 --target 0,0,0 {camera} --normals");
        let (mine, ours) =
            (render(&format!("{flags} {}", quoted(&file))), render(&format!("{flags} forward")));
        for pixel in mine.pixels().filter(|&[x, y]| x < 31 && y < 17) {
            assert!(degrees_between(mine.normal(pixel), ours.normal(pixel)) < 0.02, "{camera}");
            let eye_depth = (ours.position(pixel) - eye).dot(forward);
            let found = 100.0 * f64::from(mine.value("confidence", pixel));
            assert!((found - eye_depth).abs() < 1e-3, "{camera}: {found}, not {eye_depth}");
        }
    }
}

#[test]
fn a_result_that_is_no_direction_faces_the_camera_with_no_confidence() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.glsl");
    let source = "vec3 estimate_normal(ivec2 p) { return vec3(p.x & 1) / float(p.y & 1); }";
    fs::write(&file, source).unwrap();
    let frame =
        render(&format!("--size 32x18 --eye 0,9,0 --target 0,0,0 --normals {}", quoted(&file)));
    let bad = || frame.pixels().filter(|[x, y]| x & y & 1 == 0);
    assert!(bad().all(|pixel| frame.value("confidence", pixel) == 0.0));
    assert!(median(bad().map(|pixel| frame.normal(pixel).y)) > 0.9999);
    assert_eq!(frame.value("confidence", [1, 1]), 1.0);
}

#[test]
fn a_missing_or_empty_file_is_named_as_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.glsl");
    let line = format!("accuracy creases --size 16x9 --normals {}", quoted(&file));
    run(&line).refused(1, "unproject: cannot read");
    fs::write(&file, "").unwrap();
    run(&line).refused(1, "mine.glsl does not fit");
}

#[test]
fn a_compile_error_names_the_file_and_the_line() {
    let folder = tempfile::tempdir().unwrap();
    let (file, output) = (folder.path().join("mine.glsl"), folder.path().join("a.png"));
    fs::write(&file, "// One.\nvec3 estimate_normal(ivec2 pixel) {\n    return typo;\n}\n")
        .unwrap();
    for command in [&format!("render -o {}", quoted(&output)), "accuracy", "bench"] {
        let line = format!("{command} creases --size 16x9 --normals {}", quoted(&file));
        run(&line).refused(1, "mine.glsl:3: error: 'typo'");
    }
    assert!(!output.exists());
}

#[test]
fn every_command_tells_the_share_of_pixels_without_a_direction() {
    let folder = tempfile::tempdir().unwrap();
    let (file, output) = (folder.path().join("mine.glsl"), quoted(&folder.path().join("a.png")));
    let source = "vec3 estimate_normal(ivec2 p) { return vec3(p.x & 1) / float(p.y & 1); }";
    fs::write(&file, source).unwrap();
    let flags = "courtyard --size 16x8 --eye 0,9,0 --target 0,0,0 --path compute --normals quad";
    for command in [&format!("render -o {output}"), "accuracy", "bench --frames 1"] {
        let flag = if command.starts_with("render") { "--compare" } else { "--normals" };
        let run = run(&format!("{command} {flags} {flag} {}", quoted(&file))).succeeded();
        assert_eq!(run.stderr.matches("NaN or infinite result for 75.0%").count(), 1, "{command}");
    }
    let sound =
        run("accuracy thin --size 16x8 --normals shaders/glsl/normals/star.glsl --normals quad");
    assert_eq!(sound.succeeded().stderr, "");
}

#[test]
fn derivatives_are_pointed_to_the_fragment_path_and_work_there() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.glsl");
    let source = "vec3 estimate_normal(ivec2 p) {
        vec3 here = position_at(p, depth_at(p));
        return cross(dFdy(here), dFdx(here));
    }";
    fs::write(&file, source).unwrap();
    for command in ["accuracy", "bench --frames 1"] {
        let line =
            format!("{command} creases --size 16x9 --normals quad --normals {}", quoted(&file));
        run(&line).refused(1, "use --path fragment");
        run(&format!("{line} --path fragment")).succeeded();
    }
}

/// The sky is on one side of a silhouette, so there the derivative of `is_sky` is 1 or -1.
#[test]
fn derivatives_reach_into_the_sky() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.glsl");
    let source = "float sky = 0.0;
        vec3 estimate_normal(ivec2 p) {
            sky = float(is_sky(depth_at(p)));
            confidence = abs(dFdxFine(sky));
            return vec3(0, 1, 0);
        }";
    fs::write(&file, source).unwrap();
    let flags = "--size 64x36 --path fragment --depth standard --normals";
    let frame = render(&format!("thin {flags} {}", quoted(&file)));
    let surfaces = frame.pixels().filter(|&pixel| !frame.is_sky(pixel));
    let (edge, inside): (Vec<_>, Vec<_>) = surfaces.partition(|&[x, y]| frame.is_sky([x ^ 1, y]));
    assert!(edge.len() > 10 && edge.iter().all(|&it| frame.value("confidence", it) == 1.0));
    assert!(inside.iter().all(|&pixel| frame.value("confidence", pixel) == 0.0));
}

#[test]
fn normals_that_are_flipped_or_in_view_space_are_said_to_be() {
    let folder = tempfile::tempdir().unwrap();
    let (file, output) = (folder.path().join("mine.glsl"), quoted(&folder.path().join("a.png")));
    let render = format!("render -o {output}");
    for (command, result, expected) in [
        ("accuracy --normals quad", "world_from_view(n)", ""),
        ("accuracy --normals quad", "-world_from_view(n)", "are flipped; return -normal\n"),
        ("accuracy --normals quad", "n", "are in view space; return world_from_view(normal)\n"),
        ("bench --frames 1 --path compute --normals quad", "-n", "in view space and flipped"),
        (&render, "vec3(n.x, -n.y, n.z)", "return world_from_view(vec3(1, -1, 1) * normal)"),
    ] {
        let source = "vec3 at(ivec2 p) { return view_position_at(p, max(depth_at(p), 1e-4)); }
            vec3 estimate_normal(ivec2 p) {
                vec3 n = cross(at(p + DOWN) - at(p), at(p + RIGHT) - at(p));
                return RESULT;
            }";
        fs::write(&file, source.replace("RESULT", result)).unwrap();
        let line = format!("{command} creases --size 96x54 --normals {}", quoted(&file));
        let said = run(&line).succeeded().stderr;
        let count = said.matches("gives normals that").count();
        assert!(said.contains(expected) && count == usize::from(!expected.is_empty()), "{said}");
    }
}

#[cfg(unix)]
#[test]
fn includes_are_found_under_any_name_and_through_a_linked_folder() {
    let folder = tempfile::tempdir().unwrap();
    let real = folder.path().join("real \"|\\\n\u{ffff}");
    fs::create_dir_all(real.join("inner")).unwrap();
    fs::write(real.join("up.glsl"), "#include \"beside.glsl\"").unwrap();
    fs::write(real.join("beside.glsl"), "vec3 estimate_normal(ivec2 p) { return vec3(0, 1, 0); }")
        .unwrap();
    fs::write(real.join("inner/mine.glsl"), "#include \"../up.glsl\"").unwrap();
    std::os::unix::fs::symlink(real.join("inner"), folder.path().join("link")).unwrap();
    for file in [real.join("inner/mine.glsl"), folder.path().join("link/mine.glsl")] {
        let frame =
            render(&format!("--size 4x4 --eye 0,9,0 --target 0,0,0 --normals {}", quoted(&file)));
        assert!(frame.normal([1, 1]).y > 0.999);
    }
}
