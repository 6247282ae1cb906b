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

/// `Z`, the only channel, the only one that is called depth, or the only `Z` of a layer.
pub fn likely(names: &[String]) -> Option<usize> {
    // Blender's depth is `ViewLayer.Depth.Z`, and its `ViewLayer.Normal.Z` is a part of a vector.
    let is_lone_z = |name: &str| {
        name.strip_suffix(".Z").is_some_and(|layer| !names.contains(&format!("{layer}.X")))
    };
    (find(names, "Z").or_else(|| only(names, |_| true)))
        .or_else(|| only(names, is_called_depth))
        .or_else(|| only(names, |name| name.to_lowercase().contains("depth")))
        .or_else(|| only(names, is_lone_z))
        // Grey with alpha, which is also what a PNG's transparency chunk makes of grey.
        .or_else(|| find(names, "Y").filter(|_| names.len() == 2 && find(names, "A").is_some()))
}

/// A whole part of the name, so that Blender's `ViewLayer.Denoising Depth.Z` does not count.
fn is_called_depth(name: &str) -> bool {
    name.split('.').any(|part| part.eq_ignore_ascii_case("depth"))
}

fn only(names: &[String], fits: impl Fn(&str) -> bool) -> Option<usize> {
    let mut fitting = (0..names.len()).filter(|&at| fits(&names[at]));
    fitting.next().filter(|_| fitting.next().is_none())
}

/// Red, green and blue: of the layer that is called depth, of the only layer, or of an array.
fn colours(names: &[String]) -> Option<[usize; 3]> {
    let is_red = |name: &str| name == "R" || name.ends_with(".R");
    let red = only(names, |name| is_red(name) && is_called_depth(name));
    let wanted = match red.or_else(|| only(names, is_red)) {
        Some(red) => ["R", "G", "B"].map(|it| names[red][..names[red].len() - 1].to_owned() + it),
        None => ["0", "1", "2"].map(String::from),
    };
    Some([find(names, &wanted[0])?, find(names, &wanted[1])?, find(names, &wanted[2])?])
}

/// The first of the channels, if the others are the same.
fn grey(
    [first, others @ ..]: [usize; 3],
    mut read: impl FnMut(usize) -> Result<Samples>,
) -> Result<Option<Samples>> {
    let samples = read(first)?;
    for other in others {
        let other = read(other)?.values;
        if !samples.values.iter().zip(other).all(|(a, b)| a.to_bits() == b.to_bits()) {
            return Ok(None);
        }
    }
    Ok(Some(samples))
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
    let hint = if find(names, "R").is_some() { " (R, if it is from RenderDoc)" } else { "" };
    format!("it has the channels {list}; name the one that holds depth with --channel{hint}")
}
