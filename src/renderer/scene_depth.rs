//! All of a scene's depth, cut-outs included, in a render pass of its own. It is stored, so that it
//! can be sampled anywhere.

use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage};

use crate::camera::Camera;
use crate::geometry::Geometry;
use crate::gpu::{
    Commands, Framebuffer, Image, ImageDesc, Shaders, SinglePass, SinglePassDesc, Use,
};
use crate::subpass::{Formats, ScenePipelines};

pub struct SceneDepth {
    framebuffer: Framebuffer,
    pub image: Image,
    pipelines: ScenePipelines,
    pass: SinglePass,
}

impl SceneDepth {
    pub fn new(
        shaders: &Shaders,
        geometry: &Geometry,
        formats: Formats,
        size: [u32; 2],
    ) -> Result<Self> {
        let (gpu, name, samples) = (geometry.gpu(), "stored depth", formats.samples);
        let depth = Some((formats.depth, formats.direction.sky(), vk::AttachmentStoreOp::STORE));
        let desc = SinglePassDesc { depth, samples, ..SinglePassDesc::new(name, &[]) };
        let pass = SinglePass::new(gpu, desc)?;
        let pipelines = ScenePipelines::for_depth(shaders, geometry, pass.target, formats)?;
        let usage = Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED;
        let desc = ImageDesc { samples, ..ImageDesc::new(name, formats.depth, size, usage) };
        let image = Image::new(gpu, desc)?;
        Ok(Self { framebuffer: pass.framebuffer(name, &[&image], 0)?, image, pipelines, pass })
    }

    pub fn record(&self, commands: &Commands, geometry: &Geometry, camera: &Camera) {
        let draw = || self.pipelines.draw(commands, geometry, camera);
        commands.timed("depth", || {
            commands.overwrite(&[&self.image], Use::DEPTH_ATTACHMENT, Use::SAMPLED, || {
                self.pass.record(commands, &self.framebuffer, draw);
            });
        });
    }
}
