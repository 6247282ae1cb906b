//! The picture that the projector lays on the scene: the user's file, or a test card.

use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ash::vk;
use glam::{IVec2, Vec2, Vec3, Vec4, ivec2, vec2, vec3};
use image::{DynamicImage, ImageDecoder, ImageReader, Rgba, RgbaImage};

use crate::gpu::{Gpu, Image, ImageDesc};
use crate::input;
use crate::output::caption;

const MAX_SIDE: u32 = 8192;
const CARD_SIDE: u32 = 1024;

/// Without a file, it is the test card.
pub fn upload(gpu: &Arc<Gpu>, path: Option<&Path>) -> Result<Image> {
    let picture = match path {
        Some(path) => read(path).with_context(|| {
            format!("cannot read the texture {} (give a PNG, JPEG or WebP file)", path.display())
        })?,
        None => test_card(),
    };
    let (size, usage) = (picture.dimensions().into(), vk::ImageUsageFlags::SAMPLED);
    let desc = ImageDesc::new("texture", vk::Format::R8G8B8A8_SRGB, size, usage);
    let mip_levels = size[0].max(size[1]).ilog2() + 1;
    Image::upload(gpu, ImageDesc { mip_levels, ..desc }, &mip_chain(&picture, mip_levels))
}

/// The largest level first. It is sRGB, with premultiplied alpha so that filtering leaves no fringes.
fn mip_chain(picture: &RgbaImage, mip_levels: u32) -> Vec<[u8; 4]> {
    let linear: [f32; 256] = std::array::from_fn(|byte| linear_from_srgb(byte as f32 / 255.0));
    let decode = |[r, g, b, a]: [u8; 4]| {
        Vec3::from([r, g, b].map(|byte| linear[usize::from(byte)])).extend(f32::from(a) / 255.0)
    };
    let encode = |color: Vec4| {
        let bytes = color.truncate().map(srgb_from_linear).extend(color.w) * 255.0;
        bytes.round().as_u8vec4().to_array()
    };
    let premultiplied = |&Rgba(texel): &Rgba<u8>| match texel[3] {
        u8::MAX => texel,
        alpha => encode(decode(texel).with_w(1.0) * (f32::from(alpha) / 255.0)),
    };
    let mut texels: Vec<[u8; 4]> = picture.pixels().map(premultiplied).collect();

    let (mut width, mut height) = (picture.width() as usize, picture.height() as usize);
    for _ in 1..mip_levels {
        let first = texels.len() - width * height;
        let (columns, rows) = ((width / 2).max(1), (height / 2).max(1));
        for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
            // Where a side is odd, one box along it is three texels wide.
            let xs = x * width / columns..(x + 1) * width / columns;
            let ys = y * height / rows..(y + 1) * height / rows;
            let count = (xs.len() * ys.len()) as f32;
            let boxed = ys.flat_map(|y| &texels[first + y * width..][xs.clone()]);
            let sum: Vec4 = boxed.map(|&texel| decode(texel)).sum();
            texels.push(encode(sum / count));
        }
        (width, height) = (columns, rows);
    }
    texels
}

fn read(path: &Path) -> Result<RgbaImage> {
    let reader = ImageReader::new(BufReader::new(input::open(path)?.0));
    let mut decoder = reader.with_guessed_format()?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    ensure!(
        width.max(height) <= MAX_SIDE,
        "it is {width}x{height}; scale it down to at most {MAX_SIDE} a side"
    );
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}

fn linear_from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn srgb_from_linear(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

/// A colour for each quadrant, an arrow to the top, and words: no mirror or turn can go unseen.
fn test_card() -> RgbaImage {
    const QUADRANTS: [Vec3; 4] =
        [vec3(214., 58., 52.), vec3(236., 164., 28.), vec3(32., 98., 196.), vec3(16., 150., 116.)];
    const INK: Vec3 = vec3(22.0, 28.0, 48.0);
    let side = CARD_SIDE as f32;
    let mut card = RgbaImage::from_fn(CARD_SIDE, CARD_SIDE, |x, y| {
        let point = (vec2(x as f32, y as f32) + 0.5) / side * 2.0 - 1.0;
        let within = |distance: f32| (0.5 - distance * side / 2.0).clamp(0.0, 1.0);
        let quadrant = QUADRANTS[usize::from(point.x > 0.0) + 2 * usize::from(point.y > 0.0)];
        let is_light = (x / (CARD_SIDE / 16) + y / (CARD_SIDE / 16)).is_multiple_of(2);
        let ring = |radius: f32, width: f32| (point.length() - radius).abs() - width;
        let banner = ((point - vec2(0.0, 0.42)).abs() - vec2(0.56, 0.13)).max_element();
        let head = (point.y + 0.5).max((point.x.abs() - point.y - 0.7) * 0.7);
        let shaft = ((point - vec2(0.0, -0.38)).abs() - vec2(0.06, 0.14)).max_element();
        let color = (quadrant.lerp(Vec3::splat(255.0), if is_light { 0.2 } else { 0.0 }))
            .lerp(INK, within(banner.min(ring(0.85, 0.1))))
            .lerp(Vec3::splat(255.0), within(head.min(shaft).min(ring(0.95, 0.008))))
            .lerp(Vec3::splat(255.0), within(0.985 - point.abs().max_element()));
        Rgba(color.extend(255.0).as_u8vec4().to_array())
    });
    let marks = [
        ("unproject", vec2(0.0, 0.41), 0.135),
        ("-Z", vec2(0.0, -0.85), 0.085),
        ("+Z", vec2(0.0, 0.85), 0.085),
        ("-X", vec2(-0.85, 0.0), 0.085),
        ("+X", vec2(0.85, 0.0), 0.085),
    ];
    for (words, centre, height) in marks {
        let centre: IVec2 = ((centre + Vec2::ONE) / 2.0 * side).as_ivec2();
        // The font is light, so it is struck several times.
        for offset in (-2..=2).flat_map(|x| (-2..=2).map(move |y| ivec2(x, y))) {
            caption::centred(&mut card, centre + offset, height * side, words);
        }
    }
    card
}
