//! PNG. Gamma and colour chunks are ignored: these are numbers, not light.

use std::io::{BufRead, Seek};

use anyhow::{Context, Result, ensure};
use image::codecs::png::PngDecoder;
use image::{ImageDecoder, ImageError};

use super::array::{Array, Element, HOST_IS_BIG_ENDIAN, interleaved};
use crate::depth_file::samples::checked_size;
use crate::input;

const DAMAGED: &str = "the PNG is damaged or cut off";

pub fn read(file: impl BufRead + Seek) -> Result<Array> {
    // Unlike `new`, this bounds what compressed text and profile chunks may unpack to.
    let decoder = PngDecoder::with_limits(file, image::Limits::default());
    ensure!(
        !matches!(decoder, Err(ImageError::Limits(_))),
        "its rows or chunks are over the limit of 512 MiB"
    );
    let decoder = decoder.context(DAMAGED)?;
    let (width, height) = decoder.dimensions();
    let size = checked_size(width.into(), height.into())?;
    let colour = decoder.color_type();
    let count = usize::from(colour.channel_count());

    let mut bytes = input::filled(0, decoder.total_bytes() as usize)?;
    decoder.read_image(&mut bytes).context(DAMAGED)?;
    Ok(Array {
        size,
        channels: &(if colour.has_color() { "RGBA" } else { "YA" })[..count],
        strides: interleaved(size, count),
        element: Element::Unsigned(usize::from(colour.bytes_per_pixel()) / count),
        is_big_endian: HOST_IS_BIG_ENDIAN,
        bytes,
    })
}
