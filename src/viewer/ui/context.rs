//! What every part of the overlay reads and writes.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Error, Result};

use crate::renderer::Panes;
use crate::renderer::timings::Timings;
use crate::scene::Scene;
use crate::settings::{DepthPath, Normals, Pitfall, Settings};
use crate::viewer::files::Loader;
use crate::viewer::meter::Reading;
use crate::viewer::presenter::Presenter;
use crate::viewer::state::ViewerState;
use crate::viewer::state::navigation::Motion;

pub struct UiContext<'a> {
    pub state: &'a ViewerState,
    pub reading: &'a Reading,
    pub timings: &'a Timings,
    pub presenter: &'a Presenter,
    pub loader: Option<&'a Loader>,
    pub ui_state: &'a mut UiState,
    /// The widgets edit this copy of the state's settings, which the app then takes or refuses.
    pub settings: Settings,
    pub motion: Motion,
    pub actions: Vec<Action>,
}

/// What the user can ask for that is not a change to the settings.
pub enum Action {
    /// A scene or a depth image, and any options that were typed after its name.
    Open(PathBuf, Option<String>),
    ShowPitfall(Option<&'static Pitfall>),
    Refuse(Error),
    Screenshot,
    PrintCommand,
    Quit,
}

/// What the overlay remembers, and the picture does not depend on.
#[derive(Default)]
pub struct UiState {
    pub is_paused: bool,
    pub is_hidden: bool,
    pub lists_keys: bool,
    /// While the inspector is open: the pinned pixel, or the last that the pointer was over.
    pub inspected: Option<[u32; 2]>,
    /// The same, while it is hidden with the rest of the overlay.
    pub hidden_pixel: Option<[u32; 2]>,
    pub is_pinned: bool,
    pub should_print_pin: bool,
    pub is_dragging_glass: bool,
    pub typed_path: String,
    /// The user's own estimators that have been shown.
    pub estimator_files: BTreeSet<PathBuf>,
}

impl UiState {
    /// The picture may have shrunk since the pixel was chosen.
    pub fn inspected_in(&self, panes: &Panes) -> Option<[u32; 2]> {
        self.inspected.map(|pixel| [0, 1].map(|axis| pixel[axis].min(panes.size[axis] - 1)))
    }

    /// The inspector hides with the rest, but a click or `I` still opens it.
    pub fn toggle_overlay(&mut self) {
        self.is_hidden ^= true;
        if self.is_hidden {
            (self.hidden_pixel, self.lists_keys) = (self.inspected.take(), false);
        } else {
            self.inspected = self.inspected.or(self.hidden_pixel.take());
        }
    }

    /// `None` closes the inspector.
    pub fn pin(&mut self, pixel: Option<[u32; 2]>) {
        (self.inspected, self.hidden_pixel) = (pixel, None);
        (self.is_pinned, self.should_print_pin) = (pixel.is_some(), pixel.is_some());
    }
}

impl<'a> UiContext<'a> {
    /// The settings as they are shown, with their defaults filled in.
    pub fn resolved(&self) -> &'a Settings {
        &self.state.panes.resolved
    }

    /// `None` for a depth image, whose camera cannot move.
    pub fn scene(&self) -> Option<&'a Scene> {
        self.state.input.file.scene()
    }

    /// The state after `change`, or why the input or the device rules it out. If the path or the
    /// sample count that was set before is in its way, that goes back to its default.
    pub fn try_choice(&self, change: impl Fn(&mut Settings)) -> Result<ViewerState> {
        let (old, mut new) = (&self.settings.technique, self.settings.clone());
        change(&mut new);
        let named = [&new.technique.normals, &new.compare];
        let needs_four = named.into_iter().flatten().any(Normals::needs_four_samples);
        if new.technique.samples == old.samples && needs_four {
            new.technique.samples.take_if(|samples| *samples != 4);
        }
        if new.technique.path == old.path {
            // Another estimator stays on a path that stores depth, so that times can be compared.
            let in_use = self.state.panes.sides[0].config.path;
            let would_leave =
                new.technique.normals != old.normals && new.can_run_on(DepthPath::Subpass);
            let kept = old.path.or((would_leave && in_use.is_sampled()).then_some(in_use));
            new.technique.path = kept.filter(|&path| new.can_run_on(path));
        }
        self.state.with_settings(new)
    }

    /// Makes that choice, or reports why it cannot be made.
    pub fn choose(&mut self, change: impl Fn(&mut Settings)) {
        match self.try_choice(change) {
            Ok(state) => self.settings = state.settings,
            Err(error) => self.actions.push(Action::Refuse(error)),
        }
    }

    /// A shader becomes the estimator. Anything else is loaded as a scene or a depth image.
    pub fn open(&mut self, path: PathBuf) {
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("glsl")) {
            self.choose(|it| it.technique.normals = Some(Normals::File(path.clone())));
        } else {
            self.actions.push(Action::Open(path, None));
        }
    }

    /// Moves the camera, unless a widget has just placed it.
    pub(super) fn apply_motion(&mut self) {
        let ViewerState { settings, panes, .. } = self.state;
        let moves = self.motion != Motion::default() && self.settings.camera == settings.camera;
        if let Some(radius) = self.scene().filter(|_| moves).map(|it| it.bounds.half_diagonal()) {
            let (placed, camera) = (&panes.resolved.camera, &panes.right().camera);
            self.settings.camera = self.motion.apply(placed, camera, panes.size, radius);
        }
    }
}
