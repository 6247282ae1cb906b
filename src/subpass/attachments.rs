//! The depth attachment, and the descriptor through which subpass 1 reads it.

use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage};

use crate::camera::DepthDirection;
use crate::gpu::{Binding, DescriptorSet, Image, ImageDesc};

#[derive(Clone, Copy)]
pub struct Formats {
    pub color: vk::Format,
    pub depth: vk::Format,
    pub direction: DepthDirection,
    pub samples: vk::SampleCountFlags,
}

pub struct Attachments {
    pub formats: Formats,
    pub depth_input: DescriptorSet,
    pub depth: Image,
    /// With multisampling: the colours before they are resolved into the picture.
    pub color_samples: Option<Image>,
}

impl Attachments {
    /// `read_layout` is the one that depth is in while it is read.
    pub fn new(picture: &Image, formats: Formats, read_layout: vk::ImageLayout) -> Result<Self> {
        let (gpu, size) = (&picture.handle.gpu, picture.size);
        // A transient image cannot be sampled or copied. In return a tile GPU gives it no memory.
        let transient = |name: &str, format: vk::Format, usage: Usage| {
            let desc = ImageDesc::new(name, format, size, usage | Usage::TRANSIENT_ATTACHMENT);
            Image::new(gpu, ImageDesc { samples: formats.samples, ..desc })
        };
        let written_then_read = Usage::DEPTH_STENCIL_ATTACHMENT | Usage::INPUT_ATTACHMENT;
        let depth = transient("depth", formats.depth, written_then_read)?;
        let color_samples = (formats.samples != vk::SampleCountFlags::TYPE_1)
            .then(|| transient("colour samples", formats.color, Usage::COLOR_ATTACHMENT))
            .transpose()?;

        // An input attachment is named twice: in the subpass, and in a descriptor with no sampler.
        let input = [Binding::InputAttachment(*depth.view, read_layout)];
        let stages = vk::ShaderStageFlags::FRAGMENT;
        let depth_input = DescriptorSet::for_stages(gpu, "depth input", stages, &input)?;
        Ok(Self { formats, depth_input, depth, color_samples })
    }

    pub fn bytes(&self) -> u64 {
        self.color_samples.iter().chain([&self.depth]).map(|image| image.bytes).sum()
    }

    /// What depth is cleared to.
    pub fn sky(&self) -> vk::ClearValue {
        let depth = self.formats.direction.sky();
        vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil: 0 } }
    }
}
