//! Makes the bytes of an upload. Padding and skipped texels get values of their own too.

use half::f16;

use crate::matrix::Data;
use crate::random::Rng;
use crate::spec::codec::Codec;
use crate::spec::{Api, Carries, Encoding, Format, Number, Precision, Transfer};

/// Limits of the formats, and values beyond them. NaN and infinity are left out: their conversion is unspecified.
const EXTREME_FLOATS: [f32; 12] = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, -2.0, 65504.0, 1e5, -1e5, 6.103_515_6e-5, 1e-7];

/// `length` bytes for a texture of `format`: pixels in `transfer`, or else blocks.
pub fn generate(format: Format, transfer: Option<Transfer>, data: Data, rng: &mut Rng, length: usize) -> Vec<u8> {
    let unit = transfer.map(Transfer::pixel_bytes).or(format.codec().map(Codec::block_bytes)).unwrap_or(1);
    let mut bytes = vec![0; if data == Data::Flat { unit } else { length.next_multiple_of(unit) }];
    match (transfer, format.codec()) {
        _ if data == Data::Zero => {}
        (Some(transfer), _) => pixels(format, transfer, data == Data::Extreme, rng, &mut bytes),
        (None, Some(codec)) if data == Data::Hdr => codec.with_hdr().generate(rng, &mut bytes),
        (None, Some(codec)) => codec.generate(rng, &mut bytes),
        (None, None) => {}
    }
    if data == Data::Flat {
        bytes = bytes.repeat(length.div_ceil(unit));
    }
    bytes.truncate(length);
    bytes
}

fn pixels(format: Format, transfer: Transfer, extreme: bool, rng: &mut Rng, bytes: &mut [u8]) {
    rng.fill(bytes);
    let unorm = Precision { number: Number::Unorm, bits: [8; 4] };
    let precision = format.precision(Api::Es3, transfer.ty).unwrap_or(unorm);
    let float = |random: u32| match transfer.layout.carries {
        Carries::Stencil => f32::from(random as u8),
        _ if extreme => EXTREME_FLOATS[random as usize % EXTREME_FLOATS.len()],
        // Depth beyond its range is an extreme, so that one driver's missing clamp hides nothing else.
        Carries::Depth | Carries::DepthStencil => fraction(random),
        _ => random_float(random, precision, transfer.ty.bytes),
    };
    match (transfer.ty.encoding, transfer.ty.bytes) {
        (Encoding::Float, 2) => {
            each(bytes, |_| f16::from_f32(float(rng.next_u64() as u32).clamp(-65504.0, 65504.0)).to_ne_bytes());
        }
        (Encoding::Float, _) => each(bytes, |word| float(u32::from_ne_bytes(word)).to_ne_bytes()),
        (Encoding::FloatDepthStencil, _) => {
            bytes
                .chunks_mut(8)
                .for_each(|pair| each(&mut pair[..4], |word| float(u32::from_ne_bytes(word)).to_ne_bytes()));
        }
        (Encoding::SmallFloats, _) => each(bytes, |word| normal_exponents(u32::from_ne_bytes(word)).to_ne_bytes()),
        (_, size) if extreme => bytes.chunks_exact_mut(size).for_each(|element| {
            let (top, rest) = [(0, 0), (0xFF, 0xFF), (0x7F, 0xFF), (0x80, 0)][usize::from(element[0] % 4)];
            element.fill(rest);
            element[if cfg!(target_endian = "little") { size - 1 } else { 0 }] = top;
        }),
        (Encoding::Unsigned | Encoding::Signed, size) if transfer.layout.carries == Carries::Integers => {
            // Most wide values would be clamped, so three in four are cut to what the texture holds.
            let excess = (size as u32 * 8).saturating_sub(precision.bits[0].into());
            let mut shift = || if rng.below(4) == 0 { 0 } else { excess };
            match (size, transfer.ty.encoding == Encoding::Signed) {
                (2, false) => each(bytes, |word| (u16::from_ne_bytes(word) >> shift()).to_ne_bytes()),
                (2, true) => each(bytes, |word| (i16::from_ne_bytes(word) >> shift()).to_ne_bytes()),
                (4, false) => each(bytes, |word| (u32::from_ne_bytes(word) >> shift()).to_ne_bytes()),
                (4, true) => each(bytes, |word| (i32::from_ne_bytes(word) >> shift()).to_ne_bytes()),
                _ => {}
            }
        }
        _ => {}
    }
}

fn each<const N: usize>(bytes: &mut [u8], mut change: impl FnMut([u8; N]) -> [u8; N]) {
    bytes.as_chunks_mut().0.iter_mut().for_each(|word| *word = change(*word));
}

/// From 1/1024 to 1: never so small that a half float would be denormal.
fn fraction(random: u32) -> f32 {
    (random >> 8).max(1 << 14) as f32 / (1 << 24) as f32
}

/// A float that shows most of what a texture of this precision can get wrong.
fn random_float(random: u32, precision: Precision, source_bytes: usize) -> f32 {
    let with_exponents = |least: u32, count: u32| {
        f32::from_bits(random & 0x807F_FFFF | (least + (((random >> 23 & 0xFF) * count) >> 8)) << 23)
    };
    let rare = random.is_multiple_of(8);
    match precision.number {
        Number::Float if precision.bits[0] == 32 && source_bytes == 4 => with_exponents(127 - 30, 61),
        Number::Float if precision.bits[0] >= 16 || rare => with_exponents(127 - 14, 29),
        Number::Float => with_exponents(127 - 14, 29).abs(),
        // Close exponents, or the largest channel would leave the others no bits.
        Number::SharedExponent => with_exponents(127 - 2, 4).abs(),
        _ if rare => with_exponents(127 - 1, 2),
        Number::Snorm if random & 8 == 0 => -fraction(random),
        _ => fraction(random),
    }
}

/// Keeps the exponents of 11, 11 and 10-bit floats from 0 (denormal) and 31 (not finite).
fn normal_exponents(word: u32) -> u32 {
    [6, 17, 27]
        .into_iter()
        .fold(word, |word, shift| if matches!(word >> shift & 31, 0 | 31) { word ^ 16 << shift } else { word })
}
