//! The swapchain, and the image that stands in for it when the window has an odd size.

use crate::image::{self, Image};
use crate::{Result, device::Gpu};
use ash::vk::{self, ImageUsageFlags as Usage};

#[derive(Default)]
pub struct Swapchain {
    pub handle: vk::SwapchainKHR,
    pub fits_window: bool,
    pub extent: vk::Extent2D,
    /// The size that is drawn. A derivative needs all four pixels of a 2x2 quad, and at an odd size
    /// the last column or row would have no partners.
    pub even_extent: vk::Extent2D,
    pub images: Vec<Image>,
    /// Only at an odd size: frames are drawn into this, and `present.rs` crops them.
    pub padded: Option<Image>,
    /// There is one for each image, not for each frame in flight. No fence tells when a present has
    /// finished with its semaphore: only acquiring the same image again proves it.
    pub rendered: Vec<vk::Semaphore>,
}

impl Swapchain {
    /// What to draw into, for the image that was acquired.
    pub fn target(&self, index: usize) -> &Image {
        self.padded.as_ref().unwrap_or(&self.images[index])
    }
}

/// There is none while the window has no area, as when it is minimised on Windows.
pub unsafe fn create(gpu: &Gpu, old: vk::SwapchainKHR) -> Result<Option<Swapchain>> {
    let (api, surface) = (&gpu.instance.surface_api, gpu.instance.surface);
    let caps = api.get_physical_device_surface_capabilities(gpu.adapter.physical, surface)?;
    let mut extent = caps.current_extent;
    // On Wayland a surface has no size of its own: it takes the swapchain's.
    if extent.width == u32::MAX {
        let size = gpu.instance.window.inner_size();
        extent.width = size.width.min(caps.max_image_extent.width);
        extent.height = size.height.min(caps.max_image_extent.height);
    }
    if extent.width == 0 || extent.height == 0 {
        return Ok(None);
    }

    let format = gpu.color_format;
    let even_extent = vk::Extent2D {
        width: extent.width.next_multiple_of(2),
        height: extent.height.next_multiple_of(2),
    };
    let mut image_usage = Usage::COLOR_ATTACHMENT;
    let mut padded = None;
    if even_extent != extent {
        image_usage |= Usage::TRANSFER_DST;
        if !caps.supported_usage_flags.contains(image_usage) {
            return Err("the window cannot be copied to, so its sides must be even".into());
        }
        let samples = vk::SampleCountFlags::TYPE_1;
        let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC;
        padded = Some(image::create(
            gpu,
            c"padded color",
            format,
            even_extent,
            samples,
            usage,
        )?);
    }

    // One spare image saves waiting for the display. A maximum of 0 means no limit.
    let image_count = match caps.max_image_count {
        0 => caps.min_image_count + 1,
        maximum => maximum.min(caps.min_image_count + 1),
    };
    // The lowest of the supported bits is OPAQUE, wherever that is offered.
    let alpha = 1 << caps.supported_composite_alpha.as_raw().trailing_zeros();
    // A desktop's transform is the identity. On a phone, the projection would have to turn with it.
    let transform = caps.current_transform;
    let swapchain_info = vk::SwapchainCreateInfoKHR::default()
        .surface(surface)
        .min_image_count(image_count)
        .image_format(format)
        .image_color_space(vk::ColorSpaceKHR::SRGB_NONLINEAR)
        .image_extent(extent)
        .image_array_layers(1)
        .image_usage(image_usage)
        .image_sharing_mode(vk::SharingMode::EXCLUSIVE)
        .pre_transform(transform)
        .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
        .present_mode(vk::PresentModeKHR::FIFO)
        .old_swapchain(old);
    let handle = gpu.swapchain_api.create_swapchain(&swapchain_info, None)?;

    let (mut images, mut rendered) = (Vec::new(), Vec::new());
    for image in gpu.swapchain_api.get_swapchain_images(handle)? {
        images.push(image::with_view(gpu, c"swapchain", image, format)?);
        let semaphore = gpu.device.create_semaphore(&Default::default(), None)?;
        gpu.name(semaphore, c"rendered")?;
        rendered.push(semaphore);
    }
    Ok(Some(Swapchain {
        handle,
        fits_window: true,
        extent,
        even_extent,
        images,
        padded,
        rendered,
    }))
}

pub unsafe fn destroy(gpu: &Gpu, swapchain: Swapchain) {
    for semaphore in swapchain.rendered {
        gpu.device.destroy_semaphore(semaphore, None);
    }
    // The images themselves go with the swapchain.
    for image in swapchain.images {
        gpu.device.destroy_image_view(image.view, None);
    }
    if let Some(padded) = swapchain.padded {
        image::destroy(gpu, padded);
    }
    gpu.swapchain_api.destroy_swapchain(swapchain.handle, None);
}
