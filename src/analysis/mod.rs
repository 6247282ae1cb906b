//! A reconstruction as numbers, and statistics of its error and time, as tables and plots. No Vulkan.

mod classes;
mod errors;
pub mod faults;
mod heat;
pub mod plot;
mod statistics;
mod surfaces;
pub mod table;

pub use errors::{Angles, Errors, Reference};
pub use heat::{HEAT_SCALE, heat_color};
pub use statistics::Sorted;
pub use surfaces::{Surface, Surfaces};
