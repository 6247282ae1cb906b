//! The window and the sample, on the lesser devices.

use super::pretend::Device;
use crate::sample::build::sample;
use crate::support::command::{Run, command};
use crate::support::frame::picture;
use crate::window::desktop::Desktop;
use crate::window::viewer::Viewer;

#[test]
fn the_window_shows_the_same_picture_and_measures_it_where_it_can() {
    let line = "creases --size 200x120";
    for device in Device::ALL {
        let normals = if device == Device::Bare { "quad" } else { "subgroup" };
        let expected = picture(&format!("{line} --normals {normals}"));
        let mut viewer = Viewer::start(device.host(command(line)));
        if device != Device::Bare {
            viewer.await_title("mean error");
        }
        viewer.input("key h");
        viewer.await_picture(&expected);
        viewer.quit();
    }
}

#[test]
fn the_window_refuses_what_the_device_lacks() {
    let desktop = Desktop::start();
    for flags in ["--depth-format d24", "--samples 4", "--show lit"] {
        let window = desktop.host(command(&format!("creases --size 64x48 --frames 3 {flags}")));
        assert!(Device::Bare.works_or_refuses(window).is_none(), "{flags}");
    }
}

#[test]
fn the_sample_runs_and_makes_up_no_time() {
    let desktop = Desktop::start();
    for device in Device::ALL {
        let run = Run::of(&mut desktop.host(device.host(sample("--frames 3")))).succeeded();
        let is_untimed = run.stdout.matches("unavailable").count() == 3;
        assert_eq!(is_untimed, device != Device::Apple, "{}", run.stdout);
        assert!(run.stdout.contains("pretend GPU") && !run.stderr.contains("not installed"));
    }
}
