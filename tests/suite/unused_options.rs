//! An option that changes nothing is named in a warning, and the command still succeeds.

use crate::support::command::{quoted, run};

fn ignored(line: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let line = line.replace("OUT", &format!("{}/a", quoted(folder.path())));
    let stderr = run(&line).succeeded().stderr;
    let flags =
        stderr.lines().filter_map(|it| it.strip_prefix("warning: ")?.split_once(" is ignored"));
    flags.map(|it| it.0.to_owned()).collect()
}

#[test]
fn each_is_named() {
    for (line, expected) in [
        (
            "render -o OUT.png --texture nope.png --split 0.2 --ndc gl --water-level 1 --time 2",
            "--texture --split --ndc --water-level --time",
        ),
        ("render -o OUT.png --show water --drop 1,1 --waves 1 --glass 1,2,3", "--drop --glass"),
        ("render -o OUT.exr --show lit --sun 1,1,1", "--show --sun"),
        ("render -o OUT.png --normals truth --position ray --kernel plain", "--position --kernel"),
        ("render -o OUT.png --path fragment --kernel tuned", "--kernel"),
        ("render -o OUT.png --normals quad --path subpass --kernel plain", "--kernel"),
        ("bench --frames 1 --path subpass --position ray --kernel plain", "--position --kernel"),
        (
            "accuracy --normals quad --kernel plain --sweep depth --depth standard",
            "--kernel --depth",
        ),
    ] {
        assert_eq!(ignored(&format!("{line} thin --size 16x9")).join(" "), expected, "{line}");
    }
}

#[test]
fn one_that_applies_is_not() {
    for line in [
        "render -o OUT.png --compare star --split 0.2 --kernel plain --position ray",
        "render -o OUT.png --show projector --sun 1,1,1 --area-size 3 --projector-turn 10",
        "render -o OUT.exr --pitfall half-texel --split 1",
        "accuracy --normals quad --normals forward --kernel plain --depth standard",
    ] {
        assert_eq!(ignored(&format!("{line} thin --size 16x9")), [""; 0], "{line}");
    }
}

#[test]
fn convert_names_them_too() {
    let folder = tempfile::tempdir().unwrap();
    let depth = quoted(&folder.path().join("depth.exr"));
    run(&format!("render thin --size 16x9 -o {depth}")).succeeded();
    let distances = folder.path().join("distances.png");
    image::ImageBuffer::from_pixel(4, 4, image::Luma([900_u16])).save(&distances).unwrap();
    let line = format!("convert {} --fov 60 --linear -o OUT.exr", quoted(&distances));
    let flags = ignored(&format!("{line} --depth standard --depth-format d16 --sun 1,1,1"));
    assert_eq!(flags.join(" "), "--depth --depth-format --sun");
    for (flags, expected) in [
        ("OUT.png --normals quad --ndc-y up --step 0.01 --split 0.5", "--ndc-y --step --split"),
        ("OUT.exr --depth reversed --depth-format d16 --ndc-y up --shift 0,0.1", ""),
        ("OUT.png --step 0.01 --compare wide --split 0.5", ""),
    ] {
        assert_eq!(ignored(&format!("convert {depth} -o {flags}")).join(" "), expected, "{flags}");
    }
}
