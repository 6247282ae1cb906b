//! Files and options that cannot be right.

use exr::prelude::FlatSamples::{F16, F32};
use exr::prelude::{Compression, Encoding, f16};
use fastrand::Rng;
use image::ExtendedColorType::{L8, L16, Rgb8, Rgb16};
use tiff::encoder::colortype::Gray32Float;

use super::writers::{ROWS_BY_COLUMNS, exr, npy, npz, pfm, pgm, png, tif};
use super::{assert_refused, attempt, convert, floats, image, metres, millimetres};

const STORED: &str = "--fov 50 --near 0.1 --far inf --depth reversed";
const LINEAR: &str = "--fov 50 --linear";

pub fn one_of_each() -> [Vec<u8>; 7] {
    let in_exr = exr(Encoding::SMALL_LOSSLESS, vec![("Z", F32(metres()))]);
    [
        in_exr,
        png(L16, &millimetres()),
        tif::<Gray32Float>(tiff::encoder::Compression::Lzw, &metres()),
        pfm("Pf\n21 13\n-1.0\n", &metres()),
        pgm("P5\n21 13\n65535\n", &millimetres()),
        npz(&[("depth", &floats(&metres()))]),
        floats(&metres()),
    ]
}

#[test]
fn values_that_cannot_be_what_the_options_say() {
    let floats =
        |from_eye_depth: fn(f64) -> f64| npy("<f8", ROWS_BY_COLUMNS, &image(0.0, from_eye_depth));
    assert_refused(&floats(|z| z), STORED, 1, "stored depth lies in 0..1; pass --linear");
    assert_refused(&floats(|z| -z), STORED, 1, "--scale -1");
    assert_refused(&floats(|z| -z), LINEAR, 1, "--scale -1");
    assert_refused(&floats(|z| 1.0 - 5.0 / z), STORED, 1, "z * 0.5 + 0.5");
    assert_refused(&npy("<i4", ROWS_BY_COLUMNS, &image(0, |_| 9)), STORED, 1, "--depth-format d24");
    let bytes = image(0, |z| z as u8);
    assert_refused(&png(L8, &bytes), LINEAR, 1, "8 bits");
    assert_refused(&npy("|u1", ROWS_BY_COLUMNS, &bytes), LINEAR, 1, "8 bits");
    assert_refused(b"P5 1 1 255 x", LINEAR, 1, "8 bits");
    assert_refused(&png(Rgb8, &image([0; 3], |z| [z as u8; 3])), STORED, 1, "--channel RGB or BGR");
    let colours = png(Rgb16, &image([0_u16; 3], |_| [1, 1, 2]));
    assert_refused(&colours, LINEAR, 1, "name the one that holds depth");
    assert_refused(&colours, "--channel RGB", 1, "more than 8 bits");
    assert_refused(
        &floats(|z| z),
        "--fov 50 --encoding log --far 9",
        1,
        "logarithmic depth lies in 0..1",
    );
    let with_stencil = npy("<u4", ROWS_BY_COLUMNS, &image(0_u32, |_| 0x8000_0001));
    for packing in ["value >> 8", "value & 0xffffff"] {
        assert_refused(&with_stencil, &format!("{STORED} --depth-format d24"), 1, packing);
    }
    for flags in [STORED, LINEAR] {
        assert_refused(&floats(|_| f64::NAN), flags, 1, "nothing but holes");
    }
    let lossy = Encoding { compression: Compression::B44, ..Encoding::UNCOMPRESSED };
    assert_refused(
        &exr(lossy, vec![("Z", F16(image(f16::ZERO, f16::from_f64)))]),
        LINEAR,
        1,
        "lossy",
    );
}

#[test]
fn files_that_hold_no_one_depth_image() {
    let colours = exr(Encoding::UNCOMPRESSED, vec![("R", F32(metres())), ("G", F32(metres()))]);
    assert_refused(&colours, "", 1, "channels G, R; name the one that holds depth with --channel");
    assert_refused(&colours, "--channel Z", 1, "--channel takes G, R");
    assert_refused(&npy("<f4", "(273,)", &metres()), "", 1, "its shape is [273]");
    assert_refused(&npy("<f4", "(0, 21)", &metres()), "", 1, "no pixels");
    assert_refused(&npy("<c8", "(2, 2)", &metres()), "", 1, "save it as float32");
    let depth = floats(&metres());
    assert_refused(&npz(&[("a", &depth), ("b", &depth)]), "", 1, "channels a, b; name the one");
    assert_refused(&npz(&[("a", &depth)]), "--channel b", 1, "--channel takes a");
    assert_refused(&npz(&[("z", &depth), ("depth", &depth)]), "", 1, "channels z, depth; name");
    for other in ["distance.Y", "Y"] {
        let channels = ["R", "G", "B", "Z", other].map(|name| (name, F32(metres())));
        let channels = channels.into_iter().filter(|it| other != "Y" || it.0 != "Z");
        assert_refused(&exr(Encoding::UNCOMPRESSED, channels.collect()), "", 1, "name the one");
    }
    assert_refused(b"", "", 1, "empty");
    assert_refused(b"PK\x03\x04", "", 1, "numpy.save");
    assert_refused(b"1.0,2.0\n", "", 1, "not an .exr, a .png or an .npy");
    for whole in one_of_each() {
        assert_refused(&whole[..20], LINEAR, 1, "cut off");
        assert_refused(&whole[..whole.len() * 3 / 4], LINEAR, 1, "cut off");
    }
}

/// None of these files holds the pixels that it declares.
#[test]
fn the_size_is_checked_before_pixels_are_read() {
    assert_refused(&npy("<f4", "(16385, 16384)", &metres()), "", 1, "limit of 16384");
    assert_refused(&npy("<f4", "(16384, 16384)", &metres()), "", 1, "cut off");
    for (side, cause) in [(16_385, "limit of 16384"), (16_384, "cut off")] {
        let array = npy("<f4", &format!("({side}, {side})"), &metres());
        assert_refused(&npz(&[("depth", &array)]), "", 1, cause);
        for header in ["Pf {} {} -1.0\n", "P5 {} {} 65535\n", "P2 {} {} 65535\n"] {
            assert_refused(header.replace("{}", &side.to_string()).as_bytes(), "", 1, cause);
        }
        // The width, the height and the rows of a strip, each a tag with one 32-bit value.
        let [_, _, mut tif, ..] = one_of_each();
        for tag in [0, 1, 22].map(|low| [low, 1, 4, 0, 1, 0, 0, 0]) {
            let value = tif.windows(8).rposition(|it| it == tag).unwrap() + 8;
            tif[value..][..4].copy_from_slice(&u32::to_le_bytes(side));
        }
        assert_refused(&tif, "", 1, cause);
    }
    let [mut huge, ..] = one_of_each();
    let name = b"displayWindow\0box2i\0";
    let x_max = huge.windows(name.len()).position(|it| it == name).unwrap() + name.len() + 12;
    huge[x_max..][..4].copy_from_slice(&99_999_i32.to_le_bytes());
    assert_refused(&huge, "", 1, "100000x13, over the limit");
}

#[test]
fn the_sizes_in_a_dwa_block_are_checked() {
    let dwa = Encoding { compression: Compression::DWAA(None), ..Encoding::UNCOMPRESSED };
    let mut file = exr(dwa, vec![("Z", F32(image(2.0, |_| 2.0)))]);
    assert_eq!(convert(&file, LINEAR).position([5, 5]).z.round(), -2.0);
    // The block starts with its version, 2, and then the size of all that is not a colour.
    let start = [2, 4 * metres().len() as u64].map(u64::to_le_bytes).concat();
    let block = file.windows(start.len()).position(|it| it == start).unwrap();
    file[block + 14] = 0x7f;
    assert_refused(&file, LINEAR, 1, "damaged");
}

#[test]
fn options_that_do_not_fit_a_depth_image() {
    let [.., depth] = one_of_each();
    for (flags, cause) in [
        ("--normals truth", "no ground truth"),
        ("--path subpass", "use --path compute or fragment"),
        ("--near 5 --far 2", "change --near or --far"),
        ("--scale 0", "must not be 0"),
        ("--encoding radial", "--linear contradicts"),
        ("--viewport 0,0,2.5,3", "whole pixels"),
        ("--intrinsics 1,1,2,3", "cannot be used with"),
    ] {
        assert_refused(&depth, &format!("{LINEAR} {flags}"), 2, cause);
    }
    assert_refused(&depth, "--intrinsics 0,1,2,3", 2, "focal lengths");
    assert_refused(&depth, "--fov 50 --encoding log --far inf", 2, "a finite --far");
    assert_refused(&depth, "--encoding log --offset 1", 2, "no --offset");
    assert_refused(&depth, "--encoding stored --scale 2", 2, "no unit");
}

/// A file that is read to its end meets the refusal of `--normals truth`, so no GPU is started.
#[test]
fn a_mutated_file_is_read_or_refused_in_one_line() {
    let (originals, mut outcomes) = (one_of_each(), [0; 2]);
    for seed in 0..500 {
        let mut random = Rng::with_seed(seed);
        let mut bytes = random.choice(&originals).unwrap().clone();
        for _ in 0..random.u8(1..4) {
            // Mostly in the header.
            let reach = bytes.len().min(1 << random.u8(5..12));
            let odd = [0, b'9', 0x7f, 0xff, random.u8(..)];
            // An archive or a TIFF has its directory at the end.
            let at = random.usize(..reach);
            let at = if random.u8(..4) == 0 { bytes.len() - 1 - at } else { at };
            bytes[at] = random.choice(odd).unwrap();
        }
        let (run, _) = attempt(&bytes, "--linear --fov 50 --normals truth");
        let is_read = run.stderr.contains("no ground truth");
        run.refused(
            if is_read { 2 } else { 1 },
            if is_read { "no ground truth" } else { "my depth" },
        );
        outcomes[usize::from(is_read)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count >= 10), "{outcomes:?}");
}
