//! KTX 1 files, in either byte order.

use super::error::claimed;
use super::header::Header;
use super::{Error, Pixels, Texture};
use crate::names::Named;
use crate::spec::pixels::swap_bytes;
use crate::spec::{Api, Content, Format, Kind, Layout, Transfer, Type};

pub const MAGIC: &[u8] = b"\xABKTX 11\xBB\r\n\x1A\n";
const HEADER_BYTES: u64 = 64;
const BYTE_ORDER_MARK: u32 = 0x0403_0201;

/// Sized formats that core GL and ES 3 dropped, and the rows that hold the same bytes.
pub const LEGACY: [(u32, &str); 8] = [
    (0x803C, "alpha"),           // ALPHA8
    (0x803E, "r16"),             // ALPHA16
    (0x8040, "luminance"),       // LUMINANCE8
    (0x8042, "r16"),             // LUMINANCE16
    (0x8045, "luminance_alpha"), // LUMINANCE8_ALPHA8
    (0x8048, "rg16"),            // LUMINANCE16_ALPHA16
    (0x8C45, "srg8"),            // SLUMINANCE8_ALPHA8
    (0x8C47, "sr8"),             // SLUMINANCE8
];
const BGRA8_EXT: u32 = 0x93A1;

pub fn parse(file: &[u8]) -> Result<Texture, Error> {
    let words: &[[u8; 4]; 13] = file[MAGIC.len()..].as_chunks().0.first_chunk().ok_or_else(Error::short_header)?;
    let swapped = u32::from_be_bytes(words[0]) == BYTE_ORDER_MARK;
    let word = if swapped { u32::from_be_bytes } else { u32::from_le_bytes };
    let [mark, ty, _, layout, internal, _, width, height, depth, layers, faces, levels, metadata] = words.map(word);
    if mark != BYTE_ORDER_MARK {
        return Err(Error::Broken(format!("{mark:#010x} is no byte order mark")));
    }
    claimed(file, HEADER_BYTES, metadata.into(), "the metadata")?;
    let pixels = pixels(internal, layout, ty)?;
    let shape = Header { width, height, depth, layers, faces, levels }.shape(pixels)?;

    let mut offset = HEADER_BYTES + u64::from(metadata);
    let mut images = Vec::new();
    for level in shape.levels.clone() {
        let what = format!("level {level}");
        let stated = u64::from(word(claimed(file, offset, 4, &what)?.as_chunks().0[0]));
        let size = shape.level_size(level);
        let row = pixels.bytes([size[0], 1, 1]);
        let rows = pixels.bytes(size) / row;
        // A cube map states the size of one face. Some tools state all six, or leave out the padding of rows.
        let fits = |pitch: &u64| stated == pitch * rows || shape.kind == Kind::Cube && stated * 6 == pitch * rows;
        let pitch = [row.next_multiple_of(4), row].into_iter().find(fits).ok_or_else(|| {
            Error::Broken(format!("{what} has {stated} bytes, but its size needs {}", row.next_multiple_of(4) * rows))
        })?;
        // Each face of a cube map is padded like a level.
        let parts = if shape.kind == Kind::Cube { 6 } else { 1 };
        offset += 4;
        let mut faces = Vec::new();
        for _ in 0..parts {
            faces.push(claimed(file, offset, pitch * rows / parts, &what)?);
            offset += (pitch * rows / parts).next_multiple_of(4);
        }
        images.push((faces, pitch as usize, row as usize));
    }
    let levels = images.into_iter().map(|(faces, pitch, row)| {
        let mut tight =
            faces.iter().flat_map(|face| face.chunks(pitch)).map(|padded| &padded[..row]).collect::<Vec<_>>().concat();
        if swapped && let Some(transfer) = pixels.transfer {
            swap_bytes(transfer, &mut tight);
        }
        tight
    });
    Ok(Texture { levels: levels.collect(), shape, pixels })
}

fn pixels(internal: u32, layout: u32, ty: u32) -> Result<Pixels, Error> {
    let unknown = || {
        Error::unknown_format(format_args!("internal format {internal:#X} with format {layout:#X} and type {ty:#X}"))
    };
    let found = Format::ALL.iter().copied().find(|format| format.token.value == internal);
    if let Some(format) = found.filter(|format| format.codec().is_some()) {
        return Ok(Pixels { format, transfer: None, hdr: false });
    }
    let ty = match Type::ALL.iter().find(|known| known.token.value == ty).ok_or_else(unknown)? {
        Type::F16Oes => Type::F16,
        other => *other,
    };
    if let Some(legacy) = LEGACY.iter().find(|row| row.0 == internal).map(|row| Pixels::named(row.1, None)) {
        return legacy.transfer.filter(|own| own.ty == ty).map(|_| legacy).ok_or_else(unknown);
    }
    let layout = match Layout::ALL.iter().find(|known| known.token.value == layout).ok_or_else(unknown)? {
        // ES 2.0's sRGB layouts hold the same bytes as the plain ones.
        Layout::Srgb => Layout::Rgb,
        Layout::SrgbAlpha => Layout::Rgba,
        other => *other,
    };
    let transfer = Transfer::new(layout, ty);
    let format = match found {
        _ if internal == BGRA8_EXT || internal == Layout::Bgra.token.value => Format::RGBA8,
        // Storage needs a sized format: the one whose own type this is.
        Some(base) if base.content == Content::Unsized => {
            let sized =
                |format: &Format| format.can_be_immutable() && (format.base, format.srgb) == (base.base, base.srgb);
            Format::ALL.iter().copied().filter(sized).find(|format| format.types.first() == Some(&ty)).unwrap_or(base)
        }
        _ => found.ok_or_else(unknown)?,
    };
    let pixels = Pixels { format, transfer: Some(transfer), hdr: false };
    Api::ALL.iter().any(|&api| pixels.on(api).is_some()).then_some(pixels).ok_or_else(unknown)
}
