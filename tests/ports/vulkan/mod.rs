//! The GLSL and HLSL ports against the product, on the same depth. These are unit tests, since they
//! run shaders with the crate's own Vulkan.

mod case;
mod engines;
mod headline;
mod kernel;
mod program;

use std::fs;
use std::process::Command;

use anyhow::Result;
use glam::{Vec3, Vec4};

use self::case::{cases, on_a_gpu};
use self::program::Program;
use crate::gpu::{Image, Use};

#[test]
fn the_glsl_compiles_alone_in_three_dialects() {
    let folder = tempfile::tempdir().unwrap();
    let port = fs::read_to_string("ports/glsl/unproject.glsl").unwrap();
    for (version, flags) in [("450", &["-V"][..]), ("330", &[]), ("300 es", &[])] {
        let file = folder.path().join("a.frag");
        fs::write(&file, format!("#version {version}\n{port}\nvoid main() {{}}\n")).unwrap();
        let mut compiler = Command::new("glslangValidator");
        let output = compiler.args(flags).arg(file).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{version}: {}", String::from_utf8_lossy(&output.stdout));
    }
}

#[test]
fn the_glsl_is_the_product() -> Result<()> {
    is_the_product("tests/ports/vulkan/call.comp")
}

#[test]
fn the_hlsl_is_the_product() -> Result<()> {
    is_the_product("tests/ports/vulkan/call.hlsl")
}

fn is_the_product(file: &str) -> Result<()> {
    on_a_gpu(|gpu| {
        let program = |name: &str| {
            Program::calling(gpu, file, &format!("unproject_{name}(depths, camera, pixel)"))
        };
        let position = program("position")?;
        let estimators = ["extrapolate", "star", "refined"].map(|name| (name, program(name)));

        for case in cases(gpu)? {
            for (name, program) in &estimators {
                let normals = program.as_ref().unwrap().run(&case, None)?;
                case.assert_agrees(name, &vectors(&normals)?, &case.product(name, None)?)?;
            }
            let (product, [width, _]) = (case.product("star", None)?, case.depth.size);
            let positions = vectors(&position.run(&case, None)?)?;
            for (pixel, ours) in (0..).zip(positions) {
                let [x, y] = [pixel % width, pixel / width];
                let theirs = product.get(x, y).map_or(Vec3::ZERO, |it| it.position.as_vec3());
                let is_close = ours.distance(theirs) <= 1e-4 * theirs.length();
                assert!(is_close, "{}: {ours} is not {theirs}", case.name);
                assert!(ours == Vec3::ZERO || (ours.z > 0.0) == case.is_left_handed);
            }
        }
        Ok(())
    })
}

#[test]
fn the_glsl_smooths_as_the_product_does() -> Result<()> {
    on_a_gpu(|gpu| {
        let program = |call: &str| Program::calling(gpu, "tests/ports/vulkan/call.comp", call);
        let along = |axis: &str| {
            program(&format!("unproject_smooth(depths, previous, camera, pixel, {axis}, 40.0)"))
        };
        let star = program("unproject_star(depths, camera, pixel)")?;
        let (rows, columns) = (along("ivec2(1, 0)")?, along("ivec2(0, 1)")?);
        for case in cases(gpu)? {
            let faceted = star.run(&case, None)?;
            let smooth = columns.run(&case, Some(&rows.run(&case, Some(&faceted))?))?;
            case.assert_agrees("smooth", &vectors(&smooth)?, &case.product("star", Some(40.0))?)?;
        }
        Ok(())
    })
}

fn vectors(image: &Image) -> Result<Vec<Vec3>> {
    let texels: Vec<Vec4> = image.download(Use::SAMPLED, image.size)?;
    Ok(texels.into_iter().map(Vec4::truncate).collect())
}
