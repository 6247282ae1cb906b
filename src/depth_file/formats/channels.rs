//! Which of a file's channels holds the depth.

use anyhow::{Context, Result, anyhow, ensure};

use crate::depth_file::samples::{Precision, Samples};

/// Whether `--channel` asks for three bytes as one number.
pub fn is_packed(wanted: &str) -> bool {
    wanted.eq_ignore_ascii_case("RGB") || wanted.eq_ignore_ascii_case("BGR")
}

/// The channel that was asked for, or else the one that is clearly meant. `read` takes a place
/// among `names`.
pub fn select(
    names: &[String],
    wanted: Option<&str>,
    mut read: impl FnMut(usize) -> Result<Samples>,
) -> Result<Samples> {
    if let Some(channel) = wanted.map_or_else(|| likely(names), |wanted| find(names, wanted)) {
        return read(channel);
    }
    match (wanted, colours(names)) {
        (Some(order), Some([red, green, blue])) if is_packed(order) => {
            let is_red_lowest = order.eq_ignore_ascii_case("RGB");
            unpack(if is_red_lowest { [red, green, blue] } else { [blue, green, red] }, read)
        }
        (None, Some(colours)) => grey(colours, read)?.with_context(|| not_found(names, wanted)),
        _ => Err(anyhow!(not_found(names, wanted))),
    }
}

pub fn find(names: &[String], wanted: &str) -> Option<usize> {
    let exact = names.iter().position(|name| name == wanted);
    exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(wanted)))
}

/// The only channel, or the only one that may be depth.
pub fn likely(names: &[String]) -> Option<usize> {
    // Grey with alpha is also what a PNG's transparency chunk makes of grey.
    let is_grey = names.len() == 2 && find(names, "A").is_some();
    (only(names, |_| true).or_else(|| only(names, |name| may_be_depth(names, name))))
        .or_else(|| find(names, "Y").filter(|_| is_grey))
}

fn may_be_depth(names: &[String], name: &str) -> bool {
    let lowercase = name.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| lowercase.contains(word));
    // Blender's depth is `ViewLayer.Depth.Z`, and its `ViewLayer.Normal.Z` is a part of a vector.
    let is_lone_z = name.strip_suffix(".Z").is_some_and(|it| !names.contains(&format!("{it}.X")))
        && !has(&["normal", "position"]);
    (lowercase == "z" || is_lone_z || has(&["depth", "distance", "disparity"]))
        && !has(&["denoising", "mist", "scale", "confidence"])
}

fn only(names: &[String], fits: impl Fn(&str) -> bool) -> Option<usize> {
    let mut fitting = (0..names.len()).filter(|&at| fits(&names[at]));
    fitting.next().filter(|_| fitting.next().is_none())
}

/// Red, green and blue, if they and their alpha are all the channels, or all that may be depth.
fn colours(names: &[String]) -> Option<[usize; 3]> {
    let mut rivals = Vec::from_iter(names.iter().filter(|name| may_be_depth(names, name)));
    if rivals.is_empty() {
        rivals.extend(names);
    }
    let layer = rivals.iter().find_map(|name| name.strip_suffix('R'));
    let letters = if layer.is_some() { ['R', 'G', 'B', 'A'] } else { ['0', '1', '2', '3'] };
    let own = letters.map(|letter| format!("{}{letter}", layer.unwrap_or_default()));
    let places = [find(names, &own[0])?, find(names, &own[1])?, find(names, &own[2])?];
    rivals.iter().all(|name| own.contains(name)).then_some(places)
}

/// Red, if the others are the same, or as RenderDoc saves them: stencil in green, and no blue.
fn grey(
    [red, green, blue]: [usize; 3],
    mut read: impl FnMut(usize) -> Result<Samples>,
) -> Result<Option<Samples>> {
    let (red, green, blue) = (read(red)?, read(green)?.values, read(blue)?.values);
    let is_red = |other: &[f32]| red.values.iter().zip(other).all(|(a, b)| a.total_cmp(b).is_eq());
    let is_byte =
        |value: f32| (0.0..=255.0).contains(&value) && (value - value.round()).abs() < 1e-3;
    let has_stencil = green.iter().all(|&value| is_byte(value) || is_byte(value * 255.0))
        && blue.iter().all(|&value| value == 0.0);
    Ok((is_red(&green) && is_red(&blue) || has_stencil).then_some(red))
}

/// An f32 holds every whole number of 24 bits exactly.
fn unpack(
    [lowest, middle, highest]: [usize; 3],
    mut read: impl FnMut(usize) -> Result<Samples>,
) -> Result<Samples> {
    let mut samples = read(highest)?;
    ensure!(
        samples.precision == Precision::Integer { bits: 8 },
        "--channel RGB and BGR join three bytes, but its samples have more than 8 bits; name one \
         channel"
    );
    for channel in [middle, lowest] {
        for (value, byte) in samples.values.iter_mut().zip(read(channel)?.values) {
            *value = *value * 256.0 + byte;
        }
    }
    Ok(Samples { precision: Precision::Integer { bits: 24 }, ..samples })
}

pub fn not_found(names: &[String], wanted: Option<&str>) -> String {
    let shown: Vec<_> = names.iter().take(40).map(|it| it.escape_debug().to_string()).collect();
    let list = shown.join(", ") + if names.len() > shown.len() { "..." } else { "" };
    if let Some(wanted) = wanted {
        return format!("it has no channel {wanted:?}; --channel takes {list}");
    }
    format!("it has the channels {list}; name the one that holds depth with --channel")
}
