//! Everything that is drawn or dispatched beyond `subpass`. No pass imports another; those that
//! shade from the reconstruction share `view`.

pub mod display;
pub mod effects;
pub mod estimate;
pub mod smooth;
pub mod split_samples;
pub mod truth;
pub mod values;
pub mod view;
