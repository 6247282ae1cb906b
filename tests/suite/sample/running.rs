//! How the sample and its recipes run: their flags, their choices and their failures.

use std::fs;
use std::path::Path;
use std::process::Command;

use ash::vk;

use super::build::{apply, edited, replace, sample, take_turn};
use super::source::paths;
use crate::support::command::{Run, has_local_read};
use crate::window::desktop::Desktop;
use crate::window::spy::Spy;

fn two_frames(command: Command) -> Run {
    Run::of(Desktop::start().host(command).args(["--frames", "2"]))
}

#[test]
fn frames_prints_three_times_and_a_wrong_flag_prints_the_usage() {
    let desktop = Desktop::start();
    for line in ["--frames 1", "--time 2.5 --frames 5"] {
        let printed = Run::of(&mut desktop.host(sample(line))).succeeded().stdout;
        let times = printed.split_once(" | ").unwrap().0.split(' ');
        let times = times.filter_map(|word| word.parse::<f64>().ok());
        let [whole, depth, reconstruct] = Vec::from_iter(times)[..] else { panic!("{printed}") };
        assert!(whole > 0.0 && depth <= whole && reconstruct <= whole, "{printed}");
    }
    for line in ["--frames", "--frames 0", "--frames 1.5", "--time nan", "--size 3", "--help"] {
        let run = Run::of(&mut desktop.host(sample(line)));
        assert!(run.status == Some(1) && run.stderr.contains("usage: "), "{line}: {}", run.stderr);
    }
}

#[test]
fn a_stale_swapchain_is_made_again_and_a_lost_device_ends_it() {
    let desktop = Desktop::start();
    let spoiled = |call: &str, result: vk::Result| {
        let spy = Spy::new();
        let mut command = desktop.host(spy.host(sample("--frames 8")));
        command.env("SPY_FAILS", call).env("SPY_RESULT", result.as_raw().to_string());
        (Run::of(&mut command), spy)
    };
    for result in [vk::Result::SUBOPTIMAL_KHR, vk::Result::ERROR_OUT_OF_DATE_KHR] {
        let (run, spy) = spoiled("vkQueuePresentKHR", result);
        run.succeeded();
        assert_eq!((spy.count("vkQueuePresentKHR"), spy.alive()), (8, 0));
        // One at the start, and one after each of the third to the seventh present.
        assert!(spy.count("vkCreateSwapchainKHR") >= 6);
    }
    let (run, _) = spoiled("vkQueueSubmit", vk::Result::ERROR_DEVICE_LOST);
    assert!(run.status == Some(1) && run.stderr.contains("has been lost"), "{}", run.stderr);
}

/// This shows that the layer's silence in the other tests means something.
#[test]
fn a_broken_dependency_and_a_leak_are_reported_by_name_in_a_debug_build_only() {
    // The newer layer has to notice a missing read. The older needs the whole dependency gone.
    let (right, wrong, hazard) = match has_local_read() {
        true => ("Access::INPUT_ATTACHMENT_READ | ", "", "READ_AFTER_WRITE hazard"),
        false => (", depth_is_drawn]", "]", "SYNC-HAZARD"),
    };
    let spoil = |folder: &Path| {
        replace(folder, "src/render_pass.rs", right, wrong);
        replace(folder, "src/frame.rs", "gpu.device.destroy_fence(frame.finished, None);", "");
    };
    let run = two_frames(edited(spoil));
    let is_reported = run.stderr.contains(hazard) && run.stderr.contains("[finished]");
    assert!(run.status == Some(1) && is_reported, "{}", run.stderr);

    // This is all that a release build means to the source, and it needs no other dependencies.
    let as_release =
        "[profile.dev.package.unproject-sample]\ndebug-assertions = false\n[workspace]";
    let unchecked = edited(|folder| {
        spoil(folder);
        replace(folder, "Cargo.toml", "[workspace]", as_release);
    });
    two_frames(unchecked).succeeded();
}

#[test]
fn a_decal_whose_colour_waits_in_the_wrong_subpass_is_reported() {
    let racing = edited(|folder| {
        apply(folder, "decal");
        let right = ".dst_subpass(0)\n        .dst_stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT)";
        replace(folder, "src/render_pass.rs", right, &right.replace('0', "1"));
    });
    let run = two_frames(racing);
    assert!(run.status == Some(1) && run.stderr.contains("WRITE_AFTER_WRITE"), "{}", run.stderr);
}

#[test]
fn the_script_runs_a_recipe_and_leaves_the_checkout_alone() {
    let script = |recipe: &str| {
        let mut command = Command::new("scripts/sample");
        command.arg(recipe);
        two_frames(command)
    };
    let contents = || Vec::from_iter(paths("sample").map(|path| fs::read(path).unwrap()));
    let before = contents();
    let _turn = take_turn();
    let run = script("local-read");
    assert!(run.stderr.contains("sample/local-read"), "{}", run.stderr);
    if has_local_read() {
        assert!(run.succeeded().stdout.contains("render pass"));
    } else {
        let is_named = run.stderr.contains("VK_KHR_dynamic_rendering_local_read");
        assert!(run.status == Some(1) && is_named, "{}", run.stderr);
    }
    assert!(contents() == before);
    script("decals").refused(2, "there are decal local-read multisample sampled");
}
