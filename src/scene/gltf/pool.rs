//! The vertices that one or more primitives index. A mesh gets only those that its triangles use.

use anyhow::Result;
use glam::Vec3;

use crate::input;
use crate::scene::{Cutout, Mesh};

const UNUSED: u32 = u32::MAX;

pub struct Pool {
    pub positions: Vec<Vec3>,
    cutout: Option<Cutout>,
    /// All `UNUSED` between calls, so that a copy's cost follows its indices and not the pool.
    new_from_old: Vec<u32>,
}

impl Pool {
    pub fn new(positions: Vec<Vec3>, cutout: Option<Cutout>) -> Result<Self> {
        Ok(Self { new_from_old: input::filled(UNUSED, positions.len())?, positions, cutout })
    }

    /// A mesh with no instances yet, and its vertices in the order of first use.
    pub fn copy_mesh(&mut self, mut indices: Vec<u32>) -> Result<Mesh> {
        let mut used: Vec<u32> = input::room_for(indices.len().min(self.positions.len()))?;
        for index in &mut indices {
            let new = &mut self.new_from_old[*index as usize];
            if *new == UNUSED {
                *new = used.len() as u32;
                used.push(*index);
            }
            *index = *new;
        }
        used.iter().for_each(|&old| self.new_from_old[old as usize] = UNUSED);
        let pick = |all: &[Vec3]| input::collected(used.iter().map(|&old| all[old as usize]));
        let cutout = match &self.cutout {
            Some(all) => Some(Cutout { uv_alpha: pick(&all.uv_alpha)?, ..*all }),
            None => None,
        };
        Ok(Mesh { positions: pick(&self.positions)?, indices, cutout, instances: vec![] })
    }

    /// The pool's last mesh, and usually its only one, takes its memory: a model is never held twice.
    pub fn into_mesh(self, mut indices: Vec<u32>) -> Mesh {
        let Self { mut positions, mut cutout, mut new_from_old } = self;
        indices.iter().for_each(|&old| new_from_old[old as usize] = 0);
        let used = new_from_old.iter_mut().filter(|new| **new != UNUSED);
        used.zip(0..).for_each(|(new, place)| *new = place);
        indices.iter_mut().for_each(|index| *index = new_from_old[*index as usize]);
        for values in cutout.iter_mut().map(|it| &mut it.uv_alpha).chain([&mut positions]) {
            let mut places = new_from_old.iter();
            values.retain(|_| places.next() != Some(&UNUSED));
            values.shrink_to_fit();
        }
        Mesh { positions, indices, cutout, instances: vec![] }
    }
}
