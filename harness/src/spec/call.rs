//! The arguments of an upload call as GL receives them, valid or not.

use super::{Addressing, Extent, Format, Layout, Region, Store, Token, Transfer, Type, blocks};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Payload {
    Pixels { layout: Token, ty: Token },
    Blocks { format: Token, image_size: i32 },
}

/// What `gl(Compressed)TexImage` takes in place of an offset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Definition {
    pub format: Token,
    pub border: i32,
}

/// One of `gl(Compressed)Tex(ture)(Sub)Image{1,2,3}D`, without its texture and its pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    pub dimensions: usize,
    pub level: i32,
    /// Zero beyond `dimensions`.
    pub offset: [i32; 3],
    /// One beyond `dimensions`.
    pub size: [i32; 3],
    /// Set for the `Image` calls, which replace the level.
    pub defines: Option<Definition>,
    pub payload: Payload,
}

impl Payload {
    /// For a valid upload of `size` texels: pixels in `transfer`, or else blocks of `format`.
    pub fn new(format: Format, transfer: Option<Transfer>, size: Extent) -> Self {
        match transfer {
            Some(Transfer { layout, ty }) => Self::Pixels { layout: layout.token, ty: ty.token },
            None => Self::Blocks { format: format.token, image_size: image_size(format, size) as i32 },
        }
    }

    pub fn transfer(&self) -> Option<Transfer> {
        let Self::Pixels { layout, ty } = *self else { return None };
        Some(Transfer::new(Layout::from_token(layout)?, Type::from_token(ty)?))
    }
}

/// The bytes in `size` texels of a compressed format.
pub(super) fn image_size(format: Format, size: Extent) -> u64 {
    let block_bytes = format.codec().map_or(0, |codec| codec.block_bytes() as u64);
    blocks(size, format.block()).iter().fold(block_bytes, |bytes, &count| bytes.saturating_mul(count.into()))
}

impl Call {
    /// Negative numbers count as zero.
    pub fn region(&self) -> Region {
        let positive = |value: i32| value.max(0) as u32;
        Region { offset: self.offset.map(positive), size: self.size.map(positive) }
    }

    /// Where the call reads its data. None if a token is unknown.
    pub fn addressing(&self, store: &Store) -> Option<Addressing> {
        let size = self.region().size;
        Some(match self.payload {
            Payload::Pixels { .. } => store.pixels(self.payload.transfer()?.pixel_bytes(), size, self.dimensions),
            Payload::Blocks { format, .. } => {
                let codec = Format::from_token(format)?.codec()?;
                store.blocks(codec.block_size(), codec.block_bytes(), size, self.dimensions)
            }
        })
    }

    /// The bytes from the call's pointer to the end of the last pixel or block that it reads.
    pub fn span(&self, store: &Store) -> usize {
        self.addressing(store).map_or(0, |addressing| addressing.length)
    }

    pub fn is_compressed(&self) -> bool {
        matches!(self.payload, Payload::Blocks { .. })
    }

    /// The entry point's name. `named` is for direct state access.
    pub fn function(&self, named: bool) -> String {
        let compressed = if self.is_compressed() { "Compressed" } else { "" };
        let texture = if named { "Texture" } else { "Tex" };
        let sub = if self.defines.is_some() { "" } else { "Sub" };
        format!("gl{compressed}{texture}{sub}Image{}D", self.dimensions)
    }
}
