//! The file formats. Each gives one channel of numbers, and knows nothing of what they mean.

mod array;
mod channels;
mod exr;
mod netpbm;
mod npy;
mod npz;
mod png;
mod tiff;

use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Result, bail};

use self::array::EIGHT_BITS;
use super::samples::Samples;
use crate::camera::Camera;
use crate::depth_image::DepthStep;
use crate::input;
use crate::output::exr_file;

pub const EXTENSIONS: [&str; 8] = ["exr", "png", "npy", "npz", "tif", "tiff", "pfm", "pgm"];

/// The contents decide the format. An `.exr` that this program wrote also says how it was drawn.
pub fn read(
    path: &Path,
    channel: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<(Samples, Option<(Camera, DepthStep)>)> {
    let (file, len) = input::open(path)?;
    let mut file = BufReader::new(file);
    let array = match file.fill_buf()? {
        [0x76, 0x2f, 0x31, 0x01, ..] => {
            let (samples, header) = exr::read(file, channel, notes)?;
            return Ok((samples, exr_file::camera_in(&header)?));
        }
        [b'P', b'K', ..] => return Ok((npz::read(file, len, channel)?, None)),
        [0x89, b'P', b'N', b'G', ..] => png::read(file)?,
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => npy::read(file, len)?,
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
            tiff::read(file, len, notes)?
        }
        [b'P', b'2' | b'5' | b'f' | b'F', ..] => netpbm::read(file, len)?,
        [0xff, 0xd8, 0xff, ..] => bail!(EIGHT_BITS),
        _ => bail!("it is not an .exr, a .png or an .npy file, nor an .npz, .tif, .pfm or .pgm"),
    };
    Ok((array.samples(channel)?, None))
}
