//! The steps that bring a texture into being, with known data in every level, layer and face.

use super::build::Builder;
use super::{Address, Allocation, Argument, Memory, Slot, Step, Upload};
use crate::matrix::{Data, Entry, Operation, Storage};
use crate::spec::{
    Api, Call, Content, Definition, Feature, Format, Kind, Payload, Region, Shape, Store, Token, Transfer, token,
};

/// A valid call on `region` of a level. A bound call reaches one cube face, through its target.
pub(super) fn call(
    shape: &Shape,
    level: u32,
    region: Region,
    transfer: Option<Transfer>,
    entry: Entry,
    slot: Slot,
) -> (Address, Call) {
    let mut offset = region.offset.map(|at| at as i32);
    if shape.kind == Kind::Cube && entry == Entry::Bound {
        offset[2] = 0;
    }
    let call = Call {
        dimensions: shape.kind.call_dimensions(entry == Entry::Dsa),
        level: level as i32,
        offset,
        size: region.size.map(|length| length as i32),
        defines: None,
        payload: Payload::new(shape.format, transfer, region.size),
    };
    match entry {
        Entry::Bound => (Address::Bound(shape.kind.image_target(region.offset[2])), call),
        Entry::Dsa => (Address::Named(slot), call),
    }
}

/// The parts of a texture that one bound call can cover: levels, and each face of a cube map's.
pub(super) fn images(shape: &Shape) -> Vec<(u32, Region)> {
    let parts = |level| {
        let size = shape.level_size(level);
        let count = if shape.kind == Kind::Cube { 6 } else { 1 };
        (0..count).map(move |index| (level, if count == 6 { Region::slice(size, index) } else { Region::whole(size) }))
    };
    shape.levels.clone().flat_map(parts).collect()
}

impl Builder<'_> {
    /// Leaves the texture bound on the active unit.
    pub fn texture(&mut self, slot: Slot) {
        let (case, shape) = (self.case, &self.plan.shape);
        let can_be_immutable =
            case.api != Api::Es2 && shape.format.can_be_immutable() && self.caps.has(Feature::Storage);
        let immutable = case.storage == Storage::Immutable
            || (can_be_immutable && !case.storage.is_mutable() && case.call == Operation::Sub);
        self.push(if case.entry == Entry::Dsa { Step::Create(slot, shape.kind) } else { Step::Generate(slot) });
        self.push(Step::Bind(shape.kind, Some(slot)));
        if case.storage == Storage::Redefined {
            self.former_image();
        }
        if case.storage.raises_base_level() {
            self.base_level(1);
        }
        let transfer = self.fill_transfer();
        let mut images = images(shape);
        if case.storage == Storage::Piecemeal {
            images.retain(|image| self.is_uploaded(image));
        }
        if case.storage == Storage::Reversed {
            images.reverse();
        }
        // Drivers guess the number of levels from the filter, so it is set first in some cases and last in others.
        let dataless = case.storage.is_dataless();
        if dataless {
            self.sampling();
        }
        let in_two_steps = immutable || dataless;
        if immutable {
            self.push(Step::Storage(self.allocation(slot)));
        } else {
            images.iter().for_each(|&image| self.fill(shape, image, transfer, Operation::Image, !in_two_steps));
        }
        if in_two_steps && case.storage != Storage::Fresh {
            images.iter().for_each(|&image| self.fill(shape, image, transfer, Operation::Sub, true));
        }
        if !dataless {
            self.sampling();
        }
        if case.storage == Storage::BaseLevel {
            self.base_level(0);
        }
    }

    fn is_uploaded(&self, (level, region): &(u32, Region)) -> bool {
        *level == self.plan.level && self.case.target.face.is_none_or(|face| face == region.offset[2])
    }

    /// Gives every level but the first new data.
    pub fn fill_mipmaps(&mut self) {
        let (shape, transfer) = (&self.plan.shape, self.fill_transfer());
        images(shape)
            .into_iter()
            .filter(|(level, _)| *level > 0)
            .for_each(|image| self.fill(shape, image, transfer, Operation::Sub, true));
    }

    /// Defines the images that [`Storage::Piecemeal`] left out.
    pub fn fill_the_rest(&mut self) {
        let (shape, transfer) = (&self.plan.shape, self.fill_transfer());
        let rest = Vec::from_iter(images(shape).into_iter().filter(|image| !self.is_uploaded(image)));
        rest.into_iter().for_each(|image| self.fill(shape, image, transfer, Operation::Image, true));
    }

    pub fn allocation(&self, slot: Slot) -> Allocation {
        let shape = &self.plan.shape;
        let dimensions = shape.kind.dimensions;
        Allocation {
            to: if self.case.entry == Entry::Dsa { Address::Named(slot) } else { Address::Bound(shape.kind.token) },
            dimensions,
            format: shape.format,
            levels: shape.levels.end as i32,
            size: std::array::from_fn(|axis| if axis < dimensions { shape.size[axis] as i32 } else { 1 }),
        }
    }

    /// An unsized format's precision follows the type, and a mipmap's levels must agree in it (ES2 §3.7.10).
    fn fill_transfer(&self) -> Option<Transfer> {
        let (case, format) = (self.case, self.plan.shape.format);
        let follows_type = matches!(format.content, Content::Unsized | Content::Approximate) && format == case.format;
        match self.plan.transfer {
            Some(own) if case.storage == Storage::Retyped => {
                Some(Transfer { ty: format.other_type(Some(own.ty))?, ..own })
            }
            Some(own) if follows_type && (case.api != Api::Gl || case.call == Operation::Image) => Some(own),
            _ => format.native(case.api),
        }
    }

    fn fill(
        &mut self,
        shape: &Shape,
        (level, region): (u32, Region),
        transfer: Option<Transfer>,
        how: Operation,
        data: bool,
    ) {
        let (to, mut call) = call(shape, level, region, transfer, Entry::Bound, Slot::Main);
        call.defines = (how == Operation::Image).then_some(Definition { format: shape.format.token, border: 0 });
        let length = call.span(&Store::default());
        let memory = match data {
            true => Memory::Client {
                bytes: super::data::generate(shape.format, transfer, Data::Random, &mut self.rng, length).into(),
                odd: false,
            },
            false => Memory::Null,
        };
        self.push(Step::Upload(Upload { to, call, memory }));
    }

    /// Level 0 as it was before being redefined: a size that the real texture does not have, in a plain format.
    fn former_image(&mut self) {
        let kind = self.plan.shape.kind;
        let side = if self.plan.shape.size[0] == 4 { 2 } else { 4 };
        let size = std::array::from_fn(|axis| if axis < kind.shrinking { side } else { self.plan.shape.size[axis] });
        let former = Shape { kind, format: Format::RGBA, size, levels: 0..1 };
        images(&former)
            .into_iter()
            .for_each(|image| self.fill(&former, image, former.format.native(self.case.api), Operation::Image, true));
    }

    /// Redefines the first face with another size, or back to its own.
    pub fn resize_face(&mut self, broken: bool) {
        let mut shape = self.plan.shape.clone();
        if broken {
            shape.size = [shape.size[0] * 2, shape.size[1] * 2, 6];
        }
        self.fill(&shape, images(&shape)[0], self.fill_transfer(), Operation::Image, true);
    }

    pub fn base_level(&mut self, level: i32) {
        self.push(Step::Parameter(self.plan.shape.kind, token!(TEXTURE_BASE_LEVEL), Argument::Number(level)));
    }

    /// Without nearest filters, integer and depth textures are incomplete (GL §8.17).
    fn sampling(&mut self) {
        let shape = &self.plan.shape;
        let mut set = |name: Token, value| self.push(Step::Parameter(shape.kind, name, value));
        let minify = if shape.levels.end > 1 { token!(NEAREST_MIPMAP_NEAREST) } else { token!(NEAREST) };
        set(token!(TEXTURE_MIN_FILTER), Argument::Token(minify));
        set(token!(TEXTURE_MAG_FILTER), Argument::Token(token!(NEAREST)));
        set(token!(TEXTURE_WRAP_S), Argument::Token(token!(CLAMP_TO_EDGE)));
        set(token!(TEXTURE_WRAP_T), Argument::Token(token!(CLAMP_TO_EDGE)));
        if shape.levels.end > 1 && shape.levels.end < shape.kind.chain(shape.size) {
            set(token!(TEXTURE_MAX_LEVEL), Argument::Number(shape.levels.end as i32 - 1));
        }
    }
}
