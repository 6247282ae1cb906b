//! Ground truth: a G-buffer of true positions and face normals, in f32.

use anyhow::{Result, ensure};
use ash::vk::{self, ImageUsageFlags as Usage};
use glam::{Mat4, Vec3, Vec4};

use crate::camera::Camera;
use crate::geometry::{Geometry, Part, Streams, high_and_low, nearer_wins};
use crate::gpu::shader_block;
use crate::gpu::{Binding, Commands, DescriptorSet, Framebuffer, GraphicsDesc};
use crate::gpu::{Image, ImageDesc, Pipeline, Shaders, SinglePass, SinglePassDesc, Use};
use crate::subpass::Formats;

const FORMAT: vk::Format = vk::Format::R32G32B32A32_SFLOAT;

/// Its images have a layer for each sample, and between frames they are ready to be sampled.
pub struct Truth {
    framebuffers: Vec<Framebuffer>,
    /// The normals and the positions, for a view to sample.
    pub set: DescriptorSet,
    pub positions: Image,
    pub normals: Image,
    depth: Image,
    solid: Pipeline,
    cutout: Option<Pipeline>,
    triangles: DescriptorSet,
    pass: SinglePass,
}

shader_block! {
    /// For `reference/truth.vert`.
    pub struct TruthConstants {
        pub clip_from_eye_relative: Mat4,
        pub eye_high: Vec3,
        pub first_vertex: u32,
        pub eye_low: Vec3,
        pub cutoff: f32,
        pub viewer: Vec4,
    }
}

impl Truth {
    /// It tests depth in the reconstruction's own format, so that the same triangle wins each pixel.
    pub fn new(
        shaders: &Shaders,
        geometry: &Geometry,
        formats: Formats,
        size: [u32; 2],
    ) -> Result<Self> {
        let gpu = geometry.gpu();
        let buffers = [&geometry.indices, &geometry.positions, &geometry.uv_alpha];
        let limit = u64::from(gpu.adapter.properties.limits.max_storage_buffer_range);
        ensure!(
            buffers.iter().all(|buffer| buffer.bytes <= limit),
            "ground truth reads the scene from storage buffers, and this GPU's hold {} MiB; use a \
             smaller scene or another --gpu",
            limit >> 20
        );
        let triangles = DescriptorSet::new(gpu, "triangles", &buffers.map(Binding::StorageBuffer))?;

        let depth =
            Some((formats.depth, formats.direction.sky(), vk::AttachmentStoreOp::DONT_CARE));
        let desc = SinglePassDesc::new("truth", &[FORMAT; 2]);
        let pass = SinglePass::new(gpu, SinglePassDesc { clear_colors: true, depth, ..desc })?;
        let pipeline = |macros: &[&str], sets: &[&DescriptorSet]| -> Result<Pipeline> {
            let desc = GraphicsDesc {
                name: "truth",
                vertex: shaders.get("reference/truth.vert", macros)?,
                fragment: Some(shaders.get("reference/truth.frag", macros)?),
                vertex_input: Streams::Instances.vertex_input(),
                depth_test: Some(nearer_wins(formats.direction)),
                sets,
                push_constant_bytes: size_of::<TruthConstants>(),
                ..Default::default()
            };
            Pipeline::graphics(gpu, pass.target, desc)
        };
        let solid = pipeline(&[], &[&triangles])?;
        let cutout = geometry.masks.first().map(|it| pipeline(&["CUTOUT"], &[&triangles, &it.set]));
        let cutout = cutout.transpose()?;

        let layers = Some(formats.samples.as_raw());
        let usage = Usage::COLOR_ATTACHMENT | Usage::SAMPLED | Usage::TRANSFER_SRC;
        let layered = |name| {
            Image::new(gpu, ImageDesc { layers, ..ImageDesc::new(name, FORMAT, size, usage) })
        };
        let (positions, normals) = (layered("true positions")?, layered("true normals")?);
        let usage = Usage::DEPTH_STENCIL_ATTACHMENT | Usage::TRANSIENT_ATTACHMENT;
        let depth = Image::new(gpu, ImageDesc::new("truth depth", formats.depth, size, usage))?;
        let framebuffers = (0..formats.samples.as_raw())
            .map(|layer| pass.framebuffer("truth", &[&positions, &normals, &depth], layer))
            .collect::<Result<_>>()?;
        let bindings = [&normals, &positions].map(|image| Binding::Texels(*image.view));
        let set = DescriptorSet::new(gpu, "truth", &bindings)?;
        Ok(Self { framebuffers, set, positions, normals, depth, solid, cutout, triangles, pass })
    }

    /// `cameras` has one for each sample.
    pub fn record(&self, commands: &Commands, geometry: &Geometry, cameras: &[Camera]) {
        let Self { framebuffers, positions, normals, depth, .. } = self;
        let draw_layers = || {
            for (framebuffer, camera) in framebuffers.iter().zip(cameras) {
                commands.barrier(depth, Use::DEPTH_ATTACHMENT.discarded(), Use::DEPTH_ATTACHMENT);
                self.pass.record(commands, framebuffer, || self.draw(commands, geometry, camera));
            }
        };
        let (images, writer) = ([positions, normals], Use::COLOR_ATTACHMENT);
        commands.timed("truth", || commands.overwrite(&images, writer, Use::SAMPLED, draw_layers));
    }

    /// In the same order as every other pass, so that a tie in depth ends the same way.
    fn draw(&self, commands: &Commands, geometry: &Geometry, camera: &Camera) {
        let [eye_high, eye_low] = high_and_low(camera.eye);
        let mut constants = TruthConstants {
            clip_from_eye_relative: camera.clip_from_eye_relative().as_mat4(),
            eye_high,
            first_vertex: 0,
            eye_low,
            cutoff: 0.0,
            viewer: camera.rays(self.depth.size).centre.as_vec4(),
        };
        geometry.bind(commands);
        let mut pipeline = &self.solid;
        pipeline.bind(commands, &[&self.triangles]);
        for Part { first_vertex, indices, instances, cutout } in &geometry.parts {
            if let Some(((mask, cutoff), cutouts)) = cutout.zip(self.cutout.as_ref()) {
                (pipeline, constants.cutoff) = (cutouts, cutoff);
                pipeline.bind(commands, &[&self.triangles, &geometry.masks[mask].set]);
            }
            pipeline.push(commands, &TruthConstants { first_vertex: *first_vertex, ..constants });
            let [corners, copies] = [indices, instances].map(|range| range.len() as u32);
            let (device, buffer) = (commands.drawing(), commands.buffer);
            // SAFETY: the shader looks up one index for each of these vertices.
            unsafe { device.cmd_draw(buffer, corners, copies, indices.start, instances.start) };
        }
    }
}
