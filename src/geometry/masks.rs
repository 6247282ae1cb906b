//! The alpha masks of a scene's cut-outs, as textures.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use crate::gpu::{Binding, DescriptorSet, Gpu, Image, ImageDesc, Sampler};
use crate::scene::{AlphaMask, Wrap};

/// It has no mip levels, so that every pass cuts at the same place.
pub struct Mask {
    /// The texture is at binding 0.
    pub set: DescriptorSet,
    _image: Image,
}

impl Mask {
    pub fn upload(gpu: &Arc<Gpu>, mask: &AlphaMask) -> Result<Self> {
        let (name, usage) = ("cut-out's texture", vk::ImageUsageFlags::SAMPLED);
        let desc = ImageDesc::new(name, vk::Format::R8_UNORM, mask.size, usage);
        let image = Image::upload(gpu, desc, &mask.alpha)?;
        let filter = if mask.nearest { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        let address = mask.wrap.map(|wrap| match wrap {
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        });
        let texture =
            Binding::Sampled(*image.view, Sampler { filter, address, ..Default::default() });
        Ok(Self { set: DescriptorSet::new(gpu, name, &[texture])?, _image: image })
    }
}
