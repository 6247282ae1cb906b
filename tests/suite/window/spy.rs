//! The Vulkan calls of the frame loop, seen and spoiled from a stand-in for the loader (`spy.c`).

use std::collections::BTreeSet;
use std::process::Command;
use std::{env, fs};

use ash::vk;
use tempfile::TempDir;

use super::desktop::Desktop;
use super::viewer::Viewer;
use crate::support::command::{Run, command};
use crate::support::files::compile_c_library;

pub struct Spy(TempDir);

impl Spy {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        compile_c_library("tests/suite/window/spy.c", &folder.path().join("libvulkan.so.1"));
        Self(folder)
    }

    pub fn on(&self, line: &str) -> Command {
        self.host(command(line))
    }

    pub fn host(&self, mut command: Command) -> Command {
        // SAFETY: the system's loader is trusted. Loading it shows where it is.
        let _loader = unsafe { ash::Entry::load() }.unwrap();
        let maps = fs::read_to_string("/proc/self/maps").unwrap();
        let real = maps.lines().find(|line| line.contains("/libvulkan.so")).unwrap();
        let others = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let folders = [self.0.path().to_owned()].into_iter().chain(env::split_paths(&others));
        command.env("LD_LIBRARY_PATH", env::join_paths(folders).unwrap());
        command.env("REAL_LOADER", &real[real.find('/').unwrap()..]);
        command.env("SPY_LOG", self.0.path().join("log"));
        command
    }

    /// Every call so far, by its name.
    pub fn calls(&self) -> Vec<String> {
        self.log().lines().map(str::to_owned).collect()
    }

    /// Vulkan objects and blocks of memory.
    pub fn alive(&self) -> usize {
        let calls = self.calls();
        let count = |verbs: [&str; 2]| {
            calls.iter().filter(|call| verbs.iter().any(|it| call.starts_with(it))).count()
        };
        count(["vkCreate", "vkAllocateMemory"]) - count(["vkDestroy", "vkFreeMemory"])
    }

    pub fn count(&self, name: &str) -> usize {
        self.log().matches(&format!("{name}\n")).count()
    }

    fn log(&self) -> String {
        fs::read_to_string(self.0.path().join("log")).unwrap()
    }
}

#[test]
fn the_frame_loop_makes_no_object_and_waits_only_for_its_oldest_frame() {
    let spy = Spy::new();
    let mut viewer = Viewer::start(spy.on("creases --size 700x200 --compare forward --show lit"));
    viewer.await_title("mean error");
    let warm = spy.calls().len();
    for call in ["vkCreateImage", "vkQueueWaitIdle", "vkWaitForFences"] {
        assert!(spy.count(call) > 0, "the spy did not hear {call} while the window opened");
    }

    // The camera, the split, the inspector, and text in new glyphs at a new size.
    viewer.drag(1, [500, 150], [560, 170]);
    viewer.drag(1, [350, 150], [450, 150]);
    viewer.input("mousemove 600 120 click 1");
    viewer.await_result("pixel");
    viewer.input("key F1 ctrl+plus Left");
    viewer.await_result("pixel");
    viewer.input("key F1");
    viewer.printed_command();

    let kinds_since = |first: usize| BTreeSet::from_iter(spy.calls().split_off(first));
    let each_frame =
        ["vkAcquireNextImageKHR", "vkQueuePresentKHR", "vkQueueSubmit"].map(String::from);
    // The overlay's renderer grows its buffers, and waits for the queue to replace its font.
    let of_overlay = ["Buffer", "Memory", "Image", "Sampler", "DescriptorSets", "QueueWaitIdle"];
    for call in kinds_since(warm).iter().filter(|call| !each_frame.contains(call)) {
        assert!(of_overlay.iter().any(|kind| call.contains(kind)), "{call}");
    }

    // Without the overlay there is nothing but the frames.
    viewer.input("key h");
    let presents = spy.count("vkQueuePresentKHR");
    viewer.until("frames", |_| (spy.count("vkQueuePresentKHR") > presents + 20).then_some(()));
    let bare = spy.calls().len();
    viewer.drag(1, [560, 170], [500, 150]);
    viewer.drag(1, [450, 150], [400, 150]);
    viewer.input("key space");
    let presents = spy.count("vkQueuePresentKHR");
    viewer.until("frames", |_| (spy.count("vkQueuePresentKHR") > presents + 5).then_some(()));
    assert_eq!(kinds_since(bare), each_frame.into());
    viewer.quit();
}

#[test]
fn a_lost_device_or_surface_and_a_full_gpu_end_it_with_one_line() {
    let desktop = Desktop::start();
    for (call, result, cause) in [
        ("vkQueueSubmit", vk::Result::ERROR_DEVICE_LOST, "the GPU was lost"),
        ("vkQueuePresentKHR", vk::Result::ERROR_SURFACE_LOST_KHR, "surface was lost"),
        ("vkAcquireNextImageKHR", vk::Result::ERROR_OUT_OF_DEVICE_MEMORY, "too little GPU memory"),
    ] {
        let spy = Spy::new();
        let mut command = desktop.host(spy.on("creases --size 64x48 --frames 100"));
        command.env("SPY_FAILS", call).env("SPY_RESULT", result.as_raw().to_string());
        Run::of(&mut command).refused(1, cause);
    }
}

#[test]
fn input_that_piles_up_is_all_handled_before_the_next_frame() {
    let spy = Spy::new();
    let mut viewer = Viewer::start(spy.on("creases --size 64x48 --normals quad"));
    viewer.await_title("mean error");
    let images = spy.count("vkCreateImage");
    viewer.input_within_a_frame(&format!("key {} n 3 o p Escape", "n v c c shift+n ".repeat(4)));
    let run = viewer.await_end().succeeded();
    assert!(run.stdout.contains("--show depth --normals forward"), "{}", run.stdout);
    assert!(run.stdout.contains("--ortho"), "{}", run.stdout);
    assert_eq!(spy.count("vkCreateImage"), images, "it drew a picture that nobody would see");
}
