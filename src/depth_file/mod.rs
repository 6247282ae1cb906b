//! A depth image from elsewhere, as the estimators want it: stored depth, and a camera.
//!
//! `formats` reads one channel of numbers, `camera` gathers what was stated of the view, and
//! `stored` or `distances` gives the numbers a meaning. `noise` finds how coarse they are.

mod camera;
mod distances;
mod formats;
mod noise;
mod samples;
mod stored;
mod windows;

use std::path::Path;

use anyhow::{Context, Result, ensure};

pub use self::formats::channels::is_packed;
use self::noise::Noise;
use crate::camera::Camera;
use crate::depth_image::DepthImage;
use crate::settings::{DepthImageOptions, Encoding, Normals, Settings};

pub struct DepthFile {
    pub image: DepthImage,
    pub camera: Camera,
    /// How the file was understood, in one line.
    pub summary: String,
}

/// Whether the name is that of a depth image, and not of a scene.
pub fn has_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    formats::EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

pub fn open(path: &Path, options: &DepthImageOptions, settings: &Settings) -> Result<DepthFile> {
    interpret(path, options, settings).with_context(|| format!("cannot use {}", path.display()))
}

fn interpret(path: &Path, options: &DepthImageOptions, settings: &Settings) -> Result<DepthFile> {
    let encoding = options.encoding()?;
    let (mut samples, header) = formats::read(path, options.channel.as_deref())?;
    if let Some(viewport) = options.viewport {
        samples.crop(viewport)?;
    }
    if options.flip_rows {
        samples.flip_rows();
    }

    let ((header, own_step), stated, size) = (header.unzip(), &settings.camera, samples.size);
    let camera = camera::Stated { options: stated, image: options, encoding, header };
    let mut camera = camera.camera(&samples)?;
    let (mut planes, mut meaning) = (camera.planes(), encoding.to_string());
    let mut image;
    if encoding == Encoding::Stored {
        let format = settings.technique.depth_format;
        let step = stored::step(samples.precision, format, options.step, own_step);
        image = DepthImage::new(size, stored::checked(samples, format, camera.depth)?, step);
        if header.is_none() && stated.projection.is_none() {
            stored::check_direction(&image, &camera)?;
        }
        meaning = format!("{} {meaning}", camera.depth);
    } else {
        if !encoding.is_logarithmic() || stated.projection.is_none() {
            planes = [stated.near.unwrap_or(0.0), stated.far.unwrap_or(f64::INFINITY)];
        }
        (image, camera) = distances::to_stored(samples, encoding, options, planes, camera)?;
    }

    let eye_depths = image.points(camera.depth.sky(), usize::MAX).map(camera.eye_depth(size));
    let range = samples::range(eye_depths);
    // What we wrote may be a view of the sky.
    ensure!(range.is_some() || header.is_some(), "it holds nothing but holes or sky");
    let noise = match encoding {
        _ if options.step.is_some() || own_step.is_some() => Noise::Known,
        Encoding::Linear | Encoding::Radial | Encoding::Inverse => Noise::Any,
        _ => Noise::Rough,
    };
    noise::assess(&mut image, &camera, noise);

    let (lens, [near, far]) = (lens(&camera), planes.map(rounded));
    let range = range.map_or("no eye depths".to_owned(), |[least, most]| {
        format!("eye depths run from {} to {}", rounded(least), rounded(most))
    });
    let normals = settings.technique.normals.clone().unwrap_or(Normals::BuiltIn(image.estimator));
    let summary = format!(
        "read as {meaning} depth: {lens}, near {near}, far {far}; {range}; normals by {normals}"
    );
    Ok(DepthFile { image, camera, summary })
}

fn lens(camera: &Camera) -> String {
    // At eye depth 1, or anywhere if orthographic.
    let height = camera.rays([1, 1]).point_from_pixel.y_axis.length();
    if camera.is_orthographic() {
        return format!("orthographic height {}", rounded(height));
    }
    format!("vertical view angle {} degrees", rounded(2.0 * (height / 2.0).atan().to_degrees()))
}

/// To four digits, with an exponent only if it is very large or small.
fn rounded(number: f64) -> String {
    let number: f64 = format!("{number:.3e}").parse().expect("Rust reads what it prints");
    format!("{:?}", number + 0.0).trim_end_matches(".0").to_owned()
}
