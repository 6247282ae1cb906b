//! Where the picture lies in the window: a scene's fills it, and a depth image is fitted into it.

use egui::epaint::Primitive;
use egui::{ClippedPrimitive, Color32, Mesh, Pos2, Rect, TextureId, Vec2, vec2};

use crate::renderer::Panes;
use crate::viewer::state::ViewerState;

#[derive(Clone, Copy)]
pub struct Placement {
    corner: Pos2,
    /// How many of egui's points a pixel of the picture spans.
    pub points_per_pixel: f32,
    size: Vec2,
}

impl Placement {
    pub fn new(state: &ViewerState, pixels_per_point: f32) -> Self {
        let [size, window] =
            [state.panes.size, state.window_size].map(|[x, y]| vec2(x as f32, y as f32));
        let zoom = (window / size).min_elem();
        let corner = (((window - size * zoom) / 2.0).floor() / pixels_per_point).to_pos2();
        Self { corner, points_per_pixel: zoom / pixels_per_point, size }
    }

    pub fn rect(&self) -> Rect {
        Rect::from_min_size(self.corner, self.size * self.points_per_pixel)
    }

    /// `pixels` is measured from the picture's top left corner.
    pub fn point(&self, pixels: Vec2) -> Pos2 {
        self.corner + pixels * self.points_per_pixel
    }

    pub fn pixels(&self, point: Pos2) -> Vec2 {
        (point - self.corner) / self.points_per_pixel
    }

    /// The pixel under the pointer, if it is over the picture.
    pub fn pixel(&self, pointer: Pos2) -> Option<[u32; 2]> {
        // The pointer lies on a pixel's corner, and converting to points and back may fall short.
        let at = (self.pixels(pointer) + Vec2::splat(0.01)).floor();
        (at.min_elem() >= 0.0 && (self.size - at).min_elem() > 0.0)
            .then_some([at.x as u32, at.y as u32])
    }

    /// The picture, or its two sides.
    pub fn meshes(&self, panes: &Panes) -> Vec<ClippedPrimitive> {
        let whole = Rect::from_min_size(Pos2::ZERO, self.size);
        let clipped =
            |mesh| ClippedPrimitive { clip_rect: self.rect(), primitive: Primitive::Mesh(mesh) };
        picture_meshes(panes, whole, self.rect()).map(clipped).collect()
    }
}

/// Meshes that put `pixels` of the picture on `points`, less what is off the picture.
pub fn picture_meshes(panes: &Panes, pixels: Rect, points: Rect) -> impl Iterator<Item = Mesh> {
    let [width, height] = panes.size.map(|side| side as f32);
    let split = panes.split_column().map_or(width, |column| column as f32);
    let transform = egui::emath::RectTransform::from_to(pixels, points);
    (0..).zip([0.0..=split, split..=width]).filter_map(move |(side, columns)| {
        let part = pixels.intersect(Rect::from_x_y_ranges(columns, 0.0..=height));
        let mut mesh = Mesh::with_texture(TextureId::User(side));
        mesh.add_rect_with_uv(transform.transform_rect(part), part, Color32::WHITE);
        part.is_positive().then_some(mesh)
    })
}
