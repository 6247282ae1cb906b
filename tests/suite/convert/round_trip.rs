//! `render` to an `.exr`, then `convert`: the file's own camera gives the same surfaces back.

use std::fs;

use super::writers::{ROWS_BY_COLUMNS, npy};
use super::{assert_refused, convert, metres};
use crate::support::command::{quoted, run};
use crate::support::degrees_between;
use crate::support::frame::Frame;

/// The file that a command writes, and its contents.
fn written(command: &str) -> (Vec<u8>, Frame) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frame.exr");
    run(&format!("{command} -o {}", quoted(&path))).succeeded();
    (fs::read(&path).unwrap(), Frame::open(&path))
}

#[track_caller]
fn assert_same(first: &Frame, second: &Frame, what: &str) {
    assert_eq!(first.size, second.size);
    assert!(first.channels["Z"] == second.channels["Z"], "{what}");
    assert!(first.channels["A"] == second.channels["A"], "{what}");
    let seen: Vec<_> = first.pixels().filter(|&pixel| !first.is_sky(pixel)).collect();
    assert!(seen.len() > first.pixels().count() / 10, "{what}");
    for pixel in seen {
        let position = first.position(pixel);
        let miss = position.distance(second.position(pixel));
        assert!(miss < 1e-6 * (position.length() + 20.0), "{what}: {pixel:?} is {miss} away");
        let degrees = degrees_between(first.normal(pixel), second.normal(pixel));
        assert!(degrees < 0.01, "{what}: {pixel:?} is {degrees}° off");
    }
}

#[test]
fn under_every_kind_of_camera() {
    for flags in [
        "",
        "faraway",
        "--depth standard --near 0.5 --far 80 --fov 100 --depth-format d24",
        "--depth standard --ndc gl --shift 0.3,-0.2 --up 1,2,0",
        "--ortho 20 --eye 0,30,0 --target 0,0,0 --depth-format d16",
        "--ortho 20 --depth standard --shift -0.1,0.1",
        // An oblique near plane, and y up.
        "--projection 1,0,0.004,0,0,1.5,0.003,0,0,0,0,-1,0,0,0.1,0",
    ] {
        let (file, rendered) = written(&format!("render {flags} --size 64x40 --normals star"));
        assert_same(&rendered, &convert(&file, "--normals star"), flags);
    }
}

#[test]
fn with_every_estimator_and_the_attachment_s_noise_floor() {
    for normals in ["forward", "nearest", "extrapolate", "star", "refined", "wide"] {
        let flags = format!("--normals {normals}");
        let (file, rendered) = written(&format!("render --depth-format d16 --size 64x40 {flags}"));
        assert_same(&rendered, &convert(&file, &flags), &flags);
    }
}

#[test]
fn what_convert_writes_converts_to_itself() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("depth.npy");
    fs::write(&path, npy("<f4", ROWS_BY_COLUMNS, &metres())).unwrap();
    let (file, first) =
        written(&format!("convert {} --linear --fov 50 --step 0.01 --normals star", quoted(&path)));
    assert_same(&first, &convert(&file, "--normals star"), "linear");
}

#[test]
fn an_option_replaces_its_own_part_of_the_file_s_camera() {
    let (file, rendered) =
        written("render --eye 0,2,12 --target 0,2,0 --near 0.25 --fov 70 --size 32x20");
    let eye = glam::dvec3(0.0, 2.0, 12.0);
    let moved = convert(&file, "--eye 5,2,12");
    // Stored depth is near / eye depth, so twice the near plane puts everything twice as far.
    let doubled = convert(&file, "--near 0.5");
    let seen: Vec<_> = rendered.pixels().filter(|&pixel| !rendered.is_sky(pixel)).collect();
    assert!(seen.len() > 100);
    for pixel in seen {
        let position = rendered.position(pixel);
        assert!(moved.position(pixel).distance(position + 5.0 * glam::DVec3::X) < 1e-4);
        assert!(doubled.position(pixel).distance(2.0 * position - eye) < 1e-4);
    }
}

#[test]
fn a_view_of_the_sky_opens_too_and_no_option_may_contradict_the_header() {
    let (file, rendered) = written("render --eye 0,90,0 --target 0,99,1 --size 8x8");
    assert!(rendered.pixels().all(|pixel| rendered.is_sky(pixel)));
    assert!(convert(&file, "") == rendered);
    for flags in ["--linear", "--flip-rows", "--viewport 0,0,4,4"] {
        assert_refused(&file, flags, 2, "its header says");
    }
}

#[test]
fn the_picture_is_the_one_that_render_makes() {
    let folder = tempfile::tempdir().unwrap();
    let [depth, picture] = ["depth.EXR", "picture.png"].map(|name| folder.path().join(name));
    run(&format!("render --size 64x40 -o {}", quoted(&depth))).succeeded();
    let files = format!("{} -o {}", quoted(&depth), quoted(&picture));
    run(&format!("convert {files} --normals star")).succeeded();
    let rendered = crate::support::frame::picture("--size 64x40 --normals star");
    assert!(image::open(&picture).unwrap().into_rgb8() == rendered);
    run(&format!("convert {files} --compare refined")).succeeded();
}
