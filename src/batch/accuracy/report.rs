//! What `accuracy` prints and plots. The field names are its JSON keys.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::analysis::plot::{self, Bar, Line};
use crate::analysis::table::{as_text, number, percent, table};
use crate::analysis::{Angles, Errors, Sorted};

#[derive(Serialize)]
pub struct Report {
    pub device: String,
    pub driver: String,
    pub size: [u32; 2],
    pub rows: Vec<Row>,
    pub summary: Vec<Summary>,
}

/// One estimator's error on one scene.
#[derive(Serialize)]
pub struct Row {
    pub scene: String,
    pub name: String,
    pub path: String,
    pub samples: u32,
    pub depth_format: String,
    pub depth: String,
    /// From the eye to the target.
    pub distance: f64,
    /// Which case of a sweep this is, from 0.
    pub case: usize,
    #[serde(flatten)]
    pub errors: Errors,
}

/// Every scene that shows a surface counts the same, however many pixels it covers.
#[derive(Serialize)]
pub struct Summary {
    name: String,
    depth_format: String,
    depth: String,
    /// Which case of a sweep this is, from 0.
    case: usize,
    scenes: usize,
    mean_deg: Option<f64>,
    /// In this, an easy scene counts as much as a hard one.
    geometric_mean_deg: Option<f64>,
    share_over_10_deg: Option<f64>,
    worst_scene: Option<String>,
    worst_mean_deg: Option<f64>,
}

impl Report {
    /// One table for each scene and case, and then the summary.
    pub fn tables(&self) -> String {
        let [width, height] = self.size;
        let mut text = format!(
            "{} ({}), {width}x{height}\nAngles to the true face normal, in degrees. Position error is a share of the eye depth.",
            self.device, self.driver
        );
        let header = [
            "normals",
            "pixels",
            "count",
            "mean",
            "median",
            "p99",
            "over 10°",
            "position median",
            "position p99",
        ];
        for rows in self.rows.chunk_by(|a, b| a.title() == b.title()) {
            let title = as_text(&rows[0].title());
            text +=
                &format!("\n\n{title}\n\n{}", table(&header, 2, rows.iter().flat_map(Row::lines)));
        }
        text + &summary_tables(&self.summary, &self.rows)
    }

    pub fn plot(&self, by_distance: bool) -> Result<String> {
        let mean = |row: &Row| row.errors.all.mean_deg.unwrap_or(0.0);
        let mut names: Vec<String> = vec![];
        let mut index_of = |name: String| {
            names.iter().position(|known| *known == name).unwrap_or_else(|| {
                names.push(name);
                names.len() - 1
            })
        };
        let (title, unit) =
            (format!("Error of the normals, on {}", self.device), "mean error, degrees");
        if !by_distance {
            let bar = |row: &Row| Bar {
                name: self.label(row),
                group: index_of(row.name.clone()),
                value: mean(row),
            };
            return plot::bars(&title, unit, &self.rows.iter().map(bar).collect::<Vec<Bar>>());
        }
        let mut lines: Vec<Line> = vec![];
        for row in &self.rows {
            let index = index_of(self.label(row));
            if index == lines.len() {
                lines.push(Line { name: self.label(row), points: vec![] });
            }
            lines[index].points.push((row.distance, mean(row)));
        }
        plot::lines(&title, ["distance to the target", unit], &lines)
    }

    /// What tells this row from the others, the distance aside.
    fn label(&self, row: &Row) -> String {
        let is_namesake = |it: &Row| it.scene != row.scene && it.stem() == row.stem();
        let scene = if self.rows.iter().any(is_namesake) { &row.scene } else { row.stem() };
        let fields: [fn(&Row) -> &str; 4] =
            [|it| &it.scene, |it| &it.depth_format, |it| &it.depth, |it| &it.name];
        let words = [scene, &row.depth_format, &row.depth, &row.name].into_iter().zip(fields);
        let varying = words.filter(|(_, field)| self.rows.iter().any(|it| field(it) != field(row)));
        let words: Vec<&str> = varying.map(|(word, _)| word).collect();
        if words.is_empty() { row.name.clone() } else { words.join(", ") }
    }
}

impl Row {
    fn stem(&self) -> &str {
        Path::new(&self.scene).file_stem().and_then(|stem| stem.to_str()).unwrap_or(&self.scene)
    }

    fn title(&self) -> String {
        format!(
            "{}: {} {} depth, from {:.4e}",
            self.scene, self.depth_format, self.depth, self.distance
        )
    }

    fn lines(&self) -> Vec<Vec<String>> {
        let line = |name: &str, pixels: &str, angles: Angles| -> Vec<String> {
            let Angles { mean_deg, median_deg, p99_deg, .. } = angles;
            let mut cells = vec![name.to_owned(), pixels.to_owned(), angles.pixels.to_string()];
            cells.extend([mean_deg, median_deg, p99_deg].map(|it| number(it, 3)));
            cells.push(percent(angles.share_over_10_deg));
            cells
        };
        let mut all = line(&self.name, "all", self.errors.all);
        let position = [self.errors.position_median, self.errors.position_p99];
        all.extend(position.map(|it| it.map_or("-".to_owned(), |it| format!("{it:.1e}"))));
        let classes = self.errors.by_class().map(|(class, angles)| line("", class, angles));
        [all].into_iter().chain(classes).collect()
    }
}

/// Each estimator's error over all the scenes of a run.
pub fn over_scenes(rows: &[Row]) -> Vec<Summary> {
    let is_alike = |a: &Row, b: &Row| (a.case, &a.name) == (b.case, &b.name);
    let firsts = (rows.iter().enumerate())
        .filter(|(index, row)| !rows[..*index].iter().any(|other| is_alike(row, other)));
    let summary = |(_, first): (usize, &Row)| {
        let alike = rows.iter().filter(|row| is_alike(first, row));
        let means = alike.clone().filter_map(|row| Some((&row.scene, row.errors.all.mean_deg?)));
        let shares: Sorted = alike.filter_map(|row| row.errors.all.share_over_10_deg).collect();
        let worst = means.clone().max_by(|a, b| a.1.total_cmp(&b.1));
        let logarithms: Sorted = means.clone().map(|it| it.1.max(f64::MIN_POSITIVE).ln()).collect();
        Summary {
            name: first.name.clone(),
            depth_format: first.depth_format.clone(),
            depth: first.depth.clone(),
            case: first.case,
            scenes: shares.count(),
            mean_deg: means.map(|it| it.1).collect::<Sorted>().mean(),
            geometric_mean_deg: logarithms.mean().map(f64::exp),
            share_over_10_deg: shares.mean(),
            worst_scene: worst.map(|it| it.0.clone()),
            worst_mean_deg: worst.map(|it| it.1),
        }
    };
    firsts.map(summary).collect()
}

/// One table for each case of a sweep.
fn summary_tables(summaries: &[Summary], rows: &[Row]) -> String {
    let line = |it: &Summary| {
        vec![
            it.name.clone(),
            it.worst_scene.clone().unwrap_or_default(),
            number(it.worst_mean_deg, 3),
            number(it.mean_deg, 3),
            number(it.geometric_mean_deg, 3),
            percent(it.share_over_10_deg),
        ]
    };
    let header =
        ["normals", "worst scene", "its mean", "mean of all", "geometric mean", "over 10°"];
    let of_case = |case: &[Summary]| {
        let Summary { scenes, depth_format, depth, .. } = &case[0];
        let plural = if *scenes == 1 { "" } else { "s" };
        let mut title =
            format!("Summary over {scenes} scene{plural}: {depth_format} {depth} depth");
        let first = rows.iter().find(|row| row.case == case[0].case).expect("a summary has rows");
        if rows.iter().any(|row| row.scene == first.scene && row.distance != first.distance) {
            title += &format!(", with {} from {:.4e}", as_text(&first.scene), first.distance);
        }
        format!("\n\n{title}\n\n{}", table(&header, 2, case.iter().map(line)))
    };
    summaries.chunk_by(|a, b| a.case == b.case).map(of_case).collect()
}
