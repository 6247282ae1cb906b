//! A descriptor set, with a pool of its own.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use anyhow::Result;
use ash::vk::{self, DescriptorType as Type, ShaderStageFlags as Stages};

use super::{Buffer, Gpu, Image, Owned, Sampler, Use};

#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// In the layout of [`Use::SAMPLED`].
    Sampled(vk::ImageView, Sampler),
    /// The same, for `texelFetch`.
    Texels(vk::ImageView),
    /// In the layout of [`Use::STORAGE`].
    StorageImage(vk::ImageView),
    /// In the layout that it has while it is read. It has no sampler.
    InputAttachment(vk::ImageView, vk::ImageLayout),
    Uniforms(&'a Buffer),
    StorageBuffer(&'a Buffer),
}

/// Sets of the same kinds of binding share a layout, so a pipeline outlives the set that it was
/// first made for.
pub struct DescriptorSet {
    pub handle: vk::DescriptorSet,
    pub layout: vk::DescriptorSetLayout,
    _pool: Owned<vk::DescriptorPool>,
}

impl DescriptorSet {
    /// Bindings are numbered in the order given, and every stage sees them.
    pub fn new(gpu: &Arc<Gpu>, name: &str, bindings: &[Binding]) -> Result<Self> {
        Self::for_stages(gpu, name, Stages::VERTEX | Stages::FRAGMENT | Stages::COMPUTE, bindings)
    }

    pub fn for_stages(
        gpu: &Arc<Gpu>,
        name: &str,
        stages: Stages,
        bindings: &[Binding],
    ) -> Result<Self> {
        let kinds = Vec::from_iter(bindings.iter().map(Binding::kind));
        let layouts = [layout(gpu, name, &kinds, stages)?];
        let size = |&ty: &Type| vk::DescriptorPoolSize { ty, descriptor_count: 1 };
        let sizes = Vec::from_iter(kinds.iter().map(size));
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: plain creation; the set is freed with its pool.
        let set = unsafe {
            let pool = gpu.own(gpu.device.create_descriptor_pool(&info, None)?, name);
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(*pool)
                .set_layouts(&layouts);
            let handle = gpu.device.allocate_descriptor_sets(&info)?[0];
            gpu.name(handle, name);
            Self { handle, layout: layouts[0], _pool: pool }
        };
        for (index, binding) in (0..).zip(bindings) {
            let write = vk::WriteDescriptorSet::default().dst_set(set.handle).dst_binding(index);
            binding.write(gpu, write.descriptor_type(binding.kind()))?;
        }
        Ok(set)
    }
}

impl Binding<'_> {
    /// A texture with linear filtering, which goes on past its edge as `address` says.
    pub fn filtered(image: &Image, address: vk::SamplerAddressMode) -> Self {
        Self::Sampled(*image.view, Sampler::linear(address))
    }

    fn kind(&self) -> Type {
        match self {
            Self::Sampled(..) | Self::Texels(_) => Type::COMBINED_IMAGE_SAMPLER,
            Self::StorageImage(_) => Type::STORAGE_IMAGE,
            Self::InputAttachment(..) => Type::INPUT_ATTACHMENT,
            Self::Uniforms(_) => Type::UNIFORM_BUFFER,
            Self::StorageBuffer(_) => Type::STORAGE_BUFFER,
        }
    }

    fn write(self, gpu: &Gpu, write: vk::WriteDescriptorSet) -> Result<()> {
        // SAFETY: the set is new, so nothing is using it.
        let update = |write: vk::WriteDescriptorSet| unsafe {
            gpu.device.update_descriptor_sets(&[write], &[])
        };
        let (image_view, image_layout, sampler) = match self {
            Self::Sampled(view, sampler) => (view, Use::SAMPLED.layout, gpu.sampler(sampler)?),
            Self::Texels(view) => (view, Use::SAMPLED.layout, gpu.sampler(Sampler::default())?),
            Self::StorageImage(view) => (view, Use::STORAGE.layout, vk::Sampler::null()),
            Self::InputAttachment(view, layout) => (view, layout, vk::Sampler::null()),
            Self::Uniforms(buffer) | Self::StorageBuffer(buffer) => {
                let info = vk::DescriptorBufferInfo::default().buffer(*buffer.handle);
                update(write.buffer_info(&[info.range(vk::WHOLE_SIZE)]));
                return Ok(());
            }
        };
        update(write.image_info(&[vk::DescriptorImageInfo { sampler, image_view, image_layout }]));
        Ok(())
    }
}

fn layout(
    gpu: &Gpu,
    name: &str,
    kinds: &[Type],
    stages: Stages,
) -> Result<vk::DescriptorSetLayout> {
    let slot = |(index, &kind): (u32, &Type)| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(index)
            .descriptor_type(kind)
            .descriptor_count(1)
            .stage_flags(stages)
    };
    let slots = Vec::from_iter((0..).zip(kinds).map(slot));
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots);
    Ok(match gpu.shared().layouts.entry((kinds.to_vec(), stages)) {
        Entry::Occupied(known) => *known.get(),
        // SAFETY: plain creation.
        Entry::Vacant(place) => unsafe {
            let handle = gpu.device.create_descriptor_set_layout(&info, None)?;
            gpu.name(handle, name);
            *place.insert(handle)
        },
    })
}
