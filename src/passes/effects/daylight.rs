//! The sun, the sky and the sun's shadow: what `effects/daylight.glsl` is bound to.

use anyhow::Result;
use ash::vk;
use glam::{DMat4, DVec3, Vec3, dvec3, vec3};

use crate::camera::Camera;
use crate::gpu::{Binding, Buffer, Commands, Image, Sampler, shader_block};
use crate::passes::view::{Frame, ViewContext, ViewDesc, ViewDraw};
use crate::scene::{Bounds, EffectAnchor};
use crate::settings::CameraOptions;

/// Shadows are cast this far from the anchor's centre, or as far as the scene goes.
const SHADOW_REACH_METRES: f64 = 30.0;

#[derive(Clone, Copy)]
pub struct Sun {
    /// Of length 1.
    pub toward: DVec3,
    color: Vec3,
    zenith: Vec3,
    horizon: Vec3,
}

impl Sun {
    pub fn afternoon(toward: Option<DVec3>) -> Self {
        Self {
            toward: toward.unwrap_or(dvec3(-0.76, 0.64, -0.06).normalize()),
            color: vec3(1.9, 1.55, 1.1),
            zenith: vec3(0.1, 0.24, 0.6),
            horizon: vec3(0.6, 0.8, 1.05),
        }
    }

    pub fn evening(toward: Option<DVec3>) -> Self {
        Self {
            toward: toward.unwrap_or(dvec3(-0.8, 0.36, 0.42).normalize()),
            color: vec3(2.6, 1.42, 0.62),
            zenith: vec3(0.015, 0.085, 0.32),
            horizon: vec3(0.85, 0.4, 0.26),
        }
    }

    /// The light without the sun, as a matrix for `(normal, 1)`: the sky from above, and from below
    /// and from one side the sunlit stone.
    fn ambient_from_normal(&self) -> [[f32; 4]; 4] {
        let sky = self.zenith.lerp(self.horizon, 0.14);
        let stone = vec3(0.25, 0.2, 0.14) * self.color * self.toward.y.powi(2) as f32;
        [0.04 * stone, (sky - stone) / 2.0, 0.25 * stone, (sky + stone) / 2.0]
            .map(|column| column.extend(0.0).into())
    }

    /// The orthographic camera that draws the shadow map.
    pub fn camera(&self, anchor: EffectAnchor, bounds: Bounds) -> Result<Camera> {
        let reach = (SHADOW_REACH_METRES * anchor.metre)
            .min(bounds.half_diagonal() + bounds.centre().distance(anchor.centre));
        let options = CameraOptions {
            eye: Some(anchor.centre + self.toward * 2.0 * reach),
            target: Some(anchor.centre),
            ortho: Some(2.0 * reach),
            near: Some(0.0),
            far: Some(4.0 * reach),
            ..Default::default()
        };
        options.camera(bounds, [1, 1])
    }
}

pub struct Daylight {
    pub(super) sun: Sun,
    sun_camera: Camera,
    shadow_map: Image,
    uniforms: Buffer,
}

shader_block! {
    /// For `effects/daylight.glsl`.
    pub struct DaylightUniforms {
        pub shadow_from_anchor: [[f32; 4]; 3],
        pub ambient_from_normal: [[f32; 4]; 4],
        pub eye_from_anchor: Vec3,
        pub metres_per_unit: f32,
        pub to_sun: Vec3,
        pub shadow_texel_metres: f32,
        pub sun_color: Vec3,
        pub haze_per_metre: f32,
        pub zenith_color: Vec3,
        pub clear_metres: f32,
        pub horizon_color: Vec3,
        pub shadow_texel_uv: f32,
        pub pixel_metres_at_1: f32,
    }
}

impl Daylight {
    /// `shadow_map` holds the scene's depth as `sun_camera` sees it.
    pub fn new(sun: Sun, sun_camera: Camera, shadow_map: Image) -> Result<Self> {
        let gpu = &shadow_map.handle.gpu;
        let uniforms = Buffer::uniform(gpu, "daylight", size_of::<DaylightUniforms>())?;
        Ok(Self { sun, sun_camera, shadow_map, uniforms })
    }

    /// A draw whose shader includes `daylight.glsl`. Its own images start at binding 4.
    pub(super) fn draw(&self, context: &ViewContext, desc: ViewDesc) -> Result<ViewDraw> {
        // Depth is reversed, so the border is sky: off the map there is no shadow.
        let filtered = Sampler::linear(vk::SamplerAddressMode::CLAMP_TO_BORDER);
        let sampler = Sampler { compare: Some(vk::CompareOp::GREATER_OR_EQUAL), ..filtered };
        let shadow_map = Binding::Sampled(*self.shadow_map.view, sampler);
        let images = [&[Binding::Uniforms(&self.uniforms), shadow_map], desc.images].concat();
        ViewDraw::new(context, ViewDesc { images: &images, ..desc })
    }

    /// The plain scene, for an effect to be drawn over.
    pub(super) fn terrain(&self, context: &ViewContext) -> Result<ViewDraw> {
        self.draw(context, ViewDesc::new("terrain", "effects/terrain.frag"))
    }

    pub(super) fn update(&self, commands: &Commands, frame: &Frame, anchor: EffectAnchor) {
        let sun = self.sun;
        let shadow_from_anchor = self.sun_camera.pixel_from_eye_relative([1, 1])
            * DMat4::from_translation(anchor.centre - self.sun_camera.eye)
            * DMat4::from_scale(DVec3::splat(anchor.metre));
        let shadow_texel_uv = 1.0 / f64::from(self.shadow_map.size[0]);
        let uv_per_metre = shadow_from_anchor.row(0).truncate().length();
        let scene_metres = frame.bounds.half_diagonal() / anchor.metre;
        let pixel_width = frame.camera.rays(frame.canvas).point_from_pixel.x_axis.length();
        let uniforms = DaylightUniforms {
            shadow_from_anchor: [0, 1, 2].map(|row| shadow_from_anchor.row(row).as_vec4().into()),
            ambient_from_normal: sun.ambient_from_normal(),
            eye_from_anchor: anchor.local(frame.camera.eye).as_vec3(),
            metres_per_unit: anchor.metre.recip() as f32,
            to_sun: sun.toward.as_vec3(),
            shadow_texel_metres: (shadow_texel_uv / uv_per_metre) as f32,
            sun_color: sun.color,
            haze_per_metre: (1.0 / scene_metres.max(400.0)) as f32,
            zenith_color: sun.zenith,
            clear_metres: SHADOW_REACH_METRES as f32,
            horizon_color: sun.horizon,
            shadow_texel_uv: shadow_texel_uv as f32,
            pixel_metres_at_1: (pixel_width / anchor.metre) as f32,
        };
        self.uniforms.update(commands, &uniforms);
    }
}
