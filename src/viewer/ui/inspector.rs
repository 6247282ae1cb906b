//! The inspector's card: a magnifier, one pixel's values, and the depths around it.

use egui::{Align, Align2, Color32, FontId, Grid, Layout, Order, Rect, RichText, Sense, Stroke};
use egui::{StrokeKind, Ui, Vec2, vec2};
use glam::IVec2;

use super::context::UiContext;
use super::labels::{self, figure};
use super::placement::{Placement, picture_meshes};
use super::{style, taps};
use crate::renderer::{Panes, RendererConfig};
use crate::settings::Normals;
use crate::viewer::meter::{Inspection, PATCH_RADIUS, PATCH_SIDE};

const WIDTH: f32 = 325.0;
/// In a lower window the magnifier shrinks and stands beside the depths, so that both stay in view.
const FULL_HEIGHT: f32 = 600.0;
/// Of the left side and the right: the colour of its text, and that of its taps.
const SIDE_COLORS: [[Color32; 2]; 2] = [
    [style::ACCENT, Color32::from_rgb(38, 105, 175)],
    [Color32::from_rgb(255, 190, 110), Color32::from_rgb(159, 95, 25)],
];

pub fn show(ui: &mut Ui, cx: &mut UiContext, placement: Placement) {
    let (panes, is_pinned) = (&cx.state.panes, cx.ui_state.is_pinned);
    let Some(pixel @ [x, y]) = cx.ui_state.inspected_in(panes) else { return };
    let centre = vec2(x as f32, y as f32) + Vec2::splat(0.5);
    let marker = placement.point(centre);
    if is_pinned {
        ui.painter().circle_stroke(marker, 7.0, Stroke::new(3.5, Color32::BLACK));
        ui.painter().circle_stroke(marker, 7.0, Stroke::new(1.5, Color32::WHITE));
    }

    // The card moves to the left when it would cover the pixel that it shows.
    let is_in_the_way = marker.x > ui.content_rect().right() - WIDTH - 4.0 * style::MARGIN;
    let aside = if is_in_the_way { WIDTH + 6.0 * style::MARGIN } else { 0.0 };
    let area = style::area("inspector").order(Order::Foreground).interactable(is_pinned);
    let area = area.anchor(Align2::RIGHT_BOTTOM, [-style::MARGIN - aside, -style::MARGIN]);
    style::tall_card(ui, area, |ui| {
        ui.set_width(WIDTH);
        ui.horizontal(|ui| {
            ui.heading(format!("Pixel {x}, {y}"));
            style::at_right(ui, |ui| {
                if !is_pinned {
                    ui.small("click to pin");
                } else if ui.small_button("close").clicked() {
                    cx.ui_state.pin(None);
                }
            });
        });
        // The reading is a frame or two old, and may be of other panes.
        let inspections = &cx.reading.inspections;
        let shown =
            inspections.get(panes.side_at(x)).filter(|_| inspections.len() == panes.sides.len());
        let is_low = ui.content_rect().height() < FULL_HEIGHT;
        let layout = if is_low { Layout::left_to_right } else { Layout::top_down };
        let mut exponent = 0.0;
        ui.with_layout(layout(Align::Min), |ui| {
            let (pixels, zoom) =
                if is_low { (vec2(9.0, 11.0), 9.5) } else { (vec2(25.0, 13.0), 13.0) };
            magnifier(ui, panes, Rect::from_center_size(centre.to_pos2(), pixels), zoom);
            exponent = shown.map_or(0.0, |inspection| depths(ui, cx, inspection));
        });
        let Some(inspection) = shown else {
            return match &cx.reading.failure {
                Some(failure) => _ = ui.colored_label(style::BAD, failure),
                None => _ = ui.colored_label(style::DIM, "measuring"),
            };
        };
        ui.multiply_opacity(if inspection.pixel == pixel { 1.0 } else { 0.8 });
        let unit = format!("Stored depth less this pixel's, in units of 1e{exponent}");
        style::small(ui, style::DIM, &unit);
        for (pane, [color, _]) in panes.sides.iter().zip(SIDE_COLORS) {
            let key = taps_in_words(&pane.config, inspection);
            style::small(ui, color, &format!("{}: {key}", pane.name()));
        }
        ui.separator();
        values(ui, inspections);
    });
}

fn magnifier(ui: &mut Ui, panes: &Panes, pixels: Rect, zoom: f32) {
    // A whole number of the window's pixels, so that the magnified ones are all the same size.
    let zoom = (zoom * ui.pixels_per_point()).floor() / ui.pixels_per_point();
    let (rect, _) = ui.allocate_exact_size(pixels.size() * zoom, Sense::hover());
    ui.painter().rect_filled(rect, 0.0, Color32::BLACK);
    ui.painter().extend(picture_meshes(panes, pixels, rect).map(Into::into));
    for side in [1, PATCH_SIDE] {
        let square = Rect::from_center_size(rect.center(), Vec2::splat(side as f32 * zoom));
        ui.painter().rect_stroke(square, 0.0, (1.0, Color32::BLACK), StrokeKind::Outside);
        ui.painter().rect_stroke(square, 0.0, (1.0, Color32::WHITE), StrokeKind::Inside);
    }
}

/// A value that differs between the sides gets a line for each, in that side's colour.
fn values(ui: &mut Ui, inspections: &[Inspection]) {
    let sides: Vec<_> = inspections.iter().map(|it| labels::pixel_values(it, true)).collect();
    Grid::new("values").spacing([10.0, 1.0]).min_row_height(15.0).show(ui, |ui| {
        for &(name, _) in sides.iter().max_by_key(|rows| rows.len()).into_iter().flatten() {
            let found = sides.iter().map(|rows| rows.iter().find(|row| row.0 == name));
            let mut values: Vec<&str> = found.map(|row| row.map_or("none", |row| &row.1)).collect();
            values.dedup();
            for (side, &value) in values.iter().enumerate() {
                ui.colored_label(style::DIM, if side == 0 { name } else { "" });
                let color =
                    if values.len() > 1 { SIDE_COLORS[side][0] } else { ui.visuals().text_color() };
                ui.label(RichText::new(value).monospace().color(color));
                ui.end_row();
            }
        }
    });
}

/// The depths themselves differ only in their last digits, so each is shown less the middle one, in
/// units of the power of ten whose exponent this returns. Each side colours its share of a tap.
fn depths(ui: &mut Ui, cx: &UiContext, inspection: &Inspection) -> f64 {
    let (panes, canvas) = (&cx.state.panes, cx.presenter.renderers[0].picture.size.into());
    let sky = panes.sides[panes.side_at(inspection.pixel[0])].camera.depth.sky();
    let difference = |depth: f32| f64::from(depth) - f64::from(inspection.stored_depth);
    let surfaces = inspection.depths.iter().map(|it| it.1).filter(|&depth| depth != sky);
    let least = surfaces.map(|it| difference(it).abs()).filter(|&it| it > 0.0).fold(1.0, f64::min);
    let exponent = least.log10().floor();
    let is_read = |config: &RendererConfig, offset: IVec2| match config.normals {
        _ if inspection.surface.is_none() || config.mistake.is_some() => false,
        Normals::BuiltIn(it) => taps::reads(it, inspection.pixel.into(), canvas, offset),
        _ => false,
    };

    let cell = vec2(ui.available_width() / PATCH_SIDE as f32, 20.0);
    let (grid, _) = ui.allocate_exact_size(cell * PATCH_SIDE as f32, Sense::hover());
    let (painter, font) = (ui.painter(), FontId::monospace(11.0));
    let middle = Rect::from_center_size(grid.center(), cell).shrink(1.0);
    for &(offset, depth) in &inspection.depths {
        let rect = middle.translate(cell * vec2(offset.x as f32, offset.y as f32));
        painter.rect_filled(rect, 0.0, Color32::from_white_alpha(10));
        let share = vec2(rect.width() / panes.sides.len() as f32, rect.height());
        for (side, _) in panes.configs().enumerate().filter(|it| is_read(it.1, offset)) {
            let corner = rect.min + vec2(share.x * side as f32, 0.0);
            painter.rect_filled(Rect::from_min_size(corner, share), 0.0, SIDE_COLORS[side][1]);
        }
        let scaled = difference(depth) / 10_f64.powf(exponent);
        let text = if depth == sky { "sky".to_owned() } else { figure(scaled) };
        painter.text(rect.center(), Align2::CENTER_CENTER, text, font.clone(), Color32::WHITE);
    }
    painter.rect_stroke(middle, 0.0, (1.0, Color32::WHITE), StrokeKind::Inside);
    exponent
}

fn taps_in_words(config: &RendererConfig, inspection: &Inspection) -> &'static str {
    match config.normals.row().filter(|_| config.mistake.is_none()).map(|row| row.taps) {
        _ if inspection.surface.is_none() => "the sky has no normal to estimate",
        None if config.normals == Normals::Truth => "it reads no depth",
        None => "the taps of this code are not known",
        Some(_) if config.smooth.is_some() => "its taps, before smoothing",
        Some(taps) if u32::from(taps.reach()) > PATCH_RADIUS => "its taps go on past this grid",
        Some(_) => "its taps are in this colour",
    }
}
