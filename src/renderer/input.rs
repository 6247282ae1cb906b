//! A scene or a depth image, as every command and the window open it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::DepthSource;
use crate::console::{self, Progress};
use crate::depth_file::{self, DepthFile};
use crate::gpu::Gpu;
use crate::scene::Scene;
use crate::settings::{DepthImageOptions, Settings};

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
    Depth(Box<DepthFile>, Box<DepthImageOptions>),
}

impl InputFile {
    /// With the options for a depth `image` it is one, and without them a scene.
    pub fn read(
        name: PathBuf,
        image: Option<&DepthImageOptions>,
        settings: &Settings,
        progress: &dyn Fn(f64),
    ) -> Result<Self> {
        let contents = match image {
            Some(it) => {
                Contents::Depth(depth_file::open(&name, it, settings)?.into(), it.clone().into())
            }
            None => Contents::Scene(Scene::load(&name, progress)?.into()),
        };
        Ok(Self { name, contents })
    }

    /// The same for the command line, with a progress bar while it loads, and its notes after.
    pub fn open(
        name: PathBuf,
        image: Option<&DepthImageOptions>,
        settings: &Settings,
    ) -> Result<Self> {
        let progress = Progress::new("loading");
        let file = Self::read(name, image, settings, &|share| progress.set(share))?;
        drop(progress);
        file.notes().iter().for_each(|note| console::note(note));
        Ok(file)
    }

    /// How it was understood, and what was left out.
    pub fn notes(&self) -> Vec<String> {
        let named = |note| format!("{}: {note}", self.name.display());
        match &self.contents {
            Contents::Scene(scene) => scene.notes.iter().map(named).collect(),
            Contents::Depth(file, _) => vec![file.summary.clone()],
        }
    }

    /// The host keeps only what it takes to place a camera.
    pub fn upload(mut self, gpu: &Arc<Gpu>) -> Result<Input> {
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
        Ok(Input { file: self, source })
    }

    /// `None` for a depth image.
    pub fn scene(&self) -> Option<&Scene> {
        if let Contents::Scene(scene) = &self.contents { Some(scene) } else { None }
    }

    pub fn short_name(&self) -> String {
        console::one_line(&self.name.file_name().unwrap_or_default().to_string_lossy())
    }
}
