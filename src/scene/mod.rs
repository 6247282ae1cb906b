//! Triangles and where they stand: plain data, with no Vulkan and no window.

mod anchor;
pub(crate) mod builtin;
mod gltf;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DVec3, Vec3};

pub(crate) use anchor::EffectAnchor;

/// A built-in scene or a glTF model.
#[derive(Debug)]
pub struct Scene {
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) masks: Vec<AlphaMask>,
    /// Holds every placed triangle.
    pub(crate) bounds: Bounds,
    /// Where a built-in scene is best seen from. Without one, the camera frames the bounds.
    pub(crate) home: Option<Viewpoint>,
    /// A built-in scene has its own. A model's follows from its bounds.
    pub(crate) anchor: EffectAnchor,
    /// The file's own cameras, in its order.
    pub(crate) cameras: Vec<SceneCamera>,
    /// The model's textures, read or not, which no output may replace.
    pub(crate) files: Vec<PathBuf>,
    /// What was left out, for the user to read.
    pub(crate) notes: Vec<String>,
}

/// Indexed triangles, drawn once for each instance.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    pub positions: Vec<Vec3>,
    /// Three to a triangle, each less than `positions.len()`.
    pub indices: Vec<u32>,
    pub cutout: Option<Cutout>,
    /// `world_from_mesh`, in f64 so that a scene far from the origin keeps its shape.
    pub instances: Vec<DAffine3>,
}

/// A fragment is dropped where the mask's alpha times the vertex alpha is below `cutoff`.
#[derive(Clone, Debug)]
pub(crate) struct Cutout {
    /// For each position: u, v and the vertex alpha.
    pub uv_alpha: Vec<Vec3>,
    /// An index into [`Scene::masks`].
    pub mask: usize,
    pub cutoff: f32,
}

/// The alpha channel of a texture, with its sampler.
#[derive(Clone, Debug)]
pub(crate) struct AlphaMask {
    pub size: [u32; 2],
    pub alpha: Vec<u8>,
    pub wrap: [Wrap; 2],
    pub nearest: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewpoint {
    pub eye: DVec3,
    pub target: DVec3,
}

/// A camera that a glTF file places in its scene.
#[derive(Clone, Debug)]
pub(crate) struct SceneCamera {
    /// Its own and its node's, as far as they have one.
    pub names: Vec<String>,
    /// Or why it cannot be used. It keeps its index then, and the geometry is still worth seeing.
    pub view: Result<SceneView, String>,
}

#[derive(Clone, Debug)]
pub(crate) struct SceneView {
    pub eye: DVec3,
    pub forward: DVec3,
    pub up: DVec3,
    pub lens: SceneLens,
    pub near: f64,
    /// Infinite where the file gives none.
    pub far: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SceneLens {
    Perspective { fov_degrees: f64 },
    Orthographic { height: f64 },
}

/// An axis-aligned box in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        points.into_iter().fold(empty, |bounds, point| Self {
            min: bounds.min.min(point),
            max: bounds.max.max(point),
        })
    }

    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub fn half_diagonal(&self) -> f64 {
        self.min.distance(self.max) / 2.0
    }
}

impl Scene {
    /// A built-in scene by its name, such as `courtyard`, or a `.gltf` or `.glb` file.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, is past a limit or has no triangles.
    pub fn open(name: impl AsRef<Path>) -> Result<Self> {
        Self::load(name.as_ref(), &|_| {})
    }

    /// [`Self::open`], with `progress` hearing a share of the work that rises from 0 to 1.
    pub(crate) fn load(name: &Path, progress: &dyn Fn(f64)) -> Result<Self> {
        if let Some(scene) = builtin::build(&name.to_string_lossy().to_lowercase()) {
            return Ok(scene);
        }
        ensure!(
            name.extension().is_some() || name.exists(),
            "there is no scene {}; give a .gltf or .glb file, or one of {}",
            name.display(),
            builtin::NAMES.join(", ")
        );
        gltf::load(name, progress).with_context(|| format!("cannot load {}", name.display()))
    }

    pub(crate) fn from_meshes(meshes: Vec<Mesh>) -> Self {
        let bounds = Bounds::around(meshes.iter().flat_map(|mesh| {
            mesh.instances.iter().flat_map(|placed| {
                mesh.positions.iter().map(|position| placed.transform_point3(position.as_dvec3()))
            })
        }));
        Self {
            meshes,
            masks: vec![],
            bounds,
            home: None,
            anchor: EffectAnchor::around(bounds),
            cameras: vec![],
            files: vec![],
            notes: vec![],
        }
    }

    /// The corners of every triangle, in world space.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.meshes.iter().flat_map(|mesh| {
            mesh.instances.iter().flat_map(|placed| {
                mesh.indices.as_chunks::<3>().0.iter().map(|corners| {
                    corners.map(|i| placed.transform_point3(mesh.positions[i as usize].as_dvec3()))
                })
            })
        })
    }
}
