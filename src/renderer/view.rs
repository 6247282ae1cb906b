//! Which pass draws each view.

use anyhow::Result;
use ash::vk;

use super::config::PICTURE_FORMAT;
use super::{DepthSource, RendererConfig, SceneDepth};
use crate::geometry::Geometry;
use crate::gpu::Commands;
use crate::passes::display;
use crate::passes::effects::{self, Daylight, Sun};
use crate::passes::view::{ViewContext, ViewPass};
use crate::scene::Scene;
use crate::settings::View;
use crate::subpass::Formats;

const SHADOW_MAP_SIDE: u32 = 2048;

/// A view that is only a shader needs no line here.
pub fn pass(
    context: &ViewContext,
    config: &RendererConfig,
    source: &DepthSource,
) -> Result<ViewPass> {
    let afternoon = || daylight(context, source, Sun::afternoon(config.sun));
    let decal = || effects::decal(context.gpu, config.texture.as_deref());
    match config.show {
        View::Normal => display::normal(context),
        View::Position => display::position(context),
        View::Depth => display::depth(context),
        View::Error => display::error(context, "display/error.frag"),
        View::PositionError => display::error(context, "display/position_error.frag"),
        View::Outline => effects::outline(context, source.depth_step(config.depth_format)),
        View::Lit => effects::lit(context, daylight(context, source, Sun::evening(config.sun))?),
        View::Xray => effects::xray(context, afternoon()?),
        View::Water => effects::water(context, afternoon()?),
        View::Ripples => effects::ripples(context, afternoon()?),
        View::Projector => effects::projector(context, afternoon()?, decal()?),
        View::FakePerspective => effects::fake_perspective(context, decal()?),
        view => {
            let daylight = view.takes("sun").then(afternoon).transpose()?;
            effects::from_shader(context, view.row().name, daylight)
        }
    }
}

/// Neither the sun nor the scene moves, so the shadow map is drawn once.
fn daylight(context: &ViewContext, source: &DepthSource, sun: Sun) -> Result<Daylight> {
    let ViewContext { gpu, shaders, .. } = *context;
    let geometry = match source.geometry() {
        Some(geometry) => geometry,
        // A depth image has no triangles to cast a shadow.
        None => &Geometry::upload(gpu, &Scene::from_meshes(vec![]))?,
    };
    let camera = sun.camera(source.anchor(), source.bounds())?;
    let formats = Formats {
        color: PICTURE_FORMAT,
        depth: vk::Format::D16_UNORM,
        direction: camera.depth,
        samples: vk::SampleCountFlags::TYPE_1,
    };
    let depth = SceneDepth::new(shaders, geometry, formats, [SHADOW_MAP_SIDE; 2])?;
    Commands::run_once(gpu, "shadow map", |commands| depth.record(commands, geometry, &camera))?;
    Daylight::new(sun, camera, depth.image)
}
