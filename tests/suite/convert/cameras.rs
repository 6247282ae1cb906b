//! Each way to state a camera, what a run says that it understood, and cameras that are not known.

use exr::prelude::{Encoding, FlatSamples};
use glam::{DMat4, DVec3, dvec3, dvec4};

use super::meanings::standard;
use super::writers::{exr_with_aspect, npy, part, png};
use super::{NORMAL, PINHOLE, SINGLE, SIZE};
use super::{
    assert_plane, assert_refused, convert, floats, image, metres, millimetres, point, summary,
};
use crate::support::command::run;
use crate::support::degrees_between;

/// glFrustum for `PINHOLE`.
pub fn opengl_matrix(near: f64, far: f64) -> DMat4 {
    DMat4::from_cols(
        dvec4(40.0 / 21.0, 0.0, 0.0, 0.0),
        dvec4(0.0, 48.0 / 13.0, 0.0, 0.0),
        dvec4(2.0 / 21.0, 3.0 / 13.0, (far + near) / (near - far), -1.0),
        dvec4(0.0, 0.0, 2.0 * far * near / (near - far), 0.0),
    )
}

fn projection(matrix: DMat4) -> String {
    format!("--projection {}", by_columns(matrix))
}

fn by_columns(matrix: DMat4) -> String {
    matrix.to_cols_array().map(|it| it.to_string()).join(",")
}

/// Vulkan's matrix for `PINHOLE`, reversed and with no far plane.
fn reversed_matrix(near: f64) -> DMat4 {
    let mut matrix = DMat4::from_scale(dvec3(1.0, -1.0, 1.0)) * opengl_matrix(2.0, 10.0);
    (matrix.z_axis.z, matrix.w_axis.z) = (0.0, near);
    matrix
}

/// The stored depth that `clip_from_view` gives the plane, and NaN in its hole.
fn drawn(clip_from_view: DMat4) -> Vec<u8> {
    let pixels = (0..SIZE[1] as u32).flat_map(|y| (0..SIZE[0] as u32).map(move |x| [x, y]));
    let depth = |point| clip_from_view.project_point3(point).z as f32;
    floats(&Vec::from_iter(pixels.map(|pixel| point(pixel).map_or(f32::NAN, depth))))
}

fn bottom_row_first(values: &[f32]) -> Vec<f32> {
    values.rchunks(SIZE[0]).flatten().copied().collect()
}

/// The output has its bottom row first, like the file.
#[track_caller]
fn assert_plane_from_below(top_row_first: &[f32], flags: &str) {
    let file = floats(&bottom_row_first(top_row_first));
    let frame = convert(&file, flags);
    for pixel @ [x, y] in frame.pixels() {
        let expected = point([x, SIZE[1] as u32 - 1 - y]).unwrap_or_default();
        assert!(frame.position(pixel).distance(expected) < 1e-5, "{pixel:?}");
    }
    assert!(degrees_between(frame.normal([12, 2]), NORMAL) < 0.01);
}

#[test]
fn rows_can_be_flipped() {
    let flags = format!("{PINHOLE} --linear --flip-rows");
    assert_plane(&floats(&bottom_row_first(&metres())), &flags, SINGLE);
}

#[test]
fn a_matrix_with_y_up_fits_either_order_of_rows() {
    let depth = image(1.0, |z| standard(z) as f32);
    let flags = format!("--ndc gl {}", projection(opengl_matrix(2.0, 10.0)));
    let up = format!("{flags} --ndc-y up");
    assert_plane(&floats(&depth), &up, SINGLE);
    assert_plane(&floats(&metres()), &format!("{up} --linear"), SINGLE);

    let read_back = floats(&bottom_row_first(&depth));
    assert_plane(&read_back, &format!("{up} --flip-rows"), SINGLE);
    assert_plane_from_below(&depth, &format!("{flags} --ndc-y down"));
}

#[test]
fn a_shift_is_in_the_same_ndc_as_the_matrix() {
    let mut centred = opengl_matrix(2.0, 10.0);
    (centred.z_axis.x, centred.z_axis.y) = (0.0, 0.0);
    let shift = format!("--shift {},{}", -2.0 / 21.0, -3.0 / 13.0);
    let flags = format!("--linear --ndc-y up {} {shift}", projection(centred));
    assert_plane(&floats(&metres()), &flags, SINGLE);
}

#[test]
fn a_negative_fy_means_that_rows_run_upward() {
    assert_plane_from_below(
        &metres(),
        "--linear --intrinsics 20,-24,9,4.5 --intrinsics-size 21x13",
    );
}

#[test]
fn every_run_says_what_it_understood() {
    let summary = |values: &[f32], flags: &str| summary(&floats(values), flags);
    let stored = image(standard(4.0) as f32, |_| standard(2.5) as f32);
    assert_eq!(
        summary(&stored, "--fov 60 --near 2 --far 10 --depth standard"),
        "read as standard stored depth: vertical view angle 60 degrees, near 2, far 10; eye depths \
         run from 2.5 to 4; normals by refined"
    );
    assert_eq!(
        summary(
            &image(0.01, |_| 0.02),
            "--fov 35 --shift 0.2,0.4 --near 0.1 --far inf --depth reversed --eye 7,8,9"
        ),
        "read as reversed stored depth: vertical view angle 35 degrees, near 0.1, far inf; eye \
         depths run from 5 to 10; normals by refined"
    );
    assert_eq!(
        summary(&image(0.0, |_| 3000.0), "--ortho 5 --scale 0.001 --far 8 --normals star"),
        "read as linear depth: orthographic height 5, near 0, far 8; eye depths run from 3 to 3; \
         normals by star"
    );
}

#[test]
fn a_matrix_may_be_typed_by_rows() {
    let oblique = DMat4 { x_axis: dvec4(40.0 / 21.0, 0.0, 0.01, 0.0), ..reversed_matrix(0.3) };
    for matrix in [reversed_matrix(0.1), reversed_matrix(1.0), oblique] {
        for typed in [matrix, matrix.transpose()] {
            assert_plane(&drawn(matrix), &projection(typed), SINGLE);
        }
    }
    let depth = floats(&image(0.4, |z| (2.0 / z) as f32));
    let tilted = DMat4 { y_axis: dvec4(0.0, -3.0, 0.0, 0.2), ..reversed_matrix(1.0) };
    let turned = reversed_matrix(0.1) * DMat4::from_rotation_y(0.2);
    let left_handed = reversed_matrix(0.5) * DMat4::from_scale(dvec3(1.0, 1.0, -1.0));
    let orthographic = DMat4::from_translation(DVec3::Z) * DMat4::from_scale(dvec3(1.0, -2.0, 0.1));
    for matrix in [tilted, turned, left_handed, orthographic] {
        let expected = matrix.inverse().project_point3(dvec3(-10.0 / 21.0, -6.0 / 13.0, 0.4));
        for typed in [matrix, matrix.transpose()] {
            let frame = convert(&depth, &format!("{} --depth reversed", projection(typed)));
            assert!(frame.position([5, 3]).distance(expected) < 1e-5, "{typed}");
        }
    }
}

#[test]
fn intrinsics_in_every_form() {
    let divided = format!("{},{},{},{}", 20.0 / 21.0, 24.0 / 13.0, 9.5 / 21.0, 8.0 / 13.0);
    for (intrinsics, size) in [
        ("cy=7.5, cx=9, fy=24, fx=20", "21x13"),
        ("{ppx: 9, ppy: 7.5, fx: 20, fy: 24}", "21x13"),
        ("[[20, 0, 9], [0, 24, 7.5], [0, 0, 1]]", "21x13"),
        ("20 0 0 0 24 0 9 7.5 1", "21x13"),
        (&divided, "21x13"),
        ("60,72,28,23.5", "63x39"),
    ] {
        let flags = format!("--linear --intrinsics '{intrinsics}' --intrinsics-size {size}");
        assert_plane(&floats(&metres()), &flags, SINGLE);
    }
}

#[test]
fn a_viewport_is_the_picture() {
    let mut target = vec![7.0_f32; 30 * 20];
    for (row, part) in target.chunks_mut(30).skip(2).zip(metres().chunks(SIZE[0])) {
        row[5..][..SIZE[0]].copy_from_slice(part);
    }
    let (file, flags) = (npy("<f4", "(20, 30)", &target), format!("{PINHOLE} --linear --viewport"));
    assert_plane(&file, &format!("{flags} 5,2,21,13"), SINGLE);
    assert_refused(&file, &format!("{flags} 10,2,21,13"), 2, "--viewport reaches past");
}

#[test]
fn a_view_matrix_of_either_handedness() {
    let mirror = DMat4::from_scale(dvec3(1.0, 1.0, -1.0));
    let view = DMat4::from_rotation_x(0.4) * DMat4::from_translation(dvec3(3.0, -1.0, 2.0));
    let lens = reversed_matrix(0.1);
    // As in OpenGL, in Unity, and in Direct3D, whose view space looks down +z.
    for (world_from_ours, lens, view) in [
        (view.inverse(), lens, view),
        (mirror * view.inverse(), lens, view * mirror),
        (mirror * view.inverse(), lens * mirror, (mirror * view * mirror).transpose()),
    ] {
        let flags = format!("{} --view-matrix {}", projection(lens), by_columns(view));
        for (file, encoding) in [(drawn(reversed_matrix(0.1)), ""), (floats(&metres()), "--linear")]
        {
            let frame = convert(&file, &format!("{flags} {encoding}"));
            let expected = world_from_ours.transform_point3(point([15, 9]).unwrap());
            assert!(frame.position([15, 9]).distance(expected) < 1e-5, "{flags}");
            let normal = world_from_ours.transform_vector3(NORMAL);
            assert!(degrees_between(frame.normal([15, 9]), normal) < 0.01, "{flags}");
        }
    }
}

#[test]
fn with_a_bare_lens_a_view_matrix_has_the_axes_that_are_named() {
    let view = DMat4::from_rotation_x(0.4) * DMat4::from_translation(dvec3(3.0, -1.0, 2.0));
    for (axes, signs) in [("opengl", [1, 1, 1]), ("direct3d", [1, 1, -1]), ("opencv", [1, -1, -1])]
    {
        let flags = format!("{PINHOLE} --linear --view-matrix {}", by_columns(view));
        assert_refused(&floats(&metres()), &flags, 2, "--view-axes");
        let frame = convert(&floats(&metres()), &format!("{flags} --view-axes {axes}"));
        let world_from_ours = view.inverse() * DMat4::from_scale(signs.map(f64::from).into());
        let expected = world_from_ours.transform_point3(point([15, 9]).unwrap());
        assert!(frame.position([15, 9]).distance(expected) < 1e-5, "{axes}");
        let normal = world_from_ours.transform_vector3(NORMAL);
        assert!(degrees_between(frame.normal([15, 9]), normal) < 0.01, "{axes}");
    }
}

#[test]
fn the_help_promises_no_default_for_the_camera() {
    let helps = ["render --help", "convert --help"].map(|line| run(line).succeeded().stdout);
    for default in ["default: 50", "default: inf", "default: reversed", "the scene's bounds"] {
        assert!(helps[0].contains(default) && !helps[1].contains(default), "{default}");
    }
}

#[test]
fn an_exr_says_how_wide_its_pixels_are() {
    let depth = part(Encoding::UNCOMPRESSED, vec![("Z", FlatSamples::F32(metres()))]);
    let fov = 2.0 * (6.5_f64 / 24.0).atan().to_degrees();
    let flags = format!("--linear --fov {fov} --shift {},{}", -2.0 / 21.0, 3.0 / 13.0);
    assert_plane(&exr_with_aspect(vec![depth], 1.2), &flags, SINGLE);
}

#[test]
fn one_message_lists_all_that_is_missing_and_no_more() {
    let opengl = projection(opengl_matrix(2.0, 10.0));
    let orthographic = projection(DMat4::from_scale(dvec3(1.0, -1.0, 0.1)));
    for (flags, missing) in [
        ("", "--fov --near --far --depth --linear"),
        ("--linear", "--fov"),
        ("--ortho 2 --far 9 --encoding stored", "--near --depth"),
        ("--fov 60 --near 1 --depth reversed", "--far --linear"),
        ("--encoding inverse", "--fov --scale"),
        ("--fov 60 --encoding log", "--far"),
        ("--fov 60 --encoding log-ratio", "--near --far"),
        (&opengl, "--ndc-y --ndc --linear"),
        (&format!("{opengl} --linear"), "--ndc-y"),
        (&format!("{orthographic} --linear"), "--depth"),
    ] {
        let said = assert_refused(&floats(&metres()), flags, 2, "it needs");
        let words = Vec::from_iter(said.split([' ', ',', '(', ';', '\n']));
        let all = "--fov --near --far --depth --ndc-y --ndc --scale --linear".split(' ');
        assert_eq!(
            Vec::from_iter(all.filter(|it| words.contains(it))).join(" "),
            missing,
            "{said}"
        );
    }
    let integers = png(image::ExtendedColorType::L16, &millimetres());
    assert_refused(&integers, "--fov 60 --near 0.1", 2, "--scale 0.001");
}

#[test]
fn what_can_be_read_in_two_ways_is_refused() {
    let left_handed = projection(reversed_matrix(1.0) * DMat4::from_scale(dvec3(1.0, 1.0, -1.0)));
    for (flags, cause) in [
        ("--fov 1.047", "radians"),
        ("--fov 60 --ndc gl", "--ndc gl is for a --projection"),
        ("--intrinsics 40,48,20.5,12.5", "--intrinsics-size 21x13"),
        ("--intrinsics 40,48,20.5,12.5 --intrinsics-size 42x42", "another aspect"),
        ("--intrinsics 20,1,9,0,24,6,0,0,1", "no skew"),
        ("--intrinsics cx=9,cy=6,f=20,g=20", "name all of fx, fy, cx, cy"),
        (&format!("{left_handed} --eye 1,2,3"), "--view-matrix"),
        (&format!("--fov 60 --view-matrix {}", by_columns(reversed_matrix(1.0))), "only turns"),
    ] {
        assert_refused(&floats(&metres()), &format!("--linear {flags}"), 2, cause);
    }
}

#[test]
fn depth_that_is_read_the_wrong_way_round_is_refused() {
    // There is no sky to go by.
    let reversed = image(0.03, |z| (0.1 / z) as f32);
    let standard = Vec::from_iter(reversed.iter().map(|depth| 1.0 - depth));
    for (values, right, wrong) in
        [(reversed, "reversed", "standard"), (standard, "standard", "reversed")]
    {
        let flags = |depth| format!("{PINHOLE} --near 0.1 --far inf --depth {depth}");
        assert_refused(&floats(&values), &flags(wrong), 2, "the other direction");
        let position = convert(&floats(&values), &flags(right)).position([15, 9]);
        assert!(position.distance(point([15, 9]).unwrap()) < 1e-4);
    }
}
