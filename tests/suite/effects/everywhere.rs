//! What holds for every effect.

use std::fs;

use glam::DVec3;

use super::set::{BEACH, Set, from_above};
use super::{at, gap, pixels, share_changed};
use crate::support::command::{has_local_read, quoted, run};

const VIEWS: [&str; 6] = ["lit", "xray", "water", "ripples", "projector", "fake-perspective"];

#[test]
fn each_has_a_timer_and_draws_the_same_on_every_path() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("a.png");
    let mut paths = vec!["subpass", "fragment", "compute"];
    paths.extend(has_local_read().then_some("local-read"));
    for (view, samples) in VIEWS.into_iter().flat_map(|view| [(view, 1), (view, 4)]) {
        // The sampled paths refract the bed, so the water is kept flat: no waves, and ripples afar.
        let flat = match view {
            "water" => "--waves 0",
            "ripples" => "--waves 0 --area-centre 900,900",
            _ => "",
        };
        let shoot = |path: &&str| {
            let flags =
                format!("--show {view} --normals quad --path {path} --samples {samples} {flat}");
            let line =
                format!("render courtyard {flags} --size 65x37 --frames 2 -o {}", quoted(&output));
            assert!(run(&line).succeeded().stderr.contains(&format!(", {view} ")), "{line}");
            image::open(&output).unwrap().into_rgb8()
        };
        let pictures: Vec<_> = paths.iter().map(shoot).collect();
        for (path, picture) in paths.iter().zip(&pictures) {
            // All that is left is how each shader rounds a normal. That is one level of a colour,
            // or a few where a quad straddles a silhouette and its terms cancel.
            let gaps = pixels(picture).map(|(pixel, color)| gap(color, at(&pictures[0], pixel)));
            let larger: Vec<u8> = gaps.filter(|&gap| gap > 1).collect();
            assert!(
                larger.len() <= 3 && larger.iter().all(|&it| it <= 8),
                "{view} {path}: {larger:?}"
            );
        }
    }
}

#[test]
fn ripples_differ_between_paths_only_where_they_refract_the_bed() {
    let (set, lens) = (Set::new(&[BEACH]), from_above(DVec3::ZERO, 4.0, 64));
    let flags = "--show ripples --waves 0 --water-level 0 --area-centre 0,0 --area-size 2 --normals quad --path";
    let [subpass, fragment, compute] = ["subpass", "fragment", "compute"]
        .map(|path| set.picture(&lens, &format!("{flags} {path}")));
    assert_eq!(share_changed(&fragment, &compute), 0.0);
    let changed = pixels(&subpass).filter(|&(pixel, color)| gap(color, at(&compute, pixel)) > 1);
    let changed: Vec<[u32; 2]> = changed.map(|it| it.0).collect();
    // The ripples' area is the middle half of each axis, and the left of it is under water.
    let is_rippled = |[x, y]: &[u32; 2]| (16..32).contains(x) && (16..48).contains(y);
    assert!(!changed.is_empty() && changed.iter().all(is_rippled), "{changed:?}");
}

#[test]
fn a_model_looks_the_same_at_any_scale() {
    for view in ["lit", "water", "ripples", "projector"] {
        let [usual, tiny, huge] = [1.0, 1e-5, 1e6].map(|scale| {
            Set::placed(&[BEACH], DVec3::ZERO, scale).framed(&format!("--show {view} --size 96x54"))
        });
        assert!(share_changed(&usual, &tiny).max(share_changed(&usual, &huge)) < 0.01, "{view}");
    }
}

#[test]
fn bad_options_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    image::GrayImage::new(8193, 1).save(path("wide.png")).unwrap();
    image::GrayImage::from_fn(64, 64, |x, y| [(x * y) as u8].into()).save(path("a.png")).unwrap();
    let whole = fs::read(path("a.png")).unwrap();
    fs::write(path("cut.png"), &whole[..whole.len() / 2]).unwrap();
    fs::write(path("words.png"), "no picture").unwrap();
    let texture = |name: &str| format!("projector --texture {}", quoted(&path(name)));
    for (flags, status, cause) in [
        (texture("missing.png").as_str(), 1, "missing.png"),
        (&texture("cut.png"), 1, "cannot read the texture"),
        (&texture("words.png"), 1, "give a PNG"),
        (&texture(""), 1, "folder"),
        (&texture("wide.png"), 1, "at most 8192"),
        (&texture("a.png"), 2, "also an input"),
        ("ripples --time 600.1", 2, "between 0 and 600"),
        ("ripples --time -1", 2, "between 0 and 600"),
        ("ripples --drop 1", 2, "X,Z or X,Z,SECONDS"),
        ("ripples --area-size 0", 2, "greater than 0"),
        ("water --water-level nan", 2, "finite"),
        ("water --metre 0", 2, "between 0.000000001 and 1000000000"),
        ("water --waves 3", 2, "between 0 and 2"),
        ("outline --line-colour red", 2, "six hexadecimal digits"),
        ("outline --line-width 9", 2, "1..=8"),
        ("outline --crease 0", 2, "between 1 and 180"),
        ("outline --path subpass", 2, "looks at other"),
        ("lit --sun 1,-1,0", 2, "above the horizon"),
        ("xray --glass-radius 1", 2, "--glass"),
    ] {
        run(&format!("render --size 8x8 --show {flags} -o {}", quoted(&path("a.png"))))
            .refused(status, cause);
        assert_eq!(fs::read(path("a.png")).unwrap(), whole);
    }
}
