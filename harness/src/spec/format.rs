//! A texture's internal format, and what follows from its row in the table.

use std::{fmt, ops::Deref};

use super::codec::Codec;
use super::formats::FORMATS;
use super::{Api, Caps, Carries, Encoding, Feature, Layout, Token, Transfer, Type};
use crate::names::Named;

/// How a stored channel represents numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Unorm,
    Snorm,
    Uint,
    Sint,
    Float,
    SharedExponent,
}

/// The least that a texture keeps of each channel. Stencil, in channel 1, is always 8 unsigned bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Precision {
    pub number: Number,
    pub bits: [u8; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// At least this precision (GL §8.5.1).
    Sized(Precision),
    /// Normalised, with a number of bits that the driver picks and reports.
    Approximate,
    /// A base format: approximate on GL, and as precise as the defining type on ES.
    Unsized,
    Blocks(Codec),
}

pub struct Row {
    pub name: &'static str,
    pub token: Token,
    /// The layout that has exactly this format's channels.
    pub base: Layout,
    pub content: Content,
    pub srgb: bool,
    /// The types that ES accepts (ES 3.2 tables 8.2 and 8.3). The first is the native one on every API.
    pub types: &'static [Type],
    pub apis: &'static [Api],
    pub needs: &'static [Feature],
}

/// A row of the format table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Format(u8);

impl Deref for Format {
    type Target = Row;

    fn deref(&self) -> &'static Row {
        &FORMATS[usize::from(self.0)]
    }
}

impl Named for Format {
    const ALL: &'static [Self] = &{
        let mut all = [Self(0); FORMATS.len()];
        let mut index = 0;
        while index < all.len() {
            all[index] = Self(index as u8);
            index += 1;
        }
        all
    };

    fn name(self) -> &'static str {
        self.deref().name
    }

    fn alias(self) -> Option<&'static str> {
        Some(self.token.name)
    }
}

impl Format {
    pub const RGBA8: Self = Self::of(glow::RGBA8);
    pub const DEPTH24: Self = Self::of(glow::DEPTH_COMPONENT24);
    /// Unsized, as ES 2.0 has it.
    pub const RGBA: Self = Self::of(glow::RGBA);

    const fn of(token: u32) -> Self {
        let mut index = 0;
        while FORMATS[index].token.value != token {
            index += 1;
        }
        Self(index as u8)
    }

    pub fn from_token(token: Token) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.token == token)
    }

    pub fn codec(self) -> Option<Codec> {
        match self.content {
            Content::Blocks(codec) => Some(codec),
            _ => None,
        }
    }

    /// The codec as this driver decodes it.
    pub fn codec_on(self, caps: &Caps) -> Option<Codec> {
        self.codec().map(|codec| if caps.has(Feature::AstcHdr) { codec.with_hdr() } else { codec })
    }

    pub fn is_s3tc(self) -> bool {
        matches!(self.codec(), Some(Codec::Bc1 { .. } | Codec::Bc2 | Codec::Bc3))
    }

    pub fn is_astc(self) -> bool {
        matches!(self.codec(), Some(Codec::Astc { .. }))
    }

    pub fn is_rgtc(self) -> bool {
        matches!(self.codec(), Some(Codec::Bc4 { .. } | Codec::Bc5 { .. }))
    }

    /// Width and height of a block. A plain texel is a 1x1 block.
    pub fn block(self) -> [u32; 2] {
        self.codec().map_or([1, 1], Codec::block_size)
    }

    pub fn has_depth(self) -> bool {
        matches!(self.base.carries, Carries::Depth | Carries::DepthStencil)
    }

    pub fn has_stencil(self) -> bool {
        matches!(self.base.carries, Carries::Stencil | Carries::DepthStencil)
    }

    /// Whether `glTexStorage*` takes it.
    pub fn can_be_immutable(self) -> bool {
        !matches!(self.content, Content::Unsized | Content::Blocks(Codec::Etc1))
    }

    /// The layout and type that need no conversion. None for a compressed format.
    pub fn native(self, api: Api) -> Option<Transfer> {
        // ES demands that an unsized format be passed as the layout too, sRGB and BGRA included.
        let same = (api != Api::Gl && self.content == Content::Unsized).then(|| Layout::from_token(self.token));
        Some(Transfer::new(same.flatten().unwrap_or(self.base), *self.types.first()?))
    }

    /// Whether this format, layout and type are a legal triple, given the extensions in [`Self::transfer_needs`].
    pub fn accepts(self, api: Api, transfer: Transfer) -> bool {
        let Some(native) = self.native(api) else { return false };
        if api != Api::Gl {
            return transfer.layout == native.layout && self.types.contains(&transfer.ty);
        }
        let alike = match (self.base.carries, transfer.layout.carries) {
            (Carries::Depth | Carries::DepthStencil, given) => matches!(given, Carries::Depth | Carries::DepthStencil),
            (own, given) => own == given,
        };
        alike && transfer.is_paired() && transfer.layout.core && transfer.ty != Type::F16Oes
    }

    #[cfg(test)]
    pub fn transfers(self, api: Api) -> impl Iterator<Item = Transfer> {
        let pairs = Layout::ALL.iter().flat_map(|&layout| Type::ALL.iter().map(move |&ty| Transfer::new(layout, ty)));
        pairs.filter(move |&transfer| self.accepts(api, transfer))
    }

    /// The extension that adds a type to an unsized format.
    pub fn transfer_needs(self, ty: Type) -> Option<Feature> {
        match (self.content, ty) {
            (Content::Unsized, Type::F32) => Some(Feature::UnsizedFloat),
            (Content::Unsized, Type::F16Oes) => Some(Feature::UnsizedHalf),
            (Content::Unsized, Type::P2101010Rev) => Some(Feature::Unsized1010102),
            _ => None,
        }
    }

    /// A core ES 2.0 type, other than `ty`, that can define this unsized format.
    pub fn other_type(self, ty: Option<Type>) -> Option<Type> {
        let other = |&other: &Type| Some(other) != ty && self.transfer_needs(other).is_none();
        self.types.iter().copied().find(other).filter(|_| self.content == Content::Unsized && !self.has_depth())
    }

    /// What a level defined with type `ty` must keep. None where only the driver can say, and for blocks.
    pub fn precision(self, api: Api, ty: Type) -> Option<Precision> {
        match self.content {
            Content::Sized(precision) => Some(precision),
            Content::Unsized if api != Api::Gl => Some(self.effective_precision(ty)),
            _ => None,
        }
    }

    /// ES 3.2 table 8.9. ES 2.0 allows less, but the conformance tests do not.
    fn effective_precision(self, ty: Type) -> Precision {
        let (number, bits) = match ty.encoding {
            _ if self.has_depth() => (Number::Unorm, [16, 8, 0, 0]),
            Encoding::Packed(fields) | Encoding::Reversed(fields) => {
                (Number::Unorm, std::array::from_fn(|channel| fields.get(channel).copied().unwrap_or(0)))
            }
            Encoding::Float => (Number::Float, [ty.bytes as u8 * 8; 4]),
            _ => (Number::Unorm, [8; 4]),
        };
        Precision { number, bits }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name)
    }
}
