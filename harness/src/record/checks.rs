//! `checks.csv` and `causes.csv`.

use std::ops::Index;

use super::{Cells, Fields, Row};
use crate::names::{Named, named};

named! {
    pub enum Status {
        Pass = "pass",
        Fail = "fail",
        Crash = "crash",
        Timeout = "timeout",
        /// Failed, then passed when tried again.
        Flake = "flake",
        /// The driver lacks what the case needs.
        Skip = "skip",
        /// A failure, crash, timeout or flake that a baseline lists.
        ExpectedFail = "expected-fail",
        UnexpectedPass = "unexpected-pass",
        NotRun = "not-run",
    }
}

impl Status {
    pub fn name(self) -> &'static str {
        Named::name(self)
    }

    /// Whether it makes the exit status 1.
    pub fn is_finding(self) -> bool {
        matches!(self, Self::Fail | Self::Crash | Self::Timeout | Self::Flake | Self::UnexpectedPass)
    }

    /// Whether the driver got the case wrong, be that known or new.
    pub fn failed(self) -> bool {
        matches!(self, Self::Fail | Self::Crash | Self::Timeout | Self::Flake | Self::ExpectedFail)
    }

    /// Whether the driver got the case right, be that expected or not.
    pub fn passed(self) -> bool {
        matches!(self, Self::Pass | Self::UnexpectedPass)
    }
}

/// How many cases have each status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts([u64; Status::ALL.len()]);

impl Counts {
    pub fn add(&mut self, status: Status) {
        self.0[status as usize] += 1;
    }

    /// The statuses that occur.
    pub fn iter(&self) -> impl Iterator<Item = (Status, u64)> {
        Status::ALL.iter().copied().zip(self.0).filter(|&(_, count)| count > 0)
    }

    pub fn sum(&self, wanted: impl Fn(Status) -> bool) -> u64 {
        self.iter().filter(|&(status, _)| wanted(status)).map(|(_, count)| count).sum()
    }

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    pub fn findings(&self) -> u64 {
        self.sum(Status::is_finding)
    }
}

impl Index<Status> for Counts {
    type Output = u64;

    fn index(&self, status: Status) -> &u64 {
        &self.0[status as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheckRow {
    pub id: String,
    pub status: Status,
    /// `<symptom>: <particulars>` for a case that failed, the reason for one that did not run, else empty.
    pub detail: String,
}

impl CheckRow {
    /// How the case failed: a symptom of the checker's, or `crash`, `timeout`, `flake`, `context lost` or
    /// `out of memory`. An `expected-fail` keeps its symptom.
    pub fn symptom(&self) -> &str {
        self.detail.split_once(": ").map_or(&self.detail, |(symptom, _)| symptom)
    }
}

impl Row for CheckRow {
    const FILE: &'static str = "checks.csv";

    fn columns() -> Vec<&'static str> {
        ["id", "status", "detail"].into_iter().chain(super::axis_columns()).collect()
    }

    fn write(&self, cells: &mut Cells) {
        super::write_axes(&self.id, cells.text(&self.id).text(self.status.name()).text(&self.detail));
    }

    fn read(fields: &Fields) -> Result<Self, String> {
        Ok(Self { id: fields.id("id")?, status: fields.parse("status")?, detail: fields.text("detail")?.to_owned() })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CauseRow {
    /// The condition on the axes, in words.
    pub cause: String,
    pub cases: u64,
    pub example_id: String,
    pub symptom: String,
}

impl Row for CauseRow {
    const FILE: &'static str = "causes.csv";

    fn columns() -> Vec<&'static str> {
        vec!["cause", "cases", "example_id", "symptom"]
    }

    fn write(&self, cells: &mut Cells) {
        cells.text(&self.cause).integer(self.cases).text(&self.example_id).text(&self.symptom);
    }

    fn read(fields: &Fields) -> Result<Self, String> {
        Ok(Self {
            cause: fields.text("cause")?.to_owned(),
            cases: fields.parse("cases")?,
            example_id: fields.id("example_id")?,
            symptom: fields.text("symptom")?.to_owned(),
        })
    }
}
