//! What `render` and `convert` share: one frame, or two side by side, to a file.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use clap::ArgMatches;
use image::RgbaImage;

use super::unused;
use crate::analysis::{Reference, Surfaces};
use crate::console;
use crate::error::require;
use crate::gpu::{Commands, DeviceOptions, Gpu, PassTime, Shaders, ValidationLog};
use crate::output::{Output, exr_file, png};
use crate::renderer::timings::Timings;
use crate::renderer::{DepthSource, Destination, InputFile, Pane, Panes, Renderer, RendererConfig};
use crate::settings::{DEFAULT_SIZE, Normals, Settings};

pub struct FileRenderer {
    pub panes: Panes,
    source: Arc<DepthSource>,
    shaders: Shaders,
    frames: u32,
}

/// Checks, before any work, that `path` can take what `settings` ask for.
pub fn output(path: &Path, input: &Path, settings: &Settings) -> Result<Output> {
    let inputs: Vec<&Path> = settings.files().chain([input]).collect();
    let output = Output::new(path, &["png", "exr"], &inputs)?;
    require!(
        output.is("png") || settings.compare.is_none(),
        "an .exr holds one estimator's numbers; write a .png, or leave out --compare"
    );
    Ok(output)
}

impl FileRenderer {
    pub fn new(
        file: InputFile,
        settings: &Settings,
        frames: u32,
        device: &DeviceOptions,
        log: &Arc<ValidationLog>,
    ) -> Result<Self> {
        let size = settings.size.unwrap_or(DEFAULT_SIZE);
        // A wrong call is wrong with no device too.
        Panes::new(&file, settings, size, Destination::File, None)?;
        let gpu = Gpu::headless(device, log)?;
        let panes = Panes::new(&file, settings, size, Destination::File, Some(&gpu.adapter))?;
        let shaders = Shaders::new(device.shaders.as_deref());
        Ok(Self { panes, source: file.upload(&gpu)?.source, shaders, frames })
    }

    pub fn write(self, output: &Output, typed: &ArgMatches) -> Result<()> {
        let Self { panes, source, shaders, .. } = &self;
        unused::warn(typed, |flag| unused::in_frame(flag, panes, output.is("exr")));
        for Pane { settings, camera, .. } in &panes.sides {
            let warnings = Renderer::warnings(shaders, source, settings, camera, panes.size)?;
            warnings.iter().for_each(|warning| console::note(warning));
        }
        let bytes = if output.is("png") {
            png(&self.picture()?)?
        } else {
            let step = source.depth_step(panes.sides[0].config.depth_format);
            let mut file: Cursor<Vec<u8>> = Cursor::default();
            exr_file::write(&self.numbers()?, step, &mut file)?;
            file.into_inner()
        };
        // A run that the layer objects to, in its teardown too, writes nothing.
        let log = source.gpu().instance.log.clone();
        drop(self);
        log.check()?;
        output.write(&bytes)
    }

    fn picture(&self) -> Result<RgbaImage> {
        let (mut pictures, mut captions) = (vec![], vec![]);
        for (side, pane) in self.panes.sides.iter().enumerate() {
            let (renderer, times) = self.draw(pane, pane.config.clone())?;
            pictures.push(renderer.download_picture()?);
            drop(renderer);
            let is_scored =
                self.panes.resolved.compare.is_some() && self.source.geometry().is_some();
            let degrees = is_scored.then(|| self.mean_degrees(pane)).transpose()?;
            captions.push(self.panes.caption(side, &times, degrees));
        }
        Ok(self.panes.compose(pictures, &captions))
    }

    /// Under a pitfall, the columns left of the split hold the mistake's numbers, and the rest hold
    /// the correct ones.
    fn numbers(&self) -> Result<Surfaces> {
        let numbers = |pane: &Pane| {
            self.draw(pane, pane.config.clone().with_values())?.0.download_surfaces(&pane.camera)
        };
        let mut surfaces = numbers(&self.panes.sides[0])?;
        if let Some(split) = self.panes.split_column() {
            surfaces.join(&numbers(self.panes.right())?, split);
        }
        Ok(surfaces)
    }

    /// Each pane has its own ground truth, since the two may differ in where their samples lie.
    fn mean_degrees(&self, Pane { settings, camera, .. }: &Pane) -> Result<Option<f64>> {
        let measure = |settings: Settings| {
            Renderer::measure(&self.shaders, &self.source, &settings, camera, self.panes.size)
        };
        let reference = Reference::new(measure(settings.for_measuring(Normals::Truth))?);
        Ok(reference.measure(&measure(Settings { show: None, ..settings.clone() })?).all.mean_deg)
    }

    /// Draws the frames, and reports the median time of each pass.
    fn draw(&self, pane: &Pane, config: RendererConfig) -> Result<(Renderer, Vec<PassTime>)> {
        let mut renderer = Renderer::new(&self.shaders, &self.source, config, self.panes.size)?;
        renderer.catch_up(&pane.camera, &pane.settings)?;
        let (gpu, mut timings) = (self.source.gpu(), Timings::default());
        let mut commands = Commands::new(gpu, "frame")?;
        for _ in 0..self.frames {
            timings.add(&commands.run(|commands| {
                commands.timed("frame", || renderer.record(commands, &pane.camera, &pane.settings))
            })?);
        }
        let times = timings.summary("frame", &gpu.adapter);
        console::note(&format!("{}: {}: {times}", gpu.adapter.name, pane.name()));
        Ok((renderer, timings.medians("frame")))
    }
}
