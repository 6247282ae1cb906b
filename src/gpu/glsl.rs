//! GLSL to SPIR-V with shaderc. `build.rs` and the running program both compile through this file.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use shaderc::{CompilationArtifact, Compiler, EnvVersion, IncludeType, ResolvedInclude};
use shaderc::{ShaderKind, TargetEnv};

// shaderc-sys leaves the C++ library out when it links a static shaderc.
#[cfg_attr(target_os = "linux", link(name = "stdc++"))]
#[cfg_attr(target_os = "macos", link(name = "c++"))]
unsafe extern "C" {}

/// Where the shaders are, from the root of the source tree.
pub const FOLDER: &str = "shaders/glsl";
const MAX_INCLUDE_DEPTH: usize = 32;
const MAX_FILE_BYTES: u64 = 1 << 20;

/// glslang parses its built-in functions again for each compiler, which takes longer than a shader.
static COMPILER: LazyLock<Compiler> = LazyLock::new(|| Compiler::new().expect("shaderc starts"));

/// What tells one module of a shader from the others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    /// By name.
    pub macros: BTreeMap<String, String>,
    /// The file that `#include <plug_in>` stands for. With one, `HAS_PLUG_IN` is defined.
    pub plug_in: Option<PlugIn>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PlugIn {
    /// A path from the shaders' folder.
    Own(String),
    Users(PathBuf),
}

impl Variant {
    /// Defines each of `names` as 1.
    pub fn defining<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.macros.extend(names.into_iter().map(|name| (name.to_owned(), "1".to_owned())));
        self
    }

    /// The name under which `build.rs` embeds this module of `shader`.
    pub fn key(&self, shader: &str) -> String {
        format!("{shader} {:?} {:?}", self.macros, self.plug_in)
    }
}

/// The first fault that the compiler found. Its message starts with the file and the line.
#[derive(Debug)]
pub struct CompileError {
    pub file: Option<PathBuf>,
    message: String,
}

impl fmt::Display for CompileError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for CompileError {}

pub fn stage(file: &Path) -> Option<ShaderKind> {
    match file.extension()?.to_str()? {
        "vert" => Some(ShaderKind::Vertex),
        "frag" => Some(ShaderKind::Fragment),
        "comp" => Some(ShaderKind::Compute),
        _ => None,
    }
}

/// A stage or an include, and not the hidden file that an editor keeps beside one.
pub fn is_source(file: &Path) -> bool {
    let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !is_hidden && (stage(file).is_some() || file.extension().is_some_and(|it| it == "glsl"))
}

pub fn read(file: &Path) -> Result<String> {
    let cannot_read = || format!("cannot read {}", file.display());
    let metadata = file.metadata().with_context(cannot_read)?;
    ensure!(
        metadata.is_file() && metadata.len() <= MAX_FILE_BYTES,
        "{} is not a GLSL file of at most 1 MiB",
        file.display()
    );
    let bytes = std::fs::read(file).with_context(cannot_read)?;
    ensure!(!bytes.contains(&0), "{} is not UTF-8 text; save it as UTF-8", file.display());
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

/// The file that `#include "name"` in `file` means.
pub fn beside(file: &Path, name: &str) -> PathBuf {
    let mut path: PathBuf = file.with_file_name("").components().collect();
    for part in Path::new(name).components() {
        // The built-in shaders are on no disk, so `..` is resolved here. Behind a link only the
        // system knows where it leads.
        if part == Component::ParentDir && path.file_name().is_some() && !path.is_symlink() {
            path.pop();
        } else {
            path.push(part);
        }
    }
    path
}

/// Compiles for Vulkan 1.1. `root` is the shaders' folder.
pub fn compile(
    root: &Path,
    name: &str,
    variant: &Variant,
    read: &dyn Fn(&Path) -> Result<String>,
) -> Result<CompilationArtifact> {
    // The compiler puts each file's name into a string in the source, which could not hold a quote
    // or a line break. So it gets a harmless spelling, and this leads back to the file.
    let files: RefCell<HashMap<String, PathBuf>> = RefCell::default();
    let spelling = |file: &Path| {
        let name = file.to_string_lossy().replace(|c: char| c == '"' || c.is_control(), "?");
        files.borrow_mut().insert(name.clone(), file.to_owned());
        name
    };

    let mut options = shaderc::CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
    variant.macros.iter().for_each(|(name, value)| options.add_macro_definition(name, Some(value)));
    variant.plug_in.iter().for_each(|_| options.add_macro_definition("HAS_PLUG_IN", None));
    options.set_include_callback(|name, kind, including, depth| {
        if depth > MAX_INCLUDE_DEPTH {
            return Err("the includes run in a circle".to_owned());
        }
        let file = match (&variant.plug_in, kind, name) {
            (Some(PlugIn::Own(name)), IncludeType::Standard, "plug_in") => root.join(name),
            (Some(PlugIn::Users(file)), IncludeType::Standard, "plug_in") => file.clone(),
            _ => beside(&files.borrow()[including], name),
        };
        let content = read(&file).map_err(|error| format!("{error:#}"))?;
        Ok(ResolvedInclude { resolved_name: spelling(&file), content })
    });

    let shader = &root.join(name);
    let kind = stage(shader).context("a shader's name ends in .vert, .frag or .comp")?;
    let (source, name) = (read(shader)?, spelling(shader));
    COMPILER.compile_into_spirv(&source, kind, &name, "main", Some(&options)).map_err(|error| {
        let shaderc::Error::CompilationError(_, log) = error else { return error.into() };
        let message = log.lines().find(|line| line.contains("error")).unwrap_or(log.trim());
        let is_named = |(name, _): &(String, PathBuf)| message.starts_with(&format!("{name}:"));
        let file = files.take().into_iter().find(is_named).map(|(_, file)| file);
        CompileError { file, message: message.to_owned() }.into()
    })
}
