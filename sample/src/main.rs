//! World positions and normals from depth alone. This file is only the window: start at `record` in
//! renderer.rs. The `unsafe` functions share one contract: the handles that they are given are
//! alive, and all come from the same device.

mod attachments;
mod buffer;
mod camera;
mod device;
mod frame;
mod image;
mod instance;
mod pipelines;
mod present;
mod render_pass;
mod renderer;
mod scene;
mod swapchain;
mod timings;

use renderer::Renderer;
use std::{error::Error, fmt::Display, num::NonZeroUsize, time::Instant};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};
use winit::{application::ApplicationHandler, event::WindowEvent, keyboard::NamedKey};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct App {
    renderer: Option<Renderer>,
    start: Instant,
    frames: Option<usize>,
    time: Option<f64>,
    mode: u32,
}

fn main() {
    let mut app = App {
        renderer: None,
        start: Instant::now(),
        frames: None,
        time: None,
        mode: 0,
    };
    let mut arguments = std::env::args().skip(1);
    while let Some(flag) = arguments.next() {
        let value = arguments.next().unwrap_or_default();
        match flag.as_str() {
            "--frames" if value.parse::<NonZeroUsize>().is_ok() => app.frames = value.parse().ok(),
            "--time" if value.parse().is_ok_and(f64::is_finite) => app.time = value.parse().ok(),
            _ => fail("usage: unproject-sample [--frames N] [--time SECONDS]"),
        }
    }
    let event_loop = EventLoop::new().unwrap_or_else(fail);
    event_loop.run_app(&mut app).unwrap_or_else(fail);
}

/// winit's callbacks cannot return an error, so every error ends the process here.
fn fail<T>(error: impl Display) -> T {
    eprintln!("error: {error}");
    std::process::exit(1)
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let attributes = Window::default_attributes().with_title("unproject sample");
        let window = event_loop.create_window(attributes).unwrap_or_else(fail);
        window.request_redraw();
        self.renderer = Some(unsafe { Renderer::new(window) }.unwrap_or_else(fail));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(renderer) = &mut self.renderer else {
            return;
        };
        match event {
            WindowEvent::RedrawRequested if !event_loop.exiting() => {
                let seconds = self.time.unwrap_or(self.start.elapsed().as_secs_f64());
                unsafe { renderer.draw(seconds, self.mode) }.unwrap_or_else(fail);
                if self.frames == Some(renderer.drawn) {
                    unsafe { renderer.finish() }.unwrap_or_else(fail);
                    println!("{}", renderer.median_times());
                    event_loop.exit();
                } else if renderer.drawn % 30 == 29 {
                    let title = format!("Space: next view | {}", renderer.median_times());
                    renderer.gpu.instance.window.set_title(&title);
                }
            }
            // Wayland may never report a swapchain as out of date, so we do not wait for that.
            WindowEvent::Resized(_) => renderer.swapchain.fits_window = false,
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
                if event.logical_key == NamedKey::Space {
                    self.mode = (self.mode + 1) % 3;
                } else if event.logical_key == NamedKey::Escape {
                    event_loop.exit();
                }
            }
            WindowEvent::CloseRequested => event_loop.exit(),
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(renderer) = self.renderer.take() {
            unsafe { renderer.destroy() }.unwrap_or_else(fail);
        }
    }
}
