//! `fake-perspective`: the divide by depth, done on the UVs of a flat quad.

use anyhow::Result;
use ash::vk::SamplerAddressMode;

use crate::gpu::{Binding, Image, shader_block};
use crate::passes::view::{ViewContext, ViewDesc, ViewPass};

const TILES_PER_SECOND: f64 = 0.4;

shader_block! {
    /// For `effects/fake_perspective.frag`.
    pub struct Scroll {
        pub scroll: f32,
    }
}

pub fn fake_perspective(context: &ViewContext, floor: Image) -> Result<ViewPass> {
    let desc = ViewDesc {
        images: &[Binding::filtered(&floor, SamplerAddressMode::REPEAT)],
        ..ViewDesc::new("fake-perspective", "effects/fake_perspective.frag")
    };
    ViewPass::fullscreen(context, desc, move |frame| {
        let _kept_alive = &floor;
        Scroll { scroll: (frame.time * TILES_PER_SECOND).fract() as f32 }
    })
}
