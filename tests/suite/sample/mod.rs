//! The standalone crate in `sample/`, and its recipes: what they are made of, and what they show.

#[cfg(target_os = "linux")]
pub mod build;
#[cfg(target_os = "linux")]
mod pictures;
#[cfg(target_os = "linux")]
mod running;
mod source;
#[cfg(target_os = "linux")]
mod truth;
#[cfg(target_os = "linux")]
mod views;
