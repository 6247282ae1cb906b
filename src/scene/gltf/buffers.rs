//! Buffers and buffer views, each opened or unpacked when it is first needed.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::bytes::Bytes;
use super::json::Whole;
use super::meshopt;
use super::schema::Document;

pub struct Buffers<'a> {
    pub document: &'a Document,
    pub folder: &'a Path,
    /// Told of every so many elements that have been read.
    pub advance: &'a dyn Fn(usize),
    binary_chunk: Option<Bytes>,
    opened: BTreeMap<Whole, Bytes>,
    unpacked_views: BTreeMap<Whole, Bytes>,
}

impl<'a> Buffers<'a> {
    pub fn new(
        document: &'a Document,
        folder: &'a Path,
        binary_chunk: Option<Bytes>,
        advance: &'a dyn Fn(usize),
    ) -> Self {
        let (opened, unpacked_views) = Default::default();
        Self { document, folder, advance, binary_chunk, opened, unpacked_views }
    }

    pub fn view(&mut self, index: Whole) -> Result<Bytes> {
        let view = self.document.buffer_views.at(index)?;
        let Some(packed) = &view.extensions.meshopt else {
            return self.part(view.buffer, view.byte_offset, view.byte_length);
        };
        if !self.unpacked_views.contains_key(&index) {
            let source = self.part(packed.buffer, packed.byte_offset, packed.byte_length)?;
            let bytes = meshopt::unpack(packed, &source.read()?)
                .with_context(|| format!("buffer view {index}"))?;
            self.unpacked_views.insert(index, Bytes::in_memory(bytes));
        }
        Ok(self.unpacked_views[&index].clone())
    }

    fn part(&mut self, buffer: Whole, offset: Whole, len: Whole) -> Result<Bytes> {
        if !self.opened.contains_key(&buffer) {
            let bytes = match &self.document.buffers.at(buffer)?.uri {
                Some(uri) => Bytes::at_uri(uri, self.folder),
                None => (self.binary_chunk.clone().filter(|_| buffer.0 == 0))
                    .context("it has neither a URI nor a binary chunk"),
            };
            self.opened.insert(buffer, bytes.with_context(|| format!("buffer {buffer}"))?);
        }
        self.opened[&buffer]
            .slice(offset.0, len.0)
            .with_context(|| format!("buffer {buffer} is cut off, or a view of it is out of range"))
    }
}
