//! One pass of an estimator over every layer of the depth, as a draw or as a dispatch.

use anyhow::Result;
use ash::vk::{Format, ImageUsageFlags as Usage};

use super::constants::{EstimateConstants, PositionConstants};
use super::program::Program;
use crate::camera::Camera;
use crate::depth_image::DepthStep;
use crate::gpu::{Binding, Buffer, Commands, DescriptorSet, Framebuffer, GraphicsDesc, Image};
use crate::gpu::{ImageDesc, Pipeline, Sampler, Shaders, SinglePass, SinglePassDesc, Use};
use crate::settings::Kernel;

pub struct EstimatorPass {
    layers: Vec<Layer>,
    pub image: Image,
    pipeline: Pipeline,
    /// None in compute.
    pass: Option<SinglePass>,
    program: Program,
}

struct Layer {
    sets: Vec<DescriptorSet>,
    framebuffer: Option<Framebuffer>,
    positions: Buffer,
}

impl EstimatorPass {
    /// `before` is what the pass before wrote.
    pub fn new(
        shaders: &Shaders,
        program: Program,
        sampler: Sampler,
        depth: &Image,
        before: Option<&Image>,
    ) -> Result<Self> {
        let (gpu, count) = (&depth.handle.gpu, depth.range.layer_count);
        let spirv = program.spirv(shaders)?;
        let format = if program.floats { Format::R32G32B32A32_SFLOAT } else { Format::R32_UINT };
        let pass = (program.tile.is_none())
            .then(|| SinglePass::new(gpu, SinglePassDesc::new("estimate", &[format])))
            .transpose()?;

        let written_as = if pass.is_some() { Usage::COLOR_ATTACHMENT } else { Usage::STORAGE };
        let usage = written_as | Usage::SAMPLED | Usage::TRANSFER_SRC;
        let desc = ImageDesc::new("estimate", format, depth.size, usage);
        let image = Image::new(gpu, ImageDesc { layers: Some(count), ..desc })?;

        let layer = |index: u32| -> Result<Layer> {
            let sampled = |image: &Image| Binding::Sampled(image.layer(index), sampler);
            let positions = Buffer::uniform(gpu, "matrices", size_of::<PositionConstants>())?;
            let mut bindings: Vec<Binding> = vec![sampled(depth), Binding::Uniforms(&positions)];
            bindings.extend(pass.is_none().then_some(Binding::StorageImage(image.layer(index))));
            let mut sets = vec![DescriptorSet::new(gpu, "estimate", &bindings)?];
            if let Some(before) = before {
                sets.push(DescriptorSet::new(gpu, "first pass", &[sampled(before)])?);
            }
            let framebuffer = pass.as_ref().map(|it| it.framebuffer("estimate", &[&image], index));
            Ok(Layer { sets, framebuffer: framebuffer.transpose()?, positions })
        };
        let layers: Vec<Layer> = (0..count).map(layer).collect::<Result<_>>()?;

        let sets = &Vec::from_iter(&layers[0].sets);
        let push_constant_bytes = size_of::<EstimateConstants>();
        let pipeline = if let Some(pass) = &pass {
            let desc = GraphicsDesc {
                name: "estimate",
                vertex: shaders.get("subpass/fullscreen.vert", &[])?,
                fragment: Some(spirv),
                sets,
                push_constant_bytes,
                ..Default::default()
            };
            Pipeline::graphics(gpu, pass.target, desc)?
        } else {
            Pipeline::compute(gpu, "estimate", &spirv, sets, push_constant_bytes)?
        };
        Ok(Self { layers, image, pipeline, pass, program })
    }

    /// How it writes its image. The barriers are the caller's.
    pub fn writer(&self) -> Use {
        if self.pass.is_some() { Use::COLOR_ATTACHMENT } else { Use::STORAGE }
    }

    /// It comes before `record`. A tuned kernel makes no positions, and needs nothing.
    pub fn upload(&self, commands: &Commands, cameras: &[Camera]) {
        if self.program.kernel == Kernel::Plain {
            for (layer, camera) in self.layers.iter().zip(cameras) {
                layer.positions.update(commands, &PositionConstants::new(camera, self.image.size));
            }
        }
    }

    pub fn record(&self, commands: &Commands, cameras: &[Camera], step: DepthStep) {
        let (pipeline, size) = (&self.pipeline, self.image.size);
        for (layer, camera) in self.layers.iter().zip(cameras) {
            pipeline.bind(commands, &Vec::from_iter(&layer.sets));
            pipeline.push(commands, &EstimateConstants::new(camera, size, step));
            if let Some((pass, framebuffer)) = self.pass.as_ref().zip(layer.framebuffer.as_ref()) {
                pass.record(commands, framebuffer, || pipeline.draw(commands, 3));
            } else if let Some(tile) = self.program.tile {
                pipeline.dispatch(commands, size, tile);
            }
        }
    }
}
