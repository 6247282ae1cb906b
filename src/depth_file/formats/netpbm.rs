//! PGM and PFM, which share a header of four words: the kind, the width, the height and a number.
//!
//! The crates for them do not keep depth as it is. `image` stretches a PGM's numbers to fill 16
//! bits and has no PFM, and `zune-ppm` drops leading bytes of the data that look like spaces.

use std::io::{BufRead, Read, Seek};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use super::array::{Array, EIGHT_BITS, Element, interleaved};
use crate::depth_file::samples::checked_size;
use crate::input;

const DAMAGED: &str = "the PGM or PFM is damaged or cut off";
const LONGEST_WORD: usize = 64;

pub fn read(mut file: impl BufRead + Seek, file_len: u64) -> Result<Array> {
    let kind: String = word(&mut file)?;
    let size = checked_size(word(&mut file)?, word(&mut file)?)?;
    // In a PFM, its sign is the byte order. In a PGM, it is the largest value that is allowed.
    let number: f64 = word(&mut file)?;
    let (channels, element) = match kind.as_str() {
        "PF" => ("RGB", Element::Float(4)),
        "Pf" => ("Y", Element::Float(4)),
        _ => {
            ensure!(number > 255.0, EIGHT_BITS);
            ("Y", Element::Unsigned(2))
        }
    };
    let row_bytes = size[0] as usize * channels.len() * element.bytes();
    let len = row_bytes * size[1] as usize;
    let bytes_left = file_len - file.stream_position()?;
    // As text too, a sample takes two bytes, though the last may lack its space.
    ensure!(len as u64 <= bytes_left + 1, DAMAGED);

    let mut bytes = input::filled(0, len)?;
    if kind == "P2" {
        for sample in bytes.as_chunks_mut().0 {
            *sample = word::<u16>(&mut file)?.to_be_bytes();
        }
    } else {
        // One byte ends the header, or two where Windows wrote it as a line of text.
        file.seek_relative(-1)?;
        let mut ending = [0; 2];
        file.read_exact(&mut ending).context(DAMAGED)?;
        if ending != *b"\r\n" || bytes_left == len as u64 {
            file.seek_relative(-1)?;
        }
        let mut rows: Vec<&mut [u8]> = bytes.chunks_mut(row_bytes).collect();
        // A PFM has its bottom row first.
        if kind != "P5" {
            rows.reverse();
        }
        rows.into_iter().try_for_each(|row| file.read_exact(row)).context(DAMAGED)?;
    }
    let strides = interleaved(size, channels.len());
    Ok(Array { size, channels, strides, element, is_big_endian: number > 0.0, bytes })
}

/// The next word, past any spaces and comments. The one space after it is read too.
fn word<T: FromStr>(file: &mut impl BufRead) -> Result<T> {
    let (mut word, mut is_comment) = (String::new(), false);
    for byte in file.bytes() {
        let byte = byte?;
        is_comment = (is_comment || byte == b'#') && !b"\r\n".contains(&byte);
        if is_comment {
            continue;
        }
        if !byte.is_ascii_whitespace() {
            ensure!(word.len() < LONGEST_WORD, DAMAGED);
            word.push(byte.into());
        } else if !word.is_empty() {
            break;
        }
    }
    word.parse().ok().with_context(|| format!("{DAMAGED} ({word:?} is where a number should be)"))
}
