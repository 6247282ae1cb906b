//! Normals from stored depth, by a fragment or a compute shader.

mod constants;
mod pass;
mod program;

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use self::pass::{EstimatorPass, Inputs};
use self::program::Program;
use crate::camera::{Camera, DepthDirection};
use crate::depth_image::DepthStep;
use crate::gpu::{Commands, Gpu, Image, Owned, Shaders, Use, sampler};
use crate::settings::{DepthPath, Kernel, Normals};

#[derive(Clone, Debug)]
pub struct EstimateDesc {
    /// Anything but ground truth.
    pub normals: Normals,
    /// Fragment or compute.
    pub path: DepthPath,
    pub kernel: Kernel,
    /// Sixteen bytes a pixel in place of four.
    pub floats: bool,
    pub direction: DepthDirection,
    pub step: DepthStep,
}

pub struct Estimate {
    last: EstimatorPass,
    /// The first pass of `wide`.
    planes: Option<EstimatorPass>,
    sampler: Owned<vk::Sampler>,
}

impl Estimate {
    pub fn new(
        gpu: &Arc<Gpu>,
        shaders: &Shaders,
        desc: &EstimateDesc,
        depth: &Image,
    ) -> Result<Self> {
        // A tap off the image reads as sky.
        let border = vk::SamplerAddressMode::CLAMP_TO_BORDER;
        let info = vk::SamplerCreateInfo::default().address_mode_u(border).address_mode_v(border);
        let sky = match desc.direction {
            DepthDirection::Reversed => vk::BorderColor::FLOAT_TRANSPARENT_BLACK,
            DepthDirection::Standard => vk::BorderColor::FLOAT_OPAQUE_WHITE,
        };
        let sampler = sampler(gpu, "depth taps", info.border_color(sky))?;

        let mut inputs = Inputs { sampler: &sampler, depth, planes: None };
        let planes =
            Program::planes(desc).map(|it| EstimatorPass::new(shaders, it, &inputs)).transpose()?;
        inputs.planes = planes.as_ref().map(|pass| &pass.targets.image);
        Ok(Self {
            last: EstimatorPass::new(shaders, Program::last(desc), &inputs)?,
            planes,
            sampler,
        })
    }

    pub fn resize(&mut self, depth: &Image) -> Result<()> {
        let mut inputs = Inputs { sampler: &self.sampler, depth, planes: None };
        if let Some(planes) = &mut self.planes {
            planes.resize(&inputs)?;
            inputs.planes = Some(&planes.targets.image);
        }
        self.last.resize(&inputs)
    }

    /// `n * 0.5 + 0.5` and the confidence, with a layer for each of the depth's. Between frames it
    /// is ready to be sampled.
    pub fn normals(&self) -> &Image {
        &self.last.targets.image
    }

    /// The memory of every image that it owns.
    pub fn bytes(&self) -> u64 {
        self.planes.iter().chain([&self.last]).map(|pass| pass.targets.image.bytes).sum()
    }

    /// `cameras` has one for each layer.
    pub fn record(&self, commands: &Commands, cameras: &[Camera], step: DepthStep) {
        self.planes.iter().chain([&self.last]).for_each(|pass| pass.upload(commands, cameras));
        let passes = || {
            if let Some(planes) = &self.planes {
                commands.overwrite(&[&planes.targets.image], planes.writer(), Use::SAMPLED, || {
                    planes.record(commands, cameras, step)
                });
            }
            self.last.record(commands, cameras, step);
        };
        commands.overwrite(&[self.normals()], self.last.writer(), Use::SAMPLED, || {
            commands.timed("estimate", passes)
        });
    }
}
