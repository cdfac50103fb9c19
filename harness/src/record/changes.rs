//! `changes.csv`: how timings moved between runs or drivers.

use super::{Cells, Fields, Row};
use crate::names::{Named, named};

named! {
    pub enum Change {
        Regressed = "regressed",
        Improved = "improved",
        Unchanged = "unchanged",
        Inconclusive = "inconclusive",
    }
}

/// A positive change is a slowdown. An unbounded end of the interval is an empty cell.
#[derive(Clone, Debug, PartialEq)]
pub struct ChangeRow {
    pub id: String,
    pub change_percent: f64,
    pub low_percent: f64,
    pub high_percent: f64,
    pub verdict: Change,
}

impl Row for ChangeRow {
    const FILE: &'static str = "changes.csv";

    fn columns() -> Vec<&'static str> {
        vec!["id", "change_percent", "low_percent", "high_percent", "verdict"]
    }

    fn write(&self, cells: &mut Cells) {
        cells.text(&self.id).real(self.change_percent, 2).real(self.low_percent, 2).real(self.high_percent, 2);
        cells.text(self.verdict.name());
    }

    fn read(fields: &Fields) -> Result<Self, String> {
        Ok(Self {
            id: fields.id("id")?,
            change_percent: fields.real("change_percent")?,
            low_percent: fields.optional_real("low_percent")?.unwrap_or(f64::NEG_INFINITY),
            high_percent: fields.optional_real("high_percent")?.unwrap_or(f64::INFINITY),
            verdict: fields.parse("verdict")?,
        })
    }
}
