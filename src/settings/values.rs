//! Numbers, lists and sizes as the command line spells them.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};
use glam::{DMat4, DVec2, DVec3};

/// A literal's suffix, as in `1.0f` or `1.0_f32`, is ignored.
pub fn finite(text: &str) -> Result<f64> {
    let suffixes = ["f32", "f64", "f", "F"];
    let literal =
        suffixes.iter().find_map(|it| text.trim().strip_suffix(it)).unwrap_or(text.trim());
    let number = f64::from_str(&literal.trim_end_matches('_').replace('−', "-"))
        .ok()
        .filter(|number| number.is_finite());
    number.with_context(|| format!("{text:?} is not a finite number"))
}

pub fn positive(text: &str) -> Result<f64> {
    let number = finite(text)?;
    ensure!(number > 0.0, "it must be greater than 0");
    Ok(number)
}

pub fn finite_or_inf(text: &str) -> Result<f64> {
    if f64::from_str(text.trim()) == Ok(f64::INFINITY) { Ok(f64::INFINITY) } else { finite(text) }
}

pub fn view_angle(text: &str) -> Result<f64> {
    let degrees = finite(text)?;
    ensure!(degrees > 0.0 && degrees < 180.0, "a view angle lies between 0 and 180 degrees");
    Ok(degrees)
}

/// The parser of a number from `least` to `most`.
pub fn between(least: f64, most: f64) -> impl Fn(&str) -> Result<f64> + Clone {
    move |text| {
        let number = finite(text)?;
        ensure!((least..=most).contains(&number), "it must lie between {least} and {most}");
        Ok(number)
    }
}

/// Commas or spaces part the numbers. Brackets and the names of types and fields are ignored, so
/// that a debugger's output can be pasted: `{x = 1, y = 2}`, `Vec2(1.0, 2.0)`, `array([1., 2.])`.
fn fields(text: &str) -> Result<Vec<(&str, f64)>> {
    let is_gap = |c: char| c.is_whitespace() || ",;()[]{}<>=:\"'".contains(c);
    let (mut fields, mut name) = (vec![], "");
    // NumPy ends an array with the type of its elements.
    let mut rest = text.split("dtype").next().unwrap_or_default();
    while let Some(start) = rest.find(|c: char| !is_gap(c)) {
        let word = rest[start..].split(is_gap).next().unwrap_or_default();
        rest = &rest[start + word.len()..];
        let indices = |c: char| "[]\"'".contains(c) || c.is_ascii_digit();
        let is_field = rest.trim_start_matches(indices).trim_start().starts_with(['=', ':']);
        let is_name = word.starts_with(char::is_alphabetic) && f64::from_str(word).is_err();
        let next = rest.trim_start().chars().next().unwrap_or(',');
        let is_type = is_name && ("([{<".contains(next) || fields.is_empty() && next != ',');
        if is_field {
            name = word;
        } else if !is_type {
            fields.push((std::mem::take(&mut name), finite(word)?));
        }
    }
    Ok(fields)
}

pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N]> {
    let numbers = Vec::from_iter(fields(text)?.into_iter().map(|(_, number)| number));
    let count = numbers.len();
    numbers.try_into().map_err(|_| anyhow!("it takes {N} numbers parted by commas, not {count}"))
}

/// The numbers in the order of `names`, or in any order if the text has those names.
pub fn named<const N: usize>(text: &str, names: [&str; N]) -> Result<[f64; N]> {
    let (numbers, fields) = (numbers::<N>(text)?, fields(text)?);
    let place =
        |name| fields.iter().position(|it| it.0.replace('_', "").eq_ignore_ascii_case(name));
    let places = names.map(place);
    let is_in_order = (0..N).all(|at| places[at].is_none_or(|place| place == at));
    ensure!(is_in_order || !places.contains(&None), "name all of {}, or none", names.join(", "));
    Ok(std::array::from_fn(|at| numbers[places[at].unwrap_or(at)]))
}

pub fn pair(text: &str) -> Result<DVec2> {
    named(text, ["x", "y"]).map(DVec2::from)
}

pub fn point(text: &str) -> Result<DVec3> {
    let point = DVec3::from(named(text, ["x", "y", "z"])?);
    ensure!(point.abs().max_element() <= 1e18, "it is too far out; keep each number within 1e18");
    Ok(point)
}

pub fn matrix(text: &str) -> Result<DMat4> {
    numbers(text).map(|columns| DMat4::from_cols_array(&columns))
}

pub fn size(text: &str) -> Result<[u32; 2]> {
    let side = |text: &str| text.trim().parse::<u32>().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×']).and_then(|(w, h)| Some([side(w)?, side(h)?]));
    sides.context("a size is WxH with each side at least 1, such as 1280x720")
}

pub fn samples(text: &str) -> Result<u32> {
    text.parse().ok().filter(|count| [1, 4].contains(count)).context("it is 1 or 4")
}

/// Has each of these `ValueEnum`s print as the command line spells it.
macro_rules! display_as_flag_value {
    ($($name:ty),*) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let value = clap::ValueEnum::to_possible_value(self).expect("no value is skipped");
                formatter.pad(value.get_name())
            }
        }
    )*};
}
pub(crate) use display_as_flag_value;

/// Makes each of these `table!` enums a `ValueEnum`.
macro_rules! rows_as_flag_values {
    ($($name:ty),*) => {$(
        impl clap::ValueEnum for $name {
            fn value_variants<'a>() -> &'a [Self] {
                Self::ALL
            }

            fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
                let help = self.about().trim_end_matches('.');
                Some(clap::builder::PossibleValue::new(self.row().name).help(help))
            }
        }
    )*};
}
pub(crate) use rows_as_flag_values;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_debuggers_and_languages_print_can_be_pasted() {
        for text in [
            "1,-2.5,3e2",
            "$1 = {x = 1, y = -2.5, z = 300}",
            "{x=1.00000000 y=-2.50000000 z=300.000000 }",
            "(glm::vec3) $0 = (x = 1, y = -2.5, z = 300)",
            "([0] = 1, [1] = -2.5, [2] = 300)",
            "Vec3(1.0, -2.5, 300.0)",
            "Vec3 { x: 1.0, y: -2.5, z: 300.0 }",
            "Vec3::new(1.0_f32, -2.5f32, 300f64)",
            "1.0f, -2.5f, 300.F",
            "new Vector3(1f, -2.5f, 300f);",
            "X=1.000 Y=-2.500 Z=300.000",
            "array([  1. ,  -2.5, 300. ], dtype=float32)",
            "[np.float32(1.0), np.float32(-2.5), np.float32(300.0)]",
            "<Vector (1.0000, −2.5000, 300.0000)>",
            r#"{"x": 1, "y": -2.5, "z": 300}"#,
            "{y = -2.5, z = 300, x = 1}",
        ] {
            assert_eq!(point(text).expect(text), DVec3::new(1.0, -2.5, 300.0), "{text}");
        }
    }

    #[test]
    fn a_word_in_the_place_of_a_number_is_never_dropped() {
        for text in [
            "a,1,2,3",
            "1,b,2,3",
            "1 2 3 c",
            "nan 1 2 3",
            "Vec3(1, inf, 2)",
            "1,2,3,4",
            "{y = 2, 1, 3}",
        ] {
            assert!(point(text).is_err(), "{text}");
        }
    }
}
