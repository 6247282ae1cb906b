//! What the sample and its recipes show under Xvfb, against analytic geometry.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use glam::{DVec2, DVec3, U8Vec3, dvec2};
use image::RgbImage;

use super::build::{edited, recipe, replace, sample};
use super::truth::{Hit, SHAPES, cast};
use super::views::{DECAL_VIEWS, NORMALS, SKY, VIEWS, View, decal_opacity, srgb_from_linear};
use crate::support::command::has_local_read;
use crate::support::{median, percentile};
use crate::window::viewer::Viewer;

const SECONDS: f64 = 28.0;
/// Both the last column and the last row cut through the scene.
const ODD_SIZE: [u32; 2] = [401, 481];
const CENTRE: &[DVec2] = &[dvec2(0.5, 0.5)];
/// From the specification's table "Standard Sample Locations".
const FOUR_SAMPLES: &[DVec2] =
    &[dvec2(0.375, 0.125), dvec2(0.875, 0.375), dvec2(0.125, 0.625), dvec2(0.625, 0.875)];

fn start(mut command: Command) -> Viewer {
    command.args(["--time", &SECONDS.to_string()]);
    Viewer::start(command)
}

/// The title changes every 30 frames, so after two changes the screen has caught up with all input.
fn settled(viewer: &mut Viewer) -> RgbImage {
    for _ in 0..2 {
        let old = viewer.desktop.title(viewer.window);
        viewer.until("new times", |it| (it.desktop.title(it.window) != old).then_some(()));
    }
    viewer.screen()
}

fn resized(viewer: &mut Viewer, size: [u32; 2]) -> RgbImage {
    viewer.desktop.resize(viewer.window, size);
    settled(viewer)
}

/// The three views at an odd size, from a run in which the layer had nothing to say.
fn photograph(command: Command) -> [RgbImage; 3] {
    let mut viewer = start(command);
    let mut shown = resized(&mut viewer, ODD_SIZE);
    let pictures = [(); 3].map(|()| {
        viewer.input("key space");
        let next = viewer.until("the next view", |it| Some(it.screen()).filter(|it| *it != shown));
        std::mem::replace(&mut shown, next)
    });
    assert!(shown == pictures[0], "the views go round, and --time holds the scene still");
    assert!(!viewer.quit().stderr.contains("not installed"));
    pictures
}

struct Pixel {
    at: [u32; 2],
    /// What lies at its centre.
    hit: Option<Hit>,
    /// Whether its quad, whichever that is, lies on one flat face or on the sky.
    is_inside: bool,
    error: f64,
}

fn compare(picture: &RgbImage, view: &View, samples: &[DVec2]) -> Vec<Pixel> {
    let cast = |point: DVec2| cast(SECONDS, picture.dimensions().into(), point);
    let shade = |point: DVec2| cast(point).map_or(SKY, |hit| (view.shade)(&hit, SECONDS));
    let face = |point: DVec2| cast(point).map(|hit| (hit.shape, hit.normal));
    let pixels = picture.enumerate_pixels().map(|(x, y, pixel)| {
        let corner = dvec2(x.into(), y.into());
        let centre = corner + 0.5;
        let sum: DVec3 = samples.iter().map(|sample| shade(corner + sample)).sum();
        let expected = srgb_from_linear(sum / samples.len() as f64);
        let error = (view.error)(U8Vec3::from(pixel.0).as_dvec3() / 255.0, expected);
        let own = face(centre);
        let mut round = (0..9).map(|index| dvec2((index % 3).into(), (index / 3).into()) - 1.0);
        let is_inside = round.all(|offset| face(centre + 1.5 * offset) == own);
        Pixel { at: [x, y], hit: cast(centre), is_inside, error }
    });
    pixels.collect()
}

#[track_caller]
fn assert_close(what: &str, view: &View, pixels: &[Pixel], is_chosen: impl Fn(&Hit) -> bool) {
    let chosen = pixels.iter().filter(|pixel| pixel.hit.as_ref().is_some_and(&is_chosen));
    let errors = Vec::from_iter(chosen.map(|pixel| pixel.error));
    let (count, most, median) = (errors.len(), percentile(errors.clone(), 85), median(errors));
    let line = format!("{}: {what}: median {median:.2}, 85th percentile {most:.2}", view.name);
    println!("{line}, of {count}");
    assert!(count > 1000 && median < view.limit && most < 3.0 * view.limit, "{line}, of {count}");
}

fn assert_each_shape_is_close(pictures: &[RgbImage; 3], views: &[View; 3], samples: &[DVec2]) {
    for (picture, view) in pictures.iter().zip(views) {
        let pixels = compare(picture, view, samples);
        for shape in SHAPES {
            assert_close(shape, view, &pixels, |hit| hit.shape == shape);
        }
    }
}

/// Every single one, up to the last column and row.
fn assert_normals_are_right_but_at_edges(picture: &RgbImage, samples: &[DVec2]) {
    for Pixel { at, is_inside, error, .. } in compare(picture, &NORMALS, samples) {
        let size = picture.dimensions();
        assert!(!is_inside || error < NORMALS.limit, "{error} degrees at {at:?} of {size:?}");
    }
}

/// Checks a program that has the base's views, and counts the normals that make its outlines.
fn check(name: &str, pictures: &[RgbImage; 3], samples: &[DVec2]) -> usize {
    assert_each_shape_is_close(pictures, &VIEWS, samples);
    assert_normals_are_right_but_at_edges(&pictures[0], samples);
    let pixels = compare(&pictures[0], &NORMALS, samples);
    let outlines = pixels.iter().filter(|pixel| pixel.error > 10.0).count();
    println!("{name}: {outlines} normals are over 10 degrees off");
    outlines
}

static BASE: LazyLock<[RgbImage; 3]> = LazyLock::new(|| photograph(sample("")));
static BASE_OUTLINES: LazyLock<usize> = LazyLock::new(|| check("the base", &BASE, CENTRE));

#[test]
fn each_view_of_each_shape_matches_analytic_geometry() {
    // The quad's outlines are there, for the recipes to remove.
    assert!(*BASE_OUTLINES > 500);
}

#[test]
fn at_even_odd_and_tiny_sizes_every_pixel_away_from_an_edge_is_right() {
    let mut viewer = start(sample(""));
    // The narrow windows are cut through the scene, so their last column lies on it.
    for size in [[200, 150], [1, 1], [2, 2], [3, 3], [1, 40], [40, 1], [60, 151], [61, 300]] {
        let picture = resized(&mut viewer, size);
        assert_normals_are_right_but_at_edges(&picture, CENTRE);
        let sky = (srgb_from_linear(SKY) * 255.0).as_u8vec3();
        let mut wrong_side = 0;
        for (x, y, pixel) in picture.enumerate_pixels() {
            let color = U8Vec3::from(pixel.0);
            let is_sky = color.chebyshev_distance(sky) <= 1;
            let is_unit = ((color.as_dvec3() / 127.5 - 1.0).length() - 1.0).abs() < 0.02;
            assert!(is_sky || is_unit, "{size:?}: {pixel:?} at {x}, {y}");
            let hit = cast(SECONDS, size, dvec2(x.into(), y.into()) + 0.5);
            wrong_side += u32::from(hit.is_some() == is_sky);
        }
        // A pixel's centre can lie on a silhouette, to within the rasteriser's precision.
        assert!(wrong_side <= size[0] * size[1] / 2000, "{size:?}: {wrong_side} pixels");
    }

    // As a hand does it: faster than frames are drawn. Then it is hidden and shown again.
    let before = viewer.screen();
    (0..100).for_each(|step| viewer.desktop.resize(viewer.window, [160 - step, 201 + step]));
    let window = viewer.window;
    viewer.input(&format!("windowunmap --sync {window} windowmap --sync {window}"));
    viewer.input(&format!("windowfocus --sync {window}"));
    assert!(settled(&mut viewer) == before);
    viewer.quit();
}

#[test]
fn without_a_time_the_scene_turns() {
    let mut viewer = Viewer::start(sample(""));
    let first = viewer.screen();
    viewer.until("another picture", |it| (it.screen() != first).then_some(()));
    viewer.quit();
}

#[test]
fn decal_blends_its_rings_and_its_fog_over_the_lit_scene() {
    let pictures = photograph(recipe("decal"));
    assert_each_shape_is_close(&pictures, &DECAL_VIEWS, CENTRE);
    // The rings are too few of any shape's pixels to move its median.
    for (picture, view) in pictures.iter().zip(&DECAL_VIEWS) {
        let pixels = compare(picture, view, CENTRE);
        assert_close("rings", view, &pixels, |hit| decal_opacity(hit, SECONDS) > 0.0);
    }
}

#[test]
fn sampled_has_no_outlines() {
    let outlines = check("sampled", &photograph(recipe("sampled")), CENTRE);
    assert!(outlines < *BASE_OUTLINES / 20);
}

#[test]
fn multisample_shows_the_mean_of_four_samples() {
    let outlines = check("multisample", &photograph(recipe("multisample")), FOUR_SAMPLES);
    // The README says that it removes most of them.
    assert!(outlines < *BASE_OUTLINES / 2);
}

/// Without local read it refuses, which the test of `scripts/sample` checks.
#[test]
fn local_read_builds_and_where_a_driver_has_it_shows_the_same_pixels() {
    let command = recipe("local-read");
    if has_local_read() {
        assert!(photograph(command) == *BASE);
    }
}

#[test]
fn subgroup_drops_in_as_the_docs_say_and_thins_the_outlines() {
    let command = edited(|folder| {
        let estimator = "shaders/glsl/normals/subgroup.glsl";
        fs::copy(estimator, folder.join(estimator)).unwrap();
        let shader = "shaders/glsl/reconstruct.frag";
        let include = "#include \"reconstruct.glsl\"";
        replace(folder, shader, include, &format!("#include \"normals/subgroup.glsl\"\n{include}"));
        replace(folder, shader, "vec2(dFdxFine(depth), dFdyFine(depth))", "estimate_slope(depth)");
    });
    assert!(check("subgroup", &photograph(command), CENTRE) < *BASE_OUTLINES);
}
