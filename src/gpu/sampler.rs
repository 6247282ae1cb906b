//! A kind of sampler.

use ash::vk;

/// The default is nearest and repeating, which is all that `texelFetch` needs.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub filter: vk::Filter,
    pub address: [vk::SamplerAddressMode; 2],
    pub border: vk::BorderColor,
    pub compare: Option<vk::CompareOp>,
}

impl Sampler {
    pub fn linear(address: vk::SamplerAddressMode) -> Self {
        Self { filter: vk::Filter::LINEAR, address: [address; 2], ..Self::default() }
    }

    pub(super) fn info(self) -> vk::SamplerCreateInfo<'static> {
        vk::SamplerCreateInfo::default()
            .mag_filter(self.filter)
            .min_filter(self.filter)
            .mipmap_mode(vk::SamplerMipmapMode::from_raw(self.filter.as_raw()))
            .max_lod(vk::LOD_CLAMP_NONE)
            .address_mode_u(self.address[0])
            .address_mode_v(self.address[1])
            .border_color(self.border)
            .compare_enable(self.compare.is_some())
            .compare_op(self.compare.unwrap_or_default())
    }
}
