//! The alpha channels of the textures that cut-outs use. No other image is ever opened.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use image::{ImageDecoder, ImageReader};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::buffers::Buffers;
use super::bytes::{self, Bytes};
use super::json::{Unparsed, Whole};
use super::limits;
use super::schema::Document;
use crate::input;
use crate::scene::{AlphaMask, Wrap};

const NEAREST: Whole = Whole(9728);
const CLAMP_TO_EDGE: Whole = Whole(33071);
const MIRRORED_REPEAT: Whole = Whole(33648);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Image {
    uri: Option<String>,
    buffer_view: Option<Whole>,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(default, rename_all = "camelCase")]
struct Sampler {
    mag_filter: Whole,
    wrap_s: Whole,
    wrap_t: Whole,
}

#[derive(Default)]
pub struct Masks {
    pub list: Vec<AlphaMask>,
    by_image: BTreeMap<(Whole, Sampler), Option<usize>>,
    opaque: Option<usize>,
    pixels: usize,
}

impl Masks {
    /// A mask that hides nothing, for a cut-out that vertex alpha alone shapes.
    pub fn opaque(&mut self) -> usize {
        *self.opaque.get_or_insert_with(|| {
            let wrap = [Wrap::Repeat; 2];
            self.list.push(AlphaMask { size: [1, 1], alpha: vec![u8::MAX], wrap, nearest: true });
            self.list.len() - 1
        })
    }

    /// `None` if the texture has no alpha.
    pub fn of_texture(&mut self, buffers: &mut Buffers, texture: Whole) -> Result<Option<usize>> {
        let key @ (image, sampler) = image_and_sampler(buffers.document, texture)?;
        if !self.by_image.contains_key(&key) {
            let image: Image = entry(&buffers.document.images, image, "image")?;
            let file = image.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
            let name = file.map_or(format!("image {}", key.0), |uri| format!("{uri:.200}"));
            let mask = self.read(buffers, &image, sampler).context(name)?;
            self.by_image.insert(key, mask);
        }
        Ok(self.by_image[&key])
    }

    fn read(
        &mut self,
        buffers: &mut Buffers,
        image: &Image,
        sampler: Sampler,
    ) -> Result<Option<usize>> {
        let bytes = match image {
            Image { buffer_view: Some(view), .. } => buffers.view(*view)?,
            Image { uri: Some(uri), .. } => Bytes::at_uri(uri, buffers.folder)?,
            _ => bail!("it has no data"),
        };
        let decoder =
            ImageReader::new(Cursor::new(bytes.read()?)).with_guessed_format()?.into_decoder()?;
        if !decoder.color_type().has_alpha() {
            return Ok(None);
        }
        let (width, height) = decoder.dimensions();
        limits::MASK_SIDE.check(width.max(height) as usize)?;
        limits::MASK_PIXELS.add(&mut self.pixels, (width * height) as usize)?;
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|code| match code {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let (alpha, nearest) = (alpha_channel(decoder)?, sampler.mag_filter == NEAREST);
        self.list.push(AlphaMask { size: [width, height], alpha, wrap, nearest });
        Ok(Some(self.list.len() - 1))
    }
}

/// Where the images are that are not embedded.
pub fn image_files(document: &Document, folder: &Path) -> Vec<PathBuf> {
    let uris = document.images.iter().filter_map(|image| image.parse::<Image>().ok()?.uri);
    let outside = uris.filter(|uri| !uri.starts_with("data:"));
    outside.filter_map(|uri| bytes::local_file(&uri, folder)).collect()
}

fn image_and_sampler(document: &Document, texture: Whole) -> Result<(Whole, Sampler)> {
    let texture: Value = entry(&document.textures, texture, "texture")?;
    let index = |value: &Value| Whole::deserialize(value).ok();
    let webp = &texture["extensions"]["EXT_texture_webp"]["source"];
    let image = index(&texture["source"]).or(index(webp));
    let image = image.context("it has no PNG or WebP image; export it without KTX2")?;
    let sampler = index(&texture["sampler"]).map(|it| entry(&document.samplers, it, "sampler"));
    Ok((image, sampler.transpose()?.unwrap_or_default()))
}

fn entry<T: DeserializeOwned>(list: &[Unparsed], index: Whole, kind: &str) -> Result<T> {
    list.get(index.0).with_context(|| format!("{kind} {index} is out of range"))?.parse()
}

/// Decodes the pixels, then packs the last channel into their front.
fn alpha_channel(decoder: impl ImageDecoder) -> Result<Vec<u8>> {
    let mut pixels = input::filled(0, decoder.total_bytes() as usize)?;
    let colour = decoder.color_type();
    let stride = usize::from(colour.bytes_per_pixel());
    let is_16_bit = colour.bytes_per_pixel() > colour.channel_count();
    // Samples come in the host's byte order; of 16 bits, the high byte is kept.
    let offset = stride - if is_16_bit && cfg!(target_endian = "big") { 2 } else { 1 };
    decoder.read_image(&mut pixels)?;
    let count = pixels.len() / stride;
    (0..count).for_each(|pixel| pixels[pixel] = pixels[pixel * stride + offset]);
    pixels.truncate(count);
    pixels.shrink_to_fit();
    Ok(pixels)
}
