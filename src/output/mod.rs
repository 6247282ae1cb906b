//! The files that we write: `.png` with its captions and `.exr`, each replaced safely.

pub mod caption;
pub mod exr_file;
mod file;
mod format;
mod interrupts;

pub use file::{Output, png};
pub use format::Format;
