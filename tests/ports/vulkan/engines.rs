//! What engines do round a picture: a viewport, and Unity's flip and formats.

use anyhow::Result;
use ash::vk::{Format, ImageUsageFlags as Usage};

use super::case::{Case, Y_AGAINST_ROWS, on_a_gpu};
use super::program::Program;
use super::vectors;
use crate::gpu::{Image, ImageDesc};

#[test]
fn a_viewport_gives_what_a_texture_of_its_own_does() -> Result<()> {
    let ([width, height], [left, top], whole) = ([101, 60], [23, 9], [140, 80]);
    let in_whole = |i: usize| (i / width + top) * whole[0] as usize + i % width + left;
    on_a_gpu(|gpu| {
        for (file, int2) in [("call.comp", "ivec2"), ("call.hlsl", "int2")] {
            let run = |case: &Case, call: &str| {
                let program = Program::calling(gpu, &format!("tests/ports/vulkan/{file}"), call)?;
                vectors(&program.run(case, None)?)
            };
            let case =
                || Case::new(gpu, "courtyard", [width as u32, height as u32], Y_AGAINST_ROWS);
            let alone = case()?;
            let depths = run(&alone, "unproject_depth(depths, camera, pixel).xxx")?;
            // Round the viewport is another camera's depth, which no tap may take.
            let mut stored = vec![depths[depths.len() - 1].x; (whole[0] * whole[1]) as usize];
            depths.iter().enumerate().for_each(|(i, depth)| stored[in_whole(i)] = depth.x);
            let desc = ImageDesc::new("depth", Format::R32_SFLOAT, whole, Usage::SAMPLED);
            let part = Case { depth: Image::upload(gpu, desc, &stored)?, ..case()? };

            let camera = format!(
                "unproject_viewport(camera, {int2}({left}, {top}), {int2}({width}, {height}))"
            );
            for name in ["position", "refined"] {
                let found = run(&part, &format!("unproject_{name}(depths, {camera}, pixel)"))?;
                let wanted = run(&alone, &format!("unproject_{name}(depths, camera, pixel)"))?;
                for (i, wanted) in wanted.iter().enumerate() {
                    let found = found[in_whole(i)];
                    assert!(found.distance(*wanted) <= 1e-4 * wanted.length(), "{found} {wanted}");
                }
            }
        }
        Ok(())
    })
}

#[test]
fn the_unity_wrapper_is_the_product_with_stand_ins() -> Result<()> {
    on_a_gpu(|gpu| {
        for (platform, scene) in [
            ("SHADER_API_D3D11", "courtyard"),
            ("SHADER_API_MOBILE", "courtyard --near 0.01 --depth-format d24"),
        ] {
            let program = Program::new(gpu, "tests/ports/vulkan/urp.hlsl", &[(platform, "1")])?;
            for (target, conventions) in [("a texture", Y_AGAINST_ROWS), ("the back buffer", 0)] {
                let case = Case::new(gpu, scene, [160, 90], conventions)?;
                case.assert_agrees(
                    target,
                    &vectors(&program.run(&case, None)?)?,
                    &case.product("star", None)?,
                )?;
            }
        }
        Ok(())
    })
}
