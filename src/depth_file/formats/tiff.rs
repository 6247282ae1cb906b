//! TIFF and BigTIFF, in strips or tiles.

use std::io::{BufRead, Seek};

use anyhow::{Result, anyhow, bail, ensure};
use tiff::decoder::{Decoder, Limits};
use tiff::tags::{PhotometricInterpretation, SampleFormat, Tag};
use tiff::{ColorType, TiffError};

use super::array::{Array, Element, HOST_IS_BIG_ENDIAN, MOST_CHANNELS, interleaved};
use crate::depth_file::samples::checked_size;
use crate::input;

const DAMAGED: &str = "the TIFF is damaged or cut off";
/// Neither LZW nor deflate can shrink anything further than this.
const BEST_RATIO: u64 = 2600;
const TOP_LEFT: u16 = 1;

pub fn read(file: impl BufRead + Seek, file_len: u64, notes: &mut Vec<String>) -> Result<Array> {
    // By default a strip may have 128 MiB, but some programs write a whole image as one.
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = file_len as usize;
    let mut decoder = Decoder::new(file).map_err(explain)?.with_limits(limits);
    let (width, height) = decoder.dimensions().map_err(explain)?;
    let size = checked_size(width.into(), height.into())?;
    checked_size(decoder.chunk_dimensions().0.into(), 1)?;

    let (channels, bits) = match decoder.colortype().map_err(explain)? {
        ColorType::Gray(bits) => ("Y", bits),
        ColorType::RGB(bits) => ("RGB", bits),
        ColorType::RGBA(bits) => ("RGBA", bits),
        ColorType::Multiband { bit_depth, num_samples }
            if usize::from(num_samples) <= MOST_CHANNELS =>
        {
            (&"0123"[..num_samples.into()], bit_depth)
        }
        other => bail!("its pixels are {other:?}; save one channel of float32 or uint16"),
    };
    let layout = decoder.image_buffer_layout().map_err(explain)?;
    let element = match (layout.sample_format, bits) {
        (SampleFormat::IEEEFP, 16 | 32 | 64) => Element::Float(usize::from(bits / 8)),
        (SampleFormat::Uint, 8 | 16 | 32 | 64) => Element::Unsigned(usize::from(bits / 8)),
        (SampleFormat::Int, 8 | 16 | 32 | 64) => Element::Signed(usize::from(bits / 8)),
        _ => bail!("its samples have {bits} bits; save it as float32 or uint16"),
    };

    let mut tag = |tag: Tag| decoder.find_tag_unsigned::<u16>(tag).map_err(explain);
    // The decoder would turn such numbers over, as is right for a picture.
    ensure!(
        tag(Tag::PhotometricInterpretation)?
            != Some(PhotometricInterpretation::WhiteIsZero.to_u16()),
        "it is marked as a negative (min-is-white), so its numbers are ambiguous; save it as \
         min-is-black"
    );
    if tag(Tag::Orientation)?.is_some_and(|orientation| orientation != TOP_LEFT) {
        notes.push(
            "its orientation tag is ignored; pass --flip-rows if the bottom row is first"
                .to_owned(),
        );
    }
    if decoder.more_images() {
        notes.push("it holds several images, and only the first is read".to_owned());
    }

    let pixels = width as usize * height as usize;
    let len = pixels * channels.len() * element.bytes();
    ensure!(len as u64 <= BEST_RATIO * file_len, DAMAGED);
    let mut bytes = input::filled(0, len)?;
    decoder.read_image_bytes(&mut bytes).map_err(explain)?;
    let is_planar = layout.planes > 1;
    let strides =
        if is_planar { [1, width as usize, pixels] } else { interleaved(size, channels.len()) };
    Ok(Array { size, channels, strides, element, is_big_endian: HOST_IS_BIG_ENDIAN, bytes })
}

fn explain(error: TiffError) -> anyhow::Error {
    match error {
        TiffError::UnsupportedError(what) => {
            anyhow!("its encoding is not supported ({what}); save it with deflate or LZW")
        }
        error => anyhow!("{DAMAGED} ({error})"),
    }
}
