//! The README's headline: the time of each shipped file, and the error of the very bytes that it stores.
//! `scripts/record` runs this with `HEADLINE` set to the file to write, and `MODELS`.

use std::sync::Arc;
use std::{env, fs};

use anyhow::Result;
use serde_json::json;

use super::case::{self, Case, degrees_apart, on_a_gpu};
use super::kernel::{Kernel, unpacked};
use crate::gpu::{Commands, DeviceOptions, Gpu, Image, Shaders, Validation, Variant};
use crate::passes::estimate::{Estimate, Program};
use crate::renderer::RendererConfig;

const ROUNDS: usize = 300;
/// An idle GPU runs at a lower clock.
const WARM_UP_ROUNDS: usize = 1000;
const ROWS: [(&str, &str); 8] = [
    ("instrument", "quad"),
    ("instrument", "textbook"),
    ("unproject.glsl", "extrapolate"),
    ("unproject.glsl", "star"),
    ("unproject.glsl", "refined"),
    ("normals.comp", "star"),
    ("normals.comp", "refined"),
    ("instrument", "copy"),
];

enum Pass {
    Port(Box<Kernel>),
    /// A baseline. The estimators run in the plain kernel.
    Instrument(Estimate),
}

impl Pass {
    fn new(case: &Case, (file, name): (&str, &str)) -> Result<Self> {
        let programs = match (file, name) {
            ("unproject.glsl", _) => return Ok(Self::Port(Kernel::pasted(case, name)?.into())),
            ("normals.comp", _) => return Ok(Self::Port(Kernel::tuned(case, name)?.into())),
            (_, "copy") => {
                vec![Program::tuned("normals/tuned/copy.comp", Variant::default(), [128, 16])]
            }
            _ => {
                let settings = case::settings(&format!("{name} --kernel plain"));
                RendererConfig::new(&settings, &case.camera, false)?.programs(case.step)
            }
        };
        let estimate = Estimate::new(&Shaders::default(), programs, &case.depth, case.camera.depth);
        estimate.map(Self::Instrument)
    }

    fn record(&self, commands: &Commands, case: &Case) -> &Image {
        match self {
            Self::Port(kernel) => {
                kernel.record(commands);
                &kernel.normals
            }
            Self::Instrument(estimate) => {
                estimate.record(commands, &[case.camera], case.step);
                estimate.normals()
            }
        }
    }
}

/// Of every row but the copy.
fn mean_errors(case: &Case) -> Result<Vec<f64>> {
    let error = |&row: &(&str, &str)| {
        let (pass, mut normals) = (Pass::new(case, row)?, None);
        let gpu = &case.depth.handle.gpu;
        Commands::run_once(gpu, "error", |it| normals = Some(pass.record(it, case)))?;
        Ok(mean(&degrees_apart(&unpacked(normals.unwrap())?, &case.truth)))
    };
    ROWS[..ROWS.len() - 1].iter().map(error).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The rows take turns, in a new order each round.
fn median_times(case: &Case) -> Result<Vec<f64>> {
    let passes: Vec<Pass> = ROWS.iter().map(|&row| Pass::new(case, row)).collect::<Result<_>>()?;
    let mut commands = Commands::new(&case.depth.handle.gpu, "times")?;
    let (mut order, mut times) = (Vec::from_iter(0..ROWS.len()), vec![vec![]; ROWS.len()]);
    for _ in 0..WARM_UP_ROUNDS + ROUNDS {
        fastrand::shuffle(&mut order);
        let round =
            commands.run(|it| order.iter().for_each(|&row| _ = passes[row].record(it, case)))?;
        order.iter().zip(round).for_each(|(&row, time)| times[row].extend(time.us));
    }
    let median = |mut times: Vec<f64>| {
        times.drain(..WARM_UP_ROUNDS);
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    Ok(times.into_iter().map(median).collect())
}

fn record(file: &str, models: &str) -> Result<()> {
    let options = DeviceOptions { validation: Some(Validation::Off), ..Default::default() };
    let gpu = Gpu::headless(&options, &Arc::default())?;
    let mut errors = vec![];
    for model in fs::read_dir(format!("{models}/real"))? {
        errors.push(mean_errors(&Case::new(
            &gpu,
            &model?.path().to_string_lossy(),
            [1280, 720],
            0,
        )?)?);
    }
    let close = format!("{models}/real/SciFiHelmet.glb --eye 1.1,0.2,1.4 --target 0,0,0 --fov 35");
    let times = |scene: &str| median_times(&Case::new(&gpu, scene, [3840, 2160], 0)?);
    let (courtyard, model, dense) = (times("courtyard")?, times(&close)?, times("dense")?);
    let rows = ROWS.iter().enumerate().map(|(row, (file, name))| {
        let logs: Option<Vec<f64>> = errors.iter().map(|it| Some(it.get(row)?.ln())).collect();
        json!({
            "file": file,
            "name": name,
            "geometric_mean_deg": logs.map(|logs| mean(&logs).exp()),
            "median_us": {"courtyard": courtyard[row], "model": model[row], "dense": dense[row]},
        })
    });
    let record =
        json!({"device": gpu.adapter.name, "rounds": ROUNDS, "rows": Vec::from_iter(rows)});
    Ok(fs::write(file, format!("{record:#}\n"))?)
}

#[test]
fn the_headlines_errors_are_those_of_floats() -> Result<()> {
    if let Ok(file) = env::var("HEADLINE") {
        return record(&file, &env::var("MODELS")?);
    }
    on_a_gpu(|gpu| {
        let case = Case::new(gpu, "curves", [160, 90], 0)?;
        for ((file, name), stored) in ROWS.into_iter().zip(mean_errors(&case)?) {
            let floats = Vec::from_iter(case::normals(&case.product(name, None)?));
            let exact = mean(&degrees_apart(&floats, &case.truth));
            assert!((stored - exact).abs() < 0.002, "{name} in {file}: {stored} against {exact}");
        }
        Ok(())
    })
}
