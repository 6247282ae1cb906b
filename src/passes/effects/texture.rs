//! An image together with the sampler that filters it.

use std::sync::Arc;

use anyhow::{Result, ensure};
use ash::vk::{self, ImageUsageFlags as Usage, SamplerAddressMode as Address};

use super::Decal;
use crate::gpu::{Binding, Gpu, Image, ImageDesc, Owned, sampler};

#[derive(Clone, Copy)]
pub enum Tiling {
    Repeat,
    Clamp,
    ZeroBorder,
}

pub struct Texture {
    pub image: Image,
    sampler: Owned<vk::Sampler>,
}

impl Texture {
    /// A square of four half floats a texel, for a compute shader to fill.
    pub fn computed(gpu: &Arc<Gpu>, name: &str, side: u32, tiling: Tiling) -> Result<Self> {
        let (format, usage) = (vk::Format::R16G16B16A16_SFLOAT, Usage::STORAGE | Usage::SAMPLED);
        Self::new(Image::new(gpu, ImageDesc::new(name, format, [side; 2], usage))?, name, tiling)
    }

    pub fn upload(gpu: &Arc<Gpu>, decal: &Decal, tiling: Tiling) -> Result<Self> {
        let ([width, height], limit) = (decal.size, gpu.adapter.max_side());
        ensure!(
            width.max(height) <= limit,
            "the texture is {width}x{height}, past this GPU's {limit}; scale it down"
        );
        let desc = ImageDesc::new("texture", vk::Format::R8G8B8A8_SRGB, decal.size, Usage::SAMPLED);
        let desc = ImageDesc { mip_levels: decal.mip_levels, ..desc };
        Self::new(Image::upload(gpu, desc, &decal.texels)?, desc.name, tiling)
    }

    pub fn new(image: Image, name: &str, tiling: Tiling) -> Result<Self> {
        let gpu = &image.handle.gpu;
        let address = match tiling {
            Tiling::Repeat => Address::REPEAT,
            Tiling::Clamp => Address::CLAMP_TO_EDGE,
            Tiling::ZeroBorder => Address::CLAMP_TO_BORDER,
        };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
            .max_lod(vk::LOD_CLAMP_NONE)
            .address_mode_u(address)
            .address_mode_v(address);
        Ok(Self { sampler: sampler(gpu, name, info)?, image })
    }

    pub fn binding(&self) -> Binding<'static> {
        Binding::Sampled(*self.image.view, *self.sampler)
    }
}
