//! On a lesser device each command gives lavapipe's own result, or names what the device lacks.

use std::fs;

use super::pretend::Device::{self, Apple, Bare, Least};
use crate::support::command::{Run, command, has_local_read, quoted, run};

const SMALL: &str = "creases --size 33x19";

/// The names in a table, from the message that refuses a wrong one.
pub fn names(flag: &str, before: &str, after: &str) -> Vec<String> {
    let message = run(&format!("render {flag} ? -o none.png")).stderr;
    let list = message.split_once(before).unwrap().1.split_once(after).unwrap().0;
    let names: Vec<String> = list.split(", ").map(str::to_owned).collect();
    assert!(names.len() > 5, "{message}");
    names
}

/// Holds the file from each device to lavapipe's, byte for byte, and gives the devices that wrote one.
#[track_caller]
fn compare(line: &str, extension: &str, devices: &[Device]) -> Vec<Device> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("result").with_extension(extension);
    let line = format!("{line} -o {}", quoted(&file));
    run(&line).succeeded();
    let expected = fs::read(&file).unwrap();
    let writes = |device: &Device| {
        let _ = fs::remove_file(&file);
        let has_worked = device.works_or_refuses(command(&line)).is_some();
        let is_right = fs::read(&file).ok().as_ref() == has_worked.then_some(&expected);
        assert!(is_right, "{device:?}: {line}");
        has_worked
    };
    devices.iter().copied().filter(writes).collect()
}

#[track_caller]
fn render(arguments: &str, extension: &str, devices: &[Device]) -> Vec<Device> {
    compare(&format!("render {SMALL} {arguments}"), extension, devices)
}

#[test]
fn the_two_subpasses_need_nothing_optional() {
    assert_eq!(render("--normals quad", "png", &Device::ALL), Device::ALL);
    assert_eq!(render("--normals quad --depth-format d16 --show position", "png", &[Bare]), [Bare]);
}

#[test]
fn every_device_has_a_default_on_every_path() {
    assert_eq!(render("", "png", &Device::ALL), Device::ALL);
    assert_eq!(render("--path subpass", "png", &[Apple, Least]), [Apple, Least]);
    let folder = tempfile::tempdir().unwrap();
    let line = format!("render {SMALL} --path subpass -o {}", quoted(&folder.path().join("a.png")));
    assert!(Run::of(&mut Bare.host(command(&line))).succeeded().stderr.contains("quad (subpass)"));
}

#[test]
fn every_estimator() {
    for name in names("--normals", "one of ", ", or") {
        assert_eq!(render(&format!("--normals {name}"), "exr", &[Least]), [Least]);
        render(&format!("--normals {name}"), "png", &[Bare]);
        render(&format!("--normals {name} --kernel plain"), "png", &[Bare]);
    }
}

#[test]
fn every_view() {
    for name in names("--show", "possible values: ", "]") {
        assert!(render(&format!("--show {name}"), "png", &[Least, Bare]).contains(&Least));
    }
}

#[test]
fn what_a_device_lacks_is_named() {
    let all = &Device::ALL;
    assert_eq!(render("--depth-format d24", "png", all), []);
    assert_eq!(render("", "exr", all), [Apple, Least]);
    assert_eq!(render("--show lit", "png", all), [Apple, Least]);
    assert_eq!(render("--normals star", "png", all), all);
    for name in ["subgroup", "multisample"] {
        assert_eq!(render(&format!("--normals {name}"), "png", all), [Apple, Least]);
    }
    for path in ["subpass", "fragment", "compute"] {
        assert_eq!(
            render(&format!("--normals quad --samples 4 --path {path}"), "png", all),
            [Apple, Least]
        );
    }
    if has_local_read() {
        assert_eq!(render("--path local-read", "png", all), [Apple]);
    }
    let too_wide = command("render creases --size 4097x8 -o none.png");
    Run::of(&mut Least.host(too_wide)).refused(1, "within 4096");
    assert_eq!(compare("render creases --size 4096x8", "png", &[Bare]), [Bare]);
}

#[test]
fn comparisons_pitfalls_and_depth_images() {
    assert_eq!(render("--pitfall half-texel", "png", &[Least]), [Least]);
    for device in Device::ALL {
        let folder = tempfile::tempdir().unwrap();
        let file = quoted(&folder.path().join("both.png"));
        device.works_or_refuses(command(&format!("render {SMALL} --compare forward -o {file}")));
    }
    let folder = tempfile::tempdir().unwrap();
    let frame = quoted(&folder.path().join("frame.exr"));
    run(&format!("render {SMALL} -o {frame}")).succeeded();
    assert_eq!(compare(&format!("convert {frame}"), "exr", &Device::ALL), [Apple, Least]);
    // This describes the file, so the device needs no such format.
    assert_eq!(compare(&format!("convert {frame} --depth-format d24"), "exr", &[Apple]), [Apple]);
    assert_eq!(compare(&format!("convert {frame} --kernel plain"), "png", &[Bare]), [Bare]);
}

#[test]
fn accuracy_measures_the_same_errors() {
    let line = format!("accuracy {SMALL} --json");
    let expected = run(&line).json();
    let report = Run::of(&mut Least.host(command(&line))).json();
    assert_eq!(report["rows"], expected["rows"]);
    assert!(Bare.works_or_refuses(command(&line)).is_none());

    let line = format!("accuracy {SMALL} --normals quad --sweep depth-format");
    assert!(Run::of(&mut Apple.host(command(&line))).succeeded().stderr.contains("no d24 depth"));
}

#[test]
fn times_that_are_absent_or_unsound_are_said_to_be() {
    let folder = tempfile::tempdir().unwrap();
    let render = format!("render {SMALL} -o {}", quoted(&folder.path().join("picture.png")));
    for (device, caveat) in [(Apple, "on MoltenVK"), (Least, "has no timestamps")] {
        let said = |line: &str| Run::of(&mut device.host(command(line))).succeeded();
        assert!(said("devices").stdout.contains(caveat));
        assert!(said(&render).stderr.contains(caveat));
        let tables = said(&format!("bench {SMALL} --frames 1 --normals quad")).stdout;
        assert!(tables.contains(caveat), "{tables}");
    }
}

#[test]
fn bench_runs_every_path_and_makes_up_no_time() {
    let line = format!("bench {SMALL} --frames 1 --json");
    let report = Run::of(&mut Least.host(command(&line))).json();
    let rows = report["rows"].as_array().unwrap();
    assert!(rows.len() > 10 && rows.iter().all(|row| row["median_us"].is_null()), "{report}");
    assert!(report["timing_caveat"].as_str().unwrap().contains("has no timestamps"));
    Bare.works_or_refuses(command(&line));
}
