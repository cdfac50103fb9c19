//! Users' own DDS and KTX files: reading them, and the cases that upload them. See docs/textures.md.

mod cases;
mod codes;
mod dds;
mod error;
mod header;
mod ktx1;
mod ktx2;
mod pixels;
mod shelf;
#[cfg(test)]
pub(crate) mod tests;
mod thumbnail;

use std::path::Path;

pub use error::Error;
pub use pixels::Pixels;
pub use shelf::{Entry, Shelf};
pub use thumbnail::Thumbnail;

use crate::spec::Shape;

#[derive(Debug, PartialEq)]
pub struct Texture {
    pub shape: Shape,
    pub pixels: Pixels,
    /// Each level's layers, faces or slices in GL's order, with no padding.
    pub levels: Vec<Vec<u8>>,
}

impl Texture {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let unreadable = |error: std::io::Error| Error::Broken(error.to_string());
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(Error::Broken("it is not a regular file".into()));
        }
        if metadata.len() > header::MAX_BYTES {
            return Err(Error::Broken(header::too_large(metadata.len())));
        }
        Self::parse(&std::fs::read(path).map_err(unreadable)?)
    }

    /// GL wants 24-bit depth at the top of its word, so where it lies low an engine must move it too.
    fn depth_raised(mut self) -> Self {
        for word in self.levels.iter_mut().flat_map(|level| level.as_chunks_mut().0) {
            *word = u32::from_le_bytes(*word).rotate_left(8).to_le_bytes();
        }
        self
    }

    /// The container is told by its content, since files are often misnamed.
    pub fn parse(file: &[u8]) -> Result<Self, Error> {
        let broken = |cause: &str| Err(Error::Broken(cause.into()));
        match file {
            _ if file.starts_with(dds::MAGIC) => dds::parse(file),
            _ if file.starts_with(ktx1::MAGIC) => ktx1::parse(file),
            _ if file.starts_with(ktx2::MAGIC) => ktx2::parse(file),
            _ if file.starts_with(b"version https://git-lfs") => broken("it is a Git LFS pointer; run `git lfs pull`"),
            [] => broken("the file is empty"),
            _ => broken("it does not start like a DDS, KTX or KTX2 file"),
        }
    }
}
