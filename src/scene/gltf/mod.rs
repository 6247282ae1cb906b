//! Reads a `.gltf` or `.glb` file into a [`Scene`].
//!
//! `container` parses the JSON, `nodes` places the nodes, `plan` lists what they draw and holds it to
//! the `limits`, and only then does `assemble` read any geometry.

mod accessors;
mod assemble;
mod buffers;
mod bytes;
mod cameras;
mod container;
mod cutout;
mod draco;
mod extent;
mod json;
mod limits;
mod masks;
mod meshopt;
mod nodes;
mod plan;
mod pool;
mod schema;
mod skin;
mod triangles;
mod vertices;

use std::cell::Cell;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use self::buffers::Buffers;
use self::nodes::Hierarchy;
use self::plan::Plan;
use super::{EffectAnchor, Scene};

const SUPPORTED_EXTENSIONS: [&str; 6] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
];

/// An extension is named `VENDOR_subject_detail`. One about these subjects moves no triangle.
const HARMLESS_SUBJECTS: [&str; 18] = [
    "animation",
    "audio",
    "collision",
    "environment",
    "image",
    "interactivity",
    "light",
    "lights",
    "material",
    "materials",
    "metadata",
    "packing",
    "physics",
    "technique",
    "techniques",
    "texture",
    "textures",
    "xmp",
];
const GEOMETRY_SUBJECTS: [&str; 4] = ["geometry", "mesh", "primitive", "vertex"];

/// `progress` is called with a share of the work that rises from 0 to 1.
pub(crate) fn load(path: &Path, progress: &dyn Fn(f64)) -> Result<Scene> {
    progress(0.0);
    let (document, binary_chunk) = container::open(path)?;
    if let Some(name) = document.extensions_required.iter().find(|name| !can_draw_with(name)) {
        bail!("it requires the extension {name:?}, which is not supported; export it without");
    }
    let mut notes = Vec::new();
    let hierarchy = Hierarchy::new(&document, &mut notes)?;
    let plan = Plan::new(&document, &hierarchy)?;

    let (done, total) = (Cell::new(0), plan.vertices + 3 * plan.triangles + 1);
    let advance = |elements: usize| {
        done.set(total.min(done.get() + elements));
        progress(done.get() as f64 / total as f64);
    };
    let folder = path.parent().unwrap_or(path);
    let mut buffers = Buffers::new(&document, folder, binary_chunk, &advance);
    let (meshes, masks) = assemble::meshes(&mut buffers, &hierarchy, &plan)?;

    if meshes.is_empty() {
        ensure!(plan.points_and_lines == 0, "it has no triangles, only points or lines");
        ensure!(
            plan.triangles == 0,
            "it has no triangles to draw: all are degenerate or masked out"
        );
        bail!("it has no triangles in its scene");
    }
    if plan.points_and_lines > 0 {
        notes.push(format!("points and lines are skipped (primitives: {})", plan.points_and_lines));
    }
    let cameras = cameras::read(&document, &hierarchy);
    let bounds = extent::bounds(&meshes)?;
    let anchor = EffectAnchor::around(bounds);
    let files = masks::image_files(&document, folder);
    progress(1.0);
    Ok(Scene { meshes, masks, bounds, home: None, anchor, cameras, files, notes })
}

fn can_draw_with(extension: &str) -> bool {
    let is_about = |subjects: &[&str]| extension.split('_').any(|word| subjects.contains(&word));
    SUPPORTED_EXTENSIONS.contains(&extension)
        || (is_about(&HARMLESS_SUBJECTS) && !is_about(&GEOMETRY_SUBJECTS))
}
