//! The keyboard, and the card that lists what it and the pointer do.

use clap::ValueEnum;
use egui::{Align2, Event, Grid, Key, Order, Ui};
use glam::DVec3;

use super::context::{Action, UiContext};
use super::{camera_section, choices, style};
use crate::settings::{Estimator, Normals, PITFALLS, Settings, View};

/// In distances to the target, each second.
const FLYING_SPEED: f64 = 0.6;
const VIEW_KEYS: [Key; 10] = {
    use Key::*;
    [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, Num0]
};

const LIST: [(&str, &str); 22] = [
    ("Drag", "Orbit"),
    ("Middle drag, Shift drag", "Pan"),
    ("Right drag", "Look around"),
    ("Wheel, pinch", "Zoom"),
    ("W A S D, Q E", "Fly; faster with Shift"),
    ("R", "Reset the camera"),
    ("O", "Orthographic or perspective"),
    ("1 to 9, 0", "The first ten views"),
    ("V", "Next view; back with Shift"),
    ("N", "Next estimator; back with Shift"),
    ("B", "Blend normals across facets, or stop"),
    ("C", "Compare, or stop comparing"),
    ("M", "Next classic mistake; back with Shift"),
    ("I", "Inspect under the pointer, or stop"),
    ("Click, arrow keys", "Pin a pixel, and print its values"),
    ("Space", "Stop or start the clock"),
    ("P", "Print the command that writes this picture"),
    ("F2", "Save a screenshot"),
    ("H", "Hide the overlay"),
    ("Ctrl +, Ctrl -", "A larger or smaller overlay"),
    ("F1, ?", "This list"),
    ("Escape", "Quit"),
];

pub fn handle(ui: &Ui, cx: &mut UiContext) {
    ui.input(|input| {
        for event in &input.events {
            if let Event::Key { key, pressed: true, repeat, modifiers, .. } = *event
                && !(modifiers.command || modifiers.alt)
            {
                move_pin(cx, key);
                if !repeat {
                    press(cx, key, modifiers.shift);
                }
            }
        }
        let axis = |plus, minus| f64::from(input.key_down(plus)) - f64::from(input.key_down(minus));
        let way = DVec3::new(axis(Key::D, Key::A), axis(Key::E, Key::Q), axis(Key::S, Key::W));
        let speed = FLYING_SPEED * if input.modifiers.shift { 4.0 } else { 1.0 };
        // A frame that stalled must not throw the camera out of the scene.
        cx.motion.fly += way * speed * f64::from(input.unstable_dt.min(0.25));
    });
}

pub fn list(ui: &Ui, is_open: &mut bool) {
    if !*is_open {
        return;
    }
    let area = style::area("keys").order(Order::Foreground).anchor(Align2::CENTER_CENTER, [0.0; 2]);
    style::tall_card(ui, area, |ui| {
        Grid::new("keys").spacing([18.0, 3.0]).show(ui, |ui| {
            for (keys, effect) in LIST {
                ui.colored_label(style::ACCENT, keys);
                ui.label(effect);
                ui.end_row();
            }
        });
        ui.separator();
        ui.label("Drop a model, a depth image or an estimator's .glsl on the window to open it.");
        *is_open &= !ui.button("Close").clicked();
    });
}

fn press(cx: &mut UiContext, key: Key, goes_back: bool) {
    let (shown, has_camera, views) = (cx.resolved(), cx.scene().is_some(), View::value_variants());
    let UiContext { settings, actions, ui_state, .. } = cx;
    match key {
        Key::Escape if ui_state.lists_keys => ui_state.lists_keys = false,
        Key::Escape => actions.push(Action::Quit),
        Key::F1 | Key::Questionmark => ui_state.lists_keys ^= true,
        Key::F2 => actions.push(Action::Screenshot),
        Key::P => actions.push(Action::PrintCommand),
        Key::H => ui_state.toggle_overlay(),
        Key::Space => ui_state.is_paused ^= true,
        Key::I if ui_state.inspected.is_some() => ui_state.pin(None),
        Key::I => {
            ui_state.pin(None);
            ui_state.inspected = Some(cx.state.panes.size.map(|side| side / 2));
        }
        Key::R if has_camera => camera_section::reset(&mut settings.camera),
        Key::O if has_camera => settings.camera = camera_section::with_other_lens(&shown.camera),
        Key::B if settings.technique.smooth.is_some() => settings.technique.smooth = None,
        Key::B => cx.choose(|it| it.technique.smooth = Some(choices::USUAL_CREASE_ANGLE)),
        Key::C if settings.pitfall.is_some() => actions.push(Action::ShowPitfall(None)),
        Key::C if settings.compare.is_some() => settings.compare = None,
        Key::C => {
            let is_best = shown.technique.normals() == Normals::BuiltIn(Estimator::Refined);
            let other = if is_best { Estimator::Extrapolate } else { Estimator::Refined };
            cx.choose(|it| it.compare = Some(Normals::BuiltIn(other)));
        }
        Key::M => {
            let all = [None].into_iter().chain(PITFALLS.iter().map(Some)).collect();
            // One that is still loading counts as shown, so that quick presses add up.
            let loading = cx.loader.and_then(|it| it.options.as_ref()?.settings.pitfall);
            let current = loading.or(settings.pitfall);
            actions.push(Action::ShowPitfall(rotated(all, &current, goes_back)[0]));
        }
        Key::V => {
            let views = rotated(views.into(), &shown.show(), goes_back);
            choose_first(cx, views, |it, view| it.show = Some(view));
        }
        Key::N => {
            let all = choices::estimators(cx).into_iter().map(|choice| choice.0).collect();
            let estimators = rotated(all, &shown.technique.normals(), goes_back);
            choose_first(cx, estimators, |it, normals| it.technique.normals = Some(normals));
        }
        _ => {
            if let Some((_, &view)) = VIEW_KEYS.iter().zip(views).find(|pair| *pair.0 == key) {
                cx.choose(|it| it.show = Some(view));
            }
        }
    }
}

fn move_pin(cx: &mut UiContext, key: Key) {
    let step = match key {
        Key::ArrowLeft => [-1, 0],
        Key::ArrowRight => [1, 0],
        Key::ArrowUp => [0, -1],
        Key::ArrowDown => [0, 1],
        _ => return,
    };
    if let Some(pixel) = cx.ui_state.inspected_in(&cx.state.panes) {
        cx.ui_state.pin(Some([0, 1].map(|axis| pixel[axis].saturating_add_signed(step[axis]))));
    }
}

/// The values in a circle, starting with the one after `current`, or the one before.
fn rotated<T: PartialEq>(mut values: Vec<T>, current: &T, goes_back: bool) -> Vec<T> {
    if goes_back {
        values.reverse();
    }
    let next = values.iter().position(|it| it == current).map_or(0, |index| index + 1);
    values.rotate_left(next);
    values
}

/// Takes the first of `values` that would not be refused.
fn choose_first<T: Clone>(cx: &mut UiContext, values: Vec<T>, set: impl Fn(&mut Settings, T)) {
    let try_value = |value: T| cx.try_choice(|it| set(it, value.clone())).ok();
    if let Some(state) = values.into_iter().find_map(try_value) {
        cx.settings = state.settings;
    }
}
