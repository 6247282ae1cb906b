//! What has just happened, what is loading, and a shader's error for as long as it stands.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::{Error, Result};
use egui::{Align2, Color32, Order, ProgressBar, Rect, Ui};

use super::context::UiContext;
use super::style;
use crate::{console, gpu};

const MOST_SHOWN: usize = 4;
/// A notice stays for as long as it takes to read.
const LETTERS_PER_SECOND: u64 = 20;
const STALE_PICTURE: &str = "A shader does not compile. This is the last good picture.";

#[derive(Default)]
pub struct Notices {
    recent: Vec<Notice>,
    /// Why the picture is not that of the shaders on disk.
    pub shader_error: Option<String>,
}

struct Notice {
    text: String,
    is_error: bool,
    until: Instant,
}

impl Notices {
    /// In the window only.
    pub fn show(&mut self, text: &str) {
        self.add(text, false);
    }

    /// In the window, and on standard error.
    pub fn report(&mut self, text: &str) {
        console::note(text);
        self.show(text);
    }

    /// The same in red, and also while the overlay is hidden. A drag that is refused in every frame
    /// is printed once.
    pub fn warn(&mut self, text: &str) {
        if !self.recent.iter().any(|notice| notice.text == text) {
            console::note(text);
        }
        self.add(text, true);
    }

    pub fn error(&mut self, error: &Error) {
        self.warn(&gpu::describe(error));
    }

    pub fn report_reload(&mut self, result: Result<()>) {
        let error = result.err().map(|error| gpu::describe(&error));
        match &error {
            None => self.report("reloaded the shaders"),
            Some(text) if error != self.shader_error => console::note(text),
            Some(_) => {}
        }
        self.shader_error = error;
    }

    /// At the top of `free`. A hidden overlay shows only what is wrong or under way.
    pub(super) fn lay_out(&mut self, ui: &Ui, cx: &UiContext, free: Rect) {
        let Self { recent, shader_error } = self;
        recent.retain(|it| Instant::now() < it.until && (it.is_error || !cx.ui_state.is_hidden));
        let is_hovered = ui.input(|input| !input.raw.hovered_files.is_empty());
        if recent.is_empty() && cx.loader.is_none() && shader_error.is_none() && !is_hovered {
            return;
        }
        let area = style::area("notices").order(Order::Tooltip).interactable(false);
        style::card(ui, area.pivot(Align2::CENTER_TOP).fixed_pos(free.center_top()), |ui| {
            ui.set_max_width((free.width() - 2.0 * style::MARGIN).clamp(100.0, 560.0));
            if let Some(error) = shader_error {
                ui.colored_label(style::BAD, STALE_PICTURE);
                ui.monospace(&*error);
            }
            if let Some(loader) = cx.loader {
                ui.label(console::one_line(&format!("Opening {}", loader.name.display())));
                let share = loader.percent.load(Ordering::Relaxed) as f32 / 100.0;
                ui.add(ProgressBar::new(share).desired_height(6.0));
            }
            if is_hovered {
                ui.colored_label(style::ACCENT, "Drop it to open it");
            }
            for Notice { text, is_error, .. } in &*recent {
                ui.colored_label(
                    if *is_error { style::BAD } else { Color32::WHITE },
                    console::one_line(text),
                );
            }
        });
    }

    fn add(&mut self, text: &str, is_error: bool) {
        let until =
            Instant::now() + Duration::from_secs(2 + text.len() as u64 / LETTERS_PER_SECOND);
        self.recent.retain(|notice| notice.text != text);
        self.recent.push(Notice { text: text.to_owned(), is_error, until });
        self.recent.drain(..self.recent.len().saturating_sub(MOST_SHOWN));
    }
}
