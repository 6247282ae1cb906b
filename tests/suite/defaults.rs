//! With no `--normals`, `render` takes the most accurate estimator that the path and the depth allow.

use crate::support::command::{has_local_read, quoted, run};
use crate::support::frame::{picture, render};

#[test]
fn each_path_and_depth_gets_its_best_and_is_told_which() {
    let folder = tempfile::tempdir().unwrap();
    let output = quoted(&folder.path().join("a.png"));
    let local_read = has_local_read().then_some(("--path local-read", "subgroup (local-read)"));
    let cases = [
        ("", "refined (compute)"),
        ("--path fragment", "refined (fragment)"),
        ("--depth-format d24 --samples 4", "refined (compute)"),
        ("--depth-format d16", "wide (compute)"),
        ("--path subpass", "subgroup (subpass)"),
    ];
    for (flags, expected) in cases.into_iter().chain(local_read) {
        let flags = format!("creases --size 48x27 {flags}");
        let said = run(&format!("render {flags} -o {output}")).succeeded().stderr;
        assert!(said.contains(expected), "{flags}: {said}");
        let named = format!("{flags} --normals {}", expected.split(' ').next().unwrap());
        assert!(render(&flags) == render(&named), "{flags}");
        assert!(picture(&flags) != picture(&format!("{flags} --normals quad")), "{flags}");
    }
}

/// The file gives the very normals of `quad`, so only an effect that knew the name could differ.
#[test]
fn an_effect_shows_the_errors_of_quad_as_those_of_any_other() {
    let flags = "--size 160x90 --show xray --path compute --kernel plain --normals";
    let [ours, copy] =
        ["quad", "shaders/glsl/normals/quad.glsl"].map(|it| picture(&format!("{flags} {it}")));
    assert!(ours.iter().zip(copy.iter()).all(|(a, b)| a.abs_diff(*b) <= 8));
}
