//! Builds copies of the sample, under its own manifest. They share one build of its dependencies.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::source::paths;
use crate::support::command::Run;

/// Cargo takes every copy for one package, so they are made and built in turn.
pub fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn sample(line: &str) -> Command {
    let mut command = edited(|_| {});
    command.args(line.split_whitespace());
    command
}

pub fn recipe(name: &str) -> Command {
    edited(|folder| apply(folder, name))
}

/// `edit` is given the copy's folder. A program is kept by its source, for the other drivers' runs.
pub fn edited(edit: impl FnOnce(&Path)) -> Command {
    let _turn = take_turn();
    let copy = tempfile::tempdir().unwrap();
    for path in paths("sample") {
        let to = copy.path().join(path.strip_prefix("sample").unwrap());
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(path, to).unwrap();
    }
    edit(copy.path());

    let mut hasher = DefaultHasher::new();
    for part in ["Cargo.toml", "Cargo.lock", "build.rs", "src", "shaders"] {
        paths(copy.path().join(part)).for_each(|path| fs::read(path).unwrap().hash(&mut hasher));
    }
    let scratch = PathBuf::from(env!("CARGO_TARGET_TMPDIR"));
    let program = scratch.join(format!("sample-{:x}", hasher.finish()));
    if !program.exists() {
        let target = scratch.parent().unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--locked", "--manifest-path"]).arg(copy.path().join("Cargo.toml"));
        let built = Run::of(cargo.arg("--target-dir").arg(target)).succeeded();
        assert!(built.stderr.contains("Compiling unproject-sample"), "{}", built.stderr);
        fs::copy(target.join("debug/unproject-sample"), &program).unwrap();
    }
    Command::new(program)
}

/// As the sample's README says. A hunk that has moved would leave the reader a file `.orig`.
pub fn apply(folder: &Path, recipe: &str) {
    let mut patch = Command::new("patch");
    patch.args(["-p1", "-i", &format!("recipes/{recipe}.patch")]).current_dir(folder);
    let run = Run::of(&mut patch);
    let is_exact = run.status == Some(0) && !run.stdout.contains("Hunk");
    assert!(is_exact, "{recipe} is stale: run scripts/recipes\n{}", run.stdout);
}

#[track_caller]
pub fn replace(folder: &Path, file: &str, old: &str, new: &str) {
    let text = fs::read_to_string(folder.join(file)).unwrap();
    assert!(text.contains(old), "{file} has no {old}");
    fs::write(folder.join(file), text.replace(old, new)).unwrap();
}
