//! The settings that decide which Vulkan objects exist. The rest can change in any frame.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use ash::vk;
use glam::DVec3;

use crate::camera::{Camera, DepthDirection};
use crate::depth_image::DepthStep;
use crate::error::require;
use crate::gpu::{Adapter, Variant};
use crate::passes::estimate::{self, Program};
use crate::settings::{DepthFormat, DepthPath, Kernel, Normals, Settings, SubpassNeeds, View};
use crate::subpass::Formats;

/// Not sRGB, which would change `n * 0.5 + 0.5`. A view that needs the curve applies it.
pub const PICTURE_FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

#[derive(Clone, Debug, PartialEq)]
pub struct RendererConfig {
    pub show: View,
    pub normals: Normals,
    pub path: DepthPath,
    /// The one that runs, which is plain where there is no other.
    pub kernel: Kernel,
    /// The crease angle, in degrees.
    pub smooth: Option<f64>,
    pub depth_format: DepthFormat,
    pub direction: DepthDirection,
    pub samples: u32,
    /// The function of a pitfall that takes the reconstruction's place.
    pub mistake: Option<&'static str>,
    /// Whether the reconstruction is kept as numbers too.
    pub keeps_values: bool,
    pub sun: Option<DVec3>,
    pub texture: Option<PathBuf>,
}

impl RendererConfig {
    /// Refuses what no device could do. `is_drawn` is false for a depth image.
    pub fn new(settings: &Settings, camera: &Camera, is_drawn: bool) -> Result<Self> {
        let (mut technique, show) = (settings.technique.clone(), settings.show());
        if show.row().samples_depth {
            technique.normals().require_stored_depth(&format!("--show {show}"))?;
            require!(
                technique.path.get_or_insert(DepthPath::Compute).is_sampled(),
                "--show {show} looks at other pixels' depth; use --path compute or fragment"
            );
        }
        let (normals, path) = (technique.normals(), technique.path(is_drawn)?);
        let config = Self {
            show,
            kernel: if normals.has_tuned_kernel(path) { technique.kernel } else { Kernel::Plain },
            normals,
            path,
            smooth: technique.smooth,
            depth_format: technique.depth_format,
            direction: camera.depth,
            samples: technique.samples(),
            mistake: settings.pitfall.and_then(|pitfall| pitfall.wrong_code()),
            keeps_values: false,
            sun: settings.effects.sun,
            texture: settings.effects.texture.clone(),
        };
        require!(
            is_drawn || !config.needs_truth(),
            "a depth image has no ground truth; leave out --show error and truth"
        );
        require!(
            is_drawn || config.samples == 1,
            "a depth image has one sample; leave out --samples"
        );
        require!(
            is_drawn || settings.pitfall.is_none(),
            "a pitfall needs a scene, not a depth image"
        );
        require!(
            config.mistake.is_none() || config.path.is_sampled(),
            "this pitfall's code samples depth; use --path compute or fragment"
        );
        Ok(config)
    }

    pub fn with_values(self) -> Self {
        Self { keeps_values: true, ..self }
    }

    pub fn needs_truth(&self) -> bool {
        self.normals == Normals::Truth || self.show.row().error_unit.is_some()
    }

    /// Of each shader that reconstructs or shades a surface.
    pub fn surface_variant(&self) -> Variant {
        let mut variant = estimate::in_subpass(&self.normals, self.depth_format)
            .defining(self.path.is_sampled().then_some("SAMPLED"))
            .defining(self.packs_normals().then_some("PACKED"))
            .defining((self.samples > 1).then_some("MULTISAMPLED"));
        variant.macros.extend(self.mistake.map(|function| ("MISTAKE".into(), function.into())));
        variant
    }

    /// The estimator's passes, where depth is sampled.
    pub fn programs(&self, step: DepthStep) -> Vec<Program> {
        Program::of(&self.normals, self.path, self.kernel, step, !self.packs_normals())
    }

    /// The normal view needs no confidence, so it runs the very kernel that `bench` times.
    fn packs_normals(&self) -> bool {
        let is_estimated = self.path.is_sampled() && self.normals != Normals::Truth;
        is_estimated && self.show == View::Normal && !self.keeps_values
    }

    pub fn sample_count(&self) -> vk::SampleCountFlags {
        vk::SampleCountFlags::from_raw(self.samples)
    }

    /// The attachments that a scene is drawn into. Refuses what this device cannot do.
    pub fn formats(&self, adapter: &Adapter) -> Result<Formats> {
        let has_sample_shading = adapter.features.sample_rate_shading == vk::TRUE
            && adapter.properties.limits.standard_sample_locations == vk::TRUE;
        ensure!(
            self.samples == 1 || has_sample_shading,
            "{} cannot shade each sample at a known position, which four samples need \
             (sampleRateShading and standardSampleLocations); leave out --samples and multisample",
            adapter.name
        );
        ensure!(
            self.samples == 1 || adapter.driver_id != vk::DriverId::GOOGLE_SWIFTSHADER,
            "{} computes a sample's depth at another place than its own, mirrored in x; leave out \
             --samples and multisample",
            adapter.name
        );
        ensure!(
            self.normals.subpass_needs() != Some(SubpassNeeds::Subgroups)
                || adapter.has_fragment_shuffles(),
            "{} has no subgroup ballots and shuffles in fragment shaders; use --normals multisample \
             or quad",
            adapter.name
        );
        ensure!(
            self.path != DepthPath::LocalRead || !adapter.is_local_read_held_back,
            "this validation layer has no local read; update it, or pass --validation off"
        );
        ensure!(
            self.path != DepthPath::LocalRead || adapter.has_local_read,
            "{} has no local read (VK_KHR_dynamic_rendering_local_read); use --path subpass",
            adapter.name
        );
        Ok(Formats {
            color: PICTURE_FORMAT,
            depth: adapter.depth_format(self.depth_format.bits())?,
            direction: self.direction,
            samples: self.sample_count(),
        })
    }
}
