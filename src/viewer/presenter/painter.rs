//! Draws egui's meshes into the window. The pictures are such meshes too, so the split is a
//! rectangle's edge, and the magnifier a rectangle with a small part of a picture on it.
//!
//! A picture's bytes must reach the window unchanged, which the renderer does only if it is told that
//! the window is sRGB. It then decodes colours and the font, so we encode both once more.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use egui::epaint::{ImageDelta, Primitive};
use egui::{ClippedPrimitive, Color32, ColorImage, TextureId, TextureOptions};
use egui_ash_renderer::allocator::DefaultAllocator;
use egui_ash_renderer::{Options, RenderMode};

use crate::gpu::{Binding, Commands, DescriptorSet, Gpu, Sampler, Swapchain, extent};
use crate::renderer::Renderer;

pub struct Painter {
    renderer: egui_ash_renderer::Renderer<DefaultAllocator>,
    /// For each pane: its texture, and the size of the image that holds its picture.
    pictures: Vec<(TextureId, egui::Vec2, DescriptorSet)>,
    /// The renderer uploads the font from this one's pool.
    uploads: Commands,
}

/// What to paint in one frame. `TextureId::User(i)` is the picture of pane i, with uv in its pixels.
pub struct Meshes {
    pub primitives: Vec<ClippedPrimitive>,
    pub pixels_per_point: f32,
    /// All of the font's image, if it has changed. The renderer would discard the rest of a patch.
    pub font: Option<ColorImage>,
}

impl Painter {
    pub fn new(gpu: &Arc<Gpu>, swapchain: &Swapchain, in_flight_frames: usize) -> Result<Self> {
        let renderer = egui_ash_renderer::Renderer::with_default_allocator(
            &gpu.instance.handle,
            gpu.adapter.handle,
            gpu.device.clone(),
            RenderMode::RenderPass(*swapchain.pass.handle),
            Options { in_flight_frames, srgb_framebuffer: true, ..Options::default() },
        )?;
        Ok(Self { renderer, pictures: vec![], uploads: Commands::new(gpu, "font")? })
    }

    /// No frame may be in flight.
    pub fn set_pictures(&mut self, renderers: &[Renderer]) -> Result<()> {
        self.pictures.drain(..).for_each(|old| self.renderer.remove_user_texture(old.0));
        let sampler =
            Sampler { address: [vk::SamplerAddressMode::CLAMP_TO_EDGE; 2], ..Default::default() };
        for Renderer { picture, .. } in renderers {
            let (gpu, stages) = (&picture.handle.gpu, vk::ShaderStageFlags::FRAGMENT);
            let bindings = [Binding::Sampled(*picture.view, sampler)];
            let set = DescriptorSet::for_stages(gpu, "picture", stages, &bindings)?;
            let size = picture.size.map(|side| side as f32).into();
            self.pictures.push((self.renderer.add_user_texture(set.handle), size, set));
        }
        Ok(())
    }

    /// It waits until no frame uses the old one.
    pub fn set_font(&mut self, mut font: ColorImage) -> Result<()> {
        font.pixels.iter_mut().for_each(|texel| *texel = encoded(*texel));
        let (pool, font) = (&self.uploads.pool, ImageDelta::full(font, TextureOptions::LINEAR));
        pool.gpu.wait_idle()?;
        Ok(self.renderer.set_texture(*pool.gpu.queue(), **pool, TextureId::default(), &font)?)
    }

    /// Inside the window's render pass.
    pub fn paint(&mut self, commands: &Commands, meshes: Meshes, size: [u32; 2]) -> Result<()> {
        let Meshes { mut primitives, pixels_per_point, .. } = meshes;
        for ClippedPrimitive { primitive, .. } in &mut primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            if let TextureId::User(side) = mesh.texture_id {
                let (id, size, _) = self.pictures[(side as usize).min(self.pictures.len() - 1)];
                mesh.texture_id = id;
                mesh.vertices.iter_mut().for_each(|it| it.uv = (it.uv.to_vec2() / size).to_pos2());
            }
            mesh.vertices.iter_mut().for_each(|vertex| vertex.color = encoded(vertex.color));
        }
        Ok(self.renderer.cmd_draw(commands.buffer, extent(size), pixels_per_point, &primitives)?)
    }
}

fn encoded(color: Color32) -> Color32 {
    let [r, g, b, _] =
        color.to_array().map(|it| (255.0 * (f32::from(it) / 255.0).powf(1.0 / 2.2)).round() as u8);
    Color32::from_rgba_premultiplied(r, g, b, color.a())
}
