//! What an engine leaves of one picture, and the references that it is held to.
//!
//! Beside each `NAME.json`, a [`Capture`], are `NAME.depth`, `NAME.position` and a file for each
//! estimator. Each has three f32 a pixel, in view space, in the order of the depth texture's rows.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::{DMat4, DVec3, Vec3, dvec2};
use serde::Deserialize;

use crate::support::command::{quoted, run};
use crate::support::frame::Frame;
use crate::support::raycast::RayCaster;

#[derive(Deserialize)]
pub struct Capture {
    pub engine: String,
    pub setting: String,
    pub size: [usize; 2],
    /// By column, with y along the rows.
    projection: [f64; 16],
    view: [f64; 16],
    /// For `convert`.
    #[serde(default)]
    options: String,
    /// Whether it is of the file `shapes`, and not of `triangles`.
    #[serde(default)]
    pub shapes: bool,
    #[serde(default)]
    pub depth: Depth,
    /// Whether the port looks for averaged pixels, and so may take a sliver for one.
    #[serde(default)]
    pub unmixes: bool,
    #[serde(skip)]
    file: PathBuf,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Depth {
    /// It was taken where the projection says.
    #[default]
    Plain,
    /// The product reads no such depth, so it gets a conversion, whose rounding is not the port's.
    Logarithmic,
    /// The first of four samples, which the port cannot know.
    FirstSample,
    /// The mean of the pixel's samples.
    Averaged,
}

/// A true surface, in view space.
#[derive(Clone, Copy)]
pub struct Truth {
    pub position: DVec3,
    pub normal: DVec3,
    pixel_width: f64,
}

impl Truth {
    /// From its plane.
    pub fn pixels_to(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.position).abs() / self.pixel_width
    }
}

impl Capture {
    pub fn open(file: &Path) -> Result<Self> {
        Ok(Self { file: file.to_owned(), ..serde_json::from_slice(&fs::read(file)?)? })
    }

    pub fn read(&self, result: &str) -> Result<Vec<DVec3>> {
        let values = vectors(&self.file.with_extension(result))?;
        ensure!(values.len() == self.size[0] * self.size[1], "{result} has another size");
        ensure!(values.iter().all(|it| it.is_finite()), "{result} is not finite");
        Ok(values)
    }

    /// What a ray through each pixel meets.
    pub fn truth(&self) -> Result<Vec<Option<Truth>>> {
        let [projection, view] = [&self.projection, &self.view].map(DMat4::from_cols_array);
        let scene = self.file.with_file_name(if self.shapes { "shapes" } else { "triangles" });
        let corners = Vec::from_iter(vectors(&scene)?.iter().map(|&it| view.transform_point3(it)));
        let (scene, inverse) = (RayCaster::new(corners.as_chunks().0.into()), projection.inverse());
        let [width, height] = self.size;
        let sample = if self.depth == Depth::FirstSample { [0.375, 0.125] } else { [0.5; 2] };
        let cast = |index: usize| {
            let point =
                dvec2((index % width) as f64 + sample[0], (index / width) as f64 + sample[1]);
            let ndc = 2.0 * point / dvec2(width as f64, height as f64) - 1.0;
            let [a, b] = [0.25, 0.75].map(|z| inverse.project_point3(ndc.extend(z)));
            let forward = (a - b) / (b.z - a.z);
            let hit = scene.cast(a + a.z * forward, forward, 0.1..100.0)?;
            let w = (projection * hit.position.extend(1.0)).w;
            let pixel_width = 2.0 * w / (projection.x_axis.x * width as f64);
            Some(Truth { position: hit.position, normal: hit.normal, pixel_width })
        };
        Ok((0..width * height).map(cast).collect())
    }

    /// The engine's options, and those that `convert` needs where the matrix leaves them open.
    fn conventions(&self) -> String {
        let matrix = DMat4::from_cols_array(&self.projection);
        let mut options = format!("{} --ndc-y down", self.options);
        if !options.contains("--ndc gl") {
            options += " --ndc vulkan";
        }
        if matrix.z_axis.w == 0.0 {
            options +=
                if matrix.z_axis.z > 0.0 { " --depth reversed" } else { " --depth standard" };
        }
        options
    }

    /// The positions and normals that the product makes of the engine's depth.
    pub fn product(&self, estimator: &str) -> Result<(Vec<DVec3>, Vec<DVec3>)> {
        let (folder, depth) = (tempfile::tempdir()?, self.read("depth")?);
        let [input, output] = ["depth.exr", "normals.exr"].map(|name| folder.path().join(name));
        let [width, height] = self.size;
        exr::prelude::write_rgb_file(&input, width, height, |x, y| {
            (depth[y * width + x].x as f32, 0.0_f32, 0.0_f32)
        })?;
        let projection = self.projection.map(|number| number.to_string()).join(",");
        let (from, to, options) = (quoted(&input), quoted(&output), self.conventions());
        run(&format!(
            "convert {from} --channel R --projection {projection} {options} --normals {estimator} \
             --validation off -o {to}"
        ))
        .succeeded();
        let frame = Frame::open(&output);
        Ok(frame.pixels().map(|pixel| (frame.position(pixel), frame.normal(pixel))).unzip())
    }
}

fn vectors(file: &Path) -> Result<Vec<DVec3>> {
    let bytes = fs::read(file).with_context(|| file.display().to_string())?;
    Ok(bytemuck::pod_collect_to_vec::<_, Vec3>(&bytes).into_iter().map(Vec3::as_dvec3).collect())
}
