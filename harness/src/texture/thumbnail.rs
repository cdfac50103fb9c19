//! A small picture of a texture's first layer, face or slice, as the model decodes it.

use super::Texture;
use crate::spec::codec::{Codec, Texel};
use crate::spec::pixels::{self, Value};
use crate::spec::{Addressing, Api, Carries, Number, blocks};

/// The longest side.
const SIDE: u32 = 64;

#[derive(Debug)]
pub struct Thumbnail {
    pub size: [u32; 2],
    pub rgb: Vec<[u8; 3]>,
}

impl Thumbnail {
    pub fn of(texture: &Texture) -> Self {
        let shape = &texture.shape;
        let longest = |level| shape.level_size(level)[..2].iter().fold(1, |longest, &side| side.max(longest));
        let level = shape.levels.clone().rfind(|&level| longest(level) >= SIDE).unwrap_or(0);
        let [width, height, _] = shape.level_size(level);
        let size = [width, height].map(|side| (side * SIDE).div_ceil(longest(level).max(SIDE)));
        let places = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x * width / size[0], y * height / size[1]]));
        let values: Vec<Value> = places.map(|at| value(texture, level, at)).collect();

        let format = shape.format;
        let largest = values.iter().flat_map(|value| &value[..3]).fold(1.0, |largest, value| value.abs().max(largest));
        let number = format.precision(Api::Gl, crate::spec::Type::U8).map(|precision| precision.number);
        let shade = |value: f64| match (number, format.codec()) {
            (Some(Number::Uint | Number::Sint), _) => value.abs() / largest,
            (Some(Number::Snorm), _) => value / 2.0 + 0.5,
            (
                _,
                Some(
                    Codec::Bc4 { signed }
                    | Codec::Bc5 { signed }
                    | Codec::EacR11 { signed }
                    | Codec::EacRg11 { signed },
                ),
            ) if signed => value / 2.0 + 0.5,
            // Light without an upper bound: Reinhard's curve, then a display's gamma.
            _ if largest > 1.01 => (value / (1.0 + value.abs())).powf(1.0 / 2.2),
            _ => value,
        };
        let shown = match (format.base.channels, format.base.carries) {
            (&[only], _) => [only; 3],
            ([0, 3], _) | (_, Carries::DepthStencil) => [0; 3],
            _ => [0, 1, 2],
        };
        Self {
            size,
            rgb: values
                .iter()
                .map(|value| shown.map(|channel| (shade(value[channel]) * 255.0).round() as u8))
                .collect(),
        }
    }
}

/// An undefined texel is black.
fn value(texture: &Texture, level: u32, [x, y]: [u32; 2]) -> Value {
    let (pixels, block) = (texture.pixels, texture.pixels.format.block());
    let layout = Addressing::tight(pixels.unit_bytes(), blocks(texture.shape.level_size(level), block));
    let bytes = &texture.levels[level as usize][layout.of([x / block[0], y / block[1], 0])..];
    let mut value = [[0.0; 4]];
    match (pixels.transfer, pixels.format.codec()) {
        (Some(transfer), _) => pixels::decode(transfer, bytes, &mut value),
        (None, codec) => {
            let mut texels = vec![Texel::default(); (block[0] * block[1]) as usize];
            codec.expect("a format has a codec or a transfer").with_hdr().decode(bytes, &mut texels);
            let Texel { low, high } = texels[(y % block[1] * block[0] + x % block[0]) as usize];
            value[0] = std::array::from_fn(|channel| f64::from(low[channel] + high[channel]) / 2.0);
        }
    }
    value[0].map(|channel| if channel.is_finite() { channel } else { 0.0 })
}
