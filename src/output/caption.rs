//! Labels, the split and the legend, drawn into a picture that goes to a file.

use ab_glyph::{Font, FontRef, PxScaleFont, ScaleFont, point};
use glam::{IVec2, Vec3, ivec2};
use image::RgbaImage;

use crate::analysis::{HEAT_SCALE, heat_color};

const WHITE: [u8; 3] = [255; 3];

/// Lines of text on a dark card, in a top corner. They shrink until they fit half the picture.
fn label(picture: &mut RgbaImage, is_right: bool, lines: &[String]) {
    let width = picture.width() as f32;
    let widest = lines.iter().map(|line| text_width(line, 1.0)).fold(0.0, f32::max);
    let height = text_height(picture).min(width / 2.0 / (widest + 2.0));
    let card = Vec3::new(widest + 1.0, lines.len() as f32 + 0.6, 0.5) * height;
    let (card, margin) = (card.truncate().as_ivec2(), card.z as i32);
    let left = if is_right { width as i32 - margin - card.x } else { margin };
    fill(picture, ivec2(left, margin), card, [0; 3], 0.7);
    for (row, line) in lines.iter().enumerate() {
        let top = margin + ((row as f32 + 0.3) * height) as i32;
        text(picture, ivec2(left + margin, top), height, line);
    }
}

/// Takes the columns from `split` on from `right`, draws a line there, and labels both sides.
pub fn join(left: &mut RgbaImage, right: &RgbaImage, split: u32, labels: &[Vec<String>]) {
    for (x, y, pixel) in left.enumerate_pixels_mut().filter(|pixel| pixel.0 >= split) {
        *pixel = *right.get_pixel(x, y);
    }
    fill(left, ivec2(split as i32 - 1, 0), ivec2(2, left.height() as i32), WHITE, 1.0);
    for (side, lines) in labels.iter().enumerate() {
        label(left, side == 1, lines);
    }
}

/// The error view's scale, at the bottom left.
pub fn legend(picture: &mut RgbaImage, suffix: &str) {
    let height = text_height(picture).min(picture.width() as f32 / 26.0);
    let (unit, gaps) = (height as i32, HEAT_SCALE.len() as i32 - 1);
    let corner = ivec2(unit / 2, picture.height() as i32 - 7 * unit / 2);
    let (bar, length) = (corner + ivec2(2 * unit, unit / 2), 4 * unit * gaps);
    fill(picture, corner, ivec2(length + 4 * unit, 3 * unit), [0; 3], 0.7);
    for x in 0..length {
        fill(picture, bar + ivec2(x, 0), ivec2(1, unit), heat_color(x as f32 / length as f32), 1.0);
    }
    for (stop, (value, _)) in (0..).zip(HEAT_SCALE) {
        let words = format!("{value}{suffix}");
        let x = stop * length / gaps - text_width(&words, height) as i32 / 2;
        text(picture, bar + ivec2(x, unit + unit / 5), height, &words);
    }
}

/// White words around a point.
pub fn centred(picture: &mut RgbaImage, centre: IVec2, height: f32, words: &str) {
    let size = ivec2(text_width(words, height) as i32, height as i32);
    text(picture, centre - size / 2, height, words);
}

fn font(height: f32) -> PxScaleFont<FontRef<'static>> {
    let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT);
    font.expect("the font is egui's own").into_scaled(height)
}

fn text_height(picture: &RgbaImage) -> f32 {
    (picture.height() as f32 / 34.0).max(13.0)
}

fn text_width(words: &str, height: f32) -> f32 {
    let font = font(height);
    words.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum()
}

fn text(picture: &mut RgbaImage, corner: IVec2, height: f32, words: &str) {
    let font = font(height);
    let mut pen = point(corner.x as f32, corner.y as f32 + font.ascent());
    for id in words.chars().map(|letter| font.glyph_id(letter)) {
        if let Some(outline) = font.outline_glyph(id.with_scale_and_position(height, pen)) {
            let origin = ivec2(outline.px_bounds().min.x as i32, outline.px_bounds().min.y as i32);
            outline.draw(|x, y, cover| {
                blend(picture, origin + ivec2(x as i32, y as i32), WHITE, cover.sqrt())
            });
        }
        pen.x += font.h_advance(id);
    }
}

fn fill(picture: &mut RgbaImage, corner: IVec2, size: IVec2, color: [u8; 3], opacity: f32) {
    for y in 0..size.y {
        (0..size.x).for_each(|x| blend(picture, corner + ivec2(x, y), color, opacity));
    }
}

fn blend(picture: &mut RgbaImage, at: IVec2, color: [u8; 3], opacity: f32) {
    let Some(pixel) = picture.get_pixel_mut_checked(at.x as u32, at.y as u32) else { return };
    for (old, new) in pixel.0.iter_mut().zip(color) {
        *old =
            (f32::from(*old) + (f32::from(new) - f32::from(*old)) * opacity.min(1.0)).round() as u8;
    }
}
