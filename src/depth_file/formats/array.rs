//! An image as plain numbers in memory, which is what every format but OpenEXR decodes to.

use anyhow::{Result, ensure};
use exr::prelude::f16;

use super::channels;
use crate::depth_file::samples::{Precision, Samples};
use crate::input;

pub const MOST_CHANNELS: usize = 4;

pub const EIGHT_BITS: &str = "it has only 8 bits a sample, too few for depth; \
    export the depth itself as a float .exr or .npy, or as a 16-bit .png \
    (with --scale, if it holds distances)";

pub struct Array {
    pub size: [u32; 2],
    /// One letter or digit for each channel.
    pub channels: &'static str,
    /// How many elements it is to the next column, to the next row and to the next channel.
    pub strides: [usize; 3],
    pub element: Element,
    pub is_big_endian: bool,
    pub bytes: Vec<u8>,
}

/// A type of number, with its size in bytes.
#[derive(Clone, Copy)]
pub enum Element {
    Unsigned(usize),
    Signed(usize),
    Float(usize),
}

pub const HOST_IS_BIG_ENDIAN: bool = cfg!(target_endian = "big");

/// The strides of an image that is stored row by row, with each pixel's channels side by side.
pub fn interleaved(size: [u32; 2], channels: usize) -> [usize; 3] {
    [channels, channels * size[0] as usize, 1]
}

impl Array {
    pub fn samples(&self, wanted: Option<&str>) -> Result<Samples> {
        let names: Vec<String> = self.channels.chars().map(String::from).collect();
        if self.element.bytes() == 1 {
            ensure!(names.len() >= 3, EIGHT_BITS);
            ensure!(
                wanted.is_some_and(channels::is_packed),
                "{EIGHT_BITS}, or pass --channel RGB or BGR if the colours are the three bytes of \
                 one number, lowest first"
            );
        }
        channels::select(&names, wanted, |channel| self.channel(channel))
    }

    fn channel(&self, channel: usize) -> Result<Samples> {
        let [width, height] = self.size.map(|side| side as usize);
        let [per_column, per_row, per_channel] = self.strides;
        let mut values = input::room_for(width * height)?;
        for row in 0..height {
            let first = channel * per_channel + row * per_row;
            values.extend((0..width).map(|column| self.number(first + column * per_column)));
        }
        Ok(Samples {
            size: self.size,
            values,
            precision: self.element.precision(),
            pixel_aspect: 1.0,
        })
    }

    fn number(&self, index: usize) -> f32 {
        let len = self.element.bytes();
        let bytes = self.bytes[index * len..][..len].iter();
        let append = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        let bits = if self.is_big_endian { bytes.fold(0, append) } else { bytes.rfold(0, append) };
        match self.element {
            Element::Unsigned(_) => bits as f32,
            // Shifted to the top and back, which extends the sign.
            Element::Signed(_) => ((bits << (64 - 8 * len)) as i64 >> (64 - 8 * len)) as f32,
            Element::Float(2) => f16::from_bits(bits as u16).to_f32(),
            Element::Float(4) => f32::from_bits(bits as u32),
            Element::Float(_) => f64::from_bits(bits) as f32,
        }
    }
}

impl Element {
    pub fn bytes(self) -> usize {
        let (Self::Unsigned(bytes) | Self::Signed(bytes) | Self::Float(bytes)) = self;
        bytes
    }

    fn precision(self) -> Precision {
        match self {
            Self::Float(2) => Precision::HALF,
            Self::Float(_) => Precision::SINGLE,
            Self::Unsigned(bytes) => Precision::Integer { bits: 8 * bytes as u32 },
            Self::Signed(bytes) => Precision::Integer { bits: 8 * bytes as u32 - 1 },
        }
    }
}
