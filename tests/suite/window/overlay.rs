//! The overlay's cards: where they lie, at what scale, and what their fields take.

use image::{Rgb, RgbImage};

use super::viewer::Viewer;
use crate::support::frame::picture;

const CARD: Rgb<u8> = Rgb([24, 26, 31]);
/// Of the left side and the right.
const TAPS: [Rgb<u8>; 2] = [Rgb([38, 105, 175]), Rgb([159, 95, 25])];

/// The width and the height of the box around the pixels of this colour.
fn extent(screen: &RgbImage, color: Rgb<u8>) -> Option<[u32; 2]> {
    let found = || screen.enumerate_pixels().filter(|it| *it.2 == color).map(|(x, y, _)| [x, y]);
    let span = |axis: usize| {
        Some(found().map(|it| it[axis]).max()? - found().map(|it| it[axis]).min()? + 1)
    };
    Some([span(0)?, span(1)?])
}

#[test]
fn a_small_window_shows_both_sides_and_all_their_taps_and_h_hides_a_pin() {
    let start = "creases --size 640x300 --normals quad";
    let mut viewer = Viewer::open(&format!("{start} --compare star"));
    viewer.await_title("mean error");
    let (screen, left) = (viewer.screen(), picture(start));
    assert!((10..300).all(|x| screen[(x, 200)] == left[(x, 200)]), "the left side is covered");

    viewer.input("mousemove 60 250 click 1");
    viewer.await_result("pixel");
    // Rows are 20 high with a gap of 2. quad reads two of them, and star all five.
    viewer.until("the taps", |it| {
        let heights = TAPS.map(|color| Some(extent(&it.screen(), color)?[1].div_ceil(20)));
        (heights == [Some(2), Some(5)]).then_some(())
    });

    viewer.input("key c h");
    viewer.await_picture(&left);
    viewer.input("key h Right");
    viewer.await_result("pixel 61 250");
    viewer.quit();
}

#[test]
fn it_follows_a_change_of_the_screens_scale() {
    let mut viewer = Viewer::open("creases --size 280x100");
    let [width, _] = viewer.until("the folded panel", |it| extent(&it.screen(), CARD));
    viewer.desktop.set_dpi(viewer.window, 192);
    viewer.until("a panel of twice the width", |it| {
        extent(&it.screen(), CARD).filter(|[new, _]| new.abs_diff(2 * width) < 8)
    });
    viewer.input("mousemove 501 173 click 1");
    assert!(viewer.await_result("pixel").starts_with("pixel 501 173;"));
    viewer.quit();
}

#[test]
fn a_path_and_a_debuggers_vector_can_be_pasted_and_bad_text_is_explained() {
    let mut viewer = Viewer::open("thin --size 600x700 --validation off");
    viewer.input("mousemove 200 72 click 1");
    viewer.desktop.paste("\"creases\"");
    viewer.input("key Return");
    viewer.await_title("| creases |");

    // The Camera section is the third from the end, and its first field is the eye's x.
    viewer.input("key shift+Tab shift+Tab shift+Tab Return Tab");
    viewer.desktop.paste("{x = 1.5f, y = 2, z = -3e1}");
    viewer.input("key Tab");
    viewer.desktop.paste("4, 5");
    viewer.input("key Return");
    viewer.await_note("cannot use \"4, 5\": it takes 3 numbers");
    assert_eq!(viewer.camera()[0].to_array(), [1.5, 2.0, -30.0]);
    viewer.quit();
}

#[test]
fn a_window_that_is_lower_than_a_scroll_bars_handle_can_be_clicked_anywhere() {
    let mut viewer = Viewer::open("creases --size 480x36 --validation off");
    viewer.input("key i");
    for x in (5..480).rev().step_by(6) {
        viewer.input(&format!("mousemove {x} 18 click 1"));
        viewer.printed_command();
    }
    viewer.quit();
}
