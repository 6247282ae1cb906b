//! What a pixel under the pointer means for the effects: the x-ray glass, and a drop into the water.

use glam::{DVec2, Vec3Swizzles};

use super::{ViewerState, clock};
use crate::passes::effects::glass;
use crate::settings::{Droplet, EffectOptions, Settings};

/// After this long, nothing can be seen of a drop's ripples.
const DROP_SECONDS: f64 = 30.0;

pub fn is_on_glass(state: &ViewerState, pixel: DVec2) -> bool {
    let camera = &state.panes.right().camera;
    let (centre, radius) = glass(&state.settings.effects, camera, state.input.source.anchor());
    let (origin, step) = camera.rays(state.panes.size).through(pixel);
    let to_centre = centre - camera.eye - origin;
    let is_ahead = to_centre.length() >= radius && to_centre.dot(step) > 0.0;
    is_ahead && to_centre.reject_from(step).length() < radius
}

/// Slides the glass across the view.
pub fn move_glass(state: &ViewerState, effects: &mut EffectOptions, pixels: DVec2) {
    let (camera, anchor) = (&state.panes.right().camera, state.input.source.anchor());
    let ((centre, radius), rays) = (glass(effects, camera, anchor), camera.rays(state.panes.size));
    let seen = camera.pixel_from_eye_relative(state.panes.size).project_point3(centre - camera.eye);
    let eye_depth = rays.eye_depth_plane.dot((centre - camera.eye).extend(1.0));
    let (origin, step) = rays.through(seen.truncate() + pixels);
    // From just before the lens it goes out into the world, at the same size on the screen.
    let scale = match effects.glass.is_none() && !camera.is_orthographic() {
        true => (0.4 * camera.eye.distance(anchor.centre) / eye_depth).max(1.0),
        false => 1.0,
    };
    // If the camera has passed it, it comes back in front.
    effects.glass = Some(camera.eye + origin + step * eye_depth.abs() * scale);
    effects.glass_radius = Some(radius * scale);
}

/// Makes a ripple where `pixel` sees the water's plane, if it does.
pub fn drop_at(state: &ViewerState, Settings { effects, time, .. }: &mut Settings, pixel: DVec2) {
    let (camera, time) = (&state.panes.right().camera, clock::landing(*time));
    let (origin, step) = camera.rays(state.panes.size).through(pixel);
    let level = effects.water_level(state.input.source.anchor());
    let eye_depth = (level - camera.eye.y - origin.y) / step.y;
    effects.drops.retain(|drop| time < drop.time + DROP_SECONDS);
    if eye_depth.is_finite() && eye_depth > 0.0 {
        effects.drops.push(Droplet { place: (camera.eye + origin + step * eye_depth).xz(), time });
    }
}
