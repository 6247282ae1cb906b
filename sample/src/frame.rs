//! What a frame in flight needs to itself. While the GPU draws one, the host records the other.

use crate::{Result, device::Gpu};
use ash::vk;

pub const FRAMES_IN_FLIGHT: usize = 2;

pub struct Frame {
    pub pool: vk::CommandPool,
    pub commands: vk::CommandBuffer,
    pub acquired: vk::Semaphore,
    pub finished: vk::Fence,
    /// The GPU's clock before, between and after the two draws.
    pub queries: vk::QueryPool,
}

pub unsafe fn create(gpu: &Gpu) -> Result<Frame> {
    let device = &gpu.device;
    let pool_info = vk::CommandPoolCreateInfo::default()
        .flags(vk::CommandPoolCreateFlags::TRANSIENT)
        .queue_family_index(gpu.adapter.family);
    let pool = device.create_command_pool(&pool_info, None)?;
    let commands_info = vk::CommandBufferAllocateInfo::default()
        .command_pool(pool)
        .level(vk::CommandBufferLevel::PRIMARY)
        .command_buffer_count(1);
    let commands = device.allocate_command_buffers(&commands_info)?[0];
    let acquired = device.create_semaphore(&Default::default(), None)?;
    // It starts signalled, so that the first wait for it returns.
    let fence_info = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
    let finished = device.create_fence(&fence_info, None)?;
    let queries_info = vk::QueryPoolCreateInfo::default()
        .query_type(vk::QueryType::TIMESTAMP)
        .query_count(3);
    let queries = device.create_query_pool(&queries_info, None)?;

    gpu.name(pool, c"frame")?;
    gpu.name(commands, c"frame")?;
    gpu.name(acquired, c"acquired")?;
    gpu.name(finished, c"finished")?;
    gpu.name(queries, c"timestamps")?;
    Ok(Frame {
        pool,
        commands,
        acquired,
        finished,
        queries,
    })
}

pub unsafe fn destroy(gpu: &Gpu, frame: Frame) {
    gpu.device.destroy_query_pool(frame.queries, None);
    gpu.device.destroy_fence(frame.finished, None);
    gpu.device.destroy_semaphore(frame.acquired, None);
    gpu.device.destroy_command_pool(frame.pool, None);
}
