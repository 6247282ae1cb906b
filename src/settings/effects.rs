//! What the effects can be told, and the defaults that a scene's anchor gives them.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use glam::{DVec2, DVec3, Vec3Swizzles, dvec2};

use super::views::BestView;
use super::{CameraOptions, View, values};
use crate::scene::{EffectAnchor, Scene, Viewpoint};

/// All but `sun` and `texture` can change from one frame to the next.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Effects")]
pub struct EffectOptions {
    /// The direction toward the sun [default: evening in lit, afternoon in the effects]
    #[arg(long, value_name = "X,Y,Z", value_parser = sun, allow_hyphen_values = true)]
    pub sun: Option<DVec3>,
    /// The length that occlusion, waves, foam and ripples take for a metre [default: to suit the scene]
    #[arg(long, value_name = "LENGTH", value_parser = values::between(1e-9, 1e9),
        allow_hyphen_values = true)]
    pub metre: Option<f64>,
    /// The colour of outline's lines [default: 000000]
    #[arg(long, alias = "line-color", value_name = "RRGGBB", value_parser = colour)]
    pub line_colour: Option<[u8; 3]>,
    /// Their width, from 1 to 8 [default: 2]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u8).range(1..=8))]
    pub line_width: Option<u8>,
    /// Faces that meet at more than this angle get a line, from 1 to 180 [default: 40]
    #[arg(long, value_name = "DEG", value_parser = values::between(1.0, 180.0), allow_hyphen_values = true)]
    pub crease: Option<f64>,
    /// The centre of xray's glass ball [default: in front of the camera]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    pub glass: Option<DVec3>,
    /// Its radius [default: to suit the scene]
    #[arg(long, value_name = "R", value_parser = values::positive, allow_hyphen_values = true,
        requires = "glass")]
    pub glass_radius: Option<f64>,
    /// The height of the water [default: a third of the way up a model]
    #[arg(long, value_name = "Y", value_parser = values::finite, allow_hyphen_values = true)]
    pub water_level: Option<f64>,
    /// The strength of the wind's waves, from 0 to 2 [default: 1]
    #[arg(long, value_name = "N", value_parser = values::between(0.0, 2.0), allow_hyphen_values = true)]
    pub waves: Option<f64>,
    /// Make a ripple there and then, as a click does; may be repeated
    #[arg(id = "drop", long, value_name = "X,Z[,SECONDS]", value_parser = Droplet::parse,
        allow_hyphen_values = true)]
    pub drops: Vec<Droplet>,
    /// Where the top-down camera of ripples and projector stands [default: over the scene]
    #[arg(long, value_name = "X,Z", value_parser = values::pair, allow_hyphen_values = true)]
    pub area_centre: Option<DVec2>,
    /// The full width of its view [default: to suit the scene]
    #[arg(long, value_name = "WIDTH", value_parser = values::positive, allow_hyphen_values = true)]
    pub area_size: Option<f64>,
    /// Turn the projector, anticlockwise from above
    #[arg(long, value_name = "DEG", default_value_t, value_parser = values::finite,
        allow_hyphen_values = true)]
    pub projector_turn: f64,
    /// The picture of projector and the floor of fake-perspective: PNG, JPEG or WebP
    #[arg(long, value_name = "FILE")]
    pub texture: Option<PathBuf>,
}

/// Something that dips into the water for a moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Droplet {
    /// World x and z.
    pub place: DVec2,
    pub time: f64,
}

impl Droplet {
    fn parse(text: &str) -> Result<Self> {
        let timeless = values::numbers(text).map(|[x, z]| [x, z, 0.0]);
        let [x, z, time] =
            timeless.or(values::numbers(text)).ok().context("it is X,Z or X,Z,SECONDS")?;
        Ok(Self { place: dvec2(x, z), time })
    }
}

impl EffectOptions {
    /// Those that hold in any scene.
    pub fn without_lengths(&self) -> Self {
        let Self { sun, line_colour, line_width, crease, waves, texture, .. } = self.clone();
        Self { sun, line_colour, line_width, crease, waves, texture, ..Self::default() }
    }

    pub fn scaled(&self, anchor: EffectAnchor) -> EffectAnchor {
        EffectAnchor { metre: self.metre.unwrap_or(anchor.metre), ..anchor }
    }

    /// The colour and the width of the outlines, and the crease angle.
    pub fn outline(&self) -> ([u8; 3], u8, f64) {
        (
            self.line_colour.unwrap_or([0; 3]),
            self.line_width.unwrap_or(2),
            self.crease.unwrap_or(40.0),
        )
    }

    pub fn water_level(&self, anchor: EffectAnchor) -> f64 {
        self.water_level.unwrap_or(anchor.centre.y)
    }

    pub fn waves(&self) -> f64 {
        self.waves.unwrap_or(1.0)
    }

    /// The point of the water that lies under the top-down camera.
    pub fn area_centre(&self, anchor: EffectAnchor) -> DVec3 {
        let centre = self.area_centre.unwrap_or(anchor.centre.xz());
        DVec3::new(centre.x, self.water_level(anchor), centre.y)
    }

    /// The width of the ripples' area.
    pub fn area_size(&self, anchor: EffectAnchor) -> f64 {
        self.area_size.unwrap_or(16.0 * self.scaled(anchor).metre)
    }

    /// The width of the projector's.
    pub fn picture_width(&self, anchor: EffectAnchor) -> f64 {
        self.area_size.unwrap_or(anchor.width)
    }
}

/// Moves a camera that the user has not placed to where `view` is seen best.
pub(super) fn frame(camera: &mut CameraOptions, view: View, scene: &Scene) {
    let is_placed = camera.eye.is_some() || camera.target.is_some() || camera.camera.is_some();
    let anchor = scene.anchor;
    let is_orthographic = camera.ortho.is_some();
    let best = match view.row().viewpoint {
        BestView::Overlook => anchor.overlook.or(scene.home),
        BestView::OverlookIfOrthographic if is_orthographic => anchor.overlook.or(scene.home),
        BestView::Home if is_orthographic => scene.home,
        _ => None,
    };
    if let Some(Viewpoint { eye, target }) = best.filter(|_| !is_placed) {
        // From within the scene, a wide orthographic view would start below the ground.
        let step_back = camera.ortho.map_or(0.0, |height| 4.0 * height.min(100.0 * anchor.metre));
        camera.eye = Some(eye + (eye - target).normalize() * step_back);
        camera.target = Some(target);
    }
}

fn sun(text: &str) -> Result<DVec3> {
    let direction = values::point(text)?.normalize_or_zero();
    ensure!(direction.y > 0.0, "the sun stands above the horizon, so Y is greater than 0");
    Ok(direction)
}

fn colour(text: &str) -> Result<[u8; 3]> {
    let digits = text.trim().trim_start_matches('#');
    let is_hex = digits.len() == 6 && digits.chars().all(|it| it.is_ascii_hexdigit());
    ensure!(is_hex, "it is six hexadecimal digits, such as ff8000");
    let [_, colour @ ..] = u32::from_str_radix(digits, 16)?.to_be_bytes();
    Ok(colour)
}
