use glam::{DVec3, dvec3};
use image::RgbImage;
use image::imageops::crop_imm;

use super::set::{BEACH, BED, Set, Sheet, from_above, orthographic};
use super::{at, deviation, gap, pixels, share_changed};
use crate::support::lens::Lens;

const WATER: &str = "--show water --water-level 0";
const DRAINED: &str = "--show water --water-level -1e9";
/// Nearer to the level than foam reaches.
const RAFT: Sheet = [[-0.5, 0.03, -0.45], [0.9, 0.0, 0.15], [-0.15, 0.0, 0.9]];

fn is_water([red, _, blue]: [u8; 3]) -> bool {
    blue > red.saturating_add(20)
}

#[test]
fn foam_reaches_the_same_depth_under_every_camera() {
    let set = Set::new(&[BEACH]);
    let from = |eye: DVec3| Lens::new(eye, DVec3::ZERO, [160; 2]);
    let lenses = [
        from_above(DVec3::ZERO, 1.0, 160),
        orthographic(from(dvec3(-3.0, 4.0, 2.0)), 1.0),
        orthographic(from(dvec3(-30.0, 40.0, 20.0)), 2.0),
        from(dvec3(-0.5, 0.8, 0.6)),
        from(dvec3(-1.5, 1.6, -1.0)),
    ];
    let reaches = lenses.map(|lens| {
        let seen = set.picture(&lens, &format!("{WATER} --waves 0 --sun -1,2,0"));
        let foam = pixels(&seen).filter(|(_, color)| color.iter().all(|&level| level > 232));
        let heights = foam.map(|(pixel, _)| lens.cast(&set.rays, pixel).unwrap().position.y);
        let (low, high) = heights.fold((1.0, -1.0), |(low, high), y| (y.min(low), y.max(high)));
        assert!((-0.005..1e-4).contains(&high), "foam starts at {high}: {lens:?}");
        -low
    });
    assert!((0.03..0.11).contains(&reaches[0]), "{reaches:?}");
    assert!(reaches.iter().all(|reach| (reach - reaches[0]).abs() < 0.005), "{reaches:?}");
}

#[test]
fn absorption_goes_by_the_rays_length_in_the_water() {
    let set = Set::new(&[BED]);
    let red = |lens: Lens| {
        at(&set.picture(&lens, &format!("{WATER} --waves 0 --sun 0,1,2")), [64, 64])[0]
    };
    let along = |back: DVec3| Lens::new(back - DVec3::Y, -DVec3::Y, [129; 2]);
    let slanted = red(along(dvec3(2.0, 2.0, 0.0)));
    let far = red(along(dvec3(15.0, 15.0, 0.0)));
    assert!(slanted.abs_diff(far) <= 1, "{slanted} and {far}");
    assert!(slanted.abs_diff(red(orthographic(along(dvec3(4.0, 4.0, 0.0)), 1.0))) <= 1);
    // The depth is the same, and the ray is 0.4 shorter.
    assert!(red(along(dvec3(0.0, 3.0, 0.0))) > slanted + 6);
}

#[test]
fn an_object_above_the_water_has_no_foam_and_no_refracted_ghost() {
    let (empty, set) = (Set::new(&[BED]), Set::new(&[BED, RAFT]));
    let lens = Lens::new(dvec3(0.3, 2.6, 1.0), DVec3::ZERO, [160; 2]);
    // The sun is so low that the raft's shadow misses the bed.
    let shoot = |set: &Set, water: &str, path: &str| {
        set.picture(&lens, &format!("{water} --waves 2 --sun 0,1,4 --path {path}"))
    };
    let [straight, bent] = ["subpass", "compute"].map(|path| shoot(&empty, WATER, path));
    let (dry, seen) = (shoot(&set, DRAINED, "compute"), shoot(&set, WATER, "compute"));
    let is_raft = |pixel| lens.cast(&set.rays, pixel).is_some_and(|hit| hit.position.y > 0.0);

    let mut refused = 0;
    for (pixel @ [x, y], color) in pixels(&seen) {
        let around = (-2..=2).flat_map(|i| {
            (-2..=2).map(move |j| [x.saturating_add_signed(i), y.saturating_add_signed(j)])
        });
        if around.clone().all(is_raft) {
            assert_eq!(color, at(&dry, pixel), "{pixel:?}");
        } else if !is_raft(pixel) {
            assert!(is_water(color) || !is_water(at(&bent, pixel)), "{pixel:?}: {color:?}");
            // Next to the raft, quad normals are wrong.
            if !around.clone().any(is_raft) && gap(color, at(&bent, pixel)) > 3 {
                refused += usize::from(gap(color, at(&straight, pixel)) <= 3);
            }
        }
    }
    assert!(refused > 20, "refraction reached the raft from only {refused} pixels");
}

#[test]
fn with_four_samples_a_silhouette_is_a_blend_of_its_two_sides() {
    let set = Set::new(&[BED, RAFT]);
    let lens = Lens::new(dvec3(0.3, 2.6, 1.0), DVec3::ZERO, [96; 2]);
    for normals in ["multisample", "star"] {
        let flags = format!("{WATER} --waves 0 --sun 0.5,1,-2 --samples 4 --normals {normals}");
        let seen = set.picture(&lens, &flags);
        let (raft, water) = (at(&seen, [48, 48])[0], at(&seen, [48, 16])[0]);
        let reds = pixels(&seen).map(|(_, color)| color[0]);
        assert!(reds.clone().filter(|red| (water + 15..raft - 15).contains(red)).count() > 20);
        let brightest = reds.max().unwrap();
        assert!(brightest <= raft + 12, "{normals}: {brightest} beside {raft}");
    }
}

#[test]
fn water_with_sky_behind_it_is_deep_and_ends_at_the_horizon() {
    let set = Set::new(&[BED]);
    let lens = Lens::new(dvec3(0.0, 1.0, 5.0), dvec3(0.0, 1.0, 6.0), [64; 2]);
    let dry = set.picture(&lens, DRAINED);
    for path in ["subpass", "compute"] {
        for (pixel, color) in pixels(&set.picture(&lens, &format!("{WATER} --path {path}"))) {
            assert!(is_water(color), "{pixel:?}: {color:?}");
            assert!(pixel[1] >= 32 || color == at(&dry, pixel), "{pixel:?}");
            assert!(pixel[1] < 36 || color != at(&dry, pixel), "{pixel:?}");
        }
    }
}

#[test]
fn from_below_there_is_a_lit_bed_and_a_bright_window_overhead() {
    let set = Set::new(&[BED]);
    let look =
        |eye: DVec3, toward: DVec3| set.picture(&Lens::new(eye, eye + toward, [64; 2]), WATER);
    let (diver, down) = (dvec3(0.0, -0.3, 1.0), dvec3(0.0, -1.0, -1.0));
    for eye in [diver, diver.with_y(0.0)] {
        let bed = look(eye, down);
        assert!(pixels(&bed).all(|(_, [red, green, _])| green > red && green > 60));
        assert!(deviation(pixels(&bed).map(|(_, color)| color[1])) > 10.0, "no caustics");
    }
    let (window, level) = (look(diver, DVec3::Y), look(diver, DVec3::Z));
    assert!(pixels(&level).all(|(_, color)| is_water(color)));
    assert!(at(&window, [32, 32])[1] > at(&level, [32, 32])[1] + 60);
}

#[test]
fn a_camera_on_the_level_sees_sky_above_and_water_below() {
    let (set, lens) = (Set::new(&[BED]), Lens::new(DVec3::ZERO, DVec3::Z, [32; 2]));
    let dry = set.picture(&lens, DRAINED);
    for (pixel, color) in pixels(&set.picture(&lens, WATER)) {
        assert_eq!(color == at(&dry, pixel), pixel[1] < 16, "{pixel:?}");
    }
}

#[test]
fn still_water_glints_where_it_mirrors_the_sun_and_reflects_more_at_a_slant() {
    let (set, to_sun) = (Set::new(&[]), dvec3(0.2, 0.5, -1.0));
    let lens = Lens::new(dvec3(0.0, 1.0, 2.0), DVec3::ZERO, [200; 2]);
    let seen = set.picture(&lens, &format!("{WATER} --waves 0 --sun 0.2,0.5,-1"));
    for (pixel, [red, ..]) in pixels(&seen) {
        let degrees = lens.ray(pixel).1.reflect(DVec3::Y).angle_between(to_sun).to_degrees();
        assert!(if red > 250 { degrees < 2.0 } else { degrees > 0.5 }, "{degrees}: {red}");
    }
    let reds = [190, 60, 30].map(|row| at(&seen, [0, row])[0]);
    assert!(reds[0] + 15 < reds[1] && reds[1] + 15 < reds[2], "{reds:?}");
}

#[test]
fn the_metre_sets_the_scale_whatever_the_size_of_the_scene() {
    let far_speck = [[90.0, 0.0, 90.0], [1e-3, 0.0, 0.0], [0.0, 0.0, 1e-3]];
    let lens = from_above(DVec3::ZERO, 3.0, 64);
    let shoot = |sheets: &[Sheet], flags: &str| {
        Set::new(sheets).picture(&lens, &format!("{WATER} --waves 0 --sun 0,1,0 {flags}"))
    };
    // The left half is under water.
    let wet = |picture: RgbImage| crop_imm(&picture, 0, 0, 32, 64).to_image();
    let usual = wet(shoot(&[BEACH], ""));
    assert!(share_changed(&usual, &wet(shoot(&[BEACH, far_speck], ""))) > 0.9);
    assert!(share_changed(&usual, &wet(shoot(&[BEACH, far_speck], "--metre 1"))) < 0.01);
}
