//! The panes of a picture: one, or the left and the right of a comparison or a pitfall. Here what
//! the user left open is filled in, and each pane gets its camera and its renderer's configuration.

use anyhow::Result;
use image::RgbaImage;

use super::timings::{microseconds, reconstruction_us};
use super::{Contents, InputFile, RendererConfig};
use crate::camera::Camera;
use crate::console;
use crate::gpu::{Adapter, PassTime};
use crate::output::caption;
use crate::settings::{DepthFormat, DepthPath, Estimator, Normals, Settings, View};

#[derive(Clone, PartialEq)]
pub struct Panes {
    /// The user's settings, with the defaults of the scene, the view and the pitfall filled in.
    pub resolved: Settings,
    /// A depth image has its own.
    pub size: [u32; 2],
    pub sides: Vec<Pane>,
}

#[derive(Clone, PartialEq)]
pub struct Pane {
    pub settings: Settings,
    pub camera: Camera,
    pub config: RendererConfig,
}

/// With no `--path`, the window shows a scene through the two subpasses, which are the lesson. A
/// file gets the most accurate normals.
#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    Window,
    File,
}

impl Panes {
    /// Without an `adapter`, it refuses only what no device could do.
    pub fn new(
        file: &InputFile,
        settings: &Settings,
        mut size: [u32; 2],
        destination: Destination,
        adapter: Option<&Adapter>,
    ) -> Result<Self> {
        let mut resolved = settings.clone();
        let estimator = match &file.contents {
            Contents::Scene(scene) => {
                resolved.fill_defaults(scene);
                resolved.camera = resolved.camera.placed(scene, size, None)?;
                best_for_scene(&resolved, destination, adapter)
            }
            Contents::Depth(file, _) => {
                size = file.image.size;
                file.image.estimator
            }
        };
        resolved.technique.normals.get_or_insert(Normals::BuiltIn(estimator));

        let pane = |settings: Settings| -> Result<Pane> {
            let camera = match &file.contents {
                Contents::Scene(scene) => settings.camera.camera(scene.bounds, size)?,
                Contents::Depth(file, _) => file.camera,
            };
            let config = RendererConfig::new(&settings, &camera, file.scene().is_some())?;
            file.scene().and(adapter).map(|adapter| config.formats(adapter)).transpose()?;
            Ok(Pane { settings, camera, config })
        };
        let sides = resolved.sides().into_iter().map(pane).collect::<Result<_>>()?;
        Ok(Self { resolved, size, sides })
    }

    /// The first column of the right side, if there is one.
    pub fn split_column(&self) -> Option<u32> {
        let column = self.resolved.split.unwrap_or(0.5) * f64::from(self.size[0]);
        (self.sides.len() > 1).then_some(column.round() as u32)
    }

    /// The index of the side that this column shows.
    pub fn side_at(&self, column: u32) -> usize {
        self.split_column().is_some_and(|split| column >= split).into()
    }

    pub fn configs(&self) -> impl Iterator<Item = &RendererConfig> {
        self.sides.iter().map(|side| &side.config)
    }

    /// The right side, or the only one. It never holds a pitfall's mistake.
    pub fn right(&self) -> &Pane {
        self.sides.last().expect("there is a side")
    }

    /// The lines over one side of two. `mean_degrees` is `None` until it is measured, and
    /// `Some(None)` where the picture is all sky.
    pub fn caption(
        &self,
        side: usize,
        times: &[PassTime],
        mean_degrees: Option<Option<f64>>,
    ) -> Vec<String> {
        if let Some(pitfall) = self.resolved.pitfall {
            return pitfall.labels()[side].clone();
        }
        let error = match mean_degrees {
            Some(Some(degrees)) => format!("{degrees:.2}° mean error, "),
            Some(None) => "no surface, ".to_owned(),
            None => String::new(),
        };
        // In the subpass, one draw reconstructs and shades.
        let config = &self.sides[side].config;
        let caveat = match config.smooth {
            Some(_) => " + smoothing",
            None if !config.path.is_sampled() && config.show != View::Normal => " with shading",
            None => "",
        };
        let time = match times {
            [] => "measuring".to_owned(),
            _ => microseconds(reconstruction_us(times)) + caveat,
        };
        vec![self.sides[side].name(), error + &time]
    }

    /// The picture that goes to a file, from each side's own and its caption.
    pub fn compose(&self, mut pictures: Vec<RgbaImage>, captions: &[Vec<String>]) -> RgbaImage {
        let mut picture = pictures.remove(0);
        if let Some(split) = self.split_column() {
            caption::join(&mut picture, &pictures[0], split, captions);
        }
        if let Some(unit) = self.resolved.show().row().error_unit {
            caption::legend(&mut picture, unit);
        }
        picture
    }
}

impl Pane {
    pub fn name(&self) -> String {
        console::one_line(&format!("{} ({})", self.config.normals, self.config.path))
    }
}

/// The most accurate estimator that the path, the depth and the device allow.
fn best_for_scene(
    settings: &Settings,
    destination: Destination,
    adapter: Option<&Adapter>,
) -> Estimator {
    let own_side = Settings { compare: None, ..settings.clone() };
    let is_in_subpass = own_side.can_run_on(DepthPath::Subpass)
        && settings
            .technique
            .path
            .map_or(destination == Destination::Window, |it| !it.is_sampled());
    match (is_in_subpass, settings.technique.depth_format) {
        (true, _) if adapter.is_none_or(Adapter::has_fragment_shuffles) => Estimator::Subgroup,
        (true, _) => Estimator::Quad,
        (false, DepthFormat::D16) => Estimator::Wide,
        (false, _) => Estimator::Refined,
    }
}
