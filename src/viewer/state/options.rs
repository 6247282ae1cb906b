//! The options that follow a file's name, on the command line and in the panel.

use std::path::Path;

use anyhow::{Context, Result};
use clap::{Args, Command, FromArgMatches};

use crate::depth_file;
use crate::error::{WrongCall, require};
use crate::settings::{DepthImageOptions, Settings};

#[derive(Args, Clone, Debug, Default, PartialEq)]
pub struct InputOptions {
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub depth_image: DepthImageOptions,
}

impl InputOptions {
    /// `line` is split as a POSIX shell would split it.
    pub fn parse(line: &str) -> Result<Self> {
        let words = shlex::split(line).context("a quote is not closed")?;
        let command = Command::new("").no_binary_name(true).disable_help_flag(true);
        let matches = Self::augment_args(command).try_get_matches_from(words);
        Ok(matches.and_then(|it| Self::from_arg_matches(&it)).map_err(|it| WrongCall::from(&it))?)
    }

    /// Those for a depth image, if the name says that it is one.
    pub fn image(&self, name: &Path) -> Result<Option<&DepthImageOptions>> {
        let image = depth_file::has_extension(name).then_some(&self.depth_image);
        require!(
            image.is_some() || self.depth_image == DepthImageOptions::default(),
            "{} is no depth image; leave out the options for one",
            name.display()
        );
        Ok(image)
    }
}
