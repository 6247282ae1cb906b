//! An image to draw into, with its memory and its view.

use crate::{Result, device::Gpu};
use ash::vk::{self, ImageUsageFlags as Usage, MemoryPropertyFlags as Memory};
use std::ffi::CStr;

#[derive(Default)]
pub struct Image {
    pub handle: vk::Image,
    pub view: vk::ImageView,
    range: vk::ImageSubresourceRange,
    /// Null for an image of the swapchain.
    memory: vk::DeviceMemory,
}

impl Image {
    /// A barrier that changes the layout. Its access masks and its stages are for the caller to say.
    pub fn transition(
        &self,
        from: vk::ImageLayout,
        to: vk::ImageLayout,
    ) -> vk::ImageMemoryBarrier<'_> {
        vk::ImageMemoryBarrier::default()
            .image(self.handle)
            .subresource_range(self.range)
            .old_layout(from)
            .new_layout(to)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
    }
}

pub unsafe fn create(
    gpu: &Gpu,
    name: &CStr,
    format: vk::Format,
    extent: vk::Extent2D,
    samples: vk::SampleCountFlags,
    usage: Usage,
) -> Result<Image> {
    let image_info = vk::ImageCreateInfo::default()
        .image_type(vk::ImageType::TYPE_2D)
        .format(format)
        .extent(extent.into())
        .mip_levels(1)
        .array_layers(1)
        .samples(samples)
        .tiling(vk::ImageTiling::OPTIMAL)
        .usage(usage)
        .sharing_mode(vk::SharingMode::EXCLUSIVE)
        .initial_layout(vk::ImageLayout::UNDEFINED);
    let handle = gpu.device.create_image(&image_info, None)?;
    let memory = allocate(gpu, handle, usage)?;
    gpu.name(memory, name)?;
    gpu.device.bind_image_memory(handle, memory, 0)?;
    let image = with_view(gpu, name, handle, format)?;
    Ok(Image { memory, ..image })
}

/// A tile-based GPU keeps a transient attachment on the chip, and need never back lazily allocated
/// memory with any real memory. gpu-allocator cannot be asked for that type, so we allocate.
unsafe fn allocate(gpu: &Gpu, image: vk::Image, usage: Usage) -> Result<vk::DeviceMemory> {
    let api = &gpu.instance.api;
    let offered = api.get_physical_device_memory_properties(gpu.adapter.physical);
    let requirements = gpu.device.get_image_memory_requirements(image);
    let find_type = |wanted: Memory| {
        (0..offered.memory_type_count).find(|&index| {
            let flags = offered.memory_types[index as usize].property_flags;
            requirements.memory_type_bits & (1 << index) != 0 && flags.contains(wanted)
        })
    };
    let is_transient = usage.contains(Usage::TRANSIENT_ATTACHMENT);
    let memory_type = match find_type(Memory::LAZILY_ALLOCATED) {
        Some(lazy) if is_transient => lazy,
        _ => find_type(Memory::DEVICE_LOCAL).ok_or("no memory suits an attachment")?,
    };
    let allocate_info = vk::MemoryAllocateInfo::default()
        .allocation_size(requirements.size)
        .memory_type_index(memory_type);
    Ok(gpu.device.allocate_memory(&allocate_info, None)?)
}

/// Names an image that has its memory already, and makes a view of all of it.
pub unsafe fn with_view(
    gpu: &Gpu,
    name: &CStr,
    handle: vk::Image,
    format: vk::Format,
) -> Result<Image> {
    let aspect = if format == gpu.depth_format {
        vk::ImageAspectFlags::DEPTH
    } else {
        vk::ImageAspectFlags::COLOR
    };
    let range = vk::ImageSubresourceRange::default()
        .aspect_mask(aspect)
        .level_count(1)
        .layer_count(1);
    let view_info = vk::ImageViewCreateInfo::default()
        .image(handle)
        .view_type(vk::ImageViewType::TYPE_2D)
        .format(format)
        .subresource_range(range);
    let view = gpu.device.create_image_view(&view_info, None)?;
    gpu.name(handle, name)?;
    gpu.name(view, name)?;
    Ok(Image {
        handle,
        view,
        range,
        memory: vk::DeviceMemory::null(),
    })
}

pub unsafe fn destroy(gpu: &Gpu, image: Image) {
    gpu.device.destroy_image_view(image.view, None);
    gpu.device.destroy_image(image.handle, None);
    gpu.device.free_memory(image.memory, None);
}
