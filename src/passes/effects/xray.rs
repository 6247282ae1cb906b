//! `xray`: a glass ball that shows the world position of what lies behind it.

use anyhow::Result;
use bytemuck::Zeroable;
use glam::{DVec2, DVec3, Vec3, Vec4};

use super::Daylight;
use super::balls::{self, Ball, Balls};
use crate::camera::Camera;
use crate::gpu::{Binding, Buffer, shader_block};
use crate::passes::view::{ViewContext, ViewDesc, ViewPass};
use crate::scene::EffectAnchor;
use crate::settings::EffectOptions;

shader_block! {
    /// For `effects/xray.frag`.
    pub struct Cells {
        pub eye_in_cell: Vec3,
        pub cells_per_unit: f32,
    }
}

pub fn xray(context: &ViewContext, daylight: Daylight) -> Result<ViewPass> {
    let cells = Buffer::uniform(context.gpu, "xray cells", size_of::<Cells>())?;
    let ball = ViewDesc {
        vertex: Some(balls::vertex_shader(1)),
        parameter_bytes: size_of::<Balls>(),
        images: &[Binding::Uniforms(&cells)],
        ..ViewDesc::new("xray", "effects/xray.frag")
    };
    let draws = [daylight.terrain(context)?, daylight.draw(context, ball)?];
    Ok(ViewPass::new(draws, move |commands, frame, [_, ball]| {
        let anchor = frame.options.scaled(frame.anchor);
        daylight.update(commands, frame, anchor);

        let (centre, radius) = glass(frame.options, &frame.camera, anchor);
        let mut balls = Balls::zeroed();
        balls.balls[0] = Ball { centre, radius }.seen_from(frame.camera.eye);
        balls.tints[0] = Vec4::new(0.2, 0.5, 0.6, 1.0);
        ball.parameters.update(commands, &balls);

        // A cell is one world unit, unless the scene is far too large or small for that.
        let cell_size = 1e3_f64.powf(anchor.metre.log(1e3).trunc());
        let eye_in_cell = (frame.camera.eye / cell_size).fract_gl().as_vec3();
        cells.update(commands, &Cells { eye_in_cell, cells_per_unit: cell_size.recip() as f32 });
    }))
}

/// The glass's centre and radius.
pub fn glass(options: &EffectOptions, camera: &Camera, anchor: EffectAnchor) -> (DVec3, f64) {
    if let Some(centre) = options.glass {
        return (centre, options.glass_radius.unwrap_or(2.0 * options.scaled(anchor).metre));
    }
    // In a picture of 2x2 pixels, (1, 1) is the middle and a pixel is half the height.
    let rays = camera.rays([2, 2]);
    let (origin, step) = rays.through(DVec2::ONE);
    let near_depth = 1.0 - f64::from(camera.depth.sky());
    let nearest =
        camera.eye_relative_from_pixel([2, 2]).project_point3(DVec2::ONE.extend(near_depth));
    let near = rays.eye_depth_plane.dot(nearest.extend(1.0));
    let half_height = rays.point_from_pixel.y_axis.length();
    // As close as the near plane allows, so that it is in front of everything.
    let (front, suited) = match camera.is_orthographic() {
        true => (near + 0.01 * half_height, 0.75 * half_height),
        false => (2.0 * near, 2.0 * near / (1.0_f64.hypot(1.0 / (0.75 * half_height)) - 1.0)),
    };
    let radius = options.glass_radius.unwrap_or(suited);
    (camera.eye + origin + step * (front + radius), radius)
}
