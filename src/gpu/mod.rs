//! The Vulkan that any sample needs. Nothing here knows a technique.

mod adapter;
mod barrier;
mod buffer;
mod commands;
mod descriptors;
mod device;
pub mod glsl;
mod image;
mod instance;
mod memory;
mod options;
mod owned;
mod pipeline;
mod sampler;
mod shader_block;
mod shaders;
mod single_pass;
mod surface;
mod swapchain;
#[cfg(test)]
mod tests;
mod timestamps;
mod transfer;
mod validation;

pub use adapter::Adapter;
pub use barrier::Use;
pub use buffer::Buffer;
pub use commands::Commands;
pub use descriptors::{Binding, DescriptorSet};
pub use device::Gpu;
pub use glsl::{PlugIn, Variant};
pub use image::{Image, ImageDesc, extent};
pub use instance::Instance;
pub use options::{DeviceOptions, Validation};
pub use owned::Owned;
pub use pipeline::{ColorWrite, GraphicsDesc, Pass, Pipeline, Target, depth_as_input};
pub use sampler::Sampler;
#[cfg(test)]
pub use shader_block::assert_layout;
pub(crate) use shader_block::shader_block;
pub use shaders::Shaders;
pub use single_pass::{Framebuffer, SinglePass, SinglePassDesc};
pub use surface::Surface;
pub use swapchain::{Swapchain, semaphore};
pub use timestamps::PassTime;
pub use validation::ValidationLog;

use ash::vk;

/// The causes of `error` on one line and, for one of Vulkan's, what to do about it.
pub fn describe(error: &anyhow::Error) -> String {
    let causes = error.chain().map(|cause| {
        let advice = cause.downcast_ref::<vk::Result>().copied().and_then(advice);
        advice.map_or_else(|| cause.to_string(), str::to_owned)
    });
    // Some errors, such as ash's for the loader, repeat their source.
    let mut causes: Vec<String> = causes.collect();
    causes.dedup();
    crate::console::one_line(&causes.join(": "))
}

fn advice(result: vk::Result) -> Option<&'static str> {
    Some(match result {
        vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
            "too little GPU memory; try a smaller --size, scene or depth image, or another --gpu"
        }
        vk::Result::ERROR_DEVICE_LOST => {
            "the GPU was lost (a driver reset, or a shader that never ends); start again"
        }
        vk::Result::ERROR_SURFACE_LOST_KHR => {
            "the window's surface was lost; start again, or use `unproject render`"
        }
        _ => return None,
    })
}
