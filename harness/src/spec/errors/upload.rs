//! The errors of `gl(Compressed)Tex(ture)(Sub)Image`.

use super::{Addressed, Buffer, ENUM, Expected, Level, Missing, OPERATION, Situation, VALUE};
use crate::spec::call::image_size;
use crate::spec::codec::Codec;
use crate::spec::{
    Api, Call, Caps, Carries, Content, Definition, Feature, Format, Holds, Kind, Layout, Param, Payload,
};
use crate::spec::{Store, Transfer, Type};

pub fn upload(call: &Call, situation: &Situation) -> Expected {
    let caps = situation.caps;
    let texture = match situation.texture {
        Ok(texture) => texture,
        Err(missing) => return missing.expected(),
    };
    let mut expected = Expected::default();
    if call.dimensions != texture.kind.call_dimensions(texture.named) {
        expected.must(
            texture.named,
            &[OPERATION],
            "the texture's kind must be one that the call takes (GL table 8.15)",
        );
        if !texture.named {
            expected = Missing::BadTarget.expected();
            // ES3 §8.7 and GL §8.7 name this error for a 3D call on a target that has no layers.
            expected.may(call.dimensions == 3 && call.is_compressed(), &[OPERATION]);
        }
        return expected;
    }

    let levels = texture.kind.chain(texture.kind.largest(&caps.limits)) as i32;
    let bad_level = !(0..levels).contains(&call.level);
    let negative = call.size.iter().any(|&length| length < 0);
    expected.must(bad_level, &[VALUE], "the level must be from 0 to log2 of the largest size (GL §8.6; ES2 §3.7.2)");
    expected.must(negative, &[VALUE], "sizes must not be negative (GL §8.6; ES2 §3.7.2)");
    // The ES conformance tests take either, for bounds too.
    expected.may(negative && caps.es && call.is_compressed(), &[OPERATION]);

    let format = match (call.defines, texture.level) {
        (Some(definition), _) => define(&mut expected, call, definition, &texture, caps),
        (None, Some(level)) => {
            update(&mut expected, call, &level, caps);
            Some(level.format)
        }
        (None, None) if bad_level => {
            // Such a level has no format for the call's to equal.
            expected.may(call.is_compressed() && !caps.es, &[OPERATION]);
            None
        }
        (None, None) => {
            // The reference pages give the first; the specifications make the level 0x0, which gives the second.
            expected.must(true, &[OPERATION, VALUE], "the level must be defined, on every face (GL §8.6; ES2 §3.7.2)");
            None
        }
    };
    match call.payload {
        Payload::Pixels { .. } => pixels(&mut expected, call, format, caps),
        Payload::Blocks { .. } => blocks(&mut expected, call, format, &texture, situation),
    }
    if let Some(buffer) = situation.buffer {
        unpack_buffer(&mut expected, call, &buffer, situation.store);
    }
    expected
}

fn define(
    expected: &mut Expected,
    call: &Call,
    definition: Definition,
    texture: &Addressed,
    caps: &Caps,
) -> Option<Format> {
    let compressed = call.is_compressed();
    let (kind, size) = (texture.kind, call.region().size);
    let format = Format::from_token(definition.format);
    let oversize = size.iter().zip(kind.largest(&caps.limits)).any(|(&length, most)| length > most);
    let npot = call.level > 0 && !caps.has(Feature::Npot) && size.iter().any(|length| length.count_ones() > 1);
    expected.must(format.is_none() && !compressed, &[VALUE], "the internal format must be known (GL §8.5; ES2 §3.7.1)");
    expected.must(definition.border != 0, &[VALUE], "the border must be 0 (GL §8.5; ES2 §3.7.1)");
    // GL §8.7 and the S3TC, RGTC, BPTC and ETC1 extensions.
    expected.may(definition.border != 0 && compressed, &[OPERATION]);
    expected.must(oversize, &[VALUE], "the size must be within the driver's limit (GL §8.5; ES2 §3.7.1)");
    expected.must(kind.is_cube() && size[0] != size[1], &[VALUE], "a cube face must be square (GL §8.5; ES2 §3.7.1)");
    expected.must(
        kind == Kind::CubeArray && size[2] % 6 != 0,
        &[VALUE],
        "a cube map array holds whole cubes (GL §8.5)",
    );
    expected.must(npot, &[VALUE], "a level above 0 needs power-of-two sizes (ES2 §3.7.1)");
    expected.must(texture.immutable, &[OPERATION], "immutable storage cannot be redefined (GL §8.19)");
    let unfit = !compressed && format.is_some_and(|format| kind.holds(format, caps) == Holds::No);
    expected.must(unfit, &[OPERATION], "a 3D texture cannot hold depth or stencil (GL §8.5)");
    format
}

fn update(expected: &mut Expected, call: &Call, level: &Level, caps: &Caps) {
    let end = |axis: usize| i64::from(call.offset[axis]) + i64::from(call.size[axis]);
    let outside = (0..3).any(|axis| call.offset[axis] < 0 || end(axis) > level.size[axis].into());
    expected.must(outside, &[VALUE], "the region must lie inside the level (GL §8.6; ES2 §3.7.2)");
    let Some(codec) = level.format.codec() else {
        // ES3 §8.6 lets a driver check an unsized level's effective format.
        let retyped = call.payload.transfer().is_some_and(|transfer| Some(transfer.ty) != level.ty);
        return expected
            .may(retyped && caps.rules() == Api::Es3 && level.format.content == Content::Unsized, &[OPERATION]);
    };
    expected.may(outside && caps.es, &[OPERATION]);
    let block = codec.block_size().map(|length| length as i32);
    let off_grid = (0..2).any(|axis| call.offset[axis] % block[axis] != 0);
    let partial = |axis: usize| call.size[axis] % block[axis] != 0;
    let ragged = (0..2).any(|axis| partial(axis) && end(axis) != i64::from(level.size[axis]));
    let etc1 = codec == Codec::Etc1 && !caps.has(Feature::Etc1Sub);
    expected.must(off_grid, &[OPERATION], "the offset must be on the block grid (GL §8.7)");
    expected.must(ragged, &[OPERATION], "the size must be whole blocks, or end at the level's edge (GL §8.7)");
    expected.must(etc1, &[OPERATION], "an ETC1 level cannot be updated (OES_compressed_ETC1_RGB8_texture)");
}

fn pixels(expected: &mut Expected, call: &Call, format: Option<Format>, caps: &Caps) {
    let Some(transfer @ Transfer { layout, ty }) = call.payload.transfer() else {
        // A packed type does not suit an unknown format either.
        let packed =
            matches!(call.payload, Payload::Pixels { ty, .. } if Type::from_token(ty).is_some_and(Type::is_packed));
        expected.may(packed, &[OPERATION]);
        return expected.must(true, &[ENUM], "the format and type must be known (GL §8.4.4; ES2 §3.6.2)");
    };
    if !transfer.is_paired() {
        expected.must(true, &[OPERATION], "the type must suit the format (GL §8.4.4; ES2 §3.6.2)");
        // GL states this error only for ReadPixels; before 4.3 it also stood for integers as floats.
        expected.may(layout == Layout::DepthStencil && !caps.es, &[ENUM]);
        expected.may(layout.carries == Carries::Integers && matches!(ty, Type::F16 | Type::F32) && !caps.es, &[ENUM]);
    } else if let Some(format) = format {
        let rule = "the format and type must suit the internal format (GL §8.5.3; ES3 §8.4.2; ES2 §3.7.2)";
        expected.must(!format.accepts(caps.rules(), transfer), &[OPERATION], rule);
        // No clause names this error, and glTexImage gives this one for the same three arguments.
        expected.may(format.codec().is_some(), &[VALUE]);
    }
}

fn blocks(expected: &mut Expected, call: &Call, held: Option<Format>, texture: &Addressed, situation: &Situation) {
    let Payload::Blocks { format, image_size: given } = call.payload else { return };
    let Some(format) = Format::from_token(format).filter(|format| format.codec().is_some()) else {
        expected.must(true, &[ENUM], "the format must be a specific compressed one (GL §8.7; ES2 §3.7.3)");
        return expected.may(call.defines.is_none(), &[OPERATION]);
    };
    let mismatch = held.is_some_and(|held| held != format);
    let wrong_size = u64::try_from(given) != Ok(image_size(format, call.region().size));
    expected.must(mismatch, &[OPERATION], "the format must be the level's own (GL §8.7; ES2 §3.7.3)");
    expected.must(wrong_size, &[VALUE], "imageSize must be exactly the region's size in bytes (GL §8.7; ES2 §3.7.3)");

    let caps = situation.caps;
    match (texture.kind, texture.kind.holds(format, caps)) {
        (_, Holds::Yes) => {}
        (_, Holds::Unclear) => expected.may(true, &[OPERATION, ENUM]),
        (Kind::Rectangle, Holds::No) => {
            let code = if texture.named { OPERATION } else { ENUM };
            expected.must(true, &[code], "a rectangle texture cannot be compressed (GL §8.7)");
        }
        (_, Holds::No) => {
            expected.must(true, &[OPERATION], "the target must be able to hold the format (GL §8.7)");
            // The S3TC and RGTC extensions say so on ES too, and no specific format has a 1D form.
            expected.may(!caps.es || format.is_s3tc() || format.is_rgtc(), &[ENUM]);
        }
    }
    // ES3 §8.7 asks for whole blocks in a sliced 3D image, against its own edge rule.
    let partial = (0..2).any(|axis| call.size[axis] % format.block()[axis] as i32 != 0);
    let sliced = texture.kind == Kind::D3 && (call.defines.is_some() || format.is_astc());
    expected.may(partial && caps.es && sliced, &[OPERATION]);

    let store = situation.store;
    let grid = [(Param::SkipPixels, Param::BlockWidth), (Param::SkipRows, Param::BlockHeight)];
    let off_grid = grid
        .iter()
        .take(store.block_axes(call.dimensions))
        .any(|&(skip, block)| !store[skip].is_multiple_of(store[block]));
    expected.must(off_grid, &[OPERATION], "skips must be whole blocks (GL §8.7)");
}

fn unpack_buffer(expected: &mut Expected, call: &Call, buffer: &Buffer, store: &Store) {
    // GL §6.3.2 only permits the error, but the reference pages and the conformance tests demand it.
    expected.must(buffer.mapped, &[OPERATION], "the unpack buffer must not be mapped (GL §6.3.2)");
    let spanned = call.span(store);
    let passes_end = |length: usize| buffer.offset.saturating_add(length) > buffer.size;
    let claimed = match call.payload {
        Payload::Pixels { .. } => spanned,
        Payload::Blocks { image_size, .. } => image_size.max(0) as usize,
    };
    expected.must(
        claimed > 0 && passes_end(claimed),
        &[OPERATION],
        "the data must end within the buffer (GL §8.4.4.1, §8.7)",
    );
    // Block pixel-store state can span more than imageSize, which the stated check misses. A negative size has no end.
    let negative = matches!(call.payload, Payload::Blocks { image_size: ..0, .. }) || call.size.iter().any(|&n| n < 0);
    expected.may(passes_end(spanned) || negative, &[OPERATION]);
    let misaligned = call.payload.transfer().is_some_and(|transfer| !buffer.offset.is_multiple_of(transfer.ty.bytes));
    expected.must(misaligned, &[OPERATION], "the buffer offset must be a multiple of the type's size (GL §8.4.4.1)");
}
