//! A primitive's attributes, from accessors or from Draco, and its positions in their default pose.

use anyhow::{Context, Result, bail, ensure};
use glam::Vec3;

use super::buffers::Buffers;
use super::draco::DracoMesh;
use super::json::Whole;
use super::plan::VertexSource;
use super::schema::Accessor;

pub struct Vertices<'a, 'file> {
    pub buffers: &'a mut Buffers<'file>,
    pub source: &'a VertexSource<'file>,
    pub draco: Option<DracoMesh>,
    declared_count: Whole,
}

impl<'a, 'file> Vertices<'a, 'file> {
    pub fn open(
        buffers: &'a mut Buffers<'file>,
        source: &'a VertexSource<'file>,
        triangles: usize,
    ) -> Result<Self> {
        let declared_count = buffers.document.accessors.at(source.position)?.count;
        let mut draco = None;
        if let Some(packed) = source.draco {
            let bytes = buffers.view(packed.buffer_view)?;
            draco = Some(DracoMesh::decode(&bytes.read()?, triangles, declared_count.0)?);
            (buffers.advance)(3 * triangles + declared_count.0);
        }
        Ok(Self { buffers, source, draco, declared_count })
    }

    /// With the morph targets at their default weights.
    pub fn positions(&mut self) -> Result<Vec<Vec3>> {
        let mut positions: Vec<Vec3> = bytemuck::cast_vec(self.read::<3>("POSITION")?);
        for &(target, weight_bits) in &self.source.morphs {
            self.accessor(target, "a morph target")?;
            let offsets = self.buffers.floats::<3>(target)?;
            ensure!(offsets.len() == positions.len(), "a morph target does not fit its Draco data");
            for (position, offset) in positions.iter_mut().zip(offsets) {
                *position += Vec3::from(offset) * f32::from_bits(weight_bits);
            }
        }
        if let Some(vertex) = positions.iter().position(|position| !position.is_finite()) {
            bail!("vertex {vertex} of accessor {} is not finite", self.source.position);
        }
        Ok(positions)
    }

    /// The accessor's type, such as `VEC4`, if the primitive has this attribute.
    pub fn shape_of(&self, name: &str) -> Option<&'file str> {
        let accessors = &self.buffers.document.accessors;
        Some(&accessors.get(self.source.attributes.get(name)?.0)?.shape)
    }

    pub fn read<const N: usize>(&mut self, name: &str) -> Result<Vec<[f32; N]>> {
        let index =
            *self.source.attributes.get(name).with_context(|| format!("it has no {name}"))?;
        let accessor = self.accessor(index, name)?;
        let packed_id = self.source.draco.and_then(|packed| packed.attributes.get(name));
        match (&self.draco, packed_id) {
            (Some(draco), Some(&id)) => draco.floats(id, accessor),
            (Some(draco), None) if draco.vertex_count() != accessor.count.0 => {
                bail!("{name} does not fit its Draco data")
            }
            _ => self.buffers.floats(index),
        }
    }

    /// Only the positions' count has been held to the limits, so every other must equal it.
    fn accessor(&self, index: Whole, name: &str) -> Result<&'file Accessor> {
        let accessor = self.buffers.document.accessors.at(index)?;
        let (count, expected) = (accessor.count, self.declared_count);
        ensure!(count == expected, "{name} has {count} values for {expected} vertices");
        Ok(accessor)
    }
}
