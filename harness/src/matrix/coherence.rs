//! Which values of the axes make no sense together, whatever the sizes.

use super::lengths::{NameOr, Relation};
use super::*;
use crate::spec::codec::{AstcProfile, Codec};
use crate::spec::{Api, Kind};

/// Why a combination of values is no case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Incoherent(pub &'static str);

pub(super) fn ensure(holds: bool, otherwise: &'static str) -> Result<(), Incoherent> {
    if holds { Ok(()) } else { Err(Incoherent(otherwise)) }
}

impl Case {
    /// On a driver with every extension. What only some can hold becomes a skip later.
    pub(super) fn target_holds_format(&self) -> bool {
        match (self.target.kind, self.format.codec()) {
            (Kind::D3, None) => !(self.format.has_depth() || self.format.has_stencil()),
            (Kind::D3, Some(codec)) => matches!(codec, Codec::Bc6h { .. } | Codec::Bc7 | Codec::Astc { .. }),
            (Kind::D1 | Kind::D1Array | Kind::Rectangle, Some(_)) => false,
            (Kind::D2Array | Kind::CubeArray, Some(codec)) => codec != Codec::Etc1,
            _ => true,
        }
    }

    pub(super) fn api_has_it(&self) -> Result<(), Incoherent> {
        let gl_only = self.entry == Entry::Dsa
            || self.swap != Swap::Off
            || self.block_store != BlockStore::Off
            || self.around == Around::Srgb;
        ensure(self.format.apis.contains(&self.api), "the API lacks the format (ES 2.0 has `rgba`, not `rgba8`)")?;
        ensure(self.target.kind.apis.contains(&self.api), "the API lacks the target")?;
        ensure(
            self.api == Api::Gl || !gl_only,
            "ES has no DSA, byte swapping, block pixel-store state or sRGB switch",
        )?;
        if self.api == Api::Es2 {
            let images = self.image_height != NameOr::Name(Relation::Zero) || self.skip[2] > 0;
            let levels = self.storage == Storage::Immutable || self.storage.raises_base_level();
            ensure(
                !self.source.is_buffer() && !images,
                "ES 2.0 has no unpack buffers, image height or skipped images",
            )?;
            let newer = self.history == History::Streamed || matches!(self.around, Around::Swizzled | Around::MaxLevel);
            ensure(!newer, "ES 2.0 has no buffers, swizzles or maximum level")?;
            ensure(
                !levels && (self.mips == Mips::Chain || self.level.0 == 0),
                "ES 2.0 has no immutable storage or level range",
            )?;
            ensure(self.target == Target::D2 || !self.format.has_depth(), "ES 2.0 has depth only in 2D")?;
        }
        Ok(())
    }

    pub(super) fn parts_agree(&self) -> Result<(), Incoherent> {
        let (format, dsa, image) = (self.format, self.entry == Entry::Dsa, self.call == Operation::Image);
        let compressed = format.codec().is_some();
        let immutable = self.storage == Storage::Immutable;
        let hdr = matches!(format.codec(), Some(Codec::Astc { profile: AstcProfile::Ldr, .. }));
        let retypes =
            self.api != Api::Gl && self.has_core_type() && format.other_type(format.types.first().copied()).is_some();
        let many = matches!(self.around, Around::Tiles | Around::Levels);
        let attaches = !compressed && format.base.core && !matches!(self.target, Target::D1 | Target::D1Array);
        let renders = attaches && (self.around != Around::Cleared || !(format.has_depth() || format.has_stencil()));
        // ES 2.0 does not say that a compressed image may be defined without data, and ETC1 takes none later.
        let needs_data = compressed && (self.api == Api::Es2 || format.codec() == Some(Codec::Etc1));
        ensure(self.target_holds_format() || self.error.needs_stand_in(), "the target cannot hold the format")?;
        let buffered = matches!(*self.strategy, Route::Buffer(..));
        ensure(self.strategy == Strategy::Direct || self.source == Source::Client, "a strategy has its own source")?;
        ensure(self.api != Api::Es2 || !buffered, "ES 2.0 has no unpack buffers")?;
        ensure(self.frames.0 > 0, "there is at least one frame")?;
        let by_face = self.file != File::default();
        ensure(self.target != Target::Cube || dsa || by_face, "several faces in one call need `entry = dsa`")?;
        ensure(!(dsa && image), "there is no DSA call that defines an image")?;
        ensure(!immutable || format.can_be_immutable(), "immutable storage needs a sized format")?;
        ensure(
            !(immutable && image) || self.error == Mistake::RedefineImmutable,
            "an immutable level cannot be redefined",
        )?;
        ensure(
            self.storage != Storage::Retyped || (retypes && !image),
            "only an unsized ES format is retyped by an update",
        )?;
        ensure(!(needs_data && self.storage.is_dataless()), "such a compressed level is defined with its data")?;
        let needs_whole = matches!(
            self.around,
            Around::Sampled | Around::Attached | Around::Cleared | Around::Bystander | Around::Levels
        ) || (dsa && self.target.kind.is_cube())
            || self.error != Mistake::None;
        ensure(self.storage != Storage::Piecemeal || !needs_whole, "this needs the whole texture before the upload")?;
        self.history_fits(attaches)?;
        let ranged = self.target.kind != Kind::Rectangle && !self.storage.raises_base_level();
        // By name, a cube map array must be complete (GL §8.6), so its levels are left alone.
        let limits = ranged && !(dsa && self.target == Target::CubeArray);
        ensure(limits || self.around != Around::MaxLevel, "the maximum level cannot be lowered here")?;
        ensure(self.error == Mistake::None || self.around != Around::PendingError, "two errors cannot be told apart")?;
        ensure(self.data != Data::Hdr || hdr, "only linear ASTC has HDR blocks")?;
        ensure(
            !(compressed && matches!(self.data, Data::Extreme | Data::Zero)),
            "random blocks already hold the extremes",
        )?;
        ensure(
            renders || !matches!(self.around, Around::Attached | Around::Cleared),
            "the format cannot be rendered to",
        )?;
        ensure(
            !many || (self.error == Mistake::None && !(image && self.around == Around::Tiles)),
            "this call cannot be split",
        )?;
        Ok(())
    }

    fn has_core_type(&self) -> bool {
        self.ty.0.is_none_or(|ty| self.format.transfer_needs(ty).is_none())
    }

    fn history_fits(&self, attaches: bool) -> Result<(), Incoherent> {
        let plain_storage = matches!(self.storage, Storage::Auto | Storage::Immutable | Storage::Mutable);
        // Those that every API can filter and render to.
        let usual = matches!(self.format.name, "rgba8" | "rgb8" | "r8" | "rgb565" | "rgba" | "rgb");
        let fits = match self.history {
            History::None => return Ok(()),
            History::Updated | History::Streamed => {
                self.format.codec() != Some(Codec::Etc1) && self.storage != Storage::Retyped
            }
            History::Drawn => true,
            History::Detached => attaches,
            History::Mipmapped => usual && self.has_core_type() && plain_storage && self.target.kind != Kind::Rectangle,
        };
        let whole = self.error == Mistake::None && self.storage != Storage::Piecemeal;
        ensure(fits && whole, "the texture cannot have this history")
    }
}
