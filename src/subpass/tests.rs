//! Proof that the checker would object to a wrong render pass.

use std::sync::Arc;

use ash::vk;

use super::*;
use crate::camera::DepthDirection;
use crate::gpu::{DeviceOptions, Gpu, ImageDesc, Validation, ValidationLog};
use crate::scene::Scene;
use crate::settings::CameraOptions;

/// Runs `work` on a device of its own, and gives the log once the instance is gone.
fn validated(work: impl FnOnce(&Arc<Gpu>)) -> Arc<ValidationLog> {
    let options = DeviceOptions { validation: Some(Validation::On), ..Default::default() };
    let log = Arc::default();
    work(&Gpu::headless(&options, &log).unwrap());
    log
}

fn draw_with(gpu: &Arc<Gpu>, depth_to_input: vk::SubpassDependency, shade: Option<&dyn Fn()>) {
    let formats = Formats {
        color: vk::Format::R8G8B8A8_UNORM,
        depth: vk::Format::D32_SFLOAT,
        direction: DepthDirection::Reversed,
        samples: vk::SampleCountFlags::TYPE_1,
    };
    let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
    let picture = Image::new(gpu, ImageDesc::new("picture", formats.color, [8, 8], usage)).unwrap();
    let scene = Scene::open("creases").unwrap();
    let camera = CameraOptions::default().resolve(&scene, picture.size).unwrap();
    let geometry = &Geometry::upload(gpu, &scene).unwrap();
    let attachments = Attachments::new(&picture, formats, render_pass::DEPTH_INPUT_LAYOUT).unwrap();
    let form = Form::RenderPass(RenderPass::new(&attachments, &picture, depth_to_input).unwrap());
    let (shaders, surface) = Default::default();
    let passes = Subpasses::in_form(&shaders, geometry, &surface, form, attachments).unwrap();
    // Twice, so that the dependencies between frames are checked too.
    let record =
        |it: &Commands| (0..2).for_each(|_| passes.record(it, geometry, &camera, &picture, shade));
    Commands::run_once(gpu, "frames", record).unwrap();
}

#[test]
fn the_render_pass_is_clean() {
    let log = validated(|gpu| draw_with(gpu, depth_to_input(), None));
    assert_eq!((log.errors(), log.warnings()), (0, 0));
}

/// No read then stands between the change of layout and the store op.
#[test]
fn so_is_a_subpass_that_never_reads_depth() {
    let log = validated(|gpu| draw_with(gpu, depth_to_input(), Some(&|| {})));
    assert_eq!((log.errors(), log.warnings()), (0, 0));
}

#[test]
#[ignore = "needs the newer validation layer"]
fn a_dependency_without_the_read_is_reported_by_the_newer_layer() {
    let broken = depth_to_input().dst_access_mask(vk::AccessFlags::DEPTH_STENCIL_ATTACHMENT_WRITE);
    let mut layer_version = 0;
    let log = validated(|gpu| {
        layer_version = gpu.instance.layer_version.unwrap();
        draw_with(gpu, broken, None);
    });
    assert!(layer_version >= vk::make_api_version(0, 1, 4, 341));
    assert!(log.check().is_err());
}

#[test]
fn an_invalid_call_is_reported_by_any_layer() {
    let log = validated(|gpu| {
        let info = vk::SamplerCreateInfo::default().min_lod(2.0).max_lod(1.0);
        // SAFETY: the range is invalid, but no shader samples with it.
        unsafe { gpu.own(gpu.device.create_sampler(&info, None).unwrap(), "inverted range") };
    });
    assert!(log.check().is_err());
}

#[test]
fn a_leak_is_reported_at_teardown() {
    // SAFETY: plain creation.
    let log = validated(|gpu| _ = unsafe { gpu.device.create_fence(&Default::default(), None) });
    assert!(log.check().is_err());
}
