//! What the window has open: a scene, or a depth image.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use clap::{Args, Command, FromArgMatches};

use crate::console;
use crate::depth_file::{self, DepthFile};
use crate::error::require;
use crate::gpu::Gpu;
use crate::renderer::DepthSource;
use crate::scene::Scene;
use crate::settings::{DepthImageOptions, Settings};

/// How a file is read and shown. They follow its name, on the command line and in the panel.
#[derive(Args, Clone, Debug, Default, PartialEq)]
pub struct InputOptions {
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub depth_image: DepthImageOptions,
}

/// A file whose meshes or pixels have moved to the GPU.
pub struct Input {
    pub file: InputFile,
    pub source: Arc<DepthSource>,
}

pub struct InputFile {
    pub name: PathBuf,
    pub contents: Contents,
}

pub enum Contents {
    Scene(Box<Scene>),
    Depth(Box<DepthFile>, DepthImageOptions),
}

impl InputOptions {
    /// `line` is split as a POSIX shell would split it.
    pub fn parse(line: &str) -> Result<Self> {
        let words = shlex::split(line).context("a quote is not closed")?;
        let command = Command::new("").no_binary_name(true).disable_help_flag(true);
        let matches = Self::augment_args(command).try_get_matches_from(words);
        matches.and_then(|matches| Self::from_arg_matches(&matches)).map_err(|error| {
            let text = error.to_string();
            anyhow!("{}", text.trim_start_matches("error: ").lines().next().unwrap_or_default())
        })
    }
}

impl InputFile {
    pub fn read(name: PathBuf, options: &InputOptions, progress: &dyn Fn(f64)) -> Result<Self> {
        let InputOptions { settings, depth_image: options } = options;
        let contents = if depth_file::has_extension(&name) {
            // Here --size is the window's, and the image is fitted into it.
            let settings = Settings { size: None, ..settings.clone() };
            Contents::Depth(depth_file::open(&name, options, &settings)?.into(), options.clone())
        } else {
            let is_plain = *options == DepthImageOptions::default();
            require!(
                is_plain,
                "{} is no depth image; leave out the options for one",
                name.display()
            );
            Contents::Scene(Scene::load(&name, progress)?.into())
        };
        Ok(Self { name, contents })
    }

    /// The host keeps only what it takes to place a camera.
    pub fn upload(mut self, gpu: &Arc<Gpu>) -> Result<Arc<Input>> {
        let source;
        match &mut self.contents {
            Contents::Scene(scene) => {
                source = DepthSource::from_scene(gpu, scene)?;
                (scene.meshes, scene.masks) = (vec![], vec![]);
            }
            Contents::Depth(file, _) => {
                source = DepthSource::from_depth(gpu, &file.image, &file.camera)?;
                file.image.stored = vec![];
            }
        }
        Ok(Arc::new(Input { file: self, source }))
    }

    /// `None` for a depth image.
    pub fn scene(&self) -> Option<&Scene> {
        if let Contents::Scene(scene) = &self.contents { Some(scene) } else { None }
    }

    pub fn short_name(&self) -> String {
        console::one_line(&self.name.file_name().unwrap_or_default().to_string_lossy())
    }
}
