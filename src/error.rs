//! The one kind of error that callers tell apart.

use std::fmt;

/// The call itself is wrong, whatever the machine and the files: the exit status is 2.
#[derive(Debug)]
pub struct WrongCall(pub String);

impl fmt::Display for WrongCall {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}

/// clap's message and its tip on one line, without the usage.
impl From<&clap::Error> for WrongCall {
    fn from(error: &clap::Error) -> Self {
        let rendered = error.render().to_string();
        let lines = rendered.trim_start_matches("error: ").lines().map(str::trim);
        let said = lines.take_while(|it| !it.starts_with("Usage:") && !it.starts_with("For more"));
        let said: Vec<&str> = said.filter(|line| !line.is_empty()).collect();
        Self(format!("{} (see --help)", said.join(" ").replace(" tip: ", "; ")))
    }
}

/// Like `anyhow::ensure!`, for a [`WrongCall`].
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        anyhow::ensure!($condition, $crate::error::WrongCall(format!($($message)+)))
    };
}
pub(crate) use require;
