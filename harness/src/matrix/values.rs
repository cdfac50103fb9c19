//! The named values of the axes.

use crate::names::named;
use crate::spec::{FACES, Kind, Token};

pub struct TargetRow {
    pub kind: Kind,
    /// The one cube face that is addressed.
    pub face: Option<u32>,
}

const fn whole(kind: Kind) -> TargetRow {
    TargetRow { kind, face: None }
}

const fn face(index: u32) -> TargetRow {
    TargetRow { kind: Kind::Cube, face: Some(index) }
}

named! {
    pub enum Target: TargetRow alias |target| target.token().name; {
        D2 = "2d" => whole(Kind::D2),
        CubePx = "cube_px" => face(0),
        CubeNx = "cube_nx" => face(1),
        CubePy = "cube_py" => face(2),
        CubeNy = "cube_ny" => face(3),
        CubePz = "cube_pz" => face(4),
        CubeNz = "cube_nz" => face(5),
        /// Several faces in one call, which only direct state access has.
        Cube = "cube" => whole(Kind::Cube),
        D2Array = "2d_array" => whole(Kind::D2Array),
        CubeArray = "cube_array" => whole(Kind::CubeArray),
        D3 = "3d" => whole(Kind::D3),
        Rectangle = "rectangle" => whole(Kind::Rectangle),
        D1 = "1d" => whole(Kind::D1),
        D1Array = "1d_array" => whole(Kind::D1Array),
    }
}

impl Target {
    pub fn token(self) -> Token {
        self.face.map_or(self.kind.token, |face| FACES[face as usize])
    }
}

named! {
    pub enum Operation {
        Sub = "sub_image",
        Image = "image",
    }
}

named! {
    pub enum Entry {
        Bound = "bound",
        Dsa = "dsa",
    }
}

named! {
    pub enum Unit {
        First = "0",
        Second = "1",
        Eighth = "7",
        Last = "last",
    }
}

named! {
    pub enum Source {
        Client = "client",
        ClientOdd = "client_odd",
        /// An unpack buffer, from offset 0.
        Pbo = "pbo",
        PboAligned = "pbo_aligned",
        /// At a few times the type's size, which is all that GL demands.
        PboUnaligned = "pbo_unaligned",
        /// At an offset that 16 bits cannot hold.
        PboFar = "pbo_far",
        PboPersistent = "pbo_persistent",
    }
}

impl Source {
    pub fn is_buffer(self) -> bool {
        !matches!(self, Self::Client | Self::ClientOdd)
    }
}

named! {
    pub enum Alignment: u32 {
        One = "1" => 1,
        Two = "2" => 2,
        Four = "4" => 4,
        Eight = "8" => 8,
    }
}

/// Pixels, rows and images, in blocks.
type Skipped = [u32; 3];

named! {
    pub enum Skip: Skipped {
        None = "none" => [0, 0, 0],
        Pixels = "pixels" => [3, 0, 0],
        Rows = "rows" => [0, 2, 0],
        PixelsRows = "pixels_rows" => [1, 3, 0],
        Images = "images" => [0, 0, 2],
        All = "all" => [2, 1, 1],
        Far = "far" => [257, 17, 0],
    }
}

named! {
    pub enum Swap {
        Off = "off",
        Bytes = "bytes",
        /// `UNPACK_LSB_FIRST`, which no texture upload obeys.
        Bits = "bits",
    }
}

named! {
    /// Which compressed block parameters are set. Before a plain upload they are left-overs.
    pub enum BlockStore {
        Off = "off",
        Width = "width",
        Height = "height",
        Depth = "depth",
        /// All but the size, so none takes effect.
        Sizeless = "sizeless",
    }
}

named! {
    /// How the texture comes to exist.
    pub enum Storage {
        /// Immutable where the context and the format allow it.
        Auto = "auto",
        Immutable = "immutable",
        Mutable = "mutable",
        /// Defined without data, then filled.
        Allocated = "allocated",
        /// The smallest level and last face first.
        Reversed = "reversed",
        /// Defined before with another size and format.
        Redefined = "redefined",
        /// Defined with another type than the upload's.
        Retyped = "retyped",
        /// The base level is 1 while the texture is defined, and during the upload.
        BaseLevel = "base_level",
        /// The base level is 1, and level 0 is never defined.
        Sparse = "sparse",
        /// Only the uploaded level or face exists at first. The others are defined after the upload.
        Piecemeal = "piecemeal",
        /// Allocated and never filled, so the upload is the first write.
        Fresh = "fresh",
    }
}

impl Storage {
    /// Whether the texture is defined under a base level of 1.
    pub fn raises_base_level(self) -> bool {
        matches!(self, Self::BaseLevel | Self::Sparse)
    }

    /// Whether levels are defined without data.
    pub fn is_dataless(self) -> bool {
        matches!(self, Self::Allocated | Self::Fresh)
    }

    pub fn is_mutable(self) -> bool {
        matches!(
            self,
            Self::Mutable
                | Self::Allocated
                | Self::Reversed
                | Self::Redefined
                | Self::Retyped
                | Self::Sparse
                | Self::Piecemeal
        )
    }
}

named! {
    pub enum Mips {
        /// Down to 1x1.
        Chain = "chain",
        /// Down to the uploaded level.
        Few = "few",
    }
}

named! {
    /// What else happens around the upload.
    pub enum Around {
        Nothing = "nothing",
        /// A draw samples the texture just before, with no sync.
        Sampled = "sampled",
        Attached = "attached",
        /// The level is cleared through a framebuffer just before, with no sync.
        Cleared = "cleared",
        Scissor = "scissor",
        Masks = "masks",
        Blend = "blend",
        Srgb = "srgb",
        /// Depth and stencil tests, culling and rasteriser discard.
        Tests = "tests",
        /// Pack state is set, and a pack buffer bound.
        Pack = "pack",
        /// The upload comes from a second context that shares the texture.
        Shared = "shared",
        /// A like texture is bound where the upload must not go.
        Bystander = "bystander",
        /// The same call, with other data, comes just before.
        Twice = "twice",
        /// A rejected upload comes just before.
        Rejected = "rejected",
        /// An error flag is set, and must stay set.
        PendingError = "pending_error",
        /// The texture's red and blue are swizzled.
        Swizzled = "swizzled",
        /// The texture's maximum level is 0.
        MaxLevel = "max_level",
        /// The texture is also bound on another unit.
        TwoUnits = "two_units",
        /// The region goes up in many small calls.
        Tiles = "tiles",
        /// Every level gets its own call.
        Levels = "levels",
    }
}

named! {
    /// What the texture went through between being filled and the upload.
    pub enum History {
        None = "none",
        /// Part of the region was updated under other pixel-store state. With a bystander, that one was.
        Updated = "updated",
        /// The same from a buffer, whatever the upload's own source.
        Streamed = "streamed",
        /// It was sampled, and the GPU has finished.
        Drawn = "drawn",
        /// It was attached to a framebuffer, and detached.
        Detached = "detached",
        /// Its mipmaps were generated, and filled again.
        Mipmapped = "mipmapped",
    }
}

named! {
    pub enum Data {
        Random = "random",
        /// The limits of the type, and values that must be clamped.
        Extreme = "extreme",
        /// One texel or block, repeated.
        Flat = "flat",
        Zero = "zero",
        /// ASTC blocks with HDR endpoints.
        Hdr = "hdr",
    }
}
