//! The run folder: one reader and one writer.

mod changes;
mod checks;
mod error;
mod machine;
mod manifest;
mod merge;
mod nights;
mod reader;
mod rows;
mod table;
mod textures;
mod timings;
mod writer;

pub use crate::driver::Identity;
pub use changes::{Change, ChangeRow};
pub use checks::{CauseRow, CheckRow, Counts, Status};
pub use error::Error;
pub use machine::Machine;
pub use manifest::{Manifest, Plan, Selected};
pub use merge::Shards;
pub use nights::{AcceptedRow, Series, ShiftRow, runs_under};
pub use reader::Run;
pub use rows::Rows;
pub use table::{Cells, Fields, Row, Table, write_table};
pub use textures::{Readable, TextureRow};
pub use timings::{Measured, Phase, SampleRow, TimingRow};
pub use writer::{Writer, new_folder, write_file};

use std::path::{Path, PathBuf};

use crate::matrix::{Axis, id};

/// Where runs go by default.
pub const RESULTS: &str = "results";
const MANIFEST: &str = "run.json";
const EVIDENCE: &str = "evidence";

/// Ids are too long for file names, and hold slashes.
fn evidence_path(dir: &Path, id: &str) -> PathBuf {
    dir.join(EVIDENCE).join(format!("{:016x}.json", crate::random::hash(id)))
}

/// The columns that repeat an id's main axes, for spreadsheets. Readers use the id alone.
fn axis_columns() -> impl Iterator<Item = &'static str> {
    Axis::MAIN.iter().map(|axis| axis.name())
}

fn write_axes(id: &str, cells: &mut Cells) {
    let mut values = [None; Axis::MAIN.len()];
    for (name, value) in id::values(id) {
        if let Some(column) = axis_columns().position(|axis| axis == name) {
            values[column] = Some(value);
        }
    }
    for (value, axis) in values.into_iter().zip(Axis::MAIN) {
        cells.text(value.or(axis.implied_text()).unwrap_or_default());
    }
}

#[cfg(test)]
mod tests;
