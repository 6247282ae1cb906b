//! What a file is, by its first bytes, and whether an output may take its place.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use exr::meta::MetaData;

use super::exr_file;

/// In the text chunk of each `.png` that we write.
pub const PNG_SOFTWARE: &str = "unproject";

/// Those that can hold depth.
pub enum Format {
    Exr,
    Png,
    Npy,
    Npz,
    Tiff,
    Netpbm,
}

impl Format {
    pub fn of(start: &[u8]) -> Option<Self> {
        Some(match start {
            [0x76, 0x2f, 0x31, 0x01, ..] => Self::Exr,
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Self::Npy,
            [b'P', b'K', ..] => Self::Npz,
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Self::Tiff,
            [b'P', b'2' | b'5' | b'f' | b'F', ..] => Self::Netpbm,
            _ => return None,
        })
    }
}

/// Whether it may hold depth, and is not ours. A PNG of 8 bits counts only if `colours_are_depth`.
pub fn is_foreign_depth(path: &Path, colours_are_depth: bool) -> io::Result<bool> {
    let mut file = BufReader::new(File::open(path)?);
    let start = file.fill_buf()?;
    Ok(match Format::of(start) {
        Some(Format::Exr) => !MetaData::read_from_buffered(file, false)
            .is_ok_and(|it| matches!(exr_file::camera_in(&it.headers[0]), Ok(Some(_)))),
        Some(Format::Png) => png::Decoder::new(file).read_info().is_ok_and(|reader| {
            let info = reader.info();
            let is_ours = info.uncompressed_latin1_text.iter().any(|it| it.text == PNG_SOFTWARE);
            info.bit_depth == png::BitDepth::Sixteen || (colours_are_depth && !is_ours)
        }),
        other => other.is_some(),
    })
}
