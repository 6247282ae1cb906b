//! `ripples`: floats stir a simulation, which the water looks up by world position.

use std::f64::consts::{PI, TAU};

use anyhow::Result;
use ash::vk::SamplerAddressMode as Address;
use glam::{DVec2, DVec3, UVec2, Vec2, Vec3, dvec3, vec3};

use super::Daylight;
use super::balls::{self, Ball, Balls};
use super::overhead::OverheadArea;
use super::simulation::Simulation;
use super::water::Water;
use crate::error::require;
use crate::gpu::{Binding, Buffer, ColorWrite, Commands, shader_block};
use crate::passes::view::{Frame, ViewContext, ViewDesc, ViewDraw, ViewPass};
use crate::settings::Droplet;

const STEPS_PER_SECOND: f64 = 30.0;
/// Three seconds before time 0, so that the first picture has ripples.
const FIRST_STEP: f64 = -90.0;
/// The limit of [`replay_times`]. Frames can go on for ever.
pub const MAX_SECONDS: f64 = 600.0;
/// The most that one command buffer takes.
const MAX_STEPS: f64 = 30.0;
/// A light breeze leaves the ripples to be seen.
const WIND: f64 = 0.3;

/// Each float's colour, the radius of its orbit in half sizes of the area, its starting angle in
/// turns, its turns a second, and its bobs a second.
const FLOATS: [(Vec3, [f64; 4]); 4] = [
    (vec3(0.9, 0.04, 0.03), [0.45, 0.03, 0.014, 1.5]),
    (vec3(1.0, 0.6, 0.02), [0.34, 0.27, 0.014, 1.75]),
    (vec3(0.8, 0.05, 0.5), [0.44, 0.52, 0.014, 1.35]),
    (vec3(1.0, 0.22, 0.02), [0.36, 0.85, 0.014, 1.6]),
];
/// In half sizes of the area.
const FLOAT_RADIUS: f64 = 0.036;
const DIP_SECONDS: f64 = 1.0;

shader_block! {
    /// For `effects/inset.vert`.
    pub struct Inset {
        pub top_left: Vec2,
        pub bottom_right: Vec2,
    }
}

pub fn ripples(context: &ViewContext, daylight: Daylight) -> Result<ViewPass> {
    let (water, mut simulation) = (Water::new(context, daylight)?, Simulation::new(context)?);
    let area = Buffer::uniform(context.gpu, "ripple area", size_of::<OverheadArea>())?;
    let heights = Binding::filtered(&simulation.ripples, Address::CLAMP_TO_BORDER);
    let surface = ViewDesc {
        images: &[Binding::Uniforms(&area), heights],
        ..ViewDesc::new("ripples", "effects/ripples.frag")
    };
    let floats = ViewDesc {
        vertex: Some(balls::vertex_shader(FLOATS.len())),
        color: ColorWrite::Over,
        parameter_bytes: size_of::<Balls>(),
        ..ViewDesc::new("floats", "effects/floats.frag")
    };
    let inset = ViewDesc {
        vertex: Some(("effects/inset.vert", 6)),
        parameter_bytes: size_of::<Inset>(),
        images: &[heights, Binding::filtered(&simulation.pressure, Address::CLAMP_TO_EDGE)],
        ..ViewDesc::new("inset", "effects/inset.frag")
    };
    let draws = [
        water.daylight.terrain(context)?,
        water.surface(context, surface)?,
        water.daylight.draw(context, floats)?,
        ViewDraw::new(context, inset)?,
    ];
    // Step n shows the time n / `STEPS_PER_SECOND`. In f64, so that no time is out of range.
    let mut next_step = FIRST_STEP;
    Ok(ViewPass::new(draws, move |commands, frame, [_, surface, floats, inset]| {
        commands.timed("simulation", || advance(&mut simulation, &mut next_step, commands, frame));
        if frame.is_replay {
            return;
        }
        let (options, anchor) = (frame.options, frame.options.scaled(frame.anchor));
        water.update(commands, frame, surface, WIND);
        area.update(commands, &OverheadArea::new(options, anchor, options.area_size(anchor)));
        floats.parameters.update(commands, &floats_back_to_front(frame));
        inset.parameters.update(commands, &inset_corners(frame));
    }))
}

/// The times of the frames that take a new simulation through every step before `time`.
pub fn replay_times(time: f64) -> Result<impl Iterator<Item = f64>> {
    require!(
        (0.0..=MAX_SECONDS).contains(&time),
        "the ripples are simulated step by step; keep --time between 0 and {MAX_SECONDS}"
    );
    let steps = step_after(time) - FIRST_STEP;
    let done = (1..=(steps / MAX_STEPS).ceil() as u32).map(|frame| f64::from(frame) * MAX_STEPS);
    // Half a step before the last step of each frame, so that rounding cannot move it.
    Ok(done.map(move |done| (FIRST_STEP + done.min(steps) - 1.5) / STEPS_PER_SECOND))
}

/// Takes the steps up to the frame's time.
fn advance(simulation: &mut Simulation, next_step: &mut f64, commands: &Commands, frame: &Frame) {
    let (options, anchor) = (frame.options, frame.options.scaled(frame.anchor));
    let (centre, half_size) = (options.area_centre(anchor), options.area_size(anchor) / 2.0);
    let last = step_after(frame.time);
    // After a jump of the clock, or a frame that took too long, the water goes on as it was.
    if *next_step != last + 1.0 || simulation.is_new() {
        *next_step = next_step.clamp(last + 1.0 - MAX_STEPS, last);
    }
    while *next_step <= last {
        let time = *next_step / STEPS_PER_SECOND;
        let drops = options.drops.iter().filter_map(|it| dipped(it, time, centre.y, half_size));
        let objects: Vec<Ball> = drops.chain(floats(time, centre, half_size)).collect();
        simulation.step(commands, centre, half_size, &objects);
        *next_step += 1.0;
    }
    let lag = (last / STEPS_PER_SECOND - frame.time) * STEPS_PER_SECOND;
    simulation.finish(commands, lag.clamp(0.0, 1.0) as f32);
}

/// The first step that is not before `time`.
fn step_after(time: f64) -> f64 {
    (time * STEPS_PER_SECOND).ceil().clamp(-1e15, 1e15)
}

fn floats(time: f64, centre: DVec3, half_size: f64) -> [Ball; FLOATS.len()] {
    FLOATS.map(|(_, [orbit, start, speed, bobs])| {
        let around = DVec2::from_angle(TAU * (start + speed * time).fract()) * orbit;
        let height = FLOAT_RADIUS * (0.35 + 0.25 * (TAU * (bobs * time).fract()).cos());
        let offset = dvec3(around.x, height, around.y);
        Ball { centre: centre + offset * half_size, radius: FLOAT_RADIUS * half_size }
    })
}

/// A drop is an unseen ball that dips in twice.
fn dipped(drop: &Droplet, time: f64, level: f64, half_size: f64) -> Option<Ball> {
    let (age, radius) = ((time - drop.time) / DIP_SECONDS, FLOAT_RADIUS * half_size);
    let height = level + radius * (1.0 - 1.5 * (2.0 * PI * age).sin().powi(2));
    let centre = dvec3(drop.place.x, height, drop.place.y);
    (0.0..1.0).contains(&age).then_some(Ball { centre, radius })
}

/// They are drawn with no depth test among themselves.
fn floats_back_to_front(frame: &Frame) -> Balls {
    let options = frame.options;
    let (centre, eye) = (options.area_centre(frame.anchor), frame.camera.eye);
    let floats = floats(frame.time, centre, options.area_size(frame.anchor) / 2.0);
    let forward = frame.camera.rays(frame.canvas).eye_depth_plane.truncate();
    let mut order: [usize; FLOATS.len()] = std::array::from_fn(|index| index);
    order.sort_by(|&a, &b| forward.dot(floats[b].centre - floats[a].centre).total_cmp(&0.0));
    let waterline = |ball: Ball| ((centre.y - ball.centre.y) / ball.radius) as f32;
    Balls {
        balls: order.map(|index| floats[index].seen_from(eye)),
        tints: order.map(|index| FLOATS[index].0.extend(waterline(floats[index]))),
    }
}

fn inset_corners(frame: &Frame) -> Inset {
    let [size, canvas] = [frame.size, frame.canvas].map(|it| UVec2::from(it).as_vec2());
    let [side, margin] = [0.3, 0.02].map(|share| (share * size.min_element()).round());
    let ndc = |pixel: Vec2| 2.0 * pixel / canvas - 1.0;
    Inset { top_left: ndc(size - margin - side), bottom_right: ndc(size - margin) }
}
