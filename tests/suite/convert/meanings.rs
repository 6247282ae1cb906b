//! Stored and linear depth, their holes and their noise floor.

use glam::{DVec3, dvec3};
use image::ExtendedColorType::L16;

use super::writers::{ROWS_BY_COLUMNS, npy, png};
use super::{PINHOLE, SINGLE, SIZE, assert_plane, convert, floats, image, metres, point};
use crate::support::degrees_between;

/// From a near plane at 2 to a far plane at 10.
pub fn standard(eye_depth: f64) -> f64 {
    10.0 * (eye_depth - 2.0) / (8.0 * eye_depth)
}

#[test]
fn stored_depth_in_either_direction() {
    let reversed = floats(&image(0.0, |z| (0.5 / z) as f32));
    assert_plane(&reversed, &format!("{PINHOLE} --near 0.5 --far inf --depth reversed"), SINGLE);
    let flags = format!("{PINHOLE} --near 2 --far 10 --depth standard");
    assert_plane(&floats(&image(f32::NAN, |z| standard(z) as f32)), &flags, SINGLE);
}

#[test]
fn stored_depth_as_the_integers_of_an_attachment() {
    let flags = format!("{PINHOLE} --near 2 --far 10 --depth standard");
    let d16 = image(u16::MAX, |z| (standard(z) * 65_535.0).round() as u16);
    assert_plane(&png(L16, &d16), &flags, 2e-4);
    let d24 = image(0xff_ffff, |z| (standard(z) * 16_777_215.0).round() as u32);
    assert_plane(
        &npy("<u4", ROWS_BY_COLUMNS, &d24),
        &(flags + " --depth-format d24"),
        2.0 * SINGLE,
    );
}

#[test]
fn every_mark_of_a_hole_in_linear_depth() {
    let marks = [0.0, -0.0, -1.0, f32::NAN, f32::INFINITY, f32::MAX];
    let mut values = metres();
    values.iter_mut().filter(|z| **z == 0.0).zip(marks).for_each(|(z, mark)| *z = mark);
    assert_plane(&floats(&values), &format!("{PINHOLE} --linear"), SINGLE);
    let sky_at_far = floats(&image(99.9, |z| z as f32));
    assert_plane(&sky_at_far, &format!("{PINHOLE} --linear --far 99.9"), SINGLE);
    assert_plane(&floats(&image(0.0, |z| -z as f32)), &format!("{PINHOLE} --scale -1"), SINGLE);
}

#[test]
fn orthographic_linear_depth_from_a_camera_that_is_placed() {
    // The slope y = x / 4, from 10 above it, a unit to the pixel.
    let x_of = |column: usize| column as f64 - 10.0;
    let depths = (0..SIZE[0] * SIZE[1]).map(|at| (10.0 - x_of(at % SIZE[0]) / 4.0) as f32);
    let flags = "--linear --ortho 13 --eye 0,10,100 --target 0,0,100";
    let frame = convert(&floats(&Vec::from_iter(depths)), flags);
    for pixel @ [column, row] in frame.pixels() {
        let x = x_of(column as usize);
        let expected = dvec3(x, x / 4.0, 94.0 + f64::from(row));
        assert!(frame.position(pixel).distance(expected) < 1e-4, "{pixel:?}");
        assert!(degrees_between(frame.normal(pixel), dvec3(-1.0, 4.0, 0.0)) < 1e-3, "{pixel:?}");
    }
}

#[test]
fn the_camera_can_have_opencv_s_axes() {
    let frame =
        convert(&floats(&metres()), &format!("{PINHOLE} --linear --target 0,0,1 --up 0,-1,0"));
    let expected = point([20, 0]).unwrap() * dvec3(1.0, -1.0, -1.0);
    assert!(frame.position([20, 0]).distance(expected) < 1e-5);
}

#[test]
fn the_step_of_whole_numbers_is_the_noise_floor() {
    // A depth camera sees a plane at 3 m change by a millimetre or so a pixel. Three rounded depths
    // then often lie on a line by chance, which must not earn them all the weight.
    let camera = "--intrinsics 600,600,0,0 --intrinsics-size 21x13 --scale 0.001";
    let ray = |i: usize| dvec3((i % SIZE[0]) as f64, -((i / SIZE[0]) as f64), -600.0) / 600.0;
    let mut random = fastrand::Rng::with_seed(1);
    let mut tilt = || random.f64() - 0.5;
    let planes = [(); 6].map(|()| dvec3(tilt(), tilt(), 1.0).normalize());
    for normals in ["star", "refined"] {
        let total_degrees = |normal: DVec3, step: &str| -> f64 {
            let depth = |i: usize| (-3000.0 / ray(i).dot(normal)).round() as u16;
            let file = png(L16, &Vec::from_iter((0..SIZE[0] * SIZE[1]).map(depth)));
            let frame = convert(&file, &format!("{camera} --normals {normals} {step}"));
            frame.pixels().map(|it| degrees_between(frame.normal(it), normal)).sum()
        };
        let on_all = |step: &str| planes.map(|normal| total_degrees(normal, step));
        let (by_default, denied) = (on_all(""), on_all("--step 1e-9"));
        assert_eq!(by_default[0], total_degrees(planes[0], "--step 0.001"));
        let is_better = by_default.iter().sum::<f64>() < 0.9 * denied.iter().sum::<f64>();
        assert!(is_better, "{normals}: {by_default:?} and {denied:?}");
    }
}

#[test]
fn images_of_one_pixel_or_one_line() {
    for (shape, count) in [("(1, 1)", 1), ("(1, 5)", 5), ("(5, 1)", 5)] {
        for normals in ["quad", "refined", "wide"] {
            let frame = convert(
                &npy("<f4", shape, &vec![2f32; count]),
                &format!("--linear --fov 50 --normals {normals}"),
            );
            for pixel in frame.pixels() {
                assert!((frame.position(pixel).z + 2.0).abs() < 1e-5, "{shape} {normals}");
                assert!(frame.normal(pixel).dot(-frame.position(pixel)) > 0.0, "{shape} {normals}");
                assert!(frame.normal(pixel).is_normalized());
            }
        }
    }
}
