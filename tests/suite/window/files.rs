//! Files that go into the window, and come out of it.

use std::fs;

use super::inspector::assert_pin_is;
use super::viewer::Viewer;
use crate::support::command::{quoted, run};
use crate::support::frame::{Frame, picture};
use crate::support::model::{Model, TRIANGLE};

#[test]
fn a_dropped_model_opens_and_a_bad_one_leaves_the_scene_and_says_why() {
    let mut viewer = Viewer::open("creases --size 120x80 --show position");
    viewer.input("key h");
    let before = viewer.printed_command();
    let (bad, good) = (viewer.path("cut off.glb"), viewer.path("it's $good; é.glb"));
    let model = Model::new(&TRIANGLE).glb();
    fs::write(&bad, &model[..model.len() - 9]).unwrap();
    fs::write(&good, model).unwrap();

    viewer.desktop.drop_file(viewer.window, &bad);
    let reason = viewer.await_note("cut off.glb");
    assert!(run(&format!("render {} -o x.png", quoted(&bad))).stderr.contains(&reason));
    assert_eq!(viewer.printed_command(), before);

    viewer.desktop.drop_file(viewer.window, &good);
    viewer.await_title("| it's $good; é.glb | position |");
    let expected =
        picture(&format!("{} --size 120x80 --show position --path subpass", quoted(&good)));
    assert!(viewer.reproduced() == expected);
    viewer.await_picture(&expected);
    viewer.quit();
}

#[test]
fn a_depth_image_is_fitted_into_the_window_and_can_be_inspected() {
    let folder = tempfile::tempdir().unwrap();
    let [depth, converted] = ["depth.exr", "converted.exr"].map(|name| folder.path().join(name));
    run(&format!("render creases --size 60x40 -o {}", quoted(&depth))).succeeded();
    let start = format!("{} --normals nearest", quoted(&depth));
    run(&format!("convert {start} -o {}", quoted(&converted))).succeeded();

    // Twice the size, with 20 pixels to spare on either side.
    let mut viewer = Viewer::open(&format!("{start} --size 160x80"));
    viewer.input("key h");
    let small = viewer.reproduced();
    viewer.await_picture(&image::RgbImage::from_fn(160, 80, |x, y| match x {
        20..140 => small[((x - 20) / 2, y / 2)],
        _ => image::Rgb([0; 3]),
    }));
    viewer.input("key 4");
    viewer.await_note("a depth image has no ground truth");
    viewer.input("mousemove 81 51 click 1");
    assert_pin_is(&viewer.await_result("pixel"), &Frame::open(&converted), [30, 25]);
    viewer.quit();

    let mut viewer =
        Viewer::open("creases --size 60x40 --show error --normals nearest --samples 4");
    viewer.input("key h");
    viewer.desktop.drop_file(viewer.window, &depth);
    viewer.await_picture(&small);
    viewer.quit();
}

#[test]
fn options_that_are_typed_after_a_path_say_how_to_read_it() {
    let mut viewer = Viewer::open("creases --size 600x200 --validation off");
    let depth = viewer.path("a slope.png");
    let slope = image::ImageBuffer::from_fn(60, 12, |x, y| image::Luma([(900 + x + 3 * y) as u16]));
    slope.save(&depth).unwrap();
    let enter = |viewer: &Viewer, options: &str| {
        viewer.input("mousemove 200 72 click 1 key ctrl+a");
        viewer.desktop.paste(&format!("{} {options}", depth.display()));
        viewer.input("key Return");
    };
    enter(&viewer, "--scale 0");
    viewer.await_note("'--scale <FACTOR>': it must not be 0");
    enter(&viewer, "--size 8x8");
    viewer.await_note("leave out --size");

    let options = "--encoding radial --scale 0.001 --intrinsics '50, 50, 30, 6' --normals wide";
    enter(&viewer, options);
    viewer.await_title("| a slope.png | normal | wide (compute) |");
    let expected = viewer.path("expected.png");
    run(&format!("convert {} {options} -o {}", quoted(&depth), quoted(&expected))).succeeded();
    assert!(viewer.reproduced() == image::open(expected).unwrap().into_rgb8());
    viewer.quit();
}

#[test]
fn a_screenshot_is_what_render_writes_and_replaces_no_file() {
    let start = "creases --size 140x90 --path subpass";
    let mut viewer = Viewer::open(start);
    fs::write(viewer.path("unproject-001.png"), "mine").unwrap();
    std::os::unix::fs::symlink("elsewhere", viewer.path("unproject-002.png")).unwrap();
    viewer.input("key F2 4 F2");
    for (name, options) in [("unproject-003.png", ""), ("unproject-004.png", "--show error")] {
        assert_eq!(viewer.await_note("saved"), format!("saved {name}"));
        let saved = image::open(viewer.path(name)).unwrap().into_rgb8();
        assert!(saved == picture(&format!("{start} {options}")), "{name}");
    }
    assert_eq!(fs::read(viewer.path("unproject-001.png")).unwrap(), b"mine");
    assert!(!viewer.path("elsewhere").exists());
    viewer.quit();
}

#[test]
fn a_pitfalls_screenshot_has_the_captions_of_the_printed_command() {
    let mut viewer = Viewer::open("--pitfall y-flip --size 240x120");
    viewer.await_title("mean error");
    viewer.input("key F2");
    viewer.await_note("saved");
    let saved = image::open(viewer.path("unproject-001.png")).unwrap().into_rgb8();
    assert!(saved == viewer.reproduced());
    viewer.quit();
}
