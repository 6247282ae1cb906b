//! Depth files as other programs write them.

use std::io::{Cursor, Write};

use bytemuck::Pod;
use exr::prelude::{AnyChannel, AnyChannels, Encoding, FlatSamples, Image, Layer};
use exr::prelude::{ImageAttributes, LayerAttributes, Text, WritableImage};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use tiff::encoder::colortype::ColorType;
use tiff::encoder::{TiffEncoder, TiffValue};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::SIZE;

pub const ROWS_BY_COLUMNS: &str = "(13, 21)";

/// What `numpy.save` writes. A `dtype` that starts with `>` gets big-endian values.
pub fn npy<T: Pod>(dtype: &str, shape: &str, values: &[T]) -> Vec<u8> {
    npy_in_order("False", dtype, shape, values)
}

pub fn npy_in_order<T: Pod>(fortran: &str, dtype: &str, shape: &str, values: &[T]) -> Vec<u8> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {fortran}, 'shape': {shape}, }}");
    let mut bytes = bytemuck::cast_slice(values).to_vec();
    if dtype.starts_with('>') {
        bytes.chunks_mut(size_of::<T>()).for_each(<[u8]>::reverse);
    }
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), &bytes].concat()
}

pub fn png<T: Pod>(colour: ExtendedColorType, values: &[T]) -> Vec<u8> {
    let (mut bytes, [width, height]) = (vec![], SIZE.map(|side| side as u32));
    let encoder = PngEncoder::new(&mut bytes);
    encoder.write_image(bytemuck::cast_slice(values), width, height, colour).unwrap();
    bytes
}

/// What `numpy.savez_compressed` writes, from the arrays' `.npy` files.
pub fn npz(arrays: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(vec![]));
    for (name, npy) in arrays {
        archive.start_file(format!("{name}.npy"), SimpleFileOptions::default()).unwrap();
        archive.write_all(npy).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn tif<C: ColorType>(compression: tiff::encoder::Compression, values: &[C::Inner]) -> Vec<u8>
where
    [C::Inner]: TiffValue,
{
    let mut bytes = Cursor::new(vec![]);
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap().with_compression(compression);
    encoder.write_image::<C>(SIZE[0] as u32, SIZE[1] as u32, values).unwrap();
    bytes.into_inner()
}

/// A header that ends in `-1.0` gets little-endian values.
pub fn pfm(header: &str, values: &[f32]) -> Vec<u8> {
    let to_bytes = if header.contains("-1.0") { f32::to_le_bytes } else { f32::to_be_bytes };
    let from_the_bottom = values.rchunks(values.len() / SIZE[1]).flatten();
    header.bytes().chain(from_the_bottom.flat_map(|&value| to_bytes(value))).collect()
}

pub fn pgm(header: &str, values: &[u16]) -> Vec<u8> {
    header.bytes().chain(values.iter().flat_map(|value| value.to_be_bytes())).collect()
}

pub type Part = Layer<AnyChannels<FlatSamples>>;

pub fn part(encoding: Encoding, channels: Vec<(&str, FlatSamples)>) -> Part {
    let in_utf8 = |name: &str| Text::from_slice_unchecked(name.as_bytes());
    let channels = channels.into_iter().map(|(name, it)| AnyChannel::new(in_utf8(name), it));
    let channels = AnyChannels::sort(channels.collect());
    Layer::new((SIZE[0], SIZE[1]), LayerAttributes::default(), encoding, channels)
}

/// Its display window is `SIZE`, at the origin.
pub fn exr_of_parts(parts: Vec<Part>) -> Vec<u8> {
    exr_with_aspect(parts, 1.0)
}

pub fn exr_with_aspect(parts: Vec<Part>, pixel_aspect: f32) -> Vec<u8> {
    let attributes =
        ImageAttributes { pixel_aspect, ..ImageAttributes::with_size((SIZE[0], SIZE[1])) };
    let (mut bytes, image) = (vec![], Image::from_layers(attributes, parts));
    image.write().to_buffered(Cursor::new(&mut bytes)).unwrap();
    bytes
}

pub fn exr(encoding: Encoding, channels: Vec<(&str, FlatSamples)>) -> Vec<u8> {
    exr_of_parts(vec![part(encoding, channels)])
}
