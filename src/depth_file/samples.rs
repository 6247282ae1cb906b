//! One channel of an image file, as numbers that do not yet mean anything.

use anyhow::{Result, ensure};

/// The largest image that desktop GPUs can render to.
const LARGEST_SIDE: u64 = 16_384;

pub struct Samples {
    pub size: [u32; 2],
    /// Row by row, in the file's order. NaN where the file has no value.
    pub values: Vec<f32>,
    pub precision: Precision,
}

impl Samples {
    /// The least and the greatest value. NaN is left out.
    pub fn range(&self) -> (f32, f32) {
        let widen = |(least, most): (f32, f32), &value: &f32| (least.min(value), most.max(value));
        self.values.iter().fold((f32::INFINITY, f32::NEG_INFINITY), widen)
    }

    pub fn flip_rows(&mut self) {
        self.values.reverse();
        self.values.chunks_mut(self.size[0] as usize).for_each(<[f32]>::reverse);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    Integer { bits: u32 },
    Float { fraction_bits: i32 },
}

impl Precision {
    pub const HALF: Self = Self::Float { fraction_bits: 10 };
    pub const SINGLE: Self = Self::Float { fraction_bits: 23 };

    /// The gap between two floats as a share of their size. Integers end up as f32 too.
    pub fn relative_step(self) -> f32 {
        match self {
            Self::Integer { .. } => f32::EPSILON,
            Self::Float { fraction_bits } => 2f32.powi(-fraction_bits),
        }
    }

    /// The largest number of a narrow type, which its writers put where they have no reading.
    pub fn saturated(self) -> Option<f32> {
        match self {
            Self::Integer { bits: bits @ ..=32 } => Some(((1_u64 << bits) - 1) as f32),
            Self::HALF => Some(65_504.0),
            _ => None,
        }
    }
}

/// To be called on what a header declares, before anything is allocated for it.
pub fn checked_size(width: u64, height: u64) -> Result<[u32; 2]> {
    ensure!(width > 0 && height > 0, "it has no pixels");
    ensure!(
        width.max(height) <= LARGEST_SIDE,
        "it is {width}x{height}, over the limit of {LARGEST_SIDE} pixels on a side"
    );
    Ok([width as u32, height as u32])
}
