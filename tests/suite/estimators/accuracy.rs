//! `star` and `refined` against `extrapolate`, and what their confidence is worth.

use std::collections::BTreeMap;

use crate::support::command::run;
use crate::support::frame::render;
use crate::support::{degrees_between, percentile};

/// The mean errors of `extrapolate` on the public models, from an independent implementation.
const MODELS: [(&str, f64); 7] = [
    ("BarramundiFish", 0.41),
    ("BridgeGarden", 2.58),
    ("FlightHelmet", 2.31),
    ("JapaneseTemple", 3.49),
    ("Lantern", 1.33),
    ("SciFiHelmet", 0.72),
    ("Suzanne", 0.38),
];

const THE_THREE: &str = "--normals extrapolate --normals star --normals refined";

/// For each estimator, its mean error on each scene.
fn mean_errors(flags: &str) -> BTreeMap<String, Vec<f64>> {
    let mut errors: BTreeMap<String, Vec<f64>> = BTreeMap::new();
    for row in run(&format!("accuracy {flags} --json")).json()["rows"].as_array().unwrap() {
        let name = row["name"].as_str().unwrap().to_owned();
        errors.entry(name).or_default().push(row["mean_deg"].as_f64().unwrap());
    }
    errors
}

/// The geometric means of the ratios to `extrapolate` are within `limits`, and no scene is worse.
#[track_caller]
fn assert_ratios(errors: &BTreeMap<String, Vec<f64>>, limits: [f64; 2]) {
    for (name, limit) in ["star", "refined"].into_iter().zip(limits) {
        let ratios: Vec<f64> =
            errors[name].iter().zip(&errors["extrapolate"]).map(|(ours, it)| ours / it).collect();
        let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
        println!("{name}: {mean:.3} from {ratios:.2?}");
        assert!(mean <= limit && ratios.iter().all(|&ratio| ratio < 0.9), "{name}: {ratios:?}");
    }
}

#[test]
fn ours_beat_extrapolate_on_the_built_in_scenes() {
    let scenes = format!("courtyard thin creases curves --size 480x270 {THE_THREE}");
    assert_ratios(&mean_errors(&scenes), [0.68, 0.55]);
    assert_ratios(
        &mean_errors(&format!("{scenes} --depth standard --depth-format d24")),
        [0.7, 0.58],
    );
}

#[test]
#[ignore = "needs ../shared/models"]
fn ours_halve_the_error_on_the_public_models() {
    let files = MODELS.map(|(name, _)| format!("../shared/models/real/{name}.glb"));
    let errors = mean_errors(&format!("{} {THE_THREE}", files.join(" ")));
    for ((name, expected), found) in MODELS.into_iter().zip(&errors["extrapolate"]) {
        assert!((found / expected - 1.0).abs() < 0.03, "{name}: {found}");
    }
    assert_ratios(&errors, [0.58, 0.34]);
}

#[test]
fn wide_is_as_good_as_star_on_clean_depth_and_better_on_d16() {
    let scenes =
        &format!("courtyard thin creases curves --size 240x135 {THE_THREE} --normals wide");
    let (clean, coarse) =
        (mean_errors(scenes), mean_errors(&format!("{scenes} --depth-format d16")));
    for scene in 0..4 {
        assert!(clean["wide"][scene] < 1.03 * clean["star"][scene], "{clean:?}");
        assert!(clean["wide"][scene] < clean["extrapolate"][scene], "{clean:?}");
        assert!(coarse["wide"][scene] < coarse["star"][scene], "{coarse:?}");
    }
}

/// The weights span 34 orders of magnitude, so the scale of stored depth must not matter.
#[test]
fn the_near_plane_changes_nothing() {
    for normals in ["star", "refined", "wide"] {
        let [usual, extreme] = ["2", "0.00000001"].map(|near| {
            mean_errors(&format!("creases --size 160x90 --normals {normals} --near {near}"))
                [normals][0]
        });
        assert!((extreme / usual - 1.0).abs() < 0.02, "{normals}: {usual}, {extreme}");
    }
}

#[test]
fn confidence_tells_the_right_pixels_from_the_wrong() {
    let truth = render("--size 480x270 --normals truth");
    for normals in ["star", "refined"] {
        let frame = render(&format!("--size 480x270 --normals {normals}"));
        let errors_within = |range: std::ops::RangeInclusive<f32>| -> Vec<f64> {
            let surfaces = frame.pixels().filter(|&pixel| !frame.is_sky(pixel));
            (surfaces.filter(|&pixel| range.contains(&frame.value("confidence", pixel))))
                .map(|pixel| degrees_between(frame.normal(pixel), truth.normal(pixel)))
                .collect()
        };
        let [all, sure, unsure] = [0.0..=1.0, 0.99..=1.0, 0.0..=0.5].map(errors_within);
        assert_eq!(all.len(), frame.pixels().filter(|&pixel| !frame.is_sky(pixel)).count());
        assert!(sure.len() > all.len() * 3 / 4, "{normals}: {} of {}", sure.len(), all.len());
        let (sure, unsure) = (percentile(sure, 95), percentile(unsure, 50));
        // A confidence of 0.5 stands for six degrees.
        assert!(sure < 1.0 && unsure > 6.0, "{normals}: {sure}, {unsure}");
    }
}
