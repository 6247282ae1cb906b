//! One picture: its passes, in order. The window and the headless commands share all of it.

mod config;
mod headless;
mod input;
mod panes;
mod sampled;
mod scene_depth;
mod source;
pub mod timings;
mod view;

use std::sync::Arc;

use anyhow::Result;
use ash::vk::ImageUsageFlags as Usage;

pub use config::RendererConfig;
pub use headless::Headless;
pub use input::{Contents, Input, InputFile};
pub use panes::{Destination, Pane, Panes};
pub use scene_depth::SceneDepth;
pub use source::DepthSource;

use self::config::PICTURE_FORMAT;
use self::sampled::Sampled;
use crate::camera::Camera;
use crate::gpu::{Buffer, Commands, DescriptorSet, Image, ImageDesc, Shaders, Target, Use};
use crate::passes::effects::replay_times;
use crate::passes::truth::Truth;
use crate::passes::values::Values;
use crate::passes::view::{Frame, FrameUniforms, PositionSource, ViewContext, ViewPass};
use crate::settings::{Normals, PositionMethod, Settings, View};
use crate::subpass::Subpasses;

/// For another configuration, source or set of shaders, make another. Frames in flight can share
/// one: its barriers order each frame after the one before.
pub struct Renderer {
    pub config: RendererConfig,
    pub size: [u32; 2],
    /// None where the subpass's own draw is the normal view.
    view: Option<ViewPass>,
    pub values: Option<Values>,
    path: Path,
    truth: Option<Truth>,
    /// Its top left `size` is the result. After a frame it is ready to be copied.
    pub picture: Image,
    frame_uniforms: Buffer,
    source: Arc<DepthSource>,
}

/// The passes from depth to a shaded picture.
enum Path {
    Subpass(Box<Subpasses>),
    Sampled(Box<Sampled>),
}

impl Renderer {
    /// A depth image has its own size, whatever `size` is.
    pub fn new(
        shaders: &Shaders,
        source: &Arc<DepthSource>,
        config: RendererConfig,
        size: [u32; 2],
    ) -> Result<Self> {
        let uniforms = Buffer::uniform(source.gpu(), "frame uniforms", size_of::<FrameUniforms>())?;
        Self::with_view(shaders, source.clone(), config, size, uniforms, None)
    }

    /// Makes all anew but the view, which has no size, and may hold a shadow map and a simulation.
    /// No frame may be in flight.
    pub fn resize(self, shaders: &Shaders, size: [u32; 2]) -> Result<Self> {
        Self::with_view(shaders, self.source, self.config, size, self.frame_uniforms, self.view)
    }

    fn with_view(
        shaders: &Shaders,
        source: Arc<DepthSource>,
        config: RendererConfig,
        size: [u32; 2],
        frame_uniforms: Buffer,
        mut view: Option<ViewPass>,
    ) -> Result<Self> {
        let (gpu, variant) = (source.gpu(), config.surface_variant());
        let (size, picture) = picture(&source, size)?;
        let (mut truth, mut subpasses) = (None, None);
        if let Some(geometry) = source.geometry() {
            let (formats, path) = (config.formats(&gpu.adapter)?, config.path);
            if config.needs_truth() {
                truth = Some(Truth::new(shaders, geometry, formats, picture.size)?);
            }
            if !path.is_sampled() {
                subpasses =
                    Some(Subpasses::new(shaders, geometry, path, &variant, formats, &picture)?);
            }
        }
        let path = match subpasses {
            Some(subpasses) => Path::Subpass(subpasses.into()),
            None => Path::Sampled(
                Sampled::new(shaders, &source, &config, truth.as_ref(), &picture)?.into(),
            ),
        };

        let (target, surface) = path.shading();
        let context = ViewContext {
            gpu,
            shaders,
            target,
            source: surface,
            variant,
            frame_uniforms: &frame_uniforms,
            truth: truth.as_ref().map(|truth| &truth.set),
        };
        let has_view =
            config.show != View::Normal || config.path.is_sampled() || config.keeps_values;
        if has_view && view.is_none() {
            view = Some(view::pass(&context, &config, &source)?);
        }
        let values =
            config.keeps_values.then(|| Values::new(&context, picture.size)).transpose()?;
        Ok(Self { config, size, view, values, path, truth, picture, frame_uniforms, source })
    }

    /// Brings the ripples from their start to `settings.time`, so that the same time gives the same
    /// picture. Without this call, the first frame starts them.
    pub fn catch_up(&mut self, camera: &Camera, settings: &Settings) -> Result<()> {
        let frame = self.frame(camera, settings);
        if let (View::Ripples, Some(view)) = (self.config.show, &mut self.view) {
            let mut commands = Commands::new(self.source.gpu(), "catch up")?;
            for time in replay_times(settings.time)? {
                let frame = Frame { time, is_replay: true, ..frame };
                commands.run(|commands| view.update(commands, &frame))?;
            }
        }
        Ok(())
    }

    /// `settings` and `camera` must give the same configuration as before.
    pub fn record(&mut self, commands: &Commands, camera: &Camera, settings: &Settings) {
        let frame = self.frame(camera, settings);
        let position_source = match (&self.config.normals, settings.technique.position) {
            (Normals::Truth, _) => PositionSource::FromGBuffer,
            (_, PositionMethod::Matrix) => PositionSource::ByMatrix,
            (_, PositionMethod::Ray) => PositionSource::ByRay,
        };
        self.frame_uniforms.update(commands, &FrameUniforms::new(&frame, position_source));
        if let Some(view) = &mut self.view {
            view.update(commands, &frame);
        }

        let (Self { source, picture, .. }, camera) = (&*self, &frame.camera);
        if let Some((truth, geometry)) = self.truth.as_ref().zip(source.geometry()) {
            truth.record(
                commands,
                geometry,
                &camera.for_each_sample(self.config.samples, frame.canvas),
            );
        }
        let (surface, truth) = (self.path.shading().1, self.truth.as_ref().map(|it| &it.set));
        let shade: &dyn Fn() = &|| {
            self.view.iter().for_each(|view| view.draw(commands, &frame, surface, truth));
            self.values.iter().for_each(|values| values.draw(commands, &frame, surface));
        };
        let values: Vec<&Image> = self.values.iter().flat_map(|values| &values.images).collect();
        commands.overwrite(&values, Use::STORAGE, Use::COPY_FROM, || match &self.path {
            Path::Sampled(passes) => passes.record(commands, source, camera, picture, shade),
            Path::Subpass(passes) => {
                let geometry = source.geometry().expect("a depth image is always sampled");
                passes.record(
                    commands,
                    geometry,
                    camera,
                    picture,
                    self.view.as_ref().and(Some(shade)),
                )
            }
        });
    }

    fn frame<'a>(&self, camera: &Camera, settings: &'a Settings) -> Frame<'a> {
        let (size, canvas) = (self.size, self.picture.size);
        Frame {
            camera: camera.extended(size, canvas),
            size,
            canvas,
            time: settings.time,
            is_replay: false,
            options: &settings.effects,
            bounds: self.source.bounds(),
            anchor: self.source.anchor(),
        }
    }
}

impl Path {
    /// Where views are drawn, and their set 0.
    fn shading(&self) -> (Target, &DescriptorSet) {
        match self {
            Self::Subpass(passes) => (passes.shade_target, &passes.attachments.depth_input),
            Self::Sampled(passes) => (passes.shade.target, &passes.surface),
        }
    }
}

/// The size of the result, and the image that holds it.
pub fn picture(source: &DepthSource, size: [u32; 2]) -> Result<([u32; 2], Image)> {
    let (size, canvas) = match source {
        DepthSource::Image { image, .. } => (image.size, image.size),
        // Even, so that the last row and column have partners in their quads, and at least 4, so
        // that every pixel has three in a line.
        DepthSource::Scene { .. } => {
            source.gpu().adapter.check_size(size)?;
            (size, size.map(|side| side.next_multiple_of(2).max(4)))
        }
    };
    let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::SAMPLED;
    Ok((size, Image::new(source.gpu(), ImageDesc::new("picture", PICTURE_FORMAT, canvas, usage))?))
}
