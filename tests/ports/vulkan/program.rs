//! A compute shader that calls one function of a port.

use std::fs;
use std::sync::Arc;

use anyhow::Result;
use ash::vk::{Format, ImageUsageFlags as Usage};
use shaderc::{CompileOptions, Compiler, OptimizationLevel, ResolvedInclude, ShaderKind};

use super::case::Case;
use crate::gpu::{Binding, Commands, DescriptorSet, Gpu, Image, ImageDesc, Pipeline, Use};

/// GLSL or HLSL, by the file's name. An include is looked for among the ports; Unity's are empty.
pub fn compile(file: &str, macros: &[(&str, &str)]) -> Result<Vec<u32>> {
    let mut options = CompileOptions::new()?;
    let language = if file.ends_with(".hlsl") { "hlsl" } else { "glsl" };
    if language == "hlsl" {
        options.set_source_language(shaderc::SourceLanguage::HLSL);
        options.set_auto_bind_uniforms(true);
        // Textures as arguments are legal in Vulkan only once they are inlined.
        options.set_optimization_level(OptimizationLevel::Performance);
    }
    options.set_warnings_as_errors();
    macros.iter().for_each(|(name, value)| options.add_macro_definition(name, Some(value)));
    options.set_include_callback(move |name, _, _, _| {
        let content = match name.starts_with("Packages/") {
            true => "\n".to_owned(),
            false => fs::read_to_string(format!("ports/{language}/{name}")).unwrap(),
        };
        Ok(ResolvedInclude { resolved_name: name.to_owned(), content })
    });
    let (source, kind) = (fs::read_to_string(file)?, ShaderKind::Compute);
    let spirv = Compiler::new()?.compile_into_spirv(&source, kind, file, "main", Some(&options))?;
    Ok(spirv.as_binary().to_vec())
}

pub struct Program {
    pipeline: Pipeline,
}

/// The projection and the conventions.
type Constants = [u32; 17];

impl Program {
    pub fn calling(gpu: &Arc<Gpu>, file: &str, call: &str) -> Result<Self> {
        Self::new(gpu, file, &[("CALL", call)])
    }

    pub fn new(gpu: &Arc<Gpu>, file: &str, macros: &[(&str, &str)]) -> Result<Self> {
        let spirv = compile(file, macros)?;
        let image = results(gpu, [1, 1])?;
        let layouts = [&set(&image, &image, &image)?];
        let pipeline = Pipeline::compute(gpu, "port", &spirv, &layouts, size_of::<Constants>())?;
        Ok(Self { pipeline })
    }

    /// `previous` is what an earlier pass wrote.
    pub fn run(&self, case: &Case, previous: Option<&Image>) -> Result<Image> {
        let gpu = &case.depth.handle.gpu;
        let image = results(gpu, case.depth.size)?;
        let set = set(&case.depth, &image, previous.unwrap_or(&case.depth))?;
        let mut constants: Constants = [case.conventions; 17];
        constants[..16].copy_from_slice(&case.projection.to_cols_array().map(f32::to_bits));
        Commands::run_once(gpu, "port", |commands| {
            commands.overwrite(&[&image], Use::STORAGE, Use::SAMPLED, || {
                self.pipeline.bind(commands, &[&set]);
                self.pipeline.push(commands, &constants);
                self.pipeline.dispatch(commands, image.size, [8, 8]);
            });
        })?;
        Ok(image)
    }
}

fn results(gpu: &Arc<Gpu>, size: [u32; 2]) -> Result<Image> {
    let usage = Usage::STORAGE | Usage::SAMPLED | Usage::TRANSFER_SRC;
    Image::new(gpu, ImageDesc::new("results", Format::R32G32B32A32_SFLOAT, size, usage))
}

fn set(depth: &Image, results: &Image, previous: &Image) -> Result<DescriptorSet> {
    let sampled = |image: &Image| Binding::Texels(*image.view);
    let bindings = [sampled(depth), Binding::StorageImage(*results.view), sampled(previous)];
    DescriptorSet::new(&depth.handle.gpu, "port", &bindings)
}
