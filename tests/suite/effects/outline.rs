//! `outline`: where its lines are, and where there must be none.

use glam::{DVec3, dvec3};
use image::RgbImage;

use super::set::{BED, Set, Sheet, from_above, orthographic};
use super::{at, pixels};
use crate::support::frame::{picture, render};
use crate::support::lens::Lens;

const OUTLINE: &str = "--show outline --line-colour '#FF0080'";
const LINE: [u8; 3] = [255, 0, 128];

/// The lengths of the runs of line in a row near the middle. A slanted line is wider where it steps
/// to the next column, so this is the narrowest of five rows.
fn runs(picture: &RgbImage) -> Vec<usize> {
    let of_row = |y: u32| -> Vec<usize> {
        let row = Vec::from_iter((0..picture.width()).map(|x| at(picture, [x, y])));
        row.split(|&it| it != LINE).map(<[_]>::len).filter(|&it| it > 0).collect()
    };
    (picture.height() / 2..)
        .take(5)
        .map(of_row)
        .min_by_key(|runs| runs.iter().sum::<usize>())
        .unwrap()
}

#[test]
fn a_plane_has_only_its_silhouette_from_any_angle() {
    let set = Set::new(&[BED]);
    let from = |height: f64| Lens::new(dvec3(0.3, height - 1.0, 1.5), -DVec3::Y, [161, 121]);
    for (lens, flags) in [
        (from(1.0), "--path fragment"),
        (from(0.02), ""),
        (from(0.02), "--normals forward --depth standard --depth-format d24"),
        (from(0.2), "--depth-format d16"),
        (orthographic(from(0.3), 1.0), "--depth-format d16"),
    ] {
        let seen = set.picture(&lens, &format!("{OUTLINE} --line-width 1 --crease 1 {flags}"));
        // Where a pixel's centre lies on the silhouette, only the rasteriser can say which side it is on.
        let drawn = render(&format!("{} {} {flags}", set.path, lens.flags()));
        let is_sky = |x: u32, y: u32| drawn.is_sky([x.min(160), y.min(120)]);
        let is_border =
            |[x, y]: [u32; 2]| is_sky(x, y) != is_sky(x + 1, y) || is_sky(x, y) != is_sky(x, y + 1);
        let wrong = pixels(&seen).filter(|&(pixel, color)| (color == LINE) != is_border(pixel));
        assert_eq!(wrong.count(), 0, "{lens:?} {flags}");
    }
}

#[test]
fn a_crease_has_a_line_of_the_given_width_if_it_is_sharper_than_the_angle() {
    // They meet at 2 atan(1 / 2), or 53 degrees.
    let roof: [Sheet; 2] = [-2.0, 2.0].map(|x| [[0.0, 1.0, -2.0], [x, -1.0, 0.0], [0.0, 0.0, 4.0]]);
    let (set, lens) = (Set::new(&roof), from_above(dvec3(0.013, 0.0, 0.0), 2.0, 64));
    for (flags, wanted) in [
        ("", &[2][..]),
        ("--crease 51 --line-width 1", &[1]),
        ("--line-width 7", &[7]),
        ("--crease 55", &[]),
    ] {
        assert_eq!(runs(&set.picture(&lens, &format!("{OUTLINE} {flags}"))), wanted, "{flags}");
    }
}

#[test]
fn a_step_between_parallel_planes_has_a_line_at_any_scale() {
    let plate: Sheet = [[-0.5, -0.9, -0.5], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
    for scale in [1.0, 1e-5, 1e6] {
        let set = Set::placed(&[BED, plate], DVec3::ZERO, scale);
        let lens = Lens::new(dvec3(0.0, 1.0, 0.5) * scale, -DVec3::Y * scale, [64, 64]);
        let lens = Lens { range: 0.1 * scale..f64::INFINITY, ..lens };
        assert_eq!(
            runs(&set.picture(&lens, &format!("{OUTLINE} --crease 180"))),
            [2, 2],
            "{scale}"
        );
    }
}

#[test]
fn better_normals_leave_fewer_stray_pixels() {
    let lines =
        |normals| picture(&format!("{OUTLINE} --normals {normals} --size 320x180 --line-width 1"));
    let truth = lines("truth");
    let strays = ["forward", "extrapolate", "refined"].map(|normals| {
        pixels(&lines(normals))
            .filter(|&(pixel, it)| it == LINE && at(&truth, pixel) != LINE)
            .count()
    });
    assert!(strays.is_sorted_by(|a, b| a > b) && strays[0] > 4 * strays[2], "{strays:?}");
}
