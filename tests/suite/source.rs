//! What the source promises its readers.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use walkdir::WalkDir;

pub fn files(folder: &str) -> impl Iterator<Item = (PathBuf, String)> {
    let entries = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    entries.filter_map(|path| Some((path.clone(), fs::read_to_string(path).ok()?)))
}

/// The word after each `prefix` or, of a list in braces, the first word of each entry.
pub fn after<'a>(text: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let word = |rest: &'a str| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next();
    let entries = |rest: &'a str| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').map(str::trim).collect(),
        None => vec![rest],
    };
    text.split(prefix).skip(1).flat_map(entries).filter_map(word).filter(|it| !it.is_empty())
}

#[test]
fn every_block_of_every_shader_has_a_layout_test() {
    let sources = Vec::from_iter(files("src").map(|(_, text)| text));
    let declared: Vec<&str> = (sources.iter())
        .flat_map(|text| text.split("\nshader_block! {").skip(1))
        .flat_map(|rest| after(rest.split("\n}").next().unwrap(), "struct "))
        .collect();
    for (path, text) in files("shaders/glsl") {
        for block in after(&text, ") uniform ").filter(|it| it.starts_with(char::is_uppercase)) {
            assert!(declared.contains(&block), "{block} in {path:?} has no shader_block!");
        }
    }
}

#[test]
fn ground_truth_shares_no_code_with_the_reconstruction() {
    for (path, text) in files("shaders/glsl/reference") {
        for line in text.lines().filter(|line| line.starts_with("#include")) {
            let only_draws = line.ends_with("/place.glsl\"") || line.ends_with("/cutout.glsl\"");
            assert!(only_draws, "{path:?}: {line}");
        }
    }
}

#[test]
fn the_take_home_file_compiles_alone_in_three_dialects() {
    let folder = tempfile::tempdir().unwrap();
    let file = fs::read_to_string("shaders/glsl/include/reconstruct.glsl").unwrap();
    for (header, flags) in [
        ("#version 450", &["-V"][..]),
        ("#version 330 core", &[]),
        ("#version 300 es\nprecision highp float;", &[]),
    ] {
        fs::write(folder.path().join("a.frag"), format!("{header}\n{file}\nvoid main() {{}}\n"))
            .unwrap();
        let mut compiler = Command::new("glslangValidator");
        let output = compiler.args(flags).arg("a.frag").current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{header}: {}", String::from_utf8_lossy(&output.stdout));
    }
}

/// Each listing is an excerpt of a shader, so the build has compiled it.
#[test]
fn every_listing_in_the_docs_is_code_that_runs() {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let read = |folders: &[&str]| -> Vec<String> {
        folders.iter().flat_map(|folder| files(folder)).map(|(_, text)| words(&text)).collect()
    };
    let shaders = read(&["shaders/glsl", "sample/shaders/glsl"]);
    let sources = read(&["src", "examples", "sample/src"]);
    let mut count = 0;
    for (path, text) in files("docs").chain(files("README.md")) {
        for (fence, files) in [("```glsl\n", &shaders), ("```rust\n", &sources)] {
            for listing in text.split(fence).skip(1).map(|rest| rest.split("```").next().unwrap()) {
                assert!(
                    files.iter().any(|it| it.contains(&words(listing))),
                    "{path:?}:\n{listing}"
                );
                count += 1;
            }
        }
    }
    assert!(count >= 10, "only {count} listings were found");
}

#[test]
fn every_link_in_the_docs_leads_to_a_file_and_the_pictures_are_under_5_mb() {
    for (path, text) in files("docs")
        .chain(files("README.md"))
        .chain(files("sample/README.md"))
        .chain(files("CHANGELOG.md"))
    {
        let links = text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for link in links.filter(|link| !link.is_empty() && !link.starts_with("http")) {
            assert!(path.with_file_name(link).exists(), "{path:?} links to {link}");
        }
    }
    let pictures = fs::read_dir("docs/images").unwrap();
    assert!(pictures.map(|it| it.unwrap().metadata().unwrap().len()).sum::<u64>() < 5_000_000);
}
