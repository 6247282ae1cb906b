//! Our `.exr` files: f32 channels, and the camera in the header. `docs/commands.md` has the format.

use std::io::{Seek, Write};

use anyhow::{Context, Result};
use clap::ValueEnum;
use exr::meta::header::Header;
use exr::prelude::{AnyChannel, AnyChannels, AttributeValue, Encoding, FlatSamples, Image, Layer};
use exr::prelude::{LayerAttributes, Text, WritableImage};
use glam::{DMat3, DMat4, DVec3};
use serde::{Deserialize, Serialize};

use crate::analysis::{Surface, Surfaces};
use crate::camera::{Camera, DepthDirection};
use crate::depth_image::DepthStep;

const CAMERA_ATTRIBUTE: &str = "unproject/camera";
const FORMAT_VERSION: u32 = 1;

/// As JSON in a text attribute, which keeps f64. Matrices are by column.
#[derive(Serialize, Deserialize)]
struct StoredCamera {
    version: u32,
    eye: [f64; 3],
    world_from_view: [f64; 9],
    clip_from_view: [f64; 16],
    depth: String,
    depth_step: [f32; 3],
}

pub fn write(surfaces: &Surfaces, step: DepthStep, writer: impl Write + Seek) -> Result<()> {
    let camera = &surfaces.camera;
    let channel = |name: &str, on_sky: f32, value: &dyn Fn(Surface) -> f32| {
        let pixels = (0..surfaces.position_and_depth.len()).map(|index| surfaces.at(index));
        let samples: Vec<f32> = pixels.map(|pixel| pixel.map_or(on_sky, value)).collect();
        AnyChannel::new(name, FlatSamples::F32(samples))
    };
    let mut channels: Vec<AnyChannel<FlatSamples>> =
        vec![channel("A", 0.0, &|_| 1.0), channel("Z", camera.depth.sky(), &|it| it.stored_depth)];
    for (axis, letter) in ["X", "Y", "Z"].into_iter().enumerate() {
        channels.push(channel(&format!("P.{letter}"), 0.0, &|it| it.position[axis] as f32));
        channels.push(channel(&format!("N.{letter}"), 0.0, &|it| it.normal[axis]));
    }
    if surfaces.has_confidence {
        channels.push(channel("confidence", 0.0, &|it| it.confidence));
    }

    let stored = serde_json::to_string(&StoredCamera {
        version: FORMAT_VERSION,
        eye: camera.eye.into(),
        world_from_view: camera.world_from_view.to_cols_array(),
        clip_from_view: camera.clip_from_view.to_cols_array(),
        depth: camera.depth.to_string(),
        depth_step: step.0,
    })?;
    let mut attributes = LayerAttributes::default();
    attributes.other.insert(CAMERA_ATTRIBUTE.into(), AttributeValue::Text(stored.as_str().into()));
    let size = (surfaces.size[0] as usize, surfaces.size[1] as usize);
    let layer =
        Layer::new(size, attributes, Encoding::SMALL_LOSSLESS, AnyChannels::sort(channels.into()));
    Ok(Image::from_layer(layer).write().to_buffered(writer)?)
}

/// The camera and the depth's step, if we wrote the file.
pub fn camera_in(header: &Header) -> Result<Option<(Camera, DepthStep)>> {
    let attribute = header.own_attributes.other.get(&Text::from(CAMERA_ATTRIBUTE));
    let Some(AttributeValue::Text(text)) = attribute else { return Ok(None) };
    let read = || -> Result<(Camera, DepthStep)> {
        let stored: StoredCamera = serde_json::from_slice(text.bytes())?;
        anyhow::ensure!(stored.version == FORMAT_VERSION, "it is from a later unproject");
        let depth = DepthDirection::from_str(&stored.depth, false).map_err(anyhow::Error::msg)?;
        let world_from_view = DMat3::from_cols_array(&stored.world_from_view);
        let is_rotation =
            (world_from_view * world_from_view.transpose()).abs_diff_eq(DMat3::IDENTITY, 1e-6);
        anyhow::ensure!(is_rotation, "world_from_view is not a rotation");
        let clip_from_view = DMat4::from_cols_array(&stored.clip_from_view);
        let camera =
            Camera::new(DVec3::from(stored.eye), world_from_view, clip_from_view, Some(depth));
        // The file is at fault, not the call.
        Ok((camera.map_err(|error| anyhow::anyhow!("{error}"))?, DepthStep(stored.depth_step)))
    };
    read().map(Some).context("cannot read the camera in its header")
}
