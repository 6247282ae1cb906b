//! What to read, worked out from the JSON alone, so that the limits are checked before any data is.
//!
//! Files share at three levels: nodes share a mesh, meshes share a primitive's accessors, and
//! primitives with different indices share one pool of vertices. The plan has each thing once.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::json::Whole;
use super::limits;
use super::nodes::{self, Hierarchy};
use super::schema::{Attributes, Document, Draco, Primitive};

/// All that decides the values of a primitive's vertices.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct VertexSource<'a> {
    pub position: Whole,
    pub attributes: &'a Attributes,
    pub draco: Option<&'a Draco>,
    /// The accessor of each morph target that has a weight, and the bits of that weight.
    pub morphs: Vec<(Whole, u32)>,
    pub skin: Option<Whole>,
    pub masked_material: Option<Whole>,
}

/// How vertices make triangles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Connectivity {
    pub indices: Option<Whole>,
    pub topology: Topology,
    /// As the accessors declare it.
    pub triangles: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topology {
    List,
    Strip,
    Fan,
}

#[derive(Default)]
pub struct Plan<'a> {
    /// The nodes that draw each connectivity of each source.
    pub sources: BTreeMap<VertexSource<'a>, BTreeMap<Connectivity, Vec<usize>>>,
    pub points_and_lines: usize,
    pub triangles: usize,
    pub vertices: usize,
    is_masked: Vec<bool>,
    instances: usize,
    drawn_triangles: usize,
}

impl<'a> Plan<'a> {
    pub fn new(document: &'a Document, hierarchy: &Hierarchy) -> Result<Self> {
        let mut plan = Self { is_masked: masked_materials(document), ..Self::default() };
        let packed = document.buffer_views.iter().flat_map(|view| &view.extensions.meshopt);
        let unpacked = packed.map(|it| it.count.0.saturating_mul(it.byte_stride.0));
        limits::MESHOPT_BYTES.check(unpacked.fold(0, usize::saturating_add))?;
        for matrices in document.skins.iter().flat_map(|skin| skin.inverse_bind_matrices) {
            limits::LIST_ENTRIES.check(document.accessors.at(matrices)?.count.0)?;
        }
        for (index, places) in hierarchy.shown.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
            plan.add_node(document, index, places.len())
                .with_context(|| format!("node {index}"))?;
        }
        Ok(plan)
    }

    fn add_node(&mut self, document: &'a Document, index: usize, places: usize) -> Result<()> {
        let node = &document.nodes[index];
        let Some(mesh) = node.mesh else { return Ok(()) };
        let mesh = document.meshes.at(mesh)?;
        let instances = places.saturating_mul(nodes::copy_count(document, node)?);
        if instances == 0 {
            return Ok(());
        }
        limits::INSTANCES
            .add(&mut self.instances, instances.saturating_mul(mesh.primitives.len()))?;
        let weights = node.weights.as_ref().unwrap_or(&mesh.weights);

        for primitive in mesh.primitives.iter() {
            let Some(topology) = topology(primitive)? else {
                self.points_and_lines += 1;
                continue;
            };
            // The specification says to skip a primitive that has no positions.
            let Some(&position) = primitive.attributes.get("POSITION") else { continue };
            let vertices = document.accessors.at(position)?.count.0;
            let corners = document.accessors.at(primitive.indices.unwrap_or(position))?.count.0;
            let triangles = match topology {
                Topology::List => corners / 3,
                Topology::Strip | Topology::Fan => corners.saturating_sub(2),
            };
            let morphs = (primitive.targets.iter().zip(weights.iter()))
                .filter(|(_, weight)| **weight != 0.0)
                .filter_map(|(target, weight)| Some((*target.get("POSITION")?, weight.to_bits())));
            let source = VertexSource {
                position,
                attributes: &primitive.attributes,
                draco: primitive.extensions.draco.as_ref(),
                morphs: morphs.collect(),
                skin: node.skin.filter(|_| primitive.attributes.contains_key("JOINTS_0")),
                masked_material: primitive
                    .material
                    .filter(|&it| self.is_masked.get(it.0) == Some(&true)),
            };
            let passes = 1 + source.morphs.len() + source.joint_sets();

            let connectivities = self.sources.entry(source).or_default();
            let is_new_source = connectivities.is_empty();
            let connectivity = Connectivity { indices: primitive.indices, topology, triangles };
            let drawn_by = connectivities.entry(connectivity).or_default();
            if drawn_by.is_empty() {
                limits::TRIANGLES.add(&mut self.triangles, triangles)?;
            }
            if is_new_source {
                limits::VERTICES.add(&mut self.vertices, vertices.saturating_mul(passes))?;
            }
            limits::DRAWN_TRIANGLES
                .add(&mut self.drawn_triangles, triangles.saturating_mul(instances))?;
            drawn_by.push(index);
        }
        Ok(())
    }
}

impl VertexSource<'_> {
    /// How many `JOINTS_n` attributes move each vertex, four joints to a set.
    pub fn joint_sets(&self) -> usize {
        let has = |set: &usize| {
            self.skin.is_some() && self.attributes.contains_key(&format!("JOINTS_{set}"))
        };
        (0..).take_while(has).count()
    }
}

/// For each material, whether it is a cut-out.
fn masked_materials(document: &Document) -> Vec<bool> {
    #[derive(Deserialize)]
    struct Mode {
        #[serde(rename = "alphaMode")]
        name: String,
    }
    let modes = document.materials.iter().map(|material| material.parse::<Mode>());
    modes.map(|mode| mode.is_ok_and(|mode| mode.name == "MASK")).collect()
}

/// `None` for points and lines.
fn topology(primitive: &Primitive) -> Result<Option<Topology>> {
    Ok(match primitive.mode.map_or(4, |mode| mode.0) {
        0..=3 => None,
        4 => Some(Topology::List),
        5 => Some(Topology::Strip),
        6 => Some(Topology::Fan),
        mode => bail!("{mode} is not a glTF primitive mode"),
    })
}
