//! The two subpasses, at the default depth.

use glam::{DVec3, dvec3};

use super::{COURTYARD, ESTIMATORS, EYE, Errors, TARGET, rays_into};
use crate::support::frame::{self, Frame};
use crate::support::lens::Lens;
use crate::support::{median, percentile};

fn render(flags: &str) -> Frame {
    frame::render(&format!("{flags} --normals quad"))
}

fn picture(flags: &str) -> image::RgbImage {
    frame::picture(&format!("{flags} --normals quad"))
}

#[test]
fn the_courtyard_is_within_a_millionth_and_a_hundredth_of_a_degree() {
    let lens = Lens::new(EYE, TARGET, [1280, 720]);
    let frame = render(&lens.placement());
    let errors = Errors::of(&frame, frame.pixels().step_by(7), |it| lens.cast(&COURTYARD, it));
    errors.assert_medians(1e-6, 0.01, "courtyard");
    assert!(frame.pixels().any(|pixel| frame.is_sky(pixel)), "the view has no sky to check");
}

#[test]
fn normals_are_the_same_100_km_from_the_origin() {
    let offset = DVec3::splat(1e5);
    let lens = Lens::new(EYE + offset, TARGET + offset, [320, 180]);
    let far = render(&format!("faraway {}", lens.flags()));
    let errors = Errors::everywhere(&far, &lens, &rays_into("faraway"));
    assert!(median(errors.degrees) <= 0.01);

    let near = render(&Lens::new(EYE, TARGET, lens.size).flags());
    let differences = near.pixels().map(|it| near.normal(it).distance(far.normal(it)));
    assert!(percentile(differences, 99) < 1e-3);
}

#[test]
fn the_last_row_and_column_are_right_at_odd_sizes() {
    let lens = Lens::new(dvec3(0.1, 0.9, 10.6), dvec3(0.0, 0.0, 10.0), [101, 75]);
    for normals in ESTIMATORS {
        let frame = frame::render(&format!("{} --normals {normals}", lens.flags()));
        for axis in [0, 1] {
            let last = frame.pixels().filter(|pixel| pixel[axis] == lens.size[axis] - 1);
            let errors = Errors::of(&frame, last, |it| lens.cast(&COURTYARD, it));
            errors.assert_medians(1e-6, 0.01, normals);
        }
    }
}

#[test]
fn one_pixel_is_a_picture() {
    let mut lens = Lens::new(dvec3(0.1, 0.9, 10.6), dvec3(0.0, 0.0, 10.0), [1, 1]);
    lens.spread = crate::support::lens::Spread::FovDegrees(1.0);
    for normals in ESTIMATORS.iter().chain(&["truth"]) {
        let frame = frame::render(&format!("{} --normals {normals}", lens.flags()));
        Errors::everywhere(&frame, &lens, &COURTYARD).assert_medians(1e-4, 0.01, normals);
    }
}

/// The picture comes from `subpass/reconstruct.frag` itself, which the `.exr` does not.
#[test]
fn the_picture_is_the_normal_with_no_curve() {
    let flags = Lens::new(EYE, TARGET, [161, 91]).flags();
    let (frame, picture) = (render(&flags), picture(&flags));
    assert_eq!(picture.dimensions(), (161, 91));
    for [x, y] in frame.pixels() {
        let bytes = DVec3::from(picture.get_pixel(x, y).0.map(f64::from));
        assert!(bytes.abs_diff_eq((frame.normal([x, y]) * 0.5 + 0.5) * 255.0, 0.51));
    }
}

#[test]
fn stored_depth_is_near_over_eye_depth_and_the_sky_is_zero() {
    let lens = Lens::new(EYE, TARGET, [160, 90]);
    let frame = render(&lens.flags());
    let errors = frame.pixels().map(|pixel| {
        let stored = f64::from(frame.value("Z", pixel));
        assert_eq!(stored == 0.0, frame.is_sky(pixel));
        lens.cast(&COURTYARD, pixel).map_or(stored, |hit| (stored * hit.t / 0.1 - 1.0).abs())
    });
    assert!(percentile(errors, 90) < 1e-4);
}

/// A line of the grid is drawn where, and only where, a world coordinate is whole.
#[test]
fn the_grid_stays_put_as_the_camera_moves() {
    for eye in [dvec3(0.3, 2.1, 11.9), dvec3(-1.7, 1.6, 10.2)] {
        let flags = Lens::new(eye, dvec3(0.5, 0.0, 10.0), [320, 180]).flags();
        let (frame, grid) = (render(&flags), picture(&format!("{flags} --show position")));
        let red_at = |is_chosen: &dyn Fn(f64) -> bool| {
            let chosen = frame.pixels().filter(|&pixel| {
                let x = frame.position(pixel).x;
                frame.normal(pixel).y > 0.99 && is_chosen((x - x.round()).abs())
            });
            median(
                chosen
                    .map(|[x, y]| grid.get_pixel(x, y).0)
                    .map(|[r, g, _]| f64::from(r) / f64::from(g)),
            )
        };
        assert!(red_at(&|off| off < 0.002) > 1.8 && red_at(&|off| off > 0.1) < 1.4);
    }
}
