//! KTX 2 files: plain, or with levels compressed by zstd or zlib.

use std::io::Read;

use ktx2::{LevelIndex, SupercompressionScheme as Scheme};

use super::error::claimed;
use super::header::Header;
use super::{Error, Texture, codes};

pub const MAGIC: &[u8] = &ktx2::MAGIC;

const VENDOR_SCHEMES: std::ops::Range<u32> = 0x1_0000..0x2_0000;
/// Where the colour model lies in the data format descriptor.
const MODEL_OFFSET: usize = 12;
/// ETC1S, and UASTC with its HDR kin.
const BASIS_MODELS: [u8; 5] = [163, 166, 167, 168, 169];
const BASIS: &str = "Basis Universal data has no GL format until it is transcoded: \
    run `ktx transcode --target bc7 IN.ktx2 OUT.ktx2` (KTX-Software) and check the result";

pub fn parse(file: &[u8]) -> Result<Texture, Error> {
    // The crate's `Reader` panics on some damaged format descriptors, so only its fixed structures are used.
    let raw = ktx2::Header::from_bytes(file.first_chunk().ok_or_else(Error::short_header)?)
        .map_err(|error| Error::Broken(format!("the header has a {error}")))?;
    let index_bytes = u64::from(raw.level_count.max(1)) * LevelIndex::LENGTH as u64;
    let index = claimed(file, ktx2::Header::LENGTH as u64, index_bytes, "the level index")?;
    let stored = || {
        index.as_chunks().0.iter().map(LevelIndex::from_bytes).enumerate().map(|(level, entry)| {
            claimed(file, entry.byte_offset, entry.byte_length, &format!("level {level}"))
                .map(|data| (data, entry.uncompressed_byte_length))
        })
    };
    stored().try_for_each(|level| level.map(drop))?;
    let at = raw.index;
    let descriptor = claimed(file, at.dfd_byte_offset.into(), at.dfd_byte_length.into(), "the format descriptor")?;
    claimed(file, at.kvd_byte_offset.into(), at.kvd_byte_length.into(), "the metadata")?;

    let pixels = match raw.format {
        Some(code) => codes::vulkan(code).ok_or_else(|| Error::unknown_format(format_args!("VkFormat {code:?}")))?,
        None if descriptor.get(MODEL_OFFSET).is_some_and(|model| BASIS_MODELS.contains(model)) => {
            return Err(Error::Unsupported(BASIS.into()));
        }
        None => return Err(Error::unknown_format("VkFormat UNDEFINED")),
    };
    if let Some(scheme) = raw.supercompression_scheme.filter(|scheme| VENDOR_SCHEMES.contains(&scheme.value())) {
        return Err(Error::Unsupported(format!("supercompression scheme {:#X} is a vendor's own", scheme.value())));
    }
    let header = Header {
        width: raw.pixel_width,
        height: raw.pixel_height,
        depth: raw.pixel_depth,
        layers: raw.layer_count,
        faces: raw.face_count,
        levels: raw.level_count,
    };
    let shape = header.shape(pixels)?;
    let levels = shape.levels.clone().zip(stored()).map(|(level, stored)| {
        let (data, stated) = stored?;
        let needed = pixels.bytes(shape.level_size(level));
        let exact = |length: u64| match length == needed {
            true => Ok(()),
            false => Err(Error::Broken(format!("level {level} has {length} bytes, but its size needs {needed}"))),
        };
        let Some(scheme) = raw.supercompression_scheme else { return exact(data.len() as u64).map(|()| data.to_vec()) };
        exact(stated)?;
        let inflated = inflate(scheme, data, needed as usize)
            .map_err(|cause| Error::Broken(format!("level {level} cannot be inflated: {cause}")))?;
        exact(inflated.len() as u64).map(|()| inflated)
    });
    let texture = Texture { levels: levels.collect::<Result<_, _>>()?, shape, pixels };
    Ok(if raw.format == Some(ktx2::Format::X8_D24_UNORM_PACK32) { texture.depth_raised() } else { texture })
}

/// Memory grows with the data that is really there, and stops just past `limit`.
fn inflate(scheme: Scheme, mut data: &[u8], limit: usize) -> Result<Vec<u8>, String> {
    match scheme {
        Scheme::ZLIB => {
            miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(data, limit).map_err(|error| error.to_string())
        }
        Scheme::Zstandard => {
            let mut inflated = Vec::new();
            while !data.is_empty() && inflated.len() <= limit {
                let mut frame =
                    ruzstd::decoding::StreamingDecoder::new(&mut data).map_err(|error| error.to_string())?;
                let room = (limit + 1 - inflated.len()) as u64;
                frame.by_ref().take(room).read_to_end(&mut inflated).map_err(|error| error.to_string())?;
                let stated = frame.decoder.get_checksum_from_data();
                if stated.is_some() && stated != frame.decoder.get_calculated_checksum() {
                    return Err("its checksum is wrong".into());
                }
            }
            Ok(inflated)
        }
        other => Err(format!("{other:?} is not a supercompression scheme for this format")),
    }
}
