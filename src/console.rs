//! Results go to standard output, and everything else to standard error. Either may be closed.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A reader that has left, such as `head`, is no failure.
pub fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", one_line(text));
}

/// A name from a file cannot start a new line or steer the terminal, and fits into an SVG.
pub fn one_line(text: &str) -> String {
    // The last two are no characters at all, and XML cannot hold them.
    let is_unfit = |c: char| c.is_control() || "\u{2028}\u{2029}\u{fffe}\u{ffff}".contains(c);
    let shown = |c: char| if is_unfit(c) { c.escape_debug().to_string() } else { c.to_string() };
    text.chars().map(shown).collect()
}

/// A bar on a terminal, once the work has taken half a second. It clears itself when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    const STEPS: u64 = 1000;
    const PATIENCE: Duration = Duration::from_millis(500);

    pub fn new(what: &'static str) -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% in {elapsed}");
        let bar = ProgressBar::with_draw_target(Some(Self::STEPS), ProgressDrawTarget::hidden());
        let bar = bar.with_style(style.expect("the template is valid")).with_message(what);
        // By the clock, since one step, such as parsing a large file, can take seconds.
        let unless_done = bar.downgrade();
        let show = move || {
            thread::sleep(Self::PATIENCE);
            if let Some(bar) = unless_done.upgrade() {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Self::PATIENCE);
            }
        };
        if io::stderr().is_terminal() {
            thread::spawn(show);
        }
        Self(bar)
    }

    /// `share` runs from 0 to 1.
    pub fn set(&self, share: f64) {
        self.0.set_position((share * Self::STEPS as f64) as u64);
    }
}
