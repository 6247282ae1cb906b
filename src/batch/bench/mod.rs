//! `unproject bench`: the GPU time of every estimator on every path, and of whole frames.

mod cases;
mod context;
mod g_buffer;
mod report;
mod rounds;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::ArgMatches;

use self::context::BenchContext;
use self::report::Report;
use super::estimators::{self, Estimators};
use super::unused;
use crate::console;
use crate::error::require;
use crate::gpu::{DeviceOptions, Gpu, Shaders, Validation, ValidationLog};
use crate::output::Output;
use crate::renderer::InputFile;
use crate::settings::{CameraOptions, DEFAULT_SIZE, Estimator, Normals, Settings, Technique};
use crate::settings::{DepthPath, values};

#[derive(clap::Args)]
#[command(
    mut_arg("normals", |arg| estimators::repeatable(arg.value_name("NAME|FILE.glsl"))),
    mut_arg("path", |arg| arg.help("One path alone [default: all]")),
    mut_arg("smooth", |arg| arg.help("The crease angle of the smooth row [default: 40]")),
    mut_arg("samples", |arg| arg.hide(true))
)]
pub struct Args {
    /// A .gltf or .glb file, or a built-in scene [default: courtyard]
    scene: Option<PathBuf>,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
    /// Plot the median times
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// How often each is timed [default: 200, or on a slow device what fits in 10 seconds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: Option<u32>,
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
    let (technique, estimators) = (&args.technique, Estimators::new(typed));
    require!(
        technique.samples != Some(4)
            || estimators.all == [Normals::BuiltIn(Estimator::Multisample)],
        "bench times one sample a pixel, but for multisample; time --samples 4 with \
         `render --frames 200`"
    );
    require!(
        !estimators.all.contains(&Normals::Truth),
        "truth is no estimator; the whole frames of bench have a G-buffer"
    );
    unused::warn(typed, |flag| match flag {
        "position" => Some("bench times normals, and makes no positions".into()),
        "smooth" if technique.path == Some(DepthPath::Fragment) => {
            Some("bench times smoothing on the compute path".into())
        }
        "kernel" if technique.path.is_some_and(|it| it != DepthPath::Compute) => {
            Some(unused::ONE_KERNEL.into())
        }
        _ => None,
    });
    let name = args.scene.clone().unwrap_or(Settings::default().default_scene());
    let plot = args.plot.as_ref().map(|path| Output::new(path, &["svg"], &[&name])).transpose()?;
    let file = InputFile::open(name.clone(), None, &Settings::default())?;
    let scene = file.scene().expect("it was opened as one");
    let triangles = scene.meshes.iter().map(|it| it.indices.len() / 3 * it.instances.len()).sum();
    let size = args.size.unwrap_or(DEFAULT_SIZE);
    let camera = args.camera.resolve(scene, size)?;
    technique.path(true)?;
    // Each case has its own estimator, and the samples that this needs.
    let samples = technique.samples.filter(|&samples| samples == 1);
    let shared = Technique { normals: None, samples, ..technique.clone() };

    let report = {
        // The layer slows the driver, so here it runs only when it is required.
        let is_validated = args.device.validation == Some(Validation::On);
        let validation = Some(if is_validated { Validation::On } else { Validation::Off });
        let gpu = Gpu::headless(&DeviceOptions { validation, ..args.device.clone() }, log)?;
        let shaders = Shaders::new(args.device.shaders.as_deref());
        let context = BenchContext::new(shaders, file.upload(&gpu)?.source, shared, &camera, size)?;
        let cases = cases::list(&context, &estimators)?;
        let mut report = Report::new(&gpu.adapter, &name, triangles, size);
        for measurement in rounds::run(&context, &cases, args.frames)? {
            report.add(&measurement, context.image_bytes(measurement.case));
        }
        report
    };
    log.check()?;
    console::print(&if args.json {
        serde_json::to_string_pretty(&report)?
    } else {
        report.tables()
    })?;
    let Some(plot) = plot else { return Ok(()) };
    let svg = report.plot()?;
    plot.write(svg.as_bytes())
}
