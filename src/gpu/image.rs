//! Images, with their memory and views.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ash::vk::{self, ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
use gpu_allocator::MemoryLocation;

use super::memory::{self, Memory};
use super::{Adapter, Gpu, Owned};

#[derive(Clone, Copy)]
pub struct ImageDesc<'a> {
    pub name: &'a str,
    pub format: vk::Format,
    pub size: [u32; 2],
    pub usage: Usage,
    pub samples: vk::SampleCountFlags,
    /// `Some` makes it an array image for shaders, even if it has one layer.
    pub layers: Option<u32>,
    pub mip_levels: u32,
}

impl<'a> ImageDesc<'a> {
    pub fn new(name: &'a str, format: vk::Format, size: [u32; 2], usage: Usage) -> Self {
        let samples = vk::SampleCountFlags::TYPE_1;
        Self { name, format, size, usage, samples, layers: None, mip_levels: 1 }
    }
}

pub struct Image {
    pub view: Owned<vk::ImageView>,
    layer_views: Vec<Owned<vk::ImageView>>,
    pub handle: Owned<vk::Image>,
    pub format: vk::Format,
    pub(super) samples: vk::SampleCountFlags,
    /// The format and samples of [`Self::layer`], if a render pass can draw into it.
    pub(super) attachment: Option<(vk::Format, vk::SampleCountFlags)>,
    pub size: [u32; 2],
    /// The memory that the driver requires for it.
    pub bytes: u64,
    /// All of the image, for barriers.
    pub range: vk::ImageSubresourceRange,
    _memory: (Option<Owned<vk::DeviceMemory>>, Option<Memory>),
}

impl Image {
    pub fn new(gpu: &Arc<Gpu>, desc: ImageDesc) -> Result<Self> {
        let [width, height] = desc.size;
        Self::create(gpu, desc)
            .with_context(|| format!("cannot make the {width}x{height} {} image", desc.name))
    }

    /// A 2D view of one layer. An image that is no array gives its only view for any index.
    pub fn layer(&self, index: u32) -> vk::ImageView {
        **self.layer_views.get(index as usize).unwrap_or(&self.view)
    }

    fn create(gpu: &Arc<Gpu>, desc: ImageDesc) -> Result<Self> {
        let ImageDesc { name, format, size: [width, height], .. } = desc;
        let layer_count = desc.layers.unwrap_or(1);
        let (aspect, texel_bytes) = layout_of(format);
        let factors = [width, height, layer_count, desc.samples.as_raw(), texel_bytes];
        memory::check_fits(gpu, factors.map(u64::from).iter().product())?;

        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(desc.mip_levels)
            .array_layers(layer_count)
            .samples(desc.samples)
            .usage(desc.usage);
        check_supported(gpu, &info)?;
        // SAFETY: the device supports such an image.
        let (handle, requirements) = unsafe {
            let handle = gpu.device.create_image(&info, None)?;
            (gpu.own(handle, name), gpu.device.get_image_memory_requirements(handle))
        };
        let lazy = match desc.usage.contains(Usage::TRANSIENT_ATTACHMENT) {
            true => memory::lazily_allocated(gpu, name, requirements)?,
            false => None,
        };
        let mut pooled = None;
        // SAFETY: the image is new, and the memory meets its requirements.
        unsafe {
            if let Some(lazy) = &lazy {
                gpu.device.bind_image_memory(*handle, **lazy, 0)?;
            } else {
                let memory = Memory::new(gpu, name, requirements, MemoryLocation::GpuOnly, false)?;
                let allocation = &pooled.insert(memory).allocation;
                gpu.device.bind_image_memory(*handle, allocation.memory(), allocation.offset())?;
            }
        }

        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(aspect)
            .level_count(desc.mip_levels)
            .layer_count(layer_count);
        let view = |kind: vk::ImageViewType, first: u32, count: u32| {
            // A shader can read one aspect only, and a framebuffer ignores the mask.
            let range = range.aspect_mask(aspect & !Aspect::STENCIL);
            let info = vk::ImageViewCreateInfo::default()
                .image(*handle)
                .view_type(kind)
                .format(format)
                .subresource_range(range.base_array_layer(first).layer_count(count));
            // SAFETY: the range lies within the image.
            anyhow::Ok(unsafe { gpu.own(gpu.device.create_image_view(&info, None)?, name) })
        };
        let flat = |layer: u32| view(vk::ImageViewType::TYPE_2D, layer, 1);
        let drawn = Usage::COLOR_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT;
        let is_attachment = desc.usage.intersects(drawn) && desc.mip_levels == 1;
        Ok(Self {
            view: match desc.layers {
                Some(count) => view(vk::ImageViewType::TYPE_2D_ARRAY, 0, count)?,
                None => flat(0)?,
            },
            layer_views: (0..desc.layers.unwrap_or(0)).map(flat).collect::<Result<_>>()?,
            handle,
            format,
            samples: desc.samples,
            attachment: is_attachment.then_some((format, desc.samples)),
            size: desc.size,
            bytes: requirements.size,
            range,
            _memory: (lazy, pooled),
        })
    }
}

fn check_supported(gpu: &Gpu, info: &vk::ImageCreateInfo) -> Result<()> {
    let vk::ImageCreateInfo { format, usage, flags, extent, samples, .. } = *info;
    let Adapter { name, handle, .. } = &gpu.adapter;
    // SAFETY: the adapter is the instance's.
    let limits = unsafe {
        let (instance, kind, tiling) = (&gpu.instance.handle, info.image_type, info.tiling);
        instance.get_physical_device_image_format_properties(
            *handle, format, kind, tiling, usage, flags,
        )
    };
    let limits = limits.with_context(|| format!("{name} has no {format:?} for {usage:?}"))?;
    let vk::Extent3D { width, height, .. } = limits.max_extent;
    ensure!(
        (1..=width).contains(&extent.width) && (1..=height).contains(&extent.height),
        "it is past the limit of {name}; keep it within {width}x{height}"
    );
    let count = samples.as_raw();
    ensure!(limits.sample_counts.contains(samples), "{name} has no {format:?} of {count} samples");
    // A portability subset may not have multisampled arrays, so we make none.
    let most_layers = if count == 1 { limits.max_array_layers } else { 1 };
    assert!((1..=most_layers).contains(&info.array_layers));
    assert!((1..=extent.width.max(extent.height).ilog2() + 1).contains(&info.mip_levels));
    Ok(())
}

/// The aspects, and the bytes of a texel, of the formats that we use.
pub(super) fn layout_of(format: vk::Format) -> (Aspect, u32) {
    match format {
        vk::Format::D16_UNORM => (Aspect::DEPTH, 2),
        vk::Format::D32_SFLOAT | vk::Format::X8_D24_UNORM_PACK32 => (Aspect::DEPTH, 4),
        vk::Format::D24_UNORM_S8_UINT => (Aspect::DEPTH | Aspect::STENCIL, 4),
        vk::Format::R8_UNORM => (Aspect::COLOR, 1),
        vk::Format::R16_SFLOAT => (Aspect::COLOR, 2),
        vk::Format::R16G16B16A16_SFLOAT | vk::Format::R32G32_SFLOAT => (Aspect::COLOR, 8),
        vk::Format::R32G32B32A32_SFLOAT => (Aspect::COLOR, 16),
        _ => (Aspect::COLOR, 4),
    }
}

pub fn extent([width, height]: [u32; 2]) -> vk::Extent2D {
    vk::Extent2D { width, height }
}
