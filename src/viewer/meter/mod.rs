//! Measures the error and the inspected pixel. It has a command buffer of its own, whose fence it
//! polls, so the frame loop never waits for a measurement.

mod passes;
mod score;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use self::passes::MeterPasses;
pub use self::passes::{Inspection, PATCH_RADIUS, PATCH_SIDE};
pub use self::score::MeanError;
use super::state::ViewerState;
use crate::gpu::{self, Commands, Gpu};
use crate::renderer::Pane;
use crate::settings::{Settings, View};

/// While the camera moves, each measurement is followed by a pause of this many times its GPU time.
const PAUSE_FACTOR: f64 = 4.0;

pub struct ErrorMeter {
    /// It comes first, because dropping it waits for the GPU.
    commands: Commands,
    /// For each pane, or none.
    passes: Vec<MeterPasses>,
    /// What was last submitted, and the pixel that was inspected in it.
    measured: Option<ViewerState>,
    pixel: Option<[u32; 2]>,
    is_in_flight: bool,
    paused_until: Instant,
    pub reading: Reading,
}

#[derive(Default)]
pub struct Reading {
    /// One for each pane. Empty until the first result, and for a depth image.
    pub errors: Vec<Option<MeanError>>,
    /// One for each pane, while a pixel is inspected.
    pub inspections: Vec<Inspection>,
    /// Why there is no reading. The picture is drawn all the same.
    pub failure: Option<String>,
    /// False while the camera or the pixel has moved since the measurement.
    pub is_current: bool,
}

impl ErrorMeter {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        Ok(Self {
            commands: Commands::new(gpu, "error meter")?,
            passes: vec![],
            measured: None,
            pixel: None,
            is_in_flight: false,
            paused_until: Instant::now(),
            reading: Reading::default(),
        })
    }

    /// Reads the last measurement if it is done, and submits another if anything has changed.
    pub fn update(&mut self, state: &ViewerState, pixel: Option<[u32; 2]>) -> Result<()> {
        if self.commands.is_done()? {
            self.read()?;
        }
        let state = reconstruction_only(state);
        let last = self.measured.as_ref().filter(|last| last.has_same_passes(&state));
        if last.is_none() {
            self.reading = Reading::default();
        }
        let is_measured = last.is_some_and(|last| last.panes == state.panes);
        self.reading.is_current = is_measured && pixel == self.pixel && !self.is_in_flight;

        let has_same_size = last.is_some_and(|last| last.panes.size == state.panes.size);
        let would_fail_again = self.reading.failure.is_some() && has_same_size;
        let is_paused = !is_measured && last.is_some() && Instant::now() < self.paused_until;
        if !(self.is_in_flight || self.reading.is_current || would_fail_again || is_paused) {
            self.passes.retain(|_| has_same_size);
            self.pixel = pixel;
            self.reading.failure =
                self.submit(&state, is_measured).err().map(|it| gpu::describe(&it));
            self.measured = Some(state);
        }
        Ok(())
    }

    /// The same, but it waits until the errors of `state` are in the reading.
    pub fn measure_now(&mut self, state: &ViewerState) -> Result<()> {
        self.read()?;
        self.paused_until = Instant::now();
        self.update(state, None)?;
        self.read()
    }

    /// Frees the images and forgets the reading, for as long as nothing shows it.
    pub fn release(&mut self) -> Result<()> {
        if self.commands.is_done()? {
            self.read()?;
            (self.passes, self.measured, self.reading) = (vec![], None, Reading::default());
        }
        Ok(())
    }

    fn submit(&mut self, state: &ViewerState, is_measured: bool) -> Result<()> {
        if self.passes.is_empty() {
            let renderers = state.create_renderers()?.into_iter();
            self.passes = renderers.map(|it| MeterPasses::new(state, it)).collect::<Result<_>>()?;
        }
        self.commands.begin()?;
        let (commands, sides) = (&self.commands, self.passes.iter_mut().zip(&state.panes.sides));
        if !is_measured {
            commands.timed("measure", || {
                sides.for_each(|(it, pane)| it.record_measurement(commands, state, pane))
            });
        }
        if let Some(pixel) = self.pixel {
            self.passes.iter().for_each(|it| it.record_inspection(commands, pixel));
        }
        // SAFETY: the passes are dropped only when nothing is in flight.
        unsafe { self.commands.submit(Default::default()) }?;
        self.is_in_flight = true;
        Ok(())
    }

    /// Waits for the measurement in flight, if there is one.
    fn read(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.is_in_flight) {
            return Ok(());
        }
        if let Some(us) = self.commands.wait()?.first().and_then(|whole| whole.us) {
            let pause = Duration::from_secs_f64((PAUSE_FACTOR * us / 1e6).min(1.0));
            self.paused_until = Instant::now() + pause;
        }
        let sides =
            self.passes.iter().zip(&self.measured.as_ref().expect("it submitted").panes.sides);
        self.reading.errors = self.passes.iter().filter_map(MeterPasses::error).collect();
        self.reading.inspections =
            sides.filter_map(|(it, pane)| Some(it.inspection(pane, self.pixel?))).collect();
        Ok(())
    }
}

/// Leaves out the view, the split and the time, so that a change to them is not measured again.
fn reconstruction_only(state: &ViewerState) -> ViewerState {
    let mut state = state.clone();
    state.panes.resolved = Settings::default();
    for Pane { settings, config, .. } in &mut state.panes.sides {
        *settings = Settings { technique: settings.technique.clone(), ..Settings::default() };
        (config.show, config.sun, config.texture) = (View::Normal, None, None);
        config.keeps_values = true;
    }
    state
}
