//! `normals.comp`, bound as its first lines say.

use std::sync::Arc;

use anyhow::Result;
use ash::vk::{self, Format, ImageUsageFlags as Usage};
use glam::{Mat4, Vec3};

use super::case::{self, Case, cases, normals, on_a_gpu};
use super::program::compile;
use crate::gpu::{Binding, Commands, DescriptorSet, Gpu, Image, ImageDesc, Pipeline};
use crate::gpu::{Sampler, Shaders, Use};
use crate::renderer::{Renderer, RendererConfig};

const ESTIMATORS: [&str; 2] = ["star", "refined"];

struct Kernel {
    pipeline: Pipeline,
    set: DescriptorSet,
    normals: Image,
    tile: [u32; 2],
}

impl Kernel {
    fn new(gpu: &Arc<Gpu>, case: &Case, estimator: &str) -> Result<Self> {
        let has = |convention: u32| case.conventions & convention != 0;
        let sky = match has(case::REVERSED_DEPTH) {
            true => vk::BorderColor::FLOAT_OPAQUE_BLACK,
            false => vk::BorderColor::FLOAT_OPAQUE_WHITE,
        };
        let address = [vk::SamplerAddressMode::CLAMP_TO_BORDER; 2];
        let sampler = Sampler { address, border: sky, ..Sampler::default() };
        let usage = Usage::STORAGE | Usage::SAMPLED | Usage::TRANSFER_SRC;
        let desc = ImageDesc::new("normals", Format::R32_UINT, case.depth.size, usage);
        let normals = Image::new(gpu, desc)?;
        let depths = Binding::Sampled(*case.depth.view, sampler);
        let set = DescriptorSet::new(gpu, "port", &[depths, Binding::StorageImage(*normals.view)])?;

        let word = |convention: u32| if has(convention) { "true" } else { "false" };
        let mut macros: Vec<(&str, &str)> = vec![
            ("REVERSED_DEPTH", word(case::REVERSED_DEPTH)),
            ("NDC_Z_FROM_MINUS_ONE", word(case::Z_FROM_MINUS_ONE)),
            ("NDC_Y_AGAINST_ROWS", word(case::Y_AGAINST_ROWS)),
            ("DEPTH_BITS", ["32", "24", "16"][case.conventions as usize / 8]),
        ];
        macros.extend((estimator == "refined").then_some(("REFINED", "")));
        let tile = if estimator == "refined" { [30, 14] } else { [64, 16] };
        let spirv = compile("ports/glsl/normals.comp", &macros)?;
        let pipeline = Pipeline::compute(gpu, "port", &spirv, &[&set], size_of::<Mat4>())?;
        Ok(Self { pipeline, set, normals, tile })
    }

    fn record(&self, commands: &Commands, case: &Case) {
        commands.overwrite(&[&self.normals], Use::STORAGE, Use::SAMPLED, || {
            commands.timed("port", || {
                self.pipeline.bind(commands, &[&self.set]);
                self.pipeline.push(commands, &case.projection);
                self.pipeline.dispatch(commands, self.normals.size, self.tile);
            });
        });
    }
}

#[test]
fn the_compute_shader_is_the_product() -> Result<()> {
    on_a_gpu(|gpu| {
        // Each is compiled anew, so these are the fewest that have every convention.
        for case in &cases(gpu)?[3..6] {
            for estimator in ESTIMATORS {
                let kernel = Kernel::new(gpu, case, estimator)?;
                Commands::run_once(gpu, "port", |commands| kernel.record(commands, case))?;
                let texels: Vec<[u8; 4]> =
                    kernel.normals.download(Use::SAMPLED, case.depth.size)?;
                let mut wrong = 0;
                for (texel, normal) in texels.iter().zip(normals(&case.product(estimator, None)?)) {
                    assert_eq!(texel[3], if normal == Vec3::ZERO { 0 } else { 255 });
                    let bytes = Vec3::from_slice(&texel.map(f32::from));
                    let most = 0.5 + 127.5 * 0.01_f32.to_radians();
                    wrong += usize::from(!bytes.abs_diff_eq(127.5 * (normal + 1.0), most));
                }
                assert!(wrong <= texels.len() / 2000, "{}: {estimator}: {wrong}", case.name);
            }
        }
        std::env::var("TIME_SCENES").iter().flat_map(|it| it.split(',')).try_for_each(|scene| {
            let case = Case::new(gpu, scene, [3840, 2160], 0)?;
            ESTIMATORS.iter().try_for_each(|estimator| print_times(gpu, &case, estimator))
        })
    })
}

/// The port and the product's tuned kernel take turns.
fn print_times(gpu: &Arc<Gpu>, case: &Case, estimator: &str) -> Result<()> {
    let (kernel, settings) = (Kernel::new(gpu, case, estimator)?, case::settings(estimator));
    let (config, size) = (RendererConfig::new(&settings, &case.camera, false)?, case.depth.size);
    let mut product = Renderer::new(&Shaders::default(), &case.source, config, size)?;
    let (mut commands, mut times) = (Commands::new(gpu, "times")?, vec![]);
    for _ in 0..200 {
        times.extend(commands.run(|commands| {
            product.record(commands, &case.camera, &settings);
            kernel.record(commands, case);
        })?);
    }
    let [port, product] = ["port", "estimate"].map(|name| {
        let mut us = Vec::from_iter(times.iter().filter(|it| it.name == name).flat_map(|it| it.us));
        us.sort_by(f64::total_cmp);
        us[us.len() / 2]
    });
    let (device, scene) = (&gpu.adapter.name, &case.name);
    println!("{device}, {scene}, {estimator}: {port:.1} us, against the product's {product:.1}");
    Ok(())
}
