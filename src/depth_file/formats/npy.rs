//! A NumPy array of shape (height, width), with or without axes for batch and channel.

use std::io::{BufRead, Read};

use anyhow::{Context, Result, bail, ensure};

use super::array::{Array, Element, MOST_CHANNELS};
use crate::depth_file::samples::checked_size;
use crate::input;

pub fn read(mut file: impl BufRead, file_len: u64) -> Result<Array> {
    let (dtype, is_fortran, shape) =
        header(&mut file).context("its header is damaged or cut off")?;
    ensure!(!dtype.starts_with('['), "it holds records, not plain numbers");
    let element = match dtype.trim_start_matches(['<', '>', '|', '=']).as_bytes() {
        [b'f', bytes @ (b'2' | b'4' | b'8')] => Element::Float((bytes - b'0').into()),
        [b'u', bytes @ (b'1' | b'2' | b'4' | b'8')] => Element::Unsigned((bytes - b'0').into()),
        [b'i', bytes @ (b'1' | b'2' | b'4' | b'8')] => Element::Signed((bytes - b'0').into()),
        _ => bail!("its type is {dtype}; save it as float32 or uint16"),
    };

    // Axes of length 1 go, as far as an image's two remain.
    let mut axes = shape.clone();
    while let Some(unit) = axes.iter().rposition(|&len| len == 1).filter(|_| axes.len() > 2) {
        axes.remove(unit);
    }
    let [rows, columns, channels] = match axes[..] {
        [_, _] => [0, 1, 2],
        [_, _, last] if last <= MOST_CHANNELS => [0, 1, 2],
        [first, _, _] if first <= MOST_CHANNELS => [1, 2, 0],
        _ => bail!("its shape is {shape:?}; save one image, of shape (height, width)"),
    };
    axes.resize(3, 1);
    let size = checked_size(axes[columns] as u64, (axes[rows] * axes[channels].min(1)) as u64)?;
    let stride = |axis| if is_fortran { &axes[..axis] } else { &axes[axis + 1..] }.iter().product();

    let len = axes.iter().product::<usize>() * element.bytes();
    ensure!(len as u64 <= file_len, "the file is cut off");
    let mut bytes = input::filled(0, len)?;
    file.read_exact(&mut bytes).context("the file is cut off")?;
    let (strides, is_big_endian) = ([columns, rows, channels].map(stride), dtype.starts_with('>'));
    Ok(Array { size, channels: &"0123"[..axes[channels]], strides, element, is_big_endian, bytes })
}

/// The type, the order and the shape, from a dictionary such as
/// `{'descr': '<f4', 'fortran_order': False, 'shape': (480, 640), }`.
fn header(file: &mut impl Read) -> Option<(String, bool, Vec<usize>)> {
    let (mut magic_and_version, mut len, mut text) = ([0; 8], [0; 4], vec![]);
    file.read_exact(&mut magic_and_version).ok()?;
    file.read_exact(&mut len[..if magic_and_version[6] == 1 { 2 } else { 4 }]).ok()?;
    file.take(u32::from_le_bytes(len).min(1 << 16).into()).read_to_end(&mut text).ok()?;
    let text = String::from_utf8_lossy(&text).replace([' ', '\'', '"'], "");
    let value = |key: &str| Some(text.split_once(key)?.1);
    let word = |key: &str| value(key)?.split([',', '}']).next();
    let shape = value("shape:(")?.split_once(')')?.0.split_terminator(',');
    // Python 2 ends a long integer in L.
    let shape = shape.map(|len| len.trim_end_matches('L').parse().ok()).collect::<Option<_>>()?;
    Some((word("descr:")?.to_owned(), word("fortran_order:")?.to_lowercase().parse().ok()?, shape))
}
