//! A depth image from elsewhere, as the estimators want it: stored depth, and a camera.
//!
//! `formats` reads one channel of numbers, and `stored` or `distances` gives them a meaning.
//! `noise` finds how coarse they are, and `warnings` what the user cannot have meant.

mod camera;
mod distances;
mod eye_depth;
mod formats;
mod noise;
mod samples;
mod stored;
mod warnings;

use std::path::Path;

use anyhow::{Context, Result};

use self::eye_depth::EyeDepth;
use crate::camera::Camera;
use crate::depth_image::DepthImage;
use crate::error::require;
use crate::settings::{DepthImageOptions, Encoding, Estimator, Normals, Settings};

pub struct DepthFile {
    pub image: DepthImage,
    pub camera: Camera,
    /// How the file was understood, in one line.
    pub summary: String,
    /// What was assumed or looks wrong, for the user to read.
    pub notes: Vec<String>,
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
    let mut notes = vec![];
    let (mut samples, header) = formats::read(path, options.channel.as_deref(), &mut notes)?;
    let size @ [width, height] = samples.size;
    require!(
        settings.size.is_none_or(|wanted| wanted == size),
        "it is {width}x{height}, and depth cannot be resized; leave --size out"
    );
    if options.flip_rows {
        samples.flip_rows();
    }

    let (own_camera, own_step) = header.unzip();
    let sources = camera::Sources { options: &settings.camera, image: options, own_camera, size };
    notes.extend(warnings::about_lens(&settings.camera, options, size));
    let (mut image, camera, planes) = if encoding == Encoding::Stored {
        let format = settings.technique.depth_format;
        let step = stored::step(samples.precision, format, options.step, own_step);
        notes.extend(warnings::about_precision(samples.precision));
        let mut image = DepthImage::new(size, stored::checked(samples, format)?, step);
        let camera = sources.for_stored_depth(&mut notes)?;
        stored::mark_holes(&mut image, &camera);
        if own_camera.is_none_or(|own| own.depth != camera.depth) {
            notes.extend(warnings::about_direction(&image, &camera, &settings.camera));
        }
        (image, camera, EyeDepth::new(&camera, size).planes())
    } else {
        let camera = sources.for_eye_depth(&mut notes)?;
        let planes = sources.limits_of_eye_depth(encoding)?;
        let (image, camera) = distances::to_stored(samples, encoding, options, planes, camera)?;
        (image, camera, planes)
    };

    let eye_depth = EyeDepth::new(&camera, size);
    if options.step.is_none() && own_step.is_none() {
        image.step = noise::measure(&image, &eye_depth);
    }
    if noise::coarseness(&image, &eye_depth, image.step) >= 0.1 {
        image.estimator = Estimator::Wide;
    }
    let range = eye_depth.range(&image);
    if range.is_none() {
        notes.push("every pixel is sky or a hole".to_owned());
    }
    let summary = summary(encoding, &camera, eye_depth.view_height(), planes, range);
    let normals = settings.technique.normals.clone().unwrap_or(Normals::BuiltIn(image.estimator));
    let summary = format!("{summary}; normals by {normals}");
    Ok(DepthFile { image, camera, summary, notes })
}

fn summary(
    encoding: Encoding,
    camera: &Camera,
    view_height: f64,
    planes: [f64; 2],
    range: Option<[f64; 2]>,
) -> String {
    let direction = match encoding {
        Encoding::Stored => format!("{} ", camera.depth),
        _ => String::new(),
    };
    let lens = if camera.is_orthographic() {
        format!("orthographic height {}", rounded(view_height))
    } else {
        let degrees = 2.0 * (view_height / 2.0).atan().to_degrees();
        format!("vertical view angle {} degrees", rounded(degrees))
    };
    let [near, far] = planes.map(rounded);
    let range = match range.map(|range| range.map(rounded)) {
        Some([least, most]) => format!("eye depths run from {least} to {most}"),
        None => "no eye depths".to_owned(),
    };
    format!("read as {direction}{encoding} depth: {lens}, near {near}, far {far}; {range}")
}

/// To four digits, with an exponent only if it is very large or small.
fn rounded(number: f64) -> String {
    let number: f64 = format!("{number:.3e}").parse().expect("Rust reads what it prints");
    format!("{:?}", number + 0.0).trim_end_matches(".0").to_owned()
}
