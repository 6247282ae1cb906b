//! An open window. [`App::frame`] is one frame, from top to bottom.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::builder::ArgPredicate;
use winit::window::Window;

use super::files::{Loader, ShaderWatcher, command_line, screenshot};
use super::meter::{ErrorMeter, Reading};
use super::presenter::{PANE_TIMERS, Presenter};
use super::state::clock::Clock;
use super::state::{InputOptions, ViewerState};
use super::ui::{Action, Overlay, UiContext, UiState, labels};
use crate::console;
use crate::gpu::{DeviceOptions, Gpu, Surface, ValidationLog};
use crate::renderer::timings::Timings;
use crate::renderer::{Input, InputFile, Pane, Renderer};
use crate::settings::{Pitfall, Settings};

const TITLE_INTERVAL: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Args {
    /// A .gltf or .glb file; a depth image; or courtyard, thin, creases, curves, vista, dense or
    /// faraway
    pub(super) scene: Option<PathBuf>,
    /// Close the window after this many frames, and report the median GPU times
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) frames: Option<u32>,
    /// Start with the clock stopped, as --time does; Space starts it
    #[arg(long, default_value_if("time", ArgPredicate::IsPresent, "true"))]
    paused: bool,
    #[command(flatten)]
    pub(super) options: InputOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

pub struct App<'a> {
    pub presenter: Presenter,
    meter: ErrorMeter,
    state: ViewerState,
    pub ui: Overlay,
    ui_state: UiState,
    watcher: ShaderWatcher,
    loader: Option<Loader>,
    /// What to go back to when the user leaves the pitfalls.
    before_pitfalls: Option<(Arc<Input>, Settings)>,
    frames_drawn: u64,
    wants_screenshot: bool,
    clock: Clock,
    last_title: Instant,
    pub should_exit: bool,
    args: &'a Args,
}

impl<'a> App<'a> {
    pub fn new(
        args: &'a Args,
        window: Arc<Window>,
        file: InputFile,
        log: &Arc<ValidationLog>,
    ) -> Result<Self> {
        let (settings, device) = (&args.options.settings, &args.device);
        let surface = Surface::new(window.clone(), device.validation.unwrap_or_default(), log)?;
        let gpu = Gpu::new(surface.instance.clone(), device.gpu.as_deref(), Some(surface.handle))?;
        gpu.adapter.check_size(settings.size.unwrap_or_default())?;
        let watcher = ShaderWatcher::new(device.shaders.as_deref());
        let size = <[u32; 2]>::from(window.inner_size()).map(|side| side.max(1));
        let state =
            ViewerState::new(&file.upload(&gpu)?.into(), &watcher.latest, settings.clone(), size)?;
        let mut app = Self {
            presenter: Presenter::new(window.clone(), surface, &state)?,
            meter: ErrorMeter::new(&gpu)?,
            state,
            ui: Overlay::new(window),
            ui_state: UiState { is_paused: args.paused, ..UiState::default() },
            watcher,
            loader: None,
            before_pitfalls: None,
            frames_drawn: 0,
            wants_screenshot: false,
            clock: Clock::new(),
            last_title: Instant::now(),
            should_exit: false,
            args,
        };
        app.state.input.file.notes().iter().for_each(|note| app.ui.notices.show(note));
        app.warn_of_faults()?;
        Ok(app)
    }

    /// Until the size or a renderer's configuration changes, only the overlay can make this create
    /// a Vulkan object, or wait for more than the swapchain and the fence of the frame before last.
    pub fn frame(&mut self) -> Result<()> {
        let Some(size) = self.presenter.begin_frame()? else { return Ok(()) };
        if size != self.state.window_size {
            let ViewerState { input, shaders, settings, .. } = &self.state;
            self.state = ViewerState::new(input, shaders, settings.clone(), size)?;
            self.presenter.resize_renderers(&self.state)?;
        }
        self.take_loaded_file().unwrap_or_else(|error| self.ui.notices.error(&error));
        self.reload_shaders();
        self.handle_input();
        if self.should_exit {
            return Ok(());
        }
        if self.presenter.draw(&self.state.panes, self.ui.meshes(&self.state))? {
            self.frames_drawn += 1;
            self.measure()?;
            if std::mem::take(&mut self.wants_screenshot) {
                self.save_screenshot().unwrap_or_else(|error| self.ui.notices.error(&error));
            }
        }
        if self.last_title.elapsed() > TITLE_INTERVAL {
            let title = labels::title(&self.state, &self.presenter, &self.meter.reading);
            self.presenter.window.set_title(&title);
            self.last_title = Instant::now();
        }
        if self.args.frames.is_some_and(|frames| self.frames_drawn >= frames.into()) {
            self.presenter.wait_idle()?;
            let adapter = &self.presenter.gpu.adapter;
            for (pane, timer) in self.state.panes.sides.iter().zip(PANE_TIMERS) {
                let times = self.presenter.timings.summary(timer, adapter);
                console::note(&format!("{}: {}: {times}", adapter.name, pane.name()));
            }
            self.should_exit = true;
        }
        Ok(())
    }

    /// If the new state needs renderers that cannot be made, the old state and renderers stay.
    fn set_state(&mut self, state: ViewerState) -> Result<()> {
        if state.has_same_passes(&self.state) {
            self.state = state;
            return Ok(());
        }
        let state = state.with_short_replay(&self.state)?;
        self.presenter.replace_renderers(&state)?;
        self.state = state;
        // A shader that failed to compile may play no part in the new picture.
        self.watcher.should_reload |= self.ui.notices.shader_error.is_some();
        self.warn_of_faults()
    }

    /// All queued input is applied to the state before any renderer is made, so that a slow device
    /// does not fall behind. Only a screenshot ends it early, since that needs its frame drawn.
    fn handle_input(&mut self) {
        let mut state = self.state.clone();
        loop {
            self.run_ui(&mut state).unwrap_or_else(|error| self.ui.notices.error(&error));
            if self.should_exit {
                return;
            } else if self.wants_screenshot || !self.ui.has_queued_events() {
                return self.set_state(state).unwrap_or_else(|error| self.ui.notices.error(&error));
            }
        }
    }

    fn run_ui(&mut self, state: &mut ViewerState) -> Result<()> {
        // Earlier input of this frame may have chosen passes of which nothing is known yet.
        let is_drawn = state.has_same_passes(&self.state);
        let (no_reading, no_timings) = (Reading::default(), Timings::default());
        let mut cx = UiContext {
            state,
            reading: if is_drawn { &self.meter.reading } else { &no_reading },
            timings: if is_drawn { &self.presenter.timings } else { &no_timings },
            presenter: &self.presenter,
            loader: self.loader.as_ref(),
            ui_state: &mut self.ui_state,
            settings: state.settings.clone(),
            motion: Default::default(),
            actions: vec![],
        };
        self.ui.run(&mut cx);
        let UiContext { mut settings, actions, .. } = cx;
        let view = settings.show.unwrap_or(state.panes.resolved.show());
        self.clock.advance(&mut settings.time, view, self.ui_state.is_paused);
        let edited = state.with_settings(settings).map(|edited| *state = edited);
        actions.into_iter().try_for_each(|action| self.perform(action, state)).and(edited)
    }

    fn perform(&mut self, action: Action, state: &mut ViewerState) -> Result<()> {
        match action {
            Action::Refuse(error) => return Err(error),
            Action::Quit => self.should_exit = true,
            Action::Screenshot => self.wants_screenshot = true,
            Action::Open(name, options) => {
                let options = options.as_deref().map(InputOptions::parse).transpose()?;
                let has_size = options.as_ref().is_some_and(|it| it.settings.size.is_some());
                ensure!(!has_size, "the window is open; resize it, and leave out --size");
                self.loader = Some(Loader::start(state, name, options)?)
            }
            Action::ShowPitfall(pitfall) => self.show_pitfall(pitfall, state)?,
            Action::PrintCommand => {
                // Earlier input of this frame may be about to start the ripples again.
                *state = state.with_short_replay(&self.state)?;
                let (gpu, output) = (self.args.device.gpu.as_deref(), screenshot::free_name());
                console::print(&command_line::reproducing(state, gpu, &output)?)?;
                self.ui.notices.show("Printed the command that writes this picture");
            }
        }
        Ok(())
    }

    /// Each pitfall brings its own scene and settings. `None` goes back to the user's.
    fn show_pitfall(
        &mut self,
        pitfall: Option<&'static Pitfall>,
        state: &mut ViewerState,
    ) -> Result<()> {
        self.loader = None;
        let mut next = (state.input.clone(), Settings { pitfall, ..Settings::default() });
        if pitfall.is_none() {
            next = self.before_pitfalls.take().unwrap_or(next);
        } else if state.settings.pitfall.is_none() {
            self.before_pitfalls = Some((state.input.clone(), state.settings.clone()));
        }
        let (input, settings) = next;
        let scene = settings.default_scene();
        if pitfall.is_none() || input.file.name == scene {
            *state = state.with_input(&input, settings)?;
        } else {
            let options = InputOptions { settings, ..InputOptions::default() };
            self.loader = Some(Loader::start(state, scene, Some(options))?);
        }
        Ok(())
    }

    fn take_loaded_file(&mut self) -> Result<()> {
        let Some(loaded) = self.loader.as_ref().and_then(|it| it.poll(&self.state)) else {
            return Ok(());
        };
        self.loader = None;
        self.set_state(loaded?)?;
        self.state.input.file.notes().iter().for_each(|note| self.ui.notices.report(note));
        self.before_pitfalls.take_if(|_| self.state.settings.pitfall.is_none());
        Ok(())
    }

    fn reload_shaders(&mut self) {
        let Some(shaders) = self.watcher.poll() else { return };
        let result = self.set_state(ViewerState { shaders, ..self.state.clone() });
        self.watcher.should_reload = false;
        self.ui.notices.report_reload(result);
    }

    fn warn_of_faults(&mut self) -> Result<()> {
        let ViewerState { input, shaders, panes, .. } = &self.state;
        for Pane { settings, camera, .. } in &panes.sides {
            let warnings =
                Renderer::warnings(shaders, &input.source, settings, camera, panes.size)?;
            warnings.iter().for_each(|warning| self.ui.notices.warn(warning));
        }
        Ok(())
    }

    /// Updates the meter after a frame, and prints a new pin once its values have arrived.
    fn measure(&mut self) -> Result<()> {
        let (panes, pixel) = (&self.state.panes, self.ui_state.inspected_in(&self.state.panes));
        if self.ui_state.is_hidden && pixel.is_none() {
            return self.meter.release();
        }
        self.meter.update(&self.state, pixel)?;
        let Reading { inspections, is_current, .. } = &self.meter.reading;
        if let Some([x, _]) = pixel.filter(|_| *is_current && !inspections.is_empty())
            && std::mem::take(&mut self.ui_state.should_print_pin)
        {
            console::print(&labels::pin_line(inspections, panes.side_at(x)))?;
        }
        Ok(())
    }

    /// Its captions are those that `render` draws, so a comparison waits for its figures.
    fn save_screenshot(&mut self) -> Result<()> {
        let panes = &self.state.panes;
        self.presenter.wait_idle()?;
        if panes.resolved.compare.is_some() {
            self.meter.measure_now(&self.state)?;
        }
        let captions = labels::captions(panes, &self.presenter.timings, &self.meter.reading);
        let pictures = self.presenter.renderers.iter().map(Renderer::download_picture);
        let name = screenshot::save(&panes.compose(pictures.collect::<Result<_>>()?, &captions))?;
        self.ui.notices.report(&format!("saved {}", name.display()));
        Ok(())
    }
}
