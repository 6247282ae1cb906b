//! Which cases `bench` times, and the check that each must pass first.

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::context::{BenchCase, BenchContext, Subject};
use crate::batch::estimators::Estimators;
use crate::console::{self, Progress};
use crate::settings::{DepthPath, Estimator, Kernel, Normals};

/// Two compilations of one formula round differently, and at a near tie they choose differently.
const ROUNDING_STEPS: u8 = 2;
const NEAR_TIES: f64 = 0.001;
/// Among fewer pixels, an estimator's own mistakes could outvote the rest.
const FEWEST_TO_JUDGE: usize = 32;

const DEFAULT_CREASE_DEGREES: f64 = 40.0;
/// A baseline, so it is always timed.
pub const TEXTBOOK: Normals = Normals::BuiltIn(Estimator::Textbook);

/// By path. The plain kernel of a tuned case follows it.
pub fn list(context: &BenchContext, estimators: &Estimators) -> Result<Vec<BenchCase>> {
    let (adapter, asked) = (&context.source.gpu().adapter, &context.technique);
    let mut all = estimators.all.clone();
    all.extend((!all.contains(&TEXTBOOK)).then_some(TEXTBOOK));
    all.sort_by_key(|normals| normals.file().is_some());
    let subjects =
        Vec::from_iter([Subject::Copy].into_iter().chain(all.into_iter().map(Subject::Estimator)));
    let offered = (DepthPath::value_variants().iter().copied())
        .filter(|&path| path != DepthPath::LocalRead || adapter.has_local_read);
    let paths: Vec<DepthPath> = asked.path.map_or(offered.collect(), |path| vec![path]);

    let checked = |subject: &Subject, path, kernel| -> Result<BenchCase> {
        let case = context.case(subject, path, kernel)?;
        match case.config.normals.subpass_needs() {
            _ if *subject == Subject::GBuffer => check_g_buffer(context, &case),
            Some(_) => check_against_truth(context, &case),
            None => check_against_plain(context, &case),
        }?;
        Ok(case)
    };

    let mut cases: Vec<BenchCase> = vec![];
    let progress = Progress::new("checking");
    for (done, subject) in subjects.iter().enumerate() {
        progress.set(done as f64 / subjects.len() as f64);
        for &path in &paths {
            let settings = context.settings(subject, path, asked.kernel);
            let is_served = asked.path.is_some() || path.serves(&settings.technique.normals());
            if !is_served || estimators.leaves_out(&settings, &context.camera, adapter) {
                continue;
            }
            if cases.push_mut(checked(subject, path, asked.kernel)?).config.kernel == Kernel::Tuned
            {
                cases.push(checked(subject, path, Kernel::Plain)?);
            }
            if Some(&path) == paths.last() {
                context.warnings(&settings)?.iter().for_each(|warning| console::note(warning));
            }
        }
    }
    let has_refined = estimators.all.contains(&Normals::BuiltIn(Estimator::Refined));
    let crease_degrees = asked.smooth.or(has_refined.then_some(DEFAULT_CREASE_DEGREES));
    if let Some(degrees) = crease_degrees.filter(|_| paths.contains(&DepthPath::Compute)) {
        cases.push(checked(&Subject::Smoothing(degrees), DepthPath::Compute, asked.kernel)?);
    }
    cases.sort_by_key(|case| case.config.path as u8);
    cases.push(checked(&Subject::GBuffer, DepthPath::Compute, Kernel::Plain)?);
    Ok(cases)
}

/// An estimator of the subpass alone has no other version, so it is held to what it promises: its
/// picture is no further from the true one than that of `quad`, with as many samples.
fn check_against_truth(context: &BenchContext, case: &BenchCase) -> Result<()> {
    let truth = context.picture(&case.settings.for_measuring(Normals::Truth))?;
    let error = |picture: Vec<[u8; 4]>| -> f64 {
        let bytes = picture.as_flattened().iter().zip(truth.as_flattened());
        bytes.map(|(a, b)| f64::from(a.abs_diff(*b))).sum()
    };
    let mut quad = case.settings.for_measuring(Normals::BuiltIn(Estimator::Quad));
    quad.technique.samples = Some(case.config.samples);
    // Where a subgroup is one quad, the two are about as good, and a few pixels may go either way.
    let limit = 1.1 * error(context.picture(&quad)?) + 255.0 * FEWEST_TO_JUDGE as f64;
    ensure!(
        error(context.output(case)?) <= limit,
        "{} is worse than quad, so its time would mean nothing",
        case.config.normals
    );
    Ok(())
}

/// It is held to its plain version on another path, so that no kernel is ever its own judge.
fn check_against_plain(context: &BenchContext, case: &BenchCase) -> Result<()> {
    let (subject, path) = (&case.subject, case.config.path);
    let other = if path == DepthPath::Compute { DepthPath::Fragment } else { DepthPath::Compute };
    let plain = match context.case(subject, other, Kernel::Plain) {
        // A user's file with derivatives has no other path.
        Err(_) if case.config.normals.file().is_some() => return Ok(()),
        plain => plain?,
    };
    let share = differing_share(&context.output(case)?, &context.output(&plain)?);
    ensure!(
        share <= NEAR_TIES,
        "{} on the {path} path differs from its plain version in {:.2}% of the pixels, so its \
         time would mean nothing",
        subject.name(),
        100.0 * share
    );
    Ok(())
}

/// The G-buffer has no plain version, so it is held to the true normals.
fn check_g_buffer(context: &BenchContext, case: &BenchCase) -> Result<()> {
    let truth = context.picture(&case.settings.for_measuring(Normals::Truth))?;
    let is_surface = |[x, y, z, _]: [u8; 4]| [x, y, z].iter().any(|it| it.abs_diff(128) > 1);
    let pairs = context.output(case)?.into_iter().zip(truth);
    let (stored, truth): (Vec<[u8; 4]>, Vec<[u8; 4]>) = pairs.filter(|it| is_surface(it.1)).unzip();
    // Under a matrix that mirrors, its cross product points away, at the same cost.
    let negated: Vec<[u8; 4]> = stored.iter().map(|&[x, y, z, a]| [!x, !y, !z, a]).collect();
    ensure!(
        truth.len() < FEWEST_TO_JUDGE
            || [stored, negated].iter().any(|it| differing_share(it, &truth) < 0.5),
        "the G-buffer does not hold the scene's normals, so its time would mean nothing"
    );
    Ok(())
}

fn differing_share(a: &[[u8; 4]], b: &[[u8; 4]]) -> f64 {
    let differ =
        |(a, b): &(&[u8; 4], &[u8; 4])| (0..3).any(|i| a[i].abs_diff(b[i]) > ROUNDING_STEPS);
    a.iter().zip(b).filter(differ).count() as f64 / a.len() as f64
}
