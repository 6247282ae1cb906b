//! The event loop: it opens the window, and asks for frames while the window can be seen.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use ash::vk;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::app::{App, Args};
use crate::gpu::ValidationLog;
use crate::renderer::{Destination, InputFile, Panes};
use crate::settings::DEFAULT_SIZE;

/// Window systems fail on far larger windows before the GPU can be asked for its own limit.
const MAX_WINDOW_SIDE: u32 = 16384;
/// Not every window system says when a minimised window comes back, so we poll.
const HIDDEN_POLL: Duration = Duration::from_millis(100);
const NO_DISPLAY: &str = "there is no display to open a window on (check DISPLAY or \
    WAYLAND_DISPLAY, or write a picture with `unproject render -o picture.png`)";

struct EventHandler<'a> {
    args: &'a Args,
    log: &'a Arc<ValidationLog>,
    /// It waits here until winit lets us open the window.
    file: Option<InputFile>,
    app: Option<App<'a>>,
    is_occluded: bool,
    result: Result<()>,
}

pub fn run(args: &Args, log: &Arc<ValidationLog>) -> Result<()> {
    let settings = &args.options.settings;
    let name = args.scene.clone().unwrap_or(settings.default_scene());
    let file = InputFile::open(name.clone(), args.options.image(&name)?, settings)?;
    // A wrong call is refused before a window flashes up, and where there is no display too.
    Panes::new(&file, settings, settings.size.unwrap_or(DEFAULT_SIZE), Destination::Window, None)?;

    // winit's message begins with a line of its own source, which is of no use to the user.
    let cause = |text: String| anyhow!("{}", text.split_once(": ").map_or(&*text, |it| it.1));
    let event_loop = EventLoop::new().map_err(|it| cause(it.to_string())).context(NO_DISPLAY)?;
    let mut handler =
        EventHandler { args, log, file: Some(file), app: None, is_occluded: false, result: Ok(()) };
    let ended = event_loop.run_app(&mut handler).context("the display was lost; start again");
    handler.result.and(ended)
}

impl EventHandler<'_> {
    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some(file) = self.file.take() else { return Ok(()) };
        let size: Size = match self.args.options.settings.size {
            Some(size) => PhysicalSize::<u32>::from(size.map(|it| it.min(MAX_WINDOW_SIDE))).into(),
            None => LogicalSize::<u32>::from(DEFAULT_SIZE).into(),
        };
        let attributes = Window::default_attributes().with_title("unproject").with_inner_size(size);
        let window = event_loop.create_window(attributes.with_visible(false));
        let window = Arc::new(window.context("cannot open a window")?);
        self.app = Some(App::new(self.args, window.clone(), file, self.log)?);
        window.set_visible(true);
        Ok(())
    }

    fn exit(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        // The surface must be destroyed while the connection to the display is still there.
        (self.app, self.result) = (None, result);
        event_loop.exit();
    }
}

impl ApplicationHandler for EventHandler<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Err(error) = self.open_window(event_loop) {
            self.exit(event_loop, Err(error));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(app) = &mut self.app else { return };
        match event {
            WindowEvent::CloseRequested => self.exit(event_loop, Ok(())),
            WindowEvent::Destroyed => {
                self.exit(event_loop, Err(vk::Result::ERROR_SURFACE_LOST_KHR.into()))
            }
            // A run with --frames must end even under another window.
            WindowEvent::Occluded(is_it) => self.is_occluded = is_it && self.args.frames.is_none(),
            WindowEvent::Resized(size) => app.presenter.set_window_size(size.into()),
            WindowEvent::RedrawRequested => {
                let result = app.frame();
                if result.is_err() || app.should_exit {
                    self.exit(event_loop, result);
                }
            }
            _ => app.ui.queue_event(event),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(App { presenter, .. }) = &self.app else { return };
        if self.is_occluded || presenter.is_minimised() {
            event_loop.set_control_flow(ControlFlow::wait_duration(HIDDEN_POLL));
        } else {
            event_loop.set_control_flow(ControlFlow::Wait);
            presenter.window.request_redraw();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.app = None;
    }
}
