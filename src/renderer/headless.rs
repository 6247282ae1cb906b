//! Frames without a window, and their results on the host.

use std::sync::Arc;

use anyhow::{Result, ensure};
use image::RgbaImage;

use super::{DepthSource, Renderer, RendererConfig};
use crate::analysis::{Surfaces, faults};
use crate::camera::Camera;
use crate::gpu::{Commands, DeviceOptions, Gpu, Shaders, Use};
use crate::scene::Scene;
use crate::settings::{Estimator, Normals, Settings};

/// A scene on a GPU, with no window.
pub struct Headless {
    source: Arc<DepthSource>,
}

impl Headless {
    /// Uploads `scene` to the most capable GPU, under the validation layer if that is installed.
    ///
    /// # Errors
    /// If there is no Vulkan 1.1 device, or the scene does not fit in its memory.
    pub fn new(scene: &Scene) -> Result<Self> {
        let gpu = Gpu::headless(&DeviceOptions::default(), &Arc::default())?;
        Ok(Self { source: DepthSource::from_scene(&gpu, scene)? })
    }

    /// Draws the scene's depth, `size` pixels wide and high, and reconstructs its surfaces.
    /// [`Estimator::Multisample`] gives those at each pixel's first sample, not at its centre.
    ///
    /// # Errors
    /// If a side is 0 or past the device's limit, the device lacks what the estimator needs, or
    /// Vulkan or its validation layer reports an error.
    pub fn reconstruct(
        &self,
        camera: &Camera,
        size: [u32; 2],
        estimator: Estimator,
    ) -> Result<Surfaces> {
        ensure!(!size.contains(&0), "each side of a picture is at least 1");
        let settings = Settings::default().for_measuring(Normals::BuiltIn(estimator));
        let surfaces =
            Renderer::measure(&Shaders::default(), &self.source, &settings, camera, size)?;
        self.source.gpu().instance.log.check()?;
        Ok(surfaces)
    }
}

impl Renderer {
    /// Draws one frame with a renderer of its own, and waits for the numbers.
    pub fn measure(
        shaders: &Shaders,
        source: &Arc<DepthSource>,
        settings: &Settings,
        camera: &Camera,
        size: [u32; 2],
    ) -> Result<Surfaces> {
        let config =
            RendererConfig::new(settings, camera, source.geometry().is_some())?.with_values();
        let mut renderer = Self::new(shaders, source, config, size)?;
        Commands::run_once(source.gpu(), "frame", |commands| {
            renderer.record(commands, camera, settings)
        })?;
        renderer.download_surfaces(camera)
    }

    /// What to tell a user whose own estimator is not as `template.glsl` asks.
    pub fn warnings(
        shaders: &Shaders,
        source: &Arc<DepthSource>,
        settings: &Settings,
        camera: &Camera,
        size: [u32; 2],
    ) -> Result<Vec<String>> {
        let normals = settings.technique.normals();
        let can_measure = source.gpu().adapter.features.fragment_stores_and_atomics != 0;
        if !matches!(normals, Normals::File(_)) || !can_measure {
            return Ok(vec![]);
        }
        let measure = |settings: Settings| Self::measure(shaders, source, &settings, camera, size);
        let theirs = measure(settings.for_measuring(normals.clone()))?;
        let ours = measure(settings.for_measuring(Normals::BuiltIn(Estimator::Extrapolate)))?;
        let faults = [faults::undefined(&theirs), faults::convention(&theirs, &ours)];
        Ok(faults.iter().flatten().map(|fault| format!("warning: {normals} {fault}")).collect())
    }

    /// The last frame's picture.
    pub fn download_picture(&self) -> Result<RgbaImage> {
        let texels: Vec<[u8; 4]> = self.picture.download(Use::COPY_FROM, self.size)?;
        let picture = RgbaImage::from_vec(self.size[0], self.size[1], texels.into_flattened());
        Ok(picture.expect("there is a texel for each pixel"))
    }

    /// The last frame's numbers. The config must keep values.
    pub fn download_surfaces(&self, camera: &Camera) -> Result<Surfaces> {
        let [positions, normals] = &self.values.as_ref().expect("the config keeps values").images;
        Ok(Surfaces {
            size: self.size,
            camera: camera.for_each_sample(self.config.samples, self.size)[0],
            position_and_depth: positions.download(Use::COPY_FROM, self.size)?,
            normal_and_confidence: normals.download(Use::COPY_FROM, self.size)?,
            has_confidence: self.config.normals.has_confidence(),
        })
    }
}
