//! The table of views and effects. The flags, the help and the panel follow from it.

use super::table::table;

table! {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum View: ViewRow {
        /// World normals, as n * 0.5 + 0.5
        Normal => row("normal", &[]),
        /// A grid that is fixed in the world
        Position => row("position", &[]),
        /// Eye depth, with contour lines
        Depth => row("depth", &[]),
        /// The angle to the true normal, as a heat map
        Error => ViewRow { error_unit: Some("°"), ..row("error", &[]) },
        /// The distance to the true position, in pixel widths, as a heat map
        PositionError => ViewRow { error_unit: Some(" px"), ..row("position-error", &[]) },
        /// Ambient occlusion
        Ao => ViewRow { samples_depth: true, ..row("ao", &["metre"]) },
        /// Lines on silhouettes, steps and creases
        Outline => ViewRow {
            samples_depth: true,
            ..row("outline", &["line-colour", "line-width", "crease"])
        },
        /// A sun and moving lamps
        Lit => ViewRow { viewpoint: BestView::Home, ..row("lit", &["sun", "time"]) },
        /// A glass ball that shows the world position behind it
        Xray => ViewRow {
            viewpoint: BestView::Home,
            ..row("xray", &["sun", "metre", "glass", "glass-radius"])
        },
        /// Caustics, absorption and foam, on a bed that is known only by its depth
        Water => ViewRow {
            viewpoint: BestView::OverlookIfOrthographic,
            ..row("water", &["sun", "time", "metre", "water-level", "waves"])
        },
        /// Water with simulated ripples, looked up by world position
        Ripples => ViewRow {
            viewpoint: BestView::Overlook,
            ..row(
                "ripples",
                &["sun", "time", "metre", "water-level", "waves", "drop", "area-centre", "area-size"],
            )
        },
        /// A picture laid on the scene from above
        Projector => ViewRow {
            viewpoint: BestView::Overlook,
            ..row(
                "projector",
                &["sun", "metre", "area-centre", "area-size", "projector-turn", "texture"],
            )
        },
        /// A floor made of one flat quad's UVs
        FakePerspective => row("fake-perspective", &["time", "texture"]),
    }
}

pub struct ViewRow {
    /// Its value for `--show`. Unless `renderer/view.rs` gives it a pass of its own, it is one
    /// fullscreen draw of `shaders/glsl/effects/NAME.frag`.
    pub name: &'static str,
    /// Which of `--time` and the effects' flags it takes. With `time` it moves in the window, and
    /// with `sun` its shader may include `daylight.glsl`.
    pub flags: &'static [&'static str],
    /// The unit of its legend, if it is a heat map of the error against ground truth.
    pub error_unit: Option<&'static str>,
    /// Whether it looks at the depth of other pixels, and so needs a path that stores it.
    pub samples_depth: bool,
    pub viewpoint: BestView,
}

fn row(name: &'static str, flags: &'static [&'static str]) -> ViewRow {
    ViewRow { name, flags, error_unit: None, samples_depth: false, viewpoint: BestView::Any }
}

/// Where the camera goes if the user has not placed it.
#[derive(Clone, Copy)]
pub enum BestView {
    /// The scene's default.
    Any,
    /// A built-in scene's own viewpoint, also where an orthographic camera would stand elsewhere.
    Home,
    /// Above the water.
    Overlook,
    OverlookIfOrthographic,
}

impl View {
    pub fn takes(self, flag: &str) -> bool {
        self.row().flags.contains(&flag)
    }
}
