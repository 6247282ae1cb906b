//! `unproject render`: a scene, to a file.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::ArgMatches;

use super::file_renderer::{self, FileRenderer};
use crate::gpu::{DeviceOptions, ValidationLog};
use crate::renderer::InputFile;
use crate::settings::Settings;

const EXAMPLES: &str = "\
Examples:
  unproject render model.glb --show lit -o lit.png
  unproject render --eye -4,3,8 --target 0,1,0 --fov 40 --size 1920x1080 -o frame.exr
  unproject render --pitfall half-texel -o wrong-and-right.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .gltf or .glb file, or courtyard, thin, creases, curves, vista, dense or faraway
    scene: Option<PathBuf>,
    /// A .png for the picture, or an .exr for positions, normals and depth
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Draw the frame this many times, and report the median GPU times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    device: DeviceOptions,
}

pub fn run(args: &Args, typed: &ArgMatches, log: &Arc<ValidationLog>) -> Result<()> {
    let name = args.scene.clone().unwrap_or(args.settings.default_scene());
    let output = file_renderer::output(&args.output, &name, &args.settings)?;
    let file = InputFile::open(name, None, &args.settings)?;
    output.spare(file.scene().map_or(&[][..], |scene| &scene.files))?;
    FileRenderer::new(file, &args.settings, args.frames, &args.device, log)?.write(&output, typed)
}
