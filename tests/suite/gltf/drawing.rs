//! Through the binary: a file's cameras, its notes, and where its instances land in the picture.

use glam::{DVec3, dvec3};
use serde_json::json;

use super::draw;
use crate::support::command::{quoted, run};
use crate::support::model::{Model, TRIANGLE};

/// A wall at z = 0 that fills every view. Camera 1 comes first among the nodes.
fn with_cameras() -> Model {
    let quarter_turn = [0.0, 0.0, 0.5f64.sqrt(), 0.5f64.sqrt()];
    let right_angle = json!({"yfov": 90f64.to_radians(), "znear": 0.5});
    let flat = json!({"xmag": 3, "ymag": 3, "znear": 0, "zfar": 10});
    Model::new(&[[-30.0, -30.0, 0.0], [60.0, -30.0, 0.0], [-30.0, 60.0, 0.0]])
        .with("/cameras", json!([{"perspective": right_angle, "name": "wide"}, {"orthographic": flat}]))
        .with("/nodes/1", json!({"camera": 1, "name": "rolled", "translation": [0, 0, 5], "rotation": quarter_turn}))
        .with("/nodes/2", json!({"translation": [1, 2, 0], "scale": [2, 2, 2], "children": [3]}))
        .with("/nodes/3", json!({"camera": 0, "name": "tripod", "translation": [0, 0, 2]}))
        .with("/scenes/0/nodes", json!([0, 1, 2]))
}

#[test]
fn a_camera_is_chosen_by_its_index_its_name_or_its_node_s() {
    // The top left pixel of 4x4 is three quarters of the way to the view's corner.
    let (wide, rolled) = ((dvec3(-2.0, 5.0, 0.0), 0.125), (dvec3(-2.25, -2.25, 0.0), 0.5));
    for (name, (position, depth)) in
        [("0", wide), ("wide", wide), ("tripod", wide), ("1", rolled), ("rolled", rolled)]
    {
        let (frame, _) = draw(&with_cameras(), &format!("--camera {name} --size 4x4"));
        assert!(frame.position([0, 0]).distance(position) < 1e-4, "{name}");
        assert!((frame.value("Z", [0, 0]) - depth).abs() < 1e-6, "{name}");
    }
}

#[test]
fn a_camera_on_or_under_a_hidden_node_is_kept() {
    let (expected, _) = draw(&with_cameras(), "--camera 0 --size 4x4");
    for node in [2, 3] {
        let hidden = format!("/nodes/{node}/extensions/KHR_node_visibility/visible");
        assert!(draw(&with_cameras().with(&hidden, false), "--camera 0 --size 4x4").0 == expected);
    }
}

#[test]
fn a_camera_that_cannot_be_used_is_refused_and_the_others_keep_their_indices() {
    let model = with_cameras().with("/cameras/0/perspective/yfov", 0);
    let second = |model: &Model| draw(model, "--camera 1 --size 4x4").0;
    assert!(second(&model) == second(&with_cameras()));
    let folder = tempfile::tempdir().unwrap();
    for name in ["0", "wide"] {
        let line = format!("accuracy {} --camera {name}", quoted(&model.save(folder.path())));
        run(&line).refused(1, "its angle is 0 degrees");
    }
}

#[test]
fn what_is_left_out_is_said() {
    let model = with_cameras()
        .with("/meshes/0/primitives/1", json!({"attributes": {"POSITION": 0}, "mode": 1}))
        .with("/scenes/1", json!({}));
    let (_, notes) = draw(&model, "--size 4x4");
    for note in ["points and lines are skipped", "scene 0 is shown"] {
        assert!(notes.contains(note), "{notes}");
    }
}

#[test]
fn each_of_100_000_mirrored_instances_covers_its_own_pixel() {
    // A triangle covers the point a quarter of the way along both its legs. The node mirrors x.
    let height = |x: u32, y: u32| f64::from((x * 7 + y * 3) % 16);
    let offsets = (0..100_000u32).map(|at| (at % 400, at / 400));
    let offsets = offsets.map(|(x, y)| [x as f32, y as f32, height(x, y) as f32]);
    let model = Model::new(&TRIANGLE)
        .instanced(&Vec::from_iter(offsets))
        .with("/nodes/0/scale", json!([-1, 1, 1]));
    let flags = "--ortho 250 --eye -199.75,124.75,20 --target -199.75,124.75,0 --size 400x250";
    let (frame, _) = draw(&model, flags);
    for pixel @ [column, row] in frame.pixels() {
        let (x, y) = (399 - column, 249 - row);
        let expected = DVec3::new(-0.25 - f64::from(x), 0.25 + f64::from(y), height(x, y));
        assert!(frame.position(pixel).distance(expected) < 1e-3, "{pixel:?}");
    }
}
