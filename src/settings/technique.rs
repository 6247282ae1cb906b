//! How depth is stored and read, and which estimator turns it into normals.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use super::estimators::{Estimator, EstimatorRow, SubpassNeeds};
use super::values::{self, display_as_flag_value};
use crate::error::require;

#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Reconstruction")]
pub struct Technique {
    #[arg(long, value_name = "NAME|truth|FILE.glsl", value_parser = Normals::parse, help = format!(
        "{}; truth, the G-buffer reference; or your own estimator [default: refined, or wide for \
         coarse or noisy depth; in the subpass, subgroup]", Normals::names()
    ))]
    pub normals: Option<Normals>,
    /// Blend normals across the edges of facets that meet at less than this crease angle
    #[arg(long, value_name = "DEGREES", value_parser = values::between(0.0, 180.0),
        allow_hyphen_values = true)]
    pub smooth: Option<f64>,
    /// How depth reaches the shader [default: subpass if the estimator can run there, or else compute]
    #[arg(long, ignore_case = true)]
    pub path: Option<DepthPath>,
    /// Which version of an estimator the compute path runs
    #[arg(long, default_value_t, ignore_case = true)]
    pub kernel: Kernel,
    /// How a position is made from depth
    #[arg(long, default_value_t, ignore_case = true)]
    pub position: PositionMethod,
    /// How many bits depth is stored in
    #[arg(long, default_value_t, ignore_case = true)]
    pub depth_format: DepthFormat,
    /// With 4, each sample is reconstructed at its own position [default: 1, or 4 for multisample]
    #[arg(long, value_name = "1|4", value_parser = values::samples)]
    pub samples: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Normals {
    BuiltIn(Estimator),
    Truth,
    File(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum DepthPath {
    /// An input attachment of subpass 1
    Subpass,
    /// The same, with dynamic rendering
    LocalRead,
    /// Stored, then sampled by a second render pass
    Fragment,
    /// Stored, then sampled by a compute kernel
    Compute,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum Kernel {
    /// The fast one
    #[default]
    Tuned,
    /// The one to read, a pixel a thread
    Plain,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum PositionMethod {
    /// The inverse matrix, then the divide by w
    #[default]
    Matrix,
    /// The pixel's view ray, scaled to its eye depth
    Ray,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum DepthFormat {
    #[default]
    D32 = 32,
    D24 = 24,
    D16 = 16,
}

display_as_flag_value!(DepthPath, Kernel, PositionMethod, DepthFormat);

impl Technique {
    /// Until one is chosen `quad` stands in, since it runs wherever any estimator does.
    pub fn normals(&self) -> Normals {
        self.normals.clone().unwrap_or(Normals::BuiltIn(Estimator::Quad))
    }

    /// The count that was asked for, or the one that the estimator needs.
    pub fn samples(&self) -> u32 {
        self.samples.unwrap_or(if self.normals().needs_four_samples() { 4 } else { 1 })
    }

    /// The path that was asked for, or the default. `is_drawn` is false for a depth image.
    pub fn path(&self, is_drawn: bool) -> Result<DepthPath> {
        let normals = self.normals();
        let subpass_serves =
            is_drawn && self.smooth.is_none() && DepthPath::Subpass.serves(&normals);
        let default = if subpass_serves { DepthPath::Subpass } else { DepthPath::Compute };
        let path = self.path.unwrap_or(default);
        if path.is_sampled() {
            normals.require_stored_depth(&match (is_drawn, self.smooth) {
                (false, _) => "a depth image".to_owned(),
                (true, Some(_)) => "--smooth".to_owned(),
                (true, None) => format!("--path {path}"),
            })?;
        }
        require!(
            !normals.needs_four_samples() || self.samples() == 4,
            "{normals} needs --samples 4"
        );
        let instead = "use --path compute or fragment";
        require!(is_drawn || path.is_sampled(), "a depth image is no attachment; {instead}");
        require!(
            self.smooth.is_none() || path.is_sampled(),
            "--smooth needs the depth and the normals of other pixels; {instead}"
        );
        require!(
            path.serves(&normals),
            "{normals} samples stored depth, and --path {path} stores none; {instead}"
        );
        Ok(path)
    }
}

impl DepthFormat {
    pub fn bits(self) -> u32 {
        self as u32
    }
}

impl DepthPath {
    pub fn is_sampled(self) -> bool {
        matches!(self, Self::Fragment | Self::Compute)
    }

    pub fn serves(self, normals: &Normals) -> bool {
        if self.is_sampled() {
            return normals.subpass_needs().is_none();
        }
        normals.row().is_some_and(|row| row.runs_in_subpass)
    }
}

impl Normals {
    pub fn parse(text: &str) -> Result<Self> {
        if let Ok(estimator) = Estimator::from_str(text, true) {
            Ok(Self::BuiltIn(estimator))
        } else if text.eq_ignore_ascii_case("truth") {
            Ok(Self::Truth)
        } else if text.contains(['.', '/', '\\']) {
            Ok(Self::File(text.into()))
        } else {
            bail!("it is one of {}, truth, or a .glsl file", Self::names())
        }
    }

    fn names() -> String {
        Vec::from_iter(Estimator::ALL.iter().map(|it| it.row().name)).join(", ")
    }

    pub fn row(&self) -> Option<EstimatorRow> {
        match self {
            Self::BuiltIn(estimator) => Some(estimator.row()),
            _ => None,
        }
    }

    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub fn has_tuned_kernel(&self, path: DepthPath) -> bool {
        path == DepthPath::Compute && self.row().is_some_and(|row| row.tuned.is_some())
    }

    pub fn subpass_needs(&self) -> Option<SubpassNeeds> {
        self.row()?.subpass_needs
    }

    pub fn needs_four_samples(&self) -> bool {
        self.subpass_needs() == Some(SubpassNeeds::FourSamples)
    }

    /// Refuses an estimator of the subpass alone, for a call in which `cause` has depth stored.
    pub fn require_stored_depth(&self, cause: &str) -> Result<()> {
        require!(
            self.subpass_needs().is_none(),
            "{self} runs only on --path subpass or local-read, and {cause} needs stored depth; \
             use --normals refined"
        );
        Ok(())
    }

    /// Whether it says how sure it is of each pixel. A user's file may.
    pub fn has_confidence(&self) -> bool {
        self.file().is_some() || self.row().is_some_and(|row| row.has_confidence)
    }
}

impl fmt::Display for Normals {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(estimator) => estimator.fmt(formatter),
            Self::Truth => formatter.pad("truth"),
            Self::File(path) => path.display().fmt(formatter),
        }
    }
}
