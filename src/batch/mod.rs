//! The commands that need no display.

pub mod accuracy;
pub mod bench;
pub mod convert;
pub mod devices;
mod estimators;
mod file_renderer;
pub mod pitfalls;
pub mod render;
mod unused;

use clap::Arg;
use clap::builder::UnknownArgumentValueParser;

/// Takes `flags` out of a shared group of options: they are unknown to the command and to its help.
fn without(flags: &[&str]) -> impl Fn(Arg) -> Arg {
    move |arg| match flags.contains(&arg.get_id().as_str()) {
        true => arg.hide(true).value_parser(UnknownArgumentValueParser::suggest("leave it out")),
        false => arg,
    }
}
