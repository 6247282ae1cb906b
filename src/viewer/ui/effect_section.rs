//! The panel's controls for the flags that the view's row in `settings/views.rs` lists.

use egui::{Button, Slider, SliderClamping, Ui};
use glam::{DVec3, Vec3Swizzles};

use super::context::UiContext;
use super::fields::{number, numbers, optional, positive};
use super::style::{self, labelled};
use crate::passes::effects::glass;
use crate::settings::View;

/// A few fixed places, since another sun takes a new shadow map.
const SUNS: [(&str, Option<DVec3>); 4] = [
    ("own", None),
    ("morning", Some(DVec3::new(0.8, 0.4, 0.45))),
    ("noon", Some(DVec3::new(0.1, 0.95, 0.3))),
    ("evening", Some(DVec3::new(-0.85, 0.25, 0.45))),
];

pub fn show(ui: &mut Ui, cx: &mut UiContext) {
    let (view, anchor) = (cx.resolved().show(), cx.state.input.source.anchor());
    let (shown, step) = (&cx.resolved().effects, anchor.metre / 50.0);
    let effects = &mut cx.settings.effects;
    let hint = |ui: &mut Ui, text| labelled(ui, "", |ui| _ = ui.colored_label(style::DIM, text));
    if view.takes("crease") {
        let (colour, width, crease) = shown.outline();
        let colour = (&mut effects.line_colour, colour);
        optional(ui, "Colour", colour, |ui, it| _ = ui.color_edit_button_srgb(it));
        let width = (&mut effects.line_width, width);
        optional(ui, "Width", width, |ui, it| _ = ui.add(Slider::new(it, 1..=8)));
        optional(ui, "Crease", (&mut effects.crease, crease), |ui, it| {
            ui.add(Slider::new(it, 1.0..=180.0).clamping(SliderClamping::Edits).suffix("°"));
        });
    }
    if view.takes("glass") {
        let before @ (mut centre, mut radius) =
            glass(shown, &cx.state.panes.right().camera, anchor);
        labelled(ui, "Glass", |ui| numbers(ui, centre.as_mut(), step));
        labelled(ui, "Radius", |ui| positive(ui, &mut radius));
        if (centre, radius) != before {
            (effects.glass, effects.glass_radius) = (Some(centre), Some(radius));
        }
        hint(ui, "Drag the glass to move it");
    }
    if view.takes("water-level") {
        let level = (&mut effects.water_level, shown.water_level(anchor));
        optional(ui, "Level", level, |ui, it| number(ui, it, step / 4.0));
        let waves = (&mut effects.waves, shown.waves());
        optional(ui, "Waves", waves, |ui, it| _ = ui.add(Slider::new(it, 0.0..=2.0)));
    }
    if view.takes("area-centre") {
        let centre = (&mut effects.area_centre, shown.area_centre(anchor).xz());
        optional(ui, "Centre", centre, |ui, it| numbers(ui, it.as_mut(), step));
        let is_ripples = view == View::Ripples;
        let width = if is_ripples { shown.area_size(anchor) } else { shown.picture_width(anchor) };
        optional(ui, "Width", (&mut effects.area_size, width), positive);
    }
    if view.takes("projector-turn") {
        let slider = Slider::new(&mut effects.projector_turn, -180.0..=180.0);
        labelled(ui, "Turn", |ui| _ = ui.add(slider.clamping(SliderClamping::Edits).suffix("°")));
    }
    if view.takes("drop") {
        hint(ui, "Click the water to make a ripple");
    }
    if view.takes("metre") {
        optional(ui, "Metre", (&mut effects.metre, shown.scaled(anchor).metre), |ui, metre| {
            positive(ui, metre);
            *metre = metre.clamp(1e-9, 1e9);
        });
    }
    if view.takes("sun") {
        labelled(ui, "Sun", |ui| {
            for (name, sun) in SUNS.map(|(name, sun)| (name, sun.map(DVec3::normalize))) {
                if ui.add(Button::new(name).selected(effects.sun == sun)).clicked() {
                    effects.sun = sun;
                }
            }
        });
    }
    if view.takes("time") {
        labelled(ui, "Time", |ui| {
            number(ui, &mut cx.settings.time, 0.02);
            let is_paused = &mut cx.ui_state.is_paused;
            *is_paused ^= ui.button(if *is_paused { "play" } else { "pause" }).clicked();
        });
    }
}
