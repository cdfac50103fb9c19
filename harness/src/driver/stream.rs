//! Repeats a script's marked uploads under the clock, and draws from the texture so that none can be dropped.

use std::time::{Duration, Instant};

use glow::HasContext;

use super::feed::{Calls, Feed};
use super::{Error, Executor, Textures, uploader};
use crate::matrix::{Plan, Route};
use crate::script::probe::{Aspect, Probe, TARGET};
use crate::script::{Slot, Upload};
use crate::spec::{Api, Region};

/// What a lap does. The bytes of one frame's uploads lie in one slice.
pub struct Work<'a> {
    pub plan: &'a Plan,
    /// Each with where its bytes start in the frame.
    pub uploads: Vec<(&'a Upload, usize)>,
    pub frame_bytes: usize,
    /// Where a frame starts in its slot of a buffer. What lies before it is not copied.
    pub buffer_offset: usize,
    pub route: Route,
    /// Uploads and draws before the lap waits.
    pub frames: u32,
    /// Whether a large draw from the texture is still under way when the lap starts.
    pub busy: bool,
}

/// What the clock waits for after the calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// `glFinish`, and only then the draw.
    Finish,
    /// The draw at once, as an application does. A lap like this cannot tell when the upload was complete.
    Draw,
}

/// Times from a lap's start, for each of its frames.
#[derive(Clone, Copy, Debug)]
pub struct Lap {
    pub call: Duration,
    pub complete: Option<Duration>,
    pub usable: Duration,
}

/// Gives each frame its bytes.
pub trait Frames {
    /// At least `length` bytes.
    fn next(&mut self, length: usize) -> &[u8];
}

pub struct Stream<'a> {
    executor: &'a Executor,
    work: &'a Work<'a>,
    feed: Feed<'a>,
    /// How many vertices sample one texel. The rest, up to `vertices`, make the large draw.
    small: i32,
    vertices: i32,
}

impl Executor {
    /// Lends a stream to `body`. The script's steps before its marked ones have been made.
    pub fn stream(&mut self, textures: &Textures, work: &Work, body: impl FnOnce(&mut Stream)) -> Result<(), Error> {
        let (plan, texture) = (work.plan, textures.get(Slot::Main));
        let calls = Calls::resolve(self, textures, work)?;
        let sibling = (work.route == Route::Shared).then(|| self.context.platform.sibling()).transpose()?;
        // SAFETY: the context is current. Draws sample unit 0, where the script may have left a decoy.
        unsafe {
            let gl = &self.context.gl;
            let unit = gl.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32;
            gl.active_texture(glow::TEXTURE0);
            gl.bind_texture(plan.shape.kind.token.value, texture);
            gl.active_texture(unit);
        }
        let (small, vertices) = self.prepare_draws(plan)?;
        let (executor, gl) = (&*self, &self.context.gl);
        std::thread::scope(|scope| {
            let feed = match sibling {
                Some(sibling) => Feed::Shared(uploader::start(scope, sibling, gl, calls, plan, texture)?),
                None => Feed::new(gl, calls, work)?,
            };
            // SAFETY: the context is current.
            unsafe { gl.finish() };
            let mut stream = Stream { executor, work, feed, small, vertices };
            body(&mut stream);
            stream.feed.close()
        })
    }

    /// Compiles the shader and leaves the vertices in place, so that a draw is one call.
    fn prepare_draws(&mut self, plan: &Plan) -> Result<(i32, i32), Error> {
        let (caps, shape) = (self.context.caps(), &plan.shape);
        let probe = Probe::new(shape, plan.transfer.map(|it| it.ty), Aspect::of(shape.format, caps)[0], caps);
        let ([x, y, z], [width, height, _]) = (plan.region.offset, plan.level_size());
        let mut vertices = Vec::new();
        probe.quads(shape, plan.level, Region { offset: [x & !1, y, z], size: [1; 3] }, [0; 2], &mut vertices);
        let small = vertices.len();
        let large = Region { offset: [0, 0, z], size: [width.min(TARGET[0]), height.min(TARGET[0]), 1] };
        probe.quads(shape, plan.level, large, [0; 2], &mut vertices);
        // Only the vertices of the small draw are used now, since the large one takes milliseconds in software.
        self.draw(probe, shape, &vertices[..small])?;
        let bytes = bytemuck::cast_slice(&vertices);
        // SAFETY: the context is current, and glow passes the slice with its length.
        unsafe { self.context.gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes, glow::STATIC_DRAW) };
        Ok((small as i32, vertices.len() as i32))
    }
}

impl Stream<'_> {
    /// Starts and ends with the driver idle.
    pub fn lap(&mut self, source: &mut impl Frames, wait: Wait) -> Lap {
        let (gl, &Work { frames, frame_bytes, busy, .. }) = (&self.executor.context.gl, self.work);
        // SAFETY: the context is current, and the bound buffer holds every vertex that is drawn.
        unsafe {
            if busy {
                gl.draw_arrays(glow::TRIANGLES, self.small, self.vertices - self.small);
                gl.flush();
            }
            let bytes = source.next(frame_bytes);
            // Even subtracting two instants takes a few percent of a small upload, so it waits for the end.
            let start = Instant::now();
            self.feed.send(bytes);
            let returned = Instant::now();
            let mut later_calls = Duration::ZERO;
            for _ in 1..frames {
                gl.draw_arrays(glow::TRIANGLES, 0, self.small);
                gl.flush();
                let bytes = source.next(frame_bytes);
                let again = Instant::now();
                self.feed.send(bytes);
                later_calls += again.elapsed();
            }
            let complete = (wait == Wait::Finish).then(|| {
                gl.finish();
                Instant::now()
            });
            gl.draw_arrays(glow::TRIANGLES, 0, self.small);
            gl.finish();
            let each = |end: Instant| (end - start) / frames;
            Lap { usable: each(Instant::now()), complete: complete.map(each), call: each(returned + later_calls) }
        }
    }

    /// One frame's uploads by a timer query. None if the context has none, or its answer cannot be true.
    pub fn gpu_time(&mut self, source: &mut impl Frames) -> Option<Duration> {
        const GPU_DISJOINT_EXT: u32 = 0x8FBB;
        let context = &self.executor.context;
        let (gl, caps) = (&context.gl, context.caps());
        let exists = !caps.es || (caps.rules() == Api::Es3 && caps.extensions.contains("EXT_disjoint_timer_query"));
        // A query sees only its own context's commands.
        if !exists || self.work.route == Route::Shared {
            return None;
        }
        // SAFETY: the context is current and has timer queries. The draw is as in `lap`.
        unsafe {
            let disturbed = || caps.es && gl.get_parameter_i32(GPU_DISJOINT_EXT) != 0;
            // Asking clears the flag.
            disturbed();
            let (query, start) = (gl.create_query().ok()?, Instant::now());
            gl.begin_query(glow::TIME_ELAPSED, query);
            self.feed.send(source.next(self.work.frame_bytes));
            gl.end_query(glow::TIME_ELAPSED);
            gl.draw_arrays(glow::TRIANGLES, 0, self.small);
            gl.finish();
            let time = Duration::from_nanos(gl.get_query_parameter_u32(query, glow::QUERY_RESULT).into());
            gl.delete_query(query);
            (!disturbed() && !time.is_zero() && time <= start.elapsed()).then_some(time)
        }
    }
}
