//! The estimators: their versions agree, ours are as accurate as we say, and a user can add one.

mod accuracy;
mod own;
mod slivers;
mod subgroups;
mod subpass;
mod versions;
