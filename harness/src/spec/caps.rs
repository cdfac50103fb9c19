//! What a context supports, from the version and extensions that it reports.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::names::{Named, named};

named! {
    /// The kind of context that a case asks for.
    pub enum Api {
        Gl = "gl",
        Es3 = "es3",
        Es2 = "es2",
    }
}

// The APIs that have a format or a kind of texture.
pub const ALL: &[Api] = &[Api::Gl, Api::Es3, Api::Es2];
pub const GL: &[Api] = &[Api::Gl];
pub const ES: &[Api] = &[Api::Es3, Api::Es2];
pub const GL_ES3: &[Api] = &[Api::Gl, Api::Es3];
pub const GL_ES2: &[Api] = &[Api::Gl, Api::Es2];

/// Major and minor.
pub type Version = (u8, u8);

/// The version that made a feature core, and the extensions that each give it earlier.
pub struct Way(Option<Version>, &'static [&'static str]);

pub struct Ways {
    gl: Way,
    es: Way,
}

const NEVER: Way = Way(None, &[]);
const ALWAYS: Way = Way(Some((0, 0)), &[]);

const fn since(major: u8, minor: u8, extensions: &'static [&'static str]) -> Way {
    Way(Some((major, minor)), extensions)
}

const fn only(extensions: &'static [&'static str]) -> Way {
    Way(None, extensions)
}

const fn ways(gl: Way, es: Way) -> Ways {
    Ways { gl, es }
}

const fn both(extensions: &'static [&'static str]) -> Ways {
    ways(only(extensions), only(extensions))
}

const S3TC: &str = "EXT_texture_compression_s3tc";

named! {
    pub enum Feature: Ways {
        Dsa = "direct state access" => ways(since(4, 5, &["ARB_direct_state_access"]), NEVER),
        Storage = "immutable storage" => ways(since(4, 2, &["ARB_texture_storage"]), since(3, 0, &[])),
        Buffers = "pixel buffers" => ways(ALWAYS, since(3, 0, &[])),
        Persistent = "persistent maps" => ways(since(4, 4, &["ARB_buffer_storage"]), only(&["EXT_buffer_storage"])),
        RowLength = "row length and skips" => ways(ALWAYS, since(3, 0, &["EXT_unpack_subimage"])),
        BlockStore = "block pixel-store state" => ways(since(4, 2, &["ARB_compressed_texture_pixel_storage"]), NEVER),
        Npot = "mipmaps of any size" => ways(ALWAYS, since(3, 0, &["OES_texture_npot"])),
        RenderMipmap = "attaching any level" => ways(ALWAYS, since(3, 0, &["OES_fbo_render_mipmap"])),
        RenderFloat = "float attachments" => ways(ALWAYS, since(3, 2, &["EXT_color_buffer_float"])),
        CubeArray = "cube map arrays" => ways(
            since(4, 0, &["ARB_texture_cube_map_array"]),
            since(3, 2, &["EXT_texture_cube_map_array", "OES_texture_cube_map_array"])
        ),
        StencilSampling = "sampling stencil" => ways(since(4, 3, &["ARB_stencil_texturing"]), since(3, 1, &[])),
        Debug = "debug messages" => ways(since(4, 3, &["KHR_debug"]), only(&["KHR_debug"])),
        ResetStatus = "reset status" => ways(since(4, 5, &["KHR_robustness"]), since(3, 2, &[])),
        Stencil8 = "stencil textures" => ways(since(4, 4, &["ARB_texture_stencil8"]), since(3, 2, &["OES_texture_stencil8"])),
        Rgb565 = "RGB565" => ways(since(4, 1, &["ARB_ES2_compatibility"]), ALWAYS),
        Norm16 = "16-bit normalised formats" => ways(ALWAYS, only(&["EXT_texture_norm16"])),
        Rg = "red and red-green formats" => ways(ALWAYS, only(&["EXT_texture_rg"])),
        Srgb = "unsized sRGB formats" => ways(ALWAYS, only(&["EXT_sRGB"])),
        SrgbR8 = "SR8" => both(&["EXT_texture_sRGB_R8"]),
        SrgbRg8 = "SRG8" => both(&["EXT_texture_sRGB_RG8"]),
        Bgra = "BGRA textures" => ways(NEVER, only(&["EXT_texture_format_BGRA8888"])),
        UnsizedDepth = "unsized depth" => ways(ALWAYS, only(&["OES_depth_texture"])),
        UnsizedDepthStencil = "unsized depth and stencil" => ways(ALWAYS, only(&["OES_packed_depth_stencil"])),
        UnsizedFloat = "unsized float" => ways(ALWAYS, only(&["OES_texture_float"])),
        UnsizedHalf = "unsized half float" => ways(NEVER, only(&["OES_texture_half_float"])),
        Unsized1010102 = "unsized 2_10_10_10" => ways(ALWAYS, only(&["EXT_texture_type_2_10_10_10_REV"])),
        /// The older DXT extensions keep to ES 2.0's calls, and to sizes of 1, 2 or 4n.
        S3tc = "S3TC in any size and call" => both(&[S3TC]),
        Dxt1 = "BC1" => both(&[S3TC, "EXT_texture_compression_dxt1"]),
        Dxt3 = "BC2" => both(&[S3TC, "ANGLE_texture_compression_dxt3"]),
        Dxt5 = "BC3" => both(&[S3TC, "ANGLE_texture_compression_dxt5"]),
        S3tcSrgb = "sRGB S3TC" => ways(only(&["EXT_texture_sRGB"]), only(&["EXT_texture_compression_s3tc_srgb"])),
        Vtc = "S3TC in 3D" => both(&["NV_texture_compression_vtc"]),
        Rgtc = "RGTC" => ways(ALWAYS, only(&["EXT_texture_compression_rgtc"])),
        Bptc = "BPTC" => ways(since(4, 2, &["ARB_texture_compression_bptc"]), only(&["EXT_texture_compression_bptc"])),
        Etc1 = "ETC1" => ways(NEVER, only(&["OES_compressed_ETC1_RGB8_texture"])),
        Etc1Sub = "ETC1 updates" => ways(
            NEVER,
            only(&["EXT_compressed_ETC1_RGB8_sub_texture", "OES_compressed_ETC1_RGB8_sub_texture"])
        ),
        Etc2 = "ETC2 and EAC" => ways(since(4, 3, &["ARB_ES3_compatibility"]), since(3, 0, &[])),
        Astc = "ASTC" => ways(only(&["KHR_texture_compression_astc_ldr"]), since(3, 2, &["KHR_texture_compression_astc_ldr"])),
        AstcHdr = "ASTC HDR" => both(&["KHR_texture_compression_astc_hdr"]),
        AstcSliced = "ASTC in 3D" => both(&["KHR_texture_compression_astc_sliced_3d", "KHR_texture_compression_astc_hdr"]),
    }
}

/// The largest texture of each kind, in texels or layers, and the number of texture units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub size: u32,
    pub cube: u32,
    pub volume: u32,
    pub rectangle: u32,
    pub layers: u32,
    pub units: u32,
}

impl Limits {
    /// Stands in for a driver where there is none, so that the list of cases is the same everywhere.
    pub const NOMINAL: Self =
        Self { size: 16384, cube: 16384, volume: 2048, rectangle: 16384, layers: 2048, units: 32 };
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stated")]
pub struct Caps {
    pub es: bool,
    /// The version that the driver returned, which may be above the one asked for.
    pub version: Version,
    /// Without `GL_`.
    pub extensions: BTreeSet<String>,
    pub limits: Limits,
    /// A bit for each [`Feature`]. Their order may change, so it is never stored.
    #[serde(skip_serializing)]
    features: u64,
}

/// The part of [`Caps`] that a driver states.
#[derive(Deserialize)]
struct Stated {
    es: bool,
    version: Version,
    extensions: BTreeSet<String>,
    limits: Limits,
}

impl From<Stated> for Caps {
    fn from(Stated { es, version, extensions, limits }: Stated) -> Self {
        Self::new(es, version, extensions, limits)
    }
}

const _: () = assert!(Feature::ALL.len() <= 64);

impl Caps {
    pub fn new(es: bool, version: Version, extensions: BTreeSet<String>, limits: Limits) -> Self {
        let mut caps = Self { es, version, extensions, limits, features: 0 };
        for feature in Feature::ALL {
            let Way(core, extensions) = caps.way(feature);
            let has =
                core.is_some_and(|core| version >= core) || extensions.iter().any(|&e| caps.extensions.contains(e));
            caps.features |= u64::from(has) << *feature as u32;
        }
        caps
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features >> feature as u32 & 1 == 1
    }

    /// Whose rules apply: an `es2` case on an ES 3 context is judged as ES 3.
    pub fn rules(&self) -> Api {
        match (self.es, self.version) {
            (false, _) => Api::Gl,
            (true, (3.., _)) => Api::Es3,
            (true, _) => Api::Es2,
        }
    }

    /// Fails with the versions and extensions that would give the feature.
    pub fn require(&self, feature: Feature) -> Result<(), String> {
        if self.has(feature) {
            return Ok(());
        }
        let api = if self.es { "ES" } else { "GL" };
        let Way(core, extensions) = self.way(&feature);
        let core = core.iter().map(|(major, minor)| format!("{api} {major}.{minor}"));
        let ways: Vec<String> = core.chain(extensions.iter().map(|name| format!("GL_{name}"))).collect();
        Err(match ways.is_empty() {
            true => format!("{api} has no {feature}"),
            false => format!("needs {} for {feature}", ways.join(" or ")),
        })
    }

    fn way<'a>(&self, ways: &'a Ways) -> &'a Way {
        if self.es { &ways.es } else { &ways.gl }
    }

    /// The newest context of an API with every extension of the table.
    #[cfg(test)]
    pub fn everything(api: Api) -> Self {
        let (es, version) = [(false, (4, 6)), (true, (3, 2)), (true, (2, 0))][api as usize];
        let all = Feature::ALL.iter().flat_map(|feature| if es { feature.es.1 } else { feature.gl.1 });
        Self::new(es, version, all.map(|&name| name.to_owned()).collect(), Limits::NOMINAL)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_feature_names_its_version_and_extension() {
        let caps = Caps::new(false, (3, 3), BTreeSet::from(["ARB_texture_storage".into()]), Limits::NOMINAL);
        assert_eq!(caps.require(Feature::Storage), Ok(()));
        assert_eq!(
            caps.require(Feature::Dsa).unwrap_err(),
            "needs GL 4.5 or GL_ARB_direct_state_access for direct state access"
        );
    }

    #[test]
    fn every_extension_is_in_the_registry() {
        let registry = String::from_utf8_lossy(khronos_api::GL_XML);
        // gl.xml spells this one with OES_, its specification and drivers with EXT_.
        let absent = ["EXT_compressed_ETC1_RGB8_sub_texture"];
        for name in Feature::ALL.iter().flat_map(|feature| feature.gl.1.iter().chain(feature.es.1)) {
            assert_eq!(registry.contains(&format!("<extension name=\"GL_{name}\"")), !absent.contains(name), "{name}");
        }
    }
}
