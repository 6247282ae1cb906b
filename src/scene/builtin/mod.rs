//! The scenes that need no file. Lengths are metres, and +Y is up.
//!
//! No two visible faces share a plane and overlap, for they would fight in depth, and large
//! surfaces are cut into small triangles, for a rasteriser loses precision on what it clips.

mod architecture;
mod basin;
mod courtyard;
mod shapes;
mod stress;

use glam::DVec3;

use super::{EffectAnchor, Mesh, Scene, Viewpoint};

/// The first is the default.
pub(crate) const NAMES: [&str; 7] =
    ["courtyard", "thin", "creases", "curves", "vista", "dense", "faraway"];

pub(crate) fn build(name: &str) -> Option<Scene> {
    Some(match name {
        "courtyard" => courtyard::build(),
        "thin" => stress::thin(),
        "creases" => stress::creases(),
        "curves" => stress::curves(),
        "vista" => stress::vista(),
        "dense" => stress::dense(),
        "faraway" => moved(courtyard::build(), DVec3::splat(100_000.0)),
        _ => return None,
    })
}

/// `eye` and `target` compose a 16:9 picture at 50 degrees.
fn seen_from(eye: [f64; 3], target: [f64; 3], meshes: Vec<Mesh>) -> Scene {
    let home = Viewpoint { eye: DVec3::from(eye), target: DVec3::from(target) };
    let anchor = EffectAnchor { centre: DVec3::Y * 0.4, metre: 1.0, width: 16.0, overlook: None };
    Scene { home: Some(home), anchor, ..Scene::from_meshes(meshes) }
}

fn moved(mut scene: Scene, by: DVec3) -> Scene {
    let instances = scene.meshes.iter_mut().flat_map(|mesh| &mut mesh.instances);
    instances.for_each(|placed| placed.translation += by);
    let follow = |view: Viewpoint| Viewpoint { eye: view.eye + by, target: view.target + by };
    let mut anchor = scene.anchor;
    anchor.centre += by;
    anchor.overlook = anchor.overlook.map(follow);
    Scene { home: scene.home.map(follow), anchor, ..Scene::from_meshes(scene.meshes) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn triangle_count(scene: &Scene) -> usize {
        scene.meshes.iter().map(|mesh| mesh.indices.len() / 3 * mesh.instances.len()).sum()
    }

    #[test]
    fn every_mesh_is_placed_and_has_only_real_triangles() {
        for name in NAMES {
            for mesh in build(name).unwrap().meshes {
                assert!(!mesh.instances.is_empty() && !mesh.indices.is_empty(), "{name}");
                for corners in mesh.indices.as_chunks::<3>().0 {
                    let [a, b, c] = corners.map(|i| mesh.positions[i as usize].as_dvec3());
                    assert!((b - a).cross(c - a).length() > 0.0, "{name}: {a} {b} {c}");
                }
            }
        }
    }

    #[test]
    fn the_default_is_light_and_the_benchmark_is_heavy() {
        assert!(triangle_count(&build("courtyard").unwrap()) < 100_000);
        assert!((3_000_000..4_000_000).contains(&triangle_count(&build("dense").unwrap())));
    }
}
