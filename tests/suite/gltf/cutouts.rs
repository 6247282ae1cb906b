//! Alpha-masked materials, as they are drawn.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, RgbaImage};
use serde_json::json;

use super::{assert_refused, draw, load};
use crate::support::command::has_local_read;
use crate::support::model::{F32, Model, U8};

/// By rows from the top. No turn or mirror maps it to itself.
const ALPHA: [[u8; 4]; 4] =
    [[255, 0, 0, 0], [255, 255, 100, 0], [0, 200, 255, 255], [0, 0, 100, 255]];
const TEXTURE: &str = "/materials/0/pbrMetallicRoughness/baseColorTexture";
/// Eight pixels across the unit square.
const HEAD_ON: &str = "--ortho 1 --eye 0.5,0.5,5 --target 0.5,0.5,0 --size 8x8";
const CORNER_UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]];

fn mask() -> DynamicImage {
    RgbaImage::from_fn(4, 4, |x, y| [9, 9, 9, ALPHA[y as usize][x as usize]].into()).into()
}

fn alpha(u: f64, v: f64) -> f64 {
    f64::from(ALPHA[(v * 4.0) as usize][(u * 4.0) as usize]) / 255.0
}

/// The unit square at z = 0, cut by `image`, and a solid one behind it at z = -1.
fn fence_of(image: DynamicImage, format: ImageFormat) -> Model {
    let square = [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 0.]];
    let mut model = Model::new(&square).indexed(&[0u8, 1, 2, 2, 1, 3], U8);
    let solid = json!({"primitives": [model.primitive()]});
    model.attribute("TEXCOORD_0", &CORNER_UVS, F32, "VEC2");
    let mut encoded = Cursor::new(vec![]);
    image.write_to(&mut encoded, format).unwrap();
    let view = model.view(encoded.get_ref());
    model
        .with("/images/0/bufferView", view)
        .with("/samplers/0/magFilter", 9728)
        .with("/textures/0", json!({"source": 0, "sampler": 0}))
        .with("/materials/0/alphaMode", "MASK")
        .with(TEXTURE, json!({"index": 0}))
        .with("/meshes/0/primitives/0/material", 0)
        .with("/meshes/1", solid)
        .with("/nodes/1", json!({"mesh": 1, "translation": [0, 0, -1]}))
        .with("/scenes/0/nodes/1", 1)
}

pub fn fence() -> Model {
    fence_of(mask(), ImageFormat::Png)
}

/// `is_kept` is given u and v as `CORNER_UVS` has them.
#[track_caller]
fn assert_cut(model: &Model, flags: &str, is_kept: impl Fn(f64, f64) -> bool) {
    let (frame, _) = draw(model, &format!("{HEAD_ON} {flags}"));
    for pixel in frame.pixels() {
        let [u, v] = pixel.map(|at| (f64::from(at) + 0.5) / 8.0);
        let expected = if is_kept(u, v) { 0.0 } else { -1.0 };
        assert!(!frame.is_sky(pixel), "{flags}: {pixel:?}");
        assert!((frame.position(pixel).z - expected).abs() < 1e-4, "{flags}: {pixel:?}");
    }
}

#[test]
fn every_path_and_the_truth_cut_the_same_holes() {
    let local_read = has_local_read().then_some("--path local-read");
    let others = [
        "",
        "--path subpass",
        "--normals truth",
        "--normals multisample",
        "--samples 4 --normals truth",
    ];
    for flags in others.into_iter().chain(local_read) {
        assert_cut(&fence(), flags, |u, v| alpha(u, v) >= 0.5);
    }
}

#[test]
fn with_four_samples_the_cut_is_made_at_each_sample() {
    // The edge at u = 0.43 passes between sample 0 of the fourth column and that column's centre.
    let mut model = fence().with(TEXTURE, json!(null)).with("/materials/0/alphaCutoff", 0.43);
    model.attribute("COLOR_0", &CORNER_UVS.map(|[u, _]| [1.0, 1.0, 1.0, u]), F32, "VEC4");
    assert_cut(&model, "", |u, _| u >= 0.43);
    for flags in ["--samples 4", "--samples 4 --path subpass", "--samples 4 --normals truth"] {
        assert_cut(&model, flags, |u, _| u - 0.125 / 8.0 >= 0.43);
    }
}

#[test]
fn alpha_is_the_product_of_texture_factor_and_vertex() {
    let mut model = fence()
        .with("/materials/0/alphaCutoff", 0.3)
        .with("/materials/0/pbrMetallicRoughness/baseColorFactor", json!([1, 1, 1, 0.7]));
    model.attribute("COLOR_0", &CORNER_UVS.map(|[_, v]| [1.0, 1.0, 1.0, v]), F32, "VEC4");
    assert_cut(&model, "", |u, v| alpha(u, v) * 0.7 * v >= 0.3);
}

#[test]
fn texture_coordinates_are_chosen_moved_and_wrapped() {
    let transform = format!("{TEXTURE}/extensions/KHR_texture_transform");
    // The extension's own example: the lower left quarter, turned.
    let turned = json!({"offset": [0, 1], "rotation": 90f64.to_radians(), "scale": [0.5, 0.5]});
    assert_cut(&fence().with(&transform, turned), "", |u, v| alpha(v / 2.0, 1.0 - u / 2.0) >= 0.5);

    let mut twice = fence().with(&format!("{TEXTURE}/texCoord"), 1);
    twice.attribute("TEXCOORD_1", &CORNER_UVS.map(|[u, v]| [2.0 * u, 2.0 * v]), F32, "VEC2");
    assert_cut(&twice, "", |u, v| alpha((2.0 * u).fract(), (2.0 * v).fract()) >= 0.5);
    let mirrored_and_clamped =
        twice.with("/samplers/0/wrapS", 33648).with("/samplers/0/wrapT", 33071);
    let wrapped = |u: f64, v: f64| alpha(1.0 - (2.0 * u - 1.0).abs(), (2.0 * v).min(0.99)) >= 0.5;
    assert_cut(&mirrored_and_clamped, "--normals truth", wrapped);
}

#[test]
fn every_kind_of_image_with_alpha() {
    let webp = json!({"sampler": 0, "extensions": {"EXT_texture_webp": {"source": 0}}});
    for model in [
        fence_of(mask().into_luma_alpha8().into(), ImageFormat::Png),
        fence_of(mask().into_rgba16().into(), ImageFormat::Png),
        fence_of(mask(), ImageFormat::WebP).with("/textures/0", webp),
    ] {
        assert_cut(&model, "", |u, v| alpha(u, v) >= 0.5);
    }
}

#[test]
fn what_is_blended_or_has_no_mask_is_solid() {
    assert_cut(&fence().with("/materials/0/alphaMode", "BLEND"), "", |_, _| true);
    assert_cut(&fence_of(mask().into_rgb8().into(), ImageFormat::Jpeg), "", |_, _| true);
}

#[test]
fn a_mask_that_cannot_be_read_is_refused_by_name() {
    let ktx2 = json!({"extensions": {"KHR_texture_basisu": {"source": 0}}});
    for (model, cause) in [
        (fence().with("/images/0", json!({"uri": "gone.png"})), "gone.png"),
        (fence().with("/images/0/bufferView", 0), "material 0 by its texture: image 0"),
        (fence().with("/textures/0", ktx2), "without KTX2"),
        (fence().with("/textures/0/source", 3), "image 3 is out of range"),
        (fence().with("/textures/0/sampler", 3), "sampler 3 is out of range"),
    ] {
        assert_refused(load(&model), cause);
        assert!(load(&model.with("/materials/0/alphaMode", "OPAQUE")).is_ok());
    }
}
