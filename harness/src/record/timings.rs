//! `timings.csv` and `samples.csv`.

use super::{Cells, Fields, Row};
use crate::names::{Named, named};

named! {
    /// How far an upload has got when the clock stops.
    pub enum Phase {
        /// The call has returned.
        Call = "call",
        /// `glFinish` has returned.
        Complete = "complete",
        /// A draw that samples the texture has finished.
        Usable = "usable",
    }
}

impl Phase {
    /// The id of this phase's timing.
    pub fn of(self, case: &str) -> String {
        format!("{case}/phase={self}")
    }

    /// A timing's id as its case's id and its phase.
    pub fn split(timing: &str) -> Option<(&str, Self)> {
        let (case, phase) = timing.rsplit_once("/phase=")?;
        Some((case, phase.parse().ok()?))
    }
}

/// One phase of one timed upload.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TimingRow {
    /// The case's id, then `/phase=...`.
    pub id: String,
    pub bytes: u64,
    /// The median over the rounds, and its 95% interval.
    pub median_ns: f64,
    pub low_ns: f64,
    pub high_ns: f64,
    /// The time over that of a memcpy of the same bytes.
    pub memcpy_ratio: Option<f64>,
    /// The 99th percentile of single uploads.
    pub p99_ns: Option<f64>,
    /// The first upload to a new texture, which the other figures leave out.
    pub first_ns: Option<f64>,
    /// What a timer query measured.
    pub gpu_ns: Option<f64>,
}

impl TimingRow {
    pub fn gb_per_s(&self) -> f64 {
        self.bytes as f64 / self.median_ns
    }

    pub fn phase(&self) -> Option<Phase> {
        Phase::split(&self.id).map(|(_, phase)| phase)
    }
}

impl Row for TimingRow {
    const FILE: &'static str = "timings.csv";

    fn columns() -> Vec<&'static str> {
        let figures = ["bytes", "median_ns", "low_ns", "high_ns", "gb_per_s", "memcpy_ratio"];
        let axes = super::axis_columns().chain(TIMING_AXES);
        ["id"].into_iter().chain(axes).chain(figures).chain(["p99_ns", "first_ns", "gpu_ns"]).collect()
    }

    fn write(&self, cells: &mut Cells) {
        super::write_axes(&self.id, cells.text(&self.id));
        for axis in TIMING_AXES {
            cells.text(crate::matrix::id::value(&self.id, axis).unwrap_or_default());
        }
        cells.integer(self.bytes).real(self.median_ns, 1).real(self.low_ns, 1).real(self.high_ns, 1);
        cells.real(self.gb_per_s(), 4).real(self.memcpy_ratio, 4);
        cells.real(self.p99_ns, 0).real(self.first_ns, 0).real(self.gpu_ns, 0);
    }

    fn read(fields: &Fields) -> Result<Self, String> {
        let time = |column| match fields.real(column)? {
            ns if ns > 0.0 => Ok(ns),
            ns => Err(format!("`{ns}` in column `{column}` is not a time above zero")),
        };
        Ok(Self {
            id: fields.id("id")?,
            bytes: fields.parse("bytes")?,
            median_ns: time("median_ns")?,
            low_ns: time("low_ns")?,
            high_ns: time("high_ns")?,
            memcpy_ratio: fields.optional_real("memcpy_ratio")?,
            p99_ns: fields.optional_real("p99_ns")?,
            first_ns: fields.optional_real("first_ns")?,
            gpu_ns: fields.optional_real("gpu_ns")?,
        })
    }
}

/// The columns after the main axes. Any other axis, such as `type` or `storage`, shows only in the id.
const TIMING_AXES: [&str; 8] = ["layout", "call", "entry", "row_length", "around", "strategy", "frames", "phase"];

named! {
    /// What a sample measured.
    pub enum Measured {
        /// Uploads in the steady state. These make the timing.
        Steady = "steady",
        /// The first upload to a new texture.
        First = "first",
        /// Uploads inside a timer query.
        Gpu = "gpu",
        /// The control: copies of the same bytes.
        Memcpy = "memcpy",
    }
}

/// One raw sample.
#[derive(Clone, Debug, PartialEq)]
pub struct SampleRow {
    pub id: String,
    /// Each round is a fresh process. Counted from 1.
    pub round: u32,
    pub measured: Measured,
    pub iterations: u64,
    /// The time of one iteration.
    pub ns: f64,
}

impl Row for SampleRow {
    const FILE: &'static str = "samples.csv";

    fn columns() -> Vec<&'static str> {
        vec!["id", "round", "measured", "iterations", "ns"]
    }

    fn write(&self, cells: &mut Cells) {
        cells.text(&self.id).integer(self.round.into()).text(self.measured.name());
        cells.integer(self.iterations).real(self.ns, 1);
    }

    fn read(fields: &Fields) -> Result<Self, String> {
        Ok(Self {
            id: fields.id("id")?,
            round: fields.parse("round")?,
            measured: fields.parse("measured")?,
            iterations: fields.parse("iterations")?,
            ns: fields.real("ns")?,
        })
    }
}
