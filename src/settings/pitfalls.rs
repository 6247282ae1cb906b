//! The classic mistakes: what each looks like, and the scene and settings that bring it out.

use anyhow::{Context, Result};
use glam::{DVec3, dvec2, dvec3};

use super::{DepthFormat, DepthPath, Estimator, Normals, Settings, View};
use crate::camera::DepthDirection;
use crate::scene::Scene;

#[derive(Debug, PartialEq)]
pub struct Pitfall {
    pub name: &'static str,
    pub symptom: &'static str,
    pub cause: &'static str,
    pub fix: &'static str,
    pub scene: &'static str,
    show: View,
    needs: Needs,
    mistake: Mistake,
}

/// What both sides need, for the mistake to matter.
#[derive(Debug, PartialEq)]
enum Needs {
    Nothing,
    Orthographic,
    Shift,
    FarPlane,
    CloseNearPlane,
    Telephoto,
    /// Pixels as narrow as those of a 4K picture.
    NarrowLens,
    /// An eye and a target in the pitfall's own scene.
    CloseUp([f64; 3], [f64; 3]),
    FourSamples,
}

#[derive(Debug, PartialEq)]
enum Mistake {
    /// A function of `pitfalls/mistakes.glsl`.
    Code(&'static str),
    StandardDepth,
    SixteenBits,
}

pub static PITFALLS: [Pitfall; 15] = [
    Pitfall {
        name: "gl-depth-range",
        symptom: "Positions collapse around the camera and slide as it moves",
        cause: "depth * 2 - 1 is OpenGL's range; Vulkan's depth is already NDC z",
        fix: "Use stored depth as it is, unless the matrix maps z to -1..1",
        scene: "courtyard",
        show: View::Position,
        needs: Needs::Nothing,
        mistake: Mistake::Code("opengl_depth_range"),
    },
    Pitfall {
        name: "y-flip",
        symptom: "Right on the middle row; above and below, the world swims",
        cause: "Rows count down from the top, and the matrix expects y up",
        fix: "Invert the very matrix that drew the scene, and flip nothing",
        scene: "courtyard",
        show: View::Position,
        needs: Needs::Nothing,
        mistake: Mistake::Code("forgotten_y_flip"),
    },
    Pitfall {
        name: "missing-divide",
        symptom: "Positions ignore the scene and stick to the screen",
        cause: "The inverse matrix gives a homogeneous point; depth is in its w",
        fix: "Divide xyz by w",
        scene: "courtyard",
        show: View::Position,
        needs: Needs::Nothing,
        mistake: Mistake::Code("missing_divide"),
    },
    Pitfall {
        name: "ortho-linearisation",
        symptom: "Under an orthographic camera, the scene flattens onto the near plane",
        cause: "The perspective formula for eye depth, on depth that is linear already",
        fix: "Use the inverse matrix, which serves any projection",
        scene: "courtyard",
        show: View::Position,
        needs: Needs::Orthographic,
        mistake: Mistake::Code("perspective_linearisation"),
    },
    Pitfall {
        name: "symmetric-frustum",
        symptom: "Positions shear with distance in VR, tiled renders or under jitter",
        cause: "A ray from the view angle and aspect leaves out the frustum's shift",
        fix: "Use the whole inverse matrix, jitter included",
        scene: "courtyard",
        show: View::Position,
        needs: Needs::Shift,
        mistake: Mistake::Code("symmetric_frustum"),
    },
    Pitfall {
        name: "far-origin",
        symptom: "Normals turn to noise and bands far from the world's origin",
        cause: "At 100 km an f32 position moves in steps of 8 mm, about a pixel",
        fix: "Take the normal from the depth slope, or work relative to the camera",
        scene: "faraway",
        show: View::Normal,
        needs: Needs::CloseUp([100_001.8, 100_002.0, 100_002.6], [100_000.2, 100_001.4, 100_000.0]),
        mistake: Mistake::Code("crossed_world_positions"),
    },
    Pitfall {
        name: "standard-depth",
        symptom: "Normals break into stripes and speckle in the distance",
        cause: "Standard depth crowds the distance against 1, where floats are coarse",
        fix: "Reverse the depth: near is 1, far is 0, in a float format",
        scene: "vista",
        show: View::Normal,
        needs: Needs::Telephoto,
        mistake: Mistake::StandardDepth,
    },
    Pitfall {
        name: "16-bit-depth",
        symptom: "Flat surfaces become terraces that face the camera",
        cause: "Neighbours round to the same depth, so the slope is 0 or a cliff",
        fix: "Use a 32-bit float depth attachment",
        scene: "courtyard",
        show: View::Normal,
        needs: Needs::CloseNearPlane,
        mistake: Mistake::SixteenBits,
    },
    Pitfall {
        name: "half-texel",
        symptom: "Every position is off by most of a pixel: acne, and decals that creep",
        cause: "The pixel's index is its corner; its depth belongs to its centre",
        fix: "Add 0.5 to the index, or use gl_FragCoord as it is",
        scene: "courtyard",
        show: View::PositionError,
        needs: Needs::Nothing,
        mistake: Mistake::Code("half_texel"),
    },
    Pitfall {
        name: "unclamped-taps",
        symptom: "A band of wrong normals runs along the border of the image",
        cause: "Taps off the image wrap around to the other side",
        fix: "Let a tap off the image lose, and take the slope from the other side",
        scene: "courtyard",
        show: View::Normal,
        needs: Needs::CloseUp([1.6, 2.0, 4.4], [1.2, -1.5, 3.0]),
        mistake: Mistake::Code("unclamped_taps"),
    },
    Pitfall {
        name: "unguarded-sky",
        symptom: "The sky is a wall at the far plane or, if that is infinite, NaN",
        cause: "The clear value is reconstructed as if it were a surface",
        fix: "Test for the clear value after the derivatives and before the divide",
        scene: "courtyard",
        show: View::Position,
        needs: Needs::FarPlane,
        mistake: Mistake::Code("unguarded_sky"),
    },
    Pitfall {
        name: "negated-ray",
        symptom: "Tiling patterns look right, but heights and lights are mirrored",
        cause: "(C - S) * z / w - C is minus the position, and fract hides it",
        fix: "Use C + (S - C) * z / w",
        scene: "courtyard",
        show: View::PositionError,
        needs: Needs::Nothing,
        mistake: Mistake::Code("negated_ray"),
    },
    Pitfall {
        name: "averaged-samples",
        symptom: "With multisampling, silhouettes get outlines that float in the air",
        cause: "The average of a near and a far depth lies on neither surface",
        fix: "Reconstruct each sample at its own position, and average the colours",
        scene: "courtyard",
        show: View::PositionError,
        needs: Needs::FourSamples,
        mistake: Mistake::Code("averaged_samples"),
    },
    DOWNSAMPLED_DEPTH,
    Pitfall {
        name: "half-float-depth",
        symptom: "Normals break into bands, and get worse as the resolution rises",
        cause: "Linear depth in 16-bit floats has steps about as deep as a pixel is wide",
        fix: "Take normals from the depth buffer itself, or from a copy in 32-bit floats",
        scene: "courtyard",
        show: View::Normal,
        needs: Needs::NarrowLens,
        mistake: Mistake::Code("half_float_depth"),
    },
];

const DOWNSAMPLED_DEPTH: Pitfall = Pitfall {
    name: "downsampled-depth",
    symptom: "At half resolution, flat surfaces get a checkerboard of wrong normals",
    cause: "The least or greatest of four depths does not lie at their block's centre",
    fix: "Estimate one normal for each block, from taps of the full-resolution depth",
    scene: "courtyard",
    show: View::Normal,
    needs: Needs::Nothing,
    mistake: Mistake::Code("downsampled_depth"),
};

/// Its right side, which has half the resolution too.
static FULL_RESOLUTION_TAPS: Pitfall =
    Pitfall { mistake: Mistake::Code("full_resolution_taps"), ..DOWNSAMPLED_DEPTH };

impl Pitfall {
    pub fn parse(name: &str) -> Result<&'static Self> {
        let found = PITFALLS.iter().find(|pitfall| pitfall.name.eq_ignore_ascii_case(name));
        found.context("there is no such pitfall; `unproject pitfalls` lists them")
    }

    /// Fills in what `settings` leave open, so that the mistake shows in `scene`.
    pub(super) fn fill_defaults(&self, settings: &mut Settings, scene: &Scene) {
        let Settings { show, technique, camera, .. } = settings;
        show.get_or_insert(self.show);
        technique.normals.get_or_insert(Normals::BuiltIn(Estimator::Extrapolate));
        technique.path.get_or_insert(DepthPath::Compute);
        let radius = scene.bounds.half_diagonal();
        let is_unplaced = scene.home.is_some() && camera.eye.is_none() && camera.target.is_none();
        match self.needs {
            _ if camera.projection.is_some() && self.needs != Needs::FourSamples => {}
            Needs::Orthographic if camera.fov.is_none() => {
                camera.ortho.get_or_insert(if scene.home.is_some() { 0.6 } else { 2.0 } * radius);
                camera.near.get_or_insert(0.05 * radius);
                if let Some(home) = scene.home.filter(|_| is_unplaced) {
                    camera.eye = Some(home.target + radius * dvec3(0.3, 0.6, 0.8));
                }
            }
            Needs::Shift => _ = camera.shift.get_or_insert(dvec2(0.25, 0.2)),
            Needs::FarPlane => _ = camera.far.get_or_insert(4.0 * radius),
            Needs::CloseNearPlane => _ = camera.near.get_or_insert(radius / 2500.0),
            Needs::Telephoto if is_unplaced && camera.ortho.is_none() => {
                camera.fov.get_or_insert(8.0);
                camera.near.get_or_insert(0.1);
                camera.eye = scene.home.map(|home| home.eye + 40.0 * DVec3::Y);
                camera.target = scene.home.map(|home| home.target + 40.0 * DVec3::Y);
            }
            Needs::NarrowLens if camera.ortho.is_none() => _ = camera.fov.get_or_insert(12.0),
            Needs::CloseUp(eye, target)
                if is_unplaced && scene.bounds.centre().distance(eye.into()) < radius =>
            {
                (camera.eye, camera.target) = (Some(eye.into()), Some(target.into()));
            }
            Needs::FourSamples => technique.samples = Some(4),
            _ => {}
        }
    }

    /// The lines over the wrong side, and those over the right one.
    pub fn labels(&self) -> [Vec<String>; 2] {
        let wrong =
            vec![format!("Wrong: {}", self.name), self.symptom.to_owned(), self.cause.to_owned()];
        [wrong, vec!["Right".to_owned(), self.fix.to_owned()]]
    }

    /// The settings of the wrong side.
    pub(super) fn with_mistake(&self, mut settings: Settings) -> Settings {
        match self.mistake {
            Mistake::Code(_) => {}
            Mistake::StandardDepth => settings.camera.depth = Some(DepthDirection::Standard),
            Mistake::SixteenBits => settings.technique.depth_format = DepthFormat::D16,
        }
        settings
    }

    /// What its right side runs, if that is not the plain reconstruction.
    pub(super) fn right_side(&self) -> Option<&'static Self> {
        (*self == DOWNSAMPLED_DEPTH).then_some(&FULL_RESOLUTION_TAPS)
    }

    /// The function that has its wrong code, unless the mistake is one of settings.
    pub fn wrong_code(&self) -> Option<&'static str> {
        if let Mistake::Code(function) = self.mistake { Some(function) } else { None }
    }
}
