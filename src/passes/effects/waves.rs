//! One tile of wind waves and their caustics, computed for each frame.

use std::f64::consts::TAU;

use anyhow::Result;
use ash::vk::{self, AccessFlags as Access, ImageUsageFlags as Usage, PipelineStageFlags as Stage};
use glam::{DVec2, Vec4};
use gpu_allocator::MemoryLocation;

use crate::gpu::{
    Binding, Buffer, Commands, DescriptorSet, Image, ImageDesc, Pipeline, Use, shader_block,
};
use crate::passes::view::ViewContext;

/// As in `effects/waves.glsl`.
const WAVES: usize = 20;
const TEXELS: u32 = 256;
const RAYS_PER_SIDE: u32 = 2 * TEXELS;

pub struct WaveTile {
    pub texture: Image,
    caustics: Pipeline,
    finish: Pipeline,
    set: DescriptorSet,
    waves: Buffer,
    light_counts: Buffer,
}

shader_block! {
    /// For `effects/waves.glsl`.
    pub struct Waves {
        pub waves: [Vec4; WAVES],
    }
}

impl WaveTile {
    pub fn new(context: &ViewContext) -> Result<Self> {
        let gpu = context.gpu;
        let (format, usage) = (vk::Format::R16G16B16A16_SFLOAT, Usage::STORAGE | Usage::SAMPLED);
        let texture = Image::new(gpu, ImageDesc::new("wave tile", format, [TEXELS; 2], usage))?;
        let waves = Buffer::uniform(gpu, "waves", size_of::<Waves>())?;
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::TRANSFER_DST;
        let bytes = (TEXELS * TEXELS) as usize * size_of::<u32>();
        let light_counts = Buffer::new(gpu, "light counts", bytes, usage, MemoryLocation::GpuOnly)?;
        let bindings = [
            Binding::Uniforms(&waves),
            Binding::StorageBuffer(&light_counts),
            Binding::StorageImage(*texture.view),
        ];
        let set = DescriptorSet::new(gpu, "waves", &bindings)?;
        let pipeline = |name: &str, shader: &str| {
            Pipeline::compute(gpu, name, &context.shaders.get(shader, &[])?, &[&set], 0)
        };
        let caustics = pipeline("caustics", "effects/caustics.comp")?;
        let finish = pipeline("waves", "effects/waves.comp")?;
        Ok(Self { texture, caustics, finish, set, waves, light_counts })
    }

    pub fn record(&self, commands: &Commands, time: f64, strength: f64) {
        let waves = std::array::from_fn(|index| wave(index, time, strength));
        self.waves.update(commands, &Waves { waves });
        let counted = (Stage::COMPUTE_SHADER, Access::SHADER_READ | Access::SHADER_WRITE);
        let cleared = (Stage::TRANSFER, Access::TRANSFER_WRITE);
        commands.timed("waves", || {
            commands.memory_barrier(counted, cleared);
            let (counts, bytes) = (*self.light_counts.handle, self.light_counts.bytes);
            // SAFETY: the size is the buffer's own, and the barrier has checked the state.
            unsafe { commands.device().cmd_fill_buffer(commands.buffer, counts, 0, bytes, 0) };
            commands.memory_barrier(cleared, counted);

            self.caustics.bind(commands, &[&self.set]);
            self.caustics.dispatch(commands, [RAYS_PER_SIDE; 2], [16, 8]);
            commands.memory_barrier(counted, counted);

            commands.overwrite(&[&self.texture], Use::STORAGE, Use::SAMPLED, || {
                self.finish.bind(commands, &[&self.set]);
                self.finish.dispatch(commands, [TEXELS; 2], [16, 8]);
            });
        });
    }
}

/// The waves get ever shorter, and each heads off at the golden angle to the one before.
fn wave(index: usize, time: f64, strength: f64) -> Vec4 {
    let index = index as f64;
    let crests = 3.2 * 4.5_f64.powf(index / WAVES as f64);
    // A whole number of crests along each side makes the tile repeat.
    let wave_vector = (DVec2::from_angle(2.4 * index) * crests).round() * TAU;
    // In deep water, frequency goes with the root of the wave number.
    let phase = (0.37 * index * index - 0.3 * wave_vector.length().sqrt() * time).rem_euclid(TAU);
    let slope = 0.075 * strength / crests.sqrt();
    wave_vector.extend(phase).extend(slope / wave_vector.length()).as_vec4()
}
