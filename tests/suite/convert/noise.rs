//! Depth cameras, simulated: the measured noise floor, and the estimator that it calls for.

use std::fs;

use fastrand::Rng;
use glam::{DMat3, DVec3, dvec3};

use super::writers::npy;
use super::{attempt, convert, summary};
use crate::support::command::quoted;
use crate::support::frame::{Frame, render};
use crate::support::{degrees_between, percentile};

const SIZE: [u32; 2] = [160, 120];
/// The middle of a Kinect's picture.
const CAMERA: &str = "--intrinsics 525,525,79.5,59.5";

/// A pixel's eye depth and normal.
type Scene = fn([u32; 2]) -> (f64, DVec3);

fn on_plane([x, y]: [u32; 2], depth_on_axis: f64, normal: DVec3) -> (f64, DVec3) {
    let ray = dvec3(f64::from(x) - 79.5, 59.5 - f64::from(y), -525.0) / 525.0;
    (-depth_on_axis * normal.z / ray.dot(normal), normal.normalize())
}

fn slope(pixel: [u32; 2]) -> (f64, DVec3) {
    on_plane(pixel, 2.0, dvec3(0.3, 0.5, 0.812))
}

/// A board half a metre before the slope, from an edge that no tile follows.
fn board(pixel: [u32; 2]) -> (f64, DVec3) {
    if past_edge(pixel) > 0.0 { on_plane(pixel, 1.5, dvec3(-0.5, 0.1, 0.8)) } else { slope(pixel) }
}

fn past_edge([x, y]: [u32; 2]) -> f64 {
    f64::from(x) - 67.3 - 0.2 * f64::from(y)
}

fn pixels() -> impl Iterator<Item = [u32; 2]> {
    (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| [x, y]))
}

fn file<T: bytemuck::Pod>(dtype: &str, mut value: impl FnMut([u32; 2]) -> T) -> Vec<u8> {
    npy(dtype, "(120, 160)", &Vec::from_iter(pixels().map(&mut value)))
}

fn in_millimetres(scene: Scene, mut camera: impl FnMut(f64) -> f64) -> Vec<u8> {
    file("<u2", |pixel| (1000.0 * camera(scene(pixel).0)).round() as u16)
}

/// Whole steps of disparity, as a Kinect has them: 11 mm at 2 m.
fn structured_light(eye_depth: f64) -> f64 {
    348.0 / (348.0 / eye_depth).round()
}

/// A random error of 0.2%, and no reading in one pixel of 30.
fn time_of_flight() -> impl FnMut(f64) -> f64 {
    let mut random = Rng::with_seed(3);
    move |eye_depth| {
        let gaussian = (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
        if random.u8(..30) == 0 { 0.0 } else { eye_depth * (1.0 + 0.002 * gaussian) }
    }
}

/// Stereo matching: an error of 4 mm that changes smoothly, over some five pixels.
fn stereo() -> impl FnMut(f64) -> f64 {
    let mut random = Rng::with_seed(4);
    let white = Vec::from_iter((0..200 * 200).map(|_| random.f64() - 0.5));
    let mut pixels = pixels();
    move |eye_depth| {
        let [x, y] = pixels.next().unwrap().map(|it| it as usize);
        let tent = |i: usize| 4.0 - i.abs_diff(3) as f64;
        let taps =
            (0..49).map(|i| tent(i % 7) * tent(i / 7) * white[(y + i / 7) * 200 + x + i % 7]);
        eye_depth + 0.004 * taps.sum::<f64>() * 12_f64.sqrt() / 44.0
    }
}

fn mean_degrees(frame: &Frame, scene: Scene, counts: impl Fn([u32; 2]) -> bool) -> f64 {
    let seen = Vec::from_iter(pixels().filter(|&pixel| counts(pixel) && !frame.is_sky(pixel)));
    let degrees = seen.iter().map(|&pixel| degrees_between(frame.normal(pixel), scene(pixel).1));
    degrees.sum::<f64>() / seen.len() as f64
}

/// The error with no estimator and no step named. It prints a row of convert.md.
fn by_default(name: &str, depth: &[u8], flags: &str, error: impl Fn(&Frame) -> f64) -> f64 {
    let [refined, default] =
        ["--normals refined", ""].map(|it| error(&convert(depth, &format!("{flags} {it}"))));
    println!("\n| {name} | {refined:.1} | {default:.2} |");
    default
}

fn off_the_slope(frame: &Frame) -> f64 {
    mean_degrees(frame, slope, |_| true)
}

fn median_confidence(frame: &Frame) -> f64 {
    percentile(pixels().map(|pixel| frame.value("confidence", pixel).into()), 50)
}

#[test]
fn wide_is_chosen_and_finds_the_plane_that_the_others_doubt() {
    let flags = format!("{CAMERA} --scale 0.001");
    for (name, depth) in [
        ("Structured light, in steps of 11 mm", in_millimetres(slope, structured_light)),
        ("Time of flight, with an error of 0.2%", in_millimetres(slope, time_of_flight())),
    ] {
        assert!(by_default(name, &depth, &flags, off_the_slope) < 0.5);
        for normals in ["star", "refined"] {
            let frame = convert(&depth, &format!("{flags} --normals {normals}"));
            assert!(off_the_slope(&frame) > 5.0);
            assert!(median_confidence(&frame) < 0.1, "{normals}");
        }
        let (run, wide) = attempt(&depth, &flags);
        assert!(run.succeeded().stderr.contains("normals by wide"));
        assert!(median_confidence(&wide.unwrap()) > 0.9);
    }
}

#[test]
fn noise_that_is_smooth_between_neighbours_is_found() {
    let (depth, flags) = (in_millimetres(slope, stereo()), format!("{CAMERA} --scale 0.001"));
    assert!(summary(&depth, &flags).ends_with("by wide"));
    assert!(by_default("Stereo, with smooth waves of 4 mm", &depth, &flags, off_the_slope) < 3.0);
    assert!(off_the_slope(&convert(&depth, &format!("{flags} --normals refined"))) > 15.0);
}

#[test]
fn sparse_depth_needs_no_option() {
    let mut random = Rng::with_seed(5);
    let clean = file("<f4", |pixel| if random.bool() { board(pixel).0 as f32 } else { 0.0 });
    let mut lidar = |share: f64| {
        let mut sensor = time_of_flight();
        file("<f4", |pixel @ [x, y]| {
            let is_swept = (y + x / 30) % 3 == 0 && random.f64() < 3.0 * share;
            if is_swept { sensor(slope(pixel).0) as f32 } else { 0.0 }
        })
    };
    for (name, depth, scene, most) in [
        ("Clean, with half the pixels missing", clean, board as Scene, 0.1),
        ("LiDAR sweeps, 17% filled", lidar(0.17), slope, 1.0),
        ("LiDAR sweeps, 5% filled", lidar(0.05), slope, 1.0),
    ] {
        let error = |frame: &Frame| mean_degrees(frame, scene, |_| true);
        assert!(by_default(name, &depth, &format!("{CAMERA} --linear"), error) < most);
    }
}

#[test]
fn enlarged_depth_needs_no_option() {
    let mut sensor = time_of_flight();
    let errors =
        Vec::from_iter((0..42 * 32).map(|_| sensor(1.0)).map(|it| if it > 0.0 { it } else { 1.0 }));
    let bilinear = file("<f4", |pixel @ [x, y]| {
        let tap = |[right, down]: [u32; 2]| {
            let weight =
                |at: u32, side: u32| f64::from(if side == 0 { 4 - at % 4 } else { at % 4 }) / 4.0;
            errors[((y / 4 + down) * 42 + x / 4 + right) as usize]
                * weight(x, right)
                * weight(y, down)
        };
        (slope(pixel).0 * [[0, 0], [1, 0], [0, 1], [1, 1]].map(tap).iter().sum::<f64>()) as f32
    });
    let repeated = [1.5, 2.0, 4.0].map(|factor| {
        let source = |at: u32| ((f64::from(at) / factor).floor() + 0.5) * factor - 0.5;
        let ray = |[x, y]: [u32; 2]| dvec3(source(x) - 79.5, 59.5 - source(y), -525.0) / 525.0;
        let depth = |pixel| (-2.0 * 0.812 / ray(pixel).dot(dvec3(0.3, 0.5, 0.812))) as f32;
        (format!("Enlarged {factor} times, by repeating pixels"), file("<f4", depth))
    });
    let bilinear = ("Time of flight, enlarged 4 times by a bilinear filter".into(), bilinear);
    for (name, depth) in repeated.into_iter().chain([bilinear]) {
        assert!(by_default(&name, &depth, &format!("{CAMERA} --linear"), off_the_slope) < 1.0);
    }
}

#[test]
fn wide_keeps_an_edge() {
    for depth in [in_millimetres(board, structured_light), in_millimetres(board, time_of_flight())]
    {
        let frame = convert(&depth, &format!("{CAMERA} --scale 0.001 --normals wide"));
        // The two planes are 53 degrees apart, and a fit across the edge would be 90 off.
        let beside = mean_degrees(&frame, board, |pixel| past_edge(pixel).abs() < 2.0);
        let everywhere = mean_degrees(&frame, board, |_| true);
        assert!(beside < 4.0 && everywhere < 0.7, "{beside}, {everywhere}");
    }
}

#[test]
fn steps_are_found_in_floats_too_and_step_overrides_them() {
    let centimetres = file("<f4", |pixel| ((100.0 * slope(pixel).0).round() / 100.0) as f32);
    let disparity = file("<f4", |pixel| (200.0 / slope(pixel).0).round() as f32);
    for (depth, meaning, step) in
        [(centimetres, "--linear", 0.01), (disparity, "--encoding inverse --scale 200", 1.0)]
    {
        let degrees =
            |step: &str| off_the_slope(&convert(&depth, &format!("{CAMERA} {meaning} {step}")));
        let all = [degrees(""), degrees(&format!("--step {step}")), degrees("--step 1e-9")];
        assert!(all[0] < 0.5 && all[1] < 0.5 && all[2] > 10.0, "{meaning}: {all:?}");
    }
}

#[test]
fn clean_depth_is_not_taken_for_noise() {
    // Its rows are evenly spaced levels, like the treads of a staircase.
    let floor = |pixel| on_plane(pixel, 2.0, dvec3(0.0, 0.8, 0.6)).0.min(2.1);
    let cards = |[x, y]: [u32; 2]| f64::from(2 + (x / 20 + y / 20) % 5);
    let waves =
        |[x, y]: [u32; 2]| 2.0 + 0.01 * (f64::from(x) / 9.0).sin() * (f64::from(y) / 7.0).cos();
    // A sky that is one distance throughout.
    let under_a_sky = |pixel @ [_, y]: [u32; 2]| if y < 50 { 1000.0 } else { waves(pixel) };
    for depth in [&floor, &cards, &waves, &under_a_sky] as [&dyn Fn([u32; 2]) -> f64; 4] {
        let said = summary(&file("<f4", |it| depth(it) as f32), &format!("{CAMERA} --linear"));
        assert!(said.ends_with("by refined"), "{said}");
    }

    // Rounding is noise, and it hides how smooth the waves are. But they are not.
    let rounded_waves = file("<u2", |[x, y]| {
        (2000.0 + 30.0 * ((f64::from(x) / 7.0).sin() + (f64::from(y) / 7.0).cos())).round() as u16
    });
    let [measured, told] = ["", "--step 0.001"]
        .map(|it| convert(&rounded_waves, &format!("{CAMERA} --scale 0.001 {it}")));
    assert!(measured == told);
}

#[test]
fn in_a_depth_attachment_smooth_relief_is_shape_and_rounding_is_noise() {
    let flags = format!("{CAMERA} --near 0.1 --far inf --depth reversed");
    for period in [16.0, 40.0, 64.0] {
        let wave = |at: u32| (f64::from(at) * std::f64::consts::TAU / period).sin();
        let relief = |pixel @ [x, y]: [u32; 2]| slope(pixel).0 + 4e-4 * period * wave(x) * wave(y);
        let said = summary(&file("<f4", |pixel| (0.1 / relief(pixel)) as f32), &flags);
        assert!(said.ends_with("by refined"), "{period}: {said}");
    }
    for levels in [65535.0, 16383.0, 4095.0] {
        let rounded =
            file("<f4", |pixel| ((0.1 / slope(pixel).0 * levels).round() / levels) as f32);
        assert!(off_the_slope(&convert(&rounded, &flags)) < 0.5, "{levels}");
    }
}

#[test]
fn relief_above_the_noise_does_not_raise_the_floor() {
    let view = "--fov 50 --eye 1,3.6,7.2 --target 0,0.7,0";
    let truth = render(&format!("creases --size 640x480 {view} --near 0.001 --normals truth"));
    let mut sensor = time_of_flight();
    let read = |&depth: &f32| (0.001 / f64::from(depth) * sensor(2.0) / 2.0) as f32;
    let depth = npy("<f4", "(480, 640)", &Vec::from_iter(truth.channels["Z"].iter().map(read)));
    let [measured, told] = ["", "--step 0.032"].map(|step| {
        let frame = convert(&depth, &format!("{view} --linear {step}"));
        let seen = Vec::from_iter(frame.pixels().filter(|&pixel| !frame.is_sky(pixel)));
        let degrees = seen.iter().map(|&it| degrees_between(frame.normal(it), truth.normal(it)));
        degrees.sum::<f64>() / seen.len() as f64
    });
    assert!(measured < 1.4 * told, "{measured} against {told}");
}

/// Many small triangles and edges, as float32 distances.
fn assert_clean(scene: &str) {
    let rendered =
        render(&format!("{scene} --size 480x270 --fov 50 --near 0.001 --normals forward"));
    let distances = Vec::from_iter(rendered.channels["Z"].iter().map(|depth| 0.001 / depth));
    let said = summary(&npy("<f4", "(270, 480)", &distances), "--fov 50 --linear");
    assert!(said.ends_with("by refined"), "{scene}: {said}");
}

#[test]
fn fine_relief_is_not_taken_for_noise() {
    ["courtyard", "thin", "creases", "curves", "vista", "dense"].into_iter().for_each(assert_clean);
}

#[test]
#[ignore = "needs ../shared/models"]
fn the_public_models_are_not_taken_for_noise() {
    for model in fs::read_dir("../shared/models/real").unwrap() {
        assert_clean(&quoted(&model.unwrap().path()));
    }
}

#[test]
#[ignore = "needs ../shared/depth"]
fn the_floor_of_a_real_kinect_frame() {
    let depth = fs::read("../shared/depth/kinect-office.png").unwrap();
    let camera = "--scale 0.0002 --intrinsics 525,525,319.5,239.5 --target 0,0,1 --up 0,-1,0";
    let up = dvec3(-0.002, -0.8789, -0.477);
    let error = |frame: &Frame| {
        let is_floor = |&pixel @ [x, y]: &[u32; 2]| {
            x >= 200 && y >= 330 && (up.dot(frame.position(pixel)) + 1.7691).abs() < 0.02
        };
        degrees_from(up, frame, frame.pixels().filter(is_floor))
    };
    assert!(by_default("The floor in a real Kinect frame", &depth, camera, error) < 3.5);
}

#[test]
#[ignore = "needs ../shared/depth"]
fn the_table_of_a_real_stereo_frame() {
    let depth = fs::read("../shared/depth/stereo-table.exr").unwrap();
    let error = |frame: &Frame| {
        let table = frame.pixels().filter(|[x, y]| (50..650).contains(x) && (520..715).contains(y));
        let table = Vec::from_iter(table.filter(|&pixel| !frame.is_sky(pixel)));
        // The least-squares plane, as the n for which n . p = -1.
        let points = || table.iter().map(|&pixel| frame.position(pixel));
        let products: DMat3 = points().map(|p| DMat3::from_cols(p * p.x, p * p.y, p * p.z)).sum();
        let up = products.inverse() * -points().sum::<DVec3>();
        degrees_from(up.normalize(), frame, table.into_iter())
    };
    let camera = "--linear --intrinsics 921,921,642,359";
    assert!(by_default("The table in a real RealSense D435 frame", &depth, camera, error) < 1.5);
}

#[track_caller]
fn degrees_from(normal: DVec3, frame: &Frame, pixels: impl Iterator<Item = [u32; 2]>) -> f64 {
    let degrees = Vec::from_iter(pixels.map(|pixel| degrees_between(frame.normal(pixel), normal)));
    assert!(degrees.len() > 10_000, "{} pixels", degrees.len());
    degrees.iter().sum::<f64>() / degrees.len() as f64
}
