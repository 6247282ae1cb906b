//! The `accuracy` command reports what an outside computation finds.

use std::fs;

use serde_json::Value;

use crate::reconstruction::ESTIMATORS;
use crate::support::command::{quoted, run};
use crate::support::frame::render;
use crate::support::model::{Model, TRIANGLE};
use crate::support::{degrees_between, percentile};

fn rows(flags: &str) -> Vec<Value> {
    serde_json::from_value(run(&format!("accuracy {flags} --json")).json()["rows"].take()).unwrap()
}

#[test]
fn its_figures_are_those_of_the_rendered_files() {
    let rows = rows("courtyard --size 200x120");
    let names = [&ESTIMATORS[..], &["textbook", "subgroup", "multisample"]].concat();
    assert_eq!(rows.iter().map(|row| &row["name"]).collect::<Vec<_>>(), names);
    for (row, name) in rows.iter().zip(names) {
        let samples = if name == "multisample" { 4 } else { 1 };
        assert_eq!(row["samples"], samples);
        let truth = render(&format!("--size 200x120 --normals truth --samples {samples}"));
        let frame = render(&format!("--size 200x120 --normals {name}"));
        let surfaces = truth.pixels().filter(|&pixel| !truth.is_sky(pixel));
        let angles: Vec<f64> =
            surfaces.map(|it| degrees_between(frame.normal(it), truth.normal(it))).collect();
        let count = angles.len() as f64;
        for (key, expected) in [
            ("pixels", count),
            ("mean_deg", angles.iter().sum::<f64>() / count),
            ("median_deg", percentile(angles.iter().copied(), 50)),
            ("p99_deg", percentile(angles.iter().copied(), 99)),
            ("share_over_10_deg", angles.iter().filter(|&&it| it > 10.0).count() as f64 / count),
        ] {
            let reported = row[key].as_f64().unwrap();
            assert!(
                (reported / expected - 1.0).abs() < 0.02,
                "{name} {key}: {reported}, {expected}"
            );
        }
        let classes = ["interior", "crease", "silhouette", "thin"];
        let pixels = classes.map(|class| row[class]["pixels"].as_f64().unwrap());
        assert!(pixels.iter().sum::<f64>() == count && !pixels.contains(&0.0));
        assert!(row["interior"]["mean_deg"].as_f64() < row["thin"]["mean_deg"].as_f64());
        assert!(row["position_median"].as_f64().unwrap() < 1e-5);
    }
}

#[test]
fn a_sweep_shows_where_each_depth_runs_out() {
    let rows =
        rows("creases --size 96x54 --normals extrapolate --sweep depth-format,depth,distance");
    assert_eq!(rows.len(), 3 * 2 * 7);
    let errors = |format: &str, depth: &str| -> Vec<f64> {
        let chosen = rows.iter().filter(|it| it["depth_format"] == format && it["depth"] == depth);
        // Past the last step of a format, nothing is drawn and there is no figure.
        chosen.map_while(|row| row["position_median"].as_f64()).collect()
    };
    let (best, standard) = (errors("d32", "reversed"), errors("d32", "standard"));
    assert!(best[6] < 1e-6, "{best:?}");
    assert!(standard[6] > 100.0 * best[6], "{standard:?}");
    assert!(errors("d16", "reversed")[2] > 50.0 * errors("d24", "reversed")[2]);
}

#[test]
fn each_summary_of_a_sweep_says_which_it_is() {
    let printed = run("accuracy creases --size 16x9 --normals quad --sweep distance").succeeded();
    let titles = printed.stdout.lines().filter(|line| line.starts_with("Summary"));
    assert_eq!(std::collections::BTreeSet::from_iter(titles).len(), 7, "{}", printed.stdout);
}

#[test]
fn a_view_of_nothing_has_no_figures() {
    let rows = rows("--size 16x9 --normals quad thin --eye 0,1000,0 --target 0,2000,0");
    assert_eq!((&rows[0]["pixels"], &rows[0]["mean_deg"]), (&0.into(), &Value::Null));
}

#[test]
fn a_files_name_stays_text_in_the_plot() {
    let folder = tempfile::tempdir().unwrap();
    let (model, plot) = (folder.path().join("<b>&.glb"), folder.path().join("plot.svg"));
    fs::write(&model, Model::new(&TRIANGLE).glb()).unwrap();
    let line = format!("accuracy thin {} --size 32x18 --plot {}", quoted(&model), quoted(&plot));
    let table = run(&line).succeeded().stdout;
    assert_eq!(table.lines().filter(|line| line.starts_with("| refined ")).count(), 3);
    let svg = fs::read_to_string(plot).unwrap();
    assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>"));
}

#[test]
fn several_estimators_can_be_named_and_are_summed_up_over_the_scenes() {
    let line = "accuracy thin creases --size 48x27 --normals star --normals quad --sweep depth";
    let report = run(&format!("{line} --json")).json();
    let (rows, summary) =
        (report["rows"].as_array().unwrap(), report["summary"].as_array().unwrap());
    assert_eq!(
        summary.iter().map(|it| &it["name"]).collect::<Vec<_>>(),
        ["star", "quad"].repeat(2)
    );
    for (line, (thin, creases)) in summary.iter().zip(rows[..4].iter().zip(&rows[4..])) {
        let mean = |row: &Value| row["mean_deg"].as_f64().unwrap();
        assert_eq!((&line["depth"], &line["scenes"]), (&thin["depth"], &2.into()));
        assert!((mean(line) - (mean(thin) + mean(creases)) / 2.0).abs() < 1e-9);
        let geometric = line["geometric_mean_deg"].as_f64().unwrap();
        assert!((geometric * geometric - mean(thin) * mean(creases)).abs() < 1e-9);
        assert_eq!(
            line["worst_scene"],
            if mean(thin) > mean(creases) { "thin" } else { "creases" }
        );
    }
    assert!(run(line).succeeded().stdout.lines().last().unwrap().starts_with("| quad "));
}

#[cfg(unix)]
#[test]
fn namesakes_stay_apart_and_no_name_breaks_the_title_or_the_plot() {
    let folder = tempfile::tempdir().unwrap();
    let mut line =
        format!("accuracy --size 16x9 --normals quad --plot {}/a.svg", quoted(folder.path()));
    for parent in ["one", "two"] {
        let model = folder.path().join(parent).join("a|*b*\"\n\u{ffff}.glb");
        fs::create_dir(model.parent().unwrap()).unwrap();
        fs::write(&model, Model::new(&TRIANGLE).glb()).unwrap();
        line += &format!(" {}", quoted(&model));
    }
    let tables = run(&line).succeeded().stdout;
    assert!(tables.contains(r#"one/a\|\*b\*"\n\u{ffff}.glb: d32"#), "{tables}");
    let svg = fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert!(svg.contains("one/a") && svg.contains("two/a") && !svg.contains('\u{ffff}'));
}
