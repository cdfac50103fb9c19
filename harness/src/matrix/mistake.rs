//! The `error` axis: the one thing that a negative case does wrong, and the cases in which it can be done.

use super::{BlockStore, Case, Entry, Operation, Plan, Storage};
use crate::names::named;
use crate::spec::{Api, Carries, Content, Kind, Param, codec::Codec};

/// Something that a case must be for a mistake to be possible in it.
#[derive(Clone, Copy, Debug)]
pub enum Needs {
    Sub,
    Image,
    Bound,
    Dsa,
    Pixels,
    Blocks,
    On(Api),
    In(Kind),
    /// A call of at least this many dimensions.
    Dimensions(usize),
    Buffer,
    Mutable,
    Immutable,
    Other(fn(&Case, &Plan) -> bool),
}

use Needs::*;

impl Needs {
    pub(super) fn met(self, case: &Case, plan: &Plan) -> bool {
        match self {
            Sub => case.call == Operation::Sub,
            Image => case.call == Operation::Image,
            Bound => case.entry == Entry::Bound,
            Dsa => case.entry == Entry::Dsa,
            Pixels => plan.transfer.is_some(),
            Blocks => plan.transfer.is_none(),
            On(api) => case.api == api,
            In(kind) => case.target.kind == kind,
            Dimensions(least) => plan.dimensions >= least,
            Buffer => case.source.is_buffer(),
            Mutable => case.storage == Storage::Mutable,
            Immutable => case.storage == Storage::Immutable,
            Other(test) => test(case, plan),
        }
    }
}

/// The level has room for a region that misses the block grid and no other rule.
const WIDE: Needs = Other(|case, plan| plan.level_size()[0] > case.format.block()[0]);
const TALL: Needs = Other(|case, plan| plan.level_size()[1] > case.format.block()[1]);
const MIPMAPPED: Needs = Other(|case, _| case.target.kind != Kind::Rectangle);
const INTEGERS: Needs = Other(|case, _| case.format.base.carries == Carries::Integers);
const NO_CUBE: Needs = Other(|case, _| !case.target.kind.is_cube());
const NOT_ES2: Needs = Other(|case, _| case.api != Api::Es2);
const BLOCK_ROWS: Needs = Other(|case, _| matches!(case.block_store, BlockStore::Height | BlockStore::Depth));
const SIZED: Needs = Other(|case, _| case.api != Api::Es2 && case.format.can_be_immutable());

type List = &'static [Needs];

named! {
    pub enum Mistake: List {
        None = "none" => &[],
        BadTarget = "bad_target" => &[Bound],
        /// `TEXTURE_CUBE_MAP` in place of a face.
        CubeTarget = "cube_target" => &[Bound, In(Kind::Cube)],
        ProxyTarget = "proxy_target" => &[Bound, Sub, On(Api::Gl), In(Kind::D2)],
        /// A 2D call on a texture that takes 3D ones, or the reverse.
        WrongDimensions = "wrong_dimensions" => &[NOT_ES2],
        NoTexture = "no_texture" => &[Dsa],
        ZeroTexture = "zero_texture" => &[Dsa],
        DeletedTexture = "deleted_texture" => &[Dsa],
        /// A name from `glGenTextures` that was never bound.
        UnboundName = "unbound_name" => &[Dsa],
        CubeIncomplete = "cube_incomplete" => &[Dsa, Mutable, In(Kind::Cube), Other(|case, _| case.level.0 == 0)],
        LevelNegative = "level_negative" => &[],
        LevelTooHigh = "level_too_high" => &[],
        LevelUndefined = "level_undefined" => &[Sub, MIPMAPPED],
        WidthNegative = "width_negative" => &[],
        HeightNegative = "height_negative" => &[Dimensions(2)],
        DepthNegative = "depth_negative" => &[Dimensions(3)],
        XNegative = "x_negative" => &[Sub],
        YNegative = "y_negative" => &[Sub, Dimensions(2)],
        ZNegative = "z_negative" => &[Sub, Dimensions(3)],
        XBeyond = "x_beyond" => &[Sub],
        YBeyond = "y_beyond" => &[Sub, Dimensions(2)],
        ZBeyond = "z_beyond" => &[Sub, Dimensions(3)],
        /// The offset plus the size passes 2³¹.
        XOverflow = "x_overflow" => &[Sub],
        YOverflow = "y_overflow" => &[Sub, Dimensions(2)],
        ZOverflow = "z_overflow" => &[Sub, Dimensions(3)],
        /// An empty region is validated like any other.
        EmptyBeyond = "empty_beyond" => &[Sub],
        EmptyBadLevel = "empty_bad_level" => &[Sub],
        EmptyMismatch = "empty_mismatch" => &[Sub],
        BadLayout = "bad_layout" => &[Pixels],
        BadType = "bad_type" => &[Pixels],
        /// A packed type with a layout that it does not suit.
        TypeMismatch = "type_mismatch" => &[Pixels],
        /// A legal layout, or another compressed format, that the level does not take.
        FormatMismatch = "format_mismatch" => &[Other(|case, plan| case.call == Operation::Sub || plan.transfer.is_some())],
        /// Depth data for a colour texture, or the reverse.
        DepthMismatch = "depth_mismatch" => &[Pixels, NOT_ES2],
        /// Stencil data for a texture that is not stencil alone.
        StencilMismatch = "stencil_mismatch" => &[Pixels, On(Api::Gl), Other(|case, _| !case.format.has_stencil())],
        /// A type that ES 3's table does not list for the format.
        TypeUnlisted = "type_unlisted" => &[Pixels, On(Api::Es3), Other(|case, _| case.format.content != Content::Unsized)],
        IntegerAsFloat = "integer_as_float" => &[Pixels, INTEGERS],
        BadFormat = "bad_format" => &[Other(|case, plan| case.call == Operation::Image || plan.transfer.is_none())],
        GenericFormat = "generic_format" => &[Blocks, On(Api::Gl)],
        /// Blocks for a level that is not compressed.
        PlainLevel = "plain_level" => &[Blocks, Sub],
        /// Pixels for a level whose format ES cannot encode.
        PixelsIntoBlocks = "pixels_into_blocks" => &[Sub, Other(|case, _| case.api != Api::Gl && matches!(
            case.format.codec(),
            Some(Codec::Etc1 | Codec::Etc2Rgb | Codec::Etc2Rgba | Codec::EacR11 { .. } | Codec::Astc { .. })
        ))],
        /// A format that the target cannot hold.
        UnfitTarget = "unfit_target" => &[Image, Other(|case, _| !case.target_holds_format() || is_sliced_astc(case))],
        ImageSizeSmall = "image_size_small" => &[Blocks],
        ImageSizeLarge = "image_size_large" => &[Blocks],
        ImageSizeBlockLess = "image_size_block_less" => &[Blocks],
        ImageSizeBlockMore = "image_size_block_more" => &[Blocks],
        ImageSizeNegative = "image_size_negative" => &[Blocks],
        XMisaligned = "x_misaligned" => &[Blocks, Sub, WIDE],
        YMisaligned = "y_misaligned" => &[Blocks, Sub, TALL],
        WidthMisaligned = "width_misaligned" => &[Blocks, Sub, WIDE],
        HeightMisaligned = "height_misaligned" => &[Blocks, Sub, TALL],
        SkipPixelsMisaligned = "skip_pixels_misaligned" => &[Blocks, BLOCK_ROWS],
        SkipRowsMisaligned = "skip_rows_misaligned" => &[Blocks, BLOCK_ROWS],
        BufferShort = "buffer_short" => &[Buffer],
        /// The offset itself is past the end.
        BufferBeyond = "buffer_beyond" => &[Buffer],
        BufferMisaligned = "buffer_misaligned" => &[Buffer, Other(|_, plan| plan.transfer.is_some_and(|t| t.ty.bytes > 1))],
        BufferMapped = "buffer_mapped" => &[Buffer, Other(|case, _| case.source != super::Source::PboPersistent)],
        Border = "border" => &[Image],
        TooWide = "too_wide" => &[Image, NO_CUBE],
        TooTall = "too_tall" => &[Image, Dimensions(2), NO_CUBE],
        TooDeep = "too_deep" => &[Image, Dimensions(3), NO_CUBE],
        CubeNotSquare = "cube_not_square" => &[Image, Other(|case, _| case.target.kind.is_cube())],
        PartialCube = "partial_cube" => &[Image, In(Kind::CubeArray)],
        /// ES 2.0 without `OES_texture_npot`.
        NpotLevel = "npot_level" => &[Image, Pixels, On(Api::Es2), Other(|case, _| case.level.0 > 0)],
        RedefineImmutable = "redefine_immutable" => &[Image, Immutable],
        StorageTwice = "storage_twice" => &[Sub, Immutable],
        StorageUnsized = "storage_unsized" => &[Sub, Mutable, SIZED],
        StorageEmpty = "storage_empty" => &[Sub, Mutable, SIZED],
        StorageNoLevels = "storage_no_levels" => &[Sub, Mutable, SIZED],
        StorageTooManyLevels = "storage_too_many_levels" => &[Sub, Mutable, SIZED, MIPMAPPED],
        /// Depth in a 3D texture.
        StorageUnfit = "storage_unfit" => &[Sub, Mutable, SIZED, In(Kind::D3)],
        StorageNoTexture = "storage_no_texture" => &[Sub, Mutable, SIZED],
        BadAlignment = "bad_alignment" => &[],
        NegativeRowLength = "negative_row_length" => &[],
        BadParameter = "bad_parameter" => &[],
    }
}

/// Which only some drivers hold.
fn is_sliced_astc(case: &Case) -> bool {
    case.target.kind == Kind::D3 && case.format.is_astc()
}

impl Mistake {
    /// The skip that is set off the block grid.
    pub fn misaligned_skip(self) -> Option<Param> {
        match self {
            Self::SkipPixelsMisaligned => Some(Param::SkipPixels),
            Self::SkipRowsMisaligned => Some(Param::SkipRows),
            _ => None,
        }
    }

    pub fn overflows(self) -> bool {
        matches!(self, Self::XOverflow | Self::YOverflow | Self::ZOverflow)
    }

    /// Whether the texture is a plain stand-in, because the case's own format must not be in it.
    pub fn needs_stand_in(self) -> bool {
        matches!(self, Self::PlainLevel | Self::UnfitTarget)
    }
}
