//! From lists, strips and fans to one list of triangles that have an area.

use anyhow::{Result, bail};
use glam::Vec3;

use super::plan::{Connectivity, Topology};
use super::vertices::Vertices;
use crate::input;

/// Triangles with no area draw nothing, and are dropped so that they do not stretch the bounds.
pub fn read(
    vertices: &mut Vertices,
    connectivity: Connectivity,
    positions: &[Vec3],
) -> Result<Vec<u32>> {
    let mut indices = match (&vertices.draco, connectivity.indices) {
        (Some(draco), _) => draco.indices()?,
        (None, Some(accessor)) => {
            as_list(vertices.buffers.indices(accessor)?, connectivity.topology)?
        }
        (None, None) => {
            (vertices.buffers.advance)(positions.len());
            as_list(input::collected(0..positions.len() as u32)?, connectivity.topology)?
        }
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= positions.len()) {
        bail!("index {index} is out of range: there are {} vertices", positions.len());
    }
    let triangles = indices.as_chunks_mut::<3>().0;
    let mut kept = 0;
    for next in 0..triangles.len() {
        let [a, b, c] = triangles[next];
        let corner = |index: u32| positions[index as usize].as_dvec3();
        if (corner(b) - corner(a)).cross(corner(c) - corner(a)).length_squared() > 0.0 {
            triangles[kept] = [a, b, c];
            kept += 1;
        }
    }
    indices.truncate(3 * kept);
    Ok(indices)
}

fn as_list(corners: Vec<u32>, topology: Topology) -> Result<Vec<u32>> {
    let order: fn(usize) -> [usize; 3] = match topology {
        Topology::List => return Ok(corners),
        Topology::Strip => |i| [i, i + 1 + i % 2, i + 2 - i % 2],
        Topology::Fan => |i| [i + 1, i + 2, 0],
    };
    let triangles = (0..corners.len().saturating_sub(2)).map(|i| order(i).map(|at| corners[at]));
    Ok(input::collected(triangles)?.into_flattened())
}
