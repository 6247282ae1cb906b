//! The overlay's look.

use egui::{
    Align, Area, Color32, Context, CornerRadius, FontId, Frame, Id, Layout, Rect, RichText,
    ScrollArea, Shadow, Stroke, TextStyle, Theme, Ui, vec2,
};

/// Between cards, and from a card to the window's edge.
pub const MARGIN: f32 = 10.0;
/// From a card's edge to what it holds.
pub const PADDING: f32 = 9.0;
pub const ACCENT: Color32 = Color32::from_rgb(110, 185, 255);
pub const GOOD: Color32 = Color32::from_rgb(130, 220, 150);
pub const BAD: Color32 = Color32::from_rgb(255, 135, 120);
pub const DIM: Color32 = Color32::from_gray(160);

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(16.0));
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.5));
        style.spacing.item_spacing = vec2(3.0, 4.0);
        style.spacing.button_padding = vec2(5.0, 1.5);
        style.spacing.scroll.dormant_handle_opacity = 0.5;
        style.spacing.scroll.floating_allocated_width = 8.0;
        style.spacing.indent = 16.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.25;
        let visuals = &mut style.visuals;
        visuals.window_fill = Color32::from_rgb(24, 26, 31);
        visuals.window_stroke = Stroke::new(1.0, Color32::from_white_alpha(24));
        visuals.window_corner_radius = CornerRadius::same(6);
        (visuals.window_shadow, visuals.popup_shadow) = (Shadow::NONE, Shadow::NONE);
        visuals.selection.bg_fill = Color32::from_rgb(38, 105, 175);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(220);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(220);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(47, 51, 60);
        visuals.indent_has_left_vline = false;
    });
}

/// Where a card goes. Fading in would take seconds on a slow device.
pub fn area(name: impl std::hash::Hash + std::fmt::Debug) -> Area {
    Area::new(Id::new(name)).fade_in(false).movable(false)
}

/// Gives the room that it takes.
pub fn card(ui: &Ui, area: Area, contents: impl FnOnce(&mut Ui)) -> Rect {
    let frame = Frame::window(ui.style());
    let frame = frame.inner_margin(PADDING - frame.stroke.width);
    area.show(ui, |ui| frame.show(ui, contents)).response.rect
}

/// A card that scrolls where the window is too low for it.
pub fn tall_card(ui: &Ui, area: Area, contents: impl FnOnce(&mut Ui)) {
    let height = ui.content_rect().height() - 2.0 * (MARGIN + PADDING);
    card(ui, area, |ui| scrolling(ui, height, contents));
}

pub fn scrolling(ui: &mut Ui, max_height: f32, contents: impl FnOnce(&mut Ui)) {
    // egui panics at a click on a scroll bar that is shorter than its handle.
    let height = max_height.max(2.0 * ui.spacing().scroll.handle_min_length);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents);
}

pub fn at_right(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::right_to_left(Align::Center), contents);
}

pub fn small(ui: &mut Ui, color: Color32, text: &str) {
    ui.label(RichText::new(text).small().color(color));
}

/// A name at the left, and widgets that wrap beside it.
pub fn labelled(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let size = vec2(58.0, 18.0);
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(size.x);
            ui.colored_label(DIM, name);
        });
        ui.vertical(|ui| ui.horizontal_wrapped(contents));
    });
}
