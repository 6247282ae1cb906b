//! Compiles every variant of every shader in `shaders/glsl`, and embeds the SPIR-V and the sources.

#[allow(dead_code)]
#[path = "src/settings/estimators.rs"]
mod estimators;
#[allow(dead_code)]
#[path = "src/gpu/glsl.rs"]
mod glsl;
#[path = "src/settings/table.rs"]
mod table;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use estimators::{Estimator, EstimatorRow, TunedKernel};
use glsl::{PlugIn, Variant};

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed={}", glsl::FOLDER);
    match embed_shaders() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            println!("cargo::error={error:#}");
            ExitCode::FAILURE
        }
    }
}

fn embed_shaders() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (mut sources, mut modules) = (String::new(), String::new());
    for entry in WalkDir::new(glsl::FOLDER).sort_by_file_name() {
        let path = entry?.into_path();
        if !glsl::is_source(&path) {
            continue;
        }
        let name = path.strip_prefix(glsl::FOLDER)?.to_string_lossy().replace('\\', "/");
        writeln!(sources, "({name:?}, {:?}),", glsl::read(&path)?)?;
        if glsl::stage(&path).is_some() {
            for (index, variant) in variants(&path)?.iter().enumerate() {
                let spirv = glsl::compile(glsl::FOLDER.as_ref(), &name, variant, &glsl::read)?;
                let file = out.join(format!("{}-{index}.spv", name.replace('/', "-")));
                fs::write(&file, spirv.as_binary_u8())?;
                writeln!(modules, "({:?}, include_bytes!({file:?})),", variant.key(&name))?;
            }
        }
    }
    fs::write(out.join("sources.rs"), format!("&[{sources}]"))?;
    Ok(fs::write(out.join("modules.rs"), format!("&[{modules}]"))?)
}

/// A line `// variants: A B` in a shader, or in what it includes, asks for one module with A
/// defined and one with B. `-` defines nothing, and a path names a plug-in. Such lines multiply.
fn variants(shader: &Path) -> Result<Vec<Variant>> {
    let mut variants = vec![Variant::default()];
    let mut files: Vec<PathBuf> = vec![shader.to_owned()];
    let mut next = 0;
    while let Some(file) = files.get(next).cloned() {
        next += 1;
        // A missing include is left for the compiler to report, with its line.
        for line in glsl::read(&file).unwrap_or_default().lines() {
            if let Some(rest) = line.strip_prefix("#include \"") {
                let name = rest.split('"').next().context("an include names a file")?;
                let included = glsl::beside(&file, name);
                if !files.contains(&included) {
                    files.push(included);
                }
            } else if let Some(choices) = line.strip_prefix("// variants:") {
                // A shader may settle a choice that one of its includes leaves open.
                if choices.split_whitespace().any(|it| variants[0].macros.contains_key(it)) {
                    continue;
                }
                variants = with_estimators(choices)
                    .split_whitespace()
                    .flat_map(|choice| variants.iter().map(|old| with_choice(old.clone(), choice)))
                    .collect();
            }
        }
    }
    Ok(variants)
}

fn with_choice(variant: Variant, choice: &str) -> Variant {
    match choice {
        "-" => variant,
        path if path.contains('/') => {
            Variant { plug_in: Some(PlugIn::Own(path.into())), ..variant }
        }
        name => variant.defining([name]),
    }
}

/// Replaces each `$` word with the estimators of the table that such a shader runs.
fn with_estimators(choices: &str) -> String {
    let files = |runs: fn(&EstimatorRow) -> bool| -> String {
        let rows = Estimator::ALL.iter().map(|estimator| estimator.row()).filter(runs);
        rows.map(|row| format!(" {} ", row.file())).collect()
    };
    choices
        .replace("$ESTIMATORS", &files(|row| row.subpass_needs.is_none()))
        .replace("$BLOCK_ESTIMATORS", &files(|row| row.tuned == Some(TunedKernel::Block)))
}
