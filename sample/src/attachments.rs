//! The depth image, and the framebuffers that hold it. They are made again with each swapchain.

use crate::image::{self, Image};
use crate::{Result, device::Gpu, pipelines::Pipelines, swapchain::Swapchain};
use ash::vk::{self, ImageUsageFlags as Usage};

#[derive(Default)]
pub struct Attachments {
    pub depth: Image,
    /// One for each image of the swapchain.
    pub framebuffers: Vec<vk::Framebuffer>,
}

pub unsafe fn create(
    gpu: &Gpu,
    pipelines: &Pipelines,
    swapchain: &Swapchain,
) -> Result<Attachments> {
    let extent = swapchain.even_extent;
    let samples = vk::SampleCountFlags::TYPE_1;
    // Depth is transient: it is only ever an attachment, so it cannot be sampled or copied.
    let usage =
        Usage::DEPTH_STENCIL_ATTACHMENT | Usage::INPUT_ATTACHMENT | Usage::TRANSIENT_ATTACHMENT;
    let depth = image::create(gpu, c"depth", gpu.depth_format, extent, samples, usage)?;

    // The fragment shader reads the new depth image from now on.
    let depth_info = [vk::DescriptorImageInfo::default()
        .image_view(depth.view)
        .image_layout(vk::ImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL)];
    let write = vk::WriteDescriptorSet::default()
        .dst_set(pipelines.set)
        .dst_binding(0)
        .descriptor_type(vk::DescriptorType::INPUT_ATTACHMENT)
        .image_info(&depth_info);
    gpu.device.update_descriptor_sets(&[write], &[]);

    let mut framebuffers = Vec::new();
    for index in 0..swapchain.images.len() {
        let views = [depth.view, swapchain.target(index).view];
        let framebuffer_info = vk::FramebufferCreateInfo::default()
            .render_pass(pipelines.render_pass)
            .attachments(&views)
            .width(extent.width)
            .height(extent.height)
            .layers(1);
        let framebuffer = gpu.device.create_framebuffer(&framebuffer_info, None)?;
        gpu.name(framebuffer, c"framebuffer")?;
        framebuffers.push(framebuffer);
    }
    Ok(Attachments {
        depth,
        framebuffers,
    })
}

pub unsafe fn destroy(gpu: &Gpu, attachments: Attachments) {
    for framebuffer in attachments.framebuffers {
        gpu.device.destroy_framebuffer(framebuffer, None);
    }
    image::destroy(gpu, attachments.depth);
}
