//! Turns a case into its script.

use super::ALIGNED_OFFSET;
use super::{Mapping, Memory, Script, Skip, Slot, Step, Upload, data, file, needs, setup};
use crate::matrix::{Around, Case, Data, Mistake, Operation, Plan, Source, Storage};
use crate::names::Named;
use crate::random::{self, Rng};
use crate::spec::{Call, Caps, Definition, Param, Payload, Region, Store, blocks, pixels, token};
use crate::texture::Texture;

pub(super) struct Builder<'a> {
    pub case: &'a Case,
    pub plan: &'a Plan,
    pub caps: &'a Caps,
    pub rng: Rng,
    /// What the marked uploads hold, in place of generated data.
    file: Option<&'a Texture>,
    script: Script,
}

/// The id and the seed determine the data.
pub fn build(case: &Case, caps: &Caps, seed: u64) -> Result<Script, Skip> {
    let texture = file::texture(case)?;
    let plan = case.plan_within(&caps.limits).map_err(|cause| Skip(format!("at this driver's limits, {cause}")))?;
    texture.iter().try_for_each(|texture| file::agrees(texture, case, &plan))?;
    needs::check(case, &plan, caps)?;
    let rng = Rng::new(random::hash(&case.id()) ^ Rng::new(seed).next_u64());
    let script = Script { steps: Vec::with_capacity(48), marked: 0..0 };
    let mut builder = Builder { case, plan: &plan, caps, rng, file: texture.as_deref(), script };
    builder.whole();
    Ok(builder.script)
}

impl Builder<'_> {
    pub fn push(&mut self, step: Step) {
        self.script.steps.push(step);
    }

    fn whole(&mut self) {
        let (case, kind) = (self.case, self.plan.shape.kind);
        if case.around == Around::Bystander {
            self.texture(Slot::Other);
        }
        self.texture(Slot::Main);
        self.history();
        if case.around == Around::Sampled {
            self.inspect(Slot::Main, false);
        }
        if case.storage == Storage::BaseLevel {
            self.base_level(1);
        }
        self.before_mistake();

        self.around(true);
        self.bind();
        self.pixel_store(self.plan.store, true);
        self.pixel_store_mistake();
        self.uploads();
        self.pixel_store(self.plan.store, false);
        self.unbind();
        self.around(false);

        self.push(Step::Bind(kind, Some(Slot::Main)));
        if case.storage == Storage::Piecemeal {
            self.fill_the_rest();
        }
        if case.error == Mistake::CubeIncomplete {
            self.resize_face(false);
        }
        if case.storage == Storage::BaseLevel {
            self.base_level(0);
        }
        self.inspect(Slot::Main, true);
        if case.around == Around::Bystander {
            self.push(Step::Bind(kind, Some(Slot::Other)));
            self.inspect(Slot::Other, true);
        }
        self.push(Step::Bind(kind, None));
    }

    pub fn inspect(&mut self, slot: Slot, last: bool) {
        self.push(Step::Inspect { slot, shape: self.plan.shape.clone(), last });
    }

    pub fn pixel_store(&mut self, store: Store, entering: bool) {
        let default = Store::default();
        let spoilt = self.case.error.misaligned_skip();
        for &param in Param::ALL.iter().filter(|&&param| store[param] != default[param] || spoilt == Some(param)) {
            self.push(Step::PixelStore(*param, if entering { store[param] } else { default[param] } as i32));
        }
    }

    fn uploads(&mut self) {
        let Plan { level, region, .. } = *self.plan;
        // A cube face stays the only one, whatever the level.
        let all_of = |level| match self.case.target.face {
            Some(face) => Region::slice(self.plan.shape.level_size(level), face),
            None => Region::whole(self.plan.shape.level_size(level)),
        };
        let (earlier, marked): (_, Vec<(u32, Region)>) = match self.case.around {
            around if self.file.is_some() => (None, file::regions(&self.plan.shape, around)),
            Around::Twice => (Some((region, Mistake::None)), vec![(level, region)]),
            Around::Rejected => (Some((all_of(level), Mistake::LevelNegative)), vec![(level, region)]),
            Around::Tiles => (None, tiles(region, self.case.format.block()).map(|tile| (level, tile)).collect()),
            Around::Levels => (None, self.plan.shape.levels.clone().map(|level| (level, all_of(level))).collect()),
            _ => (None, vec![(level, region)]),
        };
        if let Some((region, mistake)) = earlier {
            self.upload(level, region, mistake, Data::Random);
        }
        if self.case.error.overflows() && self.plan.dimensions > 1 {
            // A driver that misses the overflow would write far outside the texture. Empty along another axis, the
            // same call must fail too but can harm nothing, and the script stops there.
            let mut empty = region;
            empty.size[usize::from(self.case.error == Mistake::XOverflow)] = 0;
            self.upload(level, empty, self.case.error, Data::Random);
        }
        if self.case.around == Around::PendingError {
            self.push(Step::RaiseError);
        }
        let start = self.script.steps.len();
        marked.into_iter().for_each(|(level, region)| self.upload(level, region, self.case.error, self.case.data));
        self.script.marked = start..self.script.steps.len();
    }

    fn upload(&mut self, level: u32, region: Region, mistake: Mistake, data: Data) {
        let (case, plan) = (self.case, self.plan);
        let shape = crate::spec::Shape { format: case.format, ..plan.shape.clone() };
        let (to, mut call) = setup::call(&shape, level, region, plan.transfer, case.entry, Slot::Main);
        call.defines = (case.call == Operation::Image).then_some(Definition { format: case.format.token, border: 0 });
        let mut upload = Upload { to, call, memory: Memory::Null };
        self.spoil_call(mistake, &mut upload);

        // A driver that misses the mistake must find as much data as the spoilt call claims.
        let length = claimed(&call, &plan.store).max(claimed(&upload.call, &plan.store));
        let data = if self.file.is_some() { Data::Zero } else { data };
        let mut bytes = data::generate(case.format, plan.transfer, data, &mut self.rng, length);
        if let Some((texture, to)) = self.file.zip(call.addressing(&plan.store)) {
            file::place(texture, level, region, &to, &mut bytes);
        }
        if let Some(transfer) = plan.transfer.filter(|_| plan.store[Param::SwapBytes] != 0) {
            pixels::swap_bytes(transfer, &mut bytes);
        }
        upload.memory = self.memory(case.source, bytes, mistake);
        self.push(Step::Upload(upload));
    }

    pub fn memory(&mut self, source: Source, data: Vec<u8>, mistake: Mistake) -> Memory {
        let element = self.plan.transfer.map_or(1, |transfer| transfer.ty.bytes);
        let (offset, mapping) = match source {
            Source::Client | Source::ClientOdd => {
                return Memory::Client { bytes: data.into(), odd: source == Source::ClientOdd };
            }
            Source::Pbo => (0, Mapping::None),
            Source::PboAligned => (ALIGNED_OFFSET, Mapping::None),
            Source::PboUnaligned => (element * self.rng.pick(&[1, 2, 3, 5, 6]), Mapping::None),
            Source::PboFar => ((1 << 16) + ALIGNED_OFFSET, Mapping::None),
            Source::PboPersistent => (ALIGNED_OFFSET / 4, Mapping::Persistent),
        };
        let offset = offset + usize::from(mistake == Mistake::BufferMisaligned) * element / 2;
        let mut bytes = vec![0; offset];
        self.rng.fill(&mut bytes);
        bytes.extend(data);
        // An empty buffer cannot be mapped, so a short one keeps a byte and moves the offset instead.
        let offset = match mistake {
            Mistake::BufferShort if bytes.len() == 1 => 1,
            Mistake::BufferShort => bytes.pop().map_or(0, |_| offset),
            Mistake::BufferBeyond => bytes.len().next_multiple_of(ALIGNED_OFFSET) + ALIGNED_OFFSET,
            _ => offset,
        };
        bytes.resize(bytes.len().max(1), 0);
        Memory::Buffer {
            bytes: bytes.into(),
            offset,
            mapping: if mistake == Mistake::BufferMapped { Mapping::Open } else { mapping },
            usage: *self.rng.pick(&[token!(STREAM_DRAW), token!(DYNAMIC_DRAW), token!(STATIC_DRAW)]),
        }
    }
}

/// The bytes that a call may read.
fn claimed(call: &Call, store: &Store) -> usize {
    let spanned = call.span(store);
    match call.payload {
        Payload::Blocks { image_size, .. } => spanned.max(image_size.max(0) as usize),
        Payload::Pixels { .. } => spanned,
    }
}

/// Cuts a region into at most 4x4 tiles of whole blocks: the last row first, each from left to right.
fn tiles(region: Region, block: [u32; 2]) -> impl Iterator<Item = Region> {
    let count = blocks(region.size, block);
    let cuts = move |axis: usize| {
        let (span, step) = (region.span(axis), count[axis].div_ceil(4).max(1) * block[axis]);
        let starts = (span.start..span.end.max(span.start + 1)).step_by(step as usize);
        starts.map(move |start| (start, step.min(span.end - start)))
    };
    cuts(1).rev().flat_map(move |(y, height)| {
        cuts(0)
            .map(move |(x, width)| Region { offset: [x, y, region.offset[2]], size: [width, height, region.size[2]] })
    })
}
