//! `lit`: an evening sun, and lamps that circle the anchor.

use std::f64::consts::TAU;

use anyhow::Result;
use glam::{DVec2, Vec3, Vec4, dvec3, vec3};

use super::Daylight;
use crate::gpu::shader_block;
use crate::passes::view::{ViewContext, ViewDesc, ViewPass};

/// Each lamp's colour, the radius and the height of its orbit, its starting angle in turns, and its
/// turns a second.
const LAMPS: [(Vec3, [f64; 4]); 4] = [
    (vec3(0.0, 3.0, 5.5), [3.0, -0.2, 0.04, 0.05]),
    (vec3(4.0, 0.3, 1.4), [3.2, 0.1, 0.47, -0.04]),
    (vec3(7.0, 2.6, 0.4), [7.0, 0.9, 0.29, 0.02]),
    (vec3(1.2, 3.0, 11.0), [10.8, 2.2, 0.55, -0.015]),
];

shader_block! {
    /// For `effects/lit.frag`.
    pub struct Lamps {
        pub lamp_positions: [Vec4; LAMPS.len()],
        pub lamp_colors: [Vec4; LAMPS.len()],
    }
}

pub fn lit(context: &ViewContext, daylight: Daylight) -> Result<ViewPass> {
    let desc = ViewDesc::new("lit", "effects/lit.frag");
    let draw = daylight.draw(context, ViewDesc { parameter_bytes: size_of::<Lamps>(), ..desc })?;
    Ok(ViewPass::new([draw], move |commands, frame, [draw]| {
        daylight.update(commands, frame, frame.anchor);
        draw.parameters.update(commands, &lamps(frame.time));
    }))
}

fn lamps(time: f64) -> Lamps {
    let lamp_positions = LAMPS.map(|(_, [radius, height, start, speed])| {
        let around = DVec2::from_angle(TAU * (start + speed * time).fract()) * radius;
        dvec3(around.x, height, around.y).as_vec3().extend(1.0)
    });
    Lamps { lamp_positions, lamp_colors: LAMPS.map(|(color, _)| color.extend(0.0)) }
}
