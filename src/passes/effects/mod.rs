//! What the reconstruction is for. Each effect is a small pass, which shares only `daylight`,
//! `balls`, `overhead` and `decal` with the others.

mod balls;
mod daylight;
mod decal;
mod fake_perspective;
mod lit;
mod outline;
mod overhead;
mod projector;
mod ripples;
mod simulation;
mod water;
mod waves;
mod xray;

use anyhow::Result;

pub use daylight::{Daylight, Sun};
pub use decal::upload as decal;
pub use fake_perspective::fake_perspective;
pub use lit::lit;
pub use outline::outline;
pub use projector::projector;
pub use ripples::{MAX_SECONDS as MAX_RIPPLE_SECONDS, replay_times, ripples};
pub use water::water;
pub use xray::{glass, xray};

use super::view::{ViewContext, ViewDesc, ViewDraw, ViewPass};

/// An effect that is nothing but `effects/NAME.frag`.
pub fn from_shader(
    context: &ViewContext,
    name: &'static str,
    daylight: Option<Daylight>,
) -> Result<ViewPass> {
    let fragment = format!("effects/{}.frag", name.replace('-', "_"));
    let draw = match &daylight {
        Some(daylight) => daylight.draw(context, ViewDesc::new(name, &fragment))?,
        None => ViewDraw::new(context, ViewDesc::new(name, &fragment))?,
    };
    Ok(ViewPass::new([draw], move |commands, frame, _| {
        if let Some(daylight) = &daylight {
            daylight.update(commands, frame, frame.options.scaled(frame.anchor));
        }
    }))
}
