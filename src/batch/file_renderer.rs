//! What `render` and `convert` share: one frame, or two side by side, to a file.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use image::RgbaImage;

use crate::analysis::Reference;
use crate::analysis::Surfaces;
use crate::console;
use crate::error::require;
use crate::gpu::{Commands, Gpu, PassTime, Shaders, ValidationLog};
use crate::output::{Output, png};
use crate::output::{caption, exr_file};
use crate::renderer::timings::Timings;
use crate::renderer::{DepthSource, Pane, Renderer, RendererConfig};
use crate::settings::{Normals, Settings};

pub struct FileRenderer {
    pub source: Arc<DepthSource>,
    pub shaders: Shaders,
    pub gpu: Arc<Gpu>,
    pub size: [u32; 2],
    pub frames: u32,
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
    pub fn write(
        self,
        settings: &Settings,
        panes: &[Pane],
        output: &Output,
        log: &ValidationLog,
    ) -> Result<()> {
        for Pane { settings, camera, .. } in panes {
            let Self { gpu, shaders, source, size, .. } = &self;
            let warning =
                Renderer::undefined_warning(gpu, shaders, source, settings, camera, *size)?;
            warning.inspect(|warning| console::note(warning));
        }
        let bytes = if output.is("png") {
            png(&self.picture(settings, panes)?)?
        } else {
            let step = self.source.depth_step(panes[0].config.depth_format);
            let mut file: Cursor<Vec<u8>> = Cursor::default();
            exr_file::write(&self.numbers(settings, panes)?, step, &mut file)?;
            file.into_inner()
        };
        // A run that the layer objects to, in its teardown too, writes nothing.
        drop(self);
        log.check()?;
        output.write(&bytes)
    }

    fn picture(&self, settings: &Settings, panes: &[Pane]) -> Result<RgbaImage> {
        let (renderer, times) = self.draw(&panes[0], panes[0].config.clone())?;
        let mut picture = renderer.download_picture()?;
        drop(renderer);
        if let [left, right] = panes {
            let (renderer, right_times) = self.draw(right, right.config.clone())?;
            let right_picture = renderer.download_picture()?;
            drop(renderer);
            let labels = match settings.pitfall {
                Some(pitfall) => pitfall.labels(),
                None => [self.score(left, &times)?, self.score(right, &right_times)?],
            };
            let split = settings.split_column(self.size[0]);
            caption::join(&mut picture, &right_picture, split, &labels);
        }
        if let Some(unit) = settings.show().row().error_unit {
            caption::legend(&mut picture, unit);
        }
        Ok(picture)
    }

    /// Under a pitfall, the columns left of the split hold the mistake's numbers, and the rest hold
    /// the correct ones.
    fn numbers(&self, settings: &Settings, panes: &[Pane]) -> Result<Surfaces> {
        let numbers = |pane: &Pane| {
            self.draw(pane, pane.config.clone().with_values())?.0.download_surfaces(&pane.camera)
        };
        let mut surfaces = numbers(&panes[0])?;
        if let Some(right) = panes.get(1) {
            surfaces.join(&numbers(right)?, settings.split_column(self.size[0]));
        }
        Ok(surfaces)
    }

    /// Each pane has its own ground truth, since the two may differ in where their samples lie.
    fn score(&self, pane: &Pane, times: &[PassTime]) -> Result<Vec<String>> {
        let mut mean_degrees = None;
        if self.source.geometry.is_some() {
            let truth = self.surfaces(pane, &pane.settings.for_measuring(Normals::Truth))?;
            let shown = self.surfaces(pane, &Settings { show: None, ..pane.settings.clone() })?;
            mean_degrees = Some(Reference::new(truth).measure(&shown).all.mean_deg);
        }
        Ok(pane.caption(times, mean_degrees))
    }

    fn surfaces(&self, pane: &Pane, settings: &Settings) -> Result<Surfaces> {
        Renderer::measure(&self.gpu, &self.shaders, &self.source, settings, &pane.camera, self.size)
    }

    /// Draws the frames, and reports the median time of each pass.
    fn draw(&self, pane: &Pane, config: RendererConfig) -> Result<(Renderer, Vec<PassTime>)> {
        let mut renderer =
            Renderer::new(&self.gpu, &self.shaders, &self.source, config, self.size)?;
        renderer.catch_up(&pane.camera, &pane.settings)?;
        let mut commands = Commands::new(&self.gpu, "frame")?;
        let mut timings = Timings::default();
        for _ in 0..self.frames {
            timings.add(&commands.run(|commands| {
                commands.timed("frame", || renderer.record(commands, &pane.camera, &pane.settings))
            })?);
        }
        let adapter = &self.gpu.adapter;
        console::note(&format!("{}: {}", adapter.name, timings.summary("frame", adapter)));
        Ok((renderer, timings.medians("frame")))
    }
}
