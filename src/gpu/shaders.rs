//! Where SPIR-V comes from: `build.rs`, or shaderc at run time for what it could not know.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};

use super::glsl::{self, CompileError, PlugIn, Variant};

pub(super) const MODULES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/modules.rs"));
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// The shaders as they are at one moment: to see an edit, make another.
/// The default is the shaders inside the binary.
#[derive(Default)]
pub struct Shaders {
    /// Stands in for the embedded `shaders/glsl`.
    folder: Option<PathBuf>,
    compiled: Mutex<HashMap<String, Vec<u32>>>,
    /// Every file on disk that a compile has asked for, with its text if it was found.
    files_read: Mutex<HashMap<PathBuf, Option<String>>>,
}

impl Shaders {
    pub fn new(folder: Option<&Path>) -> Self {
        Self { folder: folder.map(Path::to_owned), ..Self::default() }
    }

    /// The module for `name`, a path under `shaders/glsl`, with `macros` defined.
    pub fn get(&self, name: &str, macros: &[&str]) -> Result<Vec<u32>> {
        self.variant(name, &Variant::default().defining(macros.iter().copied()))
    }

    pub fn variant(&self, name: &str, variant: &Variant) -> Result<Vec<u32>> {
        let key = variant.key(name);
        if let (None, Some((_, bytes))) = (&self.folder, MODULES.iter().find(|it| it.0 == key)) {
            return Ok(bytemuck::pod_collect_to_vec(bytes));
        }
        let mut compiled = self.compiled.lock().expect("no compile panics");
        if !compiled.contains_key(&key) {
            compiled.insert(key.clone(), self.compile(name, variant)?);
        }
        Ok(compiled[&key].clone())
    }

    fn compile(&self, name: &str, variant: &Variant) -> Result<Vec<u32>> {
        let root = self.folder.as_deref().unwrap_or(Path::new(EMBEDDED));
        let spirv = glsl::compile(root, name, variant, &|file| self.read(file));
        if let (Some(PlugIn::Users(file)), Err(error)) = (&variant.plug_in, &spirv) {
            // A missing file is no fault of the shader that includes it.
            self.read(file)?;
            let faulty = error.downcast_ref::<CompileError>().and_then(|it| it.file.as_ref());
            ensure!(
                faulty.is_none_or(|it| !it.starts_with(EMBEDDED)),
                "{} does not fit the shader around it; compare it with template.glsl: {error}",
                file.display()
            );
        }
        Ok(spirv?.as_binary().to_vec())
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Whether a file that a compile has asked for has changed, come or gone since.
    pub fn are_out_of_date(&self) -> bool {
        let files = self.files_read.lock().expect("no read panics");
        files.iter().any(|(file, text)| glsl::read(file).ok() != *text)
    }

    fn read(&self, file: &Path) -> Result<String> {
        if let Ok(name) = file.strip_prefix(EMBEDDED) {
            let source = SOURCES.iter().find(|source| Path::new(source.0) == name);
            return Ok(source.context("there is no such shader")?.1.to_owned());
        }
        let (text, mut files) = (glsl::read(file), self.files_read.lock().expect("no read panics"));
        files.entry(file.to_owned()).or_insert_with(|| text.as_ref().ok().cloned());
        text
    }
}

/// The folder that messages give for an embedded source. No file of the user's can be in it.
const EMBEDDED: &str = "<built in>";
