//! What depth comes from: a scene that is drawn, or an image of the user's.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use crate::camera::Camera;
use crate::depth_image::{DepthImage, DepthStep};
use crate::geometry::Geometry;
use crate::gpu::{Gpu, Image, ImageDesc};
use crate::scene::{Bounds, EffectAnchor, Scene};
use crate::settings::DepthFormat;

/// Renderers of any size and settings can share one.
pub enum DepthSource {
    Scene { geometry: Box<Geometry>, bounds: Bounds, anchor: EffectAnchor },
    Image { image: Box<Image>, step: DepthStep, bounds: Bounds, anchor: EffectAnchor },
}

impl DepthSource {
    pub fn from_scene(gpu: &Arc<Gpu>, scene: &Scene) -> Result<Arc<Self>> {
        let geometry = Geometry::upload(gpu, scene)?.into();
        Ok(Arc::new(Self::Scene { geometry, bounds: scene.bounds, anchor: scene.anchor }))
    }

    pub fn from_depth(gpu: &Arc<Gpu>, depth: &DepthImage, camera: &Camera) -> Result<Arc<Self>> {
        gpu.adapter.check_size(depth.size)?;
        let usage = vk::ImageUsageFlags::SAMPLED;
        let desc = ImageDesc::new("depth", vk::Format::R32_SFLOAT, depth.size, usage);
        let image = Image::upload(gpu, desc, &depth.stored)?.into();
        let (step, bounds) = (depth.step, depth.bounds(camera));
        Ok(Arc::new(Self::Image { image, step, bounds, anchor: EffectAnchor::around(bounds) }))
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        match self {
            Self::Scene { geometry, .. } => geometry.gpu(),
            Self::Image { image, .. } => &image.handle.gpu,
        }
    }

    pub fn geometry(&self) -> Option<&Geometry> {
        if let Self::Scene { geometry, .. } = self { Some(geometry) } else { None }
    }

    pub fn bounds(&self) -> Bounds {
        let (Self::Scene { bounds, .. } | Self::Image { bounds, .. }) = self;
        *bounds
    }

    pub fn anchor(&self) -> EffectAnchor {
        let (Self::Scene { anchor, .. } | Self::Image { anchor, .. }) = self;
        *anchor
    }

    /// A scene's is that of the attachment that it is drawn into.
    pub fn depth_step(&self, attachment: DepthFormat) -> DepthStep {
        if let Self::Image { step, .. } = self { *step } else { DepthStep::of(attachment) }
    }
}
