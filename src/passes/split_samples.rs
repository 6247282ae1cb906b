//! Multisampled depth as one layer for each sample, which an estimator can read like any image.

use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage};

use crate::gpu::{Binding, Commands, DescriptorSet, Image, ImageDesc, Pipeline, Shaders, Use};

pub struct SplitSamples {
    set: DescriptorSet,
    pub layers: Image,
    pipeline: Pipeline,
}

impl SplitSamples {
    pub fn new(shaders: &Shaders, depth: &Image) -> Result<Self> {
        let (gpu, usage) = (&depth.handle.gpu, Usage::STORAGE | Usage::SAMPLED);
        let desc = ImageDesc::new("depth samples", vk::Format::R32_SFLOAT, depth.size, usage);
        let layers = Image::new(gpu, ImageDesc { layers: Some(4), ..desc })?;
        let bindings = [Binding::Texels(*depth.view), Binding::StorageImage(*layers.view)];
        let set = DescriptorSet::new(gpu, "split samples", &bindings)?;
        let spirv = shaders.get("scene/split_samples.comp", &[])?;
        let pipeline = Pipeline::compute(gpu, "split samples", &spirv, &[&set], 0)?;
        Ok(Self { set, layers, pipeline })
    }

    pub fn record(&self, commands: &Commands) {
        commands.overwrite(&[&self.layers], Use::STORAGE, Use::SAMPLED, || {
            commands.timed("split samples", || {
                self.pipeline.bind(commands, &[&self.set]);
                self.pipeline.dispatch(commands, self.layers.size, [16, 8]);
            });
        });
    }
}
