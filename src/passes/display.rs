//! The views that show the reconstruction itself: normals, positions, depth and error.

use anyhow::Result;
use glam::{DVec3, Vec3, Vec4};

use super::view::{Frame, ViewContext, ViewDesc, ViewDraw, ViewPass};
use crate::analysis::HEAT_SCALE;
use crate::gpu::shader_block;

/// As in `display/position.frag`.
const CELLS_PER_BLOCK: f64 = 10.0;

shader_block! {
    /// For `display/position.frag`.
    pub struct GridOrigin {
        pub eye_in_grid: Vec3,
        pub cell_size: f32,
    }

    /// For `display/depth.frag`.
    pub struct DepthRange {
        pub nearest: f32,
        pub farthest: f32,
    }

    /// For `display/heat.glsl`.
    pub struct HeatScale {
        pub stops: [Vec4; HEAT_SCALE.len()],
    }
}

pub fn normal(context: &ViewContext) -> Result<ViewPass> {
    let draw = ViewDraw::new(context, ViewDesc::new("normal view", "display/normal.frag"))?;
    Ok(ViewPass::new([draw], |_, _, _| {}))
}

pub fn position(context: &ViewContext) -> Result<ViewPass> {
    ViewPass::fullscreen(context, ViewDesc::new("position view", "display/position.frag"), grid)
}

pub fn depth(context: &ViewContext) -> Result<ViewPass> {
    ViewPass::fullscreen(context, ViewDesc::new("depth view", "display/depth.frag"), depth_range)
}

pub fn error(context: &ViewContext, fragment: &str) -> Result<ViewPass> {
    let stops = HEAT_SCALE
        .map(|(degrees, color)| (Vec3::from(color.map(f32::from)) / 255.0).extend(degrees));
    let desc = ViewDesc { set_2: context.truth, ..ViewDesc::new("error view", fragment) };
    ViewPass::fullscreen(context, desc, move |_| HeatScale { stops })
}

/// The cell is a power of ten that depends on the scene alone, so the grid stays put.
fn grid(frame: &Frame) -> GridOrigin {
    let cell_size = 10_f64.powf((frame.bounds.half_diagonal() / 20.0).log10().round());
    let eye_in_grid = (frame.camera.eye / cell_size).rem_euclid(DVec3::splat(CELLS_PER_BLOCK));
    GridOrigin { eye_in_grid: eye_in_grid.as_vec3(), cell_size: cell_size as f32 }
}

fn depth_range(frame: &Frame) -> DepthRange {
    let plane = frame.camera.rays(frame.canvas).eye_depth_plane;
    let middle = plane.dot((frame.bounds.centre() - frame.camera.eye).extend(1.0));
    let reach = plane.truncate().abs().dot(frame.bounds.max - frame.bounds.min) / 2.0;
    let reach = reach.max(0.01 * frame.bounds.half_diagonal());
    let farthest = (middle + reach).max(reach);
    // From inside the scene, its bounds say nothing of the nearest surface.
    let nearest = (farthest - 2.0 * reach).max(farthest / 50.0);
    DepthRange { nearest: nearest as f32, farthest: farthest as f32 }
}
