//! A scene's triangles in vertex, index and instance buffers.

mod masks;

use std::mem::offset_of;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ash::vk::{self, BufferUsageFlags as Usage};
use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use self::masks::Mask;
use crate::camera::DepthDirection;
use crate::gpu::{Buffer, Commands, Gpu};
use crate::scene::{Mesh, Scene};

/// The per-instance attributes of `subpass/place.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Instance {
    axes: [Vec3; 3],
    origin: [Vec3; 2],
}

/// An f64 point as two f32 points that add up to it.
pub fn high_and_low(point: DVec3) -> [Vec3; 2] {
    let high = point.as_vec3();
    [high, (point - high.as_dvec3()).as_vec3()]
}

/// The depth test of every pipeline that draws the scene.
pub fn nearer_wins(direction: DepthDirection) -> vk::CompareOp {
    match direction {
        DepthDirection::Reversed => vk::CompareOp::GREATER,
        DepthDirection::Standard => vk::CompareOp::LESS,
    }
}

/// One mesh's share of the buffers.
pub struct Part {
    pub first_vertex: u32,
    pub indices: Range<u32>,
    pub instances: Range<u32>,
    /// The mask and the cutoff of a cut-out.
    pub cutout: Option<(usize, f32)>,
}

pub struct Geometry {
    pub positions: Buffer,
    pub indices: Buffer,
    pub instances: Buffer,
    /// For the vertices of the cut-outs, which come first.
    pub uv_alpha: Buffer,
    pub masks: Vec<Mask>,
    /// The solid ones come first.
    pub parts: Vec<Part>,
}

const fn attribute(
    location: u32,
    binding: u32,
    offset: usize,
) -> vk::VertexInputAttributeDescription {
    let format = vk::Format::R32G32B32_SFLOAT;
    vk::VertexInputAttributeDescription { location, binding, format, offset: offset as u32 }
}

const fn binding(
    binding: u32,
    stride: usize,
    input_rate: vk::VertexInputRate,
) -> vk::VertexInputBindingDescription {
    vk::VertexInputBindingDescription { binding, stride: stride as u32, input_rate }
}

static BINDINGS: [vk::VertexInputBindingDescription; 3] = [
    binding(0, size_of::<Instance>(), vk::VertexInputRate::INSTANCE),
    binding(1, size_of::<Vec3>(), vk::VertexInputRate::VERTEX),
    binding(2, size_of::<Vec3>(), vk::VertexInputRate::VERTEX),
];

static ATTRIBUTES: [vk::VertexInputAttributeDescription; 7] = [
    attribute(0, 0, offset_of!(Instance, axes)),
    attribute(1, 0, offset_of!(Instance, axes) + size_of::<Vec3>()),
    attribute(2, 0, offset_of!(Instance, axes) + 2 * size_of::<Vec3>()),
    attribute(3, 0, offset_of!(Instance, origin)),
    attribute(4, 0, offset_of!(Instance, origin) + size_of::<Vec3>()),
    attribute(5, 1, 0),
    attribute(6, 2, 0),
];

/// How much a vertex shader reads. Each includes the ones before it.
#[derive(Clone, Copy)]
pub enum Streams {
    Instances,
    Positions,
    UvAlpha,
}

impl Streams {
    pub fn vertex_input(self) -> vk::PipelineVertexInputStateCreateInfo<'static> {
        vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&BINDINGS[..1 + self as usize])
            .vertex_attribute_descriptions(&ATTRIBUTES[..5 + self as usize])
    }
}

impl Geometry {
    pub fn upload(gpu: &Arc<Gpu>, scene: &Scene) -> Result<Self> {
        let mut meshes: Vec<(&Mesh, Vec3)> =
            scene.meshes.iter().map(|it| (it, exact_pivot(it))).collect();
        meshes.sort_by_key(|(mesh, _)| mesh.cutout.is_none());

        let mut parts: Vec<Part> = vec![];
        let (mut vertices, mut indices, mut instances) = (0, 0, 0);
        let take = |total: &mut usize, count: usize| -> Result<Range<u32>> {
            *total += count;
            let end = i32::try_from(*total).context("the scene is too large to draw")? as u32;
            Ok(end - count as u32..end)
        };
        let limit = gpu.adapter.properties.limits.max_draw_indexed_index_value;
        for (mesh, _) in &meshes {
            ensure!(
                mesh.positions.len().saturating_sub(1) <= limit as usize,
                "a mesh's indices go past {limit}, the limit of {}; split the mesh",
                gpu.adapter.name
            );
            parts.push(Part {
                first_vertex: take(&mut vertices, mesh.positions.len())?.start,
                indices: take(&mut indices, mesh.indices.len())?,
                instances: take(&mut instances, mesh.instances.len())?,
                cutout: mesh.cutout.as_ref().map(|cutout| (cutout.mask, cutout.cutoff)),
            });
        }

        parts.sort_by_key(|part| part.cutout.is_some());

        let all_positions = (meshes.iter()).flat_map(|&(mesh, pivot)| {
            mesh.positions.iter().map(move |&position| position - pivot)
        });
        let all_indices = meshes.iter().flat_map(|(mesh, _)| mesh.indices.iter().copied());
        let all_instances = meshes.iter().flat_map(|&(mesh, pivot)| {
            mesh.instances.iter().map(move |placed| Instance {
                axes: [0, 1, 2].map(|axis| placed.matrix3.col(axis).as_vec3()),
                origin: high_and_low(placed.transform_point3(pivot.as_dvec3())),
            })
        });
        let all_uv_alpha = (meshes.iter().flat_map(|(mesh, _)| &mesh.cutout))
            .flat_map(|cutout| cutout.uv_alpha.iter().copied());
        // Ground truth reads whole triangles, through storage buffers.
        let vertex = Usage::VERTEX_BUFFER | Usage::STORAGE_BUFFER;
        let index = Usage::INDEX_BUFFER | Usage::STORAGE_BUFFER;
        Ok(Self {
            positions: Buffer::upload(gpu, "vertex buffer", vertex, vertices, all_positions)?,
            indices: Buffer::upload(gpu, "index buffer", index, indices, all_indices)?,
            instances: Buffer::upload(gpu, "instance buffer", vertex, instances, all_instances)?,
            uv_alpha: Buffer::upload(
                gpu,
                "cut-out buffer",
                vertex,
                all_uv_alpha.clone().count(),
                all_uv_alpha,
            )?,
            masks: scene.masks.iter().map(|it| Mask::upload(gpu, it)).collect::<Result<_>>()?,
            parts,
        })
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.indices.handle.gpu
    }

    pub fn bind(&self, commands: &Commands) {
        let streams = [&self.instances, &self.positions, &self.uv_alpha].map(|it| *it.handle);
        let (device, buffer) = (commands.device(), commands.buffer);
        // SAFETY: recording.
        unsafe {
            device.cmd_bind_vertex_buffers(buffer, 0, &streams, &[0; 3]);
            device.cmd_bind_index_buffer(buffer, *self.indices.handle, 0, vk::IndexType::UINT32);
        }
    }
}

/// A mesh whose vertices are far from its own origin would be transformed with large, rounded
/// numbers. This is a point to move the origin to. Subtracting it is exact, because it is within a
/// factor of two of every vertex (Sterbenz's lemma); on an axis where no point is, it is 0.
fn exact_pivot(mesh: &Mesh) -> Vec3 {
    let (min, max) = (mesh.positions.iter())
        .fold((Vec3::MAX, Vec3::MIN), |(min, max), &point| (min.min(point), max.max(point)));
    let is_far = max.cmple(2.0 * min) | min.cmpge(2.0 * max);
    Vec3::select(is_far, min / 2.0 + max / 2.0, Vec3::ZERO)
}
