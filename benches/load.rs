//! `cargo bench --bench load`: how long a `.glb` takes to load and upload, with how much host memory,
//! and how long a depth image takes to read and to measure for noise.
//!
//! Each run is a process of its own, so that its peak is its own. The file is in the page cache.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/suite/support/model.rs"]
mod model;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use unproject::{Headless, Scene};

use model::{Model, TRIANGLE, U32};

const RUNS: usize = 7;
const CHILD_ARGUMENT: &str = "--measure";

/// What Linux's `/proc` gives is `None` elsewhere.
#[derive(Serialize, Deserialize)]
struct Measured {
    load_ms: f64,
    /// With the start of the device, which is all that the row of one triangle shows.
    upload_ms: f64,
    /// Of both, on all threads.
    cpu_ms: Option<f64>,
    load_peak_mb: Option<f64>,
    /// With the driver, and a software driver's buffers.
    peak_mb: Option<f64>,
}

fn main() -> Result<()> {
    if let [_, argument, path] = &Vec::from_iter(env::args())[..]
        && argument == CHILD_ARGUMENT
    {
        println!("{}", serde_json::to_string(&measure(path)?)?);
        return Ok(());
    }
    models()?;
    depth_images()
}

fn models() -> Result<()> {
    let cases = [
        ("1 triangle", Model::new(&TRIANGLE)),
        ("1 million triangles", terrain(1000, 500)),
        ("10 million triangles", terrain(2500, 2000)),
        ("100,000 instances of 1,000 triangles", terrain(25, 20).instanced(&places())),
        ("the same as 100,000 nodes", on_nodes(terrain(25, 20))),
    ];
    println!("Medians of {RUNS} runs. Times are wall time unless they say CPU.\n");
    println!(
        "| Model | File, MB | Load, ms | Upload, ms | Both, CPU ms | Peak of the load, MB | Peak with the driver, MB |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let folder = tempfile::tempdir()?;
    for (name, model) in cases {
        let path = model.save(folder.path());
        let run = |_| -> Result<Measured> {
            let mut child = Command::new(env::current_exe()?);
            child.arg(CHILD_ARGUMENT).arg(&path).env("VK_LOADER_LAYERS_DISABLE", "*validation*");
            let output = child.output()?;
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            Ok(serde_json::from_slice(&output.stdout)?)
        };
        let runs: Vec<Measured> = (0..RUNS).map(run).collect::<Result<_>>()?;
        let median = |figure: fn(&Measured) -> Option<f64>| {
            let mut values: Vec<f64> = runs.iter().filter_map(figure).collect();
            values.sort_by(f64::total_cmp);
            values.get(RUNS / 2).map_or("unavailable".to_owned(), |value| format!("{value:.0}"))
        };
        println!(
            "| {name} | {:.1} | {} | {} | {} | {} | {} |",
            fs::metadata(&path)?.len() as f64 / 1e6,
            median(|run| Some(run.load_ms)),
            median(|run| Some(run.upload_ms)),
            median(|run| run.cpu_ms),
            median(|run| run.load_peak_mb),
            median(|run| run.peak_mb),
        );
    }
    Ok(())
}

/// From the start of `convert` to the line that names the estimator, which follows the measurement.
fn depth_images() -> Result<()> {
    println!("\n| Depth image | Read and measured, ms |\n|---|--:|");
    let folder = tempfile::tempdir()?;
    for [width, height] in [[640_u32, 360], [1280, 720], [2560, 1440], [3840, 2160]] {
        let rough_floor =
            |index: u32| 2.0 + (index / width) as f32 / height as f32 + 0.01 * fastrand::f32();
        let mut pfm = format!("Pf\n{width} {height}\n-1\n").into_bytes();
        pfm.extend((0..width * height).map(rough_floor).flat_map(f32::to_le_bytes));
        fs::write(folder.path().join("depth.pfm"), pfm)?;
        let run = |_| -> Result<f64> {
            let mut command = Command::new(env!("CARGO_BIN_EXE_unproject"));
            command.args("convert depth.pfm --linear --fov 60 -o normals.png".split(' '));
            let (start, mut line) = (Instant::now(), String::new());
            let mut child = command.current_dir(&folder).stderr(Stdio::piped()).spawn()?;
            BufReader::new(child.stderr.as_mut().expect("it is piped")).read_line(&mut line)?;
            let ms = start.elapsed().as_secs_f64() * 1e3;
            child.kill().and_then(|()| child.wait())?;
            ensure!(line.contains("normals by wide"), "{line}");
            Ok(ms)
        };
        let mut times: Vec<f64> = (0..RUNS).map(run).collect::<Result<_>>()?;
        times.sort_by(f64::total_cmp);
        println!("| {width}x{height} | {:.0} |", times[RUNS / 2]);
    }
    Ok(())
}

fn measure(path: &str) -> Result<Measured> {
    let ms_since = |start: Instant| start.elapsed().as_secs_f64() * 1e3;
    let start = Instant::now();
    let scene = Scene::open(path)?;
    let (load_ms, load_peak_mb) = (ms_since(start), peak_mb());
    let start = Instant::now();
    let _uploaded = Headless::new(&scene)?;
    Ok(Measured {
        load_ms,
        upload_ms: ms_since(start),
        cpu_ms: cpu_ms(),
        load_peak_mb,
        peak_mb: peak_mb(),
    })
}

fn first_number(text: &str) -> Option<f64> {
    text.split_whitespace().next()?.parse().ok()
}

fn peak_mb() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    Some(first_number(status.split_once("VmHWM:")?.1)? * 1024.0 / 1e6)
}

fn cpu_ms() -> Option<f64> {
    let threads = fs::read_dir("/proc/self/task").ok()?;
    threads
        .map(|thread| fs::read_to_string(thread.ok()?.path().join("schedstat")).ok())
        .map(|nanoseconds| Some(first_number(&nanoseconds?)? / 1e6))
        .sum()
}

/// Two triangles to a cell. It has nothing but positions and indices, so no byte of it is skipped.
fn terrain(columns: u32, rows: u32) -> Model {
    let grid = |columns, rows| (0..rows).flat_map(move |z| (0..columns).map(move |x| (x, z)));
    let point = |(x, z): (u32, u32)| [x as f32, ((x * z) as f32).sin(), z as f32];
    let positions: Vec<[f32; 3]> = grid(columns + 1, rows + 1).map(point).collect();
    let cell = |(x, z): (u32, u32)| {
        let (first, below) = (z * (columns + 1) + x, (z + 1) * (columns + 1) + x);
        [first, below, first + 1, first + 1, below, below + 1]
    };
    Model::new(&positions).indexed(&Vec::from_iter(grid(columns, rows).flat_map(cell)), U32)
}

fn places() -> Vec<[f32; 3]> {
    (0..100_000).map(|at| [(at % 400 * 30) as f32, 0.0, (at / 400 * 30) as f32]).collect()
}

fn on_nodes(model: Model) -> Model {
    let nodes = places().into_iter().map(|place| json!({"mesh": 0, "translation": place}));
    model
        .with("/scenes/0/nodes", Value::from_iter(0..nodes.len()))
        .with("/nodes", Value::from_iter(nodes))
}
