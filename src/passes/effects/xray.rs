//! `xray`: a glass ball that shows the world position of what lies behind it.

use anyhow::Result;
use bytemuck::Zeroable;
use glam::{Vec3, Vec4};

use super::Daylight;
use super::balls::{self, Ball, Balls};
use crate::gpu::{Binding, Buffer, shader_block};
use crate::passes::view::{ViewContext, ViewDesc, ViewPass};

shader_block! {
    /// For `effects/xray.frag`.
    pub struct Cells {
        pub eye_in_cell: Vec3,
        pub cells_per_unit: f32,
    }
}

pub fn xray(context: &ViewContext, daylight: Daylight) -> Result<ViewPass> {
    let cells = Buffer::uniform(context.gpu, "xray cells", size_of::<Cells>())?;
    let glass = ViewDesc {
        vertex: Some(balls::vertex_shader(1)),
        parameter_bytes: size_of::<Balls>(),
        images: &[Binding::Uniforms(&cells)],
        ..ViewDesc::new("xray", "effects/xray.frag")
    };
    let draws = [daylight.terrain(context)?, daylight.draw(context, glass)?];
    Ok(ViewPass::new(draws, move |commands, frame, [_, glass]| {
        let anchor = frame.options.scaled(frame.anchor);
        daylight.update(commands, frame, anchor);

        let (centre, radius) = frame.options.glass(&frame.camera, anchor);
        let mut balls = Balls::zeroed();
        balls.balls[0] = Ball { centre, radius }.seen_from(frame.camera.eye);
        balls.tints[0] = Vec4::new(0.2, 0.5, 0.6, 1.0);
        glass.set_parameters(commands, &balls);

        // A cell is one world unit, unless the scene is far too large or small for that.
        let cell_size = 1e3_f64.powf(anchor.metre.log(1e3).trunc());
        let eye_in_cell = (frame.camera.eye / cell_size).fract_gl().as_vec3();
        cells.update(commands, &Cells { eye_in_cell, cells_per_unit: cell_size.recip() as f32 });
    }))
}
