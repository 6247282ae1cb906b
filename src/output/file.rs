//! Output files. Each is written beside its place and then renamed, so a failure loses nothing.

use std::fs::{self, File};
use std::io::Write;
use std::iter::successors;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use image::{RgbImage, RgbaImage, buffer::ConvertBuffer};
use tempfile::NamedTempFile;

use super::format::{self, PNG_SOFTWARE};
use super::interrupts::INTERRUPTS;
use crate::error::require;

const MAX_LINKS: usize = 40;

/// A path that was checked before the work began.
pub struct Output {
    given: PathBuf,
    /// With links followed, so that a link stays one.
    path: PathBuf,
}

impl Output {
    /// `path` must end in one of `extensions`, and be none of the `inputs`, nor somebody's depth.
    pub fn new(path: &Path, extensions: &[&str], inputs: &[&Path]) -> Result<Self> {
        let output = Self { given: path.to_owned(), path: followed(path)? };
        output.spare(inputs)?;
        require!(
            extensions.iter().any(|extension| output.is(extension)),
            "cannot tell the format of {}; end its name in .{}",
            path.display(),
            extensions.join(" or .")
        );
        output.with_temporary(|_| Ok(()))?;
        output.spare_depth(false)?;
        Ok(output)
    }

    /// Refuses to be one of `inputs`.
    pub fn spare(&self, inputs: &[impl AsRef<Path>]) -> Result<()> {
        require!(
            !inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|it| it == self.path)),
            "the output {} is also an input; choose another name",
            self.given.display()
        );
        Ok(())
    }

    /// Refuses to replace depth that we did not write, as `-o d*.png` would.
    pub fn spare_depth(&self, colours_are_depth: bool) -> Result<()> {
        let is_depth = self.path.exists()
            && format::is_foreign_depth(&self.path, colours_are_depth)
                .with_context(|| self.cannot_write())?;
        require!(
            !is_depth,
            "the output {} may hold depth that unproject did not write; choose another name, or \
             remove it first",
            self.given.display()
        );
        Ok(())
    }

    pub fn is(&self, extension: &str) -> bool {
        self.given.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.with_temporary(|mut temporary| {
            temporary.as_file_mut().write_all(bytes)?;
            ensure!(!INTERRUPTS.is_pending(), "it was interrupted");
            temporary.persist(&self.path).map_err(|failure| failure.error)?;
            Ok(())
        })
    }

    /// A signal waits until the temporary file has been renamed or removed.
    fn with_temporary(&self, work: impl FnOnce(NamedTempFile) -> Result<()>) -> Result<()> {
        INTERRUPTS.deferred(|| self.temporary().and_then(work)).with_context(|| self.cannot_write())
    }

    fn temporary(&self) -> Result<NamedTempFile> {
        let existing = fs::metadata(&self.path).ok();
        if let Some(existing) = &existing {
            ensure!(existing.is_file(), "it is not a regular file");
            ensure!(!existing.permissions().readonly(), "it is read-only");
        }
        let folder = self.path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        ensure!(folder.is_dir(), "there is no such folder");
        // `File::create_new` gives the usual permissions, where a temporary file's are private.
        let made = tempfile::Builder::new()
            .prefix(".unproject")
            .make_in(folder, |it| File::create_new(it));
        let temporary = made.map_err(|error| std::io::Error::from(error.kind()))?;
        if let Some(existing) = existing {
            temporary.as_file().set_permissions(existing.permissions())?;
        }
        Ok(temporary)
    }

    fn cannot_write(&self) -> String {
        format!(
            "cannot write {} (check its folder, its permissions and the free space)",
            self.given.display()
        )
    }
}

/// Where `path` leads. Unlike `canonicalize`, it follows a link to a file that is not there yet.
fn followed(path: &Path) -> Result<PathBuf> {
    let links = successors(Some(path.to_owned()), |it| {
        Some(it.with_file_name("").join(it.read_link().ok()?))
    });
    let end = links.take(MAX_LINKS).last().unwrap_or_default();
    ensure!(!end.is_symlink(), "cannot write {}: its links run in a circle", path.display());
    Ok(fs::canonicalize(&end).unwrap_or(end))
}

/// Eight bits of red, green and blue, as they are.
pub fn png(picture: &RgbaImage) -> Result<Vec<u8>> {
    let (opaque, mut bytes): (RgbImage, Vec<u8>) = (picture.convert(), vec![]);
    let mut encoder = png::Encoder::new(&mut bytes, opaque.width(), opaque.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk("Software".to_owned(), PNG_SOFTWARE.to_owned())?;
    encoder.write_header()?.write_image_data(&opaque)?;
    Ok(bytes)
}
