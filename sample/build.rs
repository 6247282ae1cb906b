//! Compiles each .vert and .frag in shaders/glsl to SPIR-V, which `pipelines.rs` embeds.

use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};
use std::{env, error::Error, fs};

// shaderc-sys leaves the C++ library out when it links a static shaderc.
#[cfg_attr(target_os = "linux", link(name = "stdc++"))]
#[cfg_attr(target_os = "macos", link(name = "c++"))]
unsafe extern "C" {}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=shaders/glsl");
    let out_dir = env::var("OUT_DIR")?;
    let read = |name: &str| fs::read_to_string(format!("shaders/glsl/{name}"));

    let compiler = Compiler::new()?;
    let mut options = CompileOptions::new()?;
    // The default is Vulkan 1.0, which has no subgroup operations.
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
    options.set_include_callback(move |name, _, _, _| {
        Ok(ResolvedInclude {
            resolved_name: name.to_owned(),
            content: read(name).map_err(|error| error.to_string())?,
        })
    });

    for entry in fs::read_dir("shaders/glsl")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let kind = match name.rsplit_once('.') {
            Some((_, "vert")) => ShaderKind::Vertex,
            Some((_, "frag")) => ShaderKind::Fragment,
            _ => continue,
        };
        let spirv = compiler
            .compile_into_spirv(&read(&name)?, kind, &name, "main", Some(&options))
            .unwrap_or_else(|error| panic!("{error}"));
        fs::write(format!("{out_dir}/{name}.spv"), spirv.as_binary_u8())?;
    }
    Ok(())
}
