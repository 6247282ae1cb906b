//! Every choice that a user can make, as plain data. The flags are declared on the fields.

mod camera;
mod depth_image;
mod effects;
mod estimators;
mod pitfalls;
mod table;
mod technique;
pub mod values;
mod views;

use std::path::{Path, PathBuf};

use clap::Args;

use crate::scene::{Scene, builtin};
pub use camera::{CameraOptions, DEFAULT_FOV_DEGREES, FRAMING_DISTANCE, Ndc};
pub use depth_image::{DepthImageOptions, Encoding, NdcY, ViewAxes};
pub use effects::{Droplet, EffectOptions};
pub use estimators::{Estimator, SubpassNeeds, Taps, TunedKernel};
pub use pitfalls::{PITFALLS, Pitfall};
pub use technique::{DepthFormat, DepthPath, Kernel, Normals, PositionMethod, Technique};
pub use views::View;

pub const DEFAULT_SIZE: [u32; 2] = [1280, 720];

/// All that decides a picture, the scene aside.
#[derive(Args, Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// Any size that the device allows [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    pub size: Option<[u32; 2]>,
    /// What to make of the reconstruction [default: normal]
    #[arg(long, value_name = "VIEW", ignore_case = true)]
    pub show: Option<View>,
    /// The moment shown; the same time gives the same picture
    #[arg(long, value_name = "SECONDS", default_value_t, value_parser = values::finite,
        allow_hyphen_values = true)]
    pub time: f64,
    /// A second estimator, or truth, shown to the right of the split
    #[arg(long, value_name = "NAME|truth|FILE.glsl", value_parser = Normals::parse)]
    pub compare: Option<Normals>,
    /// A classic mistake beside the right result; `unproject pitfalls` lists them
    #[arg(long, value_name = "NAME", value_parser = Pitfall::parse, conflicts_with = "compare")]
    pub pitfall: Option<&'static Pitfall>,
    /// Where a comparison is split, from 0 at the left to 1 [default: 0.5]
    #[arg(long, value_name = "FRACTION", value_parser = values::between(0.0, 1.0),
        allow_hyphen_values = true)]
    pub split: Option<f64>,
    #[command(flatten)]
    pub technique: Technique,
    #[command(flatten)]
    pub camera: CameraOptions,
    #[command(flatten)]
    pub effects: EffectOptions,
}

impl Settings {
    pub fn show(&self) -> View {
        self.show.unwrap_or(View::Normal)
    }

    /// The scene that is shown when none is named.
    pub fn default_scene(&self) -> PathBuf {
        self.pitfall.map_or(builtin::NAMES[0], |pitfall| pitfall.scene).into()
    }

    /// The user's files that they name.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let named = [&self.technique.normals, &self.compare].into_iter().flatten();
        named.filter_map(Normals::file).chain(self.effects.texture.as_deref())
    }

    /// Fills in what is left open, so that what is shown can be seen in `scene`.
    pub fn fill_defaults(&mut self, scene: &Scene) {
        if let Some(pitfall) = self.pitfall {
            pitfall.fill_defaults(self, scene);
        }
        let view = self.show();
        effects::frame(&mut self.camera, view, scene);
    }

    /// Whether the view, the smoothing and the estimators that are named can all run on `path`.
    pub fn can_run_on(&self, path: DepthPath) -> bool {
        let needs_stored_depth = self.show().row().samples_depth || self.technique.smooth.is_some();
        let mut named = [&self.technique.normals, &self.compare].into_iter().flatten();
        (path.is_sampled() || !needs_stored_depth) && named.all(|normals| path.serves(normals))
    }

    /// One side's reconstruction with `normals`, and no view beyond the plainest. Ground truth is
    /// what errors are measured against, so it is left as it is.
    pub fn for_measuring(&self, normals: Normals) -> Self {
        let mut settings = Self { show: None, ..self.clone() };
        if normals == Normals::Truth {
            settings.technique.samples = Some(self.technique.samples());
            (settings.technique.path, settings.technique.smooth) = (None, None);
            settings.pitfall = None;
        }
        settings.technique.normals = Some(normals);
        settings
    }

    /// One picture's settings or, for a comparison or a pitfall, the left's and the right's.
    pub fn sides(&self) -> Vec<Self> {
        let left = Self { compare: None, ..self.clone() };
        let mut right =
            Self { pitfall: self.pitfall.and_then(Pitfall::right_side), ..left.clone() };
        match (self.pitfall, &self.compare) {
            (Some(pitfall), _) => vec![pitfall.with_mistake(left), right],
            (None, Some(other)) => {
                right.technique.normals = Some(other.clone());
                vec![left, right]
            }
            (None, None) => vec![left],
        }
    }
}

values::rows_as_flag_values!(Estimator, View);
values::display_as_flag_value!(Estimator, View);
