//! The GPUs and systems that we cannot run, as far as they can be imitated on Linux.

mod commands;
mod loader;
mod pretend;
mod swiftshader;
mod windows;
