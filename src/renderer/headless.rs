//! Frames without a window, and their results on the host.

use std::sync::Arc;

use anyhow::{Result, ensure};
use image::RgbaImage;

use super::{DepthSource, Renderer, RendererConfig};
use crate::analysis::Surfaces;
use crate::camera::Camera;
use crate::gpu::{Commands, DeviceOptions, Gpu, Shaders, Use};
use crate::scene::Scene;
use crate::settings::{Estimator, Normals, Settings};

/// A scene on a GPU, with no window.
pub struct Headless {
    source: Arc<DepthSource>,
    gpu: Arc<Gpu>,
}

impl Headless {
    /// Uploads `scene` to the most capable GPU, under the validation layer if that is installed.
    ///
    /// # Errors
    /// If there is no Vulkan 1.1 device, or the scene does not fit in its memory.
    pub fn new(scene: &Scene) -> Result<Self> {
        let gpu = Gpu::headless(&DeviceOptions::default(), &Arc::default())?;
        Ok(Self { source: DepthSource::from_scene(&gpu, scene)?, gpu })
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
        let surfaces = Renderer::measure(
            &self.gpu,
            &Shaders::default(),
            &self.source,
            &settings,
            camera,
            size,
        )?;
        self.gpu.instance.log.check()?;
        Ok(surfaces)
    }
}

impl Renderer {
    /// Draws one frame with a renderer of its own, and waits for the numbers.
    pub fn measure(
        gpu: &Arc<Gpu>,
        shaders: &Shaders,
        source: &Arc<DepthSource>,
        settings: &Settings,
        camera: &Camera,
        size: [u32; 2],
    ) -> Result<Surfaces> {
        let config =
            RendererConfig::new(settings, camera, source.geometry.is_some())?.with_values();
        let mut renderer = Self::new(gpu, shaders, source, config, size)?;
        Commands::run_once(gpu, "frame", |commands| renderer.record(commands, camera, settings))?;
        renderer.download_surfaces(camera)
    }

    /// What to tell a user whose own estimator gives no direction for some pixels.
    pub fn undefined_warning(
        gpu: &Arc<Gpu>,
        shaders: &Shaders,
        source: &Arc<DepthSource>,
        settings: &Settings,
        camera: &Camera,
        size: [u32; 2],
    ) -> Result<Option<String>> {
        let normals = settings.technique.normals();
        let can_measure = gpu.adapter.features.fragment_stores_and_atomics != 0;
        if !matches!(normals, Normals::File(_)) || !can_measure {
            return Ok(None);
        }
        let settings = settings.for_measuring(normals.clone());
        Ok(Self::measure(gpu, shaders, source, &settings, camera, size)?
            .undefined_warning(&normals))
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
