//! `report.html` and `summary.md`, of one run or of a comparison.

mod cards;
mod comparison;
mod grid;
mod heading;
mod images;
mod plain;
mod run;
mod section;
mod speed;
mod textures;
mod totals;

use std::path::Path;

use askama::Template;
pub use comparison::{Entrant, write_comparison};
pub use run::write_pages;
pub(super) use section::clip;

use crate::record::{self, Counts, Run, TimingRow};
use crate::words::grouped;

/// The tables of texture files for a terminal, if the run has any.
pub fn texture_files(run: &Run, timings: &[TimingRow]) -> Result<Vec<String>, record::Error> {
    let sections = [textures::section(run, timings)?, totals::section(&[("Time", timings)])];
    Ok(sections.iter().flatten().map(plain::terminal).collect())
}

/// `1,200 pass, 3 fail`.
fn tally(counts: &Counts) -> String {
    counts.iter().map(|(status, count)| format!("{} {status}", grouped(count))).collect::<Vec<_>>().join(", ")
}

fn write_both(dir: &Path, page: &impl Template, summary: &str) -> Result<(), record::Error> {
    record::write_file(&dir.join("report.html"), page.render().expect("the templates only format text"))?;
    record::write_file(&dir.join("summary.md"), summary)
}
