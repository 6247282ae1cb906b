//! `unproject accuracy`: every estimator against ground truth.

mod report;
mod sweep;

use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::{ArgMatches, ValueEnum};

use self::report::{Report, Row};
use self::sweep::Sweep;
use super::estimators::{self, Estimators};
use super::unused;
use crate::analysis::Reference;
use crate::console::{self, Progress};
use crate::gpu::{DeviceOptions, Gpu, Shaders, ValidationLog};
use crate::output::Output;
use crate::renderer::{Input, InputFile, Renderer};
use crate::settings::{CameraOptions, DEFAULT_SIZE, FRAMING_DISTANCE, Normals};
use crate::settings::{Settings, Technique, values};

const DEFAULT_SCENES: [&str; 5] = ["courtyard", "thin", "creases", "curves", "vista"];

#[derive(clap::Args)]
#[command(mut_arg("normals", estimators::repeatable))]
pub struct Args {
    /// .gltf or .glb files, or built-in scenes [default: courtyard thin creases curves vista]
    #[arg(value_name = "SCENE", default_values = DEFAULT_SCENES, hide_default_value = true)]
    scenes: Vec<PathBuf>,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
    /// Plot the mean errors
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Repeat for each value of these, parted by commas
    #[arg(long, value_name = "WHAT", value_delimiter = ',', ignore_case = true)]
    sweep: Vec<Sweep>,
    /// Any size that the device allows [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    size: Option<[u32; 2]>,
    #[command(flatten)]
    technique: Technique,
    #[command(flatten)]
    camera: CameraOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

pub fn run(args: &Args, typed: &ArgMatches, log: &Arc<ValidationLog>) -> Result<()> {
    let inputs: Vec<&Path> = args.scenes.iter().map(PathBuf::as_path).collect();
    let plot = args.plot.as_ref().map(|path| Output::new(path, &["svg"], &inputs)).transpose()?;
    let estimators = Estimators::new(typed);
    let has_two_kernels = |normals: &Normals| {
        let technique = Technique { normals: Some(normals.clone()), ..args.technique.clone() };
        technique.path(true).is_ok_and(|path| normals.has_tuned_kernel(path))
    };
    unused::warn(typed, |flag| match Sweep::from_str(flag, false) {
        Ok(sweep) => args.sweep.contains(&sweep).then(|| "--sweep tries each of its values".into()),
        Err(_) => (flag == "kernel" && !estimators.all.iter().any(has_two_kernels))
            .then(|| unused::ONE_KERNEL.into()),
    });
    let report = measure(args, &estimators, log)?;
    log.check()?;
    console::print(&if args.json {
        serde_json::to_string_pretty(&report)?
    } else {
        report.tables()
    })?;
    let Some(plot) = plot else { return Ok(()) };
    let svg = report.plot(args.sweep.contains(&Sweep::Distance))?;
    plot.write(svg.as_bytes())
}

fn measure(args: &Args, estimators: &Estimators, log: &Arc<ValidationLog>) -> Result<Report> {
    args.technique.path(true)?;
    let size = args.size.unwrap_or(DEFAULT_SIZE);
    let gpu = Gpu::headless(&args.device, log)?;
    let shaders = Shaders::new(args.device.shaders.as_deref());

    let mut rows: Vec<Row> = vec![];
    let progress = Progress::new("measuring");
    for (scene_index, name) in args.scenes.iter().enumerate() {
        let Input { file, source } =
            InputFile::open(name.clone(), None, &Settings::default())?.upload(&gpu)?;
        let scene = file.scene().expect("it was opened as one");
        let camera = args.camera.placed(scene, size, Some(FRAMING_DISTANCE))?;
        let settings = Settings { technique: args.technique.clone(), camera, ..Default::default() };
        let cases = sweep::cases(&args.sweep, settings, scene.bounds, &gpu.adapter)?;
        for (case_index, case) in cases.iter().enumerate() {
            let camera = case.camera.camera(scene.bounds, size)?;
            let draw =
                |settings: &Settings| Renderer::measure(&shaders, &source, settings, &camera, size);
            // Four samples are judged at the first, which is not where a single sample lies.
            let mut references: HashMap<u32, Reference> = HashMap::new();
            for (done, normals) in estimators.all.iter().enumerate() {
                let within_case = done as f64 / estimators.all.len() as f64;
                let within_scene = (case_index as f64 + within_case) / cases.len() as f64;
                progress.set((scene_index as f64 + within_scene) / args.scenes.len() as f64);

                let settings = case.for_measuring(normals.clone());
                if estimators.leaves_out(&settings, &camera, &gpu.adapter) {
                    continue;
                }
                let (surfaces, samples) = (draw(&settings)?, settings.technique.samples());
                if let Entry::Vacant(entry) = references.entry(samples) {
                    entry.insert(Reference::new(draw(&settings.for_measuring(Normals::Truth))?));
                }
                for warning in Renderer::warnings(&shaders, &source, &settings, &camera, size)? {
                    console::note(&format!("{}: {warning}", name.display()));
                }
                rows.push(Row {
                    scene: name.display().to_string(),
                    name: normals.to_string(),
                    path: settings.technique.path(true)?.to_string(),
                    samples,
                    depth_format: settings.technique.depth_format.to_string(),
                    depth: camera.depth.to_string(),
                    distance: settings.camera.sight().length(),
                    errors: references[&samples].measure(&surfaces),
                    case: case_index,
                });
            }
        }
    }
    let (device, driver) = (gpu.adapter.name.clone(), gpu.adapter.driver.clone());
    Ok(Report { device, driver, size, summary: report::over_scenes(&rows), rows })
}
