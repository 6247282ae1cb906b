//! The ripples' wave simulation, and the top-down pass that stirs it.

use anyhow::Result;
use ash::vk::{self, AccessFlags as Access, ImageUsageFlags as Usage};
use glam::{DVec2, DVec3, Mat4, Vec3};

use super::balls::{Ball, vertex_count};
use super::overhead;
use crate::gpu::{Binding, Buffer, ColorWrite, Commands, DescriptorSet, Framebuffer, GraphicsDesc};
use crate::gpu::{Image, ImageDesc, Pipeline, SinglePass, SinglePassDesc, Use, shader_block};
use crate::passes::view::ViewContext;

/// As in `effects/ripple_grid.glsl`.
const CELLS: u32 = 256;
/// As in `effects/overhead.vert`.
const BALL_SIDES: u32 = 16;

const GRID_ACCESS: (vk::PipelineStageFlags, Access) = (
    vk::PipelineStageFlags::COMPUTE_SHADER,
    Access::from_raw(Access::SHADER_READ.as_raw() | Access::SHADER_WRITE.as_raw()),
);

pub struct Simulation {
    pub ripples: Image,
    /// What the top-down camera saw last.
    pub pressure: Image,
    framebuffer: Framebuffer,
    objects: Pipeline,
    pass: SinglePass,
    step: Pipeline,
    finish: Pipeline,
    set: DescriptorSet,
    _grid: Buffer,
    steps: u64,
}

shader_block! {
    /// For `effects/overhead.vert`.
    pub struct OverheadConstants {
        pub clip_from_world: Mat4,
        pub centre: Vec3,
        pub radius: f32,
    }

    /// For `effects/ripple_grid.glsl`.
    pub struct RippleConstants {
        pub newest: u32,
        pub lag: f32,
    }
}

impl Simulation {
    /// The water starts still.
    pub fn new(context: &ViewContext) -> Result<Self> {
        let (gpu, shaders) = (context.gpu, context.shaders);
        let (name, formats) = ("top-down camera", [vk::Format::R16_SFLOAT]);
        let usage = Usage::COLOR_ATTACHMENT | Usage::SAMPLED;
        let pressure = Image::new(gpu, ImageDesc::new(name, formats[0], [CELLS; 2], usage))?;
        let desc = SinglePassDesc { clear_colors: true, ..SinglePassDesc::new(name, &formats) };
        let pass = SinglePass::new(gpu, desc)?;
        let objects = GraphicsDesc {
            name,
            vertex: shaders.get("effects/overhead.vert", &[])?,
            fragment: Some(shaders.get("effects/overhead.frag", &[])?),
            color: ColorWrite::Over,
            push_constant_bytes: size_of::<OverheadConstants>(),
            ..Default::default()
        };

        let (format, usage) = (vk::Format::R16G16B16A16_SFLOAT, Usage::STORAGE | Usage::SAMPLED);
        let ripples = Image::new(gpu, ImageDesc::new("ripples", format, [CELLS; 2], usage))?;
        let (usage, cells) = (vk::BufferUsageFlags::STORAGE_BUFFER, 2 * (CELLS * CELLS) as usize);
        let grid = Buffer::upload(gpu, "ripple grid", usage, cells, std::iter::repeat(Vec3::ZERO))?;
        let bindings = [
            Binding::StorageBuffer(&grid),
            Binding::filtered(&pressure, vk::SamplerAddressMode::CLAMP_TO_EDGE),
            Binding::StorageImage(*ripples.view),
        ];
        let set = DescriptorSet::new(gpu, "ripples", &bindings)?;
        let pipeline = |name: &str, shader: &str| {
            let spirv = shaders.get(shader, &[])?;
            Pipeline::compute(gpu, name, &spirv, &[&set], size_of::<RippleConstants>())
        };
        Ok(Self {
            framebuffer: pass.framebuffer(name, &[&pressure], 0)?,
            objects: Pipeline::graphics(gpu, pass.target, objects)?,
            step: pipeline("ripple step", "effects/ripple_step.comp")?,
            finish: pipeline("ripple image", "effects/ripple_image.comp")?,
            ripples,
            pressure,
            pass,
            set,
            _grid: grid,
            steps: 0,
        })
    }

    /// Until its first step, `pressure` holds nothing.
    pub fn is_new(&self) -> bool {
        self.steps == 0
    }

    /// Draws `objects` from above `centre`, a point of the water, and advances by one step.
    pub fn step(&mut self, commands: &Commands, centre: DVec3, half_size: f64, objects: &[Ball]) {
        let clip_from_world =
            overhead::clip_from_world(DVec3::ZERO, DVec2::splat(half_size), 0.0).as_mat4();
        let draw = || {
            self.objects.bind(commands, &[]);
            for ball in objects {
                let (centre, radius) = ((ball.centre - centre).as_vec3(), ball.radius as f32);
                self.objects.push(commands, &OverheadConstants { clip_from_world, centre, radius });
                self.objects.draw(commands, vertex_count(BALL_SIDES));
            }
        };
        commands.overwrite(&[&self.pressure], Use::COLOR_ATTACHMENT, Use::SAMPLED, || {
            self.pass.record(commands, &self.framebuffer, draw);
        });
        self.dispatch(commands, &self.step, 0.0);
        self.steps += 1;
    }

    /// Fills `ripples` with the state `lag` steps, from 0 to 1, before the newest.
    pub fn finish(&self, commands: &Commands, lag: f32) {
        commands.overwrite(&[&self.ripples], Use::STORAGE, Use::SAMPLED, || {
            self.dispatch(commands, &self.finish, lag);
        });
    }

    fn dispatch(&self, commands: &Commands, pipeline: &Pipeline, lag: f32) {
        // The step before wrote the copy that this one reads, and read the one that it writes.
        commands.memory_barrier(GRID_ACCESS, GRID_ACCESS);
        pipeline.bind(commands, &[&self.set]);
        pipeline.push(commands, &RippleConstants { newest: (self.steps % 2) as u32, lag });
        pipeline.dispatch(commands, [CELLS; 2], [16, 8]);
    }
}
