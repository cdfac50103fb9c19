//! Turns a case's axes into numbers, or says why those do not fit.

use super::coherence::ensure;
use super::lengths::{NameOr, Reach, Relation};
use super::*;
use crate::spec::codec::Codec;
use crate::spec::{Api, Extent, Format, Kind, Limits, Param, Region, Shape, Store, Transfer, blocks};

/// 8192x8192 with its mip chain.
pub const MOST_TEXELS: u64 = 90_000_000;
const MOST_BYTES: usize = 1 << 30;

/// A case in numbers.
#[derive(Clone, Debug)]
pub struct Plan {
    pub shape: Shape,
    /// None for a compressed format.
    pub transfer: Option<Transfer>,
    /// Of the upload call.
    pub dimensions: usize,
    pub level: u32,
    /// A cube face counts along z.
    pub region: Region,
    pub store: Store,
}

impl Plan {
    pub fn level_size(&self) -> Extent {
        self.shape.level_size(self.level)
    }
}

impl Case {
    /// The plan on a typical driver.
    pub fn plan(&self) -> Result<Plan, Incoherent> {
        self.plan_within(&Limits::NOMINAL)
    }

    pub fn plan_within(&self, limits: &Limits) -> Result<Plan, Incoherent> {
        self.api_has_it()?;
        self.parts_agree()?;
        let transfer = self.transfer()?;
        let shape = self.shape(limits)?;
        let level = self.level.0;
        let region = self.place(shape.level_size(level))?;
        let dimensions = shape.kind.call_dimensions(self.entry == Entry::Dsa);
        let store = self.store(region.size)?;
        let plan = Plan { shape, transfer, dimensions, level, region, store };
        let unit = transfer.map_or(16, Transfer::pixel_bytes);
        let spanned =
            store.pixels(unit, region.size, dimensions).length / self.format.block().iter().product::<u32>() as usize;
        ensure(spanned <= MOST_BYTES, "the upload spans more than 1 GiB")?;
        let possible = self.error.iter().all(|needs| needs.met(self, &plan));
        ensure(
            possible && (self.error == Mistake::None || !region.size.contains(&0)),
            "the error cannot be made in this call",
        )?;
        Ok(plan)
    }

    /// The layout and type, with what is left out filled in. None for a compressed format.
    pub fn transfer(&self) -> Result<Option<Transfer>, Incoherent> {
        let Some(native) = self.format.native(self.api) else {
            return ensure(self.layout.0.is_none() && self.ty.0.is_none(), "a compressed format has no layout or type")
                .map(|()| None);
        };
        let transfer = Transfer::new(self.layout.0.unwrap_or(native.layout), self.ty.0.unwrap_or(native.ty));
        ensure(self.format.accepts(self.api, transfer), "the API does not take this layout and type for the format")?;
        Ok(Some(transfer))
    }

    fn shape(&self, limits: &Limits) -> Result<Shape, Incoherent> {
        let kind = self.target.kind;
        // Where the size has none: two cubes, enough slices that level 1 still has two, or a layer between two others.
        let depth = match kind {
            Kind::CubeArray => 12,
            Kind::D3 => 5,
            _ => 3,
        };
        let [width, height, depth] = self.size.resolve(self.format.block(), kind.largest(limits), depth);
        let size = match kind {
            Kind::D1 => [width, 1, 1],
            Kind::D1Array | Kind::D2 | Kind::Rectangle => [width, height, 1],
            Kind::Cube => [width, width, 6],
            Kind::CubeArray => [width, width, depth.next_multiple_of(6)],
            Kind::D2Array | Kind::D3 => [width, height, depth],
        };
        let (chain, level) = (kind.chain(size), self.level.0);
        let based = self.storage.raises_base_level();
        let end = if self.mips == Mips::Chain { chain } else { (level + 1).max(1 + u32::from(based)) };
        let first = u32::from(self.storage == Storage::Sparse);
        ensure(!size.contains(&0), "the texture is empty")?;
        ensure(end <= chain && (first..end).contains(&level) && (!based || end > 1), "the texture has no such level")?;
        let stand_in = if self.api == Api::Es2 { Format::RGBA } else { Format::RGBA8 };
        let shape = Shape {
            kind,
            format: if self.error.needs_stand_in() { stand_in } else { self.format },
            size,
            levels: first..end,
        };
        ensure(shape.texels() <= MOST_TEXELS, "the texture has more than 90 million texels")?;
        Ok(shape)
    }

    fn place(&self, level: Extent) -> Result<Region, Incoherent> {
        let [block_width, block_height] = self.format.block();
        let block = [block_width, block_height, 1];
        // A length along an axis that the target lacks is ignored.
        let has = [
            true,
            self.target.kind != Kind::D1,
            self.target.face.is_none() && (level[2] > 1 || self.target.kind.dimensions == 3),
        ];
        let given = match self.offset {
            NameOr::Exactly(offset) => offset.resolve(self.format.block(), level, 0),
            NameOr::Name(_) => [0; 3],
        };
        let mut region = Region { offset: [0, 0, self.target.face.unwrap_or(0)], size: [1; 3] };
        for axis in (0..3).filter(|&axis| has[axis]) {
            let room = level[axis].checked_sub(given[axis]).ok_or(Incoherent("the offset is outside the level"))?;
            let (mut offset, mut length) = (given[axis], self.reach(axis, room, block[axis])?);
            if matches!(self.offset, NameOr::Name(_)) && length <= room {
                let count = if length == 0 { room / block[axis] } else { room.div_ceil(block[axis]) };
                offset = (count - length.div_ceil(block[axis])) * block[axis];
                length = length.min(room - offset);
            }
            let whole_blocks =
                offset % block[axis] == 0 && (length % block[axis] == 0 || offset + length == level[axis]);
            ensure(offset + length <= level[axis], "the region is outside the level")?;
            ensure(whole_blocks, "the region is off the block grid (`1b` is one block)")?;
            (region.offset[axis], region.size[axis]) = (offset, length);
        }
        let whole = (0..3).all(|axis| !has[axis] || region.size[axis] == level[axis]);
        ensure(whole || self.call == Operation::Sub, "`call = image` covers the whole level")?;
        Ok(region)
    }

    /// The region's length along an axis, with `room` texels from the offset to the edge.
    fn reach(&self, axis: usize, room: u32, block: u32) -> Result<u32, Incoherent> {
        let count = room.div_ceil(block);
        let length = match (axis, self.region, self.slices) {
            (2, _, NameOr::Exactly(slices)) => return Ok(slices.0),
            (2, NameOr::Exactly(size), _) => size.resolve([1; 2], [room; 3], room)[2],
            (2, ..) => room,
            (_, NameOr::Exactly(size), _) => return Ok(size.plane[axis].resolve(block, room)),
            (0, NameOr::Name(Reach::NoWidth), _) | (1, NameOr::Name(Reach::NoHeight), _) => return Ok(0),
            (0, NameOr::Name(Reach::ButColumn), _) | (1, NameOr::Name(Reach::ButRow), _) => {
                count.saturating_sub(1) * block
            }
            (0, NameOr::Name(Reach::Column), _)
            | (1, NameOr::Name(Reach::Row), _)
            | (_, NameOr::Name(Reach::One), _) => block.min(room),
            (_, NameOr::Name(Reach::Interior), _) => (count & !1).saturating_sub(1) * block,
            _ => room,
        };
        ensure(length > 0, "the level is too small for the region").map(|()| length)
    }

    fn store(&self, size: Extent) -> Result<Store, Incoherent> {
        let block = self.format.block();
        let units = blocks(size, block);
        let pitch = |pitch: Pitch, axis: usize| match pitch {
            NameOr::Exactly(count) => Ok(count.0 * block[axis]),
            NameOr::Name(Relation::Zero) => Ok(0),
            NameOr::Name(Relation::Equal) => Ok(size[axis]),
            NameOr::Name(Relation::Above) => Ok((units[axis] + self.skip[axis] + [3, 2][axis]) * block[axis]),
            NameOr::Name(Relation::Below) if units[axis] > 1 => Ok((units[axis] * 2 / 3) * block[axis]),
            NameOr::Name(Relation::Below) => Err(Incoherent("the region is too small for a pitch below it")),
        };
        // Before a plain upload, the left-overs are those of BC7.
        let codec = self.format.codec().unwrap_or(Codec::Bc7);
        let from = |first: BlockStore, value: u32| if self.block_store >= first { value } else { 0 };
        let block_bytes = if self.block_store == BlockStore::Sizeless { 0 } else { codec.block_bytes() as u32 };
        Ok(Store::default()
            .with(Param::Alignment, *self.alignment)
            .with(Param::RowLength, pitch(self.row_length, 0)?)
            .with(Param::ImageHeight, pitch(self.image_height, 1)?)
            .with(Param::SkipPixels, self.skip[0] * block[0])
            .with(Param::SkipRows, self.skip[1] * block[1])
            .with(Param::SkipImages, self.skip[2])
            .with(Param::SwapBytes, (self.swap == Swap::Bytes).into())
            .with(Param::LsbFirst, (self.swap == Swap::Bits).into())
            .with(Param::BlockSize, from(BlockStore::Width, block_bytes))
            .with(Param::BlockWidth, from(BlockStore::Width, codec.block_size()[0]))
            .with(Param::BlockHeight, from(BlockStore::Height, codec.block_size()[1]))
            .with(Param::BlockDepth, from(BlockStore::Depth, 1)))
    }
}
