//! The render pass: its attachments, its two subpasses, and what waits for what.

use crate::{Result, device::Gpu};
use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};
use ash::vk::{AttachmentLoadOp as Load, AttachmentStoreOp as Store};

pub unsafe fn create(gpu: &Gpu) -> Result<vk::RenderPass> {
    // Depth is never stored. It lives and dies inside the render pass.
    let depth = vk::AttachmentDescription::default()
        .format(gpu.depth_format)
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(Load::CLEAR)
        .store_op(Store::DONT_CARE)
        .stencil_load_op(Load::DONT_CARE)
        .stencil_store_op(Store::DONT_CARE)
        .initial_layout(Layout::UNDEFINED)
        .final_layout(Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL);
    // present.rs takes the colour on from its final layout.
    let color = vk::AttachmentDescription::default()
        .format(gpu.color_format)
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(Load::CLEAR)
        .store_op(Store::STORE)
        .stencil_load_op(Load::DONT_CARE)
        .stencil_store_op(Store::DONT_CARE)
        .initial_layout(Layout::UNDEFINED)
        .final_layout(Layout::COLOR_ATTACHMENT_OPTIMAL);

    let reference = |attachment, layout| vk::AttachmentReference { attachment, layout };
    let depth_output = reference(0, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    let depth_input = [reference(0, Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL)];
    let color_output = [reference(1, Layout::COLOR_ATTACHMENT_OPTIMAL)];
    let scene = vk::SubpassDescription::default()
        .pipeline_bind_point(vk::PipelineBindPoint::GRAPHICS)
        .depth_stencil_attachment(&depth_output);
    let reconstruct = vk::SubpassDescription::default()
        .pipeline_bind_point(vk::PipelineBindPoint::GRAPHICS)
        .input_attachments(&depth_input)
        .color_attachments(&color_output);

    // Depth may be written before or after the fragment shader, so both stages count.
    let depth_tests = Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS;
    let depth_write = Access::DEPTH_STENCIL_ATTACHMENT_WRITE;

    // Frames share one depth image: the last frame finishes with it before this one clears it.
    let depth_is_free = vk::SubpassDependency::default()
        .src_subpass(vk::SUBPASS_EXTERNAL)
        .src_stage_mask(depth_tests | Stage::FRAGMENT_SHADER)
        .src_access_mask(depth_write)
        .dst_subpass(0)
        .dst_stage_mask(depth_tests)
        .dst_access_mask(Access::DEPTH_STENCIL_ATTACHMENT_READ | depth_write);

    // The colour image changes layout at its first use, and must be free by then. The submit waits
    // for a swapchain image at colour output. A padded image is read by the last frame's copy.
    let color_is_free = vk::SubpassDependency::default()
        .src_subpass(vk::SUBPASS_EXTERNAL)
        .src_stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT | Stage::TRANSFER)
        .src_access_mask(Access::empty())
        .dst_subpass(1)
        .dst_stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT)
        .dst_access_mask(Access::COLOR_ATTACHMENT_WRITE);

    // The heart of it: subpass 0's depth reaches subpass 1's fragment shader, and then depth's
    // store op, which is a write in the late tests even as DONT_CARE. "By region" says that a
    // pixel waits only for itself, which lets a tile-based GPU keep depth on the chip.
    let depth_is_drawn = vk::SubpassDependency::default()
        .src_subpass(0)
        .src_stage_mask(depth_tests)
        .src_access_mask(depth_write)
        .dst_subpass(1)
        .dst_stage_mask(Stage::FRAGMENT_SHADER | Stage::LATE_FRAGMENT_TESTS)
        .dst_access_mask(Access::INPUT_ATTACHMENT_READ | depth_write)
        .dependency_flags(vk::DependencyFlags::BY_REGION);

    let attachments = [depth, color];
    let subpasses = [scene, reconstruct];
    let dependencies = [depth_is_free, color_is_free, depth_is_drawn];
    let render_pass_info = vk::RenderPassCreateInfo::default()
        .attachments(&attachments)
        .subpasses(&subpasses)
        .dependencies(&dependencies);
    let render_pass = gpu.device.create_render_pass(&render_pass_info, None)?;
    gpu.name(render_pass, c"scene and reconstruct")?;
    Ok(render_pass)
}
