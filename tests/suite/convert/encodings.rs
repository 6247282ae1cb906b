//! The other ways to write a distance down, and the marks for no reading.

use exr::prelude::FlatSamples::{F16, F32};
use exr::prelude::{Encoding, f16};
use image::ExtendedColorType::{L16, Rgb8, Rgba8};

use super::meanings::standard;
use super::writers::{ROWS_BY_COLUMNS, exr, npy, png};
use super::{HALF, MILLIMETRE, PINHOLE, SINGLE, SIZE};
use super::{assert_plane, convert, floats, image, point};
use crate::support::percentile;

#[track_caller]
fn assert_encoded(contents: &[u8], flags: &str, depth_error: f64) {
    assert_plane(contents, &format!("{PINHOLE} {flags}"), depth_error);
}

#[test]
fn distance_along_each_ray() {
    let pixels = (0..SIZE[1] as u32).flat_map(|y| (0..SIZE[0] as u32).map(move |x| [x, y]));
    let radial = Vec::from_iter(pixels.map(|it| point(it).map_or(50.0, |it| it.length() as f32)));
    assert_encoded(&floats(&radial), "--encoding radial --far 50", SINGLE);

    // Parallel rays are all as long as the eye depth.
    let frame = convert(&floats(&image(2.0, |_| 2.0)), "--encoding radial --ortho 3");
    assert!(frame.pixels().all(|pixel| (frame.position(pixel).z + 2.0).abs() < SINGLE));
}

#[test]
fn disparity() {
    let disparity = floats(&image(f32::INFINITY, |z| (40.0 / z) as f32));
    assert_encoded(&disparity, "--encoding inverse --scale 40", SINGLE);
    let in_256ths = png(L16, &image(0, |z| (256.0 * 400.0 / z).round() as u16));
    assert_encoded(&in_256ths, "--encoding inverse --scale 102400", 4e-4);
}

#[test]
fn an_offset_leaves_holes_as_they_are() {
    let range = floats(&image(0.0, |z| ((z - 0.5) / 9.5) as f32));
    assert_encoded(&range, "--scale 9.5 --offset 0.5", SINGLE);
    // Its far pixels are negative.
    let disparity = floats(&image(0.0, |z| (120.0 / z - 37.3) as f32));
    assert_encoded(&disparity, "--encoding inverse --scale 120 --offset 37.3", SINGLE);
}

#[test]
fn the_logarithms_of_webgpu_three_js_and_of_cesium() {
    let ratio = floats(&image(1.0, |z| ((z / 1.5).log2() / (100.0_f64 / 1.5).log2()) as f32));
    assert_encoded(&ratio, "--encoding log-ratio --near 1.5 --far 100", SINGLE);
    let offset = floats(&image(1.0, |z| ((z - 1.5 + 1.0).log2() / 99.5_f64.log2()) as f32));
    assert_encoded(&offset, "--encoding log-offset --near 1.5 --far 100", SINGLE);
}

#[test]
fn logarithmic_depth() {
    let log = |z: f64| (1.0 + z).log2() / 101_f64.log2();
    let in_floats = floats(&image(1.0, |z| log(z) as f32));
    assert_encoded(&in_floats, "--encoding log --far 100", SINGLE);
    let in_16_bits = png(L16, &image(u16::MAX, |z| (log(z) * 65_535.0).round() as u16));
    assert_encoded(&in_16_bits, "--encoding log --far 100", 4e-4);
    let matrix = super::cameras::opengl_matrix(1.0, 100.0).to_cols_array().map(|it| it.to_string());
    let flags = format!("--encoding log --ndc gl --ndc-y up --projection {}", matrix.join(","));
    assert_plane(&in_floats, &flags, SINGLE);
}

#[test]
fn three_bytes_of_a_colour() {
    let bytes = |number: f64| (number.round() as u32).to_le_bytes();
    let rgba = image([255; 4], |z| bytes(z / 1e-6));
    assert_encoded(&png(Rgba8, &rgba), "--channel RGB --scale 1e-6", SINGLE);
    let bgr = Vec::from_iter(rgba.iter().map(|&[low, middle, high, _]| [high, middle, low]));
    assert_encoded(&png(Rgb8, &bgr), "--channel bgr --scale 1e-6", SINGLE);
    assert_encoded(&npy("|u1", "(13, 21, 3)", &bgr), "--channel BGR --scale 1e-6", SINGLE);
    let stored = png(Rgba8, &image([255; 4], |z| bytes(standard(z) * 16_777_215.0)));
    assert_encoded(&stored, "--channel RGB --near 2 --far 10 --depth standard", 2.0 * SINGLE);
}

#[test]
fn the_largest_number_of_a_narrow_type_is_no_reading() {
    let millimetres = image(u16::MAX, |z| (z * 1000.0).round() as u16);
    assert_encoded(&png(L16, &millimetres), "--scale 0.001", MILLIMETRE);
    let halves = F16(image(f16::MAX, f16::from_f64));
    assert_encoded(&exr(Encoding::UNCOMPRESSED, vec![("Z", halves)]), "--linear", HALF);
    let signed = image(i16::MAX, |z| (z * 1000.0).round() as i16);
    assert_encoded(&npy("<i2", ROWS_BY_COLUMNS, &signed), "--scale 0.001", MILLIMETRE);
    assert_encoded(&floats(&image(65_504.0, |z| z as f32)), "--linear", SINGLE);

    // In a wider integer, or among greater floats, they are distances like any other.
    let integers = npy("<u4", ROWS_BY_COLUMNS, &image(65_535, |_| 65_504));
    for file in [integers, floats(&image(70_000.0, |_| 65_504.0))] {
        let wall = convert(&file, "--linear --fov 60");
        assert!(wall.pixels().all(|pixel| !wall.is_sky(pixel)));
    }
}

#[test]
fn half_floats_of_stored_depth_keep_their_own_step() {
    let depth = image(f16::ONE, |z| f16::from_f64(standard(z)));
    let widened = F32(depth.iter().map(|it| it.to_f32()).collect());
    let [halves, widened] =
        [F16(depth), widened].map(|it| exr(Encoding::UNCOMPRESSED, vec![("R", it)]));
    let flags = format!("{PINHOLE} --depth standard --near 2 --far 10 --normals star");

    let doubt = |file: &[u8], format: &str| {
        let frame = convert(file, &format!("{flags} --depth-format {format}"));
        percentile(frame.pixels().map(|it| 1.0 - f64::from(frame.value("confidence", it))), 50)
    };
    assert_eq!(doubt(&halves, "d24"), doubt(&halves, "d32"));
    assert!(doubt(&halves, "d24") > 3.0 * doubt(&widened, "d24"));
}
