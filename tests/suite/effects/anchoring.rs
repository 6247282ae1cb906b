//! With time frozen, a pattern stays where it is in the world.

use glam::{DVec3, dvec3};
use image::imageops::crop_imm;

use super::set::{BED, Set, from_above};
use super::{at, deviation, pixels, share_changed};
use crate::support::lens::Lens;

const ORIGINS: [DVec3; 2] = [DVec3::ZERO, dvec3(10_000.3, 10_000.0, -10_000.7)];

#[test]
fn moving_the_camera_or_the_whole_scene_moves_no_pattern() {
    for view in ["water", "ripples", "projector --area-size 3"] {
        let shoot = |origin: DVec3, pan: DVec3, corner: [u32; 2]| {
            let lens = from_above(origin + pan, 3.0, 150);
            let set = Set::placed(&[BED], origin, 1.0);
            let seen = set.picture(&lens, &format!("--show {view} --time 0.2"));
            // Clear of the ripples' inset.
            crop_imm(&seen, corner[0], corner[1], 80, 80).to_image()
        };
        let first = shoot(ORIGINS[0], DVec3::ZERO, [20, 12]);
        assert!(deviation(pixels(&first).map(|(_, color)| color[1])) > 8.0, "{view} is blank");
        for origin in ORIGINS {
            // By 17 and 9 pixels.
            let changed = share_changed(&first, &shoot(origin, dvec3(0.34, 3.0, 0.18), [3, 3]));
            assert!(changed < 0.005, "{view} at {origin}: {changed}");
        }
    }
}

#[test]
fn caustics_lie_on_the_bed_and_move_with_time() {
    for origin in ORIGINS {
        let set = Set::placed(&[BED], origin, 1.0);
        // The subpass has no refraction, so a pixel shows the bed that its own ray meets.
        let flags = |time: f64| format!("--show water --path subpass --sun 0,1,1 --time {time}");
        let plan = from_above(origin, 4.0, 256);
        let lens = Lens::new(origin + dvec3(1.6, 1.2, 0.9), origin - DVec3::Y, [128; 2]);
        let seen = set.picture(&lens, &flags(7.0));
        // How far the two pictures' green differs at the same points of the bed.
        let mismatch = |time: f64| {
            let map = set.picture(&plan, &flags(time));
            deviation(pixels(&seen).filter_map(|(pixel, color)| {
                let on_map = (lens.cast(&set.rays, pixel)?.position - origin + 2.0) * 64.0;
                Some(128 + color[1] / 2 - at(&map, [on_map.x as u32, on_map.z as u32])[1] / 2)
            }))
        };
        let (same, later) = (mismatch(7.0), mismatch(8.0));
        assert!(same < 0.4 * later, "{origin}: {same} and {later}");
    }
}
