//! The effects, by the pixels that `render` writes.

mod anchoring;
mod ao;
mod everywhere;
mod fake_perspective;
mod lit;
mod outline;
mod projector;
mod ripples;
mod set;
mod water;
mod xray;

use image::RgbImage;

fn pixels(picture: &RgbImage) -> impl Iterator<Item = ([u32; 2], [u8; 3])> + Clone {
    picture.enumerate_pixels().map(|(x, y, color)| ([x, y], color.0))
}

fn at(picture: &RgbImage, [x, y]: [u32; 2]) -> [u8; 3] {
    picture.get_pixel(x, y).0
}

/// The largest difference in a channel.
fn gap(a: [u8; 3], b: [u8; 3]) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
}

/// The share of pixels that differ by more than three levels.
fn share_changed(a: &RgbImage, b: &RgbImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let changed = pixels(a).filter(|&(pixel, color)| gap(color, at(b, pixel)) > 3);
    changed.count() as f64 / f64::from(a.width() * a.height())
}

fn deviation(values: impl Iterator<Item = u8>) -> f64 {
    let values: Vec<f64> = values.map(f64::from).collect();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64).sqrt()
}
