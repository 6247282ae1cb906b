//! `unproject convert`, on depth images that the tests write.

mod cameras;
mod encodings;
mod formats;
mod meanings;
mod noise;
mod outputs;
mod refusals;
mod round_trip;
mod tiffs;
mod writers;

use std::fs;

use glam::{DVec3, dvec3};

use crate::support::command::{Run, quoted, run};
use crate::support::degrees_between;
use crate::support::frame::Frame;

const SIZE: [usize; 2] = [21, 13];
/// Off centre, and with pixels that are not square.
const PINHOLE: &str = "--intrinsics 20,24,9,7.5 --intrinsics-size 21x13";
const NORMAL: DVec3 = dvec3(0.36, 0.48, 0.8);

/// Where a pixel's ray through `PINHOLE` meets a tilted plane. `None` in a hole.
fn point([x, y]: [u32; 2]) -> Option<DVec3> {
    let ray = dvec3((f64::from(x) - 9.0) / 20.0, (7.5 - f64::from(y)) / 24.0, -1.0);
    let is_hole = (4..7).contains(&x) && (3..5).contains(&y);
    (!is_hole).then(|| ray * -3.0 / ray.dot(NORMAL))
}

/// An image of that plane, by rows from the top.
fn image<T: Copy>(hole: T, from_eye_depth: impl Fn(f64) -> T) -> Vec<T> {
    let pixels = (0..SIZE[1] as u32).flat_map(|y| (0..SIZE[0] as u32).map(move |x| [x, y]));
    pixels.map(|pixel| point(pixel).map_or(hole, |point| from_eye_depth(-point.z))).collect()
}

fn metres() -> Vec<f32> {
    image(0.0, |z| z as f32)
}

fn millimetres() -> Vec<u16> {
    image(0, |z| (z * 1000.0).round() as u16)
}

/// The file has no extension: its contents decide the format.
fn attempt(contents: &[u8], flags: &str) -> (Run, Option<Frame>) {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] = ["my depth", "out.exr"].map(|name| folder.path().join(name));
    fs::write(&input, contents).unwrap();
    fs::write(&output, "earlier").unwrap();
    let run = run(&format!("convert {} -o {} {flags}", quoted(&input), quoted(&output)));
    let is_untouched = fs::read(&output).unwrap() == b"earlier";
    (run, (!is_untouched).then(|| Frame::open(&output)))
}

fn floats(values: &[f32]) -> Vec<u8> {
    writers::npy("<f4", writers::ROWS_BY_COLUMNS, values)
}

/// The line in which a run says what it understood.
#[track_caller]
fn summary(contents: &[u8], flags: &str) -> String {
    let said = attempt(contents, flags).0.succeeded().stderr;
    said.lines().find(|line| line.starts_with("read as")).unwrap().to_owned()
}

/// Returns the message.
#[track_caller]
fn assert_refused(contents: &[u8], flags: &str, status: i32, cause: &str) -> String {
    let (run, written) = attempt(contents, flags);
    run.refused(status, cause);
    let names_the_file = status == 2 || run.stderr.contains("my depth");
    assert!(written.is_none() && names_the_file, "{}", run.stderr);
    run.stderr
}

#[track_caller]
fn convert(contents: &[u8], flags: &str) -> Frame {
    let (run, frame) = attempt(contents, flags);
    run.succeeded();
    frame.unwrap()
}

/// How far an eye depth may be off: half a step of the file's numbers, and a little for f32.
const SINGLE: f64 = 2e-6;
const HALF: f64 = 2e-3;
const MILLIMETRE: f64 = 5.1e-4;

/// The file converts to the plane, with its hole.
#[track_caller]
fn assert_plane(contents: &[u8], flags: &str, depth_error: f64) {
    let frame = convert(contents, &format!("--normals extrapolate {flags}"));
    assert_eq!(frame.size.map(|side| side as usize), SIZE);
    for pixel in frame.pixels() {
        assert_eq!(frame.is_sky(pixel), point(pixel).is_none(), "{flags}: {pixel:?}");
        let Some(point) = point(pixel) else { continue };
        // No ray is longer than 1.2 eye depths, and no pixel is narrower than 0.11 units.
        let miss = frame.position(pixel).distance(point);
        assert!(miss < 1.2 * depth_error, "{flags}: {pixel:?} is {miss} away");
        let degrees = degrees_between(frame.normal(pixel), NORMAL);
        assert!(degrees.to_radians() < 3.0 * depth_error / 0.11, "{flags}: {pixel:?}: {degrees}°");
    }
}
