//! Saves the picture as `render` would write it, under a name that is not taken.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result};
use image::RgbaImage;

use crate::output::{Output, png};

/// The first of `unproject-001.png`, `unproject-002.png` and so on that the current folder lacks.
pub fn free_name() -> PathBuf {
    let mut names = (1_u64..).map(|number| PathBuf::from(format!("unproject-{number:03}.png")));
    names.find(|name| fs::symlink_metadata(name).is_err()).expect("no folder holds them all")
}

pub fn save(picture: &RgbaImage) -> Result<PathBuf> {
    let name = free_name();
    // Claiming the name fails, and replaces nothing, if another program has just taken it.
    File::create_new(&name).with_context(|| {
        format!("cannot write {} (check the current folder's permissions)", name.display())
    })?;
    let written = Output::new(&name, &["png"], &[]).and_then(|output| output.write(&png(picture)?));
    written.inspect_err(|_| drop(fs::remove_file(&name)))?;
    Ok(name)
}
