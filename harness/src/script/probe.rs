//! How texels are sampled at full precision: the shaders, and the quads that drive them.
//!
//! Each texel becomes one pixel of a render target. GL and ES 3 write its bits to `RGBA32UI`. ES 2.0 has only
//! `RGBA8`, so a format with more in it takes four pixels a texel, each a packed float.
//!
//! llvmpipe compiles a shader anew for each format and target, which is most of a first run's time. So the shaders
//! have no `?:`, with which Mesa 22.3 misses its disk cache, and they end in [`NEVER_DISCARD`].

use crate::spec::{
    Api, Caps, Content, Feature, Format, Kind, Layout, Number, Region, Shape, Transfer, Type, codec::Codec,
};

/// The render target's width and height.
pub const TARGET: [u32; 2] = [256, 1024];

/// `position`, then the vectors `a` and `b`, whose meaning depends on the language.
pub type Vertex = [f32; 10];
pub const ATTRIBUTES: [(&str, usize); 3] = [("position", 2), ("a", 4), ("b", 4)];

/// What a shader sees of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Aspect {
    Float,
    Signed,
    Unsigned,
    /// In channel 0.
    Depth,
    /// In channel 1. A texture that has depth too needs `DEPTH_STENCIL_TEXTURE_MODE` for it.
    Stencil,
}

impl Aspect {
    pub fn of(format: Format, caps: &Caps) -> &'static [Self] {
        match (format.has_depth(), format.has_stencil(), format.content) {
            (true, true, Content::Sized(_)) if caps.has(Feature::StencilSampling) => &[Self::Depth, Self::Stencil],
            (true, ..) => &[Self::Depth],
            (_, true, _) => &[Self::Stencil],
            (.., Content::Sized(precision)) if precision.number == Number::Sint => &[Self::Signed],
            (.., Content::Sized(precision)) if precision.number == Number::Uint => &[Self::Unsigned],
            _ => &[Self::Float],
        }
    }

    /// The channels that mean something.
    pub fn channels(self) -> &'static [usize] {
        match self {
            Self::Depth => &[0],
            Self::Stencil => &[1],
            _ => &[0, 1, 2, 3],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Glsl330,
    Glsl400,
    Es300,
    /// With cube map arrays, from an extension.
    Es310,
    Es320,
    Es100,
    /// Four rows of pixels for a row of texels, one for each channel.
    Es100Wide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Probe {
    pub kind: Kind,
    pub aspect: Aspect,
    pub language: Language,
}

/// The direction to `st` on a cube face (GL table 8.19).
const DIRECTION: &str = "vec3 direction(vec2 st, float face) {
    vec2 c = st * 2.0 - 1.0;
    float axis = floor(face * 0.5 + 0.25), s = 1.0 - 2.0 * floor(face + 0.5 - 2.0 * axis);
    return mat3(s, -c.y, -s * c.x, c.x, s, s * c.y, s * c.x, -c.y, s) * vec3(equal(vec3(axis), vec3(0.0, 1.0, 2.0)));
}
";

/// `vb.w` is always 0. llvmpipe compiles a shader that cannot discard twice, the second time for whole tiles.
const NEVER_DISCARD: &str = "    if (vb.w > 0.5) discard;\n";

/// Sign and exponent in the first byte, then 24 bits of mantissa. Infinity, which BC6H has, becomes 1e17.
/// [`unpack_wide`] reads it.
const PACK_WIDE: &str = "    vec4 chosen = vec4(equal(vec4(floor(vb.z + 0.5)), vec4(0.0, 1.0, 2.0, 3.0)));
    float v = dot(clamp(t, -1e17, 1e17), chosen), size = abs(v);
    float e = floor(log2(max(size, 1e-18))) + 2.0;
    float m = size * exp2(-e);
    t = vec4(e + 64.0 + 128.0 * float(v < 0.0), floor(fract(m * vec3(1.0, 256.0, 65536.0)) * 256.0)) / 255.0;
";

pub fn unpack_wide([head, high, middle, low]: [u8; 4]) -> f32 {
    let size = u32::from_be_bytes([0, high, middle, low]) as f32
        * f32::from_bits((u32::from(head & 127) + 127 - 64 - 24) << 23);
    if head < 128 { size } else { -size }
}

impl Probe {
    /// `ty` is what the texture was defined with, which decides an unsized format's precision.
    pub fn new(shape: &Shape, ty: Option<Type>, aspect: Aspect, caps: &Caps) -> Self {
        let format = shape.format;
        let narrow = match format.codec() {
            Some(codec) => matches!(codec, Codec::Bc1 { .. } | Codec::Bc2 | Codec::Bc3 | Codec::Bc7 | Codec::Etc1),
            None => !format.has_depth() && matches!(ty, Some(Type::U8 | Type::P565 | Type::P4444 | Type::P5551)),
        };
        let language = match (caps.rules(), shape.kind == Kind::CubeArray) {
            (Api::Gl, true) if caps.version >= (4, 0) => Language::Glsl400,
            (Api::Gl, _) => Language::Glsl330,
            (Api::Es3, true) if caps.version >= (3, 2) => Language::Es320,
            (Api::Es3, true) => Language::Es310,
            (Api::Es3, false) => Language::Es300,
            (Api::Es2, _) if narrow && !format.srgb => Language::Es100,
            (Api::Es2, _) => Language::Es100Wide,
        };
        Self { kind: shape.kind, aspect, language }
    }

    fn is_es2(self) -> bool {
        matches!(self.language, Language::Es100 | Language::Es100Wide)
    }

    /// Rows of pixels for each row of texels.
    pub fn rows(self) -> u32 {
        if self.language == Language::Es100Wide { 4 } else { 1 }
    }

    /// How to read a texel from the render target, after [`unpack_wide`] where that applies.
    pub fn transfer(self) -> Transfer {
        match (self.language, self.aspect) {
            (Language::Es100, _) => Transfer::new(Layout::Rgba, Type::U8),
            (_, Aspect::Float | Aspect::Depth) => Transfer::new(Layout::Rgba, Type::F32),
            (_, Aspect::Signed) => Transfer::new(Layout::RgbaInteger, Type::I32),
            (_, Aspect::Unsigned | Aspect::Stencil) => Transfer::new(Layout::RgbaInteger, Type::U32),
        }
    }

    fn header(self) -> &'static str {
        match self.language {
            Language::Glsl330 if self.kind == Kind::CubeArray => {
                "#version 330\n#extension GL_ARB_texture_cube_map_array : require\n"
            }
            Language::Glsl330 => "#version 330\n",
            Language::Glsl400 => "#version 400\n",
            Language::Es300 => "#version 300 es\n",
            Language::Es310 => concat!(
                "#version 310 es\n#extension GL_EXT_texture_cube_map_array : enable\n",
                "#extension GL_OES_texture_cube_map_array : enable\n"
            ),
            Language::Es320 => "#version 320 es\n",
            Language::Es100 | Language::Es100Wide => "#version 100\n",
        }
    }

    pub fn vertex_source(self) -> String {
        let (input, output) = if self.is_es2() { ("attribute", "varying") } else { ("in", "flat out") };
        format!(
            "{}{input} vec2 position;\n{input} vec4 a, b;\n{output} vec4 va, vb;\n\
             void main() {{ va = a; vb = b; gl_Position = vec4(position, 0.0, 1.0); }}\n",
            self.header()
        )
    }

    pub fn fragment_source(self) -> String {
        let (shape, fetch) = match self.kind {
            Kind::D1 => ("1D", "texelFetch(image, p.x, level)"),
            Kind::D1Array => ("1DArray", "texelFetch(image, p.xy, level)"),
            Kind::D2 => ("2D", "texelFetch(image, p.xy, level)"),
            Kind::Rectangle => ("2DRect", "texelFetch(image, p.xy)"),
            Kind::D2Array => ("2DArray", "texelFetch(image, p, level)"),
            Kind::D3 => ("3D", "texelFetch(image, p, level)"),
            Kind::Cube => ("Cube", "textureLod(image, direction((vec2(p.xy) + 0.5) / vb.x, va.z), va.w)"),
            Kind::CubeArray => {
                ("CubeArray", "textureLod(image, vec4(direction((vec2(p.xy) + 0.5) / vb.x, vb.y), vb.z), va.w)")
            }
        };
        let (prefix, bits) = match self.aspect {
            Aspect::Float | Aspect::Depth => ("", "floatBitsToUint(t)"),
            Aspect::Signed => ("i", "uvec4(t)"),
            Aspect::Unsigned => ("u", "t"),
            Aspect::Stencil => ("u", "t.rrrr"),
        };
        // ES samplers are `lowp` by default. Desktop GLSL before 4.50 takes no precision on one.
        let precision = if matches!(self.language, Language::Glsl330 | Language::Glsl400) { "" } else { "highp " };
        let direction = if self.kind.is_cube() { DIRECTION } else { "" };
        let head = format!(
            "{}precision highp float;\nprecision highp int;\nuniform {precision}{prefix}sampler{shape} image;\n{direction}",
            self.header()
        );
        if !self.is_es2() {
            return format!(
                "{head}flat in vec4 va, vb;\nout highp uvec4 bits;\nvoid main() {{\n    \
                 ivec3 p = ivec3(ivec2(gl_FragCoord.xy) + ivec2(va.xy), int(va.z));\n    int level = int(va.w);\n    \
                 highp {prefix}vec4 t = {fetch};\n    bits = {bits};\n{NEVER_DISCARD}}}\n"
            );
        }
        let fetch = if self.kind.is_cube() {
            "textureCube(image, direction(st, va.z), va.w)"
        } else {
            "texture2D(image, st, va.w)"
        };
        let pack = if self.language == Language::Es100Wide { PACK_WIDE } else { "" };
        // Past the last texel the coordinate turns back, so that a helper pixel stays on the same cube face.
        format!(
            "{head}varying vec4 va, vb;\nvoid main() {{\n    \
             vec2 st = vec2(1.0 - vb.y - abs(1.0 - 2.0 * vb.y - floor(va.x) * vb.x), va.y);\n    \
             vec4 t = {fetch};\n{pack}    gl_FragColor = t;\n{NEVER_DISCARD}}}\n"
        )
    }

    /// Adds the triangles that put one slice's `tile` at `corner` of the render target. On ES 2.0, both x are even.
    pub fn quads(self, shape: &Shape, level: u32, tile: Region, corner: [u32; 2], vertices: &mut Vec<Vertex>) {
        let [width, height, _] = shape.level_size(level).map(|length| length as f32);
        let [x, y, z] = tile.offset.map(|at| at as f32);
        let lod = (level - shape.levels.start) as f32;
        let mut quad = |row: u32, rows: u32, a: [f32; 4], across: f32, b: [f32; 4]| {
            for [right, up] in [[0, 0], [1, 0], [0, 1], [0, 1], [1, 0], [1, 1]] {
                let clip = |axis: usize, pixel: u32| (corner[axis] + pixel) as f32 * 2.0 / TARGET[axis] as f32 - 1.0;
                let first = a[0] + across * right as f32;
                vertices.push([
                    clip(0, right * tile.size[0]),
                    clip(1, row + up * rows),
                    first,
                    a[1],
                    a[2],
                    a[3],
                    b[0],
                    b[1],
                    b[2],
                    b[3],
                ]);
            }
        };
        if !self.is_es2() {
            let a = [x - corner[0] as f32, y - corner[1] as f32, z, lod];
            return quad(
                0,
                tile.size[1],
                a,
                0.0,
                [width, (tile.offset[2] % 6) as f32, (tile.offset[2] / 6) as f32, 0.0],
            );
        }
        // ES 2.0 picks the level from derivatives. With one row to a quad only one is not zero, and then the
        // specification leaves no room to approximate (ES2 §3.7.7). A bias makes up for sizes that halve unevenly.
        let base = shape.size[0] as f32;
        let slope = match (width > 1.0, self.kind.is_cube()) {
            (true, _) => 1.0 / width,
            (false, true) => 0.25,
            (false, false) => lod.exp2() / base,
        };
        let bias = lod - (base * slope).log2();
        for row in 0..tile.size[1] * self.rows() {
            let t = (y + (row / self.rows()) as f32 + 0.5) / height;
            quad(row, 1, [x, t, z, bias], tile.size[0] as f32, [slope, 0.5 / width, (row % self.rows()) as f32, 0.0]);
        }
    }
}
