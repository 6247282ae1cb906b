//! The end of a frame's commands: from the colour attachment to an image that can be presented.

use crate::swapchain::Swapchain;
use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};

/// The present waits for a semaphore, which covers all of the frame's work. So the last barrier
/// only changes the layout, and names no consumer.
pub unsafe fn record(
    device: &ash::Device,
    commands: vk::CommandBuffer,
    swapchain: &Swapchain,
    index: usize,
) {
    let image = &swapchain.images[index];
    let barrier = |from: Stage, to: Stage, images: &[vk::ImageMemoryBarrier]| {
        device.cmd_pipeline_barrier(commands, from, to, Default::default(), &[], &[], images);
    };

    // At an even size, the frame is in the swapchain image already.
    let Some(padded) = &swapchain.padded else {
        let drawn = image
            .transition(Layout::COLOR_ATTACHMENT_OPTIMAL, Layout::PRESENT_SRC_KHR)
            .src_access_mask(Access::COLOR_ATTACHMENT_WRITE);
        barrier(
            Stage::COLOR_ATTACHMENT_OUTPUT,
            Stage::BOTTOM_OF_PIPE,
            &[drawn],
        );
        return;
    };

    // At an odd size, a copy crops it. That waits for the frame to be drawn and for the swapchain
    // image to be acquired, which the submit waits for at this same stage.
    let drawn = padded
        .transition(
            Layout::COLOR_ATTACHMENT_OPTIMAL,
            Layout::TRANSFER_SRC_OPTIMAL,
        )
        .src_access_mask(Access::COLOR_ATTACHMENT_WRITE)
        .dst_access_mask(Access::TRANSFER_READ);
    let acquired = image
        .transition(Layout::UNDEFINED, Layout::TRANSFER_DST_OPTIMAL)
        .dst_access_mask(Access::TRANSFER_WRITE);
    barrier(
        Stage::COLOR_ATTACHMENT_OUTPUT,
        Stage::TRANSFER,
        &[drawn, acquired],
    );

    let color = vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .layer_count(1);
    let crop = vk::ImageCopy::default()
        .src_subresource(color)
        .dst_subresource(color)
        .extent(swapchain.extent.into());
    device.cmd_copy_image(
        commands,
        padded.handle,
        Layout::TRANSFER_SRC_OPTIMAL,
        image.handle,
        Layout::TRANSFER_DST_OPTIMAL,
        &[crop],
    );

    let copied = image
        .transition(Layout::TRANSFER_DST_OPTIMAL, Layout::PRESENT_SRC_KHR)
        .src_access_mask(Access::TRANSFER_WRITE);
    barrier(Stage::TRANSFER, Stage::BOTTOM_OF_PIPE, &[copied]);
}
