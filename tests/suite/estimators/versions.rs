//! Every version of an estimator gives the normals of the one that is written to be read.

use crate::reconstruction::ESTIMATORS;
use crate::support::command::{quoted, run};
use crate::support::frame::{Frame, picture, render};
use crate::support::{degrees_between, percentile};

const FRAGMENT: &str = "--path fragment";

#[track_caller]
fn assert_same(a: &Frame, b: &Frame, case: &str) {
    assert!(a.channels.keys().eq(b.channels.keys()) && a.channels["A"] == b.channels["A"]);
    assert!(a.pixels().any(|pixel| !a.is_sky(pixel)), "{case} sees nothing");
    for pixel in a.pixels().filter(|&pixel| !a.is_sky(pixel)) {
        let degrees = degrees_between(a.normal(pixel), b.normal(pixel));
        assert!(degrees < 0.02, "{case}, {pixel:?}: {degrees} degrees");
        if a.channels.contains_key("confidence") {
            let gap = a.value("confidence", pixel) - b.value("confidence", pixel);
            assert!(gap.abs() < 0.001, "{case}, {pixel:?}: confidence {gap}");
        }
    }
}

/// `render` rounds its images up to even, so the sizes that no block divides go through `convert`.
#[test]
fn tuned_plain_and_fragment_agree_at_odd_sizes() {
    let folder = tempfile::tempdir().unwrap();
    let (depth, output) = (folder.path().join("depth.exr"), folder.path().join("output.exr"));
    let convert = |flags: &str| {
        run(&format!("convert {} {flags} -o {}", quoted(&depth), quoted(&output))).succeeded();
        Frame::open(&output)
    };
    for (view, others) in [
        ("--size 131x75", &["--kernel plain", FRAGMENT]),
        ("--size 1x1 --eye 0,3,10 --target 0,0,9", &["--kernel plain", FRAGMENT]),
    ] {
        run(&format!("render {view} -o {}", quoted(&depth))).succeeded();
        for normals in ESTIMATORS {
            let tuned = convert(&format!("--normals {normals}"));
            for other in others {
                let flags = format!("--normals {normals} {other}");
                assert_same(&tuned, &convert(&flags), &format!("{view} {flags}"));
            }
        }
    }
}

#[test]
fn they_agree_on_every_sample_and_under_standard_depth() {
    for normals in ["extrapolate", "star", "refined"] {
        let flags = format!("thin --size 97x63 --normals {normals} --samples 4 --depth standard");
        let plain = format!("{flags} --kernel plain");
        let (numbers, bytes) = (render(&plain), picture(&plain));
        for tuned in [flags.clone(), format!("{flags} {FRAGMENT}")] {
            assert_same(&render(&tuned), &numbers, &tuned);
            // The picture has all four samples, and comes from the four-byte kernels.
            let is_near = |(a, b): (&u8, &u8)| a.abs_diff(*b) <= 1;
            assert!(picture(&tuned).iter().zip(bytes.iter()).all(is_near), "{tuned}");
        }
    }
}

#[test]
fn three_positions_and_a_cross_product_give_the_slope_forms_normal() {
    for (normals, file) in [("forward", "forward_textbook"), ("extrapolate", "textbook")] {
        let slopes = render(&format!("--size 160x90 --normals {normals}"));
        let positions =
            render(&format!("--size 160x90 --normals shaders/glsl/normals/{file}.glsl"));
        // The sky has a depth, but no position, and off the image is sky.
        let is_clear = |&[x, y]: &[u32; 2]| {
            let around = || [[x, y], [x + 1, y], [x, y + 1], [x - 1, y], [x, y - 1]];
            (1..159).contains(&x)
                && (1..89).contains(&y)
                && !around().into_iter().any(|pixel| slopes.is_sky(pixel))
        };
        let degrees: Vec<f64> = (slopes.pixels().filter(is_clear))
            .map(|pixel| degrees_between(slopes.normal(pixel), positions.normal(pixel)))
            .collect();
        assert!(degrees.len() > 9000);
        let worst = percentile(degrees, 100);
        assert!(worst < 0.05, "{normals}: {worst} degrees");
    }
}
