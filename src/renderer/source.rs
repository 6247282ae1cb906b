//! What depth comes from: a scene that is drawn, or an image of the user's.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::config::check_size;
use crate::camera::Camera;
use crate::depth_image::{DepthImage, DepthStep};
use crate::geometry::Geometry;
use crate::gpu::{Gpu, Image, ImageDesc};
use crate::scene::{Bounds, EffectAnchor, Scene};
use crate::settings::DepthFormat;

/// Renderers of any size and settings can share one. It has either `geometry` or `image`.
pub struct DepthSource {
    pub geometry: Option<Geometry>,
    pub image: Option<Image>,
    image_step: Option<DepthStep>,
    pub bounds: Bounds,
    pub anchor: EffectAnchor,
}

impl DepthSource {
    pub fn from_scene(gpu: &Arc<Gpu>, scene: &Scene) -> Result<Arc<Self>> {
        let (geometry, anchor) = (Some(Geometry::upload(gpu, scene)?), scene.anchor());
        Ok(Arc::new(Self { geometry, image: None, image_step: None, bounds: scene.bounds, anchor }))
    }

    pub fn from_depth(gpu: &Arc<Gpu>, depth: &DepthImage, camera: &Camera) -> Result<Arc<Self>> {
        check_size(&gpu.adapter, depth.size)?;
        let usage = vk::ImageUsageFlags::SAMPLED;
        let desc = ImageDesc::new("depth", vk::Format::R32_SFLOAT, depth.size, usage);
        let (image, bounds) =
            (Some(Image::upload(gpu, desc, &depth.stored)?), depth.bounds(camera));
        let anchor = EffectAnchor::around(bounds);
        Ok(Arc::new(Self { geometry: None, image, image_step: Some(depth.step), bounds, anchor }))
    }

    /// A scene's is that of the attachment that it is drawn into.
    pub fn depth_step(&self, attachment: DepthFormat) -> DepthStep {
        self.image_step.unwrap_or(DepthStep::of(attachment))
    }
}
