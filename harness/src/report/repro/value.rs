//! C expressions for numbers: one channel of a pixel that was read, and the bounds that it must keep.

use crate::spec::{Encoding, Transfer};

/// The value of `channel` in the pixel at byte `start` of `pixels`, computed as `spec::pixels::decode` does.
pub fn channel(transfer: Transfer, start: usize, channel: usize) -> String {
    let (bytes, element) =
        (transfer.ty.bytes, transfer.layout.channels.iter().position(|&own| own == channel).unwrap_or(0));
    let read = |ty: &str, element: usize| format!("((const {ty} *)pixels)[{}]", start / bytes + element);
    let (unsigned, signed) =
        [("unsigned char", "signed char"), ("unsigned short", "short"), ("unsigned", "int")][bytes / 2];
    let whole = transfer.layout.is_integral();
    let scaled = |value: String, largest: u32| if whole { value } else { format!("{value} * (1.0 / {largest})") };
    match transfer.ty.encoding {
        Encoding::Signed if whole => read(signed, element),
        Encoding::Signed => {
            let (value, largest) = (read(signed, element), transfer.ty.largest_code());
            format!("{value} < -{largest} ? -1 : {}", scaled(value.clone(), largest))
        }
        Encoding::Float if bytes == 2 => format!("half_float({})", read(unsigned, element)),
        Encoding::FloatDepthStencil if element == 1 => format!("{} & 0xff", read(unsigned, 1)),
        Encoding::Float | Encoding::FloatDepthStencil => read("float", element),
        Encoding::Reversed(widths) => {
            let (shift, mask) = (widths[..element].iter().sum::<u8>(), (1 << widths[element]) - 1);
            scaled(format!("({} >> {shift} & {mask})", read(unsigned, 0)), mask)
        }
        // No route reads with the other packed types.
        _ => scaled(read(unsigned, element), transfer.ty.largest_code()),
    }
}

/// Exactly this `double`. A witness gives the largest one where there is no bound.
pub fn literal(value: f64) -> String {
    match value.abs() >= f64::MAX {
        true => format!("{}HUGE_VAL", if value < 0.0 { "-" } else { "" }),
        false => format!("{value:?}"),
    }
}
