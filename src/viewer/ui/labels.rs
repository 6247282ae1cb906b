//! The window's figures as text: its title, the label of each side, and a pixel's values.

use crate::renderer::timings::Timings;
use crate::renderer::{Pane, Panes};
use crate::viewer::meter::{Inspection, MeanError, Reading};
use crate::viewer::presenter::{PANE_TIMERS, Presenter};
use crate::viewer::state::ViewerState;

pub const SIDE_NAMES: [&str; 2] = ["left", "right"];

pub fn title(state: &ViewerState, presenter: &Presenter, reading: &Reading) -> String {
    let Panes { resolved, sides, .. } = &state.panes;
    let names: Vec<String> = sides.iter().map(Pane::name).collect();
    let shown = resolved.pitfall.map_or(names.join(" vs "), |it| it.name.to_owned());
    let file = state.input.file.short_name();
    let times = presenter.timings.summary(PANE_TIMERS[0], &presenter.gpu.adapter);
    let mut title = format!("unproject | {file} | {} | {shown} | {times}", resolved.show());
    let errors: Vec<String> =
        reading.errors.iter().flatten().map(|it| figure(it.normal_degrees)).collect();
    if !errors.is_empty() {
        title += &format!(" | {}° mean error", errors.join("° vs "));
    }
    title
}

/// For each side, the caption that `render` would give it.
pub fn captions(panes: &Panes, timings: &Timings, reading: &Reading) -> Vec<Vec<String>> {
    let caption = |side: usize| {
        let degrees = reading.errors.get(side).map(|error| error.map(|it| it.normal_degrees));
        panes.caption(side, &timings.medians(PANE_TIMERS[side]), degrees)
    };
    (0..panes.sides.len()).map(caption).collect()
}

pub fn in_full(error: MeanError) -> String {
    let [degrees, widths] = [error.normal_degrees, error.position_pixel_widths].map(figure);
    let mut words = format!("Mean error: {degrees}° in normal, {widths} px in position");
    // A few pixels along the skyline are the rasteriser's doing.
    if error.invented_share > 0.001 {
        words += ", and surfaces in the sky";
    }
    words
}

/// Each quantity's name and value: rounded for the card, or else with every digit that f32 holds.
pub fn pixel_values(inspection: &Inspection, is_short: bool) -> Vec<(&'static str, String)> {
    let exact = |value: f64| (value as f32).to_string();
    let number = |value: f64| if is_short { figure(value) } else { exact(value) };
    let vector = |parts: &[f64]| match is_short {
        true => six_digits(parts),
        false => Vec::from_iter(parts.iter().copied().map(exact)).join(" "),
    };
    let mut rows = vec![("stored depth", inspection.stored_depth.to_string())];
    let Some((surface, eye_depth)) = inspection.surface else {
        rows.push(("surface", "none".to_owned()));
        return rows;
    };
    rows.push(("eye depth", vector(&[eye_depth])));
    rows.push(("position", vector(surface.position.as_ref())));
    rows.push(("normal", vector(surface.normal.as_dvec3().as_ref())));
    if let Some(truth) = inspection.truth {
        rows.push(("true normal", vector(truth.normal.as_dvec3().as_ref())));
        rows.push(("normal error", format!("{}°", number(surface.degrees_from(&truth)))));
        rows.push(("position error", number(surface.position.distance(truth.position))));
    }
    rows.extend(
        inspection.has_confidence.then(|| ("confidence", number(surface.confidence.into()))),
    );
    rows
}

/// What a pin prints: the values of the side that it is on, and then those that differ on the other.
pub fn pin_line(inspections: &[Inspection], side: usize) -> String {
    let ([x, y], own) = (inspections[side].pixel, pixel_values(&inspections[side], false));
    let mut line = format!("pixel {x} {y}");
    line.extend(own.iter().map(|(name, value)| format!("; {name} {value}")));
    let other = inspections.get(1 - side).map_or(vec![], |other| pixel_values(other, false));
    let (differing, other_side) =
        (other.iter().filter(|it| !own.contains(it)), SIDE_NAMES[1 - side]);
    line.extend(differing.map(|(name, value)| format!("; {other_side} {name} {value}")));
    line
}

/// Six digits of the largest part, and as many decimals of the others. No zero has a minus sign.
fn six_digits(parts: &[f64]) -> String {
    let largest = parts.iter().fold(1e-9, |most: f64, part| most.max(part.abs()));
    let decimals = (5.0 - (largest * 1.001).log10().floor()).max(2.0) as usize;
    let signless =
        |&it: &f64| if it.abs() < 0.5 * 0.1_f64.powi(decimals as i32) { 0.0 } else { it };
    parts.iter().map(|part| format!("{:.decimals$}  ", signless(part))).collect()
}

/// Three significant digits.
pub fn figure(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        size @ 1e-4..1e6 => {
            format!("{value:.0$}", (2.0 - (size * 1.0005).log10().floor()).max(0.0) as usize)
        }
        _ => format!("{value:.2e}"),
    }
}
