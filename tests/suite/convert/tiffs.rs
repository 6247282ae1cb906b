//! A TIFF's tiles, planes, pages and tags.

use std::io::Cursor;

use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::Gray32Float;
use tiff::encoder::compression::{CompressionAlgorithm, Lzw};
use tiff::tags::Tag;

use super::{PINHOLE, SINGLE, SIZE, assert_plane, assert_refused, convert, image, metres};

struct Page {
    size: [usize; 2],
    values: Vec<f32>,
    tag: (Tag, u16),
}

fn pages(pages: &[Page], no_data: &str) -> Vec<u8> {
    let mut bytes = Cursor::new(vec![]);
    let mut file = TiffEncoder::new(&mut bytes).unwrap();
    for Page { size, values, tag } in pages {
        let mut page = file.new_image::<Gray32Float>(size[0] as u32, size[1] as u32).unwrap();
        page.encoder().write_tag(tag.0, tag.1).unwrap();
        page.encoder().write_tag(Tag::GdalNodata, no_data).unwrap();
        page.write_data(values).unwrap();
    }
    bytes.into_inner()
}

#[test]
fn every_orientation_is_turned_upright() {
    let ([width, height], upright) = (SIZE, metres());
    for orientation in 1..=8 {
        // TIFF 6.0 says which side of the picture the first row is, and which the first column.
        let seen_at = |column: usize, row: usize| match orientation {
            1 => (column, row),
            2 => (width - 1 - column, row),
            3 => (width - 1 - column, height - 1 - row),
            4 => (column, height - 1 - row),
            5 => (row, column),
            6 => (width - 1 - row, column),
            7 => (width - 1 - row, height - 1 - column),
            _ => (row, height - 1 - column),
        };
        let size = if orientation < 5 { SIZE } else { [height, width] };
        let places = (0..upright.len()).map(|at| seen_at(at % size[0], at / size[0]));
        let values = places.map(|(x, y)| upright[y * width + x]).collect();
        let file = pages(&[Page { size, values, tag: (Tag::Orientation, orientation) }], "nan");
        assert_plane(&file, &format!("{PINHOLE} --linear"), SINGLE);
    }
}

#[test]
fn a_thumbnail_and_no_data_are_left_out_and_a_second_image_needs_a_choice() {
    let page = |size, values, kind| Page { size, values, tag: (Tag::NewSubfileType, kind) };
    let depth = || page(SIZE, image(9999.0, |z| z as f32), 0);
    let flags = format!("{PINHOLE} --linear");
    assert_plane(&pages(&[page([2, 2], vec![1.0; 4], 1), depth()], "9999"), &flags, SINGLE);
    let two = pages(&[page(SIZE, image(1.0, |_| 1.0), 0), depth()], "9999");
    assert_refused(&two, &flags, 1, "several images");
    assert_plane(&two, &format!("{flags} --channel 1"), SINGLE);
}

/// 16-bit planes in LZW tiles. Long runs make a tile's last code stand for more than a row.
#[test]
fn planes_of_lzw_tiles_that_overhang_the_image() {
    let value = |plane: u32, x: u32, y: u32| (1000 * plane + x / 24 + y / 40 + 1) as u16;
    for (planes, tile) in [(1, 16), (1, 32), (3, 32)] {
        let ([width, height], mut bytes) = ([70_u32, 50], Cursor::new(vec![]));
        let mut file = TiffEncoder::new(&mut bytes).unwrap();
        let mut directory = file.image_directory().unwrap();
        let (mut offsets, mut lengths) = (vec![], vec![]);
        let (across, down) = (width.div_ceil(tile), height.div_ceil(tile));
        for index in 0..planes * across * down {
            let (left, top) = (index % across * tile, index / across % down * tile);
            let at = |at: u32| value(index / (across * down), left + at % tile, top + at / tile);
            let (values, mut packed) = (Vec::from_iter((0..tile * tile).map(at)), vec![]);
            Lzw.write_to(&mut packed, bytemuck::cast_slice(&values)).unwrap();
            offsets.push(directory.write_data(&packed[..]).unwrap() as u32);
            lengths.push(packed.len() as u32);
        }
        for (tag, numbers) in [
            (Tag::ImageWidth, vec![width]),
            (Tag::ImageLength, vec![height]),
            (Tag::TileWidth, vec![tile]),
            (Tag::TileLength, vec![tile]),
            (Tag::TileOffsets, offsets),
            (Tag::TileByteCounts, lengths),
        ] {
            directory.write_tag(tag, &numbers[..]).unwrap();
        }
        for (tag, number) in [
            (Tag::BitsPerSample, 16),
            (Tag::Compression, 5),
            (Tag::PhotometricInterpretation, if planes == 1 { 1 } else { 2 }),
            (Tag::SamplesPerPixel, planes as u16),
            (Tag::PlanarConfiguration, 2),
        ] {
            directory.write_tag(tag, number).unwrap();
        }
        directory.finish().unwrap();
        let channel = if planes == 1 { "Y" } else { "B" };
        let frame = convert(bytes.get_ref(), &format!("--ortho 1 --linear --channel {channel}"));
        for pixel @ [x, y] in frame.pixels() {
            assert!((frame.position(pixel).z + f64::from(value(planes - 1, x, y))).abs() < 0.01);
        }
    }
}
