//! What the cases of `bench` share: one scene, one camera, one stored depth and one picture.

use std::sync::Arc;

use anyhow::Result;

use super::g_buffer::GBuffer;
use crate::camera::Camera;
use crate::depth_image::DepthStep;
use crate::geometry::Geometry;
use crate::gpu::{Commands, GraphicsDesc, Image, Pipeline, Shaders, Use, Variant};
use crate::passes::estimate::{Estimate, Program, unpack_normal};
use crate::passes::smooth::Smooth;
use crate::renderer::{self, DepthSource, Renderer, RendererConfig, SceneDepth};
use crate::settings::{DepthPath, Estimator, Kernel, Normals, Settings, Technique};
use crate::subpass::Subpasses;

pub struct BenchContext {
    /// Drawn once at the start, and again by each whole frame.
    depth: SceneDepth,
    picture: Image,
    pub source: Arc<DepthSource>,
    shaders: Shaders,
    /// A case differs from this in its estimator, its path and its kernel.
    pub technique: Technique,
    pub camera: Camera,
    size: [u32; 2],
}

/// What a case times.
#[derive(Clone, PartialEq)]
pub enum Subject {
    Estimator(Normals),
    /// Depth in and four bytes out, which no estimator can beat.
    Copy,
    /// Of the normals of `refined`, at this crease angle.
    Smoothing(f64),
    GBuffer,
}

/// A way to a four-byte normal.
pub struct BenchCase {
    pub subject: Subject,
    pub settings: Settings,
    pub config: RendererConfig,
    passes: Passes,
}

/// The first two are the very passes that `render` runs.
enum Passes {
    /// For the copy, with the draw that replaces the reconstruction.
    Subpass(Box<Subpasses>, Option<Pipeline>),
    Sampled(Estimate, Option<Box<Smooth>>),
    GBuffer(Box<GBuffer>),
}

impl BenchContext {
    pub fn new(
        shaders: Shaders,
        source: Arc<DepthSource>,
        technique: Technique,
        camera: &Camera,
        size: [u32; 2],
    ) -> Result<Self> {
        let (size, picture) = renderer::picture(&source, size)?;
        let (gpu, camera) = (source.gpu(), camera.extended(size, picture.size));
        let settings = Settings { technique: technique.clone(), ..Settings::default() };
        let stored = RendererConfig::new(&settings.for_measuring(Normals::Truth), &camera, true)?;
        let formats = stored.formats(&gpu.adapter)?;
        let depth = SceneDepth::new(&shaders, geometry(&source), formats, picture.size)?;
        Commands::run_once(gpu, "depth", |it| depth.record(it, geometry(&source), &camera))?;
        Ok(Self { depth, picture, source, shaders, technique, camera, size })
    }

    /// A baseline has the images and the kernels of `quad`.
    pub fn settings(&self, subject: &Subject, path: DepthPath, kernel: Kernel) -> Settings {
        let normals = Some(match subject {
            Subject::Estimator(normals) => normals.clone(),
            Subject::Smoothing(_) => Normals::BuiltIn(Estimator::Refined),
            Subject::Copy | Subject::GBuffer => Normals::BuiltIn(Estimator::Quad),
        });
        let (path, shared) = (Some(path), self.technique.clone());
        let technique = Technique { normals, path, kernel, smooth: None, ..shared };
        Settings { technique, ..Settings::default() }
    }

    pub fn case(&self, subject: &Subject, path: DepthPath, kernel: Kernel) -> Result<BenchCase> {
        let Self { shaders, source, picture, depth, .. } = self;
        let settings = self.settings(subject, path, kernel);
        let mut config = RendererConfig::new(&settings, &self.camera, true)?;
        let formats = config.formats(&source.gpu().adapter)?;
        let estimate = |programs| Estimate::new(shaders, programs, &depth.image, config.direction);
        let passes = match subject {
            Subject::GBuffer => Passes::GBuffer(
                GBuffer::new(shaders, geometry(source), formats, picture.size)?.into(),
            ),
            _ if !path.is_sampled() => {
                let surface = config.surface_variant();
                let passes =
                    Subpasses::new(shaders, geometry(source), path, &surface, formats, picture)?;
                let copy =
                    (*subject == Subject::Copy).then(|| self.copy_in(&passes)).transpose()?;
                Passes::Subpass(passes.into(), copy)
            }
            Subject::Copy => Passes::Sampled(estimate(vec![copy_program(&config)])?, None),
            Subject::Estimator(_) => Passes::Sampled(estimate(config.programs(self.step()))?, None),
            Subject::Smoothing(degrees) => {
                let estimate = estimate(config.programs(self.step()))?;
                let smooth = Smooth::new(shaders, *degrees, &depth.image, estimate.normals())?;
                config.kernel = Kernel::Plain;
                Passes::Sampled(estimate, Some(smooth.into()))
            }
        };
        Ok(BenchCase { subject: subject.clone(), settings, config, passes })
    }

    fn copy_in(&self, passes: &Subpasses) -> Result<Pipeline> {
        let desc = GraphicsDesc {
            name: "copy",
            vertex: self.shaders.get("subpass/fullscreen.vert", &[])?,
            fragment: Some(self.shaders.get("bench/copy.frag", &[])?),
            sets: &[&passes.attachments.depth_input],
            ..Default::default()
        };
        Pipeline::graphics(self.source.gpu(), passes.shade_target, desc)
    }

    /// With `whole_frame`, passes that sample depth have it drawn first.
    pub fn record(&self, commands: &Commands, case: &BenchCase, whole_frame: bool) {
        let (Self { camera, picture, .. }, geometry) = (self, geometry(&self.source));
        match &case.passes {
            Passes::Subpass(passes, None) => {
                passes.record(commands, geometry, camera, picture, None)
            }
            Passes::Subpass(passes, Some(copy)) => {
                let draw = || {
                    copy.bind(commands, &[&passes.attachments.depth_input]);
                    copy.draw(commands, 3);
                };
                passes.record(commands, geometry, camera, picture, Some(&draw));
            }
            Passes::Sampled(estimate, smooth) => {
                if whole_frame {
                    self.depth.record(commands, geometry, camera);
                }
                estimate.record(commands, &[*camera], self.step());
                smooth.iter().for_each(|it| it.record(commands, &[*camera], self.step()));
            }
            Passes::GBuffer(g_buffer) => g_buffer.record(commands, geometry, camera),
        }
    }

    /// Runs `case`, and waits for the picture of its normals, before any smoothing.
    pub fn output(&self, case: &BenchCase) -> Result<Vec<[u8; 4]>> {
        Commands::run_once(self.source.gpu(), "check", |it| self.record(it, case, false))?;
        match &case.passes {
            Passes::Subpass(..) => self.picture.download(Use::COPY_FROM, self.size),
            Passes::Sampled(estimate, _) => {
                let texels = estimate.normals().download(Use::SAMPLED, self.size)?;
                let color =
                    |it| (unpack_normal(it) * 127.5 + 128.0).extend(255.0).as_u8vec4().into();
                let shown = if case.subject == Subject::Copy { bytemuck::cast } else { color };
                Ok(texels.into_iter().map(shown).collect())
            }
            Passes::GBuffer(g_buffer) => g_buffer.picture.download(Use::COPY_FROM, self.size),
        }
    }

    /// The picture that `render` would make.
    pub fn picture(&self, settings: &Settings) -> Result<Vec<[u8; 4]>> {
        let Self { shaders, source, camera, picture, .. } = self;
        let config = RendererConfig::new(settings, camera, true)?;
        let mut renderer = Renderer::new(shaders, source, config, picture.size)?;
        Commands::run_once(source.gpu(), "check", |it| renderer.record(it, camera, settings))?;
        renderer.picture.download(Use::COPY_FROM, self.size)
    }

    pub fn warnings(&self, settings: &Settings) -> Result<Vec<String>> {
        Renderer::warnings(&self.shaders, &self.source, settings, &self.camera, self.picture.size)
    }

    /// The memory of all the images on the way to the normals, as the driver counts it.
    pub fn image_bytes(&self, case: &BenchCase) -> u64 {
        match &case.passes {
            Passes::Subpass(passes, _) => passes.attachments.bytes() + self.picture.bytes,
            Passes::Sampled(estimate, _) => self.depth.image.bytes + estimate.bytes(),
            Passes::GBuffer(g_buffer) => g_buffer.bytes(),
        }
    }

    fn step(&self) -> DepthStep {
        DepthStep::of(self.technique.depth_format)
    }
}

impl Subject {
    pub fn name(&self) -> String {
        match self {
            Self::Estimator(normals) => normals.to_string(),
            Self::Copy => "copy".to_owned(),
            Self::Smoothing(_) => "smooth".to_owned(),
            Self::GBuffer => "g-buffer".to_owned(),
        }
    }
}

fn copy_program(config: &RendererConfig) -> Program {
    match config.kernel {
        Kernel::Tuned => Program::tuned("normals/tuned/copy.comp", Variant::default(), [128, 16]),
        Kernel::Plain => Program::plain(config.path, Variant::default().defining(["COPY"])),
    }
}

fn geometry(source: &DepthSource) -> &Geometry {
    source.geometry().expect("bench draws a scene")
}
