//! The card at the left: what to show, and how.

use std::path::PathBuf;

use egui::collapsing_header::CollapsingState;
use egui::{
    Align2, CollapsingHeader, ComboBox, Id, Key, Rect, RichText, Separator, TextEdit, Ui, Vec2,
};

use super::choices::{self, of_flag, or_none, row};
use super::context::{Action, UiContext};
use super::style::{self, labelled};
use super::{camera_section, effect_section, measurements};
use crate::renderer::RendererConfig;
use crate::scene::builtin;
use crate::settings::PITFALLS;

const WIDTH: f32 = 308.0;
const LEAST_BESIDE: f32 = 260.0;
/// The heading, the footer and the margins, which do not scroll.
const FIXED_HEIGHT: f32 = 86.0;

/// Gives what is left of `room`: beside the panel, or below it while it is folded.
pub fn show(ui: &Ui, cx: &mut UiContext, room: Rect) -> Rect {
    // It starts folded where it would hide most of the picture, or of a comparison's left side.
    let fits = room.width() / cx.state.panes.sides.len() as f32 > WIDTH + LEAST_BESIDE;
    let fold = CollapsingState::load_with_default_open(ui, Id::new(("panel fold", fits)), fits);
    let is_open = fold.is_open();
    let area = style::area("panel").anchor(Align2::LEFT_TOP, [style::MARGIN; 2]);
    let card = style::card(ui, area, |ui| {
        let header = fold.show_header(ui, |ui| {
            ui.heading("unproject");
            ui.add_space(6.0);
            cx.ui_state.lists_keys ^= ui.small_button("F1  keys").clicked();
            if ui.small_button("H  hide").clicked() {
                cx.ui_state.toggle_overlay();
            }
        });
        header.body_unindented(|ui| {
            ui.set_width(WIDTH);
            style::scrolling(ui, room.height() - FIXED_HEIGHT, |ui| sections(ui, cx));
            ui.separator();
            measurements::device(ui, &cx.presenter.gpu);
        });
    });
    let corner = card.max + Vec2::splat(style::MARGIN);
    if is_open { room.with_min_x(corner.x) } else { room.with_min_y(corner.y) }
}

fn sections(ui: &mut Ui, cx: &mut UiContext) {
    input(ui, cx);
    technique(ui, cx);
    if !cx.resolved().show().row().flags.is_empty() {
        section(ui, "Effect", true, |ui| effect_section::show(ui, cx));
    }
    section(ui, "Depth and position", false, |ui| depth(ui, cx));
    if let Some(scene) = cx.scene() {
        section(ui, "Camera", false, |ui| camera_section::show(ui, cx, scene));
        section(ui, "Mean error against ground truth", true, |ui| measurements::errors(ui, cx));
    }
    section(ui, "GPU time", true, |ui| measurements::times(ui, cx));
}

fn section(ui: &mut Ui, name: &str, is_open: bool, contents: impl FnOnce(&mut Ui)) {
    ui.add(Separator::default().spacing(2.0));
    let header = CollapsingHeader::new(RichText::new(name).strong());
    header.default_open(is_open).show_unindented(ui, contents);
}

fn menu(ui: &mut Ui, name: &str, current: &str, entries: impl FnOnce(&mut Ui)) {
    labelled(ui, name, |ui| {
        let menu = ComboBox::from_id_salt(name).width(ui.available_width()).height(600.0);
        menu.truncate().selected_text(current).show_ui(ui, entries);
    });
}

fn input(ui: &mut Ui, cx: &mut UiContext) {
    let (file, current) = (&cx.state.input.file, cx.resolved().pitfall);
    menu(ui, "Scene", &file.short_name(), |ui| {
        for name in builtin::NAMES {
            if ui.selectable_label(file.name.as_os_str() == name, name).clicked() {
                cx.actions.push(Action::Open(name.into(), None));
            }
        }
    });
    labelled(ui, "Open", |ui| {
        let field = TextEdit::singleline(&mut cx.ui_state.typed_path)
            .hint_text("a path, and any --options");
        let has_lost_focus = ui.add(field.desired_width(ui.available_width())).lost_focus();
        if has_lost_focus && ui.input(|input| input.key_pressed(Key::Enter)) {
            open_typed(cx, &cx.ui_state.typed_path.clone());
        }
    });
    menu(ui, "Pitfall", current.map_or("none", |pitfall| pitfall.name), |ui| {
        if ui.selectable_label(current.is_none(), "none").clicked() && current.is_some() {
            cx.actions.push(Action::ShowPitfall(None));
        }
        for pitfall in &PITFALLS {
            let entry = ui.selectable_label(current == Some(pitfall), pitfall.name);
            if entry.on_hover_text(pitfall.symptom).clicked() {
                cx.actions.push(Action::ShowPitfall(Some(pitfall)));
            }
        }
    });
}

fn open_typed(cx: &mut UiContext, text: &str) {
    // A path that is copied from a shell or a file manager often comes in quotes.
    let path = |text: &str| PathBuf::from(text.trim().trim_matches(['"', '\'']));
    match text.split_once(" --").filter(|_| !path(text).exists()) {
        Some((name, rest)) => cx.actions.push(Action::Open(path(name), Some(format!("--{rest}")))),
        None if text.trim().is_empty() => {}
        None => cx.open(path(text)),
    }
}

fn technique(ui: &mut Ui, cx: &mut UiContext) {
    let (shown, config) = (cx.resolved(), &cx.state.panes.sides[0].config);
    row(ui, cx, "View", (of_flag(), shown.show()), |it, view| it.show = Some(view));
    let estimators = (choices::estimators(cx), config.normals.clone());
    row(ui, cx, "Normals", estimators, |it, normals| it.technique.normals = Some(normals));
    if shown.pitfall.is_none() {
        let others = (or_none(choices::estimators(cx), "off", ""), shown.compare.clone());
        row(ui, cx, "Compare", others, |it, other| it.compare = other);
    }
    let angles = (choices::crease_angles(config.smooth), config.smooth);
    row(ui, cx, "Smooth", angles, |it, angle| it.technique.smooth = angle);
    let paths = or_none(of_flag(), "auto", "The subpass where it serves, or else compute");
    row(ui, cx, "Path", (paths, cx.settings.technique.path), |it, path| it.technique.path = path);
    if cx.state.panes.configs().any(|it| it.normals.has_tuned_kernel(it.path)) {
        row(ui, cx, "Kernel", (of_flag(), shown.technique.kernel), |it, new| {
            it.technique.kernel = new
        });
    }
}

fn depth(ui: &mut Ui, cx: &mut UiContext) {
    let (position, config) = (cx.resolved().technique.position, &cx.state.panes.right().config);
    row(ui, cx, "Position", (of_flag(), position), |it, new| it.technique.position = new);
    if cx.scene().is_some() {
        let RendererConfig { direction, depth_format, .. } = *config;
        let counts = [1, 4].map(|count: u32| (count, count.to_string(), String::new()));
        let counts = or_none(counts.into(), "auto", "4 for multisample, or else 1");
        let samples = cx.resolved().technique.samples;
        row(ui, cx, "Direction", (of_flag(), direction), |it, new| it.camera.depth = Some(new));
        row(ui, cx, "Format", (of_flag(), depth_format), |it, new| it.technique.depth_format = new);
        row(ui, cx, "Samples", (counts, samples), |it, new| it.technique.samples = new);
    }
}
