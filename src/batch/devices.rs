//! `unproject devices`: the GPUs, and what each can do of what matters here.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use clap::ValueEnum;

use crate::console;
use crate::gpu::{Adapter, DeviceOptions, Instance, ValidationLog};
use crate::settings::DepthFormat;

#[derive(clap::Args)]
#[command(mut_args = super::without(&["shaders"]))]
pub struct Args {
    #[command(flatten)]
    device: DeviceOptions,
}

pub fn run(args: &Args, log: &Arc<ValidationLog>) -> Result<()> {
    let instance = Instance::new(args.device.validation.unwrap_or_default(), log, &[])?;
    let adapters = Adapter::all(&instance)?;
    let chosen = Adapter::choose(adapters.clone(), args.device.gpu.as_deref())?.index;
    for adapter in &adapters {
        let version = adapter.properties.api_version;
        let formats = DepthFormat::value_variants()
            .iter()
            .filter(|it| adapter.depth_format(it.bits()).is_ok());
        let formats: Vec<String> = formats.map(DepthFormat::to_string).collect();
        console::print(&format!(
            "{}: {} ({}{}); {}; Vulkan {}.{}; depth {}; {}; subgroups of {}; sides up to {}{}",
            adapter.index,
            adapter.name,
            adapter.kind().1,
            if adapter.index == chosen { ", chosen" } else { "" },
            adapter.driver,
            vk::api_version_major(version),
            vk::api_version_minor(version),
            formats.join(" "),
            match (adapter.has_local_read, adapter.is_local_read_held_back) {
                (true, _) => "local read",
                (_, true) => "no local read under this validation layer",
                _ => "no local read",
            },
            adapter.subgroup.subgroup_size,
            adapter.max_side(),
            adapter.timing_caveat().map_or(String::new(), |caveat| format!("; {caveat}")),
        ))?;
    }
    Ok(())
}
