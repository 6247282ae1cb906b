//! The table of estimators. The flags, the help, the panel, `accuracy` and `bench` follow from it.
//! So do the shaders that `build.rs` compiles, which is why this file imports nothing else.
//! They all keep this order, with those of the subpass alone last.

use super::table::table;

table! {
    /// A way to choose a pixel's depth slopes from its neighbours.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub enum Estimator: EstimatorRow {
        /// Derivatives across the 2x2 quad.
        Quad => EstimatorRow { runs_in_subpass: true, ..tuned_row("quad", Taps::Quad) },
        /// The pixel, the one to its right and the one below.
        Forward => tuned_row("forward", Taps::Forward),
        /// On each axis, the neighbour that is nearer in depth.
        Nearest => tuned_row("nearest", Taps::Cross(1)),
        /// On each axis, the side whose two pixels predict this one better.
        Extrapolate => tuned_row("extrapolate", Taps::Cross(2)),
        /// A weighted fit to the row, the column and both diagonals.
        Star => EstimatorRow { has_confidence: true, ..tuned_row("star", Taps::Star(2)) },
        /// The most accurate: a fitted rule weighs the eight triangles round the pixel.
        Refined => EstimatorRow {
            has_confidence: true,
            tuned: Some(TunedKernel::Refined),
            ..row("refined", Taps::Square(2))
        },
        /// For coarse or noisy depth: planes over the widest windows that the noise allows.
        Wide => EstimatorRow {
            has_confidence: true,
            first_pass: Some("WINDOWS"),
            ..row("wide", Taps::Square(111))
        },
        /// `extrapolate` as Filament and three.js ship it: three positions and a cross product.
        Textbook => row("textbook", Taps::Cross(2)),
        /// In the subpass: the fragments of the subgroup share their depths and their planes.
        Subgroup => subpass_row("subgroup", Taps::Subgroup, SubpassNeeds::Subgroups),
        /// In the subpass: the planes of each pixel's four samples. It implies `--samples 4`.
        Multisample => subpass_row("multisample", Taps::Quad, SubpassNeeds::FourSamples),
    }
}

pub struct EstimatorRow {
    /// Its value for `--normals`.
    pub name: &'static str,
    pub taps: Taps,
    /// What the compute path runs by default, in place of the plain kernel.
    pub tuned: Option<TunedKernel>,
    /// Whether its shader sets `confidence`.
    pub has_confidence: bool,
    /// If its plain version needs an image of planes, the macro of the pass that writes it.
    pub first_pass: Option<&'static str>,
    /// Whether it can do with an input attachment, and so needs no stored depth.
    pub runs_in_subpass: bool,
    /// Some for one that cannot run on stored depth, with what it uses to see past the quad.
    pub subpass_needs: Option<SubpassNeeds>,
}

impl EstimatorRow {
    /// Its shader, from `shaders/glsl`.
    pub fn file(&self) -> String {
        format!("normals/{}.glsl", self.name)
    }
}

/// The usual row: an estimator that samples stored depth in one pass, in the plain kernel. Its
/// shader may call all that `template.glsl` lists.
fn row(name: &'static str, taps: Taps) -> EstimatorRow {
    EstimatorRow {
        name,
        taps,
        tuned: None,
        has_confidence: false,
        first_pass: None,
        runs_in_subpass: false,
        subpass_needs: None,
    }
}

/// The same, for one that keeps to the limits of [`TunedKernel::Block`].
fn tuned_row(name: &'static str, taps: Taps) -> EstimatorRow {
    EstimatorRow { tuned: Some(TunedKernel::Block), ..row(name, taps) }
}

/// An estimator that runs in the subpass and nowhere else. Its shader is for `subpass/surface.glsl`.
fn subpass_row(name: &'static str, taps: Taps, needs: SubpassNeeds) -> EstimatorRow {
    EstimatorRow { runs_in_subpass: true, subpass_needs: Some(needs), ..row(name, taps) }
}

#[derive(Clone, Copy, PartialEq)]
pub enum SubpassNeeds {
    /// Ballots and shuffles in a fragment shader.
    Subgroups,
    FourSamples,
}

/// The depths that a pixel's normal depends on. The window's inspector draws them.
#[derive(Clone, Copy)]
pub enum Taps {
    /// On each axis, its partner in the 2x2 quad.
    Quad,
    /// On each axis, the next pixel.
    Forward,
    /// The row and the column, to this distance.
    Cross(u8),
    /// Those and both diagonals.
    Star(u8),
    /// Every pixel within this distance.
    Square(u8),
    /// Those within two pixels that the device happens to run in the same subgroup.
    Subgroup,
}

impl Taps {
    pub fn reach(self) -> u8 {
        match self {
            Self::Quad | Self::Forward => 1,
            Self::Subgroup => 2,
            Self::Cross(reach) | Self::Star(reach) | Self::Square(reach) => reach,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum TunedKernel {
    /// `normals/tuned/block.comp`, which runs any estimator's own file whose taps reach two pixels
    /// at most. It works in stored depth alone: the file must return `normal_at`, and cannot ask
    /// for a position or an eye depth.
    Block,
    /// `normals/tuned/refined.comp`.
    Refined,
}
