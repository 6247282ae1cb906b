//! Opening, resizing, hiding and closing, on X11 and on Wayland.

use std::process::{Command, Stdio};

use super::desktop::{Desktop, Process};
use super::eventually;
use super::spy::Spy;
use super::viewer::Viewer;
use crate::support::command::{Run, command, has_local_read};
use crate::support::frame::picture;
use crate::support::model::{Model, TRIANGLE};

#[test]
fn two_hundred_resizes_are_clean_keep_memory_flat_and_end_in_the_right_picture() {
    let (spy, folder) = (Spy::new(), tempfile::tempdir().unwrap());
    let model = Model::new(&TRIANGLE).save(folder.path());
    let start = format!("{} --normals forward", model.display());
    let mut viewer = Viewer::start(spy.on(&format!("{start} --size 300x200")));
    viewer.input("mousemove 280 180 click 1");
    viewer.await_result("pixel");

    let mut random = fastrand::Rng::with_seed(6);
    let mut resize = |viewer: &mut Viewer, count: usize| {
        for round in 0..count {
            let size =
                if round % 25 == 3 { [1, 1] } else { [random.u32(2..300), random.u32(1..200)] };
            let before = spy.count("vkCreateSwapchainKHR");
            viewer.desktop.resize(viewer.window, size);
            viewer.until("a new swapchain", |_| {
                (spy.count("vkCreateSwapchainKHR") > before).then_some(())
            });
        }
        (spy.alive(), viewer.megabytes())
    };
    let (warm, after) = (resize(&mut viewer, 40), resize(&mut viewer, 160));
    println!("objects and megabytes: from {warm:?} to {after:?}");
    // The counts are taken in the middle of a resize. One object lost in each would add 160.
    assert!(after.0 < warm.0 + 40, "from {warm:?} to {after:?}");
    // One set of images lost in each would add over 160 MB. The newer lavapipe, which has local read,
    // adds 100 itself: it keeps a table of sampling functions for every image that it has sampled.
    let most = if has_local_read() { 150.0 } else { 40.0 };
    assert!(after.1 < warm.1 + most, "from {warm:?} to {after:?}");

    // As a hand does it: faster than frames are drawn.
    (0..200).for_each(|step| viewer.desktop.resize(viewer.window, [100 + step, 250 - step]));
    viewer.input(&format!(
        "key i h windowunmap --sync {0} windowmap --sync {0} windowfocus --sync {0}",
        viewer.window
    ));
    viewer.await_picture(&picture(&format!("{start} --size 299x51")));
    viewer.quit();
}

#[test]
fn memory_is_flat_over_ten_thousand_frames() {
    let (spy, folder) = (Spy::new(), tempfile::tempdir().unwrap());
    let model = Model::new(&TRIANGLE).save(folder.path());
    // The layer would double the time, and its memory is not ours.
    let line = format!("{} --size 64x48 --validation off", model.display());
    let mut viewer = Viewer::start(spy.on(&line));
    // The camera flies, so that the error and the inspected pixel are measured again and again.
    viewer.input("key i keydown s");
    let [warm, .., after] = std::array::from_fn::<_, 11, _>(|step| {
        let frames = 1000 * (step + 1);
        viewer.until("frames", |_| (spy.count("vkQueuePresentKHR") >= frames).then_some(()));
        (spy.alive(), viewer.megabytes())
    });
    println!("objects and megabytes: {warm:?} at frame 1,000, and {after:?} 10,000 frames later");
    assert!(after.0 == warm.0 && after.1 < warm.1 + 1.0, "from {warm:?} to {after:?}");
    viewer.quit();
}

#[test]
fn frames_closes_it_after_that_many_and_reports_their_times() {
    let (spy, desktop) = (Spy::new(), Desktop::start());
    let run = Run::of(&mut desktop.host(spy.on("creases --size 64x48 --frames 7"))).succeeded();
    assert_eq!(spy.count("vkQueuePresentKHR"), 7);
    assert!(["render pass", "depth", "reconstruct"].iter().all(|it| run.stderr.contains(it)));
    // lavapipe draws tile by tile.
    assert!(["subgroup (subpass)", "unsound"].iter().all(|it| run.stderr.contains(it)));
}

fn offers(extension: &std::ffi::CStr) -> bool {
    // SAFETY: the system's loader is trusted, and enumeration has no precondition.
    let offered =
        unsafe { ash::Entry::load().unwrap().enumerate_instance_extension_properties(None) };
    offered.unwrap().iter().any(|it| it.extension_name_as_c_str() == Ok(extension))
}

#[test]
fn it_starts_and_quits_on_wayland() {
    let (spy, folder) = (Spy::new(), tempfile::tempdir().unwrap());
    let mut weston = Command::new("weston");
    weston.args(["--backend=headless-backend.so", "--socket=test", "--no-config", "--idle-time=0"]);
    let _weston = Process(
        weston.env("XDG_RUNTIME_DIR", folder.path()).stderr(Stdio::null()).spawn().unwrap(),
    );
    eventually("weston", || folder.path().join("test").exists().then_some(()));

    let mut command = spy.on("creases --size 161x91 --frames 10");
    command
        .env("XDG_RUNTIME_DIR", folder.path())
        .env("WAYLAND_DISPLAY", "test")
        .env_remove("DISPLAY");
    let run = Run::of(&mut command);
    // Debian's lavapipe has Wayland, and the newer one of `.ci/run` is built without.
    if !offers(ash::khr::wayland_surface::NAME) {
        return run.refused(1, "cannot draw to this kind of display");
    }
    run.succeeded();
    assert_eq!(spy.count("vkQueuePresentKHR"), 10);
}

#[test]
fn a_window_that_is_destroyed_under_it_ends_it_with_one_line() {
    let viewer = Viewer::open("creases --size 64x48");
    viewer.input(&format!("windowclose {}", viewer.window));
    viewer.await_end().refused(1, "surface was lost");
}

#[test]
fn what_keeps_it_from_opening_is_said_in_one_line() {
    let desktop = Desktop::start();
    let here = |line: &str| desktop.host(command(line));
    Run::of(here("creases").env_remove("DISPLAY")).refused(1, "there is no display");
    let run = Run::of(here("creases").env("WAYLAND_DISPLAY", "/nowhere"));
    assert!(run.stderr.contains("compositor") && !run.stderr.contains(".rs:"), "{}", run.stderr);
    run.refused(1, "there is no display");
    Run::of(here("creases").env("VK_ICD_FILENAMES", "/nowhere")).refused(1, "no Vulkan driver");
    // A wrong call is wrong with no display too.
    Run::of(here("--near 2 --far 1").env_remove("DISPLAY")).refused(2, "is not before far");
    for (line, status, cause) in [
        ("--frames 0", 2, "--frames"),
        ("creases --linear", 2, "no depth image"),
        ("missing.glb", 1, "missing.glb"),
        ("creases --gpu nothing", 1, "no GPU matches"),
        ("creases --size 100000x100", 1, "past the limit"),
        ("creases --size 64x48 --normals missing.glsl", 1, "missing.glsl"),
    ] {
        Run::of(&mut here(line)).refused(status, cause);
    }
}
