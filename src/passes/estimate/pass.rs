//! One pass of an estimator over every layer of the depth, as a draw or as a dispatch.

use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage};

use super::constants::{EstimateConstants, PositionConstants};
use super::program::Program;
use crate::camera::Camera;
use crate::depth_image::DepthStep;
use crate::gpu::{Binding, Buffer, Commands, DescriptorSet, Framebuffer, GraphicsDesc, Image};
use crate::gpu::{ImageDesc, Owned, Pipeline, Shaders, SinglePass, SinglePassDesc, Use};

pub struct EstimatorPass {
    pub targets: Targets,
    pipeline: Pipeline,
    /// None in compute.
    pass: Option<SinglePass>,
    program: Program,
}

pub struct Inputs<'a> {
    pub sampler: &'a Owned<vk::Sampler>,
    pub depth: &'a Image,
    /// What the pass before wrote.
    pub planes: Option<&'a Image>,
}

/// What a resize replaces.
pub struct Targets {
    layers: Vec<Layer>,
    pub image: Image,
}

struct Layer {
    sets: Vec<DescriptorSet>,
    framebuffer: Option<Framebuffer>,
    positions: Buffer,
}

impl EstimatorPass {
    pub fn new(shaders: &Shaders, program: Program, inputs: &Inputs) -> Result<Self> {
        let gpu = &inputs.sampler.gpu;
        let spirv = program.spirv(shaders, &gpu.adapter)?;
        let pass = (program.tile.is_none())
            .then(|| SinglePass::new(gpu, SinglePassDesc::new("estimate", &[format(&program)])))
            .transpose()?;
        let targets = Targets::new(inputs, pass.as_ref(), &program)?;

        let sets: Vec<vk::DescriptorSetLayout> =
            targets.layers[0].sets.iter().map(|set| *set.layout).collect();
        let push_constant_bytes = size_of::<EstimateConstants>();
        let pipeline = if let Some(pass) = &pass {
            let desc = GraphicsDesc {
                name: "estimate",
                vertex: shaders.get("subpass/fullscreen.vert", &[])?,
                fragment: Some(spirv),
                sets: &sets,
                push_constant_bytes,
                ..Default::default()
            };
            Pipeline::graphics(gpu, pass.target, desc)?
        } else {
            Pipeline::compute(gpu, "estimate", &spirv, &sets, push_constant_bytes)?
        };
        Ok(Self { targets, pipeline, pass, program })
    }

    pub fn resize(&mut self, inputs: &Inputs) -> Result<()> {
        self.targets = Targets::new(inputs, self.pass.as_ref(), &self.program)?;
        Ok(())
    }

    /// How it writes its image. The barriers are the caller's.
    pub fn writer(&self) -> Use {
        if self.pass.is_some() { Use::COLOR_ATTACHMENT } else { Use::STORAGE }
    }

    /// It comes before `record`. A tuned kernel makes no positions, and needs nothing.
    pub fn upload(&self, commands: &Commands, cameras: &[Camera]) {
        if !self.program.is_tuned() {
            for (layer, camera) in self.targets.layers.iter().zip(cameras) {
                let constants = PositionConstants::new(camera, self.targets.image.size);
                layer.positions.update(commands, &constants);
            }
        }
    }

    pub fn record(&self, commands: &Commands, cameras: &[Camera], step: DepthStep) {
        let (pipeline, size) = (&self.pipeline, self.targets.image.size);
        for (layer, camera) in self.targets.layers.iter().zip(cameras) {
            pipeline.bind(commands, &Vec::from_iter(layer.sets.iter().map(|set| set.handle)));
            pipeline.push(commands, &EstimateConstants::new(camera, size, step));
            if let Some((pass, framebuffer)) = self.pass.as_ref().zip(layer.framebuffer.as_ref()) {
                pass.record(commands, framebuffer, || pipeline.draw(commands, 3));
            } else if let Some(tile) = self.program.tile {
                pipeline.dispatch(commands, size, tile);
            }
        }
    }
}

fn format(program: &Program) -> vk::Format {
    if program.floats { vk::Format::R32G32B32A32_SFLOAT } else { vk::Format::R8G8B8A8_UNORM }
}

impl Targets {
    fn new(inputs: &Inputs, pass: Option<&SinglePass>, program: &Program) -> Result<Self> {
        let Inputs { sampler, depth, planes } = *inputs;
        let (gpu, count) = (&sampler.gpu, depth.range.layer_count);
        let written_as = if pass.is_some() { Usage::COLOR_ATTACHMENT } else { Usage::STORAGE };
        let usage = written_as | Usage::SAMPLED | Usage::TRANSFER_SRC;
        let desc = ImageDesc::new("estimate", format(program), depth.size, usage);
        // A tuned compute kernel packs the four bytes itself.
        let packs = program.is_tuned() && pass.is_none() && !program.floats;
        let layer_format = packs.then_some(vk::Format::R32_UINT);
        let image = Image::new(gpu, ImageDesc { layers: Some(count), layer_format, ..desc })?;

        let layer = |index: u32| -> Result<Layer> {
            let sampled = |image: &Image| Binding::Sampled(image.layer(index), **sampler);
            let positions = Buffer::uniform(gpu, "matrices", size_of::<PositionConstants>())?;
            let mut bindings: Vec<Binding> = vec![sampled(depth), Binding::Uniforms(&positions)];
            bindings.extend(pass.is_none().then_some(Binding::StorageImage(image.layer(index))));
            let mut sets = vec![DescriptorSet::new(gpu, "estimate", &bindings)?];
            if let Some(planes) = planes {
                sets.push(DescriptorSet::new(gpu, "planes", &[sampled(planes)])?);
            }
            let framebuffer = pass.map(|pass| pass.framebuffer("estimate", &[&image], index));
            Ok(Layer { sets, framebuffer: framebuffer.transpose()?, positions })
        };
        Ok(Self { layers: (0..count).map(layer).collect::<Result<_>>()?, image })
    }
}
