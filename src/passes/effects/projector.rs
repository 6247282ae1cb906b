//! `projector`: a picture laid on the reconstructed positions.

use anyhow::Result;
use ash::vk::SamplerAddressMode;
use glam::{Mat4, UVec2, Vec3};

use super::Daylight;
use super::overhead::{self, OverheadArea};
use crate::gpu::{Binding, Image, shader_block};
use crate::passes::view::{ViewContext, ViewDesc, ViewPass};
use crate::scene::EffectAnchor;
use crate::settings::EffectOptions;

shader_block! {
    /// For `effects/projector.frag`.
    pub struct Projection {
        pub clip_from_anchor: Mat4,
        pub overhead_camera: Vec3,
        pub half_size: f32,
    }
}

pub fn projector(context: &ViewContext, daylight: Daylight, picture: Image) -> Result<ViewPass> {
    let desc = ViewDesc {
        parameter_bytes: size_of::<Projection>(),
        images: &[Binding::filtered(&picture, SamplerAddressMode::CLAMP_TO_EDGE)],
        ..ViewDesc::new("projector", "effects/projector.frag")
    };
    Ok(ViewPass::new([daylight.draw(context, desc)?], move |commands, frame, [draw]| {
        let anchor = frame.options.scaled(frame.anchor);
        daylight.update(commands, frame, anchor);
        draw.parameters.update(commands, &projection(frame.options, anchor, &picture));
    }))
}

fn projection(options: &EffectOptions, anchor: EffectAnchor, picture: &Image) -> Projection {
    let OverheadArea { overhead_camera, half_size } =
        OverheadArea::new(options, anchor, options.picture_width(anchor));
    // The camera takes the picture's shape.
    let texels = UVec2::from(picture.size).as_dvec2();
    let (half_sizes, turn) = (texels / texels.x * f64::from(half_size), options.projector_turn);
    let clip_from_anchor = overhead::clip_from_world(overhead_camera.into(), half_sizes, turn);
    let is_plain = texels.x == texels.y && turn == 0.0;
    Projection {
        clip_from_anchor: clip_from_anchor.as_mat4(),
        overhead_camera,
        half_size: if is_plain { half_size } else { 0.0 },
    }
}
