//! Compute passes that store four bytes a normal: `normals.comp`, bound as its first lines say, and
//! `unproject.glsl` as it is pasted.

use anyhow::Result;
use ash::vk::{self, Format, ImageUsageFlags as Usage};
use glam::{Mat4, Vec3};

use super::case::{self, Case, cases, on_a_gpu};
use super::program::compile;
use crate::gpu::{Binding, Commands, DescriptorSet, Image, ImageDesc, Pipeline, Sampler, Use};
use crate::passes::estimate::unpack_normal;

pub struct Kernel {
    pipeline: Pipeline,
    set: DescriptorSet,
    pub normals: Image,
    projection: Mat4,
    tile: [u32; 2],
}

impl Kernel {
    pub fn tuned(case: &Case, estimator: &str) -> Result<Self> {
        let word =
            |convention: u32| if case.conventions & convention != 0 { "true" } else { "false" };
        let mut macros: Vec<(&str, &str)> = vec![
            ("REVERSED_DEPTH", word(case::REVERSED_DEPTH)),
            ("NDC_Z_FROM_MINUS_ONE", word(case::Z_FROM_MINUS_ONE)),
            ("NDC_Y_AGAINST_ROWS", word(case::Y_AGAINST_ROWS)),
            ("DEPTH_BITS", ["32", "24", "16"][case.conventions as usize / 8]),
        ];
        macros.extend((estimator == "refined").then_some(("REFINED", "")));
        Self::new(case, &compile("ports/glsl/normals.comp", &macros)?, [64, 16])
    }

    pub fn pasted(case: &Case, estimator: &str) -> Result<Self> {
        let (function, conventions) =
            (format!("unproject_{estimator}"), case.conventions.to_string());
        let macros = [("ESTIMATOR", &*function), ("CONVENTIONS", &*conventions)];
        Self::new(case, &compile("tests/ports/vulkan/pasted.comp", &macros)?, [16, 8])
    }

    fn new(case: &Case, spirv: &[u32], tile: [u32; 2]) -> Result<Self> {
        let gpu = &case.depth.handle.gpu;
        let sky = match case.conventions & case::REVERSED_DEPTH {
            0 => vk::BorderColor::FLOAT_OPAQUE_WHITE,
            _ => vk::BorderColor::FLOAT_OPAQUE_BLACK,
        };
        let address = [vk::SamplerAddressMode::CLAMP_TO_BORDER; 2];
        let sampler = Sampler { address, border: sky, ..Sampler::default() };
        let usage = Usage::STORAGE | Usage::SAMPLED | Usage::TRANSFER_SRC;
        let desc = ImageDesc::new("normals", Format::R32_UINT, case.depth.size, usage);
        let normals = Image::new(gpu, desc)?;
        let depths = Binding::Sampled(*case.depth.view, sampler);
        let set = DescriptorSet::new(gpu, "port", &[depths, Binding::StorageImage(*normals.view)])?;
        let pipeline = Pipeline::compute(gpu, "port", spirv, &[&set], size_of::<Mat4>())?;
        Ok(Self { pipeline, set, normals, projection: case.projection, tile })
    }

    pub fn record(&self, commands: &Commands) {
        commands.overwrite(&[&self.normals], Use::STORAGE, Use::SAMPLED, || {
            commands.timed("port", || {
                self.pipeline.bind(commands, &[&self.set]);
                self.pipeline.push(commands, &self.projection);
                self.pipeline.dispatch(commands, self.normals.size, self.tile);
            });
        });
    }
}

pub fn unpacked(normals: &Image) -> Result<Vec<Vec3>> {
    Ok(normals.download(Use::SAMPLED, normals.size)?.into_iter().map(unpack_normal).collect())
}

/// The product's normals are floats here, so this also holds the four bytes to 0.01 degrees.
#[test]
fn the_compute_shader_is_the_product() -> Result<()> {
    on_a_gpu(|gpu| {
        // Each is compiled anew, so these are the fewest that have every convention.
        for case in &cases(gpu)?[3..] {
            for estimator in ["star", "refined"] {
                let kernel = Kernel::tuned(case, estimator)?;
                Commands::run_once(gpu, "port", |commands| kernel.record(commands))?;
                let product = case.product(estimator, None)?;
                case.assert_agrees(estimator, &unpacked(&kernel.normals)?, &product)?;
            }
        }
        Ok(())
    })
}
