//! The timing itself. A round runs every case once, in one command buffer and in a new order, so
//! that neither the GPU's clock nor what the last pass left in its cache favours any of them.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::cases::TEXTBOOK;
use super::context::{BenchCase, BenchContext, Subject};
use crate::console::Progress;
use crate::gpu::{Commands, PassTime};
use crate::settings::DepthPath;

const WARM_UP: Duration = Duration::from_millis(500);
const DEFAULT_ROUNDS: u32 = 200;
/// On a slow device the default stops after this long, but not before `FEWEST_ROUNDS`.
const PATIENCE: Duration = Duration::from_secs(10);
const FEWEST_ROUNDS: u32 = 5;

/// One case's reconstruction alone, or its whole frame.
pub struct Measurement<'a> {
    pub case: &'a BenchCase,
    pub is_whole_frame: bool,
    /// It is the plain kernel of an estimator whose tuned one is timed too.
    pub is_beside_tuned: bool,
    /// For each round: the time of it all, and then of each pass within.
    pub rounds: Vec<Vec<PassTime>>,
}

pub fn run<'a>(
    context: &BenchContext,
    cases: &'a [BenchCase],
    rounds: Option<u32>,
) -> Result<Vec<Measurement<'a>>> {
    let mut measurements: Vec<Measurement> = vec![];
    for (index, case) in cases.iter().enumerate() {
        let (subject, path) = (&case.subject, case.config.path);
        let is_beside_tuned = cases[..index]
            .last()
            .is_some_and(|it| it.subject == *subject && it.config.path == path);
        let has_frame = match subject {
            Subject::Estimator(it) => {
                *it != TEXTBOOK && !is_beside_tuned && path != DepthPath::Fragment
            }
            _ => *subject == Subject::GBuffer,
        };
        let measurement =
            |is_whole_frame| Measurement { case, is_whole_frame, is_beside_tuned, rounds: vec![] };
        measurements.extend((*subject != Subject::GBuffer).then(|| measurement(false)));
        measurements.extend(has_frame.then(|| measurement(true)));
    }

    let mut commands = Commands::new(context.source.gpu(), "bench")?;
    let mut run_round = |round: u32, measurements: &mut [Measurement]| -> Result<()> {
        let mut order: Vec<usize> = (0..measurements.len()).collect();
        order.sort_by_key(|&index| {
            BuildHasherDefault::<DefaultHasher>::new().hash_one((round, index))
        });
        let times = commands.run(|commands| {
            for measurement in order.iter().map(|&index| &measurements[index]) {
                commands.timed("case", || {
                    context.record(commands, measurement.case, measurement.is_whole_frame)
                });
            }
        })?;
        for (&index, times) in order.iter().zip(times.chunk_by(|_, next| next.nesting > 0)) {
            measurements[index].rounds.push(times.to_vec());
        }
        Ok(())
    };

    let (progress, start) = (Progress::new("timing"), Instant::now());
    while start.elapsed() < WARM_UP {
        run_round(0, &mut measurements)?;
        measurements.iter_mut().for_each(|measurement| measurement.rounds.clear());
    }
    let (most, start) = (rounds.unwrap_or(DEFAULT_ROUNDS), Instant::now());
    for round in 1..=most {
        run_round(round, &mut measurements)?;
        let by_time = (start.elapsed().div_duration_f64(PATIENCE))
            .min(f64::from(round) / f64::from(FEWEST_ROUNDS));
        let share =
            (f64::from(round) / f64::from(most)).max(if rounds.is_none() { by_time } else { 0.0 });
        progress.set(share);
        if share >= 1.0 {
            break;
        }
    }
    Ok(measurements)
}
