//! One render pass, two subpasses and no G-buffer.
//!
//! Subpass 0 draws the scene into depth. Subpass 1 draws one fullscreen triangle, which reads that
//! depth as an input attachment and reconstructs positions and normals (`surface.glsl`).

mod attachments;
mod local_read;
mod push_constants;
mod render_pass;
mod scene;
#[cfg(test)]
mod tests;

use anyhow::Result;

pub use attachments::{Attachments, Formats};
pub use push_constants::{InverseConstants, SceneConstants};
pub use scene::ScenePipelines;

use self::local_read::LocalRead;
use self::render_pass::{RenderPass, depth_to_input};
use crate::camera::Camera;
use crate::geometry::Geometry;
use crate::gpu::{Commands, GraphicsDesc, Image, Pipeline, Shaders, Target, Variant};
use crate::settings::DepthPath;

pub struct Subpasses {
    scene: ScenePipelines,
    reconstruct: Pipeline,
    /// What further pipelines for subpass 1 are made for.
    pub shade_target: Target,
    form: Form,
    pub attachments: Attachments,
}

/// Vulkan has two ways to say the same.
enum Form {
    RenderPass(RenderPass),
    LocalRead(LocalRead),
}

impl Subpasses {
    /// They draw into `picture`, whose sides are even, and leave it ready to be copied. `surface` is
    /// the variant of `surface.glsl`.
    pub fn new(
        shaders: &Shaders,
        geometry: &Geometry,
        path: DepthPath,
        surface: &Variant,
        formats: Formats,
        picture: &Image,
    ) -> Result<Self> {
        let (attachments, form);
        if path == DepthPath::LocalRead {
            attachments = Attachments::new(picture, formats, local_read::DEPTH_LAYOUT)?;
            form = Form::LocalRead(LocalRead::new(geometry.gpu()));
        } else {
            attachments = Attachments::new(picture, formats, render_pass::DEPTH_INPUT_LAYOUT)?;
            form = Form::RenderPass(RenderPass::new(&attachments, picture, depth_to_input())?);
        }
        Self::in_form(shaders, geometry, surface, form, attachments)
    }

    fn in_form(
        shaders: &Shaders,
        geometry: &Geometry,
        surface: &Variant,
        form: Form,
        attachments: Attachments,
    ) -> Result<Self> {
        let formats = attachments.formats;
        let [depth_target, shade_target] = match &form {
            Form::RenderPass(pass) => pass.targets(formats),
            Form::LocalRead(_) => [local_read::target(formats); 2],
        };
        // No vertex buffer and no depth test: the triangle covers every pixel, once.
        let reconstruct = GraphicsDesc {
            name: "reconstruct",
            vertex: shaders.get("subpass/fullscreen.vert", &[])?,
            fragment: Some(shaders.variant("subpass/reconstruct.frag", surface)?),
            may_shade_pixels: true,
            sets: &[&attachments.depth_input],
            push_constant_bytes: size_of::<InverseConstants>(),
            ..Default::default()
        };
        let reconstruct = Pipeline::graphics(geometry.gpu(), shade_target, reconstruct)?;
        let scene = ScenePipelines::for_depth(shaders, geometry, depth_target, formats)?;
        Ok(Self { scene, reconstruct, shade_target, form, attachments })
    }

    /// `shade` has draws that take the place of the normal view in subpass 1.
    pub fn record(
        &self,
        commands: &Commands,
        geometry: &Geometry,
        camera: &Camera,
        picture: &Image,
        shade: Option<&dyn Fn()>,
    ) {
        let normal_view = || {
            self.reconstruct.bind(commands, &[&self.attachments.depth_input]);
            self.reconstruct.push(commands, &InverseConstants::new(camera, picture.size));
            self.reconstruct.draw(commands, 3);
        };
        let draws: [&dyn Fn(); 2] =
            [&|| commands.timed("depth", || self.scene.draw(commands, geometry, camera)), &|| {
                commands.timed("reconstruct", shade.unwrap_or(&normal_view))
            }];
        match &self.form {
            Form::RenderPass(pass) => pass.record(commands, &self.attachments, draws),
            Form::LocalRead(pass) => pass.record(commands, &self.attachments, picture, draws),
        }
    }
}
