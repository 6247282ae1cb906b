//! The fragment and compute paths: an estimator samples stored depth, and a last render pass shades
//! from both.

use anyhow::Result;
use ash::vk::ImageUsageFlags as Usage;

use super::{DepthSource, RendererConfig, SceneDepth};
use crate::camera::Camera;
use crate::depth_image::DepthStep;
use crate::gpu::{Binding, Commands, DescriptorSet, Framebuffer, Image, ImageDesc};
use crate::gpu::{Shaders, SinglePass, SinglePassDesc, Use};
use crate::passes::estimate::Estimate;
use crate::passes::smooth::Smooth;
use crate::passes::split_samples::SplitSamples;
use crate::passes::truth::Truth;
use crate::settings::Normals;

pub struct Sampled {
    framebuffer: Framebuffer,
    color_samples: Option<Image>,
    pub shade: SinglePass,
    /// Set 0 of `include/sampled_surface.glsl`.
    pub surface: DescriptorSet,
    smooth: Option<Smooth>,
    /// None for ground truth.
    estimate: Option<Estimate>,
    split: Option<SplitSamples>,
    /// None for a depth image.
    scene: Option<SceneDepth>,
    step: DepthStep,
}

impl Sampled {
    pub fn new(
        shaders: &Shaders,
        source: &DepthSource,
        config: &RendererConfig,
        truth: Option<&Truth>,
        picture: &Image,
    ) -> Result<Self> {
        let (gpu, step) = (source.gpu(), source.depth_step(config.depth_format));
        let mut scene = None;
        let depth = match source {
            DepthSource::Image { image, .. } => image,
            DepthSource::Scene { geometry, .. } => {
                let formats = config.formats(&gpu.adapter)?;
                &scene.insert(SceneDepth::new(shaders, geometry, formats, picture.size)?).image
            }
        };
        let is_estimated = config.normals != Normals::Truth;
        let split = ((is_estimated || config.smooth.is_some()) && config.samples > 1)
            .then(|| SplitSamples::new(shaders, depth))
            .transpose()?;
        let layers = split.as_ref().map_or(depth, |split| &split.layers);
        let estimate = is_estimated
            .then(|| Estimate::new(shaders, config.programs(step), layers, config.direction))
            .transpose()?;
        let faceted = estimate.as_ref().map(Estimate::normals).or(truth.map(|it| &it.normals));
        let faceted = faceted.expect("normals are estimated or true");
        let smooth =
            config.smooth.map(|it| Smooth::new(shaders, it, layers, faceted)).transpose()?;

        let normals = smooth.as_ref().map_or(faceted, Smooth::normals);
        // Only ground truth has positions, but a binding cannot be left empty.
        let positions = truth.map_or(normals, |truth| &truth.positions);
        let bindings = [depth, normals, positions].map(|image| Binding::Texels(*image.view));
        let surface = DescriptorSet::new(gpu, "reconstruction", &bindings)?;

        let (colors, samples) = ([picture.format], config.sample_count());
        let desc = SinglePassDesc { samples, ..SinglePassDesc::new("shade", &colors) };
        let shade = SinglePass::new(gpu, desc)?;
        let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSIENT_ATTACHMENT;
        let desc = ImageDesc::new("colour samples", picture.format, picture.size, usage);
        let color_samples = (config.samples > 1)
            .then(|| Image::new(gpu, ImageDesc { samples, ..desc }))
            .transpose()?;
        let attachments: Vec<&Image> = color_samples.iter().chain([picture]).collect();
        let framebuffer = shade.framebuffer("shade", &attachments, 0)?;
        Ok(Self {
            framebuffer,
            color_samples,
            shade,
            surface,
            smooth,
            estimate,
            split,
            scene,
            step,
        })
    }

    /// `shade` draws a view into `picture`.
    pub fn record(
        &self,
        commands: &Commands,
        source: &DepthSource,
        camera: &Camera,
        picture: &Image,
        shade: &dyn Fn(),
    ) {
        if let Some((scene, geometry)) = self.scene.as_ref().zip(source.geometry()) {
            scene.record(commands, geometry, camera);
        }
        if let Some(split) = &self.split {
            split.record(commands);
        }
        let cameras = camera.for_each_sample(self.shade.target.samples.as_raw(), picture.size);
        if let Some(estimate) = &self.estimate {
            estimate.record(commands, &cameras, self.step);
        }
        if let Some(smooth) = &self.smooth {
            smooth.record(commands, &cameras, self.step);
        }
        if let Some(samples) = &self.color_samples {
            commands.barrier(samples, Use::COLOR_ATTACHMENT.discarded(), Use::COLOR_ATTACHMENT);
        }
        commands.overwrite(&[picture], Use::COLOR_ATTACHMENT, Use::COPY_FROM, || {
            self.shade.record(commands, &self.framebuffer, shade);
        });
    }
}
