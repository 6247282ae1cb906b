//! A buffer that the host writes directly. Our data is small, so there is no staging copy.

use crate::{Result, device::Gpu};
use ash::vk;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};
use std::ffi::CStr;

pub struct Buffer {
    pub handle: vk::Buffer,
    memory: Allocation,
}

impl Buffer {
    /// The bytes must fit, and the GPU must have finished with those that they replace. The memory
    /// is coherent, so the next submit sees them with no flush and no barrier.
    pub unsafe fn write(&self, offset: usize, bytes: &[u8]) {
        let mapped = self.memory.mapped_ptr().expect("CpuToGpu memory is mapped");
        let start = mapped.cast::<u8>().as_ptr().add(offset);
        start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
    }
}

pub unsafe fn create(
    gpu: &mut Gpu,
    name: &CStr,
    usage: vk::BufferUsageFlags,
    size: usize,
) -> Result<Buffer> {
    let buffer_info = vk::BufferCreateInfo::default()
        .size(size as u64)
        .usage(usage)
        .sharing_mode(vk::SharingMode::EXCLUSIVE);
    let handle = gpu.device.create_buffer(&buffer_info, None)?;
    gpu.name(handle, name)?;
    let memory = gpu.allocator.allocate(&AllocationCreateDesc {
        name: name.to_str()?,
        requirements: gpu.device.get_buffer_memory_requirements(handle),
        location: gpu_allocator::MemoryLocation::CpuToGpu,
        linear: true,
        allocation_scheme: AllocationScheme::GpuAllocatorManaged,
    })?;
    gpu.device
        .bind_buffer_memory(handle, memory.memory(), memory.offset())?;
    Ok(Buffer { handle, memory })
}

pub unsafe fn destroy(gpu: &mut Gpu, buffer: Buffer) -> Result<()> {
    gpu.device.destroy_buffer(buffer.handle, None);
    Ok(gpu.allocator.free(buffer.memory)?)
}

/// `T` must have no padding.
pub unsafe fn bytes_of<T: ?Sized>(value: &T) -> &[u8] {
    std::slice::from_raw_parts(std::ptr::from_ref(value).cast(), size_of_val(value))
}
