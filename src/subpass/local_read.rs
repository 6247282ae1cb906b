//! The two subpasses again, with dynamic rendering and local read. Read it beside `render_pass.rs`.
//!
//! The shaders, the descriptor and the draws are the same. What a render pass declares, this
//! records: its layouts become barriers, and the step to subpass 1 becomes a barrier by region.

use ash::vk::{self, AccessFlags as Access, AttachmentLoadOp as Load, AttachmentStoreOp as Store};
use ash::{khr, vk::PipelineStageFlags as Stage};

use super::render_pass::depth_to_input;
use super::{Attachments, Formats};
use crate::gpu::{Commands, Gpu, Image, Pass, Target, Use, depth_as_input, extent};

/// No layout can change while rendering, so this one serves both the writes and the reads.
pub const DEPTH_LAYOUT: vk::ImageLayout = vk::ImageLayout::RENDERING_LOCAL_READ_KHR;

/// There are no subpasses: both pipelines see both attachments, and each writes one.
pub fn target(Formats { color, depth, samples, .. }: Formats) -> Target {
    Target { pass: Pass::LocalRead { color, depth }, color_attachments: 1, samples }
}

pub struct LocalRead(khr::dynamic_rendering_local_read::Device);

impl LocalRead {
    pub fn new(gpu: &Gpu) -> Self {
        Self(khr::dynamic_rendering_local_read::Device::new(&gpu.instance.handle, &gpu.device))
    }

    pub fn record(
        &self,
        commands: &Commands,
        attachments: &Attachments,
        picture: &Image,
        [draw_depth, shade]: [&dyn Fn(); 2],
    ) {
        let (device, buffer) = (commands.device(), commands.buffer);
        let Attachments { depth, color_samples, .. } = attachments;
        let depth_attachment = vk::RenderingAttachmentInfo::default()
            .image_view(*depth.view)
            .image_layout(DEPTH_LAYOUT)
            .load_op(Load::CLEAR)
            .store_op(Store::DONT_CARE)
            .clear_value(attachments.sky());
        let color = vk::RenderingAttachmentInfo::default()
            .image_layout(Use::COLOR_ATTACHMENT.layout)
            .load_op(Load::DONT_CARE);
        let colors = [match color_samples {
            None => color.image_view(*picture.view).store_op(Store::STORE),
            Some(samples) => (color.image_view(*samples.view).store_op(Store::DONT_CARE))
                .resolve_mode(vk::ResolveModeFlags::AVERAGE)
                .resolve_image_view(*picture.view)
                .resolve_image_layout(Use::COLOR_ATTACHMENT.layout),
        }];
        let begin = vk::RenderingInfo::default()
            .render_area(extent(picture.size).into())
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth_attachment);

        // The two dependencies on the frame before.
        let written_and_read = Use {
            stage: Use::DEPTH_ATTACHMENT.stage | Stage::FRAGMENT_SHADER,
            access: Use::DEPTH_ATTACHMENT.access | Access::INPUT_ATTACHMENT_READ,
            layout: DEPTH_LAYOUT,
        };
        commands.barrier(depth, written_and_read.discarded(), written_and_read);
        commands.barrier(picture, Use::COPY_FROM.discarded(), Use::COLOR_ATTACHMENT);
        if let Some(samples) = color_samples {
            commands.barrier(samples, Use::COLOR_ATTACHMENT.discarded(), Use::COLOR_ATTACHMENT);
        }

        // The dependency of subpass 1 on subpass 0, mask for mask.
        let dependency = depth_to_input();
        let (from, to) = (dependency.src_stage_mask, dependency.dst_stage_mask);
        let barriers = [vk::MemoryBarrier::default()
            .src_access_mask(dependency.src_access_mask)
            .dst_access_mask(dependency.dst_access_mask)];
        let by_region = dependency.dependency_flags;

        // SAFETY: the pipelines were made for these formats and these input indices.
        let rendering = || unsafe {
            device.cmd_begin_rendering(buffer, &begin);
            (self.0.fp().cmd_set_rendering_input_attachment_indices_khr)(buffer, &depth_as_input());
            draw_depth();
            device.cmd_pipeline_barrier(buffer, from, to, by_region, &barriers, &[], &[]);
            shade();
            device.cmd_end_rendering(buffer);
        };
        commands.timed("render pass", || commands.render_pass(picture.size, rendering));

        // The dependency of the copy that follows.
        commands.barrier(picture, Use::COLOR_ATTACHMENT, Use::COPY_FROM);
    }
}
