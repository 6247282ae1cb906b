//! The cameras that a file places in its scene.

use anyhow::{Context, Result, ensure};
use glam::DAffine3;

use super::json::Whole;
use super::nodes::Hierarchy;
use super::schema::{Camera, Document, Node};
use crate::scene::{SceneCamera, SceneLens, SceneView};

pub fn read(document: &Document, hierarchy: &Hierarchy) -> Vec<SceneCamera> {
    // Hiding a node hides its mesh. Its camera can still be looked through.
    let place = |node: usize| hierarchy.shown[node].first().unwrap_or(&hierarchy.rest_pose[node]);
    let nodes = document.nodes.iter().enumerate().filter(|(at, _)| hierarchy.is_in_scene[*at]);
    let mut placed: Vec<(Whole, &Node, &DAffine3)> =
        nodes.filter_map(|(at, node)| Some((node.camera?, node, place(at)))).collect();
    placed.sort_by_key(|&(index, ..)| index);
    let camera = |(index, node, place): (Whole, &Node, &DAffine3)| {
        let camera = document.cameras.at(index);
        let names = camera.iter().flat_map(|it| &it.name).chain(&node.name).cloned().collect();
        let view = camera.and_then(|camera| view(camera, place)).map_err(|it| it.to_string());
        SceneCamera { names, view }
    };
    placed.into_iter().map(camera).collect()
}

fn view(camera: &Camera, world_from_view: &DAffine3) -> Result<SceneView> {
    let given =
        camera.perspective.as_ref().or(camera.orthographic.as_ref()).context("it has no lens")?;
    let (near, far) = (given.znear, given.zfar.unwrap_or(f64::INFINITY));
    let lens = if camera.perspective.is_some() {
        let fov_degrees = given.yfov.to_degrees();
        ensure!(fov_degrees > 0.0 && fov_degrees < 180.0, "its angle is {fov_degrees} degrees");
        ensure!(near > 0.0, "its near plane is not in front of it");
        SceneLens::Perspective { fov_degrees }
    } else {
        ensure!(given.ymag != 0.0, "its height is 0");
        SceneLens::Orthographic { height: 2.0 * given.ymag.abs() }
    };
    ensure!(near < far, "its near plane is beyond its far plane");

    // glTF leaves a node's scale out of the view matrix.
    let axes = world_from_view.matrix3;
    let eye = world_from_view.translation;
    let directions = (-axes.z_axis).try_normalize().and_then(|forward| {
        Some((forward, axes.y_axis.reject_from_normalized(forward).try_normalize()?))
    });
    let (forward, up) =
        directions.filter(|_| eye.is_finite()).context("its transform is degenerate")?;
    Ok(SceneView { eye, forward, up, lens, near, far })
}
