//! Looks at textures through both routes. Draws and reads are queued, so that the GPU is waited for once a batch.

use std::rc::Rc;

use super::diagnose::Scene;
use super::image::{Contents, Tile};
use super::judge::Judge;
use super::routes::View;
use super::tally::Tally;
use super::{Failure, Model, Symptom, Verdict};
use crate::driver::{self, Executor, Read, Textures};
use crate::script::Slot;
use crate::script::probe::{self, Aspect, Language, Probe, TARGET, Vertex};
use crate::spec::{Addressing, Region, Shape, errors};

/// Of textures that wait to be read back.
const MOST_WAITING_TEXELS: u64 = 1 << 19;

/// A script's step that asks for a look.
pub(super) struct Request<'a> {
    pub job: usize,
    pub step: usize,
    pub slot: Slot,
    pub shape: &'a Shape,
    pub last: bool,
    /// Told the job whenever the target fills up, since judging a large texture is no hang.
    pub at: &'a dyn Fn(usize),
}

/// One route to one texture at one step.
struct Look {
    job: usize,
    step: usize,
    slot: Slot,
    contents: Rc<Contents>,
    view: View,
}

/// A tile in the render target.
struct Drawn {
    look: Rc<Look>,
    probe: Probe,
    tile: Tile,
    corner: [u32; 2],
}

/// The render target's free space. It is filled shelf by shelf.
#[derive(Default)]
struct Shelves {
    next: [u32; 2],
    used_rows: u32,
}

impl Shelves {
    /// Rasterisers shade whole squares of pixels, so a small tile costs least on their grid. The ES 2.0 probe also
    /// needs an even x.
    const GRID: u32 = 4;

    fn place(&mut self, width: u32, height: u32) -> Option<[u32; 2]> {
        let corner = if self.next[0] + width > TARGET[0] { [0, self.used_rows] } else { self.next };
        if corner[1] + height > TARGET[1] {
            return None;
        }
        self.next = [(corner[0] + width).next_multiple_of(Self::GRID), corner[1]];
        self.used_rows = self.used_rows.max((corner[1] + height).next_multiple_of(Self::GRID));
        Some(corner)
    }
}

#[derive(Default)]
pub(super) struct Inspector {
    shelves: Shelves,
    drawn: Vec<Drawn>,
    reads: Vec<(Rc<Look>, Read)>,
    /// By job, in order.
    textures: Vec<(usize, Textures)>,
    waiting_texels: u64,
    vertices: Vec<Vertex>,
    pixels: Vec<u8>,
    judge: Judge,
}

impl Inspector {
    pub fn inspect(
        &mut self,
        executor: &mut Executor,
        request: &Request,
        model: &Model,
        tally: &mut Tally,
    ) -> Result<(), driver::Error> {
        let Request { job, step, slot, shape, last, at } = *request;
        let caps = executor.context().caps();
        let contents = Rc::new(model.contents(slot, shape, caps, || executor.channel_bits(shape)));
        let look = |view| Rc::new(Look { job, step, slot, contents: contents.clone(), view });
        if let Some(view) = View::direct(shape, contents.precision, caps).filter(|_| last) {
            let look = look(view);
            self.reads.extend(view.reads(slot, shape, caps).into_iter().map(|read| (look.clone(), read)));
        }
        self.waiting_texels += shape.texels();
        for &aspect in Aspect::of(shape.format, caps) {
            let probe = Probe::new(shape, model.defining_type(slot, shape), aspect, executor.context().caps());
            self.sample(executor, probe, &look(View::sampled(probe, shape)), tally, at)?;
        }
        Ok(())
    }

    fn sample(
        &mut self,
        executor: &mut Executor,
        probe: Probe,
        look: &Rc<Look>,
        tally: &mut Tally,
        at: &dyn Fn(usize),
    ) -> Result<(), driver::Error> {
        let shape = &look.contents.shape;
        self.vertices.clear();
        for tile in shape.levels.clone().flat_map(|level| Tile::all(level, Region::whole(shape.level_size(level)))) {
            let corner = loop {
                if let Some(corner) = self.shelves.place(tile.region.size[0], tile.region.size[1] * probe.rows()) {
                    break corner;
                }
                executor.draw(probe, shape, &std::mem::take(&mut self.vertices))?;
                self.collect_drawn(executor, tally);
                at(look.job);
            };
            probe.quads(shape, tile.level, tile.region, corner, &mut self.vertices);
            self.drawn.push(Drawn { look: look.clone(), probe, tile, corner });
        }
        executor.draw(probe, shape, &self.vertices)
    }

    /// Holds a case's textures until they have been read.
    pub fn keep(&mut self, job: usize, textures: Textures) {
        self.textures.push((job, textures));
    }

    pub fn is_full(&self) -> bool {
        self.waiting_texels > MOST_WAITING_TEXELS
    }

    /// Judges everything that is queued, and deletes the textures.
    pub fn collect(&mut self, executor: &Executor, tally: &mut Tally, at: &dyn Fn(usize)) {
        let jobs: Vec<usize> = self.textures.iter().map(|(job, _)| *job).collect();
        self.collect_drawn(executor, tally);
        let code = executor.context().take_error();
        if code != glow::NO_ERROR {
            jobs.iter().for_each(|&job| tally.settle(job, unreadable("reading what was sampled", code)));
        }
        if let Err(cause) = self.collect_reads(executor, tally, at) {
            jobs.iter()
                .for_each(|&job| tally.settle(job, Failure::new(Symptom::Unreadable, cause.to_string(), None).into()));
        }
        self.textures.drain(..).for_each(|(_, textures)| executor.release(textures));
        self.waiting_texels = 0;
    }

    fn collect_drawn(&mut self, executor: &Executor, tally: &mut Tally) {
        if self.drawn.is_empty() {
            return;
        }
        let pixel = executor.read_target(std::mem::take(&mut self.shelves).used_rows, &mut self.pixels);
        let target = Addressing::tight(pixel, [TARGET[0], TARGET[1], 1]);
        for Drawn { look, probe, tile, corner } in self.drawn.drain(..) {
            let at = Addressing { start: target.of([corner[0], corner[1], 0]), ..target };
            if probe.language == Language::Es100Wide {
                let (texels, at) = (unpack_wide(&self.pixels, &at, &tile), Addressing::tight(16, tile.region.size));
                judge(&mut self.judge, &look, tile, bytemuck::cast_slice(&texels), &at, tally);
            } else {
                judge(&mut self.judge, &look, tile, &self.pixels, &at, tally);
            }
        }
    }

    fn collect_reads(
        &mut self,
        executor: &Executor,
        tally: &mut Tally,
        at: &dyn Fn(usize),
    ) -> Result<(), driver::Error> {
        let queued = std::mem::take(&mut self.reads);
        let textures_of = |job| &self.textures[self.textures.partition_point(|(own, _)| *own < job)].1;
        let reads: Vec<_> = queued.iter().map(|(look, read)| (textures_of(look.job), *read)).collect();
        executor.read_back(
            &reads,
            |index| at(queued[index].0.job),
            |index, bytes| {
                let (look, read) = &queued[index];
                let bytes = match bytes {
                    Ok(bytes) => bytes,
                    Err(code) => return tally.settle(look.job, unreadable("reading the texture back", code)),
                };
                let (all, block) = (read.addressing(), look.contents.shape.format.block());
                for tile in Tile::all(read.level, read.region) {
                    let [x, y, z] = tile.region.offset;
                    let start = all.of([x / block[0], y / block[1], z - read.region.offset[2]]);
                    judge(&mut self.judge, look, tile, bytes, &Addressing { start, ..all }, tally);
                }
            },
        )
    }
}

fn judge(judge: &mut Judge, look: &Look, tile: Tile, bytes: &[u8], at: &Addressing, tally: &mut Tally) {
    let Look { job, step, slot, contents, view } = look;
    let passes = judge.passes(contents, &tile, view, bytes, at);
    tally.saw(*job, view.route, !passes);
    if !passes && tally.wants_tile(*job, contents.uploaded(&tile).is_some()) {
        let scene = Scene::new(judge, contents, tile, view);
        if tally.wants_tile(*job, scene.is_wrong_inside()) {
            tally.wrong_tile(*job, scene.failure(*step, *slot, tally.wants_evidence), scene.is_wrong_inside());
        }
    }
}

fn unreadable(doing: &str, code: u32) -> Verdict {
    let failure = || Failure::new(Symptom::Unreadable, format!("{doing} raised {}", errors::name(code)), None).into();
    Verdict::of_trouble(code).unwrap_or_else(failure)
}

/// Four rows of packed floats for each row of texels become RGBA floats.
fn unpack_wide(pixels: &[u8], at: &Addressing, tile: &Tile) -> Vec<[f32; 4]> {
    let mut texels = vec![[0.0; 4]; tile.texels()];
    for (y, row) in (0..).zip(texels.chunks_exact_mut(tile.width())) {
        for channel in 0..4 {
            let packed = pixels[at.of([0, y * 4 + channel, 0])..].as_chunks().0;
            row.iter_mut().zip(packed).for_each(|(texel, &pixel)| texel[channel as usize] = probe::unpack_wide(pixel));
        }
    }
    texels
}
