//! Lesser devices, which `pretend.c` makes of the real driver.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::{Value, json};

use crate::support::command::Run;
use crate::support::files::compile_c_library;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Device {
    Apple,
    Least,
    Bare,
}

impl Device {
    pub const ALL: [Self; 3] = [Self::Apple, Self::Least, Self::Bare];

    /// The command, with this as its only device.
    pub fn host(self, mut command: Command) -> Command {
        static MANIFEST: LazyLock<PathBuf> = LazyLock::new(build);
        command.env("VK_ICD_FILENAMES", &*MANIFEST).env("VK_DRIVER_FILES", &*MANIFEST);
        command.env("REAL_DRIVER", real_driver());
        command.env("PRETEND", format!("{self:?}").to_lowercase());
        command
    }

    /// What it lacks, in the words of the messages that refuse it. Each lacks all that the one
    /// before it does.
    fn lacks(self) -> &'static [&'static str] {
        let all = &[
            "has no d24 depth",
            "has no local read",
            "cannot shade each sample",
            "cannot store numbers from a fragment shader",
            "has no mutableComparisonSamplers",
            "has no subgroup ballots and shuffles",
        ];
        match self {
            Self::Apple => &all[..1],
            Self::Least => &all[..2],
            Self::Bare => all,
        }
    }

    /// `None` if the run refused, and named something that the device lacks.
    #[track_caller]
    pub fn works_or_refuses(self, command: Command) -> Option<Run> {
        let run = Run::of(&mut self.host(command));
        let named = self.lacks().iter().find(|&lack| run.stderr.contains(lack));
        match named.filter(|_| run.status != Some(0)) {
            Some(lack) => {
                run.refused(1, lack);
                None
            }
            None => Some(run.succeeded()),
        }
    }
}

/// Gives the manifest. Like MoltenVK's, it hides the driver from whoever does not ask for subsets.
fn build() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (library, manifest) = (folder.join("libpretend.so"), folder.join("pretend.json"));
    compile_c_library("tests/suite/devices/pretend.c", &library);
    let driver =
        json!({"library_path": library, "api_version": "1.3.0", "is_portability_driver": true});
    fs::write(&manifest, json!({"file_format_version": "1.0.1", "ICD": driver}).to_string())
        .unwrap();
    manifest
}

fn real_driver() -> String {
    let manifests = env::var_os("VK_ICD_FILENAMES").expect("scripts/test names lavapipe");
    let mut manifests = env::split_paths(&manifests);
    let native = |path: &PathBuf| path.to_string_lossy().contains(env::consts::ARCH);
    let first = manifests.next().unwrap();
    let manifest = fs::read(manifests.find(native).unwrap_or(first)).unwrap();
    let manifest: Value = serde_json::from_slice(&manifest).unwrap();
    manifest["ICD"]["library_path"].as_str().unwrap().to_owned()
}
