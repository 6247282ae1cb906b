//! Samplers. The device keeps one of each kind, since it may allow as few as 4000 in all.

use std::collections::hash_map::Entry;

use anyhow::{Result, ensure};
use ash::vk;

use super::Gpu;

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

    pub(super) fn handle(self, gpu: &Gpu) -> Result<vk::Sampler> {
        let portability = gpu.adapter.portability;
        ensure!(
            self.compare.is_none()
                || portability.is_none_or(|it| it.mutable_comparison_samplers != 0),
            "{} has no mutableComparisonSamplers, which shadows need; choose another --show",
            gpu.adapter.name
        );
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(self.filter)
            .min_filter(self.filter)
            .mipmap_mode(vk::SamplerMipmapMode::from_raw(self.filter.as_raw()))
            .max_lod(vk::LOD_CLAMP_NONE)
            .address_mode_u(self.address[0])
            .address_mode_v(self.address[1])
            .border_color(self.border)
            .compare_enable(self.compare.is_some())
            .compare_op(self.compare.unwrap_or_default());
        Ok(match gpu.shared().samplers.entry(self) {
            Entry::Occupied(known) => *known.get(),
            // SAFETY: plain creation.
            Entry::Vacant(place) => {
                *place.insert(unsafe { gpu.device.create_sampler(&info, None) }?)
            }
        })
    }
}
