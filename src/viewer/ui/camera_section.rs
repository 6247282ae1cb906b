//! The panel's camera settings.

use egui::{DragValue, Ui};

use super::choices::row;
use super::context::UiContext;
use super::fields::{number, numbers, optional, positive};
use super::style::labelled;
use crate::scene::Scene;
use crate::settings::{CameraOptions, DEFAULT_FOV_DEGREES};

pub fn show(ui: &mut Ui, cx: &mut UiContext, scene: &Scene) {
    let (shown, radius) = (&cx.resolved().camera, scene.bounds.half_diagonal());
    if !scene.cameras.is_empty() {
        let cameras = scene.cameras.iter().take(20).enumerate();
        let cameras =
            cameras.map(|(i, it)| (Some(i.to_string()), i.to_string(), it.names.join(", ")));
        let cameras = (cameras.collect(), cx.settings.camera.camera.clone());
        row(ui, cx, "File's", cameras, |it, camera| {
            it.camera = CameraOptions { camera, depth: it.camera.depth, ..Default::default() }
        });
    }

    let mut edited = shown.clone();
    for (name, point) in [("Eye", &mut edited.eye), ("Target", &mut edited.target)] {
        labelled(ui, name, |ui| {
            numbers(ui, point.get_or_insert_default().as_mut(), radius / 500.0)
        });
    }
    if shown.projection.is_none() {
        lens(ui, &mut edited, shown.planes(scene.bounds), radius);
    }
    let shift = (&mut edited.shift, shown.shift.unwrap_or_default());
    optional(ui, "Shift", shift, |ui, it| numbers(ui, it.as_mut(), 0.002));
    if edited != *shown {
        cx.settings.camera = edited;
    }
    labelled(ui, "", |ui| {
        let other_lens = if shown.ortho.is_some() { "to perspective" } else { "to orthographic" };
        if ui.button(other_lens).clicked() {
            cx.settings.camera = with_other_lens(shown);
        }
        if ui.button("reset").clicked() {
            reset(&mut cx.settings.camera);
        }
    });
}

/// Goes back to the scene's own viewpoint and lens.
pub fn reset(camera: &mut CameraOptions) {
    *camera = CameraOptions { depth: camera.depth, ..Default::default() };
}

/// Swaps perspective and orthographic, so that what lies at the target keeps its size.
pub fn with_other_lens(camera: &CameraOptions) -> CameraOptions {
    let CameraOptions { eye, target, up, shift, depth, fov, ortho, .. } = *camera;
    let height_per_distance = 2.0 * (fov.unwrap_or(DEFAULT_FOV_DEGREES).to_radians() / 2.0).tan();
    let mut swapped = CameraOptions { eye, target, up, shift, depth, ..Default::default() };
    match ortho {
        None => swapped.ortho = Some(height_per_distance * camera.sight().length()),
        Some(height) => {
            swapped.eye =
                target.map(|it| it - camera.sight().normalize() * height / height_per_distance);
            // Otherwise a pitfall that needs an orthographic camera would bring it back.
            swapped.fov = Some(DEFAULT_FOV_DEGREES);
        }
    }
    swapped
}

fn lens(ui: &mut Ui, camera: &mut CameraOptions, (near, far): (f64, f64), radius: f64) {
    if let Some(height) = &mut camera.ortho {
        labelled(ui, "Height", |ui| positive(ui, height));
        optional(ui, "Near", (&mut camera.near, near), |ui, it| number(ui, it, radius / 500.0));
        return optional(ui, "Far", (&mut camera.far, far), positive);
    }
    let degrees = camera.fov.unwrap_or(DEFAULT_FOV_DEGREES);
    optional(ui, "Angle", (&mut camera.fov, degrees), |ui, degrees| {
        let field = DragValue::new(degrees).range(1.0..=179.0).clamp_existing_to_range(false);
        ui.add(field.speed(0.25).suffix("°"));
    });
    optional(ui, "Near", (&mut camera.near, near), positive);
    let beyond_scene = near + camera.sight().length() + 2.0 * radius;
    optional(ui, "Far", (&mut camera.far, far), |ui, far| {
        let mut is_infinite = far.is_infinite();
        if !is_infinite {
            positive(ui, far);
        }
        if ui.checkbox(&mut is_infinite, "infinite").changed() {
            *far = if is_infinite { f64::INFINITY } else { beyond_scene };
        }
    });
}
