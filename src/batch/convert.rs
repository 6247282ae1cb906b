//! `unproject convert`: a depth image from elsewhere, through the same estimators, to a file.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::{Arg, ArgMatches};

use super::file_renderer::{self, FileRenderer};
use super::unused;
use crate::depth_file;
use crate::gpu::{DeviceOptions, ValidationLog};
use crate::renderer::{InputFile, Pane};
use crate::settings::{DepthImageOptions, Encoding, Settings};

const EXAMPLES: &str = "\
Examples:
  unproject convert frame.exr -o normals.png    from `render`, camera and all
  unproject convert depth.exr --fov 60 --near 0.1 --far inf --depth reversed -o surfaces.exr
  unproject convert depth.png --scale 0.001 --intrinsics 600,600,319.5,239.5 -o normals.png
  unproject convert disparity.pfm --encoding inverse --scale 40 --fov 60 -o normals.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args = super::without(&["size", "samples", "camera", "pitfall"]))]
#[command(mut_args = without_a_scenes_default)]
pub struct Args {
    /// An .exr, .png, .tif, .pfm, .pgm, .npy or .npz file
    #[arg(value_name = "DEPTH")]
    input: PathBuf,
    /// A .png for the picture, or an .exr for positions, normals and depth
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    depth_image: DepthImageOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

fn without_a_scenes_default(arg: Arg) -> Arg {
    let help = arg.get_help().map(ToString::to_string).unwrap_or_default();
    let is_stated = ["eye", "fov", "near", "far", "depth", "ndc"].contains(&arg.get_id().as_str());
    match help.split_once(" [default") {
        Some((meaning, _)) if is_stated => arg.help(meaning.to_owned()),
        _ => arg,
    }
}

pub fn run(args: &Args, typed: &ArgMatches, log: &Arc<ValidationLog>) -> Result<()> {
    let Args { input, output, settings, depth_image, device } = args;
    let output = file_renderer::output(output, input, settings)?;
    output.spare_depth(depth_image.channel.as_deref().is_some_and(depth_file::is_packed))?;
    let file = InputFile::open(input.clone(), Some(depth_image), settings)?;
    let renderer = FileRenderer::new(file, settings, 1, device, log)?;
    let panes = &renderer.panes.sides;
    unused::warn(typed, |flag| why_unused(flag, args, panes, output.is("exr")).map(String::from));
    renderer.write(&output, typed)
}

fn why_unused(flag: &str, args: &Args, panes: &[Pane], is_exr: bool) -> Option<&'static str> {
    let camera = &args.settings.camera;
    let is_stored = args.depth_image.encoding().is_ok_and(|it| it == Encoding::Stored);
    let has_floor = |pane: &Pane| {
        pane.config.smooth.is_some() || pane.config.normals.row().is_none_or(|it| it.has_confidence)
    };
    match flag {
        // An .exr keeps the step in its header.
        "step" if !is_exr && !panes.iter().any(has_floor) => {
            Some("this estimator has no noise floor; star, refined and wide have one")
        }
        "depth" if panes[0].camera.is_orthographic() && camera.projection.is_some() => None,
        "depth" | "depth-format" if !is_stored => Some("it is for stored depth, and not distances"),
        "ndc-y" if camera.projection.is_none() && camera.shift.is_none() => {
            Some("it is for --projection and --shift; if the bottom row is first, pass --flip-rows")
        }
        _ => None,
    }
}
