//! `water`: a surface that learns of its bed from depth.

use anyhow::Result;
use ash::vk::SamplerAddressMode;
use glam::{DVec3, Vec3};

use super::Daylight;
use super::waves::WaveTile;
use crate::gpu::{Binding, Commands, shader_block};
use crate::passes::view::{Frame, ViewContext, ViewDesc, ViewDraw, ViewPass};

const REFRACTIVE_INDEX: f64 = 1.33;

/// What `ripples` shares with `water`.
pub struct Water {
    waves: WaveTile,
    pub(super) daylight: Daylight,
}

shader_block! {
    /// For `effects/water.glsl`.
    pub struct WaterSurface {
        pub to_sun_in_water: Vec3,
        pub level: f32,
        pub level_from_eye: f32,
    }
}

pub fn water(context: &ViewContext, daylight: Daylight) -> Result<ViewPass> {
    let water = Water::new(context, daylight)?;
    let surface = water.surface(context, ViewDesc::new("water", "effects/water.frag"))?;
    let draws = [water.daylight.terrain(context)?, surface];
    Ok(ViewPass::new(draws, move |commands, frame, [_, surface]| {
        water.update(commands, frame, surface, 1.0)
    }))
}

impl Water {
    pub fn new(context: &ViewContext, daylight: Daylight) -> Result<Self> {
        Ok(Self { waves: WaveTile::new(context)?, daylight })
    }

    /// A draw whose shader includes `water.glsl`. Its own images start at binding 5.
    pub fn surface(&self, context: &ViewContext, desc: ViewDesc) -> Result<ViewDraw> {
        let waves = Binding::filtered(&self.waves.texture, SamplerAddressMode::REPEAT);
        let images = &[&[waves], desc.images].concat();
        let parameter_bytes = size_of::<WaterSurface>();
        self.daylight.draw(context, ViewDesc { parameter_bytes, images, ..desc })
    }

    pub fn update(&self, commands: &Commands, frame: &Frame, surface: &ViewDraw, wind: f64) {
        let options = frame.options;
        let (anchor, level) = (options.scaled(frame.anchor), options.water_level(frame.anchor));
        let sun_ray = (-self.daylight.sun.toward).refract(DVec3::Y, 1.0 / REFRACTIVE_INDEX);
        let parameters = WaterSurface {
            to_sun_in_water: -sun_ray.as_vec3(),
            level: ((level - anchor.centre.y) / anchor.metre) as f32,
            level_from_eye: (level - frame.camera.eye.y) as f32,
        };
        self.daylight.update(commands, frame, anchor);
        surface.parameters.update(commands, &parameters);
        self.waves.record(commands, frame.time, wind * options.waves());
    }
}
