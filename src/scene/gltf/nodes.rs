//! The node hierarchy: which nodes are shown, and where.
//!
//! Nodes are visited parents first, with no recursion. glTF forbids a node to have two parents, but
//! exporters share subtrees that way, so such a node is shown once for each path to it. Paths can
//! double at every level: they are counted before any transform is stored.

use anyhow::{Context, Result, bail};
use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::buffers::Buffers;
use super::json::Whole;
use super::limits;
use super::schema::{Document, Instancing, Node};
use crate::input;

pub struct Hierarchy {
    /// For each node, `world_from_node` along every path from the scene's roots.
    pub shown: Vec<Vec<DAffine3>>,
    /// For each node, `world_from_node` whether it is shown or not, as a skin's joints need it.
    pub rest_pose: Vec<DAffine3>,
    /// For each node, whether the scene holds it, hidden or not.
    pub is_in_scene: Vec<bool>,
}

impl Hierarchy {
    pub fn new(document: &Document, notes: &mut Vec<String>) -> Result<Self> {
        let nodes = &document.nodes;
        let (order, parentless) = parents_first(document)?;
        let roots = scene_roots(document, notes)?.unwrap_or(&parentless);

        let mut paths = vec![0usize; nodes.len()];
        let mut is_in_scene = vec![false; nodes.len()];
        let mut depths = vec![1; nodes.len()];
        for &root in roots {
            nodes.at(root)?;
            (paths[root.0], is_in_scene[root.0]) = (1, true);
        }
        let mut visits = 0;
        for &Whole(parent) in &order {
            if nodes[parent]
                .extensions
                .visibility
                .as_ref()
                .is_some_and(|it| it.visible == Some(false))
            {
                paths[parent] = 0;
            }
            limits::NODES.add(&mut visits, paths[parent])?;
            limits::NODE_DEPTH.check(depths[parent])?;
            for &Whole(child) in nodes[parent].children.iter() {
                paths[child] = paths[child].saturating_add(paths[parent]);
                is_in_scene[child] |= is_in_scene[parent];
                depths[child] = depths[child].max(depths[parent] + 1);
            }
        }

        // Each entry holds the parent's transform until its node's turn comes.
        let mut shown = input::filled(Vec::new(), nodes.len())?;
        let mut rest_pose = input::filled(DAffine3::IDENTITY, nodes.len())?;
        for root in roots.iter().filter(|root| paths[root.0] > 0) {
            shown[root.0] = vec![DAffine3::IDENTITY];
        }
        for &Whole(parent) in &order {
            let local = parent_from_node(&nodes[parent]);
            rest_pose[parent] *= local;
            let mut places = std::mem::take(&mut shown[parent]);
            places.iter_mut().for_each(|place| *place *= local);
            for &Whole(child) in nodes[parent].children.iter() {
                rest_pose[child] = rest_pose[parent];
                if paths[child] > 0 {
                    let missing = paths[child] - shown[child].len();
                    shown[child].try_reserve_exact(missing)?;
                    shown[child].extend_from_slice(&places);
                }
            }
            shown[parent] = places;
        }
        Ok(Self { shown, rest_pose, is_in_scene })
    }
}

/// The default scene, or else the first that has anything in it. `None` if the file has no scene.
fn scene_roots<'a>(document: &'a Document, notes: &mut Vec<String>) -> Result<Option<&'a [Whole]>> {
    let scenes = &document.scenes;
    let first_with_nodes = || scenes.iter().position(|scene| !scene.nodes.is_empty()).map(Whole);
    let Some(chosen) = document.scene.or_else(first_with_nodes) else { return Ok(None) };
    if scenes.len() > 1 {
        notes.push(format!("the file has {} scenes; scene {chosen} is shown", scenes.len()));
    }
    Ok(Some(&scenes.at(chosen)?.nodes))
}

/// Kahn's topological sort: all nodes, each after its parents; and the nodes that have no parent.
fn parents_first(document: &Document) -> Result<(Vec<Whole>, Vec<Whole>)> {
    let nodes = &document.nodes;
    let mut waiting_for = vec![0usize; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in node.children.iter() {
            nodes.at(child).with_context(|| format!("a child of node {parent}"))?;
            waiting_for[child.0] += 1;
        }
    }
    let parentless: Vec<_> =
        (0..nodes.len()).filter(|&node| waiting_for[node] == 0).map(Whole).collect();
    let mut order = parentless.clone();
    let mut next = 0;
    while let Some(&Whole(parent)) = order.get(next) {
        next += 1;
        for &child in nodes[parent].children.iter() {
            waiting_for[child.0] -= 1;
            if waiting_for[child.0] == 0 {
                order.push(child);
            }
        }
    }
    if let Some(node) = waiting_for.iter().position(|&parents| parents > 0) {
        bail!("its nodes form a cycle, at or above node {node}");
    }
    Ok((order, parentless))
}

fn parent_from_node(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(columns) => DAffine3::from_mat4(DMat4::from_cols_array(columns)),
        None => compose(node.translation, node.rotation, node.scale),
    }
}

fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DAffine3 {
    // A quaternion that was rounded or quantized is not quite of unit length, and would also scale.
    let rotation = rotation.and_then(|rotation| DVec4::from(rotation).try_normalize());
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
        translation.map_or(DVec3::ZERO, DVec3::from),
    )
}

/// How many copies of its mesh a node draws: one, unless it has `EXT_mesh_gpu_instancing`.
pub fn copy_count(document: &Document, node: &Node) -> Result<usize> {
    let mut count = None;
    for &accessor in node.extensions.instancing.iter().flat_map(|it| it.attributes.values()) {
        let this = document.accessors.at(accessor)?.count.0;
        if count.replace(this).is_some_and(|other| other != this) {
            bail!("its instancing attributes differ in length");
        }
    }
    Ok(count.unwrap_or(1))
}

/// `node_from_mesh` for each of those copies.
pub fn copies(buffers: &mut Buffers, node: &Node) -> Result<Vec<DAffine3>> {
    fn column<const N: usize>(
        buffers: &mut Buffers,
        instancing: &Instancing,
        name: &str,
    ) -> Result<impl Fn(usize) -> Option<[f64; N]> + use<N>> {
        let values =
            instancing.attributes.get(name).map(|&index| buffers.floats(index)).transpose()?;
        Ok(move |copy: usize| values.as_ref().map(|values| values[copy].map(f64::from)))
    }

    let Some(instancing) = &node.extensions.instancing else { return Ok(vec![DAffine3::IDENTITY]) };
    let count = copy_count(buffers.document, node)?;
    let translation = column(buffers, instancing, "TRANSLATION")?;
    let rotation = column(buffers, instancing, "ROTATION")?;
    let scale = column(buffers, instancing, "SCALE")?;
    input::collected((0..count).map(|copy| compose(translation(copy), rotation(copy), scale(copy))))
}
