//! Block compression: what each block may decode to, and blocks that reach every mode. See docs/decoding.md.

mod astc;
mod bits;
mod bptc;
mod eac;
mod etc;
mod rgtc;
mod s3tc;
#[cfg(test)]
mod tests;
mod texel;

use crate::random::Rng;
use texel::Span;
pub use texel::Texel;

/// A block encoding. sRGB and linear formats share one, except in ASTC, where they decode differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Codec {
    Bc1 { alpha: bool },
    Bc2,
    Bc3,
    Bc4 { signed: bool },
    Bc5 { signed: bool },
    Bc6h { signed: bool },
    Bc7,
    Etc1,
    Etc2Rgb,
    Etc2PunchThrough,
    Etc2Rgba,
    EacR11 { signed: bool },
    EacRg11 { signed: bool },
    Astc { width: u8, height: u8, profile: AstcProfile },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AstcProfile {
    Ldr,
    Srgb,
    /// A linear token on a driver that has the HDR extension.
    Hdr,
}

impl Codec {
    /// Width and height of a block, in texels.
    pub const fn block_size(self) -> [u32; 2] {
        match self {
            Self::Astc { width, height, .. } => [width as u32, height as u32],
            _ => [4, 4],
        }
    }

    pub const fn block_bytes(self) -> usize {
        use Codec::*;
        match self {
            Bc1 { .. } | Bc4 { .. } | Etc1 | Etc2Rgb | Etc2PunchThrough | EacR11 { .. } => 8,
            Bc2 | Bc3 | Bc5 { .. } | Bc6h { .. } | Bc7 | Etc2Rgba | EacRg11 { .. } | Astc { .. } => 16,
        }
    }

    /// HDR ASTC reuses the linear formats' tokens. Any other codec stays as it is.
    pub const fn with_hdr(self) -> Self {
        match self {
            Self::Astc { width, height, profile: AstcProfile::Ldr } => {
                Self::Astc { width, height, profile: AstcProfile::Hdr }
            }
            other => other,
        }
    }

    /// Fills `blocks` with whole blocks whose decoding is defined. Every mode and special case is likely.
    pub fn generate(self, rng: &mut Rng, blocks: &mut [u8]) {
        use Codec::*;
        let pair = |first: [u8; 8], second: [u8; 8]| bytemuck::cast::<_, [u8; 16]>([first, second]);
        match self {
            Bc1 { .. } => fill(blocks, || s3tc::generate(rng)),
            Bc2 => fill(blocks, || pair(rng.next_u64().to_le_bytes(), s3tc::generate(rng))),
            Bc3 => fill(blocks, || pair(rgtc::generate(rng, false), s3tc::generate(rng))),
            Bc4 { signed } => fill(blocks, || rgtc::generate(rng, signed)),
            Bc5 { signed } => fill(blocks, || pair(rgtc::generate(rng, signed), rgtc::generate(rng, signed))),
            Bc6h { .. } => fill(blocks, || bptc::generate_bc6h(rng)),
            Bc7 => fill(blocks, || bptc::generate_bc7(rng)),
            Etc1 => fill(blocks, || etc::generate(rng, etc::Variant::Etc1)),
            Etc2Rgb => fill(blocks, || etc::generate(rng, etc::Variant::Etc2)),
            Etc2PunchThrough => fill(blocks, || etc::generate(rng, etc::Variant::PunchThrough)),
            Etc2Rgba => fill(blocks, || pair(eac::generate(rng), etc::generate(rng, etc::Variant::Etc2))),
            EacR11 { .. } => fill(blocks, || eac::generate(rng)),
            EacRg11 { .. } => fill(blocks, || pair(eac::generate(rng), eac::generate(rng))),
            Astc { width, height, profile } => astc::generate(astc::Kind { width, height, profile }, rng, blocks),
        }
    }

    /// Decodes one block of any content into its texels, row by row.
    pub fn decode(self, block: &[u8], texels: &mut [Texel]) {
        use Codec::*;
        let [width, height] = self.block_size();
        let texels = &mut texels[..(width * height) as usize];
        let halves = block[..self.block_bytes()].as_chunks::<8>().0;
        let whole = || bytemuck::cast::<_, [u8; 16]>([halves[0], halves[1]]);
        match self {
            Bc1 { alpha: false } => s3tc::decode(halves[0], s3tc::Black::Opaque, texels),
            Bc1 { alpha: true } => s3tc::decode(halves[0], s3tc::Black::Transparent, texels),
            Bc2 => {
                s3tc::decode(halves[1], s3tc::Black::Never, texels);
                set_channel(texels, 3, s3tc::explicit_alpha(halves[0]));
            }
            Bc3 => {
                s3tc::decode(halves[1], s3tc::Black::Never, texels);
                set_channel(texels, 3, rgtc::decode(halves[0], false));
            }
            Bc4 { signed } | Bc5 { signed } => red_green(halves, texels, |half| rgtc::decode(half, signed)),
            Bc6h { signed } => bptc::decode_bc6h(whole(), signed, texels),
            Bc7 => bptc::decode_bc7(whole(), texels),
            Etc1 => etc::decode(halves[0], etc::Variant::Etc1, texels),
            Etc2Rgb => etc::decode(halves[0], etc::Variant::Etc2, texels),
            Etc2PunchThrough => etc::decode(halves[0], etc::Variant::PunchThrough, texels),
            Etc2Rgba => {
                etc::decode(halves[1], etc::Variant::Etc2, texels);
                set_channel(texels, 3, eac::decode_alpha(halves[0]));
            }
            EacR11 { signed } | EacRg11 { signed } => red_green(halves, texels, |half| eac::decode_11(half, signed)),
            Astc { width, height, profile } => astc::decode(astc::Kind { width, height, profile }, whole(), texels),
        }
    }
}

fn fill<const N: usize>(blocks: &mut [u8], mut next: impl FnMut() -> [u8; N]) {
    blocks.as_chunks_mut().0.fill_with(&mut next);
}

fn set_channel(texels: &mut [Texel], channel: usize, spans: [Span; 16]) {
    for (texel, span) in texels.iter_mut().zip(spans) {
        texel.low[channel] = span.low;
        texel.high[channel] = span.high;
    }
}

/// Decodes a format that gives each of its one or two channels half a block.
fn red_green(halves: &[[u8; 8]], texels: &mut [Texel], decode: impl Fn([u8; 8]) -> [Span; 16]) {
    texels.fill(Texel::BLACK);
    for (channel, half) in halves.iter().enumerate() {
        set_channel(texels, channel, decode(*half));
    }
}
