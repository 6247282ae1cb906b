//! How much a file may ask for. Each limit is checked once, against declared counts and before the
//! data is read: by the JSON's parser, the hierarchy or the plan, or from a texture's header.

use anyhow::{Result, ensure};

pub struct Limit {
    pub most: usize,
    of: &'static str,
}

/// A shared mesh counts once.
pub const TRIANGLES: Limit = Limit { most: 100_000_000, of: "triangles" };
/// A vertex counts again for each morph target and each set of joints that moves it.
pub const VERTICES: Limit = Limit { most: 300_000_000, of: "vertices" };
/// More than this in one frame would trip a driver's watchdog on any GPU.
pub const DRAWN_TRIANGLES: Limit =
    Limit { most: 4_000_000_000, of: "triangles once every instance is counted" };
/// Each primitive of a mesh counts.
pub const INSTANCES: Limit = Limit { most: 4_000_000, of: "instances" };
/// A node with several parents counts once for each path to it.
pub const NODES: Limit = Limit { most: 2_000_000, of: "nodes" };
pub const NODE_DEPTH: Limit = Limit { most: 10_000, of: "levels of nodes" };
pub const LIST_ENTRIES: Limit = Limit { most: 2_000_000, of: "entries in one list" };
pub const JSON_BYTES: Limit = Limit { most: 2_000_000_000, of: "bytes of JSON" };
pub const MESHOPT_BYTES: Limit =
    Limit { most: 4_000_000_000, of: "bytes of unpacked meshopt data" };
pub const MASK_SIDE: Limit = Limit { most: 16_384, of: "pixels on a side" };
pub const MASK_PIXELS: Limit = Limit { most: 2_000_000_000, of: "pixels of alpha masks" };

impl Limit {
    pub fn check(&self, count: usize) -> Result<()> {
        ensure!(count <= self.most, "it is over the limit of {} {}", self.most, self.of);
        Ok(())
    }

    /// Adds `more` to a running `total`, which must stay within the limit.
    pub fn add(&self, total: &mut usize, more: usize) -> Result<()> {
        *total = total.saturating_add(more);
        self.check(*total)
    }
}
