//! Which pass draws each view.

use anyhow::Result;

use super::shadow::daylight;
use super::{DepthSource, RendererConfig};
use crate::passes::display;
use crate::passes::effects::{self, Decal, Sun};
use crate::passes::view::{ViewContext, ViewPass};
use crate::settings::View;

/// A view that is only a shader needs no line here.
pub fn pass(
    context: &ViewContext,
    config: &RendererConfig,
    source: &DepthSource,
) -> Result<ViewPass> {
    let evening = || daylight(context, source, Sun::evening(config.sun), &config.normals);
    let afternoon = || daylight(context, source, Sun::afternoon(config.sun), &config.normals);
    let decal = || Decal::open(config.texture.as_deref());
    #[allow(unreachable_patterns)]
    match config.show {
        View::Normal => display::normal(context),
        View::Position => display::position(context),
        View::Depth => display::depth(context),
        View::Error => display::error(context, "display/error.frag"),
        View::PositionError => display::error(context, "display/position_error.frag"),
        View::Lit => effects::lit(context, evening()?),
        View::Xray => effects::xray(context, afternoon()?),
        View::Water => effects::water(context, afternoon()?),
        View::Ripples => effects::ripples(context, afternoon()?),
        View::Projector => effects::projector(context, afternoon()?, &decal()?),
        View::FakePerspective => effects::fake_perspective(context, &decal()?),
        view => {
            let daylight = view.takes("sun").then(afternoon).transpose()?;
            effects::from_shader(context, view.row().name, daylight)
        }
    }
}
