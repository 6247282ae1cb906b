//! The take-home functions that the product itself has no call for, run as a user's estimator.

use std::fs;

use super::{COURTYARD, EYE, Errors, TARGET};
use crate::support::command::quoted;
use crate::support::frame::{Frame, render};
use crate::support::lens::{Lens, Spread};
use crate::support::median;

fn run(lens: &Lens, more: &str, body: &str) -> Frame {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.glsl");
    let start = "vec3 estimate_normal(ivec2 pixel) { float d = depth_at(pixel); vec2 xy = vec2(pixel) + 0.5;";
    fs::write(&file, format!("{start}\n{body}\n}}\n")).unwrap();
    render(&format!("{} {more} --normals {}", lens.flags(), quoted(&file)))
}

#[test]
fn the_normal_from_the_inverse_matrix_with_either_range_of_z() {
    let slope =
        "vec2 slope = vec2(depth_at(pixel + ivec2(1, 0)), depth_at(pixel + ivec2(0, 1))) - d;
        vec3 back = position_at(pixel, 1.0 - sky_depth) - position_at(pixel, d);";
    let vulkan = "return normal_from_slope_inverse(eye_relative_from_pixel, xy, d, slope, back);";
    let opengl = "mat4 m = eye_relative_from_pixel; m[2] *= 0.5; m[3] += m[2];
        return normal_from_slope_inverse(m, xy, ndc_depth_from_stored_gl(d), 2.0 * slope, back);";
    let perspective = Lens { range: 1.0..70.0, ..Lens::new(EYE, TARGET, [640, 360]) };
    let orthographic = Lens { spread: Spread::OrthoHeight(9.0), ..perspective.clone() };
    for (lens, more, call) in [
        (&perspective, "", vulkan),
        (&perspective, "--depth standard", opengl),
        (&orthographic, "", vulkan),
    ] {
        let frame = run(lens, more, &format!("{slope}\n{call}"));
        let errors = Errors::of(&frame, frame.pixels().step_by(11), |it| lens.cast(&COURTYARD, it));
        errors.assert_medians(1e-5, 0.05, call);
    }
}

/// The camera looks down -Z, so the world's axes are the view's.
#[test]
fn eye_depth() {
    let lens = Lens::new(EYE, EYE - glam::DVec3::Z, [64, 36]);
    let body = "confidence = 1.0 / eye_depth_from_stored(eye_relative_from_pixel, xy, d); return vec3(1.0);";
    let frame = run(&lens, "", body);
    let errors = frame.pixels().filter_map(|pixel| {
        Some(
            (lens.cast(&COURTYARD, pixel)?.t * f64::from(frame.value("confidence", pixel)) - 1.0)
                .abs(),
        )
    });
    assert!(median(errors) < 1e-5);
}
