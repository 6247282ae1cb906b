//! The two pipelines, and the descriptor through which the second reads depth.

use crate::{Result, device::Gpu};
use ash::vk::{self, ShaderStageFlags as Shader};

const SCENE_VERT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/scene.vert.spv"));
const FULLSCREEN_VERT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/fullscreen.vert.spv"));
const RECONSTRUCT_FRAG: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/reconstruct.frag.spv"));

pub struct Pipelines {
    pub render_pass: vk::RenderPass,
    set_layout: vk::DescriptorSetLayout,
    pool: vk::DescriptorPool,
    pub set: vk::DescriptorSet,
    pub layout: vk::PipelineLayout,
    pub scene: vk::Pipeline,
    pub reconstruct: vk::Pipeline,
}

pub unsafe fn create(gpu: &Gpu) -> Result<Pipelines> {
    let device = &gpu.device;
    let render_pass = crate::render_pass::create(gpu)?;

    // An input attachment is named twice: in the subpass, and in a descriptor with no sampler.
    let depth_binding = vk::DescriptorSetLayoutBinding::default()
        .binding(0)
        .descriptor_type(vk::DescriptorType::INPUT_ATTACHMENT)
        .descriptor_count(1)
        .stage_flags(Shader::FRAGMENT);
    let bindings = [depth_binding];
    let set_layout_info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    let set_layout = device.create_descriptor_set_layout(&set_layout_info, None)?;
    let set_layouts = [set_layout];

    let pool_sizes = bindings.map(|binding| vk::DescriptorPoolSize {
        ty: binding.descriptor_type,
        descriptor_count: binding.descriptor_count,
    });
    let pool_info = vk::DescriptorPoolCreateInfo::default()
        .max_sets(1)
        .pool_sizes(&pool_sizes);
    let pool = device.create_descriptor_pool(&pool_info, None)?;
    let set_info = vk::DescriptorSetAllocateInfo::default()
        .descriptor_pool(pool)
        .set_layouts(&set_layouts);
    let set = device.allocate_descriptor_sets(&set_info)?[0];

    // The pipelines share one layout, and each pushes its own constants into its range.
    let ranges = [vk::PushConstantRange::default()
        .stage_flags(Shader::ALL_GRAPHICS)
        .offset(0)
        .size(128)];
    let layout_info = vk::PipelineLayoutCreateInfo::default()
        .set_layouts(&set_layouts)
        .push_constant_ranges(&ranges);
    let layout = device.create_pipeline_layout(&layout_info, None)?;

    let input_assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default()
        .viewport_count(1)
        .scissor_count(1);
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
        .polygon_mode(vk::PolygonMode::FILL)
        .cull_mode(vk::CullModeFlags::NONE)
        .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
        .line_width(1.0);
    let multisample = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let shared_info = vk::GraphicsPipelineCreateInfo::default()
        .input_assembly_state(&input_assembly)
        .viewport_state(&viewport)
        .rasterization_state(&rasterization)
        .multisample_state(&multisample)
        .dynamic_state(&dynamic)
        .layout(layout);

    // The first turns positions into depth. Depth is reversed, so the greater value is the nearer.
    let scene_stages = [create_stage(device, Shader::VERTEX, SCENE_VERT)?];
    let vertex_bindings = [vk::VertexInputBindingDescription::default()
        .binding(0)
        .stride(size_of::<glam::Vec3>() as u32)
        .input_rate(vk::VertexInputRate::VERTEX)];
    let vertex_attributes = [vk::VertexInputAttributeDescription::default()
        .location(0)
        .binding(0)
        .format(vk::Format::R32G32B32_SFLOAT)
        .offset(0)];
    let positions = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&vertex_bindings)
        .vertex_attribute_descriptions(&vertex_attributes);
    let depth_test = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::GREATER)
        .stencil_test_enable(false);
    let scene_info = shared_info
        .stages(&scene_stages)
        .vertex_input_state(&positions)
        .depth_stencil_state(&depth_test)
        .render_pass(render_pass)
        .subpass(0);

    // The second has no vertex buffer and no depth test: its triangle covers every pixel, once.
    let reconstruct_stages = [
        create_stage(device, Shader::VERTEX, FULLSCREEN_VERT)?,
        create_stage(device, Shader::FRAGMENT, RECONSTRUCT_FRAG)?,
    ];
    let no_vertices = vk::PipelineVertexInputStateCreateInfo::default();
    let opaque = [vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(false)
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
    let reconstruct_info = shared_info
        .stages(&reconstruct_stages)
        .vertex_input_state(&no_vertices)
        .color_blend_state(&blend)
        .render_pass(render_pass)
        .subpass(1);

    let pipeline_infos = [scene_info, reconstruct_info];
    let created = device
        .create_graphics_pipelines(vk::PipelineCache::null(), &pipeline_infos, None)
        .map_err(|(_, error)| error)?;
    let (scene, reconstruct) = (created[0], created[1]);
    for stage in scene_stages.iter().chain(&reconstruct_stages) {
        device.destroy_shader_module(stage.module, None);
    }

    gpu.name(set_layout, c"reconstruct inputs")?;
    gpu.name(pool, c"reconstruct inputs")?;
    gpu.name(set, c"reconstruct inputs")?;
    gpu.name(layout, c"scene and reconstruct")?;
    gpu.name(scene, c"scene")?;
    gpu.name(reconstruct, c"reconstruct")?;
    Ok(Pipelines {
        render_pass,
        set_layout,
        pool,
        set,
        layout,
        scene,
        reconstruct,
    })
}

unsafe fn create_stage(
    device: &ash::Device,
    stage: Shader,
    spirv: &[u8],
) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
    let words = ash::util::read_spv(&mut std::io::Cursor::new(spirv))?;
    let module_info = vk::ShaderModuleCreateInfo::default().code(&words);
    let module = device.create_shader_module(&module_info, None)?;
    Ok(vk::PipelineShaderStageCreateInfo::default()
        .stage(stage)
        .module(module)
        .name(c"main"))
}

pub unsafe fn destroy(gpu: &Gpu, pipelines: Pipelines) {
    let device = &gpu.device;
    device.destroy_pipeline(pipelines.reconstruct, None);
    device.destroy_pipeline(pipelines.scene, None);
    device.destroy_pipeline_layout(pipelines.layout, None);
    device.destroy_descriptor_pool(pipelines.pool, None);
    device.destroy_descriptor_set_layout(pipelines.set_layout, None);
    device.destroy_render_pass(pipelines.render_pass, None);
}
