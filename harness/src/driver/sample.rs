//! Draws probes into one render target that many cases share, and reads it back in one call.

use std::collections::HashMap;

use glow::HasContext;

use super::{Context, Error, Executor};
use crate::script::probe::{ATTRIBUTES, Aspect, Probe, TARGET, Vertex};
use crate::spec::{Api, Shape};

pub(super) struct Sampler {
    target: glow::Framebuffer,
    pub vertices: glow::Buffer,
    /// The target's layout and type for `glReadPixels`, and the bytes in a pixel.
    pixel: (u32, u32, usize),
    programs: HashMap<Probe, glow::Program>,
}

impl Sampler {
    pub fn new(context: &Context) -> Result<Self, Error> {
        let (gl, es2) = (&context.gl, context.caps().rules() == Api::Es2);
        let (format, pixel) = match es2 {
            true => (glow::RGBA, (glow::RGBA, glow::UNSIGNED_BYTE, 4)),
            false => (glow::RGBA32UI, (glow::RGBA_INTEGER, glow::UNSIGNED_INT, 16)),
        };
        let [width, height] = TARGET.map(|length| length as i32);
        // SAFETY: the context is current, no data is passed, and attributes are offsets into the bound buffer.
        unsafe {
            let (texture, none) = (gl.create_texture().map_err(Error::Refused)?, glow::PixelUnpackData::Slice(None));
            gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            gl.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
            gl.tex_image_2d(glow::TEXTURE_2D, 0, format as i32, width, height, 0, pixel.0, pixel.1, none);
            gl.bind_texture(glow::TEXTURE_2D, None);
            let (target, vertices) =
                (gl.create_framebuffer().map_err(Error::Refused)?, gl.create_buffer().map_err(Error::Refused)?);
            let sampler = Self { target, vertices, pixel, programs: HashMap::new() };
            sampler.bind(context);
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, Some(texture), 0);
            gl.disable(glow::DITHER);
            if !es2 {
                gl.bind_vertex_array(Some(gl.create_vertex_array().map_err(Error::Refused)?));
            }
            let mut offset = 0;
            for (index, (_, floats)) in (0..).zip(ATTRIBUTES) {
                gl.enable_vertex_attrib_array(index);
                gl.vertex_attrib_pointer_f32(
                    index,
                    floats as i32,
                    glow::FLOAT,
                    false,
                    size_of::<Vertex>() as i32,
                    offset,
                );
                offset += floats as i32 * 4;
            }
            match (gl.check_framebuffer_status(glow::FRAMEBUFFER), context.take_error()) {
                (glow::FRAMEBUFFER_COMPLETE, glow::NO_ERROR) => Ok(sampler),
                (status, error) => Err(Error::Refused(format!(
                    "the driver gives no render target (status {status:#x}, error {error:#x})"
                ))),
            }
        }
    }

    pub fn bind_target(&self, context: &Context) {
        // SAFETY: the context is current.
        unsafe { context.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.target)) };
    }

    /// The state that stays set between draws.
    pub fn bind(&self, context: &Context) {
        self.bind_target(context);
        // SAFETY: the context is current.
        unsafe {
            context.gl.bind_buffer(glow::ARRAY_BUFFER, Some(self.vertices));
            context.gl.viewport(0, 0, TARGET[0] as i32, TARGET[1] as i32);
        }
    }

    fn program(&mut self, gl: &glow::Context, probe: Probe) -> Result<glow::Program, Error> {
        if let Some(&program) = self.programs.get(&probe) {
            return Ok(program);
        }
        // SAFETY: the context is current, and glow passes the strings with their lengths.
        unsafe {
            let (program, mut log) = (gl.create_program().map_err(Error::Refused)?, String::new());
            for (stage, source) in
                [(glow::VERTEX_SHADER, probe.vertex_source()), (glow::FRAGMENT_SHADER, probe.fragment_source())]
            {
                let shader = gl.create_shader(stage).map_err(Error::Refused)?;
                gl.shader_source(shader, &source);
                gl.compile_shader(shader);
                log += &gl.get_shader_info_log(shader);
                gl.attach_shader(program, shader);
            }
            (0..).zip(ATTRIBUTES).for_each(|(index, (name, _))| gl.bind_attrib_location(program, index, name));
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(Error::Refused(format!(
                    "the driver rejects the sampling shader: {log}{}",
                    gl.get_program_info_log(program)
                )));
            }
            prime(gl, program);
            Ok(*self.programs.entry(probe).or_insert(program))
        }
    }
}

/// Draws nothing, from no texture. Mesa 22.3 files the first use of a program in its disk cache under another key than
/// later uses, and which format comes first in a worker changes from run to run.
fn prime(gl: &glow::Context, program: glow::Program) {
    const EMPTY_UNIT: i32 = 3;
    const CORNER: Vertex = [0.0; 10];
    // SAFETY: the context is current, and the buffer holds every vertex that is drawn.
    unsafe {
        let image = gl.get_uniform_location(program, "image");
        gl.use_program(Some(program));
        gl.uniform_1_i32(image.as_ref(), EMPTY_UNIT);
        gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(&[CORNER; 3]), glow::STREAM_DRAW);
        gl.draw_arrays(glow::TRIANGLES, 0, 3);
        gl.uniform_1_i32(image.as_ref(), 0);
    }
}

impl Executor {
    /// Samples the texture on unit 0.
    pub fn draw(&mut self, probe: Probe, shape: &Shape, vertices: &[Vertex]) -> Result<(), Error> {
        let gl = &self.context.gl;
        let program = self.sampler.program(gl, probe)?;
        let switches = probe.aspect == Aspect::Stencil && shape.format.has_depth();
        // SAFETY: the context is current, and the buffer holds every vertex that is drawn.
        unsafe {
            let mode = |mode: u32| {
                if switches {
                    gl.tex_parameter_i32(shape.kind.token.value, glow::DEPTH_STENCIL_TEXTURE_MODE, mode as i32)
                }
            };
            gl.use_program(Some(program));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(vertices), glow::STREAM_DRAW);
            mode(glow::STENCIL_INDEX);
            gl.draw_arrays(glow::TRIANGLES, 0, vertices.len() as i32);
            mode(glow::DEPTH_COMPONENT);
        }
        Ok(())
    }

    /// Reads the first `rows` of the render target into `pixels`, and returns the bytes in a pixel.
    pub fn read_target(&self, rows: u32, pixels: &mut Vec<u8>) -> usize {
        let (layout, ty, bytes) = self.sampler.pixel;
        pixels.resize(pixels.len().max((TARGET[0] * rows) as usize * bytes), 0);
        let data = glow::PixelPackData::Slice(Some(pixels));
        // SAFETY: the context is current, pack state is at its defaults, and `pixels` has room for the rows.
        unsafe { self.context.gl.read_pixels(0, 0, TARGET[0] as i32, rows as i32, layout, ty, data) };
        bytes
    }

    /// The bits that GL reports for each channel of a level of the bound texture. Depth and stencil come first.
    pub fn channel_bits(&self, shape: &Shape) -> [u8; 4] {
        let names = match shape.format.has_depth() {
            true => [
                glow::TEXTURE_DEPTH_SIZE,
                glow::TEXTURE_STENCIL_SIZE,
                glow::TEXTURE_BLUE_SIZE,
                glow::TEXTURE_ALPHA_SIZE,
            ],
            false => {
                [glow::TEXTURE_RED_SIZE, glow::TEXTURE_GREEN_SIZE, glow::TEXTURE_BLUE_SIZE, glow::TEXTURE_ALPHA_SIZE]
            }
        };
        let (target, level) = (shape.kind.image_target(0).value, shape.levels.start as i32);
        // SAFETY: the context is current, and each of these is one integer.
        names.map(|name| unsafe { self.context.gl.get_tex_level_parameter_i32(target, level, name) }.clamp(1, 32) as u8)
    }
}
