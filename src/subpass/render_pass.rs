//! The render pass: its attachments, its two subpasses, and what waits for what.

use std::sync::Arc;

use anyhow::Result;
use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};
use ash::vk::{AttachmentLoadOp as Load, AttachmentStoreOp as Store, SUBPASS_EXTERNAL as OUTSIDE};

use super::{Attachments, Formats};
use crate::gpu::{Commands, Framebuffer, Gpu, Image, Owned, Pass, Target, extent};

/// Subpass 1 only reads depth, so that is all that its layout has to allow.
pub const DEPTH_INPUT_LAYOUT: Layout = Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL;

pub struct RenderPass {
    framebuffer: Framebuffer,
    handle: Owned<vk::RenderPass>,
}

impl RenderPass {
    pub fn new(
        attachments: &Attachments,
        picture: &Image,
        depth_to_input: vk::SubpassDependency,
    ) -> Result<Self> {
        let Attachments { formats, depth, color_samples, .. } = attachments;
        assert_eq!((picture.format, picture.size), (formats.color, depth.size));
        let handle = create(&picture.handle.gpu, *formats, depth_to_input)?;
        let views =
            Vec::from_iter([depth, picture].into_iter().chain(color_samples).map(|it| *it.view));
        // SAFETY: the views have the render pass's formats, and are in its order.
        let framebuffer = unsafe { Framebuffer::new(&handle, "subpasses", &views, picture.size) }?;
        Ok(Self { framebuffer, handle })
    }

    /// Subpass 0 has no colour attachment, and subpass 1 has one.
    pub fn targets(&self, Formats { samples, .. }: Formats) -> [Target; 2] {
        [(0, 0), (1, 1)].map(|(subpass, color_attachments)| Target {
            pass: Pass::Subpass(*self.handle, subpass),
            color_attachments,
            samples,
        })
    }

    pub fn record(
        &self,
        commands: &Commands,
        attachments: &Attachments,
        [depth, shade]: [&dyn Fn(); 2],
    ) {
        let (device, buffer) = (commands.device(), commands.buffer);
        // Depth is attachment 0. Colour needs no clear: subpass 1 writes every pixel.
        let clears = [attachments.sky()];
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(*self.handle)
            .framebuffer(*self.framebuffer.handle)
            .render_area(extent(self.framebuffer.size).into())
            .clear_values(&clears);

        // SAFETY: the framebuffer and the pipelines were made for this render pass.
        let subpasses = || unsafe {
            device.cmd_begin_render_pass(buffer, &begin, vk::SubpassContents::INLINE);
            depth();
            device.cmd_next_subpass(buffer, vk::SubpassContents::INLINE);
            shade();
            device.cmd_end_render_pass(buffer);
        };
        commands.timed("render pass", || commands.render_pass(self.framebuffer.size, subpasses));
    }
}

/// Depth may be written before or after the fragment shader, so both stages count.
fn depth_tests() -> Stage {
    Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS
}

/// The heart of it: subpass 0's depth writes reach subpass 1's fragment shader. "By region" says
/// that a pixel waits only for itself, which lets a tile GPU keep depth on the chip.
pub fn depth_to_input() -> vk::SubpassDependency {
    vk::SubpassDependency::default()
        .src_subpass(0)
        .src_stage_mask(depth_tests())
        .src_access_mask(Access::DEPTH_STENCIL_ATTACHMENT_WRITE)
        .dst_subpass(1)
        // The late tests and the write are for depth's store op, which ends subpass 1. Even
        // DONT_CARE is a write, and it must wait for the change of layout between the subpasses.
        .dst_stage_mask(Stage::FRAGMENT_SHADER | Stage::LATE_FRAGMENT_TESTS)
        .dst_access_mask(Access::INPUT_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE)
        .dependency_flags(vk::DependencyFlags::BY_REGION)
}

fn create(
    gpu: &Arc<Gpu>,
    formats: Formats,
    depth_to_input: vk::SubpassDependency,
) -> Result<Owned<vk::RenderPass>> {
    // Nothing is loaded: every attachment starts in the layout UNDEFINED.
    let unloaded = vk::AttachmentDescription::default()
        .samples(formats.samples)
        .load_op(Load::DONT_CARE)
        .store_op(Store::DONT_CARE)
        .stencil_load_op(Load::DONT_CARE)
        .stencil_store_op(Store::DONT_CARE);
    // Depth is never stored. It lives and dies inside the render pass.
    let depth =
        unloaded.format(formats.depth).load_op(Load::CLEAR).final_layout(DEPTH_INPUT_LAYOUT);
    let samples = unloaded.format(formats.color).final_layout(Layout::COLOR_ATTACHMENT_OPTIMAL);
    let picture = samples
        .samples(vk::SampleCountFlags::TYPE_1)
        .store_op(Store::STORE)
        .final_layout(Layout::TRANSFER_SRC_OPTIMAL);

    let reference =
        |attachment: u32, layout: Layout| vk::AttachmentReference { attachment, layout };
    let depth_written = reference(0, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    let depth_read = [reference(0, DEPTH_INPUT_LAYOUT)];
    let [to_picture, to_samples] =
        [1, 2].map(|it| [reference(it, Layout::COLOR_ATTACHMENT_OPTIMAL)]);
    let draw_depth = vk::SubpassDescription::default().depth_stencil_attachment(&depth_written);
    let mut reconstruct = vk::SubpassDescription::default()
        .input_attachments(&depth_read)
        .color_attachments(&to_picture);
    // With multisampling it is the colours that are averaged, never the depths.
    let mut attachments: Vec<vk::AttachmentDescription> = vec![depth, picture];
    if formats.samples != vk::SampleCountFlags::TYPE_1 {
        attachments.push(samples);
        reconstruct = reconstruct.color_attachments(&to_samples).resolve_attachments(&to_picture);
    }

    let dependencies = [
        // The last frame has finished with depth before subpass 0 clears it.
        vk::SubpassDependency::default()
            .src_subpass(OUTSIDE)
            .src_stage_mask(depth_tests() | Stage::FRAGMENT_SHADER)
            .src_access_mask(Access::DEPTH_STENCIL_ATTACHMENT_WRITE)
            .dst_subpass(0)
            .dst_stage_mask(depth_tests())
            .dst_access_mask(
                Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
            ),
        // The last frame's picture has been drawn and copied before subpass 1 overwrites it.
        vk::SubpassDependency::default()
            .src_subpass(OUTSIDE)
            .src_stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT | Stage::TRANSFER)
            .src_access_mask(Access::COLOR_ATTACHMENT_WRITE)
            .dst_subpass(1)
            .dst_stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT)
            .dst_access_mask(Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE),
        depth_to_input,
        // The picture is complete before it is copied to the window or to a file.
        vk::SubpassDependency::default()
            .src_subpass(1)
            .src_stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT)
            .src_access_mask(Access::COLOR_ATTACHMENT_WRITE)
            .dst_subpass(OUTSIDE)
            .dst_stage_mask(Stage::TRANSFER)
            .dst_access_mask(Access::TRANSFER_READ),
    ];

    let subpasses = [draw_depth, reconstruct];
    let info = vk::RenderPassCreateInfo::default()
        .attachments(&attachments)
        .subpasses(&subpasses)
        .dependencies(&dependencies);
    // SAFETY: all that `info` points to is in scope.
    Ok(unsafe { gpu.own(gpu.device.create_render_pass(&info, None)?, "subpasses") })
}
