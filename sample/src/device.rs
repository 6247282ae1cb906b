//! The best device that can draw to the window, with its queue, its allocator and our formats.

use crate::Result;
use crate::instance::{API_VERSION, Instance, contains};
use ash::vk::{Format, FormatFeatureFlags as Feature};
use ash::{ext, khr, vk};
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use std::ffi::CStr;

const EXTENSIONS: &[&CStr] = &[khr::swapchain::NAME];

pub struct Gpu {
    pub instance: Instance,
    pub adapter: Adapter,
    pub device: ash::Device,
    pub queue: vk::Queue,
    pub swapchain_api: khr::swapchain::Device,
    pub debug_api: ext::debug_utils::Device,
    pub allocator: Allocator,
    pub depth_format: Format,
    pub color_format: Format,
}

/// A physical device, and a queue family of it that can draw and present.
pub struct Adapter {
    pub physical: vk::PhysicalDevice,
    pub properties: vk::PhysicalDeviceProperties,
    pub family: u32,
    pub timestamp_bits: u32,
}

impl Gpu {
    /// RenderDoc and the validation layer call the object by this name.
    pub unsafe fn name(&self, object: impl vk::Handle, name: &CStr) -> Result<()> {
        let name_info = vk::DebugUtilsObjectNameInfoEXT::default()
            .object_handle(object)
            .object_name(name);
        Ok(self.debug_api.set_debug_utils_object_name(&name_info)?)
    }
}

pub unsafe fn create(instance: Instance) -> Result<Gpu> {
    let api = &instance.api;
    let adapter = choose_adapter(&instance)?;
    let physical = adapter.physical;

    let mut extensions = Vec::from_iter(EXTENSIONS.iter().map(|name| name.as_ptr()));
    // A subset of Vulkan, such as MoltenVK, needs this. We use none of its optional features.
    let offered = api.enumerate_device_extension_properties(physical)?;
    if contains(&offered, khr::portability_subset::NAME) {
        extensions.push(khr::portability_subset::NAME.as_ptr());
    }
    let queue_infos = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(adapter.family)
        .queue_priorities(&[1.0])];
    let device_info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queue_infos)
        .enabled_extension_names(&extensions);
    let device = api.create_device(physical, &device_info, None)?;

    let allocator = Allocator::new(&AllocatorCreateDesc {
        instance: api.clone(),
        device: device.clone(),
        physical_device: physical,
        debug_settings: Default::default(),
        buffer_device_address: false,
        allocation_sizes: Default::default(),
    })?;
    Ok(Gpu {
        queue: device.get_device_queue(adapter.family, 0),
        swapchain_api: khr::swapchain::Device::new(api, &device),
        debug_api: ext::debug_utils::Device::new(api, &device),
        depth_format: choose_depth_format(&instance, physical),
        color_format: choose_color_format(&instance, physical)?,
        instance,
        adapter,
        device,
        allocator,
    })
}

pub unsafe fn destroy(gpu: Gpu) -> Result<()> {
    // The allocator frees its memory through the device.
    drop(gpu.allocator);
    gpu.device.destroy_device(None);
    crate::instance::destroy(gpu.instance)
}

unsafe fn choose_adapter(instance: &Instance) -> Result<Adapter> {
    let (api, surface_api) = (&instance.api, &instance.surface_api);
    let mut adapters = Vec::new();
    for physical in api.enumerate_physical_devices()? {
        let properties = api.get_physical_device_properties(physical);
        let offered = api.enumerate_device_extension_properties(physical)?;
        let has_extensions = EXTENSIONS.iter().all(|name| contains(&offered, name));
        if properties.api_version < API_VERSION || !has_extensions {
            continue;
        }
        let families = api.get_physical_device_queue_family_properties(physical);
        for (index, family) in (0..).zip(families) {
            let presents = surface_api.get_physical_device_surface_support(
                physical,
                index,
                instance.surface,
            )?;
            if presents && family.queue_flags.contains(vk::QueueFlags::GRAPHICS) {
                adapters.push(Adapter {
                    physical,
                    properties,
                    family: index,
                    timestamp_bits: family.timestamp_valid_bits,
                });
            }
        }
    }
    let rank = |adapter: &Adapter| match adapter.properties.device_type {
        vk::PhysicalDeviceType::DISCRETE_GPU => 0,
        vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
        vk::PhysicalDeviceType::VIRTUAL_GPU => 2,
        _ => 3,
    };
    adapters.into_iter().min_by_key(rank).ok_or_else(|| {
        let minor = vk::api_version_minor(API_VERSION);
        format!("no device that can draw to this window has Vulkan 1.{minor} and {EXTENSIONS:?}")
            .into()
    })
}

/// Every device can draw into one of these two. The float gives the better normals.
unsafe fn choose_depth_format(instance: &Instance, physical: vk::PhysicalDevice) -> Format {
    let api = &instance.api;
    let float = api.get_physical_device_format_properties(physical, Format::D32_SFLOAT);
    let features = float.optimal_tiling_features;
    if features.contains(Feature::DEPTH_STENCIL_ATTACHMENT) {
        Format::D32_SFLOAT
    } else {
        Format::X8_D24_UNORM_PACK32
    }
}

/// A surface that has an 8-bit UNORM format has its sRGB twin too, and some have only the twin.
unsafe fn choose_color_format(instance: &Instance, physical: vk::PhysicalDevice) -> Result<Format> {
    let api = &instance.surface_api;
    let offered = api.get_physical_device_surface_formats(physical, instance.surface)?;
    let srgb = offered.iter().find(|offer| {
        offer.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR
            && [Format::B8G8R8A8_SRGB, Format::R8G8B8A8_SRGB].contains(&offer.format)
    });
    Ok(srgb.ok_or("the window has no 8-bit sRGB format")?.format)
}
