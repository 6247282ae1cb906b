//! The GPU's times over the last 120 frames.

use crate::{Result, device::Gpu};
use ash::vk;

#[derive(Default)]
pub struct Timings {
    /// Each frame's three timestamps, the newest first.
    stamps: Vec<[u64; 3]>,
}

impl Timings {
    /// The frame that wrote the queries must have finished.
    pub unsafe fn read(&mut self, gpu: &Gpu, queries: vk::QueryPool) -> Result<()> {
        if gpu.adapter.timestamp_bits > 0 {
            let mut ticks = [0_u64; 3];
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            gpu.device
                .get_query_pool_results(queries, 0, &mut ticks, flags)?;
            self.stamps.insert(0, ticks);
            self.stamps.truncate(120);
        }
        Ok(())
    }

    /// The median time from one timestamp to a later one, as text.
    pub fn median(&self, gpu: &Gpu, from: usize, to: usize) -> String {
        let mask = u64::MAX.unbounded_shr(64 - gpu.adapter.timestamp_bits);
        let elapsed = |stamps: &[u64; 3]| stamps[to].wrapping_sub(stamps[from]) & mask;
        let mut ticks: Vec<u64> = self.stamps.iter().map(elapsed).collect();
        ticks.sort();
        let tick_us = gpu.adapter.properties.limits.timestamp_period / 1e3;
        match ticks.get(ticks.len() / 2) {
            None | Some(0) => "unavailable".to_owned(),
            Some(&median) => format!("{:.1} µs", median as f32 * tick_us),
        }
    }
}
