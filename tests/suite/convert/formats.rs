//! One plane, saved in every way: each file must give it back.

use exr::prelude::FlatSamples::{F16, F32, U32};
use exr::prelude::{Encoding, Vec2, f16};
use image::ExtendedColorType::{L16, Rgb16};
use tiff::encoder::colortype::{Gray16, Gray32Float, Gray64Float, GrayI32, RGB32Float};
use tiff::encoder::{Compression, DeflateLevel};

use super::writers::{ROWS_BY_COLUMNS, exr, exr_of_parts, npy, npy_in_order, npz, part};
use super::writers::{pfm, pgm, png, tif};
use super::{HALF, MILLIMETRE, PINHOLE, SINGLE, SIZE};
use super::{assert_plane, convert, floats, image, metres, millimetres};

#[track_caller]
fn assert_linear(contents: &[u8], flags: &str, depth_error: f64) {
    assert_plane(contents, &format!("{PINHOLE} --linear {flags}"), depth_error);
}

#[test]
fn npy_of_every_type() {
    let shape = ROWS_BY_COLUMNS;
    assert_linear(&npy("<f2", shape, &image(0, |z| f16::from_f64(z).to_bits())), "", HALF);
    assert_linear(&npy(">f4", shape, &metres()), "", SINGLE);
    assert_linear(&npy("<f8", shape, &image(0.0, |z| z)), "", SINGLE);
    assert_linear(&npy("<u2", shape, &millimetres()), "--scale 0.001", MILLIMETRE);
    let signed = image(-1, |z| (z * 1000.0).round() as i32);
    assert_linear(&npy("<i4", shape, &signed), "--scale 0.001", MILLIMETRE);
    assert_linear(&npy(">i8", shape, &image(0, |z| (z * 1e9) as i64)), "--scale 1e-9", SINGLE);
}

#[test]
fn npy_of_every_shape_and_order() {
    let (depth, ones) = (metres(), image(1.0, |_| 1.0));
    // The last is Python 2's.
    for shape in ["(13, 21, 1)", "(1, 1, 13, 21)", "(13L, 21L)"] {
        assert_linear(&npy("<f4", shape, &depth), "", SINGLE);
    }
    let by_columns: Vec<f32> =
        (0..SIZE[0]).flat_map(|x| depth[x..].iter().copied().step_by(SIZE[0])).collect();
    assert_linear(&npy_in_order("True", "<f4", ROWS_BY_COLUMNS, &by_columns), "", SINGLE);
    let rgbd: Vec<[f32; 4]> = depth.iter().map(|&z| [1.0, 1.0, 1.0, z]).collect();
    assert_linear(&npy("<f4", "(13, 21, 4)", &rgbd), "--channel 3", SINGLE);
    assert_linear(&npy("<f4", "(2, 13, 21)", &[ones, depth].concat()), "--channel 1", SINGLE);
}

#[test]
fn png_in_grey_or_colour() {
    assert_linear(&png(L16, &millimetres()), "--scale 0.001", MILLIMETRE);
    let green: Vec<[u16; 3]> = millimetres().into_iter().map(|z| [1, z, 2]).collect();
    assert_linear(&png(Rgb16, &green), "--scale 0.001 --channel g", MILLIMETRE);
}

#[test]
fn npz_with_one_array_or_several() {
    let (depth, other) = (floats(&metres()), npy("<f8", "(3, 3)", &[1.0; 9]));
    assert_linear(&npz(&[("arr_0", &depth)]), "", SINGLE);
    assert_linear(&npz(&[("K", &other), ("depth_scale", &other), ("depth", &depth)]), "", SINGLE);
    assert_linear(&npz(&[("depth", &other), ("range", &depth)]), "--channel range", SINGLE);
    let rgbd = npy("<f4", "(13, 21, 2)", &image([1.0, 0.0], |z| [1.0, z as f32]));
    assert_linear(&npz(&[("arr_0", &rgbd)]), "--channel 1", SINGLE);
}

#[test]
fn tif_of_every_type_and_compression() {
    let deflate = Compression::Deflate(DeflateLevel::Fast);
    assert_linear(&tif::<Gray32Float>(Compression::Uncompressed, &metres()), "", SINGLE);
    assert_linear(&tif::<Gray64Float>(deflate, &image(f64::NAN, |z| z)), "", SINGLE);
    assert_linear(&tif::<Gray16>(Compression::Lzw, &millimetres()), "--scale 0.001", MILLIMETRE);
    let signed = image(-9999, |z| (z * 1e8) as i32);
    assert_linear(&tif::<GrayI32>(Compression::Packbits, &signed), "--scale 1e-8", SINGLE);
    let blue = image([0.0; 3], |z| [1.0, 2.0, z as f32]);
    assert_linear(&tif::<RGB32Float>(deflate, blue.as_flattened()), "--channel B", SINGLE);
}

#[test]
fn pfm_and_pgm_with_every_kind_of_header() {
    for header in ["Pf\n21 13\n-1.0\n", "Pf 21\n13 0.5\n", "Pf\r\n21 13\r\n-1.0\r\n"] {
        assert_linear(&pfm(header, &metres()), "", SINGLE);
    }
    // The largest value that the header allows is no unit.
    for header in ["P5\n21 13\n65535\n", "P5\n# 1 2 3\n21 13 # size\n9000\n"] {
        assert_linear(&pgm(header, &millimetres()), "--scale 0.001", MILLIMETRE);
    }
    let words = Vec::from_iter(millimetres().iter().map(u16::to_string));
    let text = format!("P2\r# depth\r21 13 65535\n{}", words.join("\r\n"));
    assert_linear(text.as_bytes(), "--scale 0.001", MILLIMETRE);

    // The data may begin with bytes that look like a space or a comment.
    for first in [0x0a0a, 0x2320] {
        let frame = convert(&pgm("P5 2 1 65535\r", &[first, 1000]), "--linear --fov 50");
        assert!((frame.position([0, 0]).z + f64::from(first)).abs() < 0.01);
    }
}

#[test]
fn equal_colours_need_no_channel() {
    let zip = Encoding::SMALL_LOSSLESS;
    let depth = || F32(image(f32::NAN, |z| z as f32));
    let ones = || F32(image(1.0, |_| 1.0));
    let grey = vec![("R", depth()), ("G", depth()), ("B", depth()), ("A", ones())];
    assert_linear(&exr(zip, grey), "", SINGLE);
    let layers = vec![("Image.R", ones()), ("Depth.R", depth()), ("Depth.G", depth())];
    assert_linear(&exr(zip, [layers, vec![("Depth.B", depth())]].concat()), "", SINGLE);
    let grey = image([0.0; 3], |z| [z as f32; 3]);
    assert_linear(&pfm("PF\n21 13\n-1.0\n", grey.as_flattened()), "", SINGLE);
    let grey = Vec::from_iter(millimetres().into_iter().map(|z| [z; 3]));
    assert_linear(&png(Rgb16, &grey), "--scale 0.001", MILLIMETRE);
}

#[test]
fn renderdoc_has_depth_in_red_and_stencil_in_green() {
    for stencil in [0.0, 3.0 / 255.0, 128.0] {
        let constant = |value| F32(image(0.0, |_| value));
        let colours = vec![("R", F32(metres())), ("G", constant(stencil)), ("B", constant(0.0))];
        let file = exr(Encoding::UNCOMPRESSED, [colours, vec![("A", constant(1.0))]].concat());
        assert_linear(&file, "", SINGLE);
    }
}

#[test]
fn exr_of_every_type_and_encoding() {
    let half = F16(image(f16::ZERO, f16::from_f64));
    assert_linear(&exr(Encoding::SMALL_FAST_LOSSLESS, vec![("Y", half)]), "", HALF);
    assert_linear(&exr(Encoding::FAST_LOSSLESS, vec![("R", F32(metres()))]), "", SINGLE);
    let whole = U32(millimetres().into_iter().map(u32::from).collect());
    assert_linear(&exr(Encoding::UNCOMPRESSED, vec![("Z", whole)]), "--scale 0.001", MILLIMETRE);
}

#[test]
fn exr_with_other_channels_and_parts() {
    let (depth, other) = (|| F32(metres()), || F16(image(f16::ONE, |_| f16::ONE)));
    let zip = Encoding::SMALL_LOSSLESS;
    assert_linear(&exr(zip, vec![("R", other()), ("A", other()), ("Z", depth())]), "", SINGLE);
    assert_linear(&exr(zip, vec![("R", depth()), ("Z", other())]), "--channel R", SINGLE);
    let german = exr(zip, vec![("Höhe", depth()), ("Maske", other())]);
    assert_linear(&german, "--channel Höhe", SINGLE);
    let blender =
        vec![("View.Normal.Z", other()), ("View.Depth.Z", F32(image(1e10, |z| z as f32)))];
    assert_linear(&exr(zip, blender.clone()), "", SINGLE);
    let denoising = vec![("View.Denoising Depth.Z", other()), ("View.Mist.Z", other())];
    assert_linear(&exr(zip, [blender, denoising].concat()), "", SINGLE);

    let mut parts = vec![part(zip, vec![("R", other())]), part(zip, vec![("Z", depth())])];
    parts[0].attributes.layer_name = Some("beauty".into());
    parts[1].attributes.layer_name = Some("extras".into());
    assert_linear(&exr_of_parts(parts), "", SINGLE);
}

#[test]
fn what_an_exr_leaves_out_of_its_display_window_is_a_hole() {
    let mut cropped = part(Encoding::SMALL_LOSSLESS, vec![("Z", F32(image(2.0, |_| 2.0)))]);
    cropped.attributes.layer_position = Vec2(5, -3);
    let frame = convert(&exr_of_parts(vec![cropped]), "--linear --fov 50");
    for pixel @ [x, y] in frame.pixels() {
        assert_eq!(frame.is_sky(pixel), x < 5 || y >= 10, "{pixel:?}");
    }
}
