//! The pointer, where no card is under it, and files that it drops.

use egui::{Id, PointerButton, Response, Sense, Ui, Vec2};
use glam::{DVec2, dvec2};

use super::context::UiContext;
use super::placement::Placement;
use crate::settings::View;
use crate::viewer::state::picking;

const RADIANS_PER_POINT: f64 = 0.005;
const ZOOM_PER_POINT: f64 = 0.003;

pub fn handle(ui: &mut Ui, cx: &mut UiContext, placement: Placement) {
    let picture = ui.interact(ui.content_rect(), Id::new("picture"), Sense::CLICK | Sense::DRAG);
    if !drag_glass(ui, cx, &picture, placement) {
        move_camera(ui, cx, &picture, placement);
    }
    inspect(cx, &picture, placement);
    for file in ui.input(|input| input.raw.dropped_files.clone()) {
        cx.open(file.path().to_owned());
    }
}

fn move_camera(ui: &Ui, cx: &mut UiContext, picture: &Response, placement: Placement) {
    let drag = to_glam(picture.drag_delta());
    if picture.dragged_by(PointerButton::Secondary) {
        cx.motion.look_radians += drag * RADIANS_PER_POINT;
    } else if picture.dragged_by(PointerButton::Primary) && !ui.input(|it| it.modifiers.shift) {
        cx.motion.orbit_radians += drag * RADIANS_PER_POINT;
    } else {
        cx.motion.pan_pixels += drag / f64::from(placement.points_per_pixel);
    }
    if picture.hovered() {
        let (wheel, pinch) = ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
        cx.motion.zoom += f64::from(wheel) * ZOOM_PER_POINT + f64::from(pinch).ln();
    }
}

/// Whether a drag that began on the x-ray glass is under way.
fn drag_glass(ui: &Ui, cx: &mut UiContext, picture: &Response, placement: Placement) -> bool {
    let is_dragged =
        picture.dragged_by(PointerButton::Primary) && cx.resolved().show() == View::Xray;
    let pressed_at = ui.input(|input| input.pointer.press_origin());
    let Some(pressed_at) = pressed_at.filter(|_| is_dragged) else { return false };
    if picture.drag_started() {
        let pixel = to_glam(placement.pixels(pressed_at));
        cx.ui_state.is_dragging_glass = picking::is_on_glass(cx.state, pixel);
    }
    if cx.ui_state.is_dragging_glass {
        let pixels = to_glam(picture.drag_delta() / placement.points_per_pixel);
        picking::move_glass(cx.state, &mut cx.settings.effects, pixels);
    }
    cx.ui_state.is_dragging_glass
}

/// A click pins a pixel. On the ripples it makes one, unless the inspector is open.
fn inspect(cx: &mut UiContext, picture: &Response, placement: Placement) {
    let Some(pointer) = picture.hover_pos() else { return };
    let Some(pixel) = placement.pixel(pointer) else { return };
    let is_open = cx.ui_state.inspected.is_some();
    if picture.clicked() && !is_open && cx.resolved().show() == View::Ripples {
        picking::drop_at(cx.state, &mut cx.settings, to_glam(placement.pixels(pointer)));
    } else if picture.clicked() || picture.secondary_clicked() {
        cx.ui_state.pin(picture.clicked().then_some(pixel));
    } else if is_open && !cx.ui_state.is_pinned {
        cx.ui_state.inspected = Some(pixel);
    }
}

fn to_glam(vector: Vec2) -> DVec2 {
    dvec2(vector.x.into(), vector.y.into())
}
