//! Which estimators `accuracy` and `bench` run.

use clap::{Arg, ArgAction, ArgMatches};

use crate::camera::Camera;
use crate::gpu::Adapter;
use crate::renderer::RendererConfig;
use crate::settings::{Estimator, Normals, Settings};

/// `--normals`, as these two commands take it.
pub fn repeatable(normals: Arg) -> Arg {
    normals.action(ArgAction::Append).help(
        "May be repeated. Names narrow the run to those estimators, and files of your own join them \
         [default: all]",
    )
}

pub struct Estimators {
    /// The user's files come first, so that a compile error does not wait for the others.
    pub all: Vec<Normals>,
    named: Vec<Normals>,
}

impl Estimators {
    pub fn new(typed: &ArgMatches) -> Self {
        let mut named: Vec<Normals> = vec![];
        for normals in typed.get_many::<Normals>("normals").into_iter().flatten() {
            named.extend((!named.contains(normals)).then(|| normals.clone()));
        }
        let mut all = named.clone();
        all.sort_by_key(|normals| normals.file().is_none());
        if named.iter().all(|normals| normals.file().is_some()) {
            all.extend(Estimator::ALL.iter().copied().map(Normals::BuiltIn));
        }
        Self { all, named }
    }

    /// Whether the estimator of `settings` was not asked for by name, and this call or this device
    /// cannot run it. `quad` is always tried, so that a call that none can serve is refused.
    pub fn leaves_out(&self, settings: &Settings, camera: &Camera, adapter: &Adapter) -> bool {
        let normals = settings.technique.normals();
        let config = RendererConfig::new(settings, camera, true);
        !self.named.contains(&normals)
            && normals != Normals::BuiltIn(Estimator::Quad)
            && config.and_then(|config| config.formats(adapter)).is_err()
    }
}
