//! Options that were typed and change nothing. They get a warning and no refusal, since a script may
//! pass the same options to every call.

use clap::parser::ValueSource;
use clap::{ArgMatches, ValueEnum};

use crate::console;
use crate::renderer::Panes;
use crate::settings::{Normals, View};

/// `why_unused` is given each typed flag, without its dashes.
pub fn warn(typed: &ArgMatches, why_unused: impl Fn(&str) -> Option<String>) {
    let is_typed = |id: &&str| typed.value_source(id) == Some(ValueSource::CommandLine);
    for id in typed.ids().map(clap::Id::as_str).filter(is_typed) {
        let flag = id.replace('_', "-");
        if let Some(reason) = why_unused(&flag) {
            console::note(&format!("warning: --{flag} is ignored: {reason}"));
        }
    }
}

/// For `render` and `convert`.
pub fn in_frame(flag: &str, panes: &Panes, is_exr: bool) -> Option<String> {
    let settings = &panes.resolved;
    let takers = View::value_variants().iter().filter(|view| view.takes(flag));
    let takers: Vec<String> = takers.map(View::to_string).collect();
    let is_all_truth = panes.configs().all(|config| config.normals == Normals::Truth);
    let reason = match flag {
        _ if !takers.is_empty() && is_exr => "an .exr holds the reconstruction, and no view",
        _ if !takers.is_empty() && !settings.show().takes(flag) => {
            return Some(format!("it is for --show {}", takers.join(" or ")));
        }
        "show" if is_exr && settings.show() != View::Normal => {
            "an .exr holds the reconstruction, and no view; it can only move the default camera"
        }
        "smooth" if !is_exr && WITHOUT_NORMALS.contains(&settings.show()) => {
            "this view shows no normals"
        }
        "split" if panes.sides.len() == 1 => "it is for --compare or --pitfall",
        "kernel" if !panes.configs().any(|it| it.normals.has_tuned_kernel(it.path)) => ONE_KERNEL,
        "ndc" if settings.camera.projection.is_none() => "it is for --projection",
        "position" if is_all_truth => "ground truth has positions of its own",
        _ => return None,
    };
    Some(reason.to_owned())
}

const WITHOUT_NORMALS: [View; 3] = [View::Depth, View::PositionError, View::FakePerspective];
pub const ONE_KERNEL: &str = "it is for the estimators that have a tuned kernel, on --path compute";
