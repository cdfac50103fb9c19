//! From TOML to cases: axes, ids, filters and shards.

mod axes;
mod coherence;
mod enumerate;
mod file;
pub mod id;
mod lengths;
mod load;
mod mistake;
mod plan;
mod select;
mod spelling;
mod strategy;
#[cfg(test)]
mod tests;
mod values;

pub use crate::toml_file::Error;
pub use axes::{Axis, Case};
pub use coherence::Incoherent;
pub use file::File;
pub use lengths::{Area, Count, Length, Offset, Pitch, Size};
pub use mistake::Mistake;
pub use plan::{MOST_TEXELS, Plan};
pub use select::{Filter, Selection, Shard};
pub use spelling::{AxisValue, OrNative, SuiteName};
pub use strategy::{Fill, Route, Strategy};
pub use values::*;

use enumerate::Suite;

crate::names::named! {
    pub enum Purpose {
        Check = "check",
        Bench = "bench",
    }
}

/// The suites of one or more case files.
#[derive(Clone, Debug)]
pub struct Matrix {
    suites: Vec<std::sync::Arc<Suite>>,
    /// The cases of texture files.
    files: Vec<Case>,
}
