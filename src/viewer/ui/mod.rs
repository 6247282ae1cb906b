//! The overlay, made with egui, and all of the user's input.
//!
//! The picture is one more widget, under the others, so the camera gets just the input that no
//! card takes.

mod camera_section;
mod choices;
mod comparison;
mod context;
mod effect_section;
mod fields;
mod inspector;
mod keys;
pub mod labels;
mod legend;
mod measurements;
mod notices;
mod panel;
mod placement;
mod pointer;
mod style;
mod taps;

use std::sync::Arc;
use std::time::Instant;

use egui::{Context, Event, FullOutput, Popup, Pos2, RawInput, Rect, Ui, ViewportId, vec2};
use winit::event::WindowEvent;
use winit::window::Window;

pub use self::context::{Action, UiContext, UiState};
use self::notices::Notices;
use self::placement::Placement;
use super::presenter::Meshes;
use super::state::ViewerState;

pub struct Overlay {
    pub notices: Notices,
    platform: egui_winit::State,
    /// What the runs of this frame have given so far.
    output: FullOutput,
    /// The screen's, from the last event. On X11, `Window::scale_factor` may still give the old one.
    scale_factor: f64,
    start: Instant,
    window: Arc<Window>,
}

impl Overlay {
    pub fn new(window: Arc<Window>) -> Self {
        let context = Context::default();
        style::apply(&context);
        // On a slow device, a press and its release may be seen a long frame apart.
        context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        let scale_factor = window.scale_factor();
        let scale = Some(scale_factor as f32);
        let platform =
            egui_winit::State::new(context, ViewportId::ROOT, &window, scale, None, None);
        let (notices, output) = Default::default();
        Self { notices, platform, output, scale_factor, start: Instant::now(), window }
    }

    pub fn queue_event(&mut self, mut event: WindowEvent) {
        match &mut event {
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                self.scale_factor = *scale_factor
            }
            // egui-winit is about to divide by the window's factor, where it should be ours.
            WindowEvent::CursorMoved { position, .. } => {
                let correction = self.window.scale_factor() / self.scale_factor;
                (position.x, position.y) = (position.x * correction, position.y * correction);
            }
            _ => {}
        }
        // Whether egui consumes the event does not matter, since all input goes through it.
        let _ = self.platform.on_window_event(&self.window, &event);
    }

    pub fn has_queued_events(&self) -> bool {
        !self.platform.egui_input().events.is_empty()
    }

    /// Lays out the overlay once, with the next of the queued events.
    pub fn run(&mut self, cx: &mut UiContext) {
        let files = cx.state.panes.configs().filter_map(|config| config.normals.file());
        cx.ui_state.estimator_files.extend(files.map(Into::into));
        let input = self.next_input(cx.state.window_size);
        let context = self.platform.egui_ctx();
        // Escape closes a text field or a menu before any widget runs, so we have to ask first.
        let is_typing = context.text_edit_focused() || Popup::is_any_open(context);
        self.output.append(context.run_ui(input, |ui| {
            if !is_typing {
                keys::handle(ui, cx);
            }
            lay_out(ui, cx, &mut self.notices);
        }));
        cx.apply_motion();
    }

    /// The pictures of `state`, with the overlay of the last run on top.
    pub fn meshes(&mut self, state: &ViewerState) -> Meshes {
        let FullOutput { platform_output, mut textures_delta, shapes, pixels_per_point, .. } =
            std::mem::take(&mut self.output);
        self.platform.handle_platform_output(&self.window, platform_output);
        let mut primitives = Placement::new(state, pixels_per_point).meshes(&state.panes);
        let context = self.platform.egui_ctx();
        primitives.extend(context.tessellate(shapes, pixels_per_point));
        // The overlay has no texture but the font's.
        let font = (!textures_delta.set.is_empty()).then(|| context.fonts(|fonts| fonts.image()));
        textures_delta.clear();
        Meshes { primitives, pixels_per_point, font }
    }

    /// In one run egui sees only where the pointer ends up, so on a slow device it would lose a
    /// drag that fits within a frame. Every press and release therefore gets a run of its own.
    fn next_input(&mut self, [width, height]: [u32; 2]) -> RawInput {
        let is_press = |it: &Event| matches!(it, Event::PointerButton { .. } | Event::Key { .. });
        // `take_egui_input` would ask the window for its size, which may not be the swapchain's.
        let mut input = self.platform.egui_input_mut().take();
        let first = input.events.chunk_by(|a, b| !is_press(a) && !is_press(b)).next();
        self.platform.egui_input_mut().events = input.events.split_off(first.map_or(0, <[_]>::len));

        let scale = self.platform.egui_ctx().zoom_factor() * self.scale_factor as f32;
        let points = vec2(width as f32, height as f32) / scale;
        input.screen_rect = Some(Rect::from_min_size(Pos2::ZERO, points));
        input.time = Some(self.start.elapsed().as_secs_f64());
        input
    }
}

impl Drop for Overlay {
    /// Quitting skips the last frame, and egui asserts that no change to its font is left over.
    fn drop(&mut self) {
        self.output.textures_delta.clear();
    }
}

fn lay_out(ui: &mut Ui, cx: &mut UiContext, notices: &mut Notices) {
    let placement = Placement::new(cx.state, ui.pixels_per_point());
    pointer::handle(ui, cx, placement);
    comparison::split(ui, cx, placement);
    let mut free = ui.content_rect().shrink(style::MARGIN);
    if !cx.ui_state.is_hidden {
        free = panel::show(ui, cx, free);
        free.min.y = comparison::labels(ui, cx, placement, free);
        legend::show(ui, cx.resolved().show(), free);
    }
    inspector::show(ui, cx, placement);
    keys::list(ui, &mut cx.ui_state.lists_keys);
    fields::take_error(ui).inspect(|error| notices.error(error));
    notices.lay_out(ui, cx, free);
}
