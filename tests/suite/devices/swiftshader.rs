//! A driver that shares no code with lavapipe, held to lavapipe's results.
//! `UNPROJECT_VULKAN=swiftshader scripts/test` runs these, and names lavapipe in `LAVAPIPE`.

use std::path::Path;
use std::process::Command;

use glam::{DVec3, dvec3};
use serde_json::Value;
use unproject::Scene;

use super::commands::names;
use crate::support::command::{Run, command, quoted, run};
use crate::support::model::Model;

/// With subgroups of four lanes, as SwiftShader has.
fn on_lavapipe(line: &str) -> Command {
    let mut command = command(line);
    command.env("VK_ICD_FILENAMES", std::env::var("LAVAPIPE").unwrap());
    command.envs([("LP_NATIVE_VECTOR_WIDTH", "128"), ("MESA_SHADER_CACHE_DISABLE", "true")]);
    command
}

/// SwiftShader rounds each vertex to a sixteenth of a pixel, and lavapipe to a 256th, so the two draw
/// different triangles. This saves the scene with its vertices on the coarser grid, and gives the
/// flags that show it. `ortho` is the view's height.
fn on_the_grid(
    scene: &str,
    folder: &Path,
    [width, height]: [u32; 2],
    ortho: Option<f64>,
) -> String {
    let (eye, target) = match scene {
        "courtyard" => (dvec3(5.6, 3.7, 10.4), dvec3(-1.7, 0.95, -3.0)),
        _ => (dvec3(0.6, 2.9, 7.2), dvec3(0.0, 1.2, 0.0)),
    };
    let view = glam::dcamera::rh::view::look_at_mat4(eye, target, DVec3::Y);
    let snap = |corner: DVec3| {
        let point = view.transform_point3(corner);
        let span = ortho.unwrap_or(-point.z * 2.0 * 25_f64.to_radians().tan());
        let step = span / f64::from(16 * height);
        ((point.truncate() / step).round() * step).extend(point.z).as_vec3().to_array()
    };
    let corners = Vec::from_iter(Scene::open(scene).unwrap().triangles().flatten().map(snap));
    let file = quoted(&Model::new(&corners).save(folder));
    let lens = ortho.map_or("--fov 50".into(), |span| format!("--ortho {span}"));
    format!("{file} --size {width}x{height} --eye 0,0,0 --target 0,0,-1 {lens}")
}

#[test]
#[ignore = "needs SwiftShader"]
fn every_estimator_has_lavapipes_error() {
    let folder = tempfile::tempdir().unwrap();
    for (scene, ortho, flags) in [
        ("courtyard", None, ""),
        ("curves", None, ""),
        ("thin", Some(9.0), "--depth standard --path fragment"),
    ] {
        let view = on_the_grid(scene, folder.path(), [320, 180], ortho);
        let line = format!("accuracy {view} {flags} --samples 1 --json");
        let (ours, theirs) = (run(&line).json(), Run::of(&mut on_lavapipe(&line)).json());
        assert!(ours["device"].as_str().unwrap().contains("SwiftShader"));
        let rows = |report: &Value| report["rows"].as_array().unwrap().clone();
        assert!(rows(&ours).len() == rows(&theirs).len() && rows(&ours).len() > 7);
        for (ours, theirs) in rows(&ours).iter().zip(&rows(&theirs)) {
            let ratio = ours["mean_deg"].as_f64().unwrap() / theirs["mean_deg"].as_f64().unwrap();
            println!("{scene} {}: {ratio:.3}", ours["name"]);
            assert!((ratio - 1.0).abs() < 0.03, "{ours}\n{theirs}");
            assert!(ours["position_median"].as_f64().unwrap() < 1e-5, "{ours}");
        }
    }
}

#[test]
#[ignore = "needs SwiftShader"]
fn every_view_looks_as_on_lavapipe() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.png");
    let scene = on_the_grid("courtyard", folder.path(), [160, 90], None);
    let views =
        names("--show", "possible values: ", "]").into_iter().map(|it| format!("--show {it}"));
    for flags in views.chain(["--show lit --path subpass".into(), "--smooth 40".into()]) {
        let line = format!("render {scene} {flags} -o {}", quoted(&file));
        let [ours, theirs] = [command(&line), on_lavapipe(&line)].map(|mut command| {
            Run::of(&mut command).succeeded();
            image::open(&file).unwrap().into_rgb8()
        });
        let gaps = ours.iter().zip(theirs.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)));
        let mean = gaps.sum::<f64>() / ours.len() as f64;
        println!("{flags}: {mean:.2} levels");
        assert!(mean < 1.5, "{flags}: {mean}");
    }
}

#[test]
#[ignore = "needs SwiftShader"]
fn four_samples_are_refused_with_the_cause() {
    for flags in ["--normals multisample", "--samples 4"] {
        run(&format!("accuracy creases --size 16x9 {flags}")).refused(1, "mirrored in x");
    }
    assert!(!run("accuracy creases --size 16x9").succeeded().stdout.contains("multisample"));
}
