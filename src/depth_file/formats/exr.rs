//! OpenEXR, block by block, so that only the channel that is wanted is ever held.

use std::io::{BufRead, Seek};

use anyhow::{Context, Result, anyhow, ensure};
use exr::block::UncompressedBlock;
use exr::block::chunk::CompressedBlock;
use exr::block::lines::LineRef;
use exr::block::reader::{ChunksReader, Reader};
use exr::meta::header::Header;
use exr::prelude::{ChannelDescription, Compression, SampleType, Text, Vec2, f16};

use super::channels;
use crate::depth_file::samples::{Precision, Samples, checked_size};
use crate::input;

const DAMAGED: &str = "the OpenEXR file is damaged or cut off";
/// Scan-line and tile blocks are a few megabytes. A header can claim far more for a few bytes.
const LARGEST_BLOCK_BYTES: usize = 1 << 29;

/// Also returns the header of the part that holds the channel.
pub fn read(mut file: impl BufRead + Seek, wanted: Option<&str>) -> Result<(Samples, Header)> {
    let headers = Reader::read_from_buffered(&mut file, false).map_err(explain)?.headers().to_vec();
    let (mut names, mut places) = (vec![], vec![]);
    for (part, header) in headers.iter().enumerate() {
        checked_size(header.layer_size.x() as u64, header.layer_size.y() as u64)?;
        for (index, channel) in header.channels.list.iter().enumerate() {
            let part_name = header.own_attributes.layer_name.as_ref().filter(|_| headers.len() > 1);
            let prefix = part_name.map(|name| text(name) + ".").unwrap_or_default();
            let name = text(&channel.name);
            names.push(if name.starts_with(&prefix) { name } else { prefix + &name });
            places.push((part, index));
        }
    }
    let mut part = 0;
    let samples = channels::select(&names, wanted, |at| {
        part = places[at].0;
        file.rewind()?;
        read_channel(&mut file, places[at])
    })?;
    Ok((samples, headers[part].clone()))
}

/// The format says UTF-8, which the crate would read as Latin-1.
fn text(text: &Text) -> String {
    String::from_utf8(text.bytes().to_vec()).unwrap_or_else(|_| text.to_string())
}

fn read_channel(file: impl BufRead + Seek, (part, channel): (usize, usize)) -> Result<Samples> {
    let reader = Reader::read_from_buffered(file, false).map_err(explain)?;
    let header = reader.headers()[part].clone();
    ensure!(!header.deep, "it is a deep image; flatten it first");
    ensure!(
        header.max_block_byte_size() <= LARGEST_BLOCK_BYTES,
        "its blocks are over the limit of 512 MiB"
    );
    ensure!(
        !is_lossy(header.compression, &header.channels.list[channel]),
        "its {} is lossy, which bends normals and fills holes; save it with ZIP compression",
        header.compression
    );
    let sample_type = header.channels.list[channel].sample_type;

    // The camera sees the display window. The data may cover less of it (a crop) or more (overscan).
    let display = header.shared_attributes.display_window;
    let size = checked_size(display.size.x() as u64, display.size.y() as u64)?;
    let data_origin = header.own_attributes.layer_position;
    let offset = |data: i32, display: i32| i64::from(data) - i64::from(display);
    let (left, top) = (
        offset(data_origin.x(), display.position.x()),
        offset(data_origin.y(), display.position.y()),
    );
    let inside = |at: i64, len: usize| usize::try_from(at).ok().filter(|&at| at < len);

    let chunks =
        reader.filter_chunks(false, |_, _, block| block.layer == part && block.level == Vec2(0, 0));
    let mut chunks = chunks.map_err(explain)?;
    let mut values = input::filled(f32::NAN, display.size.area())?;
    while let Some(chunk) = chunks.next() {
        let chunk = chunk.map_err(explain)?;
        ensure!(
            chunk.layer_index == part && has_likely_sizes(&chunk.compressed_block, &header),
            DAMAGED
        );
        let block = UncompressedBlock::decompress_chunk(chunk, chunks.meta_data(), false)
            .map_err(explain)?;
        for line in block.lines(&header.channels).filter(|line| line.location.channel == channel) {
            let Vec2(x, y) = line.location.position;
            let Some(row) = inside(top + y as i64, display.size.y()) else { continue };
            for (x, value) in (left + x as i64..).zip(numbers(line, sample_type)?) {
                if let Some(column) = inside(x, display.size.x()) {
                    values[row * display.size.x() + column] = value;
                }
            }
        }
    }
    let precision = match (sample_type, header.compression) {
        (SampleType::U32, _) => Precision::Integer { bits: 32 },
        (SampleType::F16, _) => Precision::HALF,
        (SampleType::F32, Compression::PXR24) => Precision::Float { fraction_bits: 15 },
        (SampleType::F32, _) => Precision::SINGLE,
    };
    Ok(Samples {
        size,
        values,
        precision,
        pixel_aspect: header.shared_attributes.pixel_aspect.into(),
    })
}

/// A DWA block starts with eleven 64-bit sizes, and the decoder allocates whatever they claim.
fn has_likely_sizes(block: &CompressedBlock, header: &Header) -> bool {
    let is_dwa = matches!(header.compression, Compression::DWAA(_) | Compression::DWAB(_));
    let bytes = match block {
        CompressedBlock::ScanLine(it) if is_dwa => &it.compressed_pixels_le,
        CompressedBlock::Tile(it) if is_dwa => &it.compressed_pixels_le,
        _ => return true,
    };
    let place = header.get_block_data_indices(block);
    let Ok(pixels) = place.and_then(|it| header.get_absolute_block_pixel_coordinates(it)) else {
        return false;
    };
    let raw_bytes = pixels.size.area() * header.channels.bytes_per_pixel;
    // A block that would not shrink is stored raw. Others are padded to whole squares of 8x8.
    let is_likely = |size: &[u8; 8]| u64::from_le_bytes(*size) <= 64 * raw_bytes as u64 + 4096;
    bytes.len() == raw_bytes || bytes.as_chunks().0.iter().take(11).all(is_likely)
}

/// PXR24 only rounds, which `Precision` covers. DWA spares channels that are not named as colours.
fn is_lossy(compression: Compression, channel: &ChannelDescription) -> bool {
    let name = channel.name.to_string().to_uppercase();
    let is_colour = matches!(name.rsplit('.').next(), Some("R" | "G" | "B" | "Y"));
    match compression {
        Compression::B44 | Compression::B44A => channel.sample_type == SampleType::F16,
        Compression::DWAA(_) | Compression::DWAB(_) => {
            is_colour && channel.sample_type != SampleType::U32
        }
        _ => false,
    }
}

fn numbers(line: LineRef, sample_type: SampleType) -> Result<Vec<f32>> {
    let values: exr::error::Result<_> = match sample_type {
        SampleType::F16 => line.read_samples().map(|it| it.map(f16::to_f32)).collect(),
        SampleType::F32 => line.read_samples().collect(),
        SampleType::U32 => line.read_samples().map(|it| it.map(|it: u32| it as f32)).collect(),
    };
    values.context(DAMAGED)
}

fn explain(error: exr::error::Error) -> anyhow::Error {
    match error {
        exr::error::Error::NotSupported(what) => {
            anyhow!("its encoding is not supported ({what}); save it flat, with ZIP compression")
        }
        error => {
            anyhow!("{DAMAGED} ({})", error.to_string().escape_debug())
        }
    }
}
