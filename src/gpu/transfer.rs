//! Texels between the host and an image.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};
use bytemuck::Pod;

use super::image::layout_of;
use super::{Buffer, Commands, Gpu, Image, ImageDesc, Use, extent};

impl Image {
    /// An image that holds `texels`, ready to be sampled. Mip levels follow each other.
    pub fn upload<T: Pod>(gpu: &Arc<Gpu>, mut desc: ImageDesc, texels: &[T]) -> Result<Self> {
        desc.usage |= vk::ImageUsageFlags::TRANSFER_DST;
        let image = Self::new(gpu, desc)?;
        let mut staging = Buffer::staging(gpu, size_of_val(texels))?;
        staging.mapped_mut(texels.len()).copy_from_slice(texels);

        let mut regions: Vec<vk::BufferImageCopy> = vec![];
        let mut first = 0;
        for level in 0..desc.mip_levels {
            let size = desc.size.map(|side| (side >> level).max(1));
            let mut region = region([0, 0], size).buffer_offset((first * size_of::<T>()) as u64);
            region.image_subresource.mip_level = level;
            regions.push(region);
            first += size[0] as usize * size[1] as usize;
        }
        assert_eq!((first, layout_of(desc.format).1 as usize), (texels.len(), size_of::<T>()));
        Commands::run_once(gpu, "upload", |commands| {
            let (from, to, layout) = (*staging.handle, *image.handle, Use::COPY_TO.layout);
            // SAFETY: the regions cover the staging buffer and the image exactly.
            commands.overwrite(&[&image], Use::COPY_TO, Use::SAMPLED, || unsafe {
                gpu.device.cmd_copy_buffer_to_image(commands.buffer, from, to, layout, &regions);
            });
        })?;
        Ok(image)
    }

    /// Copies the top left `size` texels of a colour image's first layer to the host, and waits.
    pub fn download<T: Pod>(&self, resting: Use, size: [u32; 2]) -> Result<Vec<T>> {
        let (gpu, count) = (&self.handle.gpu, size[0] as usize * size[1] as usize);
        let buffer = Buffer::readback(gpu, "readback buffer", count * size_of::<T>())?;
        Commands::run_once(gpu, "download", |commands| {
            self.copy_to(commands, resting, &buffer, [0, 0], size);
        })?;
        let mut texels: Vec<T> = Vec::new();
        texels.try_reserve_exact(count).context("there is not enough memory for the result")?;
        texels.extend_from_slice(buffer.mapped(count));
        Ok(texels)
    }

    /// Records a copy of a rectangle of the first layer, for the host to read after the fence.
    /// `resting` is how the image is used before the copy and after it.
    pub fn copy_to(
        &self,
        commands: &Commands,
        resting: Use,
        buffer: &Buffer,
        corner: [u32; 2],
        size: [u32; 2],
    ) {
        let (aspect, texel_bytes) = layout_of(self.format);
        assert!(aspect == vk::ImageAspectFlags::COLOR && self.samples.as_raw() == 1);
        let fits = |axis: usize| size[axis] <= self.size[axis].saturating_sub(corner[axis]);
        assert!(fits(0) && fits(1) && !size.contains(&0), "the rectangle is not within the image");
        let bytes = u64::from(size[0]) * u64::from(size[1]) * u64::from(texel_bytes);
        assert!(bytes <= buffer.bytes, "the buffer is too small for the rectangle");

        let (from, layout, to) = (*self.handle, Use::COPY_FROM.layout, *buffer.handle);
        let regions = [region(corner, size)];
        commands.barrier(self, resting, Use::COPY_FROM);
        // SAFETY: the region lies within the image and the buffer.
        unsafe {
            commands.device().cmd_copy_image_to_buffer(commands.buffer, from, layout, to, &regions)
        };
        commands.barrier(self, Use::COPY_FROM, resting);
        let written = (Stage::TRANSFER, Access::TRANSFER_WRITE);
        commands.memory_barrier(written, (Stage::HOST, Access::HOST_READ));
    }
}

fn region([x, y]: [u32; 2], size: [u32; 2]) -> vk::BufferImageCopy {
    let subresource = vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .layer_count(1);
    vk::BufferImageCopy::default()
        .image_subresource(subresource)
        .image_offset(vk::Offset3D { x: x as i32, y: y as i32, z: 0 })
        .image_extent(extent(size).into())
}
