//! The kinds of texture, and the shape of their levels.

use super::caps::{ALL, GL, GL_ES3};
use super::codec::Codec;
use super::{Api, Caps, Feature, Format, Limits, Token, token};
use crate::names::{Named, named};

/// Width, height and depth. Layers and cube faces count along the first axis that the texels do not use.
pub type Extent = [u32; 3];

pub struct KindRow {
    /// The binding point.
    pub token: Token,
    pub binding: Token,
    /// The N of `glTexStorageND`, and of the bound upload calls.
    pub dimensions: usize,
    /// How many axes halve from level to level.
    pub shrinking: usize,
    pub apis: &'static [Api],
}

const fn row(token: Token, binding: Token, dimensions: usize, shrinking: usize, apis: &'static [Api]) -> KindRow {
    KindRow { token, binding, dimensions, shrinking, apis }
}

named! {
    pub enum Kind: KindRow {
        D1 = "1d" => row(token!(TEXTURE_1D), token!(TEXTURE_BINDING_1D), 1, 1, GL),
        D1Array = "1d_array" => row(token!(TEXTURE_1D_ARRAY), token!(TEXTURE_BINDING_1D_ARRAY), 2, 1, GL),
        D2 = "2d" => row(token!(TEXTURE_2D), token!(TEXTURE_BINDING_2D), 2, 2, ALL),
        Rectangle = "rectangle" => row(token!(TEXTURE_RECTANGLE), token!(TEXTURE_BINDING_RECTANGLE), 2, 2, GL),
        Cube = "cube" => row(token!(TEXTURE_CUBE_MAP), token!(TEXTURE_BINDING_CUBE_MAP), 2, 2, ALL),
        D2Array = "2d_array" => row(token!(TEXTURE_2D_ARRAY), token!(TEXTURE_BINDING_2D_ARRAY), 3, 2, GL_ES3),
        CubeArray = "cube_array" => row(token!(TEXTURE_CUBE_MAP_ARRAY), token!(TEXTURE_BINDING_CUBE_MAP_ARRAY), 3, 2, GL_ES3),
        D3 = "3d" => row(token!(TEXTURE_3D), token!(TEXTURE_BINDING_3D), 3, 3, GL_ES3),
    }
}

/// The faces in the order of their layers (GL table 9.3).
pub const FACES: [Token; 6] = [
    token!(TEXTURE_CUBE_MAP_POSITIVE_X),
    token!(TEXTURE_CUBE_MAP_NEGATIVE_X),
    token!(TEXTURE_CUBE_MAP_POSITIVE_Y),
    token!(TEXTURE_CUBE_MAP_NEGATIVE_Y),
    token!(TEXTURE_CUBE_MAP_POSITIVE_Z),
    token!(TEXTURE_CUBE_MAP_NEGATIVE_Z),
];

/// Whether a kind of texture can hold a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Yes,
    No,
    /// The specifications disagree or are silent, so a driver may refuse.
    Unclear,
}

impl Kind {
    /// The kind and cube face that a bound upload call addresses. A whole cube map is no such target.
    pub fn of_image_target(target: Token) -> Option<(Self, u32)> {
        let face = FACES.iter().position(|&face| face == target).map(|face| (Self::Cube, face as u32));
        face.or_else(|| {
            Self::ALL.iter().find(|kind| kind.token == target && **kind != Self::Cube).map(|&kind| (kind, 0))
        })
    }

    /// The target that addresses a slice in a bound call.
    pub fn image_target(self, slice: u32) -> Token {
        if self == Self::Cube { FACES[slice as usize] } else { self.token }
    }

    /// The N of an upload call. By name, the faces of a cube map are the layers of a 3D one (GL table 8.15).
    pub fn call_dimensions(self, named: bool) -> usize {
        if named && self == Self::Cube { 3 } else { self.dimensions }
    }

    pub fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    pub fn largest(self, limits: &Limits) -> Extent {
        match self {
            Self::D1 => [limits.size, 1, 1],
            Self::D1Array => [limits.size, limits.layers, 1],
            Self::D2 => [limits.size, limits.size, 1],
            Self::Rectangle => [limits.rectangle, limits.rectangle, 1],
            Self::Cube => [limits.cube, limits.cube, 6],
            Self::D2Array => [limits.size, limits.size, limits.layers],
            Self::CubeArray => [limits.cube, limits.cube, limits.layers],
            Self::D3 => [limits.volume; 3],
        }
    }

    pub fn level_size(self, size: Extent, level: u32) -> Extent {
        std::array::from_fn(|axis| if axis < self.shrinking { (size[axis] >> level).max(1) } else { size[axis] })
    }

    /// The number of levels in a whole mip chain.
    pub fn chain(self, size: Extent) -> u32 {
        let longest = size[..self.shrinking].iter().fold(1, |longest, &length| length.max(longest));
        if self == Self::Rectangle { 1 } else { longest.ilog2() + 1 }
    }

    /// GL §8.5, §8.7 and the compression extensions.
    pub fn holds(self, format: Format, caps: &Caps) -> Holds {
        let when = |yes: bool| if yes { Holds::Yes } else { Holds::No };
        let Some(codec) = format.codec() else {
            return when(self != Self::D3 || !(format.has_depth() || format.has_stencil()));
        };

        match (self, codec) {
            (Self::D1 | Self::D1Array | Self::Rectangle, _) => Holds::No,
            (Self::D2 | Self::Cube, _) | (_, Codec::Bc6h { .. } | Codec::Bc7) => Holds::Yes,
            (_, Codec::Etc1) => Holds::Unclear,
            (Self::D3, Codec::Astc { .. }) => when(caps.has(Feature::AstcSliced)),
            (Self::D3, _) if format.is_s3tc() && caps.has(Feature::Vtc) => Holds::Unclear,
            (Self::D3, _) => Holds::No,
            (_, Codec::Astc { .. }) => Holds::Yes,
            _ if format.is_rgtc() && caps.es => Holds::Unclear,
            (Self::D2Array, _) => Holds::Yes,
            _ if format.is_s3tc() || caps.version < if caps.es { (3, 2) } else { (4, 6) } => Holds::Unclear,
            _ => Holds::Yes,
        }
    }
}

/// A box of texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub offset: Extent,
    pub size: Extent,
}

impl Region {
    pub fn whole(size: Extent) -> Self {
        Self { offset: [0; 3], size }
    }

    /// One whole slice, layer or face of a level.
    pub fn slice([width, height, _]: Extent, z: u32) -> Self {
        Self { offset: [0, 0, z], size: [width, height, 1] }
    }

    pub fn overlap(&self, other: &Self) -> Option<Self> {
        let offset: Extent = std::array::from_fn(|axis| self.offset[axis].max(other.offset[axis]));
        let size =
            std::array::from_fn(|axis| self.span(axis).end.min(other.span(axis).end).saturating_sub(offset[axis]));
        Some(Self { offset, size }).filter(|region| !region.size.contains(&0))
    }

    pub fn span(&self, axis: usize) -> std::ops::Range<u32> {
        self.offset[axis]..self.offset[axis] + self.size[axis]
    }

    pub fn contains(&self, at: Extent) -> bool {
        (0..3).all(|axis| self.span(axis).contains(&at[axis]))
    }
}

/// Everything about a texture but its texels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub kind: Kind,
    pub format: Format,
    /// Of level 0, whether or not that is defined.
    pub size: Extent,
    pub levels: std::ops::Range<u32>,
}

impl Shape {
    pub fn level_size(&self, level: u32) -> Extent {
        self.kind.level_size(self.size, level)
    }

    pub fn texels(&self) -> u64 {
        self.levels.clone().map(|level| self.level_size(level).map(u64::from).iter().product::<u64>()).sum()
    }
}
