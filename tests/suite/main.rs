//! The product as its users meet it: the command, its files and the library.

mod accuracy;
mod bench;
mod convert;
mod defaults;
#[cfg(target_os = "linux")]
mod devices;
mod effects;
mod estimators;
mod gltf;
mod imports;
mod pitfalls;
mod reconstruction;
mod refusals;
mod sample;
mod smooth;
mod source;
mod support;
mod unused_options;
#[cfg(target_os = "linux")]
mod window;
