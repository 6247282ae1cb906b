//! Parses the command line, runs the command, and turns its result into an exit status.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use clap::error::{ContextKind, ErrorKind};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::batch::{accuracy, bench, convert, devices, pitfalls, render};
use crate::console;
use crate::error::WrongCall;
use crate::gpu::{self, ValidationLog};
use crate::viewer;

const EXAMPLES: &str = "\
Examples:
  unproject                                      the window, on the courtyard
  unproject model.glb --show lit --path compute  your model, lit from its depth alone
  unproject render -o frame.exr                  positions and normals as numbers
  unproject render --normals quad --compare refined --show error -o both.png
  unproject accuracy model.glb                   every estimator against ground truth
  unproject bench --size 3840x2160               and what each costs
  unproject convert depth.exr --fov 60 --near 0.1 --far inf --depth reversed -o normals.png

Exit status: 0; 2 for a wrong call; 1 for any other failure, a validation error among them.";

/// World positions and normals from a depth attachment. With no command, it opens the window.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: viewer::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Write one frame to a .png or an .exr, with no display
    Render(Box<render::Args>),
    /// Measure every estimator against ground truth
    Accuracy(Box<accuracy::Args>),
    /// Time every estimator on every path, and whole frames
    Bench(Box<bench::Args>),
    /// Make positions and normals from a depth image of your own
    Convert(Box<convert::Args>),
    /// List the GPUs
    Devices(devices::Args),
    /// List the classic mistakes that --pitfall shows
    Pitfalls,
}

/// The binary's `main`. It is no part of the library's API.
pub fn run_command_line() -> ExitCode {
    let result = match Cli::command().try_get_matches() {
        Ok(matches) => run(&matches),
        Err(error) if error.use_stderr() => {
            Err(misplaced_option(&error).map_or_else(|| (&error).into(), WrongCall).into())
        }
        Err(help) => console::print(help.to_string().trim_end()),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    console::note(&format!("unproject: {}", gpu::describe(&error)));
    ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
}

fn run(matches: &ArgMatches) -> Result<()> {
    let cli = Cli::from_arg_matches(matches)?;
    // What was typed, where that says more than the parsed values do.
    let typed = matches.subcommand().map_or(matches, |(_, typed)| typed);
    let log: Arc<ValidationLog> = Arc::default();
    match cli.command {
        None => viewer::run(&cli.window, &log),
        Some(Command::Render(args)) => render::run(&args, typed, &log),
        Some(Command::Accuracy(args)) => accuracy::run(&args, typed, &log),
        Some(Command::Bench(args)) => bench::run(&args, typed, &log),
        Some(Command::Convert(args)) => convert::run(&args, typed, &log),
        Some(Command::Devices(args)) => devices::run(&args, &log),
        Some(Command::Pitfalls) => pitfalls::run(),
    }?;
    // The instance is gone by now, so leaks have been reported too.
    log.check()
}

/// For a call such as `unproject model.glb -o picture.png`, which lacks its command.
fn misplaced_option(error: &clap::Error) -> Option<String> {
    let is_unknown = error.kind() == ErrorKind::UnknownArgument;
    let flag = error.get(ContextKind::InvalidArg).filter(|_| is_unknown)?.to_string();
    let is_it = |arg: &clap::Arg| {
        let spellings = [
            arg.get_long().map(|it| format!("--{it}")),
            arg.get_short().map(|it| format!("-{it}")),
        ];
        !arg.is_hide_set() && spellings.contains(&Some(flag.clone()))
    };
    let cli = Cli::command();
    let takers = cli.get_subcommands().filter(|command| command.get_arguments().any(is_it));
    let names: Vec<&str> = takers.map(clap::Command::get_name).collect();
    let first = names.first()?;
    let names = names.join(", ");
    Some(format!("{flag} is an option of {names}; start with the command: `unproject {first} ...`"))
}
