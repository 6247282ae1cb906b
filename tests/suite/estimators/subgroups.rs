//! `subgroup` with the widths and the orders of lanes that no driver here has (`subgroups.glsl`).

use std::fs;

use crate::support::command::quoted;
use crate::support::degrees_between;
use crate::support::frame::{Frame, render};

/// Whole work groups and no sky, so that every thread reaches every barrier.
const VIEW: &str = "--size 192x96 --eye 5,9,6 --target 0,0,0 --fov 45";

/// For each quad of a work group, by rows, its place among the lanes.
fn order(place: impl Fn(usize, usize) -> usize) -> Vec<usize> {
    (0..32).map(|quad| place(quad % 16, quad / 16)).collect()
}

fn emulated(width: usize, order: &[usize]) -> Frame {
    let folder = tempfile::tempdir().unwrap();
    let mut ours = fs::read_to_string("shaders/glsl/normals/subgroup.glsl").unwrap();
    for name in ["gl_", "subgroupShuffle(", "subgroupBallot(", "dFdxFine", "dFdyFine"] {
        ours = ours.replace(name, &format!("our_{name}"));
    }
    fs::write(folder.path().join("subgroup.glsl"), ours).unwrap();
    let order = Vec::from_iter(order.iter().map(usize::to_string)).join(",");
    let header = format!("#define WIDTH {width}\n#define ORDER {order}\n");
    let file = folder.path().join("emulated.glsl");
    fs::write(&file, header + include_str!("subgroups.glsl")).unwrap();
    render(&format!("{VIEW} --normals {}", quoted(&file)))
}

#[test]
fn at_any_width_and_in_any_order_it_finds_its_neighbours_and_no_stranger() {
    let truth = render(&format!("{VIEW} --normals truth"));
    assert!(truth.pixels().all(|pixel| !truth.is_sky(pixel)));
    let error = |frame: &Frame| -> f64 {
        truth.pixels().map(|it| degrees_between(frame.normal(it), truth.normal(it))).sum()
    };
    let of_quad = error(&render(&format!("{VIEW} --normals quad")));

    let (by_columns, in_blocks) =
        (order(|x, y| 2 * x + y), order(|x, y| x % 2 + 2 * y + 4 * (x / 2)));
    let of_lone_quads = error(&emulated(4, &in_blocks));
    let backward = order(|x, y| 31 - (x % 4 + 4 * y + 8 * (x / 4)));
    let scattered = order(|x, y| (x + 16 * y) * 13 % 32);
    for (width, order, is_compact) in [
        (16, &in_blocks, true),
        (16, &scattered, false),
        (64, &by_columns, true),
        (64, &backward, true),
        (64, &scattered, false),
        (128, &in_blocks, true),
    ] {
        let frame = emulated(width, order);
        // A search covers the subgroup, or 32 lanes of it.
        let part = |[x, y]: [u32; 2]| {
            let place = order[(x as usize % 32) / 2 + 16 * (y as usize % 4 / 2)];
            (x / 32, y / 4, 4 * place / width.min(32))
        };
        for pixel @ [x, y] in frame.pixels() {
            let beyond = |at: u32| if at.is_multiple_of(2) { at.wrapping_sub(1) } else { at + 1 };
            let within =
                [[beyond(x), y], [x, beyond(y)]].into_iter().filter(|&it| part(it) == part(pixel));
            let (within, found) =
                (within.count() as f32, 4.0 * frame.value("confidence", pixel) - 1.0);
            // Scattered quads can share a tag, and then hide each other.
            let is_right =
                if is_compact { found == within } else { (0.0..=within).contains(&found) };
            assert!(is_right, "{width} lanes, {order:?}, {pixel:?}: {found} of {within}");
        }
        // However its quads lie, a wider subgroup is no worse than one of a single quad.
        let most = if is_compact { 0.8 * of_quad } else { 1.001 * of_lone_quads };
        assert!(error(&frame) < most, "{width} lanes: {} of quad's", error(&frame) / of_quad);
    }
}
