//! One channel of an image file, as numbers that do not yet mean anything.

use anyhow::{Result, ensure};

use crate::error::require;

/// The largest image that desktop GPUs can render to.
const LARGEST_SIDE: u64 = 16_384;

pub struct Samples {
    pub size: [u32; 2],
    /// Row by row, in the file's order. NaN where the file has no value.
    pub values: Vec<f32>,
    pub precision: Precision,
    /// A pixel's width over its height.
    pub pixel_aspect: f64,
}

impl Samples {
    pub fn crop(&mut self, viewport: [u32; 4]) -> Result<()> {
        let ([left, top, width, height], [columns, rows]) =
            (viewport.map(|it| it as usize), self.size.map(|it| it as usize));
        require!(
            left + width <= columns && top + height <= rows,
            "it is {columns}x{rows}, and --viewport reaches past that"
        );
        let rows = self.values.chunks(columns).skip(top).take(height);
        self.values = rows.flat_map(|row| &row[left..][..width]).copied().collect();
        self.size = [viewport[2], viewport[3]];
        Ok(())
    }

    pub fn flip_columns(&mut self) {
        self.values.chunks_mut(self.size[0] as usize).for_each(<[f32]>::reverse);
    }

    pub fn flip_rows(&mut self) {
        self.values.reverse();
        self.flip_columns();
    }

    /// The largest number of a narrow type, which its writers put where they have no reading.
    /// Floats that end at the largest half float or 16-bit integer have come through that type.
    pub fn saturated(&self) -> f32 {
        let sizes = self.values.iter().map(|value| value.abs()).filter(|size| size.is_finite());
        match (self.precision, sizes.fold(0.0, f32::max)) {
            (Precision::Integer { bits }, _) => (f64::from(bits).exp2() - 1.0) as f32,
            (_, most @ (65_504.0 | 65_535.0)) => most,
            _ => f32::INFINITY,
        }
    }
}

/// The least and the greatest. NaN is left out.
pub fn range(values: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
    let ranges = values.filter(|value| !value.is_nan()).map(|value| [value; 2]);
    ranges.reduce(|[least, most], [value, _]| [least.min(value), most.max(value)])
}

/// The sign of an integer is not among its bits.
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
