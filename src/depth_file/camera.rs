//! The camera of a depth image, from the options and from our own header. Nothing is assumed.

use anyhow::Result;
use glam::{DMat3, DMat4, DVec2, DVec3, UVec2, Vec4Swizzles, dvec2, dvec3};

use super::samples::{Precision, Samples};
use crate::camera::projection::{pinhole, shifted};
use crate::camera::{Camera, orientation};
use crate::error::require;
use crate::settings::{CameraOptions, DepthImageOptions, Encoding, Ndc, NdcY, ViewAxes};

/// All that is known of an image's camera.
pub struct Stated<'a> {
    pub options: &'a CameraOptions,
    pub image: &'a DepthImageOptions,
    pub encoding: Encoding,
    pub header: Option<Camera>,
}

impl Stated<'_> {
    /// Its planes mean nothing unless the depth is stored, or they come with a matrix.
    pub fn camera(&self, samples: &Samples) -> Result<Camera> {
        let Self { options, image, header, .. } = *self;
        self.refuse_gaps(samples.precision)?;
        self.refuse_contradictions()?;

        let size = UVec2::from(samples.size).as_dvec2();
        let y_sign = dvec2(1.0, if image.ndc_y == Some(NdcY::Up) { -1.0 } else { 1.0 });
        let shift = options.shift.map(|shift| shift * y_sign);
        let axis_in_ndc = |it: Camera| it.clip_from_view.project_point3(DVec3::NEG_Z).truncate();
        let own_shift = header.map_or(DVec2::ZERO, axis_in_ndc);
        let lens = match image.intrinsics {
            Some(intrinsics) => Some(lens_of(intrinsics, image.intrinsics_size, size)?),
            None => (options.lens(samples.pixel_aspect * size.x / size.y))
                .map(|lens| shifted(lens, shift.unwrap_or(own_shift))),
        };
        let (eye, world_from_view) = self.pose()?;
        let placed = |matrix, depth| Camera::new(eye, world_from_view, matrix, depth);
        let camera = match (options.matrix(), lens, header) {
            (Some(matrix), ..) => {
                let matrix = DMat4::from_scale(y_sign.extend(1.0)) * matrix;
                let depth = options.depth.filter(|_| self.needs_direction());
                placed(shifted(matrix, shift.unwrap_or_default()), depth)?
            }
            (None, Some(lens), _) => placed(lens, None)?,
            (None, None, Some(own)) => {
                let change = shift.unwrap_or(own_shift) - own_shift;
                placed(shifted(own.clip_from_view, change), Some(own.depth))?
            }
            (None, None, None) => unreachable!("a missing lens was refused"),
        };

        let by_matrix = header.filter(|_| options.projection.is_none()).unwrap_or(camera);
        let takes_minus_z =
            options.eye.or(options.target).or(options.up).is_some() || lens.is_some();
        require!(
            !takes_minus_z || by_matrix.eye_depth_row().z < 0.0,
            "its projection looks down +z, so the handedness of the world is not known; give the \
             camera as --projection and --view-matrix"
        );

        let is_changed = lens.is_some()
            || options.near.or(options.far).is_some()
            || options.depth.is_some_and(|depth| depth != camera.depth);
        if self.encoding != Encoding::Stored || !is_changed {
            return Ok(camera);
        }
        let [near, far] = by_matrix.planes();
        let planes = [options.near.unwrap_or(near), options.far.unwrap_or(far)];
        camera.with_planes(planes, options.depth.unwrap_or(by_matrix.depth))
    }

    /// One message lists all that is missing.
    fn refuse_gaps(&self, precision: Precision) -> Result<()> {
        let Self { options, image, encoding, header } = *self;
        let CameraOptions { near, far, depth, ndc, projection, .. } = *options;
        let has_matrix = projection.is_some() || header.is_some();
        let has_lens = options.fov.or(options.ortho).is_some() || image.intrinsics.is_some();
        let has_y_up = projection.is_some_and(|matrix| matrix.y_axis.y > 0.0);
        let has_planes = encoding == Encoding::Stored || encoding.is_logarithmic();
        let needs_far = has_planes && !has_matrix;
        let needs_near = needs_far && encoding != Encoding::Log;
        let needs_depth = self.needs_direction() && (!has_matrix || self.is_orthographic_matrix());
        let needs_axes = image.view_matrix.is_some() && image.intrinsics.is_some();
        let facts = [
            (!has_matrix && !has_lens, "a lens (--fov, --intrinsics, --ortho or --projection)"),
            (needs_near && near.is_none(), "--near"),
            (needs_far && far.is_none(), "--far (a number, or inf)"),
            (needs_depth && depth.is_none(), "--depth (reversed or standard)"),
            (has_y_up && image.ndc_y.is_none(), "--ndc-y (up if the top row is first, or down)"),
            (has_y_up && has_planes && ndc.is_none(), "--ndc (gl if z runs from -1, or vulkan)"),
            (needs_axes && image.view_axes.is_none(), "--view-axes (opencv, opengl or direct3d)"),
            (
                encoding == Encoding::Inverse && image.scale.is_none(),
                "--scale (the baseline times the focal length in pixels)",
            ),
        ];
        let missing = Vec::from_iter(facts.iter().filter(|fact| fact.0).map(|fact| fact.1));
        let otherwise = match precision {
            _ if encoding != Encoding::Stored || image.encoding.is_some() => "",
            Precision::Integer { .. } => {
                "; if it holds distances, say so with their unit: --scale 0.001 for millimetres"
            }
            Precision::Float { .. } => "; if it holds distances, say so with --linear",
        };
        require!(
            missing.is_empty(),
            "as {encoding} depth it needs {}{otherwise}",
            missing.join(", ")
        );
        Ok(())
    }

    fn refuse_contradictions(&self) -> Result<()> {
        let Self { options, image, encoding, header } = *self;
        require!(options.camera.is_none(), "--camera is for a glTF file; leave it out");
        require!(
            options.fov.is_none_or(|fov| fov > 3.15),
            "--fov is in degrees, and this one looks like radians; give a lens that is really so \
             narrow as --intrinsics or --projection"
        );
        require!(
            options.ndc != Some(Ndc::Gl) || options.projection.is_some(),
            "--ndc gl is for a --projection; leave it out, since OpenGL too stores depth in 0..1"
        );
        let is_as_written =
            encoding == Encoding::Stored && !image.flip_rows && image.viewport.is_none();
        require!(
            header.is_none() || is_as_written,
            "its header says that all of it is stored depth, with the top row first; leave out \
             --linear, --encoding, --scale, --offset, --flip-rows and --viewport"
        );
        Ok(())
    }

    fn is_orthographic_matrix(&self) -> bool {
        self.options.projection.is_some_and(|matrix| matrix.row(3).xyz() == DVec3::ZERO)
    }

    /// Under an orthographic matrix, only the direction of depth tells which way the camera looks.
    fn needs_direction(&self) -> bool {
        self.encoding == Encoding::Stored || self.is_orthographic_matrix()
    }

    /// The eye and `world_from_view`. With no word on them, the world is view space.
    fn pose(&self) -> Result<(DVec3, DMat3)> {
        if let Some(view_from_world) = self.image.view_matrix {
            let world_from_view = view_from_world.inverse();
            // Newton's steps to the nearest orthogonal matrix, since typed digits are rounded.
            let step = |axes: DMat3, _| (axes + axes.inverse().transpose()) / 2.0;
            let axes = (0..3).fold(DMat3::from_mat4(world_from_view), step);
            let theirs_from_ours = DMat3::from_diagonal(match self.image.view_axes {
                None | Some(ViewAxes::Opengl) => DVec3::ONE,
                Some(ViewAxes::Direct3d) => dvec3(1.0, 1.0, -1.0),
                Some(ViewAxes::Opencv) => dvec3(1.0, -1.0, -1.0),
            });
            return Ok((world_from_view.w_axis.xyz(), axes * theirs_from_ours));
        }
        let (own_eye, own_axes) =
            self.header.map_or((DVec3::ZERO, DMat3::IDENTITY), |it| (it.eye, it.world_from_view));
        let eye = self.options.eye.unwrap_or(own_eye);
        let axes = match (self.options.target, self.options.up) {
            (None, None) => own_axes,
            (target, up) => orientation(target.map_or(-own_axes.z_axis, |it| it - eye), up)?,
        };
        Ok((eye, axes))
    }
}

/// The lens of intrinsics that are for an image of `stated_size`, or else for this one.
fn lens_of(
    [fx, fy, cx, cy]: [f64; 4],
    stated_size: Option<[u32; 2]>,
    size: DVec2,
) -> Result<DMat4> {
    let for_size = stated_size.map_or(size, |it| UVec2::from(it).as_dvec2());
    let (width, height) = size.into();
    require!(
        (for_size.perp_dot(size) / for_size.max(size).max_element()).abs() <= 1.0,
        "it is {width}x{height}, and --intrinsics-size has another aspect; if the image was \
         cropped, move cx and cy with it"
    );
    let (mut focal, mut centre) = (dvec2(fx, fy), dvec2(cx, cy));
    // As pixels, these would be a view of over 127 degrees from the corner of its image.
    let is_divided = centre.abs().max_element() <= 1.0 && fx < for_size.x / 4.0;
    if !is_divided || for_size.min_element() <= 4.0 {
        (focal, centre) = (focal / for_size, (centre + 0.5) / for_size);
    }
    require!(
        stated_size.is_some() || (centre - 0.5).abs().max_element() <= 0.1,
        "these --intrinsics have their centre far from that of {width}x{height} pixels; say which \
         image they are for: --intrinsics-size {width}x{height} if it is this one, as after a crop"
    );
    Ok(shifted(pinhole(focal), 2.0 * centre - 1.0))
}
