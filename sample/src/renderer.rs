//! One frame, from acquire to present, and the lifetime of all that it uses.

use crate::attachments::{self, Attachments};
use crate::device::{self, Gpu};
use crate::frame::{self, FRAMES_IN_FLIGHT, Frame};
use crate::pipelines::{self, Pipelines};
use crate::scene::{self, Scene};
use crate::swapchain::{self, Swapchain};
use crate::{Result, buffer::bytes_of, camera, instance, present, timings::Timings};
use ash::vk::{self, PipelineBindPoint as BindPoint, PipelineStageFlags as Stage};
use std::{mem, slice::from_ref};

pub struct Renderer {
    pub gpu: Gpu,
    scene: Scene,
    pipelines: Pipelines,
    pub swapchain: Swapchain,
    attachments: Attachments,
    frames: [Frame; FRAMES_IN_FLIGHT],
    pub drawn: usize,
    timings: Timings,
}

impl Renderer {
    /// The first `draw` makes all that depends on the window's size.
    pub unsafe fn new(window: winit::window::Window) -> Result<Self> {
        let mut gpu = device::create(instance::create(window)?)?;
        let scene = scene::create(&mut gpu)?;
        let pipelines = pipelines::create(&gpu)?;
        let frames = [frame::create(&gpu)?, frame::create(&gpu)?];
        Ok(Self {
            gpu,
            scene,
            pipelines,
            swapchain: Swapchain::default(),
            attachments: Attachments::default(),
            frames,
            drawn: 0,
            timings: Timings::default(),
        })
    }

    /// A frame's commands. `index` is that of the swapchain image.
    unsafe fn record(&self, frame: &Frame, index: usize, seconds: f64, mode: u32) -> Result<()> {
        let (device, debug_api) = (&self.gpu.device, &self.gpu.debug_api);
        let (scene, pipelines, swapchain) = (&self.scene, &self.pipelines, &self.swapchain);
        let (commands, layout) = (frame.commands, pipelines.layout);
        let stages = vk::ShaderStageFlags::ALL_GRAPHICS;
        let extent = swapchain.even_extent;
        let (clip_from_world, constants) =
            camera::push_constants(seconds, swapchain.extent, extent, mode);
        let label = |name| vk::DebugUtilsLabelEXT::default().label_name(name);
        // At the bottom of the pipe, a timestamp waits for all the work before it.
        let timestamp = |query: u32| {
            if self.gpu.adapter.timestamp_bits > 0 {
                device.cmd_write_timestamp(commands, Stage::BOTTOM_OF_PIPE, frame.queries, query);
            }
        };

        device.reset_command_pool(frame.pool, Default::default())?;
        let begin_info = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        device.begin_command_buffer(commands, &begin_info)?;
        device.cmd_reset_query_pool(commands, frame.queries, 0, 3);
        let viewport = vk::Viewport::default()
            .width(extent.width as f32)
            .height(extent.height as f32)
            .min_depth(0.0)
            .max_depth(1.0);
        device.cmd_set_viewport(commands, 0, &[viewport]);
        device.cmd_set_scissor(commands, 0, &[extent.into()]);

        let sky_depth = vk::ClearValue {
            depth_stencil: vk::ClearDepthStencilValue {
                depth: 0.0,
                stencil: 0,
            },
        };
        let sky_color = vk::ClearValue {
            color: vk::ClearColorValue {
                float32: [0.01, 0.012, 0.02, 1.0],
            },
        };
        let clear_values = [sky_depth, sky_color];
        let pass_info = vk::RenderPassBeginInfo::default()
            .render_pass(pipelines.render_pass)
            .framebuffer(self.attachments.framebuffers[index])
            .render_area(extent.into())
            .clear_values(&clear_values);
        timestamp(0);

        // Subpass 0 draws the scene into depth alone.
        device.cmd_begin_render_pass(commands, &pass_info, vk::SubpassContents::INLINE);
        debug_api.cmd_begin_debug_utils_label(commands, &label(c"scene"));
        device.cmd_bind_pipeline(commands, BindPoint::GRAPHICS, pipelines.scene);
        device.cmd_push_constants(commands, layout, stages, 0, bytes_of(&clip_from_world));
        device.cmd_bind_vertex_buffers(commands, 0, &[scene.vertices.handle], &[0]);
        device.cmd_draw(commands, scene.vertex_count, 1, 0, 0);
        debug_api.cmd_end_debug_utils_label(commands);
        timestamp(1);

        // Subpass 1 draws one triangle, which turns depth into positions, normals and a colour.
        device.cmd_next_subpass(commands, vk::SubpassContents::INLINE);
        debug_api.cmd_begin_debug_utils_label(commands, &label(c"reconstruct"));
        device.cmd_bind_pipeline(commands, BindPoint::GRAPHICS, pipelines.reconstruct);
        let sets = [pipelines.set];
        device.cmd_bind_descriptor_sets(commands, BindPoint::GRAPHICS, layout, 0, &sets, &[]);
        device.cmd_push_constants(commands, layout, stages, 0, bytes_of(&constants));
        device.cmd_draw(commands, 3, 1, 0, 0);
        debug_api.cmd_end_debug_utils_label(commands);
        device.cmd_end_render_pass(commands);
        timestamp(2);

        present::record(device, commands, swapchain, index);
        Ok(device.end_command_buffer(commands)?)
    }

    /// Draws a frame and asks for the next. A window with no area rests until the system wakes it.
    pub unsafe fn draw(&mut self, seconds: f64, mode: u32) -> Result<()> {
        if !self.swapchain.fits_window {
            let Some(new) = swapchain::create(&self.gpu, self.swapchain.handle)? else {
                return Ok(());
            };
            self.destroy_swapchain()?;
            self.attachments = attachments::create(&self.gpu, &self.pipelines, &new)?;
            self.swapchain = new;
        }
        self.gpu.instance.window.request_redraw();

        let slot = self.drawn % FRAMES_IN_FLIGHT;
        self.wait(slot)?;
        let (device, api, queue) = (&self.gpu.device, &self.gpu.swapchain_api, self.gpu.queue);
        let frame = &self.frames[slot];
        let swapchain = self.swapchain.handle;
        let image = api.acquire_next_image(swapchain, u64::MAX, frame.acquired, vk::Fence::null());
        if image == Err(vk::Result::ERROR_OUT_OF_DATE_KHR) {
            self.swapchain.fits_window = false;
            return Ok(());
        }
        // A suboptimal image is ours all the same, so it has to be drawn and presented.
        let (index, _is_suboptimal) = image?;
        self.record(frame, index as usize, seconds, mode)?;

        let rendered = [self.swapchain.rendered[index as usize]];
        let submit_info = vk::SubmitInfo::default()
            .wait_semaphores(from_ref(&frame.acquired))
            .wait_dst_stage_mask(&[Stage::COLOR_ATTACHMENT_OUTPUT])
            .command_buffers(from_ref(&frame.commands))
            .signal_semaphores(&rendered);
        device.reset_fences(&[frame.finished])?;
        device.queue_submit(queue, &[submit_info], frame.finished)?;
        self.drawn += 1;

        let present_info = vk::PresentInfoKHR::default()
            .wait_semaphores(&rendered)
            .swapchains(from_ref(&swapchain))
            .image_indices(from_ref(&index));
        self.gpu.instance.window.pre_present_notify();
        match api.queue_present(queue, &present_info) {
            Ok(is_suboptimal) => self.swapchain.fits_window = !is_suboptimal,
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.swapchain.fits_window = false,
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// Waits until a frame in flight is free to be recorded again, and keeps its timestamps.
    unsafe fn wait(&mut self, slot: usize) -> Result<()> {
        let (device, frame) = (&self.gpu.device, &self.frames[slot]);
        device.wait_for_fences(&[frame.finished], true, u64::MAX)?;
        if self.drawn > slot {
            self.timings.read(&self.gpu, frame.queries)?;
        }
        Ok(())
    }

    /// Waits for every frame in flight, so that its times count.
    pub unsafe fn finish(&mut self) -> Result<()> {
        (0..FRAMES_IN_FLIGHT).try_for_each(|slot| self.wait(slot))
    }

    /// A tile-based GPU interleaves the subpasses, so there only the whole pass has a true time.
    pub fn median_times(&self) -> String {
        let median = |from, to| self.timings.median(&self.gpu, from, to);
        let (whole, depth, reconstruct) = (median(0, 2), median(0, 1), median(1, 2));
        let name = self.gpu.adapter.properties.device_name_as_c_str();
        let name = name.unwrap_or_default().to_string_lossy();
        format!("render pass {whole}, depth {depth}, reconstruct {reconstruct} | {name}")
    }

    unsafe fn destroy_swapchain(&mut self) -> Result<()> {
        // In practice this covers the presents too. Only the fences of VK_EXT_swapchain_maintenance1
        // can promise that.
        self.gpu.device.device_wait_idle()?;
        attachments::destroy(&self.gpu, mem::take(&mut self.attachments));
        swapchain::destroy(&self.gpu, mem::take(&mut self.swapchain));
        Ok(())
    }

    pub unsafe fn destroy(mut self) -> Result<()> {
        self.destroy_swapchain()?;
        for frame in self.frames {
            frame::destroy(&self.gpu, frame);
        }
        pipelines::destroy(&self.gpu, self.pipelines);
        scene::destroy(&mut self.gpu, self.scene)?;
        device::destroy(self.gpu)
    }
}
