//! The camera of a depth image: the options, and for what they leave open, the file's own camera.

use anyhow::Result;
use glam::{DMat4, DVec2, DVec3, UVec2, Vec4Swizzles, dvec2, dvec3};

use super::eye_depth::EyeDepth;
use super::warnings::{TRANSPOSED, is_transposed};
use crate::camera::{Camera, orientation};
use crate::error::require;
use crate::scene::Bounds;
use crate::settings::{CameraOptions, DEFAULT_FOV_DEGREES, DepthImageOptions, Encoding, NdcY};

const DEFAULT_NEAR: f64 = 0.1;
/// Bounds only give defaults for the planes, and here those are always filled in.
const NO_SCENE: Bounds = Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE };

pub struct Sources<'a> {
    pub options: &'a CameraOptions,
    pub image: &'a DepthImageOptions,
    pub own_camera: Option<Camera>,
    pub size: [u32; 2],
}

impl Sources<'_> {
    pub fn for_stored_depth(&self, notes: &mut Vec<String>) -> Result<Camera> {
        let mut options = self.inherit_lens(self.options.clone());
        if options.projection.is_none() && options.ortho.is_some() {
            require!(
                options.far.is_some(),
                "orthographic stored depth needs --far, and --near unless it is 0"
            );
            options.near.get_or_insert(0.0);
        } else if options.projection.is_none() && options.near.is_none() {
            options.near = Some(DEFAULT_NEAR);
            notes.push(format!(
                "the values are taken as stored depth with --near {DEFAULT_NEAR}; pass your camera's \
                 planes, or --linear and --scale if they are distances"
            ));
        }
        self.camera(options, notes)
    }

    /// Its depth range is only a placeholder.
    pub fn for_eye_depth(&self, notes: &mut Vec<String>) -> Result<Camera> {
        let options = self.inherit_lens(CameraOptions {
            near: None,
            far: None,
            depth: None,
            ..self.options.clone()
        });
        self.camera(CameraOptions { near: Some(1.0), far: Some(2.0), ..options }, notes)
    }

    /// Near and far for values that are distances. Logarithmic depth is measured by its far plane.
    pub fn limits_of_eye_depth(&self, encoding: Encoding) -> Result<[f64; 2]> {
        let CameraOptions { near, far, projection, .. } = *self.options;
        let mut planes = [near.unwrap_or(0.0), far.unwrap_or(f64::INFINITY)];
        if encoding == Encoding::Log {
            if projection.is_some() {
                let camera = self.camera(self.options.clone(), &mut vec![])?;
                planes[1] = EyeDepth::new(&camera, self.size).planes()[1];
            }
            require!(
                planes[1].is_finite(),
                "--encoding log needs the far plane that it was drawn with; pass --far"
            );
        }
        Ok(planes)
    }

    /// The file's projection as it is, or, where options change a part of it, the other parts.
    fn inherit_lens(&self, options: CameraOptions) -> CameraOptions {
        let Some(own) = self.own_camera.filter(|_| options.projection.is_none()) else {
            return options;
        };
        let CameraOptions { fov, ortho, near, far, shift, depth, .. } = options;
        let has_width = fov.or(ortho).is_some() || self.image.intrinsics.is_some();
        if !has_width
            && near.or(far).is_none()
            && shift.is_none()
            && depth.is_none_or(|it| it == own.depth)
        {
            let projection = Some(own.clip_from_view);
            return CameraOptions { projection, depth: Some(own.depth), ndc: None, ..options };
        }
        let Some(lens) = as_options(&own, self.size) else { return options };
        let (fov, ortho) = if has_width { (fov, ortho) } else { (lens.fov, lens.ortho) };
        let (near, far) = (near.or(lens.near), far.or(lens.far));
        let (shift, depth) = (shift.or(lens.shift), depth.or(lens.depth));
        CameraOptions { fov, ortho, near, far, shift, depth, ..options }
    }

    fn camera(&self, mut options: CameraOptions, notes: &mut Vec<String>) -> Result<Camera> {
        require!(
            options.camera.is_none(),
            "--camera chooses among the cameras of a glTF file; leave it out"
        );
        let size = UVec2::from(self.size).as_dvec2();
        if let Some([_, _, cx, cy]) = self.image.intrinsics {
            options.shift = Some((dvec2(cx, cy) + 0.5) * 2.0 / size - 1.0);
        } else if options.projection.is_none() && options.fov.or(options.ortho).is_none() {
            notes.push(format!(
                "the view angle is taken as {DEFAULT_FOV_DEGREES} degrees; pass --fov, --intrinsics, \
                 --ortho or --projection"
            ));
        }
        if self.image.ndc_y == Some(NdcY::Up) {
            // Only what the user gave: the file's own camera is already Vulkan's.
            let flip_y = DMat4::from_scale(dvec3(1.0, -1.0, 1.0));
            options.projection =
                self.options.projection.map(|it| flip_y * it).or(options.projection);
            options.shift = self.options.shift.map(|it| dvec2(it.x, -it.y)).or(options.shift);
        }
        options.eye = options.eye.or(self.own_camera.map(|own| own.eye));
        let camera = options.camera(NO_SCENE, self.size);
        let is_transposed = self.options.projection.is_some_and(is_transposed);
        require!(camera.is_ok() || !is_transposed, "{TRANSPOSED}");
        let mut camera = camera?;

        if let Some(own) = self.own_camera.filter(|_| options.target.is_none()) {
            camera.world_from_view = match options.up {
                Some(up) => orientation(-own.world_from_view.z_axis, Some(up))?,
                None => own.world_from_view,
            };
        }
        if let Some([fx, fy, ..]) = self.image.intrinsics {
            camera.clip_from_view.x_axis.x = 2.0 * fx / size.x;
            camera.clip_from_view.y_axis.y = -2.0 * fy / size.y;
        }
        Camera::new(camera.eye, camera.world_from_view, camera.clip_from_view, Some(camera.depth))
    }
}

/// The lens options that make this camera's projection. `None` if none do, as for an oblique one.
fn as_options(camera: &Camera, size: [u32; 2]) -> Option<CameraOptions> {
    let matrix = camera.clip_from_view;
    let [near, far] = EyeDepth::new(camera, size).planes();
    let half_height = -1.0 / matrix.y_axis.y;
    let is_orthographic = camera.is_orthographic();
    let shift: DVec2 = if is_orthographic { matrix.w_axis.xy() } else { -matrix.z_axis.xy() };
    let options = CameraOptions {
        fov: (!is_orthographic).then(|| 2.0 * half_height.atan().to_degrees()),
        ortho: is_orthographic.then_some(2.0 * half_height),
        near: Some(near),
        far: Some(far),
        shift: Some(shift),
        depth: Some(camera.depth),
        ..CameraOptions::default()
    };
    let rebuilt = options.camera(NO_SCENE, size).ok()?.clip_from_view;
    (rebuilt.inverse() * matrix).abs_diff_eq(DMat4::IDENTITY, 1e-6).then_some(options)
}
