//! A driver that shares no code with lavapipe, held to lavapipe's results.
//! `UNPROJECT_VULKAN=swiftshader scripts/test` runs these, and names lavapipe in `LAVAPIPE`.

use std::process::Command;

use serde_json::Value;

use super::commands::names;
use crate::support::command::{Run, command, quoted, run};

/// With subgroups of four lanes, as SwiftShader has.
fn on_lavapipe(line: &str) -> Command {
    let mut command = command(line);
    command.env("VK_ICD_FILENAMES", std::env::var("LAVAPIPE").unwrap());
    command.envs([("LP_NATIVE_VECTOR_WIDTH", "128"), ("MESA_SHADER_CACHE_DISABLE", "true")]);
    command
}

#[test]
#[ignore = "needs SwiftShader"]
fn every_estimator_has_lavapipes_error() {
    for flags in ["courtyard curves", "thin --depth standard --ortho 9 --path fragment"] {
        let line = format!("accuracy {flags} --size 320x180 --samples 1 --json");
        let (ours, theirs) = (run(&line).json(), Run::of(&mut on_lavapipe(&line)).json());
        assert!(ours["device"].as_str().unwrap().contains("SwiftShader"));
        let rows = |report: &Value| report["rows"].as_array().unwrap().clone();
        assert!(rows(&ours).len() == rows(&theirs).len() && rows(&ours).len() > 7);
        for (ours, theirs) in rows(&ours).iter().zip(&rows(&theirs)) {
            let ratio = ours["mean_deg"].as_f64().unwrap() / theirs["mean_deg"].as_f64().unwrap();
            println!("{} {}: {ratio:.3}", ours["scene"], ours["name"]);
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
    let views =
        names("--show", "possible values: ", "]").into_iter().map(|it| format!("--show {it}"));
    for flags in views.chain(["--show lit --path subpass".into(), "--smooth 40".into()]) {
        let line = format!("render --size 160x90 {flags} -o {}", quoted(&file));
        let [ours, theirs] = [command(&line), on_lavapipe(&line)].map(|mut command| {
            Run::of(&mut command).succeeded();
            image::open(&file).unwrap().into_rgb8()
        });
        let gaps = ours.iter().zip(theirs.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)));
        let mean = gaps.sum::<f64>() / ours.len() as f64;
        println!("{flags}: {mean:.2} levels");
        // An error view has a logarithmic scale, and so shows each driver's rounding.
        assert!(mean < if flags.contains("error") { 12.0 } else { 1.5 }, "{flags}: {mean}");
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
