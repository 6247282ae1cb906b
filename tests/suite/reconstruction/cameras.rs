//! Every kind of camera, with every estimator and both position methods.

use std::collections::HashMap;
use std::sync::LazyLock;

use glam::{DMat4, DVec3, DVec4, dvec2, dvec3, dvec4};

use super::{ESTIMATORS, EYE, Errors, TARGET};
use crate::support::command::quoted;
use crate::support::frame::render;
use crate::support::lens::{Lens, Spread};
use crate::support::model::Model;
use crate::support::raycast::{Hit, RayCaster};
use crate::support::{median, percentile};

/// The median position error, as a share of the eye depth, and the median angle in degrees.
type Limits = (f64, f64);
const FLOAT: Limits = (1e-6, 0.01);
/// 24 bits are left of standard float depth too, and 10 m is 0.99 of its range.
const BITS_24: Limits = (3e-5, 0.1);
/// Away from edges, the 99th percentile stays within this many times the limit of the median.
const TAIL: f64 = 10.0;

/// Hills of large facets that face every way, so that a small picture is not all edges.
static TRIANGLES: LazyLock<Vec<[DVec3; 3]>> = LazyLock::new(|| {
    let corner = |x: i32, z: i32| {
        let height = f64::from((x * x * 7 + z * 13 + x * z * 5).rem_euclid(11)) / 4.0;
        dvec3(f64::from(x) * 7.0, height - 2.0, f64::from(z) * 7.0)
    };
    let cell = |(x, z): (i32, i32)| {
        [corner(x + 1, z), corner(x, z + 1)].map(|it| [corner(x, z), it, corner(x + 1, z + 1)])
    };
    (-3..3).flat_map(|x| (-3..3).map(move |z| (x, z))).flat_map(cell).collect()
});
static HILLS: LazyLock<RayCaster> = LazyLock::new(|| RayCaster::new(TRIANGLES.clone()));

fn lens() -> Lens {
    Lens::new(EYE, TARGET, [160, 90])
}

fn orthographic() -> Lens {
    Lens { spread: Spread::OrthoHeight(12.0), range: 0.1..70.0, ..lens() }
}

#[track_caller]
fn check_rays(flags: &str, limits: Limits, cast: impl Fn([u32; 2]) -> Option<Hit>) {
    check_moved(0.0, flags, limits, cast);
}

/// With the hills `offset` from the origin on each axis.
#[track_caller]
fn check_moved(offset: f64, flags: &str, limits: Limits, cast: impl Fn([u32; 2]) -> Option<Hit>) {
    let folder = tempfile::tempdir().unwrap();
    let corners = TRIANGLES.as_flattened().iter().map(|it| it.as_vec3().into());
    let model = Model::new(&corners.collect::<Vec<_>>()).with("/nodes/0/translation", [offset; 3]);
    let flags = format!("{} {flags}", quoted(&model.save(folder.path())));
    let mut hits: HashMap<[u32; 2], Option<Hit>> = HashMap::new();
    for normals in ESTIMATORS {
        for position in ["matrix", "ray"] {
            let flags = format!("{flags} --normals {normals} --position {position}");
            let frame = render(&flags);
            if hits.is_empty() {
                hits.extend(frame.pixels().map(|pixel| (pixel, cast(pixel))));
            }
            let errors = Errors::of(&frame, frame.pixels(), |pixel| hits[&pixel]);
            errors.assert_medians(limits.0, limits.1, &flags);

            let inner = frame.pixels().filter(|&pixel| is_away_from_edges(pixel, &hits));
            let errors = Errors::of(&frame, inner, |pixel| hits[&pixel]);
            assert!(errors.degrees.len() > 1000, "{flags}: {} pixels", errors.degrees.len());
            let found = [errors.positions, errors.degrees].map(|it| percentile(it, 99));
            println!("{flags}: p99 position {:.1e}, p99 normal {:.1e} degrees", found[0], found[1]);
            assert!(
                found[0] <= TAIL * limits.0 && found[1] <= TAIL * limits.1,
                "{flags}: {found:?}"
            );
        }
    }
}

/// Whether all of the picture within three pixels, as far as `refined` looks, shows one facet.
fn is_away_from_edges([x, y]: [u32; 2], hits: &HashMap<[u32; 2], Option<Hit>>) -> bool {
    let Some(own) = hits[&[x, y]] else { return false };
    let around = |at: u32| [at.saturating_sub(3), at, at + 3];
    let mut ring = around(x).into_iter().flat_map(|x| around(y).map(|y| hits.get(&[x, y])));
    ring.all(|hit| hit.is_none_or(|hit| hit.is_some_and(|it| it.normal == own.normal)))
}

#[track_caller]
fn check(lens: Lens, more: &str, limits: Limits) {
    check_rays(&format!("{} {more}", lens.flags()), limits, |it| lens.cast(&HILLS, it));
}

fn projection(lens: &Lens, matrix: DMat4) -> String {
    let numbers = matrix.to_cols_array().map(|number| number.to_string());
    format!("{} --projection {}", lens.placement(), numbers.join(","))
}

/// `lens()`'s frustum with Vulkan's y, and this row for z.
fn perspective(z_row: DVec4) -> DMat4 {
    let focal = 1.0 / 25_f64.to_radians().tan();
    DMat4::from_cols(DVec4::X * focal * 9.0 / 16.0, DVec4::Y * -focal, z_row, DVec4::NEG_Z)
        .transpose()
}

#[test]
fn reversed_and_infinite() {
    check(lens(), "", FLOAT);
}

#[test]
fn reversed_with_a_far_plane_that_cuts_the_scene() {
    check(Lens { range: 0.1..22.0, ..lens() }, "", FLOAT);
}

#[test]
fn standard_and_infinite() {
    check(lens(), "--depth standard", BITS_24);
}

#[test]
fn standard_with_a_far_plane_that_cuts_the_scene() {
    check(Lens { range: 0.1..22.0, ..lens() }, "--depth standard", BITS_24);
}

#[test]
fn orthographic_and_reversed() {
    check(orthographic(), "", FLOAT);
}

#[test]
fn orthographic_standard_and_straight_down() {
    let lens =
        Lens { eye: dvec3(7.03, 20.0, 6.01), target: dvec3(7.03, 0.0, 6.01), ..orthographic() };
    check(lens, "--depth standard", FLOAT);
}

#[test]
fn a_matrix_with_opengls_range() {
    let (near, far) = (0.1, 100.0);
    let z_row = dvec4(0.0, 0.0, far + near, 2.0 * far * near) / (near - far);
    let lens = Lens { range: near..far, ..lens() };
    let flags = projection(&lens, perspective(z_row)) + " --ndc gl --depth standard";
    check_rays(&flags, BITS_24, |it| lens.cast(&HILLS, it));
}

/// From 0.1 to 100. OpenGL's z is twice Vulkan's, less w.
#[test]
fn opengls_range_stores_the_depth_of_the_same_lens_in_vulkans() {
    let vulkans = dvec4(0.0, 0.0, -1.0, -0.1) / 0.999;
    let opengls = 2.0 * vulkans - DVec4::NEG_Z;
    let stored = |z_row: DVec4, more: &str| {
        let flags = projection(&lens(), perspective(z_row));
        render(&format!("{flags} --normals quad {more}")).channels["Z"].clone()
    };
    let expected = stored(vulkans, "");
    let gap =
        |other: Vec<f32>| median(other.iter().zip(&expected).map(|(a, b)| f64::from(a - b).abs()));
    assert!(gap(stored(opengls, "--ndc gl")) < 1e-6 && gap(stored(opengls, "")) > 1e-3);
}

#[test]
fn d24() {
    check(lens(), "--depth-format d24", BITS_24);
}

/// With the near plane at 3, a step of depth is 5e-5 of the eye depth at 10, and 1/200 of a pixel.
#[test]
fn d16() {
    check(Lens { range: 3.0..f64::INFINITY, ..lens() }, "--depth-format d16", (5e-5, 0.5));
}

#[test]
fn off_centre() {
    check(Lens { shift: dvec2(0.4, -0.3), ..lens() }, "", FLOAT);
}

#[test]
fn jittered() {
    check(Lens { shift: dvec2(0.7 / 160.0, -0.9 / 90.0), ..lens() }, "", FLOAT);
}

/// Standard depth whose 0 lies on a plane at a slant, as a mirror's camera has it.
#[test]
fn an_oblique_near_plane() {
    let plane = dvec4(0.3, 0.2, -1.0, -7.0);
    let flags = projection(&lens(), perspective(plane * 0.5)) + " --depth standard";
    let forward = (TARGET - EYE).normalize();
    let right = forward.cross(DVec3::Y).normalize();
    let normal = right * plane.x + right.cross(forward) * plane.y - forward * plane.z;
    check_rays(&flags, FLOAT, |pixel| {
        let (origin, direction) = lens().ray(pixel);
        HILLS.cast(origin, direction, -plane.w / normal.dot(direction)..f64::INFINITY)
    });
}

#[test]
fn four_samples() {
    check(Lens { sample: dvec2(0.375, 0.125), ..lens() }, "--samples 4", FLOAT);
}

#[test]
fn very_wide() {
    check(Lens { spread: Spread::FovDegrees(160.0), ..lens() }, "", (1e-4, 0.01));
}

/// A pixel is 1e-4 radians, so the last place of a float depth is 0.05 degrees of slope.
#[test]
fn very_narrow() {
    let lens = Lens { spread: Spread::FovDegrees(0.5), target: dvec3(1.0, 0.0, 10.0), ..lens() };
    check(lens, "", (1e-6, 0.1));
}

#[test]
fn a_matrix_whose_y_is_not_flipped() {
    let lens = Lens { is_upside_down: true, ..lens() };
    let matrix = DMat4::from_scale(dvec3(1.0, -1.0, 1.0)) * perspective(DVec4::W * 0.1);
    check_rays(&projection(&lens, matrix), FLOAT, |it| lens.cast(&HILLS, it));
}

/// The file's own f32 moves in steps of 8 mm out there.
#[test]
fn far_from_the_origin() {
    let flags = Lens::new(EYE + 1e5, TARGET + 1e5, lens().size).flags();
    check_moved(1e5, &flags, (5e-4, 0.01), |pixel| {
        lens().cast(&HILLS, pixel).map(|hit| Hit { position: hit.position + 1e5, ..hit })
    });
}

#[test]
fn surfaces_10_km_away() {
    let lens = Lens { eye: dvec3(0.6, 0.7, 0.4) * 1e4, spread: Spread::FovDegrees(0.15), ..lens() };
    check(lens, "", (1e-6, 0.3));
}
