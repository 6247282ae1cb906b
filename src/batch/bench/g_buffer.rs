//! What `bench` holds reconstruction against: store a four-byte normal while the scene is drawn,
//! and read it back in the cheapest pass that can follow.

use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage};

use crate::camera::Camera;
use crate::geometry::Geometry;
use crate::gpu::{Binding, Commands, DescriptorSet, Framebuffer, GraphicsDesc, Image, ImageDesc};
use crate::gpu::{Pipeline, Shaders, SinglePass, SinglePassDesc, Use, shader_block};
use crate::subpass::{Formats, ScenePipelines};

pub struct GBuffer {
    framebuffer: Framebuffer,
    set: DescriptorSet,
    depth: Image,
    normals: Image,
    /// After a frame it is ready to be copied.
    pub picture: Image,
    write: ScenePipelines,
    read: Pipeline,
    pass: SinglePass,
}

shader_block! {
    /// For `bench/read_g_buffer.comp`.
    struct ReadConstants {
        sky_depth: f32,
    }
}

impl GBuffer {
    pub fn new(
        shaders: &Shaders,
        geometry: &Geometry,
        formats: Formats,
        size: [u32; 2],
    ) -> Result<Self> {
        let (gpu, name) = (geometry.gpu(), "G-buffer");
        let image = |format, usage| Image::new(gpu, ImageDesc::new(name, format, size, usage));
        let depth = image(formats.depth, Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED)?;
        let normals = image(formats.color, Usage::COLOR_ATTACHMENT | Usage::SAMPLED)?;
        let picture = image(formats.color, Usage::STORAGE | Usage::TRANSFER_SRC)?;

        // Depth is stored too: positions still come from it.
        let stored = Some((formats.depth, formats.direction.sky(), vk::AttachmentStoreOp::STORE));
        let colors = [formats.color];
        let desc = SinglePassDesc { depth: stored, ..SinglePassDesc::new(name, &colors) };
        let pass = SinglePass::new(gpu, desc)?;
        let framebuffer = pass.framebuffer(name, &[&normals, &depth], 0)?;
        let write = ScenePipelines::new(geometry, pass.target, formats, |is_cutout| {
            let cutout = is_cutout.then_some("CUTOUT");
            let vertex = shaders.get("bench/g_buffer.vert", cutout.as_slice())?;
            let fragment = Some(shaders.get("bench/g_buffer.frag", cutout.as_slice())?);
            Ok(GraphicsDesc { name, vertex, fragment, ..Default::default() })
        })?;

        let [normal_texels, depth_texels] = [&normals, &depth].map(|it| Binding::Texels(*it.view));
        let bindings = [normal_texels, depth_texels, Binding::StorageImage(*picture.view)];
        let set = DescriptorSet::new(gpu, name, &bindings)?;
        let spirv = shaders.get("bench/read_g_buffer.comp", &[])?;
        let read = Pipeline::compute(gpu, name, &spirv, &[&set], size_of::<ReadConstants>())?;
        Ok(Self { framebuffer, set, depth, normals, picture, write, read, pass })
    }

    pub fn bytes(&self) -> u64 {
        self.depth.bytes + self.normals.bytes + self.picture.bytes
    }

    pub fn record(&self, commands: &Commands, geometry: &Geometry, camera: &Camera) {
        let draw = || self.write.draw(commands, geometry, camera);
        commands.timed("depth and normals", || {
            commands.overwrite(&[&self.depth], Use::DEPTH_ATTACHMENT, Use::SAMPLED, || {
                commands.overwrite(&[&self.normals], Use::COLOR_ATTACHMENT, Use::SAMPLED, || {
                    self.pass.record(commands, &self.framebuffer, draw);
                });
            });
        });
        commands.overwrite(&[&self.picture], Use::STORAGE, Use::COPY_FROM, || {
            commands.timed("read normals", || {
                self.read.bind(commands, &[&self.set]);
                self.read.push(commands, &ReadConstants { sky_depth: camera.depth.sky() });
                self.read.dispatch(commands, self.picture.size, [32, 16]);
            });
        });
    }
}
