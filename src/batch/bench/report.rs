//! What `bench` prints and plots. The field names are its JSON keys.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::context::{BenchCase, Subject};
use super::rounds::Measurement;
use crate::analysis::Sorted;
use crate::analysis::plot::{self, Bar};
use crate::analysis::table::{as_text, number, table};
use crate::gpu::{Adapter, PassTime};
use crate::renderer::timings::reconstruction_us;
use crate::settings::DepthFormat;

/// A median says little where the slow tenth of the rounds takes this many times as long as the fast.
const UNSTEADY_SPREAD: f64 = 1.5;

#[derive(Serialize)]
pub struct Report {
    device: String,
    driver: String,
    is_tiled: bool,
    timing_caveat: Option<&'static str>,
    size: [u32; 2],
    scene: String,
    triangles: usize,
    rounds: usize,
    rows: Vec<Row>,
    /// The plain kernels of those `rows` that are tuned.
    plain_rows: Vec<Row>,
    frames: Vec<Frame>,
}

/// A time that the device cannot give is null.
#[derive(Serialize)]
struct Timing {
    name: String,
    path: String,
    kernel: String,
    samples: u32,
    median_us: Option<f64>,
    p10_us: Option<f64>,
    p90_us: Option<f64>,
    is_unsteady: bool,
}

/// The reconstruction alone.
#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    timing: Timing,
    /// The median, over that of the copy on the same path.
    times_copy: Option<f64>,
    mpixels_per_s: Option<f64>,
    /// Of the bytes that must move: each depth in, and four out.
    gb_per_s: Option<f64>,
}

/// From the first triangle to a picture of the normals.
#[derive(Serialize)]
struct Frame {
    #[serde(flatten)]
    timing: Timing,
    /// The part that draws the scene.
    scene_us: Option<f64>,
    attachment_bytes: u64,
    bytes_per_pixel: f64,
}

impl Report {
    pub fn new(adapter: &Adapter, name: &Path, triangles: usize, size: [u32; 2]) -> Self {
        Self {
            device: adapter.name.clone(),
            driver: adapter.driver.clone(),
            is_tiled: adapter.is_tiled(),
            timing_caveat: adapter.timing_caveat(),
            size,
            scene: name.display().to_string(),
            triangles,
            rounds: 0,
            rows: vec![],
            plain_rows: vec![],
            frames: vec![],
        }
    }

    pub fn add(&mut self, measurement: &Measurement, attachment_bytes: u64) {
        let BenchCase { subject, config, .. } = measurement.case;
        self.rounds = measurement.rounds.len();
        let pixels = f64::from(self.size[0]) * f64::from(self.size[1]);
        let sorted = |pick: fn(&[PassTime]) -> Option<f64>| -> Sorted {
            measurement.rounds.iter().filter_map(|it| pick(it)).collect()
        };
        let times = if measurement.is_whole_frame {
            sorted(|it| it[0].us)
        } else if matches!(subject, Subject::Smoothing(_)) {
            sorted(|it| it.iter().find(|pass| pass.name == "smooth")?.us)
        } else {
            sorted(reconstruction_us)
        };
        let [p10_us, median_us, p90_us] = [10, 50, 90].map(|percent| times.percentile(percent));
        let is_unsteady = p90_us > p10_us.map(|us| UNSTEADY_SPREAD * us);
        let (name, path, samples) = (subject.name(), config.path.to_string(), config.samples);
        let kernel = config.kernel.to_string();
        let timing = Timing { name, path, kernel, samples, median_us, p10_us, p90_us, is_unsteady };
        if measurement.is_whole_frame {
            let scene_us = sorted(|it| it.iter().find(|pass| pass.name.starts_with("depth"))?.us)
                .percentile(50);
            let bytes_per_pixel = attachment_bytes as f64 / pixels;
            self.frames.push(Frame { timing, scene_us, attachment_bytes, bytes_per_pixel });
        } else {
            let mpixels_per_s = median_us.map(|us| pixels / us);
            let depth_bytes = if config.depth_format == DepthFormat::D16 { 2 } else { 4 };
            let bytes = f64::from(samples * depth_bytes + 4);
            // Each path's copy comes first.
            let copy = self.rows.iter().map(|it| &it.timing).find(|it| it.path == timing.path);
            let copy_us = copy.unwrap_or(&timing).median_us;
            let is_plain = measurement.is_beside_tuned;
            let rows = if is_plain { &mut self.plain_rows } else { &mut self.rows };
            rows.push(Row {
                timing,
                times_copy: median_us.zip(copy_us).map(|(us, copy_us)| us / copy_us),
                mpixels_per_s,
                gb_per_s: mpixels_per_s.map(|it| it * bytes / 1000.0),
            });
        }
    }

    pub fn tables(&self) -> String {
        let Self { device, driver, size: [width, height], scene, triangles, rounds, .. } = self;
        let title = as_text(&format!(
            "{device} ({driver}), {width}x{height}, {scene} ({triangles} triangles), {rounds} rounds"
        ));
        let rows = self.rows_with_plain().map(|row| {
            row.timing.cells([
                number(row.times_copy, 2),
                number(row.mpixels_per_s, 0),
                number(row.gb_per_s, 1),
            ])
        });
        let frames = self.frames.iter().map(|frame| {
            let mebibytes = frame.attachment_bytes as f64 / f64::from(1 << 20);
            frame.timing.cells(
                [frame.scene_us, Some(mebibytes), Some(frame.bytes_per_pixel)]
                    .map(|it| number(it, 1)),
            )
        });
        let header = |more: [&'static str; 3]| {
            [&["name", "path", "kernel", "samples", "median us", "p10 us", "p90 us"], &more[..]]
                .concat()
        };
        let advice = " Judge the subpass and local read by their whole frames alone.";
        let advice = if self.is_tiled { advice } else { "" };
        let caveat =
            self.timing_caveat.map_or(String::new(), |it| format!("\n\nNote: {it}.{advice}"));
        let mut timings = (self.rows_with_plain().map(|it| &it.timing))
            .chain(self.frames.iter().map(|it| &it.timing));
        let spread = timings.any(|it| it.is_unsteady).then(|| {
            format!("\n\nA median marked ? is worthless: its p90 is over {UNSTEADY_SPREAD} times its p10. Close other \
             programs, or try a larger --size.")
        });
        format!(
            "{title}{caveat}\n\nThe reconstruction alone. Compare fragment with fragment, and compute with compute.\n\
             A file of your own runs in the plain kernel, so compare it with the plain rows.\n\n{}\n\n\
             Whole frames, each of which ends in a picture of the normals.\n\n{}{}",
            table(&header(["x copy", "Mpixel/s", "GB/s"]), 3, rows),
            table(&header(["scene us", "images MiB", "bytes a pixel"]), 3, frames),
            spread.unwrap_or_default(),
        )
    }

    pub fn plot(&self) -> Result<String> {
        let rows: Vec<&Timing> = self.rows_with_plain().map(|row| &row.timing).collect();
        let paths = rows.chunk_by(|a, b| a.path == b.path).enumerate();
        let bars = paths.flat_map(|(group, rows)| {
            rows.iter().filter_map(move |Timing { name, path, kernel, median_us, .. }| {
                Some(Bar { name: format!("{name}, {path}, {kernel}"), group, value: (*median_us)? })
            })
        });
        let [width, height] = self.size;
        plot::bars(
            &format!("{}, {width}x{height}", self.device),
            "median microseconds",
            &bars.collect::<Vec<Bar>>(),
        )
    }

    /// Each plain kernel follows its tuned one.
    fn rows_with_plain(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().flat_map(|row| {
            let Timing { name, path, .. } = &row.timing;
            let plain = self
                .plain_rows
                .iter()
                .find(|it| it.timing.name == *name && it.timing.path == *path);
            [row].into_iter().chain(plain)
        })
    }
}

impl Timing {
    fn cells(&self, more: [String; 3]) -> Vec<String> {
        let time = |us: Option<f64>| us.map_or("unavailable".to_owned(), |us| format!("{us:.1}"));
        let mut times = [self.median_us, self.p10_us, self.p90_us].map(time);
        times[0].insert_str(0, if self.is_unsteady { "? " } else { "" });
        let names =
            [&self.name, &self.path, &self.kernel, &self.samples.to_string()].map(String::clone);
        names.into_iter().chain(times).chain(more).collect()
    }
}
