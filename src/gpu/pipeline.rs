//! Pipelines: all the fixed-function state, written out once.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use bytemuck::Pod;

use super::{Commands, DescriptorSet, Gpu, Owned};

/// What a graphics pipeline draws into.
#[derive(Clone, Copy)]
pub struct Target {
    pub pass: Pass,
    pub color_attachments: usize,
    pub samples: vk::SampleCountFlags,
}

#[derive(Clone, Copy)]
pub enum Pass {
    Subpass(vk::RenderPass, u32),
    /// Dynamic rendering, with depth as input attachment 0.
    LocalRead {
        color: vk::Format,
        depth: vk::Format,
    },
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ColorWrite {
    #[default]
    Replace,
    /// Premultiplied alpha, over what is there.
    Over,
    Nothing,
}

/// Triangle lists, with both faces drawn.
#[derive(Default)]
pub struct GraphicsDesc<'a> {
    pub name: &'a str,
    pub vertex: Vec<u32>,
    /// A pipeline that writes only depth needs none.
    pub fragment: Option<Vec<u32>>,
    pub vertex_input: vk::PipelineVertexInputStateCreateInfo<'a>,
    /// A pipeline that tests depth also writes it.
    pub depth_test: Option<vk::CompareOp>,
    pub color: ColorWrite,
    /// With several samples, its fragment shader runs once a pixel unless it reads `gl_SampleID`.
    pub may_shade_pixels: bool,
    /// Any sets of the same layouts can be bound in their place.
    pub sets: &'a [&'a DescriptorSet],
    pub push_constant_bytes: usize,
}

pub struct Pipeline {
    pub handle: Owned<vk::Pipeline>,
    layout: Layout,
}

struct Layout {
    handle: Owned<vk::PipelineLayout>,
    /// The stages that see the push constants.
    stages: vk::ShaderStageFlags,
    sets: Vec<vk::DescriptorSetLayout>,
    push_constant_bytes: usize,
}

/// For local read: the colour attachment is no input, and depth is input attachment 0.
pub fn depth_as_input() -> vk::RenderingInputAttachmentIndexInfoKHR<'static> {
    vk::RenderingInputAttachmentIndexInfoKHR::default()
        .color_attachment_input_indices(&[vk::ATTACHMENT_UNUSED])
        .depth_input_attachment_index(&0)
}

impl Pipeline {
    pub fn graphics(gpu: &Arc<Gpu>, target: Target, desc: GraphicsDesc) -> Result<Self> {
        let stages = vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT;
        let layout = layout(gpu, desc.name, desc.sets, stages, desc.push_constant_bytes)?;
        let vertex = module(gpu, desc.name, &desc.vertex)?;
        let fragment = desc.fragment.map(|spirv| module(gpu, desc.name, &spirv)).transpose()?;
        let mut shaders = vec![stage(vk::ShaderStageFlags::VERTEX, &vertex)];
        shaders.extend(fragment.iter().map(|it| stage(vk::ShaderStageFlags::FRAGMENT, it)));

        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        // The viewport is dynamic, so a pipeline serves any size.
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .polygon_mode(vk::PolygonMode::FILL)
            .cull_mode(vk::CullModeFlags::NONE)
            .line_width(1.0);
        // Each sample has a depth of its own, so a fragment shader runs for each.
        let shades_samples = fragment.is_some() && !desc.may_shade_pixels;
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(target.samples)
            .sample_shading_enable(shades_samples && target.samples.as_raw() > 1)
            .min_sample_shading(1.0);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(desc.depth_test.is_some())
            .depth_write_enable(desc.depth_test.is_some())
            .depth_compare_op(desc.depth_test.unwrap_or_default());
        let blend = vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(desc.color == ColorWrite::Over)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .src_alpha_blend_factor(vk::BlendFactor::ONE)
            .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .color_write_mask(match desc.color {
                ColorWrite::Nothing => vk::ColorComponentFlags::empty(),
                _ => vk::ColorComponentFlags::RGBA,
            });
        let blends = vec![blend; target.color_attachments];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);

        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&shaders)
            .vertex_input_state(&desc.vertex_input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(*layout.handle);
        let (mut formats, mut inputs);
        let info = match &target.pass {
            Pass::Subpass(render_pass, subpass) => info.render_pass(*render_pass).subpass(*subpass),
            Pass::LocalRead { color, depth } => {
                formats = vk::PipelineRenderingCreateInfo::default()
                    .color_attachment_formats(std::slice::from_ref(color))
                    .depth_attachment_format(*depth);
                inputs = depth_as_input();
                info.push_next(&mut formats).push_next(&mut inputs)
            }
        };
        // SAFETY: all that `info` points to is in scope.
        let created =
            unsafe { gpu.device.create_graphics_pipelines(Default::default(), &[info], None) };
        let handle = created.map_err(|(_, error)| error)?[0];
        // SAFETY: the pipeline is new.
        Ok(Self { handle: unsafe { gpu.own(handle, desc.name) }, layout })
    }

    pub fn compute(
        gpu: &Arc<Gpu>,
        name: &str,
        spirv: &[u32],
        sets: &[&DescriptorSet],
        push_constant_bytes: usize,
    ) -> Result<Self> {
        let stages = vk::ShaderStageFlags::COMPUTE;
        let layout = layout(gpu, name, sets, stages, push_constant_bytes)?;
        let shader = module(gpu, name, spirv)?;
        let stage = stage(stages, &shader);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(*layout.handle);
        // SAFETY: all that `info` points to is in scope.
        let created =
            unsafe { gpu.device.create_compute_pipelines(Default::default(), &[info], None) };
        let handle = created.map_err(|(_, error)| error)?[0];
        // SAFETY: the pipeline is new.
        Ok(Self { handle: unsafe { gpu.own(handle, name) }, layout })
    }

    /// Binds the pipeline and its sets, from set 0 on.
    pub fn bind(&self, commands: &Commands, sets: &[&DescriptorSet]) {
        let point = match self.layout.stages {
            vk::ShaderStageFlags::COMPUTE => vk::PipelineBindPoint::COMPUTE,
            _ => vk::PipelineBindPoint::GRAPHICS,
        };
        let (device, buffer) = (commands.device(), commands.buffer);
        assert!(sets.iter().map(|set| &set.layout).eq(&self.layout.sets), "the sets do not fit");
        let sets = &Vec::from_iter(sets.iter().map(|set| set.handle));
        commands.bound.set(*self.handle);
        // SAFETY: the sets are alive, and have the pipeline's layouts.
        unsafe {
            device.cmd_bind_pipeline(buffer, point, *self.handle);
            if !sets.is_empty() {
                device.cmd_bind_descriptor_sets(buffer, point, *self.layout.handle, 0, sets, &[]);
            }
        }
    }

    pub fn push(&self, commands: &Commands, constants: &impl Pod) {
        let bytes = bytemuck::bytes_of(constants);
        let Layout { handle, stages, push_constant_bytes, .. } = &self.layout;
        assert_eq!(bytes.len(), *push_constant_bytes, "the push constants have another size");
        // SAFETY: the bytes fill the layout's range.
        unsafe {
            commands.device().cmd_push_constants(commands.buffer, **handle, *stages, 0, bytes)
        }
    }

    /// Draws with no vertex buffer. Three vertices of `fullscreen.vert` cover the target.
    pub fn draw(&self, commands: &Commands, vertices: u32) {
        assert_eq!(commands.bound.get(), *self.handle, "bind the pipeline first");
        // SAFETY: this pipeline is bound, with its sets.
        unsafe { commands.drawing().cmd_draw(commands.buffer, vertices, 1, 0, 0) }
    }

    /// Dispatches enough work groups, of `tile` pixels each, to cover `size`.
    pub fn dispatch(&self, commands: &Commands, size: [u32; 2], tile: [u32; 2]) {
        assert_eq!(commands.bound.get(), *self.handle, "bind the pipeline first");
        let (x, y) = (size[0].div_ceil(tile[0]), size[1].div_ceil(tile[1]));
        // lavapipe defers draws and timestamps, but runs a dispatch at once. Without a barrier to flush
        // what it has deferred, the timestamp before this dispatch would be taken after it.
        if self.handle.gpu.adapter.properties.device_type == vk::PhysicalDeviceType::CPU {
            let everything = (vk::PipelineStageFlags::ALL_COMMANDS, vk::AccessFlags::empty());
            commands.memory_barrier(everything, everything);
        }
        // SAFETY: this pipeline is bound, with its sets.
        unsafe { commands.outside_render_pass().cmd_dispatch(commands.buffer, x, y, 1) }
    }
}

fn layout(
    gpu: &Arc<Gpu>,
    name: &str,
    sets: &[&DescriptorSet],
    stages: vk::ShaderStageFlags,
    push_constant_bytes: usize,
) -> Result<Layout> {
    assert!(push_constant_bytes <= 128, "only 128 bytes of push constants are guaranteed");
    let range =
        vk::PushConstantRange { stage_flags: stages, offset: 0, size: push_constant_bytes as u32 };
    let range = (push_constant_bytes > 0).then_some(range);
    let sets = Vec::from_iter(sets.iter().map(|set| set.layout));
    let info = vk::PipelineLayoutCreateInfo::default()
        .set_layouts(&sets)
        .push_constant_ranges(range.as_slice());
    // SAFETY: plain creation.
    let handle = unsafe { gpu.own(gpu.device.create_pipeline_layout(&info, None)?, name) };
    Ok(Layout { handle, stages, sets, push_constant_bytes })
}

fn module(gpu: &Arc<Gpu>, name: &str, spirv: &[u32]) -> Result<Owned<vk::ShaderModule>> {
    let info = vk::ShaderModuleCreateInfo::default().code(spirv);
    // SAFETY: the code is shaderc's output.
    Ok(unsafe { gpu.own(gpu.device.create_shader_module(&info, None)?, name) })
}

fn stage<'a>(
    stage: vk::ShaderStageFlags,
    module: &vk::ShaderModule,
) -> vk::PipelineShaderStageCreateInfo<'a> {
    vk::PipelineShaderStageCreateInfo::default().stage(stage).module(*module).name(c"main")
}
