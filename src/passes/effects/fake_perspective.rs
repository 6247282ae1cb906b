//! `fake-perspective`: the divide by depth, done on the UVs of a flat quad.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};

use super::Decal;
use super::texture::{Texture, Tiling};
use crate::passes::view::{ViewContext, ViewDesc, ViewDraw, ViewPass};

const TILES_PER_SECOND: f64 = 0.4;

/// For `effects/fake_perspective.frag`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Scroll {
    pub scroll: f32,
}

pub fn fake_perspective(context: &ViewContext, decal: &Decal) -> Result<ViewPass> {
    let floor = Texture::upload(context.gpu, decal, Tiling::Repeat)?;
    let desc = ViewDesc {
        parameter_bytes: size_of::<Scroll>(),
        images: &[floor.binding()],
        ..ViewDesc::new("fake-perspective", "effects/fake_perspective.frag")
    };
    Ok(ViewPass::new([ViewDraw::new(context, desc)?], move |commands, frame, [draw]| {
        let _kept_alive = &floor;
        let scroll = (frame.time * TILES_PER_SECOND).fract() as f32;
        draw.set_parameters(commands, &Scroll { scroll });
    }))
}

#[cfg(test)]
mod tests {
    crate::gpu::reflection::test_layout! {
        Scroll { scroll }
    }
}
