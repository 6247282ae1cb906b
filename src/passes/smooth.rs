//! `--smooth`: blends finished normals across gentle edges, along the rows and then the columns.

use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage};
use glam::{DVec4, UVec2, Vec3, Vec4};

use crate::camera::Camera;
use crate::depth_image::DepthStep;
use crate::gpu::{Binding, Commands, DescriptorSet, Image, ImageDesc, Pipeline};
use crate::gpu::{Shaders, Use, shader_block};

/// The pixels that a work group of `smooth/smooth.comp` writes: `TILE` along, and `LINES` across.
const TILES: [[u32; 2]; 2] = [[208, 4], [4, 208]];

pub struct Smooth {
    targets: [Target; 2],
    pipelines: [Pipeline; 2],
    crease_degrees: f64,
}

/// What one pass writes.
struct Target {
    /// One for each layer.
    sets: Vec<DescriptorSet>,
    image: Image,
}

shader_block! {
    /// For `smooth/smooth.comp`.
    struct SmoothConstants {
        depth_per_pixel_width: Vec4,
        depth_step_terms: Vec3,
        sky_depth: f32,
        size: UVec2,
        crease_sine: f32,
        layer: u32,
    }
}

impl Smooth {
    /// `depth` and `normals` have a layer for each sample.
    pub fn new(
        shaders: &Shaders,
        crease_degrees: f64,
        depth: &Image,
        normals: &Image,
    ) -> Result<Self> {
        let gpu = &depth.handle.gpu;
        let rows = Target::new(depth, normals)?;
        let columns = Target::new(depth, &rows.image)?;
        let floats = (normals.format == vk::Format::R32G32B32A32_SFLOAT).then_some("FLOATS");
        let pipeline = |axis: &str| {
            let macros: Vec<&str> = [axis].into_iter().chain(floats).collect();
            let spirv = shaders.get("smooth/smooth.comp", &macros)?;
            Pipeline::compute(gpu, "smooth", &spirv, &[&rows.sets[0]], size_of::<SmoothConstants>())
        };
        let pipelines = [pipeline("ROWS")?, pipeline("COLUMNS")?];
        Ok(Self { targets: [rows, columns], pipelines, crease_degrees })
    }

    /// In the format of those that it was given. Between frames it is ready to be sampled.
    pub fn normals(&self) -> &Image {
        &self.targets[1].image
    }

    /// `cameras` has one for each layer.
    pub fn record(&self, commands: &Commands, cameras: &[Camera], step: DepthStep) {
        let size = self.normals().size;
        let pass = |index: usize| {
            let (pipeline, sets) = (&self.pipelines[index], &self.targets[index].sets);
            for (layer, (set, camera)) in (0..).zip(sets.iter().zip(cameras)) {
                let constants = SmoothConstants {
                    depth_per_pixel_width: depth_per_pixel_width(camera, size).as_vec4(),
                    depth_step_terms: step.0.into(),
                    sky_depth: camera.depth.sky(),
                    size: size.into(),
                    crease_sine: (self.crease_degrees / 2.0).to_radians().sin() as f32,
                    layer,
                };
                pipeline.bind(commands, &[set]);
                pipeline.push(commands, &constants);
                pipeline.dispatch(commands, size, TILES[index]);
            }
        };
        let [rows, columns] = self.targets.each_ref().map(|target| &target.image);
        commands.overwrite(&[columns], Use::STORAGE, Use::SAMPLED, || {
            commands.timed("smooth", || {
                commands.overwrite(&[rows], Use::STORAGE, Use::SAMPLED, || pass(0));
                pass(1);
            });
        });
    }
}

impl Target {
    fn new(depth: &Image, source: &Image) -> Result<Self> {
        let (gpu, count) = (&depth.handle.gpu, source.range.layer_count);
        let usage = Usage::STORAGE | Usage::SAMPLED | Usage::TRANSFER_SRC;
        let desc = ImageDesc::new("smooth normals", source.format, source.size, usage);
        let image = Image::new(gpu, ImageDesc { layers: Some(count), ..desc })?;
        let set = |layer: u32| {
            let bindings = [
                Binding::Texels(depth.layer(layer)),
                Binding::Texels(*source.view),
                Binding::StorageImage(image.layer(layer)),
            ];
            DescriptorSet::new(gpu, "smooth", &bindings)
        };
        Ok(Self { sets: (0..count).map(set).collect::<Result<_>>()?, image })
    }
}

/// Its dot product with (x, y, stored depth, 1) is how much stored depth changes there, but for the
/// sign, when a point moves away by the width of a pixel.
fn depth_per_pixel_width(camera: &Camera, size: [u32; 2]) -> DVec4 {
    let inverse = camera.eye_relative_from_pixel(size);
    let width = camera.rays(size).point_from_pixel.x_axis.length();
    // In perspective both grow with 1 / eye depth, which the last row gives up to a factor.
    let per_depth = match camera.is_orthographic() {
        true => inverse.z_axis.length(),
        false => inverse.z_axis.w,
    };
    inverse.row(3) * (width / per_depth)
}
