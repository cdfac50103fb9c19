//! What a texture may hold after a pixel is stored in it: a range for each channel (GL §2.3.4, §2.3.5, §8.5).

use std::sync::LazyLock;

use super::pixels::Value;
use super::{Carries, Encoding, Layout, Number, Precision, Transfer};

/// The closed range of right answers for each channel of a texel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: Value,
    pub high: Value,
}

const ANY: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

/// Single-precision rounding after a few operations, in proportion to the value.
pub const ROUNDING: f64 = 4e-7;

/// The last of 24 bits, twice: converters to single precision often keep only 23.
const FINEST_MARGIN: f64 = 1.3e-7;

/// Of one code step. It covers storage with more bits, and keeps the next code out.
const MARGIN: f64 = 0.45;

/// The least normal 16, 11 and 10-bit float. Smaller ones may become zero (ES3 §2.3.4.2).
const SMALL_NORMAL: f64 = 1.0 / 16384.0;

impl Range {
    /// A texel whose contents are not specified.
    pub const UNDEFINED: Self = Self { low: [ANY.0; 4], high: [ANY.1; 4] };

    /// Only an undefined channel admits NaN.
    pub fn admits(&self, channel: usize, value: f64) -> bool {
        let (low, high) = (self.low[channel], self.high[channel]);
        (low <= value && value <= high) || (low, high) == ANY
    }

    /// A typical right answer.
    pub fn middle(&self, channel: usize) -> f64 {
        let [low, high] = [self.low[channel], self.high[channel]];
        [(low + high) / 2.0, low, high].into_iter().find(|value| value.is_finite()).unwrap_or(0.0)
    }

    /// The range after sRGB decoding, which has no stated tolerance (GL §8.24): half a code step more is allowed.
    pub fn linear(mut self) -> Self {
        const STEPS: usize = 255 * 16;
        static CURVE: LazyLock<Vec<f64>> = LazyLock::new(|| {
            let decode = |s: f64| if s <= 0.04045 { s / 12.92 } else { ((s + 0.055) / 1.055).powf(2.4) };
            (0..=STEPS).map(|step| decode(step as f64 / STEPS as f64)).collect()
        });
        let curve = &**CURVE;
        let at = |encoded: f64, steps: f64| curve[((encoded * STEPS as f64 + steps) as usize).min(STEPS)];
        for channel in 0..3 {
            if self.low[channel] != ANY.0 {
                self.low[channel] = at(self.low[channel], -7.0) - ROUNDING;
                self.high[channel] = at(self.high[channel], 8.0) + ROUNDING;
            }
        }
        self
    }
}

/// How one channel is stored.
#[derive(Clone, Copy, Debug)]
enum Rule {
    Constant(f64),
    Undefined,
    /// The source has the same codes as the texture.
    SameCode {
        margin: f64,
    },
    /// Clamped, then either neighbouring code (GL §2.3.5.2).
    Fixed {
        codes: f64,
        least: f64,
    },
    Integer {
        least: f64,
        most: f64,
    },
    /// Masked to 8 bits.
    Stencil,
    /// Clamped, then either neighbour with this many bits of mantissa.
    Float {
        mantissa: u32,
        least: f64,
        most: f64,
        flushed_below: f64,
        error: f64,
    },
    SharedExponent,
}

/// Stores pixels of one transfer in one format.
#[derive(Clone, Copy, Debug)]
pub struct Conversion {
    rules: [Rule; 4],
    luminance: bool,
    /// The largest code of a signed normalised source, where the context may convert it the old way.
    old_signed: Option<f64>,
}

impl Conversion {
    /// Before GL 4.2, a signed code c of b bits stands for (2c + 1) / (2^b - 1), unless it is stored as one (GL 3.3 §3.7.2).
    /// With `before_4_2` both readings are right, as drivers for such contexts use either.
    pub fn new(base: Layout, precision: Precision, from: Transfer, before_4_2: bool) -> Self {
        let rules = std::array::from_fn(|channel| match base.channels.contains(&channel) {
            true => rule(base, precision, from, channel),
            false => Rule::Constant(if channel == 3 { 1.0 } else { 0.0 }),
        });
        let signed = from.ty.encoding == Encoding::Signed && !from.layout.is_integral();
        let old_signed =
            (before_4_2 && signed && precision.number != Number::Snorm).then(|| f64::from(from.ty.largest_code()));
        Self { rules, luminance: matches!(base, Layout::Luminance | Layout::LuminanceAlpha), old_signed }
    }

    pub fn apply(&self, values: &[Value], ranges: &mut [Range]) {
        self.store(values, ranges);
        let Some(most) = self.old_signed else { return };
        // The old reading is never the lower one.
        let old = Vec::from_iter(values.iter().map(|value| value.map(|v| (2.0 * v * most + 1.0) / (2.0 * most + 1.0))));
        let mut old_ranges = ranges.to_vec();
        self.store(&old, &mut old_ranges);
        for (range, old) in ranges.iter_mut().zip(old_ranges) {
            range.high = std::array::from_fn(|channel| range.high[channel].max(old.high[channel]));
        }
    }

    fn store(&self, values: &[Value], ranges: &mut [Range]) {
        for (channel, &rule) in self.rules.iter().enumerate() {
            let column = Column { channel, values, ranges };
            match rule {
                Rule::Constant(value) => column.fill(|_| (value - ROUNDING, value + ROUNDING)),
                Rule::Undefined => column.fill(|_| ANY),
                Rule::SameCode { margin } => column.fill(|v| {
                    let margin = margin + ROUNDING * v[channel].abs();
                    (v[channel] - margin, v[channel] + margin)
                }),
                Rule::Fixed { codes, least } => column.fill(|v| fixed(v[channel], codes, least)),
                Rule::Integer { least, most } => column.fill(|v| [v[channel].clamp(least, most); 2].into()),
                Rule::Stencil => column.fill(|v| [(v[channel] as i64 & 0xFF) as f64; 2].into()),
                Rule::Float { mantissa, least, most, flushed_below, error } => column.fill(|v| {
                    let (low, high) = float(v[channel], mantissa, [least, most], flushed_below);
                    (low - error, high + error)
                }),
                Rule::SharedExponent => column.fill(|v| shared_exponent(v, channel)),
            }
        }
        if self.luminance {
            for Range { low, high } in ranges {
                (low[1], low[2], high[1], high[2]) = (low[0], low[0], high[0], high[0]);
            }
        }
    }
}

struct Column<'a> {
    channel: usize,
    values: &'a [Value],
    ranges: &'a mut [Range],
}

impl Column<'_> {
    fn fill(self, range_of: impl Fn(&Value) -> (f64, f64)) {
        for (range, value) in self.ranges.iter_mut().zip(self.values) {
            (range.low[self.channel], range.high[self.channel]) = range_of(value);
        }
    }
}

fn rule(base: Layout, Precision { number, bits }: Precision, from: Transfer, channel: usize) -> Rule {
    let element = from.layout.channels.iter().position(|&to| to == channel);
    if channel == 1 && matches!(base.carries, Carries::Stencil | Carries::DepthStencil) {
        return if element.is_some() { Rule::Stencil } else { Rule::Undefined };
    }
    let bits = u32::from(bits[channel]);
    let source = match from.ty.encoding {
        Encoding::Unsigned => Some((Number::Unorm, from.ty.bytes as u32 * 8)),
        Encoding::Signed => Some((Number::Snorm, from.ty.bytes as u32 * 8)),
        Encoding::Packed(widths) | Encoding::Reversed(widths) => element.map(|at| (Number::Unorm, widths[at].into())),
        Encoding::DepthStencil => Some((Number::Unorm, 24)),
        _ => None,
    };
    let largest = |bits: u32| ((1u64 << bits) - 1) as f64;
    match number {
        Number::Unorm | Number::Snorm => {
            let (codes, least) = if number == Number::Unorm { (largest(bits), 0.0) } else { (largest(bits - 1), -1.0) };
            match element.is_none() || source == Some((number, bits)) {
                true => Rule::SameCode { margin: margin(codes) },
                false => Rule::Fixed { codes, least },
            }
        }
        Number::Uint => Rule::Integer { least: 0.0, most: largest(bits) },
        Number::Sint => Rule::Integer { least: -largest(bits - 1) - 1.0, most: largest(bits - 1) },
        Number::SharedExponent if from.ty.encoding == Encoding::SharedExponent => Rule::SameCode { margin: 0.0 },
        Number::SharedExponent => Rule::SharedExponent,
        Number::Float => {
            let (mantissa, least, most) = match bits {
                // Depth is clamped even when it is stored as a float (GL §8.5).
                32 if base.carries != Carries::Colour => (23, 0.0, 1.0),
                32 => (23, f32::MIN.into(), f32::MAX.into()),
                16 => (10, -65504.0, 65504.0),
                11 => (6, 0.0, 65024.0),
                _ => (5, 0.0, 64512.0),
            };
            let small = bits < 32 || from.ty.bytes == 2 || from.ty.encoding == Encoding::SmallFloats;
            let flushed_below = if small { SMALL_NORMAL } else { f32::MIN_POSITIVE.into() };
            Rule::Float { mantissa, least, most, flushed_below, error: if source.is_some() { ROUNDING } else { 0.0 } }
        }
    }
}

fn margin(codes: f64) -> f64 {
    (MARGIN / codes).max(FINEST_MARGIN)
}

fn fixed(value: f64, codes: f64, least: f64) -> (f64, f64) {
    if !value.is_finite() {
        return ANY;
    }
    // Adding `codes` keeps the number positive, so that truncation is the floor.
    let code_below = |value: f64| ((value * codes + codes) as i64) as f64 - codes;
    let (clamped, step) = (value.clamp(least, 1.0), 1.0 / codes);
    let error = ROUNDING * clamped.abs();
    let low = (code_below(clamped - error) * step).max(least);
    let high = ((code_below(clamped + error) + 1.0) * step).min(1.0);
    // A clamped value is exactly the end of the range.
    let (low, high) = if value > 1.0 {
        (1.0, 1.0)
    } else if value < least {
        (least, least)
    } else {
        (low, high)
    };
    (low - margin(codes), high + margin(codes))
}

/// Written without branches on the sign, which is random.
#[inline]
fn float(value: f64, mantissa: u32, [least, most]: [f64; 2], flushed_below: f64) -> (f64, f64) {
    if !value.is_finite() {
        return ANY;
    }
    let size = value.clamp(least, most).abs();
    let dropped = (1u64 << (52 - mantissa)) - 1;
    let (near, far) = if size < flushed_below && size > 0.0 {
        (0.0, size + flushed_below / f64::from(1 << mantissa))
    } else if value.abs() > most && least < 0.0 {
        // Half floats have no rounding rule, so overflow may give infinity.
        (most, f64::INFINITY)
    } else {
        (f64::from_bits(size.to_bits() & !dropped), f64::from_bits((size.to_bits() + dropped) & !dropped))
    };
    let (near, far) = (near.copysign(value), far.copysign(value));
    (near.min(far), near.max(far))
}

/// GL §8.5.2: each channel is rounded to the step of the largest.
fn shared_exponent(value: &Value, channel: usize) -> (f64, f64) {
    if !value[..3].iter().all(|part| part.is_finite()) {
        return ANY;
    }
    let clamped = value.map(|part| part.clamp(0.0, 65408.0));
    let half_step = clamped[0].max(clamped[1]).max(clamped[2]) / 511.0 + 1.0 / f64::from(1 << 24);
    (clamped[channel] - half_step, clamped[channel] + half_step)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::names::Named;
    use crate::spec::{Api, Format, Type};

    fn stored(format: &str, layout: Layout, ty: Type, value: Value) -> Range {
        let format = Format::named(format).unwrap();
        let mut ranges = [Range::UNDEFINED];
        let precision = format.precision(Api::Es3, ty).unwrap();
        Conversion::new(format.base, precision, Transfer::new(layout, ty), false).apply(&[value], &mut ranges);
        ranges[0]
    }

    fn codes(range: Range, channel: usize, largest: u32) -> Vec<u32> {
        (0..=largest).filter(|&code| range.admits(channel, f64::from(code) / f64::from(largest))).collect()
    }

    #[test]
    fn an_unconverted_code_admits_only_itself() {
        let range = stored("rgb8", Layout::Rgba, Type::U8, [100.0 / 255.0; 4]);
        assert_eq!((codes(range, 0, 255), codes(range, 3, 255)), (vec![100], vec![255]));
        assert!(!range.admits(0, f64::NAN));
    }

    #[test]
    fn a_float_becomes_either_neighbouring_code_after_clamping() {
        let range = stored("rgba8", Layout::Rgba, Type::F32, [0.5, -0.1, 1.5, f64::NAN]);
        assert_eq!([0, 1, 2].map(|channel| codes(range, channel, 255)), [vec![127, 128], vec![0], vec![255]]);
        assert!(range.admits(3, f64::NAN));
    }

    #[test]
    fn depth_keeps_its_low_bits() {
        let depth = |code: f64| code / f64::from(0xFF_FFFF);
        let range = stored("depth_component24", Layout::Depth, Type::U32, [depth(1000.5); 4]);
        assert_eq!([996.0, 1000.0, 1001.0].map(|code| range.admits(0, depth(code))), [false, true, true]);
    }

    #[test]
    fn integers_clamp_and_stencil_wraps() {
        assert_eq!(stored("rg8i", Layout::RgInteger, Type::I32, [300.0, -300.0, 0.0, 1.0]).low[..2], [127.0, -128.0]);
        assert_eq!(stored("stencil_index8", Layout::Stencil, Type::U16, [0.0, 300.0, 0.0, 1.0]).high[1], 44.0);
    }

    #[test]
    fn small_floats_take_a_neighbour_and_clamp() {
        let range = stored("r11f_g11f_b10f", Layout::Rgb, Type::F32, [1.01, -1.0, 1e9, 1.0]);
        assert_eq!((&range.low[..3], &range.high[..3]), (&[1.0, 0.0, 64512.0][..], &[1.015625, 0.0, 64512.0][..]));
    }

    #[test]
    fn srgb_decoding_keeps_the_next_code_out_and_leaves_alpha() {
        let linear = |code: f64| ((code / 255.0 + 0.055) / 1.055).powf(2.4);
        let range = stored("srgb8_alpha8", Layout::Rgba, Type::U8, [128.0 / 255.0; 4]).linear();
        assert_eq!([127.0, 128.0, 129.0].map(|code| range.admits(0, linear(code))), [false, true, false]);
        assert_eq!(codes(range, 3, 255), [128]);
    }
}
