//! What a texture must hold: the uploads it took, oldest first, turned into texels one tile at a time.

use std::sync::Arc;

use crate::spec::codec::{Codec, Texel};
use crate::spec::convert::{Conversion, ROUNDING, Range};
use crate::spec::pixels::{self, Value};
use crate::spec::{Addressing, Api, Content, Extent, Precision, Region, Shape, Transfer};

/// Small enough to stay in cache, and whole blocks of every format.
const TILE: [u32; 2] = [240, 120];

#[derive(Clone, Debug)]
pub(super) enum Texels {
    Undefined,
    Pixels { bytes: Arc<[u8]>, addressing: Addressing, transfer: Transfer },
    Blocks { bytes: Arc<[u8]>, addressing: Addressing, codec: Codec },
}

/// One accepted upload. A cube face counts along z.
#[derive(Clone, Debug)]
pub(super) struct Patch {
    pub level: u32,
    pub region: Region,
    pub texels: Texels,
    pub marked: bool,
}

#[derive(Debug)]
pub(super) struct Contents {
    pub shape: Shape,
    pub precision: Precision,
    pub before_4_2: bool,
    pub patches: Vec<Patch>,
}

/// Part of one slice of a level.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tile {
    pub level: u32,
    pub region: Region,
}

impl Tile {
    /// Cuts a region of a level into tiles.
    pub fn all(level: u32, region: Region) -> impl Iterator<Item = Self> {
        let [columns, rows, slices] = crate::spec::blocks(region.size, TILE);
        (0..columns * rows * slices).map(move |index| {
            let skipped = [index % columns * TILE[0], index / columns % rows * TILE[1], index / (columns * rows)];
            let size = [TILE[0].min(region.size[0] - skipped[0]), TILE[1].min(region.size[1] - skipped[1]), 1];
            Self {
                level,
                region: Region { offset: std::array::from_fn(|axis| region.offset[axis] + skipped[axis]), size },
            }
        })
    }

    pub fn width(&self) -> usize {
        self.region.size[0] as usize
    }

    pub fn texels(&self) -> usize {
        self.width() * self.region.size[1] as usize
    }

    pub fn index(&self, x: u32, y: u32) -> usize {
        (y - self.region.offset[1]) as usize * self.width() + (x - self.region.offset[0]) as usize
    }

    pub fn position(&self, index: usize) -> Extent {
        let [x, y, z] = self.region.offset;
        [x + (index % self.width()) as u32, y + (index / self.width()) as u32, z]
    }
}

impl Patch {
    /// The place of a texel's pixel or block in the upload.
    fn unit(&self, at: Extent, [width, height]: [u32; 2]) -> Extent {
        let from = self.region.offset;
        [(at[0] - from[0]) / width, (at[1] - from[1]) / height, at[2] - from[2]]
    }
}

impl Contents {
    /// The transfer whose every value a sized format keeps as it is.
    pub fn native(&self) -> Option<Transfer> {
        let format = self.shape.format;
        format.native(Api::Gl).filter(|_| matches!(format.content, Content::Sized(_)))
    }

    /// The patches that show in a tile, oldest first, each with the part that it covers.
    fn showing<'a>(&'a self, tile: &'a Tile, with_marked: bool) -> impl Iterator<Item = (&'a Patch, Region)> {
        let part = move |patch: &Patch| {
            (patch.level == tile.level && (with_marked || !patch.marked)).then(|| patch.region.overlap(&tile.region))?
        };
        let bottom = self.patches.iter().rposition(|patch| part(patch) == Some(tile.region)).unwrap_or(0);
        self.patches[bottom..].iter().filter_map(move |patch| Some((patch, part(patch)?)))
    }

    /// The box around all that the case's own uploads wrote in a tile.
    pub fn uploaded(&self, tile: &Tile) -> Option<Region> {
        self.showing(tile, true).filter(|(patch, _)| patch.marked).map(|(_, part)| part).reduce(|a, b| {
            let offset: Extent = std::array::from_fn(|axis| a.offset[axis].min(b.offset[axis]));
            Region { offset, size: std::array::from_fn(|axis| a.span(axis).end.max(b.span(axis).end) - offset[axis]) }
        })
    }

    /// The right answers for a tile, row by row. Without `with_marked`, as they were before the case's own uploads.
    pub fn paint(&self, tile: &Tile, with_marked: bool, ranges: &mut Vec<Range>, values: &mut Vec<Value>) {
        let mut patches = self.showing(tile, with_marked).peekable();
        if patches.peek().is_none_or(|(_, part)| *part != tile.region) {
            ranges.clear();
        }
        ranges.resize(tile.texels(), Range::UNDEFINED);
        for (patch, part) in patches {
            let ([x, _, z], width) = (part.offset, part.size[0] as usize);
            match &patch.texels {
                Texels::Undefined => {
                    part.span(1).for_each(|y| ranges[tile.index(x, y)..][..width].fill(Range::UNDEFINED))
                }
                Texels::Pixels { bytes, addressing, transfer } => {
                    let conversion =
                        Conversion::new(self.shape.format.base, self.precision, *transfer, self.before_4_2);
                    values.resize(width, [0.0; 4]);
                    for y in part.span(1) {
                        pixels::decode(*transfer, &bytes[addressing.of(patch.unit([x, y, z], [1, 1]))..], values);
                        conversion.apply(values, &mut ranges[tile.index(x, y)..][..width]);
                    }
                }
                Texels::Blocks { bytes, addressing, codec } => {
                    paint_blocks(*codec, tile, part, ranges, |at| {
                        &bytes[addressing.of(patch.unit(at, codec.block_size()))..]
                    });
                }
            }
        }
    }

    /// A shortcut: whether the tile was all uploaded as `transfer` (or as blocks) and `read` has the very same bytes.
    pub fn bytes_match(
        &self,
        tile: &Tile,
        transfer: Option<Transfer>,
        scratch: &mut Vec<u8>,
        read: &[u8],
        at: &Addressing,
    ) -> bool {
        let block = self.shape.format.block();
        let [columns, rows, _] = crate::spec::blocks(tile.region.size, block).map(|count| count as usize);
        let unit = at.strides[0];
        // What is undefined stays as it was read.
        scratch.clear();
        (0..rows).for_each(|row| scratch.extend_from_slice(&read[at.start + row * at.strides[1]..][..columns * unit]));
        for (patch, part) in self.showing(tile, true) {
            let (bytes, addressing) = match &patch.texels {
                Texels::Pixels { bytes, addressing, transfer: own } if Some(*own) == transfer => (bytes, addressing),
                Texels::Blocks { bytes, addressing, .. } if transfer.is_none() => (bytes, addressing),
                _ => return false,
            };
            let ([x, _, z], length) = (part.offset, part.size[0].div_ceil(block[0]) as usize * unit);
            for y in part.span(1).step_by(block[1] as usize) {
                let [column, row] =
                    [0, 1].map(|axis| (([x, y][axis] - tile.region.offset[axis]) / block[axis]) as usize);
                scratch[(row * columns + column) * unit..][..length]
                    .copy_from_slice(&bytes[addressing.of(patch.unit([x, y, z], block))..][..length]);
            }
        }
        scratch
            .chunks(columns * unit)
            .enumerate()
            .all(|(row, bytes)| *bytes == read[at.start + row * at.strides[1]..][..bytes.len()])
    }
}

/// Decodes the blocks of `part`, whose corner is on the grid. `block_at` gives the bytes of the block that starts at a texel.
pub(super) fn paint_blocks<'a>(
    codec: Codec,
    tile: &Tile,
    part: Region,
    ranges: &mut [Range],
    block_at: impl Fn(Extent) -> &'a [u8],
) {
    let [block_width, block_height] = codec.block_size();
    let mut texels = vec![Texel::default(); (block_width * block_height) as usize];
    for top in part.span(1).step_by(block_height as usize) {
        for left in part.span(0).step_by(block_width as usize) {
            codec.decode(&block_at([left, top, part.offset[2]])[..codec.block_bytes()], &mut texels);
            let width = block_width.min(part.span(0).end - left) as usize;
            for (y, row) in (top..part.span(1).end).zip(texels.chunks_exact(block_width as usize)) {
                for (range, texel) in ranges[tile.index(left, y)..][..width].iter_mut().zip(row) {
                    *range = Range {
                        low: texel.low.map(|low| f64::from(low) - ROUNDING),
                        high: texel.high.map(|high| f64::from(high) + ROUNDING),
                    };
                }
            }
        }
    }
}
