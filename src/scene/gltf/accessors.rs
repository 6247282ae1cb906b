//! Typed arrays out of buffer views: any component type, interleaved, normalized or sparse.

use std::array;

use anyhow::{Context, Result, bail, ensure};

use super::buffers::Buffers;
use super::bytes::Bytes;
use super::json::Whole;
use super::schema::{Accessor, Sparse};
use crate::input;

/// Elements read from the file at a time: few enough to stay in the cache until they are converted.
const BATCH: usize = 1 << 15;
const LARGEST_STRIDE: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    pub fn from_code(code: Whole) -> Result<Self> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => bail!("{code} is not a glTF component type"),
        })
    }

    fn for_indices(code: Whole) -> Result<Self> {
        let component = Self::from_code(code)?;
        ensure!(
            matches!(component, Self::U8 | Self::U16 | Self::U32),
            "indices must be unsigned integers"
        );
        Ok(component)
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    #[inline]
    fn unsigned(self, bytes: &[u8]) -> u32 {
        match self.size() {
            1 => bytes[0].into(),
            2 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    #[inline]
    fn float(self, bytes: &[u8]) -> f32 {
        let bits = self.unsigned(bytes);
        match self {
            Self::I8 => (bits as i8).into(),
            Self::I16 => (bits as i16).into(),
            Self::U8 | Self::U16 | Self::U32 => bits as f32,
            Self::F32 => f32::from_bits(bits),
        }
    }

    /// Maps an integer type's range to 0..1 or -1..1.
    #[inline]
    pub fn normalize(self, value: f32) -> f32 {
        let largest = match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32767.0,
            Self::U16 => 65535.0,
            Self::U32 | Self::F32 => return value,
        };
        (value / largest).max(-1.0)
    }
}

impl Buffers<'_> {
    pub fn floats<const N: usize>(&mut self, index: Whole) -> Result<Vec<[f32; N]>> {
        let accessor = self.document.accessors.at(index)?;
        let values = Component::from_code(accessor.component_type).and_then(|component| {
            self.elements(accessor, N, component, |element| {
                let values = array::from_fn(|i| component.float(&element[i * component.size()..]));
                if accessor.normalized {
                    values.map(|value| component.normalize(value))
                } else {
                    values
                }
            })
        });
        values.with_context(|| format!("accessor {index}"))
    }

    pub fn indices(&mut self, index: Whole) -> Result<Vec<u32>> {
        let accessor = self.document.accessors.at(index)?;
        Component::for_indices(accessor.component_type)
            .and_then(|component| {
                self.elements(accessor, 1, component, |bytes| component.unsigned(bytes))
            })
            .with_context(|| format!("accessor {index}"))
    }

    fn elements<T: Clone>(
        &mut self,
        accessor: &Accessor,
        width: usize,
        component: Component,
        convert: impl Fn(&[u8]) -> T,
    ) -> Result<Vec<T>> {
        let shape = match width {
            1 => "SCALAR",
            2 => "VEC2",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        ensure!(accessor.shape == shape, "it is {:?} where {shape} is needed", accessor.shape);
        let (count, size) = (accessor.count.0, width * component.size());
        let mut values = match accessor.buffer_view {
            Some(view) => self.strided(view, accessor.byte_offset, count, size, &convert)?,
            None => input::filled(convert(&vec![0; size]), count)?,
        };
        if let Some(Sparse { count: changes, indices, values: news }) = accessor.sparse.as_deref() {
            ensure!(changes.0 <= count, "it has more sparse values than elements");
            let kind = Component::for_indices(indices.component_type)?;
            let to_index = |bytes: &[u8]| kind.unsigned(bytes);
            let places = self.strided(
                indices.buffer_view,
                indices.byte_offset,
                changes.0,
                kind.size(),
                to_index,
            )?;
            let news =
                self.strided(news.buffer_view, news.byte_offset, changes.0, size, &convert)?;
            for (place, new) in places.into_iter().zip(news) {
                let value = values.get_mut(place as usize);
                *value.with_context(|| format!("sparse index {place} is out of range"))? = new;
            }
        }
        Ok(values)
    }

    fn strided<T>(
        &mut self,
        view: Whole,
        offset: Whole,
        count: usize,
        size: usize,
        convert: impl Fn(&[u8]) -> T,
    ) -> Result<Vec<T>> {
        let stride = match self.document.buffer_views.at(view)?.byte_stride.0 {
            0 => size,
            stride => stride,
        };
        ensure!(
            (size..=LARGEST_STRIDE).contains(&stride),
            "a stride of {stride} does not suit elements of {size} bytes"
        );
        // The last element need not be followed by the rest of its stride.
        let span = |count: usize| count.saturating_mul(stride).saturating_sub(stride - size);
        let bytes: Bytes = (self.view(view)?.slice(offset.0, span(count)))
            .with_context(|| format!("out of range of buffer view {view}"))?;
        let mut values = input::room_for(count)?;
        for first in (0..count).step_by(BATCH) {
            let batch = BATCH.min(count - first);
            values.extend(
                bytes.slice(first * stride, span(batch))?.read()?.chunks(stride).map(&convert),
            );
            (self.advance)(batch);
        }
        Ok(values)
    }
}
