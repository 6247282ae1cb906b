//! The camera's options, and the defaults that a scene gives them.

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use glam::{DMat3, DMat4, DVec2, DVec3, dvec3};

use super::values::{self, display_as_flag_value};
use crate::camera::{Camera, DepthDirection, orientation, projection};
use crate::error::WrongCall;
use crate::scene::{Bounds, Scene, SceneLens, SceneView, Viewpoint};

pub const DEFAULT_FOV_DEGREES: f64 = 50.0;
/// A model is seen from this direction and, unless it needs more room, this many half diagonals.
const FRAMING_DIRECTION: DVec3 = dvec3(0.6, 0.45, 0.8);
pub const FRAMING_DISTANCE: f64 = 1.8;

#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Camera")]
pub struct CameraOptions {
    /// Where the camera stands [default: it frames the scene]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    pub eye: Option<DVec3>,
    /// What it looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    pub target: Option<DVec3>,
    /// Which way is up [default: +Y, or -Z when looking straight down]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    pub up: Option<DVec3>,
    /// Start from one of the glTF file's cameras
    #[arg(long, value_name = "INDEX|NAME")]
    pub camera: Option<String>,
    /// Vertical view angle [default: 50]
    #[arg(long, value_name = "DEG", value_parser = values::view_angle, allow_hyphen_values = true)]
    pub fov: Option<f64>,
    /// An orthographic view of this full height
    #[arg(long, value_name = "HEIGHT", value_parser = values::positive, allow_hyphen_values = true,
        conflicts_with = "fov")]
    pub ortho: Option<f64>,
    /// Near plane [default: from the scene's bounds]
    #[arg(long, value_name = "N", value_parser = values::finite, allow_hyphen_values = true)]
    pub near: Option<f64>,
    /// Far plane [default: inf; from the scene's bounds if orthographic]
    #[arg(long, value_name = "N|inf", value_parser = values::finite_or_inf, allow_hyphen_values = true)]
    pub far: Option<f64>,
    /// Added to NDC x and y: an off-centre or jittered frustum
    #[arg(long, value_name = "X,Y", value_parser = values::pair, allow_hyphen_values = true)]
    pub shift: Option<DVec2>,
    /// Any clip_from_view, as 16 numbers by column or by row
    #[arg(long, value_name = "M", value_parser = matrix, allow_hyphen_values = true,
        conflicts_with_all = ["fov", "ortho", "near", "far"])]
    pub projection: Option<DMat4>,
    /// Direction of stored depth [default: reversed, or that of --projection]
    #[arg(long, ignore_case = true)]
    pub depth: Option<DepthDirection>,
    /// The range that the projection maps z to [default: vulkan]
    #[arg(long, ignore_case = true)]
    pub ndc: Option<Ndc>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Ndc {
    /// 0..1
    Vulkan,
    /// -1..1, stored as 0..1
    Gl,
}

display_as_flag_value!(Ndc, DepthDirection);

impl CameraOptions {
    pub fn resolve(&self, scene: &Scene, size: [u32; 2]) -> Result<Camera> {
        self.placed(scene, size, None)?.camera(scene.bounds, size)
    }

    /// The same options with `eye` and `target` filled in, and nothing left to `--camera`.
    /// A `distance`, in half diagonals, replaces the one at which a model just fits the view.
    pub fn placed(&self, scene: &Scene, size: [u32; 2], distance: Option<f64>) -> Result<Self> {
        let mut options = Self { camera: None, ..self.clone() };
        let radius = scene.bounds.half_diagonal();
        let home = match &self.camera {
            Some(wanted) => Some(options.adopt(find_camera(scene, wanted)?, radius)),
            None => scene.home,
        };
        let target = self.target.or(home.map(|home| home.target)).unwrap_or(scene.bounds.centre());
        let direction = FRAMING_DIRECTION.normalize();
        let distance = match distance {
            Some(half_diagonals) => half_diagonals * radius,
            None => self.distance_to_fit(scene.bounds, orientation(-direction, None)?, size),
        };
        let eye = self.eye.or(home.map(|home| home.eye)).unwrap_or(target + direction * distance);
        Ok(Self { eye: Some(eye), target: Some(target), ..options })
    }

    /// The camera of options that are placed, or else one at the origin that looks down -Z.
    pub fn camera(&self, bounds: Bounds, size: [u32; 2]) -> Result<Camera> {
        let (eye, axes) = (self.eye.unwrap_or_default(), orientation(self.sight(), self.up)?);
        let shifted = |matrix| projection::shifted(matrix, self.shift.unwrap_or_default());
        if let Some(matrix) = self.matrix() {
            return Camera::new(eye, axes, shifted(matrix), self.depth);
        }
        let usual = projection::perspective(DEFAULT_FOV_DEGREES, aspect(size));
        let camera =
            Camera::new(eye, axes, shifted(self.lens(aspect(size)).unwrap_or(usual)), None)?;
        camera.with_planes(self.planes(bounds).into(), self.depth.unwrap_or_default())
    }

    /// `--projection`, with z as it is stored.
    pub fn matrix(&self) -> Option<DMat4> {
        let is_gl = self.ndc == Some(Ndc::Gl);
        self.projection.map(|it| if is_gl { projection::STORED_FROM_GL * it } else { it })
    }

    /// That of `--ortho` or `--fov`.
    pub fn lens(&self, aspect: f64) -> Option<DMat4> {
        let orthographic = self.ortho.map(|height| projection::orthographic(height, aspect));
        orthographic.or(self.fov.map(|degrees| projection::perspective(degrees, aspect)))
    }

    /// From the eye to the target.
    pub fn sight(&self) -> DVec3 {
        self.target.map_or(DVec3::NEG_Z, |target| target - self.eye.unwrap_or_default())
    }

    /// Takes from a file's camera what the options leave open.
    fn adopt(&mut self, camera: &SceneView, scene_radius: f64) -> Viewpoint {
        if self.projection.is_none() && self.fov.is_none() && self.ortho.is_none() {
            match camera.lens {
                SceneLens::Perspective { fov_degrees } => self.fov = Some(fov_degrees),
                SceneLens::Orthographic { height } => self.ortho = Some(height),
            }
            self.near = self.near.or(Some(camera.near));
            self.far = self.far.or(Some(camera.far));
        }
        if self.eye.is_none() && self.target.is_none() {
            self.up = self.up.or(Some(camera.up));
        }
        Viewpoint { eye: camera.eye, target: camera.eye + camera.forward * scene_radius }
    }

    fn distance_to_fit(&self, bounds: Bounds, world_from_view: DMat3, size: [u32; 2]) -> f64 {
        let tan_half = (self.fov.unwrap_or(DEFAULT_FOV_DEGREES).to_radians() / 2.0).tan();
        let half_view = DVec2::new(aspect(size), 1.0) * tan_half * 0.96;
        let needed = (0..8).map(|corner: u8| {
            let is_high = glam::BVec3::from([1, 2, 4].map(|bit| corner & bit != 0));
            let offset = DVec3::select(is_high, bounds.max, bounds.min) - bounds.centre();
            let seen = world_from_view.transpose() * offset;
            seen.z + (seen.truncate().abs() / half_view).max_element()
        });
        needed.fold(FRAMING_DISTANCE * bounds.half_diagonal(), f64::max)
    }

    /// Near and far.
    pub fn planes(&self, bounds: Bounds) -> (f64, f64) {
        let (eye, sight) = (self.eye.unwrap_or_default(), self.sight());
        let (radius, to_centre) = (bounds.half_diagonal(), bounds.centre() - eye);
        let (near, far) = if self.ortho.is_some() {
            let (middle, reach) = (to_centre.dot(sight.normalize()), 1.01 * radius);
            let near = (middle - reach).max(0.0);
            (near, (middle + reach).max(self.near.unwrap_or(near) + radius))
        } else {
            // An 80th of the gap to the bounding sphere, which is 0.01 half diagonals at the
            // framing distance. Inside the sphere there is no gap to go by.
            let inside = 0.005 * radius.min(sight.length());
            (inside.max((to_centre.length() - radius) / 80.0), f64::INFINITY)
        };
        let far = self.far.unwrap_or(far);
        (self.near.unwrap_or(if near < far { near } else { far / 1000.0 }), far)
    }
}

fn matrix(text: &str) -> Result<DMat4> {
    values::matrix(text).map(projection::untransposed)
}

fn aspect([width, height]: [u32; 2]) -> f64 {
    f64::from(width) / f64::from(height)
}

fn find_camera<'a>(scene: &'a Scene, wanted: &str) -> Result<&'a SceneView> {
    let by_name =
        scene.cameras.iter().find(|camera| camera.names.iter().any(|name| name == wanted));
    let by_index = wanted.parse().ok().and_then(|index: usize| scene.cameras.get(index));
    let camera = by_index.or(by_name).with_context(|| {
        let listed: Vec<String> = (0..)
            .zip(scene.cameras.iter().take(20))
            .map(|(index, camera): (u32, _)| match camera.names.last() {
                Some(name) => format!("{index} ({name:?})"),
                None => index.to_string(),
            })
            .collect();
        let listed = if listed.is_empty() { "none".to_owned() } else { listed.join(", ") };
        WrongCall(format!("the scene has no camera {wanted:?}; it has {listed}"))
    })?;
    camera.view.as_ref().map_err(|cause| anyhow::anyhow!("cannot use camera {wanted:?}: {cause}"))
}
