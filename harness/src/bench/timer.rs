//! Runs a case's script with a stream in place of its marked uploads, and has the model judge what that left.

use super::pool::{ALIGNMENT, Pool, Pools};
use crate::check::{Checker, Verdict};
use crate::driver::{self, Context, Executor, Frames, Stream, Textures, Wait, Work};
use crate::matrix::{Around, Case, Fill, Mistake, Plan, Route};
use crate::script::{self, Memory, Script, Skip, Step, Upload};
use crate::spec::{Caps, Feature, Payload};

/// What is read back after a timing. GL's errors are always judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Verify {
    /// Every texel, whatever that costs.
    Always,
    /// Every texel if the texture is small enough for that to take no longer than the timing.
    IfCheap,
}

const CHEAP_TEXELS: u64 = 100 * 100;

/// A case that is ready to be timed.
pub struct Ready<'a, 'b> {
    pub stream: &'a mut Stream<'b>,
    pub pool: &'a mut Pool,
    /// The texels' own bytes in a frame, without padding.
    pub bytes: usize,
    /// Laps that it takes to have used every buffer once.
    pub cycle: usize,
}

pub struct Timer {
    checker: Checker,
    pools: Pools,
    seed: u64,
}

impl Timer {
    pub fn new(context: Context, seed: u64) -> Result<Self, driver::Error> {
        Ok(Self { checker: Checker::new(context, seed)?, pools: Pools::default(), seed })
    }

    /// Lends the case to `measure`, whose laps upload the pool's bytes. One more lap then uploads the script's own
    /// bytes in the same way, so the texture is right only if the timed path works.
    pub fn time(&mut self, case: &Case, verify: Verify, measure: &mut dyn FnMut(Ready), alive: &dyn Fn()) -> Verdict {
        self.try_time(case, verify, measure, alive).unwrap_or_else(|skip| Verdict::Skip(skip.0))
    }

    fn try_time(
        &mut self,
        case: &Case,
        verify: Verify,
        measure: &mut dyn FnMut(Ready),
        alive: &dyn Fn(),
    ) -> Result<Verdict, Skip> {
        let caps = self.checker.context().caps();
        can_be_timed(case, caps)?;
        let mut script = script::build(case, caps, self.seed)?;
        let plan = case.plan_within(&caps.limits).map_err(|cause| Skip(cause.to_string()))?;
        let verifies = verify == Verify::Always || plan.shape.texels() <= CHEAP_TEXELS;
        thin_inspections(&mut script, verifies);
        let work = work(case, &plan, &script);
        let bytes = work.uploads.iter().map(|(upload, _)| payload_bytes(upload)).sum();
        if bytes == 0 {
            return Err(Skip("an empty upload cannot be timed".into()));
        }
        let pool = match case.file.path() {
            Some(_) => self.pools.repeating(&own_frame(&work)),
            None => self.pools.holding((case.format, plan.transfer, case.data), work.frame_bytes, self.seed),
        };
        let Ok(pool) = pool else { return Ok(Verdict::OutOfMemory) };
        let cycle = if let Route::Buffer(_, slots) = work.route { slots } else { 1 };
        let mut stand_in = |executor: &mut Executor, textures: &Textures| {
            executor.stream(textures, &work, |stream| {
                measure(Ready { stream, pool, bytes, cycle });
                if verifies {
                    stream.lap(&mut LastFrame { own: own_frame(&work), pool, before: work.frames - 1 }, Wait::Draw);
                }
            })
        };
        Ok(self.checker.run_with(&script, &mut stand_in, &|_| alive()))
    }
}

fn can_be_timed(case: &Case, caps: &Caps) -> Result<(), Skip> {
    // The others change where draws go, or keep them from happening.
    const DRAWABLE: [Around; 6] =
        [Around::Nothing, Around::Sampled, Around::Tiles, Around::Levels, Around::Twice, Around::Bystander];
    if case.error != Mistake::None || !DRAWABLE.contains(&case.around) {
        return Err(Skip(format!(
            "only a valid upload can be timed, with `around` one of {}",
            DRAWABLE.map(|it| it.to_string()).join(", ")
        )));
    }
    match case.route() {
        Route::Client => Ok(()),
        Route::Buffer(Fill::Persistent, _) => caps.require(Feature::Persistent).map_err(Skip),
        // Fences came with buffers, in ES 3.0.
        Route::Buffer(..) | Route::Shared => caps.require(Feature::Buffers).map_err(Skip),
    }
}

/// Keeps only the last look at each texture, or none. The laps would draw over what an earlier look has sampled.
fn thin_inspections(script: &mut Script, keep_last: bool) {
    let inspects = |step: &Step| matches!(step, Step::Inspect { last, .. } if !(keep_last && *last));
    let before = script.steps[..script.marked.start].iter().filter(|step| inspects(step)).count();
    script.marked = script.marked.start - before..script.marked.end - before;
    script.steps.retain(|step| !inspects(step));
}

/// An upload's bytes, and how far past an aligned address they lie in client memory.
fn source(upload: &Upload) -> (&[u8], usize) {
    match &upload.memory {
        Memory::Null => (&[], 0),
        Memory::Client { bytes, odd } => (bytes, usize::from(*odd)),
        Memory::Buffer { bytes, offset, .. } => (&bytes[*offset..], 0),
    }
}

fn payload_bytes(upload: &Upload) -> usize {
    let texels: usize = upload.call.region().size.iter().map(|&length| length as usize).product();
    match upload.call.payload {
        Payload::Blocks { image_size, .. } => image_size as usize,
        pixels => pixels.transfer().map_or(0, |transfer| texels * transfer.pixel_bytes()),
    }
}

fn work<'a>(case: &Case, plan: &'a Plan, script: &'a Script) -> Work<'a> {
    let (mut uploads, mut end, mut buffer_offset) = (Vec::new(), 0usize, 0);
    for step in &script.steps[script.marked.clone()] {
        if let Step::Upload(upload) = step {
            let (bytes, lead) = source(upload);
            let at = end.next_multiple_of(ALIGNMENT) + lead;
            if let Memory::Buffer { offset, .. } = upload.memory {
                buffer_offset = offset;
            }
            uploads.push((upload, at));
            end = at + bytes.len();
        }
    }
    Work {
        plan,
        uploads,
        frame_bytes: end,
        buffer_offset,
        route: case.route(),
        frames: case.frames.0,
        busy: case.around == Around::Sampled,
    }
}

fn own_frame(work: &Work) -> Vec<u8> {
    let mut frame = vec![0; work.frame_bytes];
    for &(upload, at) in &work.uploads {
        let (bytes, _) = source(upload);
        frame[at..at + bytes.len()].copy_from_slice(bytes);
    }
    frame
}

/// The pool's bytes for all of a lap's frames but the last, which an earlier one then must not overtake.
struct LastFrame<'a> {
    own: Vec<u8>,
    pool: &'a mut Pool,
    before: u32,
}

impl Frames for LastFrame<'_> {
    fn next(&mut self, length: usize) -> &[u8] {
        let Some(before) = self.before.checked_sub(1) else { return &self.own };
        self.before = before;
        self.pool.next(length)
    }
}
