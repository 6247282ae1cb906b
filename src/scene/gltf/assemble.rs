//! Carries out the plan: reads each pool of vertices once and cuts the scene's meshes from it.

use std::collections::btree_map::{BTreeMap, Entry};

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DMat3, DVec3};

use super::buffers::Buffers;
use super::cutout::{self, Coverage};
use super::masks::Masks;
use super::nodes::{self, Hierarchy};
use super::plan::Plan;
use super::pool::Pool;
use super::skin;
use super::triangles;
use super::vertices::Vertices;
use crate::input;
use crate::scene::{AlphaMask, Mesh};

pub fn meshes<'a>(
    buffers: &mut Buffers<'a>,
    hierarchy: &Hierarchy,
    plan: &Plan<'a>,
) -> Result<(Vec<Mesh>, Vec<AlphaMask>)> {
    let (mut meshes, mut masks, mut skins) = (vec![], Masks::default(), BTreeMap::new());
    for (source, drawn_by) in &plan.sources {
        let declared_triangles = drawn_by.keys().map(|it| it.triangles).max().unwrap_or(0);
        let mut vertices = Vertices::open(buffers, source, declared_triangles)?;
        let mut positions = vertices.positions()?;
        let mut skinned_origin = None;
        if let Some(skin) = source.skin {
            let joints = match skins.entry(skin) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(skin::joint_transforms(
                    vertices.buffers,
                    skin,
                    &hierarchy.rest_pose,
                )?),
            };
            skinned_origin = Some(skin::pose(&mut vertices, joints, &mut positions)?);
        }
        let cutout = match cutout::coverage(&mut vertices, positions.len(), &mut masks)? {
            Coverage::Solid => None,
            Coverage::Cut(cutout) => Some(cutout),
            Coverage::Invisible => continue,
        };

        let mut pool = Pool::new(positions, cutout)?;
        for (place, (&connectivity, nodes)) in drawn_by.iter().enumerate() {
            let indices = triangles::read(&mut vertices, connectivity, &pool.positions)?;
            let instances = instances(vertices.buffers, hierarchy, nodes, skinned_origin)?;
            if indices.is_empty() || instances.is_empty() {
                continue;
            }
            if place + 1 == drawn_by.len() {
                meshes.push(Mesh { instances, ..pool.into_mesh(indices) });
                break;
            }
            meshes.push(Mesh { instances, ..pool.copy_mesh(indices)? });
        }
    }
    Ok((meshes, masks.list))
}

/// A skinned mesh ignores its node's transform: the joints have placed it, about `skinned_origin`.
fn instances(
    buffers: &mut Buffers,
    hierarchy: &Hierarchy,
    nodes: &[usize],
    skinned_origin: Option<DVec3>,
) -> Result<Vec<DAffine3>> {
    let mut instances = input::room_for(nodes.len())?;
    for &index in nodes {
        let copies = nodes::copies(buffers, &buffers.document.nodes[index])
            .with_context(|| format!("the instances of node {index}"))?;
        instances.try_reserve(hierarchy.shown[index].len() * copies.len())?;
        for &world_from_node in &hierarchy.shown[index] {
            let world_from_node =
                skinned_origin.map_or(world_from_node, DAffine3::from_translation);
            for &node_from_mesh in &copies {
                let world_from_mesh = world_from_node * node_from_mesh;
                ensure!(world_from_mesh.is_finite(), "the transform of node {index} is not finite");
                if keeps_area(world_from_mesh.matrix3) {
                    instances.push(world_from_mesh);
                }
            }
        }
    }
    Ok(instances)
}

/// A scale of zero is a common way to hide a node. On one axis only, it flattens the mesh instead.
fn keeps_area(DMat3 { x_axis: x, y_axis: y, z_axis: z }: DMat3) -> bool {
    [x.cross(y), y.cross(z), z.cross(x)] != [DVec3::ZERO; 3]
}
