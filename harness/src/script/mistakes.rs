//! Makes the one mistake of a negative case. What error it deserves is for the model to say.

use super::build::Builder;
use super::{Address, Allocation, Slot, Step, Upload};
use crate::matrix::{Entry, Mistake};
use crate::names::Named;
use crate::spec::{Api, Call, Carries, Extent, Format, Kind, Layout, Param, Payload, Token, Transfer, Type, token};

/// A real enum that no upload or pixel-store argument takes.
const WRONG_KIND_OF_TOKEN: Token = token!(TEXTURE_MIN_FILTER);
const UNUSED_NAME: u32 = 0x7654_3210;

impl Builder<'_> {
    /// The mistakes made, or prepared, while the texture is still bound.
    pub fn before_mistake(&mut self) {
        let (kind, valid) = (self.plan.shape.kind, self.allocation(Slot::Main));
        let allocation = match self.case.error {
            Mistake::UnboundName => return self.push(Step::Generate(Slot::Spare)),
            Mistake::DeletedTexture => {
                self.push(Step::Create(Slot::Spare, kind));
                return self.push(Step::Delete(Slot::Spare));
            }
            Mistake::CubeIncomplete => return self.resize_face(true),
            Mistake::StorageTwice => valid,
            Mistake::StorageUnsized => Allocation { format: Format::RGBA, ..valid },
            Mistake::StorageEmpty => Allocation {
                size: [0, if kind.is_cube() { 0 } else { valid.size[1] }, valid.size[2]],
                levels: 1,
                ..valid
            },
            Mistake::StorageUnfit => Allocation { format: Format::DEPTH24, ..valid },
            Mistake::StorageNoLevels => Allocation { levels: 0, ..valid },
            Mistake::StorageTooManyLevels => {
                Allocation { levels: kind.chain(self.plan.shape.size) as i32 + 1, ..valid }
            }
            Mistake::StorageNoTexture if self.case.entry == Entry::Dsa => {
                Allocation { to: Address::Number(0), ..valid }
            }
            Mistake::StorageNoTexture => {
                self.push(Step::Bind(kind, None));
                valid
            }
            _ => return,
        };
        self.push(Step::Storage(allocation));
    }

    /// The upload that follows shows that the state stayed as it was.
    pub fn pixel_store_mistake(&mut self) {
        let (name, value) = match self.case.error {
            Mistake::BadAlignment => (*Param::Alignment, 3),
            Mistake::NegativeRowLength => (*Param::RowLength, -1),
            Mistake::BadParameter => (WRONG_KIND_OF_TOKEN, 1),
            other => {
                let Some(skip) = other.misaligned_skip() else { return };
                (*skip, self.plan.store[skip].abs_diff(1) as i32)
            }
        };
        self.push(Step::PixelStore(name, value));
    }

    pub fn spoil_call(&self, mistake: Mistake, upload: &mut Upload) {
        let (kind, format) = (self.plan.shape.kind, self.case.format);
        upload.to = match mistake {
            Mistake::BadTarget => Address::Bound(kind.binding),
            Mistake::CubeTarget => Address::Bound(kind.token),
            Mistake::ProxyTarget => Address::Bound(token!(PROXY_TEXTURE_2D)),
            Mistake::NoTexture => Address::Number(UNUSED_NAME),
            Mistake::ZeroTexture => Address::Number(0),
            Mistake::DeletedTexture | Mistake::UnboundName => Address::Named(Slot::Spare),
            _ => upload.to,
        };
        let call = &mut upload.call;
        spoil_geometry(mistake, call, kind, self.plan.level_size(), format.block(), kind.largest(&self.caps.limits));
        if mistake == Mistake::LevelUndefined {
            call.level = self.plan.shape.levels.end as i32;
        }
        // So that the size in bytes is no second mistake.
        call.payload = Payload::new(format, self.plan.transfer, call.region().size);
        call.payload = match self.plan.transfer {
            Some(transfer) => spoil_pixels(mistake, transfer, format, self.case.api),
            None => spoil_blocks(mistake, call, format),
        };
        if let Some(definition) = &mut call.defines {
            definition.border = (mistake == Mistake::Border).into();
            definition.format = match call.payload {
                Payload::Blocks { format, .. } => format,
                Payload::Pixels { .. } if mistake == Mistake::BadFormat => WRONG_KIND_OF_TOKEN,
                Payload::Pixels { .. } => definition.format,
            };
        }
    }
}

fn spoil_geometry(mistake: Mistake, call: &mut Call, kind: Kind, level: Extent, block: [u32; 2], largest: Extent) {
    use Mistake::*;
    let axis = match mistake {
        HeightNegative | YNegative | YBeyond | YOverflow | YMisaligned | HeightMisaligned | TooTall => 1,
        DepthNegative | ZNegative | ZBeyond | ZOverflow | PartialCube | TooDeep => 2,
        _ => 0,
    };
    let (block, length) = ([block[0], block[1], 1][axis] as i32, level[axis] as i32);
    let (offset, size) = (call.offset[axis], call.size[axis]);
    (call.offset[axis], call.size[axis]) = match mistake {
        WidthNegative | HeightNegative | DepthNegative => (offset, -block),
        XNegative | YNegative | ZNegative => (-block, block),
        XBeyond | YBeyond | ZBeyond if block == 1 => (length - size + 1, size),
        XBeyond | YBeyond | ZBeyond => (length / block * block, block),
        XOverflow | YOverflow | ZOverflow => (i32::MAX / block * block, block),
        EmptyBeyond => ((length / block + 1) * block, 0),
        EmptyBadLevel | EmptyMismatch => (offset, 0),
        // One texel from either line of the grid, by turns.
        XMisaligned | YMisaligned => (if size % 2 == 0 { 1 } else { block - 1 }.min(length - block), block),
        WidthMisaligned | HeightMisaligned => {
            (0, if length > block + 1 && size % 2 == 0 { block + 1 } else { block - 1 })
        }
        TooWide | TooTall | TooDeep => (0, largest[axis] as i32 + 1),
        CubeNotSquare => (0, size * 2),
        PartialCube => (0, size + 1),
        NpotLevel => (0, 3),
        _ => (offset, size),
    };
    match mistake {
        LevelNegative | EmptyBadLevel => call.level = -1,
        LevelTooHigh => call.level = kind.chain(largest) as i32,
        WrongDimensions if call.dimensions == 2 => call.dimensions = 3,
        WrongDimensions => (call.dimensions, call.offset[2], call.size[2]) = (2, 0, 1),
        // Lest a driver that takes the call be handed gigabytes.
        TooWide | TooTall | TooDeep => {
            call.size = std::array::from_fn(|other| if other == axis { call.size[axis] } else { 1 })
        }
        _ => {}
    }
}

fn spoil_pixels(mistake: Mistake, own: Transfer, format: Format, api: Api) -> Payload {
    let integers = own.layout.carries == Carries::Integers;
    let transfer = match mistake {
        Mistake::BadLayout => return Payload::Pixels { layout: WRONG_KIND_OF_TOKEN, ty: own.ty.token },
        Mistake::BadType => return Payload::Pixels { layout: own.layout.token, ty: WRONG_KIND_OF_TOKEN },
        Mistake::TypeMismatch if own.layout == Layout::DepthStencil && api == Api::Gl => {
            Transfer { ty: Type::U32, ..own }
        }
        Mistake::TypeMismatch if own.layout.channels.len() == 3 => Transfer { ty: Type::P4444, ..own },
        Mistake::TypeMismatch => Transfer { ty: Type::P565, ..own },
        Mistake::FormatMismatch | Mistake::EmptyMismatch => match api {
            Api::Gl => Transfer::new(if integers { Layout::Rgba } else { Layout::RgbaInteger }, Type::U8),
            _ => Transfer::new(if own.layout == Layout::Rgba { Layout::Rgb } else { Layout::Rgba }, Type::U8),
        },
        Mistake::StencilMismatch => Transfer::new(Layout::Stencil, Type::U8),
        Mistake::DepthMismatch if format.has_depth() => Transfer::new(Layout::Red, Type::F32),
        Mistake::DepthMismatch => Transfer::new(Layout::Depth, Type::U32),
        // No extension adds a signed type to an unsigned format, or the reverse.
        Mistake::TypeUnlisted => {
            let twins = [[Type::U8, Type::I8], [Type::U16, Type::I16], [Type::I32, Type::U32]];
            let pair = twins.into_iter().find(|pair| pair.contains(&own.ty)).unwrap_or(twins[2]);
            Transfer { ty: pair[usize::from(pair[0] == own.ty)], ..own }
        }
        Mistake::IntegerAsFloat => Transfer { ty: Type::F32, ..own },
        _ => own,
    };
    Payload::Pixels { layout: transfer.layout.token, ty: transfer.ty.token }
}

fn spoil_blocks(mistake: Mistake, call: &Call, own: Format) -> Payload {
    let Payload::Blocks { mut format, mut image_size } = call.payload else { return call.payload };
    let block_bytes = own.codec().map_or(0, |codec| codec.block_bytes() as i32);
    match mistake {
        Mistake::FormatMismatch | Mistake::EmptyMismatch => return Payload::new(twin(own), None, call.region().size),
        Mistake::PixelsIntoBlocks => return Payload::new(own, Some(Transfer::new(own.base, Type::U8)), [0; 3]),
        Mistake::BadFormat => format = WRONG_KIND_OF_TOKEN,
        Mistake::GenericFormat => format = token!(COMPRESSED_RGBA),
        Mistake::ImageSizeSmall => image_size -= 1,
        Mistake::ImageSizeLarge => image_size += 1,
        Mistake::ImageSizeBlockLess => image_size -= block_bytes,
        Mistake::ImageSizeBlockMore => image_size += block_bytes,
        Mistake::ImageSizeNegative => image_size = -image_size,
        _ => {}
    }
    Payload::Blocks { format, image_size }
}

/// The format most easily taken for this one: the same blocks, from the same extension where there is one.
pub(super) fn twin(own: Format) -> Format {
    let blocks = |format: Format| format.codec().map(|codec| (codec.block_size(), codec.block_bytes()));
    let alike = Format::ALL.iter().copied().filter(|&other| other != own && blocks(other) == blocks(own));
    alike.min_by_key(|other| (other.needs != own.needs, other.base != own.base)).unwrap_or(own)
}
