//! A floor, some boxes and a sphere, in one vertex buffer. A vertex is a position and nothing else.

use crate::buffer::{self, Buffer, bytes_of};
use crate::{Result, device::Gpu};
use ash::vk::BufferUsageFlags as Usage;
use glam::{Vec3, vec3};

pub struct Scene {
    pub vertices: Buffer,
    pub vertex_count: u32,
}

pub unsafe fn create(gpu: &mut Gpu) -> Result<Scene> {
    let floor = cube(1).map(|p| p * vec3(3.8, 0.1, 3.8) + vec3(0.0, -0.1, 0.0));
    let tower = cube(1).map(|p| p * vec3(0.6, 1.1, 0.6) + vec3(-2.2, 1.1, -1.2));
    let block = cube(1).map(|p| (p * 0.6).rotate_y(0.5) + vec3(2.2, 0.6, 0.8));
    let sphere = cube(64).map(|p| p.normalize() + Vec3::Y);
    let positions: Vec<Vec3> = floor.chain(tower).chain(block).chain(sphere).collect();

    let bytes = bytes_of(positions.as_slice());
    let vertices = buffer::create(gpu, c"vertices", Usage::VERTEX_BUFFER, bytes.len())?;
    vertices.write(0, bytes);
    Ok(Scene {
        vertices,
        vertex_count: positions.len() as u32,
    })
}

pub unsafe fn destroy(gpu: &mut Gpu, scene: Scene) -> Result<()> {
    buffer::destroy(gpu, scene.vertices)
}

/// The triangles of a cube from -1 to 1, with each face cut into `cuts` by `cuts` squares.
fn cube(cuts: u32) -> impl Iterator<Item = Vec3> {
    let along = |step: u32| 2.0 * step as f32 / cuts as f32 - 1.0;
    let mut vertices = Vec::new();
    for face in [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z] {
        let (u, v) = face.any_orthonormal_pair();
        for square in 0..cuts * cuts {
            for (du, dv) in [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)] {
                vertices.push(face + u * along(square % cuts + du) + v * along(square / cuts + dv));
            }
        }
    }
    vertices.into_iter()
}
