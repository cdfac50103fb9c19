//! DDS files, with a legacy or a DX10 header.

use dds::header::{Caps, Caps2, DdsFlags, DxgiFormat, MiscFlags, PixelFormatFlags, RawHeader, RawPixelFormat};

use super::error::claimed;
use super::header::{Header, total_bytes};
use super::{Error, Pixels, Texture, codes};
use crate::spec::Layout::{Bgr, Bgra, Rgba};
use crate::spec::Type::{P1555Rev, P4444Rev, P2101010Rev, U8};
use crate::spec::{Kind, Layout, Transfer, Type};

pub const MAGIC: &[u8] = b"DDS ";

/// `D3D10_RESOURCE_DIMENSION`.
const TEXTURE_1D: u32 = 2;
const TEXTURE_3D: u32 = 4;

/// Letters, or a `D3DFORMAT` number. Premultiplied and swizzled variants are uploaded like the plain ones.
#[rustfmt::skip]
pub const FOUR_CCS: [(&[u8; 4], &str); 20] = [
    (b"DXT1", "bc1a"), (b"DXT2", "bc2"), (b"DXT3", "bc2"), (b"DXT4", "bc3"), (b"DXT5", "bc3"), (b"RXGB", "bc3"),
    (b"ATI1", "bc4"), (b"BC4U", "bc4"), (b"BC4S", "bc4_snorm"), (b"ATI2", "bc5"), (b"BC5U", "bc5"), (b"BC5S", "bc5_snorm"),
    (&[36, 0, 0, 0], "rgba16"), (&[110, 0, 0, 0], "rgba16_snorm"),
    (&[111, 0, 0, 0], "r16f"), (&[112, 0, 0, 0], "rg16f"), (&[113, 0, 0, 0], "rgba16f"),
    (&[114, 0, 0, 0], "r32f"), (&[115, 0, 0, 0], "rg32f"), (&[116, 0, 0, 0], "rgba32f"),
];

pub struct Masked {
    /// The flag that says what the masks mean.
    pub class: PixelFormatFlags,
    /// Red, green, blue and alpha.
    pub masks: [u32; 4],
    format: &'static str,
    transfer: Option<Transfer>,
}

impl Masked {
    pub fn pixels(&self) -> Pixels {
        Pixels::named(self.format, self.transfer)
    }

    const fn via(self, layout: Layout, ty: Type) -> Self {
        Self { transfer: Some(Transfer::new(layout, ty)), ..self }
    }
}

const fn masked(class: PixelFormatFlags, masks: [u32; 4], format: &'static str) -> Masked {
    Masked { class, masks, format, transfer: None }
}

const RGB: PixelFormatFlags = PixelFormatFlags::RGB;
const LUMINANCE: PixelFormatFlags = PixelFormatFlags::LUMINANCE;
const SIGNED: PixelFormatFlags = PixelFormatFlags::BUMP_DUDV;
const ALPHA: PixelFormatFlags = PixelFormatFlags::ALPHA;

pub const MASKS: &[Masked] = &[
    masked(RGB, [0xFF, 0xFF00, 0xFF_0000, 0xFF00_0000], "rgba8"),
    masked(RGB, [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000], "rgba8").via(Bgra, U8),
    masked(RGB, [0xFF, 0xFF00, 0xFF_0000, 0], "rgb8"),
    masked(RGB, [0xFF, 0xFF00, 0xFF_0000, 0], "rgb8").via(Rgba, U8),
    masked(RGB, [0xFF_0000, 0xFF00, 0xFF, 0], "rgb8").via(Bgr, U8),
    masked(RGB, [0xFF_0000, 0xFF00, 0xFF, 0], "rgb8").via(Bgra, U8),
    masked(RGB, [0x3FF, 0xF_FC00, 0x3FF0_0000, 0xC000_0000], "rgb10_a2"),
    masked(RGB, [0x3FF0_0000, 0xF_FC00, 0x3FF, 0xC000_0000], "rgb10_a2").via(Bgra, P2101010Rev),
    masked(RGB, [0xF800, 0x7E0, 0x1F, 0], "rgb565"),
    masked(RGB, [0x7C00, 0x3E0, 0x1F, 0x8000], "rgb5_a1").via(Bgra, P1555Rev),
    masked(RGB, [0x7C00, 0x3E0, 0x1F, 0], "rgb5").via(Bgra, P1555Rev),
    masked(RGB, [0xF00, 0xF0, 0xF, 0xF000], "rgba4").via(Bgra, P4444Rev),
    masked(RGB, [0xF00, 0xF0, 0xF, 0], "rgb4").via(Bgra, P4444Rev),
    masked(RGB, [0xE0, 0x1C, 0x3, 0], "r3_g3_b2"),
    masked(RGB, [0xFF, 0, 0, 0], "r8"),
    masked(RGB, [0xFF, 0xFF00, 0, 0], "rg8"),
    masked(RGB, [0xFF, 0, 0, 0xFF00], "luminance_alpha"),
    masked(RGB, [0xFFFF, 0, 0, 0], "r16"),
    masked(RGB, [0xFFFF, 0xFFFF_0000, 0, 0], "rg16"),
    masked(LUMINANCE, [0xFF, 0, 0, 0], "luminance"),
    masked(LUMINANCE, [0xFF, 0, 0, 0xFF00], "luminance_alpha"),
    masked(LUMINANCE, [0xFFFF, 0, 0, 0], "r16"),
    // Pillow's masks for its L and LA images, which lie outside the pixel.
    masked(LUMINANCE, [0xFF00_0000, 0, 0, 0], "luminance"),
    masked(LUMINANCE, [0xFF, 0, 0, 0xFF00_0000], "luminance_alpha"),
    masked(ALPHA, [0, 0, 0, 0xFF], "alpha"),
    masked(SIGNED, [0xFF, 0xFF00, 0, 0], "rg8_snorm"),
    masked(SIGNED, [0xFF, 0xFF00, 0xFF_0000, 0xFF00_0000], "rgba8_snorm"),
    masked(SIGNED, [0xFFFF, 0xFFFF_0000, 0, 0], "rg16_snorm"),
];

pub fn parse(file: &[u8]) -> Result<Texture, Error> {
    let mut data = &file[MAGIC.len()..];
    // The crate's checked header guesses the number of levels from the file's length, which would hide truncation.
    let raw = RawHeader::read(&mut data).map_err(|_| Error::short_header())?;
    let header = dimensions(&raw)?;
    let pixels = match &raw.dx10 {
        Some(dx10) => {
            let code = DxgiFormat::try_from(dx10.dxgi_format).ok().filter(|&code| code != DxgiFormat::UNKNOWN);
            let code = code.ok_or_else(|| Error::Broken(format!("{} is no DXGI format", dx10.dxgi_format)))?;
            codes::dxgi(code).ok_or_else(|| Error::unknown_format(format_args!("DXGI_FORMAT_{code:?}")))?
        }
        None => legacy_pixels(&raw.pixel_format)?,
    };
    let shape = header.shape(pixels)?;
    claimed(file, (file.len() - data.len()) as u64, total_bytes(&shape, pixels), "the last level")?;

    // DDS keeps each layer's or face's mip chain together, and GL each level's layers.
    let chains = if shape.kind == Kind::D3 { 1 } else { header.layers.max(1) * header.faces };
    let sizes: Vec<usize> = shape.levels.clone().map(|level| pixels.bytes(shape.level_size(level)) as usize).collect();
    let mut levels: Vec<Vec<u8>> = sizes.iter().map(|&size| Vec::with_capacity(size)).collect();
    for _ in 0..chains {
        for (level, size) in levels.iter_mut().zip(&sizes) {
            let (image, rest) = data.split_at(size / chains as usize);
            level.extend_from_slice(image);
            data = rest;
        }
    }
    let texture = Texture { shape, pixels, levels };
    Ok(if pixels.format.name == "depth24_stencil8" { texture.depth_raised() } else { texture })
}

fn dimensions(raw: &RawHeader) -> Result<Header, Error> {
    if raw.size != 124 {
        return Err(Error::Broken(format!("the header gives its own size as {}, not 124", raw.size)));
    }
    let (dimension, cube, layers) = match &raw.dx10 {
        Some(dx10) => {
            (Some(dx10.resource_dimension), dx10.misc_flag.contains(MiscFlags::TEXTURE_CUBE), dx10.array_size)
        }
        None => (raw.caps2.contains(Caps2::VOLUME).then_some(TEXTURE_3D), raw.caps2.contains(Caps2::CUBE_MAP), 1),
    };
    // Some tools leave it 0 for a 2D texture.
    if let Some(unknown) = dimension.filter(|dimension| !matches!(*dimension, 0 | TEXTURE_1D..=TEXTURE_3D)) {
        return Err(Error::Broken(format!("{unknown} is no texture dimension")));
    }
    let flat = dimension == Some(TEXTURE_1D) && raw.height <= 1;
    if raw.height == 0 && !flat {
        return Err(Error::Broken("the height is 0".into()));
    }
    if cube && raw.dx10.is_none() && !raw.caps2.contains(Caps2::CUBE_MAP_ALL_FACES) {
        return Err(Error::Unsupported("GL has no cube maps with missing faces".into()));
    }
    let has_levels = raw.flags.contains(DdsFlags::MIPMAP_COUNT) || raw.caps.contains(Caps::MIPMAP);
    Ok(Header {
        width: raw.width,
        height: if flat { 0 } else { raw.height },
        depth: if dimension == Some(TEXTURE_3D) { raw.depth } else { 0 },
        layers: if layers > 1 { layers } else { 0 },
        faces: if cube { 6 } else { 1 },
        levels: if has_levels { raw.mipmap_count } else { 1 },
    })
}

fn legacy_pixels(raw: &RawPixelFormat) -> Result<Pixels, Error> {
    let four_cc = raw.four_cc.0.to_le_bytes();
    if four_cc != [0; 4] && (raw.flags.contains(PixelFormatFlags::FOURCC) || raw.rgb_bit_count == 0) {
        let known = FOUR_CCS.iter().find(|row| *row.0 == four_cc).map(|row| Pixels::named(row.1, None));
        return known.ok_or_else(|| Error::unknown_format(format_args!("FourCC {}", four_cc.escape_ascii())));
    }
    if !(1..=32).contains(&raw.rgb_bit_count) {
        return Err(Error::Broken(format!("the header has no FourCC, and {} bits a pixel", raw.rgb_bit_count)));
    }
    // Tools leave anything in the masks that the flags do not call for.
    let only_if = |used: bool, mask: u32| if used { mask } else { 0 };
    let colour = !raw.flags.contains(LUMINANCE);
    let alpha = raw.flags.intersects(PixelFormatFlags::ALPHAPIXELS | ALPHA | SIGNED);
    let masks = [
        raw.r_bit_mask,
        only_if(colour, raw.g_bit_mask),
        only_if(colour, raw.b_bit_mask),
        only_if(alpha, raw.a_bit_mask),
    ];
    let rows = MASKS.iter().filter(|row| raw.flags.contains(row.class) && row.masks == masks);
    let known = rows.map(Masked::pixels).find(|pixels| pixels.unit_bytes() as u32 * 8 == raw.rgb_bit_count);
    known.ok_or_else(|| Error::unknown_format(format_args!("{} bits with the masks {masks:X?}", raw.rgb_bit_count)))
}
