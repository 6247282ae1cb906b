//! Reads and uploads a file on a thread of its own, while the window goes on drawing.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use anyhow::{Result, anyhow};

use crate::depth_file;
use crate::gpu::Gpu;
use crate::renderer::{Contents, Input, InputFile};
use crate::settings::{CameraOptions, Normals, Settings, Technique};
use crate::viewer::state::{InputOptions, ViewerState};

/// Dropping it cancels the load.
pub struct Loader {
    pub name: PathBuf,
    /// Without them, those of the state that it replaces are carried over.
    pub options: Option<InputOptions>,
    pub percent: Arc<AtomicU32>,
    result: Receiver<Result<Input>>,
    /// The thread locks it for the upload, and cancelling empties it. So quitting waits for an
    /// upload but not for the reading, and the thread never keeps the device alive.
    gpu: Arc<Mutex<Option<Arc<Gpu>>>>,
}

impl Loader {
    pub fn start(
        state: &ViewerState,
        name: PathBuf,
        options: Option<InputOptions>,
    ) -> Result<Self> {
        let for_reading = options.clone().unwrap_or_else(|| carried_over(state, &name));
        let (sender, result) = mpsc::channel();
        let gpu = Arc::new(Mutex::new(Some(state.input.source.gpu().clone())));
        let loader = Self { name: name.clone(), options, percent: Arc::default(), result, gpu };
        let (percent, gpu) = (loader.percent.clone(), loader.gpu.clone());
        thread::Builder::new().name("loader".to_owned()).spawn(move || {
            let progress = |share: f64| percent.store((share * 100.0) as u32, Ordering::Relaxed);
            let read = |it| InputFile::read(name.clone(), it, &for_reading.settings, &progress);
            let file = for_reading.image(&name).and_then(read);
            if let Some(gpu) = &*gpu.lock().expect("only this thread can panic with it") {
                let input = file.and_then(|file| file.upload(gpu));
                sender.send(input).expect("the loader is alive while it lends the GPU");
            }
        })?;
        Ok(loader)
    }

    /// Once the file has loaded, the state that shows it in the place of `old`.
    pub fn poll(&self, old: &ViewerState) -> Option<Result<ViewerState>> {
        let input = match self.result.try_recv() {
            Err(TryRecvError::Empty) => return None,
            Err(_) => Err(anyhow!("the reader of {} crashed", self.name.display())),
            Ok(input) => input,
        };
        let options = self.options.clone().unwrap_or_else(|| carried_over(old, &self.name));
        Some(input.and_then(|input| old.with_input(&input.into(), options.settings)))
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        *self.gpu.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// The view and the estimators stay, where they can. Whatever is measured in the old scene's
/// lengths goes. One depth image is read like the last, since they tend to come in series.
fn carried_over(old: &ViewerState, name: &Path) -> InputOptions {
    let Settings { show, time, compare, split, technique, camera, .. } = old.settings.clone();
    let effects = old.settings.effects.without_lengths();
    let mut settings =
        Settings { show, time, compare, split, technique, effects, ..Settings::default() };
    match (depth_file::has_extension(name), &old.input.file.contents) {
        (true, Contents::Depth(_, options)) => {
            settings.camera = camera;
            return InputOptions { settings, depth_image: *options.clone() };
        }
        (true, Contents::Scene(_)) => {
            let is_estimate = |it: &Normals| *it != Normals::Truth && it.subpass_needs().is_none();
            settings.show = show.filter(|view| view.row().error_unit.is_none());
            settings.compare = settings.compare.filter(is_estimate);
            let normals = settings.technique.normals.filter(is_estimate);
            settings.technique =
                Technique { normals, smooth: settings.technique.smooth, ..Technique::default() };
        }
        (false, _) => settings.camera = CameraOptions { depth: camera.depth, ..Default::default() },
    }
    InputOptions { settings, ..InputOptions::default() }
}
