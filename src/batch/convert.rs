//! `unproject convert`: a depth image from elsewhere, through the same estimators, to a file.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::ArgMatches;

use super::file_renderer::{self, FileRenderer};
use super::unused;
use crate::console;
use crate::depth_file::{self, DepthFile};
use crate::gpu::{DeviceOptions, Gpu, Shaders, ValidationLog};
use crate::renderer::{DepthSource, Pane};
use crate::settings::{DepthImageOptions, Encoding, Normals, Settings};

/// Of the settings, those that only a scene can use. They are refused with a reason.
const HIDDEN: [&str; 4] = ["size", "samples", "camera", "pitfall"];

const EXAMPLES: &str = "\
Examples:
  unproject convert frame.exr --normals refined -o normals.png      from `render`, camera and all
  unproject convert depth.exr --fov 60 --near 0.1 -o surfaces.exr   reversed, infinite stored depth
  unproject convert depth.png --scale 0.001 --intrinsics 600,600,319.5,239.5 --normals wide -o normals.png
  unproject convert disparity.pfm --encoding inverse --scale 40 --fov 60 -o normals.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args = |arg| if HIDDEN.contains(&arg.get_id().as_str()) { arg.hide(true) } else { arg })]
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

pub fn run(args: &Args, typed: &ArgMatches, log: &Arc<ValidationLog>) -> Result<()> {
    let Args { input, output, settings, depth_image, device } = args;
    let output = file_renderer::output(output, input, settings)?;
    let DepthFile { image, camera, summary, notes } =
        depth_file::open(input, depth_image, settings)?;
    let mut settings = settings.clone();
    settings.technique.normals.get_or_insert(Normals::BuiltIn(image.estimator));
    let settings = &settings;
    let panes = Pane::sides(settings, false, |_| Ok(camera))?;
    console::note(&summary);
    for note in notes {
        console::note(&format!("{}: {note}", input.display()));
    }
    unused::warn(typed, |flag| {
        let is_exr = output.is("exr");
        let reason = why_unused(flag, args, &panes, is_exr).map(String::from);
        reason.or_else(|| unused::in_frame(flag, settings, &panes, is_exr))
    });

    let gpu = Gpu::headless(device, log)?;
    let (source, size) = (DepthSource::from_depth(&gpu, &image, &camera)?, image.size);
    drop(image);
    let shaders = Shaders::new(device.shaders.as_deref());
    FileRenderer { source, shaders, gpu, size, frames: 1 }.write(settings, &panes, &output, log)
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
        "depth" | "depth-format" if !is_stored => Some("it is for stored depth, and not distances"),
        "ndc-y" if camera.projection.is_none() && camera.shift.is_none() => {
            Some("it is for --projection and --shift; if the bottom row is first, pass --flip-rows")
        }
        _ => None,
    }
}
