//! However depth reaches the shader, `quad` gives the same pixels.

use super::{EYE, TARGET};
use crate::support::command::{Run, command, has_local_read, run};
use crate::support::frame::{picture, render};
use crate::support::lens::Lens;

#[test]
fn the_sampled_paths_agree_with_the_subpass() {
    for samples in [1, 4] {
        let flags = format!(
            "{} --normals quad --samples {samples}",
            Lens::new(EYE, TARGET, [161, 91]).flags()
        );
        let subpass = render(&flags);
        for path in ["fragment", "compute"] {
            let other = render(&format!("{flags} --path {path}"));
            for pixel in subpass.pixels() {
                assert_eq!(other.position(pixel), subpass.position(pixel));
                assert!(other.normal(pixel).abs_diff_eq(subpass.normal(pixel), 1e-3), "{pixel:?}");
            }
        }
    }
}

#[test]
fn local_read_gives_the_subpasses_pixels_or_says_that_it_is_missing() {
    if !has_local_read() {
        let output = tempfile::tempdir().unwrap();
        let line = format!("render --path local-read -o {}/a.png", output.path().display());
        return run(&line).refused(1, "has no local read");
    }
    for more in ["", "--samples 4", "--depth standard --depth-format d24", "--show position"] {
        let flags = format!(
            "{} {more} --normals quad --frames 2",
            Lens::new(EYE, TARGET, [161, 91]).flags()
        );
        let local_read = format!("{flags} --path local-read");
        assert!(picture(&flags) == picture(&local_read), "{more}");
        assert!(render(&flags) == render(&local_read), "{more}");
    }
}

/// In the second run of `.ci/run` this pairs the newer driver with the distribution's layer, as on
/// a stable release with a current GPU driver.
#[test]
fn a_layer_that_is_older_than_the_driver_is_shown_nothing_that_it_does_not_know() {
    let mut bench = command("bench creases --size 16x10 --frames 1 --normals quad");
    let run = Run::of(bench.env_remove("VK_LAYER_PATH").env_remove("LD_LIBRARY_PATH")).succeeded();
    assert!(!run.stderr.contains("validation:"), "{}", run.stderr);
}
