//! A NumPy array of shape (height, width), with or without axes for batch and channel.

use std::io::{BufRead, Read};

use anyhow::{Context, Result, bail, ensure};
use npyz::{DType, Endianness, NpyHeader, TypeChar};

use super::array::{Array, Element, MOST_CHANNELS};
use crate::depth_file::samples::checked_size;
use crate::input;

pub fn read(mut file: impl BufRead, file_len: u64) -> Result<Array> {
    let header = header(&mut file)?;
    let DType::Plain(dtype) = header.dtype() else { bail!("it holds records, not plain numbers") };
    let element = match (dtype.type_char(), dtype.size_field() as usize) {
        (TypeChar::Float, bytes @ (2 | 4 | 8)) => Element::Float(bytes),
        (TypeChar::Uint, bytes @ (1 | 2 | 4 | 8)) => Element::Unsigned(bytes),
        (TypeChar::Int, bytes @ (1 | 2 | 4 | 8)) => Element::Signed(bytes),
        _ => bail!("its type is {dtype}; save it as float32 or uint16"),
    };

    // (length, stride) of each axis. Those of length 1 go, as far as an image's two remain.
    let mut axes: Vec<_> =
        header.shape().iter().copied().zip(header.strides().iter().copied()).collect();
    while let Some(unit) = axes.iter().rposition(|axis| axis.0 == 1).filter(|_| axes.len() > 2) {
        axes.remove(unit);
    }
    let are_channels = |axis: (u64, u64)| axis.0 <= MOST_CHANNELS as u64;
    let [rows, columns, channels] = match axes[..] {
        [rows, columns] => [rows, columns, (1, 0)],
        [rows, columns, channels] if are_channels(channels) => [rows, columns, channels],
        [channels, rows, columns] if are_channels(channels) => [rows, columns, channels],
        _ => bail!("its shape is {:?}; save one image, of shape (height, width)", header.shape()),
    };
    let size = checked_size(columns.0, rows.0 * channels.0.min(1))?;

    let len = header.len() as usize * element.bytes();
    ensure!(len as u64 <= file_len, "the file is cut off");
    let mut bytes = input::filled(0, len)?;
    file.read_exact(&mut bytes).context("the file is cut off")?;
    Ok(Array {
        size,
        channels: &"0123"[..channels.0 as usize],
        strides: [columns, rows, channels].map(|axis| axis.1 as usize),
        element,
        is_big_endian: dtype.endianness() == Endianness::Big,
        bytes,
    })
}

/// npyz allocates whatever length the header claims, recurses on its brackets and multiplies its
/// numbers unchecked. An image's header is one short line, so anything else stops here.
fn header(file: &mut impl BufRead) -> Result<NpyHeader> {
    const DAMAGED: &str = "its .npy header is damaged or cut off";
    let mut line = vec![0; 10];
    file.read_exact(&mut line).context(DAMAGED)?;
    file.take(4096).read_until(b'\n', &mut line)?;
    let count = |test: fn(&u8) -> bool| line[10..].iter().filter(|byte| test(byte)).count();
    ensure!(count(|byte| b"([{".contains(byte)) <= 2, "it holds records, not plain numbers");
    ensure!(count(u8::is_ascii_digit) < 20, "its shape is over the limit for an image");
    // From version 2 on, the length has two more bytes.
    ensure!(line[6] == 1 || line[10..].starts_with(&[0, 0]), DAMAGED);
    NpyHeader::from_reader(line.as_slice()).ok().context(DAMAGED)
}
