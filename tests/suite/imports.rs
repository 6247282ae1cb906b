//! Which of the source's modules may import which.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::source::{after, files};

/// A module may import from later layers. Those of the last are plain data, and may import each other.
const LAYERS: [&[&str]; 11] = [
    &["lib", "main", "cli"],
    &["viewer", "batch"],
    &["renderer"],
    &["passes"],
    &["subpass"],
    &["geometry"],
    &["gpu"],
    &["depth_file"],
    &["output"],
    &["analysis"],
    &["scene", "camera", "depth_image", "settings", "input", "console", "error"],
];

#[test]
fn imports_run_one_way() {
    let layer = |module: &str| LAYERS.iter().position(|layer| layer.contains(&module));
    for (path, text) in files("src").filter(|(path, _)| !path.ends_with("tests.rs")) {
        let top = Path::new(path.iter().nth(1).unwrap()).file_stem().unwrap().to_str().unwrap();
        let own = layer(top).unwrap_or_else(|| panic!("{path:?} is in no layer"));
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for import in after(code, "crate::").filter(|&import| import != top) {
            let is_lower = layer(import).is_some_and(|it| it > own || it == LAYERS.len() - 1);
            assert!(is_lower || own == 0, "{path:?} imports crate::{import}");
            let is_basic = ["error", "console"].contains(&import);
            assert!(top != "gpu" || is_basic, "{path:?} imports crate::{import}");
        }
        let is_plain = own >= layer("depth_file").unwrap();
        assert!(!is_plain || !code.contains("ash::"), "{path:?} knows of Vulkan");
        assert!(top == "viewer" || !code.contains("winit::"), "{path:?} knows of the window");
    }
}

#[test]
fn no_pass_imports_another() {
    let name = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_owned();
    let entries = fs::read_dir("src/passes").unwrap().map(|entry| name(&entry.unwrap().path()));
    // `view` is no pass, but what the views are made of.
    let passes: Vec<String> = entries.filter(|it| it != "mod" && it != "view").collect();
    for (path, text) in files("src/passes") {
        let own = name(Path::new(path.iter().nth(2).unwrap()));
        for import in after(&text, "super::").chain(after(&text, "passes::")) {
            assert!(import == own || !passes.contains(&import.into()), "{path:?} imports {import}");
        }
    }
}

/// The full path of all that `module` imports from this crate.
fn imports(module: &str, text: &str) -> Vec<String> {
    let parent = module.rsplit_once("::").map_or("", |it| it.0);
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut paths = vec![];
    for statement in code.split("use ").skip(1).filter_map(|rest| rest.split(';').next()) {
        let statement = match statement.split_once("::") {
            Some(("crate", _)) => statement.to_owned(),
            Some(("super", rest)) => format!("{parent}::{rest}"),
            _ => format!("{module}::{}", statement.trim_start_matches("self::")),
        };
        let (start, list) = statement.split_once('{').unwrap_or(("", &statement));
        let names = list.trim_end_matches('}').split(',').map(str::trim);
        paths.extend(names.map(|name| format!("{start}{name}")));
    }
    paths
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let (mut by_file, mut exports) = (BTreeMap::new(), BTreeMap::new());
    for (path, text) in files("src") {
        let module = path.with_extension("").to_str().unwrap().replacen("src", "crate", 1);
        let module = module.replace(std::path::MAIN_SEPARATOR, "::");
        if let Some(folder) = module.strip_suffix("::mod") {
            for item in imports(folder, &text) {
                exports.insert(format!("{folder}::{}", item.rsplit("::").next().unwrap()), item);
            }
        } else {
            by_file.insert(module.clone(), imports(&module, &text));
        }
    }
    let file_of = |item: &String| {
        let item = exports.get(item).unwrap_or(item).clone() + "::";
        by_file.keys().find(|file| item.starts_with(&format!("{file}::")))
    };
    let mut left: BTreeMap<_, BTreeSet<_>> = (by_file.iter())
        .map(|(file, items)| (file, items.iter().filter_map(file_of).collect()))
        .collect();
    left.iter_mut().for_each(|(file, imported)| _ = imported.remove(file));
    assert!(left.values().flatten().count() > 500, "the imports were not understood");

    // A file is on no circle if it imports none of those that are left, or none of them imports it.
    while let Some(&file) = left.keys().find(|&file| {
        !left[file].iter().any(|it| left.contains_key(it))
            || !left.values().any(|imported| imported.contains(file))
    }) {
        left.remove(file);
    }
    assert!(left.is_empty(), "{:#?}", left.keys());
}
