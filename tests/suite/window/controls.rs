//! Keys, the pointer and the panel change the picture, and the printed command gives it back.

use image::Rgb;

use super::viewer::{Viewer, flag};
use crate::support::frame::picture;

#[test]
fn keys_switch_views_and_estimators_and_the_screen_holds_what_render_writes() {
    // An odd size, so the picture is a crop of its image.
    let start = "creases --size 161x91";
    let mut viewer = Viewer::open(start);
    let title = viewer.await_title("reconstruct");
    assert!(title.contains("| creases | normal | subgroup (subpass) | render pass "), "{title}");
    assert!(title.contains("unsound"), "lavapipe draws tile by tile: {title}");
    let plain = picture(&format!("{start} --path subpass"));
    assert!(viewer.screen() != plain, "there is no overlay");
    for (keys, options) in [
        ("h", "--normals subgroup"),
        ("2", "--normals subgroup --show position"),
        ("v", "--normals subgroup --show depth"),
        // Until an estimator is chosen, a view that needs stored depth gets the best there is.
        ("6", "--normals refined --show ao"),
        ("1 n n n n n", "--normals nearest"),
        ("shift+n", "--normals forward"),
        ("b", "--normals forward --smooth 40"),
        ("b 1 shift+v v v", "--normals forward --show position"),
    ] {
        viewer.input(&format!("key {keys}"));
        viewer.await_picture(&picture(&format!("{start} {options}")));
    }
    viewer.quit();
}

#[test]
fn the_camera_orbits_pans_looks_zooms_and_flies_and_the_printed_command_reproduces_the_view() {
    let mut viewer =
        Viewer::open("creases --size 160x120 --eye 0,2,8 --target 0,2,0 --show position");
    viewer.input("key h");
    let [eye, target] = viewer.camera();

    viewer.drag(1, [40, 60], [100, 60]);
    let orbited = viewer.camera();
    assert!(orbited[0].x < -1.0 && orbited[1].distance(target) < 1e-9, "{orbited:?}");
    assert!((orbited[0].distance(target) - eye.distance(target)).abs() < 1e-9);

    viewer.drag(2, [80, 40], [80, 70]);
    let panned = viewer.camera();
    let thirty_pixels = 30.0 / 120.0 * 8.0 * 2.0 * 25_f64.to_radians().tan();
    for (after, before) in panned.iter().zip(orbited) {
        assert!((after - before).distance(glam::DVec3::Y * thirty_pixels) < 1e-9, "{panned:?}");
    }

    viewer.drag(3, [80, 40], [80, 70]);
    let looked = viewer.camera();
    assert!(looked[0].distance(panned[0]) < 1e-9 && looked[1].y < panned[1].y - 1.0, "{looked:?}");

    viewer.input("keydown w");
    super::eventually("flight", || (viewer.camera()[0].distance(looked[0]) > 0.1).then_some(()));
    viewer.input("keyup w");
    let flown = viewer.camera();
    let forward = (looked[1] - looked[0]).normalize();
    assert!((flown[0] - looked[0]).normalize().distance(forward) < 1e-6, "{flown:?}");

    viewer.input("key o n");
    let reproduced = viewer.reproduced();
    viewer.await_picture(&reproduced);

    let height = flag(&viewer.printed_command(), "--ortho")[0];
    viewer.input("click 4");
    super::eventually("zoom", || {
        (flag(&viewer.printed_command(), "--ortho")[0] < height).then_some(())
    });
    viewer.quit();
}

#[test]
fn the_panel_takes_its_own_input_and_ignores_a_choice_that_cannot_be_served() {
    let mut viewer = Viewer::open("creases --size 640x500 --normals forward");
    let before = viewer.printed_command();
    // The rows move as estimators and views are added, so they are found by their chosen buttons.
    let [normals, path] = viewer.until("the panel", |it| {
        let screen = it.screen();
        let is_chosen = |x, y| screen[(x, y)] == Rgb([38, 105, 175]);
        let tops = |x| (1..500).filter(move |&y| is_chosen(x, y) && !is_chosen(x, y - 1));
        Some([tops(178).next()? + 8, tops(82).nth(3)? + 8])
    });
    viewer.drag(1, [280, 28], [500, 200]);
    viewer.input("mousemove 280 28 click 4 click 4");
    // The path `subpass`, which is greyed out. Then text, which holds keys of the window's.
    viewer.input(&format!("mousemove 145 {path} click 1"));
    viewer.input("mousemove 200 72 click 1 key 2 r o c Escape");
    assert_eq!(viewer.printed_command(), before);

    // The estimator `quad`, which the subpass serves, and that path again.
    viewer.input(&format!("mousemove 98 {normals} click 1 mousemove 145 {path} click 1"));
    let after = viewer.printed_command();
    assert!(after.contains("--normals quad --path subpass"), "{after}");
    viewer.quit();
}

#[test]
fn the_split_follows_a_drag_and_each_side_is_its_estimators_picture() {
    let start = "creases --size 200x100";
    let mut viewer = Viewer::open(&format!("{start} --compare truth"));
    viewer.input("key h");
    let camera = viewer.camera();
    viewer.drag(1, [101, 20], [60, 30]);
    assert_eq!(flag(&viewer.printed_command(), "--split"), [0.3]);
    assert_eq!(viewer.camera(), camera);

    let sides = ["subgroup", "truth"].map(|it| picture(&format!("{start} --normals {it}")));
    assert!(sides[0] != sides[1]);
    viewer.await_picture(&image::RgbImage::from_fn(200, 100, |x, y| match x {
        59 | 60 => Rgb([255; 3]),
        _ => sides[usize::from(x > 60)][(x, y)],
    }));
    viewer.input("key c");
    viewer.await_picture(&sides[0]);
    viewer.quit();
}

#[test]
fn a_pitfall_brings_its_scene_and_leaving_it_brings_back_the_users() {
    let mut viewer = Viewer::open("creases --size 96x64 --show depth --fov 30");
    let before = viewer.printed_command();
    viewer.input("key m");
    viewer.await_title("| courtyard | position | gl-depth-range |");
    viewer.input("key m");
    assert!(viewer.printed_command().contains("--pitfall y-flip"));
    viewer.input("key shift+m shift+m shift+m");
    viewer.await_title("| half-float-depth |");
    viewer.input("key shift+m");
    viewer.await_title("| downsampled-depth |");
    viewer.input("key m m");
    assert_eq!(viewer.printed_command(), before);
    viewer.quit();
}

#[test]
fn the_glass_is_dragged_a_click_makes_a_ripple_and_the_printed_command_replays_it() {
    let start = "creases --size 96x64 --eye 0,8,6 --target 0,0,0 --water-level 0 --time 0.25";
    let mut viewer = Viewer::open(&format!("{start} --show xray"));
    viewer.input("key h");
    let camera = viewer.camera();
    viewer.drag(1, [48, 32], [70, 32]);
    assert!(flag(&viewer.printed_command(), "--glass")[0] > 0.1);
    assert_eq!(viewer.camera(), camera);
    let reproduced = viewer.reproduced();
    viewer.await_picture(&reproduced);

    viewer.input("key 1 shift+v shift+v shift+v mousemove 48 32 click 1");
    let drop = flag(&viewer.printed_command(), "--drop");
    assert!(drop[0].hypot(drop[1]) < 1e-6 && drop[2] == 0.3, "{drop:?}");
    viewer.input("key space");
    super::eventually("the clock", || {
        (flag(&viewer.printed_command(), "--time")[0] > 0.6).then_some(())
    });
    // The waves that ran live, and those that a new renderer replays.
    for key in ["space", "n"] {
        viewer.input(&format!("key {key}"));
        let reproduced = viewer.reproduced();
        viewer.await_picture(&reproduced);
    }
    viewer.quit();
}

#[test]
fn the_next_estimator_keeps_the_path_where_it_serves() {
    let mut viewer = Viewer::open("creases --size 64x48 --normals forward");
    viewer.input("key shift+n");
    viewer.await_title("| quad (compute) |");
    viewer.quit();

    let mut viewer = Viewer::open("creases --size 64x48 --normals quad --path subpass");
    viewer.input("key n");
    viewer.await_title("| forward (compute) |");
    viewer.quit();
}
