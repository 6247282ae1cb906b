//! TIFF and BigTIFF, in strips or tiles.

use std::io::{BufRead, Seek};

use anyhow::{Context, Result, anyhow, bail, ensure};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::{PhotometricInterpretation, SampleFormat, Tag};
use tiff::{ColorType, TiffError};

use super::array::{Array, Element, HOST_IS_BIG_ENDIAN, MOST_CHANNELS, interleaved};
use crate::depth_file::samples::{Samples, checked_size};
use crate::input;

const DAMAGED: &str = "the TIFF is damaged or cut off";
/// Neither LZW nor deflate can shrink anything further than this.
const BEST_RATIO: u64 = 2600;

pub fn read(file: impl BufRead + Seek, file_len: u64, wanted: Option<&str>) -> Result<Samples> {
    // By default a strip may have 128 MiB, but some programs write a whole image as one.
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = file_len as usize;
    limits.decoding_buffer_size = (BEST_RATIO * file_len) as usize;
    let mut decoder = Decoder::new(file).map_err(explain)?.with_limits(limits);
    let (page, wanted) = match &full_pages(&mut decoder).map_err(explain)?[..] {
        [] => bail!("it holds only a thumbnail or a mask"),
        [page] => (*page, wanted),
        pages => {
            let page = wanted.and_then(|it| pages.get(it.parse::<usize>().ok()?));
            (*page.context("it holds several images; choose one with --channel, from 0")?, None)
        }
    };
    decoder.seek_to_image(page).map_err(explain)?;

    let mut tag = |tag: Tag| decoder.find_tag_unsigned::<u16>(tag).map_err(explain);
    // The decoder would turn such numbers over, as is right for a picture.
    ensure!(
        tag(Tag::PhotometricInterpretation)?
            != Some(PhotometricInterpretation::WhiteIsZero.to_u16()),
        "it is marked as a negative (min-is-white), so its numbers are ambiguous; save it as \
         min-is-black"
    );
    let orientation = tag(Tag::Orientation)?.unwrap_or(1);
    let mut array = array(&mut decoder, file_len)?;
    if (5..=8).contains(&orientation) {
        array.size.reverse();
        array.strides.swap(0, 1);
    }
    let mut samples = array.samples(wanted)?;
    if matches!(orientation, 2 | 3 | 6 | 7) {
        samples.flip_columns();
    }
    if matches!(orientation, 3 | 4 | 7 | 8) {
        samples.flip_rows();
    }
    if let Ok(text) = decoder.get_tag_ascii_string(Tag::GdalNodata) {
        let no_data: f32 = text.trim().parse().context("its no-data tag is not a number")?;
        samples.values.iter_mut().filter(|it| **it == no_data).for_each(|it| *it = f32::NAN);
    }
    Ok(samples)
}

/// The images of the largest size that are not marked as a thumbnail or a mask.
fn full_pages(decoder: &mut Decoder<impl BufRead + Seek>) -> Result<Vec<usize>, TiffError> {
    let mut widths = vec![];
    loop {
        let kind = decoder.find_tag_unsigned::<u32>(Tag::NewSubfileType)?.unwrap_or(0);
        widths.push(Some(decoder.dimensions()?.0).filter(|_| kind & 0b101 == 0));
        if !decoder.more_images() {
            break;
        }
        decoder.next_image()?;
    }
    let widest = widths.iter().copied().max().flatten();
    Ok((0..widths.len()).filter(|&page| widest.is_some() && widths[page] == widest).collect())
}

fn array(decoder: &mut Decoder<impl BufRead + Seek>, file_len: u64) -> Result<Array> {
    let (width, height) = decoder.dimensions().map_err(explain)?;
    let size = checked_size(width.into(), height.into())?;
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

    // The decoder misplaces the tiles of a second plane, and fails on LZW that it reads by rows. So
    // each strip or tile is read whole, into rows that are a whole number of tiles wide.
    let (chunk_width, chunk_height) = decoder.chunk_dimensions();
    checked_size(chunk_width.into(), chunk_height.min(height).into())?;
    let padded = [width.next_multiple_of(chunk_width), height];
    let mut strides = interleaved(padded, channels.len() / layout.planes);
    let plane_len = strides[1] * height as usize;
    if layout.planes > 1 {
        strides[2] = plane_len;
    }
    let len = layout.planes * plane_len * element.bytes();
    ensure!(len as u64 <= BEST_RATIO * file_len, DAMAGED);
    let mut bytes = input::filled(0, len)?;
    let [row_bytes, chunk_row_bytes] =
        [strides[1], strides[0] * chunk_width as usize].map(|len| len * element.bytes());
    let (mut chunk, mut index) = (DecodingResult::U8(vec![]), 0);
    for plane in bytes.chunks_mut(plane_len * element.bytes()) {
        for band in plane.chunks_mut(row_bytes * chunk_height as usize) {
            for left in (0..row_bytes).step_by(chunk_row_bytes) {
                decoder
                    .read_chunk_to_buffer(&mut chunk, index, chunk_row_bytes)
                    .map_err(explain)?;
                let decoded = chunk.as_buffer(0);
                let rows =
                    band.chunks_mut(row_bytes).zip(decoded.as_bytes().chunks(chunk_row_bytes));
                rows.for_each(|(row, part)| row[left..][..part.len()].copy_from_slice(part));
                index += 1;
            }
        }
    }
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
