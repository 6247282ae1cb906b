//! What `numpy.savez` writes: a zip archive of `.npy` files, whose names serve as channels.

use std::io::{self, BufRead, BufReader, Read, Seek};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::{channels, npy};
use crate::depth_file::samples::Samples;

const DAMAGED: &str = "the archive is damaged or cut off; save the array again with numpy.save";
/// Deflate cannot shrink anything further than this.
const BEST_RATIO: u64 = 1032;

pub fn read(file: impl BufRead + Seek, file_len: u64, wanted: Option<&str>) -> Result<Samples> {
    let mut archive = ZipArchive::new(file).ok().context(DAMAGED)?;
    let names: Vec<String> = (archive.file_names().flatten())
        .filter_map(|name| name.strip_suffix(".npy").map(String::from))
        .collect();
    ensure!(!names.is_empty(), "the archive holds no NumPy array; unpack it");

    // --channel names an array or, with a digit or three colours, channels of the likely array.
    let (array, channel) = match wanted {
        Some(name) if let Some(array) = channels::find(&names, name) => (Some(array), None),
        Some(name) if name.parse::<u8>().is_err() && !channels::is_packed(name) => (None, None),
        _ => (channels::likely(&names), wanted),
    };
    let name = &names[array.with_context(|| channels::not_found(&names, wanted))?];

    let entry = archive.by_name(&format!("{name}.npy")).ok().context(DAMAGED)?;
    let len = entry.size().min(BEST_RATIO * file_len);
    let mut entry = BufReader::new(entry);
    let array = npy::read(&mut entry, len).with_context(|| format!("in its array {name:?}"))?;
    // The checksum is compared when the end is read.
    io::copy(&mut entry.take(1), &mut io::sink()).ok().context(DAMAGED)?;
    array.samples(channel)
}
