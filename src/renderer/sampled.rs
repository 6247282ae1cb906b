//! The fragment and compute paths: an estimator samples stored depth, and a last render pass shades
//! from both.

use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage};

use super::RendererConfig;
use crate::camera::Camera;
use crate::depth_image::DepthStep;
use crate::gpu::{Binding, Commands, DescriptorSet, Framebuffer, Image, ImageDesc, Owned};
use crate::gpu::{Shaders, SinglePass, SinglePassDesc, Use, sampler};
use crate::passes::estimate::{Estimate, EstimateDesc};
use crate::passes::smooth::Smooth;
use crate::passes::split_samples::SplitSamples;
use crate::passes::truth::Truth;
use crate::settings::{Normals, View};

/// The images that the caller owns.
#[derive(Clone, Copy)]
pub struct PathImages<'a> {
    pub picture: &'a Image,
    /// For the paths that sample it.
    pub depth: Option<&'a Image>,
    pub truth: Option<&'a Truth>,
}

impl<'a> PathImages<'a> {
    pub(super) fn depth(self) -> &'a Image {
        self.depth.expect("a path that samples depth is given it")
    }
}

pub struct Sampled {
    pub targets: Targets,
    pub shade: SinglePass,
    smooth: Option<Smooth>,
    /// None for ground truth.
    estimate: Option<Estimate>,
    split: Option<SplitSamples>,
    step: DepthStep,
}

/// What a resize replaces.
pub struct Targets {
    framebuffer: Framebuffer,
    /// Set 0 of `include/sampled_surface.glsl`.
    pub source: DescriptorSet,
    color_samples: Option<Image>,
    _sampler: Owned<vk::Sampler>,
}

impl Sampled {
    pub fn new(
        shaders: &Shaders,
        config: &RendererConfig,
        step: DepthStep,
        images: PathImages,
    ) -> Result<Self> {
        let (gpu, depth) = (&images.picture.handle.gpu, images.depth());
        let is_estimated = config.normals != Normals::Truth;
        let split = ((is_estimated || config.smooth.is_some()) && config.samples > 1)
            .then(|| SplitSamples::new(gpu, shaders, depth))
            .transpose()?;
        let desc = EstimateDesc {
            normals: config.normals.clone(),
            path: config.path,
            kernel: config.kernel,
            // The normal view shows eight bits, so it runs the very kernel that `bench` times.
            floats: config.show != View::Normal || config.keeps_values,
            direction: config.direction,
            step,
        };
        let layers = split.as_ref().map_or(depth, |split| &split.layers);
        let estimate =
            is_estimated.then(|| Estimate::new(gpu, shaders, &desc, layers)).transpose()?;
        let faceted = faceted_normals(estimate.as_ref(), images);
        let smooth =
            config.smooth.map(|it| Smooth::new(shaders, it, layers, faceted)).transpose()?;

        let (colors, samples) = ([images.picture.format], config.sample_count());
        let shade = SinglePass::new(
            gpu,
            SinglePassDesc { samples, ..SinglePassDesc::new("shade", &colors) },
        )?;
        let targets =
            Targets::new(&shade, smooth.as_ref().map_or(faceted, Smooth::normals), images)?;
        Ok(Self { targets, shade, smooth, estimate, split, step })
    }

    pub fn resize(&mut self, images: PathImages) -> Result<()> {
        let mut layers = images.depth();
        if let Some(split) = &mut self.split {
            split.resize(layers)?;
            layers = &split.layers;
        }
        if let Some(estimate) = &mut self.estimate {
            estimate.resize(layers)?;
        }
        let mut normals = faceted_normals(self.estimate.as_ref(), images);
        if let Some(smooth) = &mut self.smooth {
            smooth.resize(layers, normals)?;
            normals = smooth.normals();
        }
        self.targets = Targets::new(&self.shade, normals, images)?;
        Ok(())
    }

    pub fn estimate(&self) -> &Estimate {
        self.estimate.as_ref().expect("the normals are not ground truth")
    }

    pub fn record(
        &self,
        commands: &Commands,
        camera: &Camera,
        picture: &Image,
        shade: Option<&dyn Fn()>,
    ) {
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
        let Some(shade) = shade else { return };
        if let Some(samples) = &self.targets.color_samples {
            commands.barrier(samples, Use::COLOR_ATTACHMENT.discarded(), Use::COLOR_ATTACHMENT);
        }
        commands.overwrite(&[picture], Use::COLOR_ATTACHMENT, Use::COPY_FROM, || {
            self.shade.record(commands, &self.targets.framebuffer, shade);
        });
    }
}

fn faceted_normals<'a>(estimate: Option<&'a Estimate>, images: PathImages<'a>) -> &'a Image {
    let truth = images.truth.map(|truth| &truth.targets.normals);
    estimate.map(Estimate::normals).or(truth).expect("normals are estimated or true")
}

impl Targets {
    fn new(shade: &SinglePass, normals: &Image, images: PathImages) -> Result<Self> {
        let (picture, samples) = (images.picture, shade.target.samples);
        let gpu = &picture.handle.gpu;
        // Only ground truth has positions, but a binding cannot be left empty.
        let positions = images.truth.map_or(normals, |truth| &truth.targets.positions);
        let sampler = sampler(gpu, "reconstruction", Default::default())?;
        let bindings =
            [images.depth(), normals, positions].map(|it| Binding::Sampled(*it.view, *sampler));
        let source = DescriptorSet::new(gpu, "reconstruction", &bindings)?;

        let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSIENT_ATTACHMENT;
        let desc = ImageDesc::new("colour samples", picture.format, picture.size, usage);
        let color_samples = (samples != vk::SampleCountFlags::TYPE_1)
            .then(|| Image::new(gpu, ImageDesc { samples, ..desc }))
            .transpose()?;
        let attachments: Vec<&Image> = color_samples.iter().chain([picture]).collect();
        let framebuffer = shade.framebuffer("shade", &attachments, 0)?;
        Ok(Self { framebuffer, source, color_samples, _sampler: sampler })
    }
}
