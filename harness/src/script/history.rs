//! What a filled texture goes through before the upload. Drivers keep caches, shadow copies and flags from it.

use super::build::Builder;
use super::{Slot, Step, Upload, data, setup};
use crate::matrix::{Around, Data, Entry, History, Mistake, Plan, Source};
use crate::spec::{Kind, Param, Region, Store, blocks};

impl Builder<'_> {
    /// The texture is bound on unit 0, before and after.
    pub fn history(&mut self) {
        match self.case.history {
            History::None => {}
            History::Updated if !self.case.source.is_buffer() => self.earlier_update(Source::Client),
            History::Updated | History::Streamed => self.earlier_update(Source::PboUnaligned),
            History::Drawn => {
                self.inspect(Slot::Main, false);
                self.push(Step::Finish);
            }
            History::Detached => {
                self.push(Step::Attach(self.attachment()));
                self.push(Step::Detach(self.attachment().point));
            }
            History::Mipmapped => {
                self.push(Step::GenerateMipmap(self.plan.shape.kind));
                self.fill_mipmaps();
            }
        }
    }

    fn earlier_update(&mut self, source: Source) {
        let Plan { shape, transfer, level, region, store, .. } = self.plan;
        let (level_size, block) = (self.plan.level_size(), shape.format.block());
        // The first half of the region's width, in whole blocks, and one slice of it.
        let width = (blocks(region.size, block)[0].div_ceil(2) * block[0]).min(region.size[0]);
        let offset = [region.offset[0], region.offset[1], region.offset[2].min(level_size[2] - 1)];
        let part = Region { offset, size: [width, region.size[1], 1] };
        let padded = store[Param::RowLength] == 0 && Param::RowLength.exists(self.caps);
        let other = Store::default()
            .with(Param::Alignment, if store[Param::Alignment] == 8 { 1 } else { 8 })
            .with(Param::RowLength, if padded { region.size[0] + 2 } else { 0 });

        let slot = if self.case.around == Around::Bystander { Slot::Other } else { Slot::Main };
        // A bound call reaches any one face, and the upload's own entry point shares its caches.
        let entry = if shape.kind == Kind::Cube { Entry::Bound } else { self.case.entry };
        let (to, call) = setup::call(shape, *level, part, *transfer, entry, slot);
        let length = call.span(&other);
        let bytes = data::generate(shape.format, *transfer, Data::Random, &mut self.rng, length);
        let memory = self.memory(source, bytes, Mistake::None);
        self.push(Step::Bind(shape.kind, Some(slot)));
        self.pixel_store(other, true);
        self.push(Step::Upload(Upload { to, call, memory }));
        self.pixel_store(other, false);
        self.push(Step::Bind(shape.kind, Some(Slot::Main)));
    }
}
