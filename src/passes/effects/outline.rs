//! `outline`: lines on silhouettes, steps and creases.

use anyhow::Result;
use glam::Vec3;

use crate::depth_image::DepthStep;
use crate::gpu::shader_block;
use crate::passes::view::{ViewContext, ViewDesc, ViewPass};

shader_block! {
    /// For `effects/outline.frag`.
    pub struct Outline {
        pub line_color: Vec3,
        pub line_width: i32,
        pub depth_step_terms: Vec3,
        pub crease_radians: f32,
    }
}

pub fn outline(context: &ViewContext, step: DepthStep) -> Result<ViewPass> {
    ViewPass::fullscreen(context, ViewDesc::new("outline", "effects/outline.frag"), move |frame| {
        let (colour, width, crease_degrees) = frame.options.outline();
        Outline {
            line_color: Vec3::from(colour.map(f32::from)) / 255.0,
            line_width: width.into(),
            depth_step_terms: step.0.into(),
            crease_radians: crease_degrees.to_radians() as f32,
        }
    })
}
