//! The GPU times of the last frames, pass by pass.

use std::collections::VecDeque;

use crate::analysis::Sorted;
use crate::gpu::{Adapter, PassTime};

pub const HISTORY_FRAMES: usize = 120;

#[derive(Default)]
pub struct Timings {
    /// In the order of the frame.
    pub passes: Vec<History>,
}

pub struct History {
    /// The outermost timer that it lies within, which may be itself.
    pub group: &'static str,
    pub name: &'static str,
    pub nesting: u32,
    /// The oldest first. Empty where the device cannot say.
    pub us: VecDeque<f64>,
}

impl Timings {
    pub fn add(&mut self, frame: &[PassTime]) {
        let (mut group, mut next) = ("", 0);
        for &PassTime { name, nesting, us } in frame {
            group = if nesting == 0 { name } else { group };
            let known = self.passes.iter().position(|it| (it.group, it.name) == (group, name));
            let index = known.unwrap_or_else(|| {
                self.passes.insert(next, History { group, name, nesting, us: VecDeque::new() });
                next
            });
            let history = &mut self.passes[index].us;
            history.extend(us);
            history.drain(..history.len().saturating_sub(HISTORY_FRAMES));
            next = index + 1;
        }
    }

    /// The passes within the timer `group`.
    pub fn medians(&self, group: &str) -> Vec<PassTime> {
        let passes = self.passes.iter().filter(|it| it.group == group && it.nesting > 0);
        passes
            .map(|it| PassTime { name: it.name, nesting: it.nesting, us: it.median_us() })
            .collect()
    }

    /// The same on one line, with any reason to doubt them.
    pub fn summary(&self, group: &str, adapter: &Adapter) -> String {
        let passes = self.medians(group).into_iter();
        let times = Vec::from_iter(passes.map(|it| format!("{} {}", it.name, microseconds(it.us))));
        let caveat = adapter.timing_caveat().map(|caveat| format!(" ({caveat})"));
        times.join(", ") + &caveat.unwrap_or_default()
    }
}

impl History {
    pub fn median_us(&self) -> Option<f64> {
        self.us.iter().copied().collect::<Sorted>().percentile(50)
    }
}

/// Of a frame's times, that of the pass which makes its normals.
pub fn reconstruction_us(times: &[PassTime]) -> Option<f64> {
    let time_of = |name: &str| times.iter().find(|pass| pass.name == name);
    ["estimate", "reconstruct", "truth"].into_iter().find_map(time_of)?.us
}

pub fn microseconds(us: Option<f64>) -> String {
    us.map_or("time unavailable".to_owned(), |us| format!("{us:.1} us"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_keep_their_own_times_and_old_frames_are_forgotten() {
        let mut timings = Timings::default();
        for frame in 0..1000 {
            let passes = [
                ("left", 0, Some(9.0)),
                ("depth", 1, Some(f64::from(frame))),
                ("right", 0, Some(9.0)),
                ("depth", 1, Some(2500.0)),
                ("estimate", 1, None),
            ];
            timings.add(&passes.map(|(name, nesting, us)| PassTime { name, nesting, us }));
        }
        let medians = |group| Vec::from_iter(timings.medians(group).iter().map(|it| it.us));
        assert_eq!(medians("left"), [Some(939.0)]);
        assert_eq!(medians("right"), [Some(2500.0), None]);
    }
}
