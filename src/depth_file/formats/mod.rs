//! The file formats. Each gives one channel of numbers, and knows nothing of what they mean.

mod array;
pub mod channels;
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
use crate::output::{Format, exr_file};

pub const EXTENSIONS: [&str; 8] = ["exr", "png", "npy", "npz", "tif", "tiff", "pfm", "pgm"];

/// The contents decide the format. An `.exr` that this program wrote also says how it was drawn.
pub fn read(path: &Path, channel: Option<&str>) -> Result<(Samples, Option<(Camera, DepthStep)>)> {
    let (file, len) = input::open(path)?;
    let mut file = BufReader::new(file);
    let is_jpeg = file.fill_buf()?.starts_with(&[0xff, 0xd8, 0xff]);
    let samples = match Format::of(file.fill_buf()?) {
        Some(Format::Exr) => {
            let (samples, header) = exr::read(file, channel)?;
            return Ok((samples, exr_file::camera_in(&header)?));
        }
        Some(Format::Png) => png::read(file)?.samples(channel)?,
        Some(Format::Npy) => npy::read(file, len)?.samples(channel)?,
        Some(Format::Npz) => npz::read(file, len, channel)?,
        Some(Format::Tiff) => tiff::read(file, len, channel)?,
        Some(Format::Netpbm) => netpbm::read(file, len)?.samples(channel)?,
        None if is_jpeg => bail!(EIGHT_BITS),
        None => bail!("it is not an .exr, a .png or an .npy file, nor an .npz, .tif, .pfm or .pgm"),
    };
    Ok((samples, None))
}
