//! What a case needs of a context.

use super::Skip;
use crate::matrix::{Around, BlockStore, Case, Data, Entry, History, Mistake, Plan, Source, Storage};
use crate::names::Named;
use crate::spec::{Api, Caps, Feature, Holds, Kind, Param};

/// Fails with the first thing that the driver lacks.
pub(super) fn check(case: &Case, plan: &Plan, caps: &Caps) -> Result<(), Skip> {
    let (format, shape) = (case.format, &plan.shape);
    let npot = shape.size[..2].iter().any(|length| !length.is_power_of_two());
    let strided = [Param::RowLength, Param::SkipPixels, Param::SkipRows].iter().any(|&param| plan.store[param] != 0);
    let unsized_type = plan.transfer.and_then(|transfer| format.transfer_needs(transfer.ty));
    let sliced = shape.kind == Kind::D3 && shape.format.is_astc();
    let allocates = case.storage == Storage::Immutable || case.error.name().starts_with("storage");
    let attaches = matches!(case.around, Around::Attached | Around::Cleared) || case.history == History::Detached;
    let wanted = [
        (case.entry == Entry::Dsa, Feature::Dsa),
        (shape.kind == Kind::CubeArray, Feature::CubeArray),
        (sliced, Feature::AstcSliced),
        (format.is_s3tc() && (npot || case.api != Api::Es2), Feature::S3tc),
        (npot && shape.levels.end > 1, Feature::Npot),
        (allocates, Feature::Storage),
        (case.source == Source::PboPersistent, Feature::Persistent),
        (strided, Feature::RowLength),
        (case.block_store != BlockStore::Off, Feature::BlockStore),
        (plan.level > 0 && attaches, Feature::RenderMipmap),
        (case.data == Data::Hdr, Feature::AstcHdr),
        (case.error == Mistake::StencilMismatch, Feature::Stencil8),
    ];
    let wanted = wanted.into_iter().filter_map(|(needed, feature)| needed.then_some(feature));
    let mismatched = format.codec().is_some() && matches!(case.error, Mistake::FormatMismatch | Mistake::EmptyMismatch);
    let twin = if mismatched { super::mistakes::twin(format).needs } else { &[] };
    format
        .needs
        .iter()
        .chain(twin)
        .copied()
        .chain(unsized_type)
        .chain(wanted)
        .try_for_each(|feature| caps.require(feature).map_err(Skip))?;

    let largest = shape.kind.largest(&caps.limits);
    if (0..3).any(|axis| shape.size[axis] > largest[axis]) {
        return Err(Skip(format!(
            "the driver's largest {} texture is {}x{}x{}",
            shape.kind, largest[0], largest[1], largest[2]
        )));
    }
    if case.error == Mistake::UnfitTarget && shape.kind.holds(format, caps) != Holds::No {
        return Err(Skip("this driver may hold the format in such a texture".into()));
    }
    if case.error == Mistake::NpotLevel && caps.has(Feature::Npot) {
        return Err(Skip("this is an error only on ES 2.0 without GL_OES_texture_npot".into()));
    }
    Ok(())
}
