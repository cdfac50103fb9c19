//! Reads pixels from memory as numbers (GL §8.4.4), and swaps their bytes.

use half::f16;

use super::{Encoding, Transfer};

/// Red, green, blue and alpha, or depth and stencil. An `f64` holds every 32-bit value exactly.
pub type Value = [f64; 4];

const MISSING: Value = [0.0, 0.0, 0.0, 1.0];

/// Decodes one value from each pixel at the start of `bytes`.
pub fn decode(transfer: Transfer, bytes: &[u8], values: &mut [Value]) {
    let whole = transfer.layout.is_integral();
    let scale = |largest: u32| if whole { 1.0 } else { 1.0 / f64::from(largest) };
    let floor = if whole { f64::MIN } else { -1.0 };
    let step = scale(transfer.ty.largest_code());
    let to = transfer.layout.channels;
    match (transfer.ty.encoding, transfer.ty.bytes) {
        (Encoding::Unsigned, 1) => elements(to, bytes, values, |b| f64::from(u8::from_ne_bytes(b)) * step),
        (Encoding::Unsigned, 2) => elements(to, bytes, values, |b| f64::from(u16::from_ne_bytes(b)) * step),
        (Encoding::Unsigned, _) => elements(to, bytes, values, |b| f64::from(u32::from_ne_bytes(b)) * step),
        (Encoding::Signed, 1) => elements(to, bytes, values, |b| (f64::from(i8::from_ne_bytes(b)) * step).max(floor)),
        (Encoding::Signed, 2) => elements(to, bytes, values, |b| (f64::from(i16::from_ne_bytes(b)) * step).max(floor)),
        (Encoding::Signed, _) => elements(to, bytes, values, |b| (f64::from(i32::from_ne_bytes(b)) * step).max(floor)),
        (Encoding::Float, 2) => elements(to, bytes, values, |b| f16::from_ne_bytes(b).to_f64_const()),
        (Encoding::Float, _) => elements(to, bytes, values, |b| f32::from_ne_bytes(b).into()),
        (Encoding::Packed(widths) | Encoding::Reversed(widths), size) => {
            let reversed = matches!(transfer.ty.encoding, Encoding::Reversed(_));
            let mut fields = [(0, 0, 0.0); 4];
            let mut used = 0;
            for (field, &width) in fields.iter_mut().zip(widths) {
                let mask = (1u32 << width) - 1;
                *field = (if reversed { used } else { 8 * size as u8 - used - width }, mask, scale(mask));
                used += width;
            }
            words(size, bytes, values, |word| {
                let mut value = MISSING;
                for (&channel, (shift, mask, scale)) in to.iter().zip(fields) {
                    value[channel] = f64::from(word >> shift & mask) * scale;
                }
                value
            });
        }
        (Encoding::SmallFloats, size) => words(size, bytes, values, |word| {
            // Each is a half float without its sign and its lowest bits.
            let float = |bits: u32| f16::from_bits(bits as u16).to_f64_const();
            [float((word & 0x7FF) << 4), float((word >> 11 & 0x7FF) << 4), float(word >> 22 << 5), 1.0]
        }),
        (Encoding::SharedExponent, size) => words(size, bytes, values, |word| {
            let step = f64::from(1u32 << (word >> 27)) / f64::from(1 << 24);
            let channel = |shift: u32| f64::from(word >> shift & 0x1FF) * step;
            [channel(0), channel(9), channel(18), 1.0]
        }),
        (Encoding::DepthStencil, size) => {
            words(size, bytes, values, |word| {
                [f64::from(word >> 8) / f64::from(0xFF_FFFF), f64::from(word & 0xFF), 0.0, 1.0]
            });
        }
        (Encoding::FloatDepthStencil, _) => {
            for (value, pair) in values.iter_mut().zip(bytes.as_chunks::<4>().0.chunks_exact(2)) {
                *value = [f32::from_ne_bytes(pair[0]).into(), (u32::from_ne_bytes(pair[1]) & 0xFF).into(), 0.0, 1.0];
            }
        }
    }
}

fn elements<const N: usize>(to: &[usize], bytes: &[u8], values: &mut [Value], read: impl Fn([u8; N]) -> f64) {
    let elements = bytes.as_chunks::<N>().0;
    if to == [0, 1, 2, 3] {
        // The usual order, on its own so that it vectorises.
        values.iter_mut().zip(elements.as_chunks::<4>().0).for_each(|(value, pixel)| *value = pixel.map(&read));
        return;
    }
    for (value, pixel) in values.iter_mut().zip(elements.chunks_exact(to.len())) {
        *value = MISSING;
        for (&channel, &element) in to.iter().zip(pixel) {
            value[channel] = read(element);
        }
    }
}

fn words(size: usize, bytes: &[u8], values: &mut [Value], read: impl Fn(u32) -> Value) {
    for (value, word) in values.iter_mut().zip(bytes.chunks_exact(size)) {
        *value = read(match *word {
            [a, b, c, d] => u32::from_ne_bytes([a, b, c, d]),
            [a, b] => u16::from_ne_bytes([a, b]).into(),
            _ => word[0].into(),
        });
    }
}

/// `UNPACK_SWAP_BYTES`: a packed word counts as one element (GL table 8.4).
pub fn swap_bytes(transfer: Transfer, bytes: &mut [u8]) {
    bytes.chunks_exact_mut(transfer.ty.bytes).for_each(<[u8]>::reverse);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::{Layout, Type};

    fn one(layout: Layout, ty: Type, bytes: &[u8]) -> Value {
        let mut values = [MISSING];
        decode(Transfer::new(layout, ty), bytes, &mut values);
        values[0]
    }

    #[test]
    fn packed_fields_follow_the_layout() {
        assert_eq!(one(Layout::Rgb, Type::P565, &0xF800u16.to_ne_bytes()), [1.0, 0.0, 0.0, 1.0]);
        assert_eq!(one(Layout::Bgra, Type::P1555Rev, &0x001Fu16.to_ne_bytes()), [0.0, 0.0, 1.0, 0.0]);
        assert_eq!(one(Layout::RgbaInteger, Type::P1010102, &0x0040_200Eu32.to_ne_bytes()), [1.0, 2.0, 3.0, 2.0]);
    }

    #[test]
    fn the_lowest_signed_code_is_minus_one_unless_it_is_an_integer() {
        assert_eq!(one(Layout::Green, Type::I8, &[0x80]), [0.0, -1.0, 0.0, 1.0]);
        assert_eq!(one(Layout::RedInteger, Type::I8, &[0x80]), [-128.0, 0.0, 0.0, 1.0]);
    }

    #[test]
    fn packed_floats_decode() {
        let word: u32 = 15 << 6 | (16 << 6 | 32) << 11 | (30 << 5 | 31) << 22;
        assert_eq!(one(Layout::Rgb, Type::F101111Rev, &word.to_ne_bytes()), [1.0, 3.0, 64512.0, 1.0]);
        assert_eq!(
            one(Layout::Rgb, Type::E5999Rev, &(31u32 << 27 | 511 | 1 << 9).to_ne_bytes()),
            [65408.0, 128.0, 0.0, 1.0]
        );
    }
}
