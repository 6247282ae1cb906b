//! What the window shows. The user's input changes the settings, and all else is derived from them.

pub mod clock;
pub mod navigation;
mod options;
pub mod picking;

use std::sync::Arc;

use anyhow::Result;

pub use self::options::InputOptions;
use crate::gpu::Shaders;
use crate::renderer::{Destination, Input, Pane, Panes, Renderer};
use crate::settings::{Settings, View};

/// The window does not respond while ripples are replayed, so a replay has to be short.
const MAX_REPLAYED_SECONDS: f64 = 10.0;

/// All that decides the picture. A change makes a new one, which is cheap, so that a change which
/// is refused leaves the old one as it was.
#[derive(Clone)]
pub struct ViewerState {
    pub input: Arc<Input>,
    pub shaders: Arc<Shaders>,
    /// Only what the user has chosen. The rest follows the scene, the view and the pitfall.
    pub settings: Settings,
    pub window_size: [u32; 2],
    pub panes: Panes,
}

impl ViewerState {
    pub fn new(
        input: &Arc<Input>,
        shaders: &Arc<Shaders>,
        settings: Settings,
        window_size: [u32; 2],
    ) -> Result<Self> {
        let adapter = Some(&input.source.gpu().adapter);
        let panes = Panes::new(&input.file, &settings, window_size, Destination::Window, adapter)?;
        Ok(Self { input: input.clone(), shaders: shaders.clone(), settings, window_size, panes })
    }

    pub fn with_input(&self, input: &Arc<Input>, settings: Settings) -> Result<Self> {
        Self::new(input, &self.shaders, settings, self.window_size)
    }

    pub fn with_settings(&self, settings: Settings) -> Result<Self> {
        self.with_input(&self.input, settings)
    }

    /// Whether the renderers of one can draw the other, once they have its size.
    pub fn has_same_passes(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.input, &other.input)
            && Arc::ptr_eq(&self.shaders, &other.shaders)
            && self.panes.configs().eq(other.panes.configs())
    }

    /// If it needs other renderers than `drawn`, they will replay the ripples. Where that would take
    /// long, the ripples start again from time 0.
    pub fn with_short_replay(&self, drawn: &Self) -> Result<Self> {
        let mut settings = self.settings.clone();
        let is_replayed = settings.show() == View::Ripples && !self.has_same_passes(drawn);
        if is_replayed && settings.time > MAX_REPLAYED_SECONDS {
            (settings.time, settings.effects.drops) = (0.0, vec![]);
        }
        self.with_settings(settings)
    }

    /// One for each pane, with the ripples replayed up to the present.
    pub fn create_renderers(&self) -> Result<Vec<Renderer>> {
        let Self { input, shaders, panes, .. } = self;
        let create = |Pane { settings, camera, config }: &Pane| {
            let mut renderer = Renderer::new(shaders, &input.source, config.clone(), panes.size)?;
            renderer.catch_up(camera, settings).map(|()| renderer)
        };
        panes.sides.iter().map(create).collect()
    }
}
