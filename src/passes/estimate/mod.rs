//! Normals from stored depth, by a fragment or a compute shader.

mod constants;
mod pass;
mod program;

use anyhow::Result;
use ash::vk;
use glam::{I16Vec2, Vec3};

use self::pass::EstimatorPass;
pub use self::program::{Program, in_subpass};
use crate::camera::{Camera, DepthDirection};
use crate::depth_image::DepthStep;
use crate::gpu::{Commands, Image, Sampler, Shaders, Use};

/// Its passes. Each but the first reads the image of the one before.
pub struct Estimate(Vec<EstimatorPass>);

impl Estimate {
    pub fn new(
        shaders: &Shaders,
        programs: Vec<Program>,
        depth: &Image,
        direction: DepthDirection,
    ) -> Result<Self> {
        // A tap off the image reads as sky.
        let border = match direction {
            DepthDirection::Reversed => vk::BorderColor::FLOAT_TRANSPARENT_BLACK,
            DepthDirection::Standard => vk::BorderColor::FLOAT_OPAQUE_WHITE,
        };
        let address = [vk::SamplerAddressMode::CLAMP_TO_BORDER; 2];
        let sampler = Sampler { address, border, ..Sampler::default() };
        let mut passes: Vec<EstimatorPass> = vec![];
        for program in programs {
            let before = passes.last().map(|pass| &pass.image);
            passes.push(EstimatorPass::new(shaders, program, sampler, depth, before)?);
        }
        Ok(Self(passes))
    }

    /// As `normals/output.glsl` says, with a layer for each of the depth's. Between frames it is
    /// ready to be sampled.
    pub fn normals(&self) -> &Image {
        &self.0[self.0.len() - 1].image
    }

    /// The memory of every image that it owns.
    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|pass| pass.image.bytes).sum()
    }

    /// `cameras` has one for each layer.
    pub fn record(&self, commands: &Commands, cameras: &[Camera], step: DepthStep) {
        let (last, earlier) = self.0.split_last().expect("an estimator has a pass");
        self.0.iter().for_each(|pass| pass.upload(commands, cameras));
        let passes = || {
            for pass in earlier {
                let record = || pass.record(commands, cameras, step);
                commands.overwrite(&[&pass.image], pass.writer(), Use::SAMPLED, record);
            }
            last.record(commands, cameras, step);
        };
        commands.overwrite(&[&last.image], last.writer(), Use::SAMPLED, || {
            commands.timed("estimate", passes)
        });
    }
}

/// A texel of `include/packed_normal.glsl`. The sky is zero.
pub fn unpack_normal(texel: [i16; 2]) -> Vec3 {
    let xy = I16Vec2::from(texel).as_vec2() / f32::from(i16::MAX);
    let z = 1.0 - xy.abs().element_sum();
    let normal = (xy + xy.signum() * z.min(0.0)).extend(z).normalize();
    if texel == [i16::MIN; 2] { Vec3::ZERO } else { normal }
}
