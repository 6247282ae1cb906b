//! The window and the sample, on the lesser devices.

use std::env;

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

#[test]
fn the_sample_prefers_a_gpu_to_software_and_gives_depth_its_lazily_allocated_memory() {
    let desktop = Desktop::start();
    let mut command = desktop.host(Device::Apple.host(sample("--frames 1")));
    let pretend = command.get_envs().find(|(name, _)| *name == "VK_ICD_FILENAMES").unwrap().1;
    let (pretend, real) = (pretend.unwrap().display(), env::var("VK_ICD_FILENAMES").unwrap());
    for drivers in [format!("{real}:{pretend}"), format!("{pretend}:{real}")] {
        command.env("VK_ICD_FILENAMES", &drivers).env("VK_DRIVER_FILES", &drivers);
        // The loader and Mesa's layer would each sort the devices themselves.
        command.env("VK_LOADER_DISABLE_SELECT", "1").env("NODEVICE_SELECT", "1");
        let printed = Run::of(command.env("PRETEND_TELLS", "1")).succeeded().stdout;
        assert!(
            printed.contains("pretend GPU") && printed.contains("lazily allocated"),
            "{printed}"
        );
    }
}
