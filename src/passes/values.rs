//! Stores the reconstruction as numbers, for files, measurements and the inspector.

use anyhow::{Result, ensure};
use ash::vk::{self, ImageUsageFlags as Usage};

use super::view::{Frame, ViewContext, ViewDesc, ViewDraw};
use crate::gpu::{Binding, ColorWrite, Commands, DescriptorSet, Image, ImageDesc};

pub struct Values {
    draw: ViewDraw,
    set: DescriptorSet,
    /// Position from the eye with stored depth, and normal with confidence. Between frames they are
    /// ready to be copied.
    pub images: [Image; 2],
}

impl Values {
    pub fn new(context: &ViewContext, canvas: [u32; 2]) -> Result<Self> {
        let (gpu, adapter) = (context.gpu, &context.gpu.adapter);
        ensure!(
            adapter.features.fragment_stores_and_atomics == vk::TRUE,
            "{} cannot store numbers from a fragment shader; write a .png, or choose another --gpu",
            adapter.name
        );
        let (format, usage) =
            (vk::Format::R32G32B32A32_SFLOAT, Usage::STORAGE | Usage::TRANSFER_SRC);
        let image = |name: &str| Image::new(gpu, ImageDesc::new(name, format, canvas, usage));
        let images = [image("position values")?, image("normal values")?];
        let bindings = images.each_ref().map(|image| Binding::StorageImage(*image.view));
        let set = DescriptorSet::new(gpu, "values", &bindings)?;
        let desc = ViewDesc::new("store values", "display/values.frag");
        let desc = ViewDesc { color: ColorWrite::Nothing, set_2: Some(&set), ..desc };
        Ok(Self { draw: ViewDraw::new(context, desc)?, set, images })
    }

    pub fn draw(&self, commands: &Commands, frame: &Frame, source: &DescriptorSet) {
        self.draw.draw(commands, frame, source, Some(&self.set));
    }
}
