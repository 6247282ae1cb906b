//! A reconstruction's mean error, added up on the GPU so that a window can follow it.

use anyhow::Result;
use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};
use glam::{DVec4, UVec2, Vec4};
use gpu_allocator::MemoryLocation;

use crate::camera::Rays;
use crate::gpu::{Binding, Buffer, Commands, DescriptorSet, Image, Pipeline, Shaders};
use crate::gpu::{Use, shader_block};

const THREADS: [u32; 2] = [128, 128];
const TALLIES: usize = (THREADS[0] * THREADS[1]) as usize;

pub struct Score {
    pipeline: Pipeline,
    set: DescriptorSet,
    tallies: Buffer,
}

/// Over the pixels that hold geometry.
#[derive(Clone, Copy, Debug)]
pub struct MeanError {
    pub normal_degrees: f64,
    pub position_pixel_widths: f64,
    /// Pixels of sky that were given a surface, as a share of those that hold geometry.
    pub invented_share: f64,
}

shader_block! {
    /// For `window/score.comp`.
    pub struct ScoreConstants {
        pub pixel_width_plane: Vec4,
        pub size: UVec2,
        pub padding: UVec2,
    }
}

impl Score {
    /// Both pairs are positions and normals. The `truth` must be ready to be sampled.
    pub fn new(shaders: &Shaders, values: &[Image; 2], truth: [&Image; 2]) -> Result<Self> {
        let gpu = &values[0].handle.gpu;
        let (usage, bytes) = (vk::BufferUsageFlags::STORAGE_BUFFER, TALLIES * size_of::<Vec4>());
        let tallies = Buffer::new(gpu, "tallies", bytes, usage, MemoryLocation::GpuToCpu)?;
        let values = values.each_ref().map(|image| Binding::StorageImage(*image.view));
        let truth = truth.map(|image| Binding::Texels(*image.view));
        let bindings = [&values[..], &truth, &[Binding::StorageBuffer(&tallies)]].concat();
        let set = DescriptorSet::new(gpu, "score", &bindings)?;
        let spirv = shaders.get("window/score.comp", &[])?;
        let pipeline =
            Pipeline::compute(gpu, "score", &spirv, &[&set], size_of::<ScoreConstants>())?;
        Ok(Self { pipeline, set, tallies })
    }

    /// Scores the top left `size` pixels of the `values`, which are ready to be copied, before and after.
    pub fn record(&self, commands: &Commands, values: &[Image; 2], rays: &Rays, size: [u32; 2]) {
        let spread = if rays.centre.w == 0.0 { DVec4::W } else { rays.eye_depth_plane };
        let constants = ScoreConstants {
            pixel_width_plane: (spread * rays.point_from_pixel.x_axis.length()).as_vec4(),
            size: size.into(),
            padding: UVec2::ZERO,
        };
        values.iter().for_each(|it| commands.barrier(it, Use::COPY_FROM, Use::STORAGE));
        commands.timed("score", || {
            self.pipeline.bind(commands, &[&self.set]);
            self.pipeline.push(commands, &constants);
            self.pipeline.dispatch(commands, THREADS, [8, 8]);
        });
        values.iter().for_each(|it| commands.barrier(it, Use::STORAGE, Use::COPY_FROM));
        let written = (Stage::COMPUTE_SHADER, Access::SHADER_WRITE);
        commands.memory_barrier(written, (Stage::HOST, Access::HOST_READ));
    }

    /// Only after the fence. `None` if no pixel holds geometry.
    pub fn read(&self) -> Option<MeanError> {
        let tallies: &[[f32; 4]] = self.tallies.mapped(TALLIES);
        let sum: DVec4 = tallies.iter().map(|&tally| Vec4::from(tally).as_dvec4()).sum();
        let [surfaces, degrees, pixel_widths, invented] = sum.to_array();
        (surfaces > 0.0).then(|| MeanError {
            normal_degrees: degrees / surfaces,
            position_pixel_widths: pixel_widths / surfaces,
            invented_share: invented / surfaces,
        })
    }
}
