//! A pinned pixel has the values that `render` gives for it.

use glam::DVec3;

use super::viewer::Viewer;
use crate::support::command::command;
use crate::support::degrees_between;
use crate::support::frame::{Frame, render};

/// The numbers after `name` in a pin's line.
#[track_caller]
pub fn values(line: &str, name: &str) -> Vec<f32> {
    let is_number = |rest: &&str| !rest.starts_with(char::is_alphabetic);
    let mut fields = line.split("; ").filter_map(|it| it.strip_prefix(name)?.strip_prefix(' '));
    let field = fields.find(is_number).unwrap_or_else(|| panic!("no {name} in {line}"));
    field.trim_end_matches('°').split(' ').map(|number| number.parse().unwrap()).collect()
}

#[track_caller]
pub fn assert_pin_is(line: &str, frame: &Frame, pixel: [u32; 2]) {
    assert!(line.starts_with(&format!("pixel {} {};", pixel[0], pixel[1])), "{line}");
    assert_eq!(values(line, "stored depth"), [frame.value("Z", pixel)]);
    if frame.is_sky(pixel) {
        return assert!(line.ends_with("surface none"), "{line}");
    }
    assert_eq!(values(line, "position"), frame.position(pixel).as_vec3().to_array());
    assert_eq!(values(line, "normal"), frame.normal(pixel).as_vec3().to_array());
}

#[test]
fn on_either_side_of_a_comparison_at_the_borders_and_on_the_sky() {
    let start = "courtyard --size 161x91 --eye 5,3,10 --target -1,1,-3";
    let [quad, star, truth] =
        ["quad", "star", "truth"].map(|it| render(&format!("{start} --normals {it}")));
    let mut viewer = Viewer::open(&format!("{start} --normals quad --compare star --show depth"));
    viewer.input("key h");
    // The pixel that star gets most wrong, so that its error is no matter of rounding.
    let error = |pixel| degrees_between(star.normal(pixel), truth.normal(pixel));
    let right = star.pixels().filter(|&pixel| pixel[0] > 90 && !star.is_sky(pixel));
    let worst = right.max_by(|&a, &b| error(a).total_cmp(&error(b))).unwrap();
    let sky = quad.pixels().find(|&pixel| quad.is_sky(pixel)).unwrap();

    for pixel @ [x, y] in [[30, 60], [0, 90], [160, 90], sky, worst] {
        viewer.input(&format!("mousemove {x} {y} click 1"));
        let line = viewer.await_result("pixel");
        assert_pin_is(&line, if x < 81 { &quad } else { &star }, pixel);
        if pixel == worst {
            assert_eq!(values(&line, "true normal"), truth.normal(pixel).as_vec3().to_array());
            assert!((f64::from(values(&line, "normal error")[0]) - error(pixel)).abs() < 1e-4);
            let eye = DVec3::new(5.0, 3.0, 10.0);
            let forward = (DVec3::new(-1.0, 1.0, -3.0) - eye).normalize();
            let eye_depth = (truth.position(pixel) - eye).dot(forward);
            assert!((f64::from(values(&line, "eye depth")[0]) / eye_depth - 1.0).abs() < 1e-4);
            assert_eq!(values(&line, "left normal"), quad.normal(pixel).as_vec3().to_array());
            viewer.input("key Down");
            assert_pin_is(&viewer.await_result("pixel"), &star, [x, y + 1]);
        }
        // The card fills so small a window, and would take the next click.
        viewer.input("key i");
        viewer.printed_command();
    }
    viewer.quit();
}

#[test]
fn at_a_fractional_scale_factor_with_four_samples_and_the_picture_stays_exact() {
    let start = "creases --size 150x100 --samples 4 --path subpass";
    let mut scaled = command(start);
    scaled.env("WINIT_X11_SCALE_FACTOR", "1.75");
    let mut viewer = Viewer::start(scaled);
    viewer.input("key h");
    viewer.await_picture(&crate::support::frame::picture(start));
    viewer.input("mousemove 83 61 click 1");
    assert_pin_is(&viewer.await_result("pixel"), &render(start), [83, 61]);
    viewer.quit();
}

#[test]
fn the_live_error_of_each_side_is_the_mean_over_the_pixels_that_render_gives() {
    let start = "courtyard --size 131x75";
    let mut viewer = Viewer::open(&format!("{start} --normals multisample --compare refined"));
    let sides = [("multisample", 4), ("refined", 1)];
    for (shown, (normals, samples)) in viewer.mean_errors().into_iter().zip(sides) {
        let truth = render(&format!("{start} --normals truth --samples {samples}"));
        let frame = render(&format!("{start} --normals {normals}"));
        let surfaces = truth.pixels().filter(|&pixel| !truth.is_sky(pixel));
        let errors: Vec<f64> =
            surfaces.map(|it| degrees_between(frame.normal(it), truth.normal(it))).collect();
        let mean = errors.iter().sum::<f64>() / errors.len() as f64;
        // It is shown to three digits.
        assert!((shown / mean - 1.0).abs() < 0.005, "{normals}: {shown} against {mean}");
    }
    viewer.quit();
}
