//! What an output may replace.

use std::fs;

use image::ExtendedColorType::Rgb8;

use super::image;
use super::refusals::one_of_each;
use super::writers::png;
use crate::support::command::{quoted, run};

#[test]
fn depth_that_we_did_not_write_is_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("d2.png");
    fs::write(&input, &one_of_each()[1]).unwrap();
    let convert = format!("convert {} --fov 50 --scale 0.001", quoted(&input));
    run(&format!("{convert} -o {}", quoted(&input))).refused(2, "also an input");
    for depth in one_of_each() {
        for (command, name) in [
            (format!("{convert} -o"), "d1.png"),
            ("render -o".to_owned(), "d1.exr"),
            ("accuracy --plot".to_owned(), "d1.svg"),
        ] {
            let output = folder.path().join(name);
            fs::write(&output, &depth).unwrap();
            run(&format!("{command} {}", quoted(&output))).refused(2, "may hold depth");
            assert_eq!(fs::read(&output).unwrap(), depth);
        }
    }
}

#[test]
fn our_own_files_are_replaced_and_a_picture_unless_colours_are_depth() {
    let folder = tempfile::tempdir().unwrap();
    let packed = png(Rgb8, &image([0; 3], |z| [0, (z * 50.0) as u8, 1]));
    let [first, input] = ["d1.png", "d2.png"].map(|name| folder.path().join(name));
    [&first, &input].into_iter().for_each(|path| fs::write(path, &packed).unwrap());
    let convert = format!("convert {} --fov 50 --linear --channel RGB -o", quoted(&input));
    run(&format!("{convert} {}", quoted(&first))).refused(2, "may hold depth");
    for output in [first, folder.path().join("a.exr")] {
        run(&format!("render --size 8x8 -o {}", quoted(&output))).succeeded();
        let rendered = fs::read(&output).unwrap();
        run(&format!("{convert} {}", quoted(&output))).succeeded();
        assert!(rendered != packed && rendered != fs::read(&output).unwrap());
    }
}
