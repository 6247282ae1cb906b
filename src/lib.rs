//! World positions and normals from a depth attachment, measured against ground truth.
//!
//! This is a study sample, so its source is the product: start at `sample/` in the repository. This
//! library is the part that measures, for a program that wants the numbers.
//!
//! ```
#![doc = include_str!("../examples/centre_pixel.rs")]
//! ```

#![warn(missing_docs)]

mod analysis;
mod batch;
mod camera;
mod cli;
mod console;
mod depth_file;
mod depth_image;
mod error;
mod geometry;
mod gpu;
mod input;
mod output;
mod passes;
#[cfg(test)]
#[path = "../tests/ports/vulkan/mod.rs"]
mod ports;
mod renderer;
mod scene;
mod settings;
mod subpass;
mod viewer;

pub use analysis::{Surface, Surfaces};
pub use camera::Camera;
#[doc(hidden)]
pub use cli::run_command_line;
/// The version of `glam` whose types this API takes and gives.
pub use glam;
pub use renderer::Headless;
pub use scene::Scene;
pub use settings::Estimator;
