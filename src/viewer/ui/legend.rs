//! The scale of the error views.

use egui::{Align2, Color32, FontId, Mesh, Rect, Sense, Ui, pos2, vec2};

use super::style;
use crate::analysis::HEAT_SCALE;
use crate::settings::View;

const STOP_WIDTH: f32 = 52.0;

pub fn show(ui: &Ui, view: View, free: Rect) {
    let Some(unit) = view.row().error_unit else { return };
    let area = style::area("legend").interactable(false).pivot(Align2::LEFT_BOTTOM);
    style::card(ui, area.fixed_pos(free.left_bottom()), |ui| {
        let size = vec2(STOP_WIDTH * HEAT_SCALE.len() as f32, 28.0);
        let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
        let (mut bar, text_color) = (Mesh::default(), ui.visuals().text_color());
        for (stop, (value, [red, green, blue])) in HEAT_SCALE.into_iter().enumerate() {
            let x = rect.left() + STOP_WIDTH * (stop as f32 + 0.5);
            for y in [rect.top(), rect.top() + 12.0] {
                bar.colored_vertex(pos2(x, y), Color32::from_rgb(red, green, blue));
            }
            let (text, font) = (format!("{value}{unit}"), FontId::proportional(11.5));
            ui.painter().text(
                pos2(x, rect.bottom()),
                Align2::CENTER_BOTTOM,
                text,
                font,
                text_color,
            );
        }
        // The vertices form a triangle strip.
        (2..bar.vertices.len() as u32).for_each(|last| bar.add_triangle(last - 2, last - 1, last));
        ui.painter().add(bar);
    });
}
