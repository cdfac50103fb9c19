//! How pixels lie in client memory: the `format` and `type` arguments of an upload (GL §8.4.4).

use super::{Token, token};
use crate::names::{Named, named};

/// What kind of data a layout carries. A texture takes only its own kind (GL §8.5.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carries {
    Colour,
    Integers,
    Depth,
    Stencil,
    DepthStencil,
}

pub struct LayoutRow {
    pub token: Token,
    pub carries: Carries,
    /// The channel that each element goes to. Depth is channel 0 and stencil channel 1.
    pub channels: &'static [usize],
    /// Whether core GL has it.
    pub core: bool,
}

const fn core(token: Token, carries: Carries, channels: &'static [usize]) -> LayoutRow {
    LayoutRow { token, carries, channels, core: true }
}

const fn es_only(token: Token, channels: &'static [usize]) -> LayoutRow {
    LayoutRow { token, carries: Carries::Colour, channels, core: false }
}

named! {
    /// The `format` argument. "Layout" keeps it apart from the texture's own format.
    pub enum Layout: LayoutRow {
        Red = "red" => core(token!(RED), Carries::Colour, &[0]),
        Green = "green" => core(token!(GREEN), Carries::Colour, &[1]),
        Blue = "blue" => core(token!(BLUE), Carries::Colour, &[2]),
        Rg = "rg" => core(token!(RG), Carries::Colour, &[0, 1]),
        Rgb = "rgb" => core(token!(RGB), Carries::Colour, &[0, 1, 2]),
        Bgr = "bgr" => core(token!(BGR), Carries::Colour, &[2, 1, 0]),
        Rgba = "rgba" => core(token!(RGBA), Carries::Colour, &[0, 1, 2, 3]),
        Bgra = "bgra" => core(token!(BGRA), Carries::Colour, &[2, 1, 0, 3]),
        RedInteger = "red_integer" => core(token!(RED_INTEGER), Carries::Integers, &[0]),
        GreenInteger = "green_integer" => core(token!(GREEN_INTEGER), Carries::Integers, &[1]),
        BlueInteger = "blue_integer" => core(token!(BLUE_INTEGER), Carries::Integers, &[2]),
        RgInteger = "rg_integer" => core(token!(RG_INTEGER), Carries::Integers, &[0, 1]),
        RgbInteger = "rgb_integer" => core(token!(RGB_INTEGER), Carries::Integers, &[0, 1, 2]),
        BgrInteger = "bgr_integer" => core(token!(BGR_INTEGER), Carries::Integers, &[2, 1, 0]),
        RgbaInteger = "rgba_integer" => core(token!(RGBA_INTEGER), Carries::Integers, &[0, 1, 2, 3]),
        BgraInteger = "bgra_integer" => core(token!(BGRA_INTEGER), Carries::Integers, &[2, 1, 0, 3]),
        Depth = "depth_component" => core(token!(DEPTH_COMPONENT), Carries::Depth, &[0]),
        Stencil = "stencil_index" => core(token!(STENCIL_INDEX), Carries::Stencil, &[1]),
        DepthStencil = "depth_stencil" => core(token!(DEPTH_STENCIL), Carries::DepthStencil, &[0, 1]),
        Alpha = "alpha" => es_only(token!(ALPHA), &[3]),
        Luminance = "luminance" => es_only(token!(LUMINANCE), &[0]),
        LuminanceAlpha = "luminance_alpha" => es_only(token!(LUMINANCE_ALPHA), &[0, 3]),
        Srgb = "srgb" => es_only(token!(SRGB), &[0, 1, 2]),
        SrgbAlpha = "srgb_alpha" => es_only(token!(SRGB_ALPHA), &[0, 1, 2, 3]),
    }
}

/// How a type's bits become numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Unsigned,
    Signed,
    Float,
    /// Unsigned fields of these widths in one word, the first element in the highest bits.
    Packed(&'static [u8]),
    /// The same, with the first element in the lowest bits.
    Reversed(&'static [u8]),
    /// Unsigned floats of 11, 11 and 10 bits.
    SmallFloats,
    SharedExponent,
    /// 24 bits of depth above 8 of stencil.
    DepthStencil,
    /// A float of depth, then a word whose low byte is stencil.
    FloatDepthStencil,
}

pub struct TypeRow {
    pub token: Token,
    /// The size of one element or packed word: the unit of byte swapping and of buffer offsets.
    pub bytes: usize,
    pub encoding: Encoding,
}

const fn row(token: Token, bytes: usize, encoding: Encoding) -> TypeRow {
    TypeRow { token, bytes, encoding }
}

use Encoding::{Packed, Reversed};

named! {
    /// The `type` argument.
    pub enum Type: TypeRow {
        U8 = "unsigned_byte" => row(token!(UNSIGNED_BYTE), 1, Encoding::Unsigned),
        I8 = "byte" => row(token!(BYTE), 1, Encoding::Signed),
        U16 = "unsigned_short" => row(token!(UNSIGNED_SHORT), 2, Encoding::Unsigned),
        I16 = "short" => row(token!(SHORT), 2, Encoding::Signed),
        U32 = "unsigned_int" => row(token!(UNSIGNED_INT), 4, Encoding::Unsigned),
        I32 = "int" => row(token!(INT), 4, Encoding::Signed),
        F16 = "half_float" => row(token!(HALF_FLOAT), 2, Encoding::Float),
        F16Oes = "half_float_oes" => row(token!(HALF_FLOAT_OES = 0x8D61), 2, Encoding::Float),
        F32 = "float" => row(token!(FLOAT), 4, Encoding::Float),
        P332 = "unsigned_byte_3_3_2" => row(token!(UNSIGNED_BYTE_3_3_2), 1, Packed(&[3, 3, 2])),
        P233Rev = "unsigned_byte_2_3_3_rev" => row(token!(UNSIGNED_BYTE_2_3_3_REV), 1, Reversed(&[3, 3, 2])),
        P565 = "unsigned_short_5_6_5" => row(token!(UNSIGNED_SHORT_5_6_5), 2, Packed(&[5, 6, 5])),
        P565Rev = "unsigned_short_5_6_5_rev" => row(token!(UNSIGNED_SHORT_5_6_5_REV), 2, Reversed(&[5, 6, 5])),
        P4444 = "unsigned_short_4_4_4_4" => row(token!(UNSIGNED_SHORT_4_4_4_4), 2, Packed(&[4; 4])),
        P4444Rev = "unsigned_short_4_4_4_4_rev" => row(token!(UNSIGNED_SHORT_4_4_4_4_REV), 2, Reversed(&[4; 4])),
        P5551 = "unsigned_short_5_5_5_1" => row(token!(UNSIGNED_SHORT_5_5_5_1), 2, Packed(&[5, 5, 5, 1])),
        P1555Rev = "unsigned_short_1_5_5_5_rev" => row(token!(UNSIGNED_SHORT_1_5_5_5_REV), 2, Reversed(&[5, 5, 5, 1])),
        P8888 = "unsigned_int_8_8_8_8" => row(token!(UNSIGNED_INT_8_8_8_8), 4, Packed(&[8; 4])),
        P8888Rev = "unsigned_int_8_8_8_8_rev" => row(token!(UNSIGNED_INT_8_8_8_8_REV), 4, Reversed(&[8; 4])),
        P1010102 = "unsigned_int_10_10_10_2" => row(token!(UNSIGNED_INT_10_10_10_2), 4, Packed(&[10, 10, 10, 2])),
        P2101010Rev = "unsigned_int_2_10_10_10_rev" => row(token!(UNSIGNED_INT_2_10_10_10_REV), 4, Reversed(&[10, 10, 10, 2])),
        F101111Rev = "unsigned_int_10f_11f_11f_rev" => row(token!(UNSIGNED_INT_10F_11F_11F_REV), 4, Encoding::SmallFloats),
        E5999Rev = "unsigned_int_5_9_9_9_rev" => row(token!(UNSIGNED_INT_5_9_9_9_REV), 4, Encoding::SharedExponent),
        D24S8 = "unsigned_int_24_8" => row(token!(UNSIGNED_INT_24_8), 4, Encoding::DepthStencil),
        D32S8 = "float_32_unsigned_int_24_8_rev" => row(token!(FLOAT_32_UNSIGNED_INT_24_8_REV), 4, Encoding::FloatDepthStencil),
    }
}

impl Layout {
    pub fn from_token(token: Token) -> Option<Self> {
        Self::ALL.iter().copied().find(|layout| layout.token == token)
    }

    /// Whether a code stands for itself, and not for a fraction of the largest.
    pub fn is_integral(self) -> bool {
        matches!(self.carries, Carries::Integers | Carries::Stencil)
    }
}

impl Type {
    pub fn from_token(token: Token) -> Option<Self> {
        Self::ALL.iter().copied().find(|ty| ty.token == token)
    }

    /// Of one element that is an integer.
    pub fn largest_code(self) -> u32 {
        u32::MAX >> (32 - 8 * self.bytes + usize::from(self.encoding == Encoding::Signed))
    }

    /// Whether one word holds a whole pixel.
    pub fn is_packed(self) -> bool {
        !matches!(self.encoding, Encoding::Unsigned | Encoding::Signed | Encoding::Float)
    }
}

/// A layout with a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    pub layout: Layout,
    pub ty: Type,
}

impl Transfer {
    pub const fn new(layout: Layout, ty: Type) -> Self {
        Self { layout, ty }
    }

    pub fn pixel_bytes(self) -> usize {
        match self.ty.encoding {
            Encoding::FloatDepthStencil => 8,
            _ if self.ty.is_packed() => self.ty.bytes,
            _ => self.ty.bytes * self.layout.channels.len(),
        }
    }

    /// Whether the type suits the layout (GL table 8.5, §8.4.4).
    pub fn is_paired(self) -> bool {
        use Layout::{Bgra, BgraInteger, DepthStencil, Rgb, RgbInteger, Rgba, RgbaInteger};
        match self.ty.encoding {
            Packed([_, _, _]) | Reversed([_, _, _]) => matches!(self.layout, Rgb | RgbInteger),
            Packed(_) | Reversed(_) => matches!(self.layout, Rgba | Bgra | RgbaInteger | BgraInteger),
            Encoding::SmallFloats | Encoding::SharedExponent => self.layout == Rgb,
            Encoding::DepthStencil | Encoding::FloatDepthStencil => self.layout == DepthStencil,
            Encoding::Float if self.layout.carries == Carries::Integers => false,
            Encoding::Unsigned | Encoding::Signed | Encoding::Float => self.layout != DepthStencil,
        }
    }
}
