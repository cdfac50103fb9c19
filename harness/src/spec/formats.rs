//! The format table: one row for each internal format.

use super::caps::{ALL, ES, GL, GL_ES2, GL_ES3};
use super::codec::AstcProfile::{self, Ldr, Srgb};
use super::codec::Codec::{self, *};
use super::format::Row;
use super::{Api, Content, Feature as F, Layout, Number, Precision, Token, Type, token};
use Layout::{Alpha, Depth, DepthStencil, Luminance, LuminanceAlpha, Red, Rg, Rgb, Rgba, Stencil};
use Layout::{RedInteger, RgInteger, RgbInteger, RgbaInteger};
use Number::*;
use Type::*;

#[rustfmt::skip]
pub(super) const FORMATS: &[Row] = &[
    sized("rgba8", token!(RGBA8), Rgba, Unorm, [8; 4], &[U8]),
    sized("rgb8", token!(RGB8), Rgb, Unorm, [8; 4], &[U8]),
    sized("rg8", token!(RG8), Rg, Unorm, [8; 4], &[U8]),
    sized("r8", token!(R8), Red, Unorm, [8; 4], &[U8]),
    sized("r8_snorm", token!(R8_SNORM), Red, Snorm, [8; 4], &[I8]),
    sized("rg8_snorm", token!(RG8_SNORM), Rg, Snorm, [8; 4], &[I8]),
    sized("rgb8_snorm", token!(RGB8_SNORM), Rgb, Snorm, [8; 4], &[I8]),
    sized("rgba8_snorm", token!(RGBA8_SNORM), Rgba, Snorm, [8; 4], &[I8]),
    sized("r16", token!(R16), Red, Unorm, [16; 4], &[U16]).needs(&[F::Norm16]),
    sized("rg16", token!(RG16), Rg, Unorm, [16; 4], &[U16]).needs(&[F::Norm16]),
    sized("rgb16", token!(RGB16), Rgb, Unorm, [16; 4], &[U16]).needs(&[F::Norm16]),
    sized("rgba16", token!(RGBA16), Rgba, Unorm, [16; 4], &[U16]).needs(&[F::Norm16]),
    sized("r16_snorm", token!(R16_SNORM), Red, Snorm, [16; 4], &[I16]).needs(&[F::Norm16]),
    sized("rg16_snorm", token!(RG16_SNORM), Rg, Snorm, [16; 4], &[I16]).needs(&[F::Norm16]),
    sized("rgb16_snorm", token!(RGB16_SNORM), Rgb, Snorm, [16; 4], &[I16]).needs(&[F::Norm16]),
    sized("rgba16_snorm", token!(RGBA16_SNORM), Rgba, Snorm, [16; 4], &[I16]).needs(&[F::Norm16]),
    sized("r16f", token!(R16F), Red, Float, [16; 4], &[F16, F32]),
    sized("rg16f", token!(RG16F), Rg, Float, [16; 4], &[F16, F32]),
    sized("rgb16f", token!(RGB16F), Rgb, Float, [16; 4], &[F16, F32]),
    sized("rgba16f", token!(RGBA16F), Rgba, Float, [16; 4], &[F16, F32]),
    sized("r32f", token!(R32F), Red, Float, [32; 4], &[F32]),
    sized("rg32f", token!(RG32F), Rg, Float, [32; 4], &[F32]),
    sized("rgb32f", token!(RGB32F), Rgb, Float, [32; 4], &[F32]),
    sized("rgba32f", token!(RGBA32F), Rgba, Float, [32; 4], &[F32]),
    sized("r8ui", token!(R8UI), RedInteger, Uint, [8; 4], &[U8]),
    sized("rg8ui", token!(RG8UI), RgInteger, Uint, [8; 4], &[U8]),
    sized("rgb8ui", token!(RGB8UI), RgbInteger, Uint, [8; 4], &[U8]),
    sized("rgba8ui", token!(RGBA8UI), RgbaInteger, Uint, [8; 4], &[U8]),
    sized("r8i", token!(R8I), RedInteger, Sint, [8; 4], &[I8]),
    sized("rg8i", token!(RG8I), RgInteger, Sint, [8; 4], &[I8]),
    sized("rgb8i", token!(RGB8I), RgbInteger, Sint, [8; 4], &[I8]),
    sized("rgba8i", token!(RGBA8I), RgbaInteger, Sint, [8; 4], &[I8]),
    sized("r16ui", token!(R16UI), RedInteger, Uint, [16; 4], &[U16]),
    sized("rg16ui", token!(RG16UI), RgInteger, Uint, [16; 4], &[U16]),
    sized("rgb16ui", token!(RGB16UI), RgbInteger, Uint, [16; 4], &[U16]),
    sized("rgba16ui", token!(RGBA16UI), RgbaInteger, Uint, [16; 4], &[U16]),
    sized("r16i", token!(R16I), RedInteger, Sint, [16; 4], &[I16]),
    sized("rg16i", token!(RG16I), RgInteger, Sint, [16; 4], &[I16]),
    sized("rgb16i", token!(RGB16I), RgbInteger, Sint, [16; 4], &[I16]),
    sized("rgba16i", token!(RGBA16I), RgbaInteger, Sint, [16; 4], &[I16]),
    sized("r32ui", token!(R32UI), RedInteger, Uint, [32; 4], &[U32]),
    sized("rg32ui", token!(RG32UI), RgInteger, Uint, [32; 4], &[U32]),
    sized("rgb32ui", token!(RGB32UI), RgbInteger, Uint, [32; 4], &[U32]),
    sized("rgba32ui", token!(RGBA32UI), RgbaInteger, Uint, [32; 4], &[U32]),
    sized("r32i", token!(R32I), RedInteger, Sint, [32; 4], &[I32]),
    sized("rg32i", token!(RG32I), RgInteger, Sint, [32; 4], &[I32]),
    sized("rgb32i", token!(RGB32I), RgbInteger, Sint, [32; 4], &[I32]),
    sized("rgba32i", token!(RGBA32I), RgbaInteger, Sint, [32; 4], &[I32]),
    sized("srgb8", token!(SRGB8), Rgb, Unorm, [8; 4], &[U8]).srgb(),
    sized("srgb8_alpha8", token!(SRGB8_ALPHA8), Rgba, Unorm, [8; 4], &[U8]).srgb(),
    sized("sr8", token!(SR8_EXT = 0x8FBD), Red, Unorm, [8; 4], &[U8]).srgb().needs(&[F::SrgbR8]),
    sized("srg8", token!(SRG8_EXT = 0x8FBE), Rg, Unorm, [8; 4], &[U8]).srgb().needs(&[F::SrgbRg8]),
    sized("rgb565", token!(RGB565), Rgb, Unorm, [5, 6, 5, 0], &[P565, U8]).needs(&[F::Rgb565]),
    sized("rgba4", token!(RGBA4), Rgba, Unorm, [4; 4], &[P4444, U8]),
    sized("rgb5_a1", token!(RGB5_A1), Rgba, Unorm, [5, 5, 5, 1], &[P5551, U8, P2101010Rev]),
    sized("rgb10_a2", token!(RGB10_A2), Rgba, Unorm, [10, 10, 10, 2], &[P2101010Rev]),
    sized("rgb10_a2ui", token!(RGB10_A2UI), RgbaInteger, Uint, [10, 10, 10, 2], &[P2101010Rev]),
    sized("r11f_g11f_b10f", token!(R11F_G11F_B10F), Rgb, Float, [11, 11, 10, 0], &[F101111Rev, F16, F32]),
    sized("rgb9_e5", token!(RGB9_E5), Rgb, SharedExponent, [9; 4], &[E5999Rev, F16, F32]),
    sized("depth_component16", token!(DEPTH_COMPONENT16), Depth, Unorm, [16, 0, 0, 0], &[U16, U32]),
    sized("depth_component24", token!(DEPTH_COMPONENT24), Depth, Unorm, [24, 0, 0, 0], &[U32]),
    sized("depth_component32f", token!(DEPTH_COMPONENT32F), Depth, Float, [32, 0, 0, 0], &[F32]),
    sized("depth24_stencil8", token!(DEPTH24_STENCIL8), DepthStencil, Unorm, [24, 8, 0, 0], &[D24S8]),
    sized("depth32f_stencil8", token!(DEPTH32F_STENCIL8), DepthStencil, Float, [32, 8, 0, 0], &[D32S8]),
    sized("stencil_index8", token!(STENCIL_INDEX8), Stencil, Uint, [0, 8, 0, 0], &[U8]).needs(&[F::Stencil8]),
    approximate("r3_g3_b2", token!(R3_G3_B2), Rgb, &[P332]),
    approximate("rgb4", token!(RGB4), Rgb, &[U8]),
    approximate("rgb5", token!(RGB5), Rgb, &[U8]),
    approximate("rgb10", token!(RGB10), Rgb, &[U16]),
    approximate("rgb12", token!(RGB12), Rgb, &[U16]),
    approximate("rgba2", token!(RGBA2), Rgba, &[U8]),
    approximate("rgba12", token!(RGBA12), Rgba, &[U16]),
    approximate("depth_component32", token!(DEPTH_COMPONENT32), Depth, &[U32]),
    base("rgba", token!(RGBA), Rgba, &[U8, P4444, P5551, P2101010Rev, F16Oes, F32], ALL),
    base("rgb", token!(RGB), Rgb, &[U8, P565, F16Oes, F32], ALL),
    base("alpha", token!(ALPHA), Alpha, &[U8, F16Oes, F32], ES),
    base("luminance", token!(LUMINANCE), Luminance, &[U8, F16Oes, F32], ES),
    base("luminance_alpha", token!(LUMINANCE_ALPHA), LuminanceAlpha, &[U8, F16Oes, F32], ES),
    base("bgra", token!(BGRA), Rgba, &[U8], ES).needs(&[F::Bgra]),
    base("red", token!(RED), Red, &[U8, F16Oes, F32], GL_ES2).needs(&[F::Rg]),
    base("rg", token!(RG), Rg, &[U8, F16Oes, F32], GL_ES2).needs(&[F::Rg]),
    base("srgb", token!(SRGB), Rgb, &[U8], GL_ES2).srgb().needs(&[F::Srgb]),
    base("srgb_alpha", token!(SRGB_ALPHA), Rgba, &[U8], GL_ES2).srgb().needs(&[F::Srgb]),
    base("depth_component", token!(DEPTH_COMPONENT), Depth, &[U16, U32], GL_ES2).needs(&[F::UnsizedDepth]),
    base("depth_stencil", token!(DEPTH_STENCIL), DepthStencil, &[D24S8], GL_ES2).needs(&[F::UnsizedDepth, F::UnsizedDepthStencil]),
    blocks("bc1", token!(COMPRESSED_RGB_S3TC_DXT1_EXT), Rgb, Bc1 { alpha: false }, &[F::Dxt1]),
    blocks("bc1_srgb", token!(COMPRESSED_SRGB_S3TC_DXT1_EXT), Rgb, Bc1 { alpha: false }, &[F::Dxt1, F::S3tcSrgb]).srgb(),
    blocks("bc1a", token!(COMPRESSED_RGBA_S3TC_DXT1_EXT), Rgba, Bc1 { alpha: true }, &[F::Dxt1]),
    blocks("bc1a_srgb", token!(COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT), Rgba, Bc1 { alpha: true }, &[F::Dxt1, F::S3tcSrgb]).srgb(),
    blocks("bc2", token!(COMPRESSED_RGBA_S3TC_DXT3_EXT), Rgba, Bc2, &[F::Dxt3]),
    blocks("bc2_srgb", token!(COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT), Rgba, Bc2, &[F::Dxt3, F::S3tcSrgb]).srgb(),
    blocks("bc3", token!(COMPRESSED_RGBA_S3TC_DXT5_EXT), Rgba, Bc3, &[F::Dxt5]),
    blocks("bc3_srgb", token!(COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT), Rgba, Bc3, &[F::Dxt5, F::S3tcSrgb]).srgb(),
    blocks("bc4", token!(COMPRESSED_RED_RGTC1), Red, Bc4 { signed: false }, &[F::Rgtc]),
    blocks("bc4_snorm", token!(COMPRESSED_SIGNED_RED_RGTC1), Red, Bc4 { signed: true }, &[F::Rgtc]),
    blocks("bc5", token!(COMPRESSED_RG_RGTC2), Rg, Bc5 { signed: false }, &[F::Rgtc]),
    blocks("bc5_snorm", token!(COMPRESSED_SIGNED_RG_RGTC2), Rg, Bc5 { signed: true }, &[F::Rgtc]),
    blocks("bc6h", token!(COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT), Rgb, Bc6h { signed: false }, &[F::Bptc]),
    blocks("bc6h_signed", token!(COMPRESSED_RGB_BPTC_SIGNED_FLOAT), Rgb, Bc6h { signed: true }, &[F::Bptc]),
    blocks("bc7", token!(COMPRESSED_RGBA_BPTC_UNORM), Rgba, Bc7, &[F::Bptc]),
    blocks("bc7_srgb", token!(COMPRESSED_SRGB_ALPHA_BPTC_UNORM), Rgba, Bc7, &[F::Bptc]).srgb(),
    blocks("etc1", token!(ETC1_RGB8_OES = 0x8D64), Rgb, Etc1, &[F::Etc1]).on(ES),
    blocks("etc2_rgb8", token!(COMPRESSED_RGB8_ETC2), Rgb, Etc2Rgb, &[F::Etc2]).on(GL_ES3),
    blocks("etc2_srgb8", token!(COMPRESSED_SRGB8_ETC2), Rgb, Etc2Rgb, &[F::Etc2]).srgb().on(GL_ES3),
    blocks("etc2_rgb8_a1", token!(COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2), Rgba, Etc2PunchThrough, &[F::Etc2]).on(GL_ES3),
    blocks("etc2_srgb8_a1", token!(COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2), Rgba, Etc2PunchThrough, &[F::Etc2]).srgb().on(GL_ES3),
    blocks("etc2_rgba8", token!(COMPRESSED_RGBA8_ETC2_EAC), Rgba, Etc2Rgba, &[F::Etc2]).on(GL_ES3),
    blocks("etc2_srgb8_alpha8", token!(COMPRESSED_SRGB8_ALPHA8_ETC2_EAC), Rgba, Etc2Rgba, &[F::Etc2]).srgb().on(GL_ES3),
    blocks("eac_r11", token!(COMPRESSED_R11_EAC), Red, EacR11 { signed: false }, &[F::Etc2]).on(GL_ES3),
    blocks("eac_r11_snorm", token!(COMPRESSED_SIGNED_R11_EAC), Red, EacR11 { signed: true }, &[F::Etc2]).on(GL_ES3),
    blocks("eac_rg11", token!(COMPRESSED_RG11_EAC), Rg, EacRg11 { signed: false }, &[F::Etc2]).on(GL_ES3),
    blocks("eac_rg11_snorm", token!(COMPRESSED_SIGNED_RG11_EAC), Rg, EacRg11 { signed: true }, &[F::Etc2]).on(GL_ES3),
    astc("astc_4x4", token!(COMPRESSED_RGBA_ASTC_4x4_KHR), 4, 4, Ldr),
    astc("astc_4x4_srgb", token!(COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR), 4, 4, Srgb),
    astc("astc_5x4", token!(COMPRESSED_RGBA_ASTC_5x4_KHR), 5, 4, Ldr),
    astc("astc_5x4_srgb", token!(COMPRESSED_SRGB8_ALPHA8_ASTC_5x4_KHR), 5, 4, Srgb),
    astc("astc_5x5", token!(COMPRESSED_RGBA_ASTC_5x5_KHR), 5, 5, Ldr),
    astc("astc_5x5_srgb", token!(COMPRESSED_SRGB8_ALPHA8_ASTC_5x5_KHR), 5, 5, Srgb),
    astc("astc_6x5", token!(COMPRESSED_RGBA_ASTC_6x5_KHR), 6, 5, Ldr),
    astc("astc_6x5_srgb", token!(COMPRESSED_SRGB8_ALPHA8_ASTC_6x5_KHR), 6, 5, Srgb),
    astc("astc_6x6", token!(COMPRESSED_RGBA_ASTC_6x6_KHR), 6, 6, Ldr),
    astc("astc_6x6_srgb", token!(COMPRESSED_SRGB8_ALPHA8_ASTC_6x6_KHR), 6, 6, Srgb),
    astc("astc_8x5", token!(COMPRESSED_RGBA_ASTC_8x5_KHR), 8, 5, Ldr),
    astc("astc_8x5_srgb", token!(COMPRESSED_SRGB8_ALPHA8_ASTC_8x5_KHR), 8, 5, Srgb),
    astc("astc_8x6", token!(COMPRESSED_RGBA_ASTC_8x6_KHR), 8, 6, Ldr),
    astc("astc_8x6_srgb", token!(COMPRESSED_SRGB8_ALPHA8_ASTC_8x6_KHR), 8, 6, Srgb),
    astc("astc_8x8", token!(COMPRESSED_RGBA_ASTC_8x8_KHR), 8, 8, Ldr),
    astc("astc_8x8_srgb", token!(COMPRESSED_SRGB8_ALPHA8_ASTC_8x8_KHR), 8, 8, Srgb),
    astc("astc_10x5", token!(COMPRESSED_RGBA_ASTC_10x5_KHR), 10, 5, Ldr),
    astc("astc_10x5_srgb", token!(COMPRESSED_SRGB8_ALPHA8_ASTC_10x5_KHR), 10, 5, Srgb),
    astc("astc_10x6", token!(COMPRESSED_RGBA_ASTC_10x6_KHR), 10, 6, Ldr),
    astc("astc_10x6_srgb", token!(COMPRESSED_SRGB8_ALPHA8_ASTC_10x6_KHR), 10, 6, Srgb),
    astc("astc_10x8", token!(COMPRESSED_RGBA_ASTC_10x8_KHR), 10, 8, Ldr),
    astc("astc_10x8_srgb", token!(COMPRESSED_SRGB8_ALPHA8_ASTC_10x8_KHR), 10, 8, Srgb),
    astc("astc_10x10", token!(COMPRESSED_RGBA_ASTC_10x10_KHR), 10, 10, Ldr),
    astc("astc_10x10_srgb", token!(COMPRESSED_SRGB8_ALPHA8_ASTC_10x10_KHR), 10, 10, Srgb),
    astc("astc_12x10", token!(COMPRESSED_RGBA_ASTC_12x10_KHR), 12, 10, Ldr),
    astc("astc_12x10_srgb", token!(COMPRESSED_SRGB8_ALPHA8_ASTC_12x10_KHR), 12, 10, Srgb),
    astc("astc_12x12", token!(COMPRESSED_RGBA_ASTC_12x12_KHR), 12, 12, Ldr),
    astc("astc_12x12_srgb", token!(COMPRESSED_SRGB8_ALPHA8_ASTC_12x12_KHR), 12, 12, Srgb),
];

const fn base(name: &'static str, token: Token, base: Layout, types: &'static [Type], apis: &'static [Api]) -> Row {
    Row { name, token, base, content: Content::Unsized, srgb: false, types, apis, needs: &[] }
}

const fn sized(
    name: &'static str,
    token: Token,
    layout: Layout,
    number: Number,
    bits: [u8; 4],
    types: &'static [Type],
) -> Row {
    Row { content: Content::Sized(Precision { number, bits }), ..base(name, token, layout, types, GL_ES3) }
}

const fn approximate(name: &'static str, token: Token, layout: Layout, types: &'static [Type]) -> Row {
    Row { content: Content::Approximate, ..base(name, token, layout, types, GL) }
}

const fn blocks(name: &'static str, token: Token, layout: Layout, codec: Codec, needs: &'static [F]) -> Row {
    Row { content: Content::Blocks(codec), needs, ..base(name, token, layout, &[], ALL) }
}

const fn astc(name: &'static str, token: Token, width: u8, height: u8, profile: AstcProfile) -> Row {
    Row { srgb: matches!(profile, Srgb), ..blocks(name, token, Rgba, Astc { width, height, profile }, &[F::Astc]) }
}

impl Row {
    const fn srgb(self) -> Self {
        Self { srgb: true, ..self }
    }

    const fn needs(self, needs: &'static [F]) -> Self {
        Self { needs, ..self }
    }

    const fn on(self, apis: &'static [Api]) -> Self {
        Self { apis, ..self }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::names::Named;
    use crate::spec::Format;

    fn registry() -> HashMap<String, u32> {
        let pattern = regex::Regex::new(r#"<enum value="0x([0-9A-F]{1,8})" name="GL_(\w+)""#).unwrap();
        let text = String::from_utf8_lossy(khronos_api::GL_XML);
        pattern
            .captures_iter(&text)
            .map(|found| (found[2].into(), u32::from_str_radix(&found[1], 16).unwrap()))
            .collect()
    }

    #[test]
    fn every_token_has_its_value_in_gl_xml() {
        let registry = registry();
        let transfers = Layout::ALL.iter().map(|layout| layout.token).chain(Type::ALL.iter().map(|ty| ty.token));
        for token in FORMATS.iter().map(|row| row.token).chain(transfers) {
            assert_eq!(registry.get(token.name), Some(&token.value), "{token}");
        }
    }

    #[test]
    fn every_row_agrees_with_its_token_name() {
        for &format in Format::ALL {
            let name = format.token.name;
            assert_eq!(Format::from_token(format.token), Some(format));
            assert_eq!(Format::named(format.name), Some(format));
            assert_eq!(format.srgb, name.starts_with("SR") || name.contains("_SRGB"), "{name}");
            if let Some(Astc { width, height, .. }) = format.codec() {
                assert!(name.contains(&format!("_{width}x{height}_")), "{name}");
            }
            if let Content::Sized(Precision { bits, number }) = format.content {
                assert!(name.contains(&bits[format.base.channels[0]].to_string()), "{name}");
                assert_eq!(number == Snorm, name.ends_with("SNORM"), "{name}");
                assert_eq!(number == Sint, name.ends_with('I') && !name.ends_with("UI"), "{name}");
            }
        }
    }

    #[test]
    fn es2_has_the_eight_pairs_of_table_3_4() {
        let core = |format: &&Format| format.apis.contains(&Api::Es2) && format.needs.is_empty();
        let pairs =
            |&format: &Format| format.transfers(Api::Es2).filter(|t| format.transfer_needs(t.ty).is_none()).count();
        assert_eq!(Format::ALL.iter().filter(core).map(pairs).sum::<usize>(), 8);
    }
}
