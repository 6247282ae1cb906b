//! The swapchain and the frames in flight: acquire, record, present.

mod painter;

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use winit::window::Window;

pub use self::painter::Meshes;
use self::painter::Painter;
use super::state::ViewerState;
use crate::gpu::{Commands, Gpu, Owned, Surface, Swapchain, Use, semaphore};
use crate::renderer::timings::Timings;
use crate::renderer::{Panes, Renderer};

const FRAMES_IN_FLIGHT: usize = 2;
/// The name of the timer around each pane's passes.
pub const PANE_TIMERS: [&str; 2] = ["picture", "right picture"];

pub struct Presenter {
    /// It comes first, because dropping it waits for the GPU.
    swapchain: Swapchain,
    /// The first is the oldest, and the next to be recorded.
    frames: Vec<Frame>,
    painter: Painter,
    /// One for each pane.
    pub renderers: Vec<Renderer>,
    pub timings: Timings,
    pub window: Arc<Window>,
    /// From the last event, since asking a window that has just been destroyed makes winit panic.
    window_size: [u32; 2],
    pub gpu: Arc<Gpu>,
}

struct Frame {
    commands: Commands,
    acquired: Owned<vk::Semaphore>,
}

impl Presenter {
    pub fn new(window: Arc<Window>, surface: Surface, state: &ViewerState) -> Result<Self> {
        let gpu = state.input.source.gpu();
        let swapchain = Swapchain::new(gpu, surface)?;
        let frame = |index: usize| -> Result<Frame> {
            let name = format!("frame {index}");
            Ok(Frame { commands: Commands::new(gpu, &name)?, acquired: semaphore(gpu, &name)? })
        };
        let (renderers, mut painter) =
            (state.create_renderers()?, Painter::new(gpu, &swapchain, FRAMES_IN_FLIGHT)?);
        painter.set_pictures(&renderers)?;
        Ok(Self {
            frames: (0..FRAMES_IN_FLIGHT).map(frame).collect::<Result<_>>()?,
            painter,
            swapchain,
            renderers,
            timings: Timings::default(),
            window_size: window.inner_size().into(),
            window,
            gpu: gpu.clone(),
        })
    }

    /// Wayland may never report a swapchain as out of date, so the resize event has to.
    pub fn set_window_size(&mut self, window_size: [u32; 2]) {
        self.window_size = window_size;
        self.swapchain.is_stale |= window_size != self.swapchain.size;
    }

    pub fn is_minimised(&self) -> bool {
        self.window_size.contains(&0) || self.window.is_minimized() == Some(true)
    }

    /// Waits for the oldest frame, and gives the size of the next, unless the window has no area.
    pub fn begin_frame(&mut self) -> Result<Option<[u32; 2]>> {
        if self.swapchain.is_stale {
            self.gpu.adapter.check_size(self.window_size)?;
            self.swapchain.rebuild(self.window_size)?;
        }
        self.timings.add(&self.frames[0].commands.wait()?);
        Ok((!self.swapchain.is_stale).then_some(self.swapchain.size))
    }

    pub fn wait_idle(&mut self) -> Result<()> {
        self.frames.iter_mut().try_for_each(|it| it.commands.wait().map(|it| self.timings.add(&it)))
    }

    /// The old renderers are destroyed only once the new ones exist.
    pub fn replace_renderers(&mut self, state: &ViewerState) -> Result<()> {
        let renderers = state.create_renderers()?;
        self.wait_idle()?;
        self.set_renderers(renderers)
    }

    /// After an error here there is nothing left to draw with.
    pub fn resize_renderers(&mut self, state: &ViewerState) -> Result<()> {
        self.wait_idle()?;
        let renderers = self
            .renderers
            .drain(..)
            .map(|it| it.resize(&state.shaders, state.panes.size))
            .collect::<Result<_>>()?;
        self.set_renderers(renderers)
    }

    fn set_renderers(&mut self, renderers: Vec<Renderer>) -> Result<()> {
        self.painter.set_pictures(&renderers)?;
        (self.renderers, self.timings) = (renderers, Timings::default());
        Ok(())
    }

    /// False if the swapchain went out of date, and nothing was drawn.
    pub fn draw(&mut self, panes: &Panes, mut meshes: Meshes) -> Result<bool> {
        meshes.font.take().map(|font| self.painter.set_font(font)).transpose()?;
        let Frame { commands, acquired } = &mut self.frames[0];
        commands.begin()?;
        // SAFETY: only these commands wait for the semaphore, and `begin` has checked they are done.
        let Some(image) = unsafe { self.swapchain.acquire(**acquired) }? else { return Ok(false) };
        // Each pane is drawn whole, so that its times do not depend on where the split is.
        for (index, (renderer, pane)) in self.renderers.iter_mut().zip(&panes.sides).enumerate() {
            let record = || renderer.record(commands, &pane.camera, &pane.settings);
            commands.timed(PANE_TIMERS[index], record);
        }
        let mut painted = Ok(());
        commands.timed("window", || {
            let pictures = self.renderers.iter().map(|renderer| &renderer.picture);
            pictures.clone().for_each(|it| commands.barrier(it, Use::COPY_FROM, Use::SAMPLED));
            self.swapchain.record(commands, image, || {
                painted = self.painter.paint(commands, meshes, self.swapchain.size);
            });
            pictures.for_each(|it| commands.barrier(it, Use::SAMPLED, Use::COPY_FROM));
        });
        painted?;
        self.window.pre_present_notify();
        // SAFETY: all that was recorded is the presenter's own, and it waits before it drops any.
        unsafe { self.swapchain.present(commands, image, **acquired) }?;
        self.frames.rotate_left(1);
        Ok(true)
    }
}
