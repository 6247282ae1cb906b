//! The sample stays able to leave the repository.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

use crate::support::command::Run;

/// Someone may have built it in place, and that `target` is no part of it.
pub fn paths(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|it| it.file_name() != "target");
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| !path.is_dir())
}

#[test]
fn its_copies_of_our_files_are_current() {
    for (copy, original) in [
        ("shaders/glsl/reconstruct.glsl", "shaders/glsl/include/reconstruct.glsl"),
        ("shaders/glsl/normals/multisample.glsl", "shaders/glsl/normals/multisample.glsl"),
        ("shaders/glsl/normals/unproject.glsl", "ports/glsl/unproject.glsl"),
        ("LICENSE-APACHE", "LICENSE-APACHE"),
        ("LICENSE-MIT", "LICENSE-MIT"),
    ] {
        let is_same = fs::read(format!("sample/{copy}")).unwrap() == fs::read(original).unwrap();
        assert!(is_same, "sample/{copy} is not {original}: run scripts/recipes");
    }
}

#[test]
fn it_has_six_dependencies_at_the_versions_that_the_product_has() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args("metadata --no-deps --format-version 1 --manifest-path sample/Cargo.toml".split(' '));
    let metadata = Run::of(&mut cargo).json();
    let dependencies = metadata["packages"][0]["dependencies"].as_array().unwrap();
    let mut names: Vec<&str> = dependencies.iter().map(|it| it["name"].as_str().unwrap()).collect();
    names.sort();
    assert_eq!(names, ["ash", "ash-window", "glam", "gpu-allocator", "shaderc", "winit"]);
    assert!(dependencies.iter().all(|it| it["path"].is_null()));

    let checksums = |lock: &str| -> BTreeSet<String> {
        let text = fs::read_to_string(lock).unwrap();
        text.lines().filter(|line| line.starts_with("checksum")).map(str::to_owned).collect()
    };
    let (ours, theirs) = (checksums("sample/Cargo.lock"), checksums("Cargo.lock"));
    assert!(
        !ours.is_empty() && ours.is_subset(&theirs),
        "copy Cargo.lock in, and build the sample"
    );
}

#[test]
fn nothing_in_it_points_outside_its_folder() {
    for path in paths("sample") {
        assert!(!path.is_symlink(), "{path:?} is a link");
        // Those are copies, which may say in a comment where they come from.
        if path.starts_with("sample/shaders/glsl/normals") {
            continue;
        }
        let Ok(text) = fs::read_to_string(&path) else { continue };
        for outside in ["../", "..\\", "scripts/", "docs/"] {
            assert!(!text.contains(outside), "{path:?} mentions {outside}");
        }
    }
}
