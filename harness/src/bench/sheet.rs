//! Puts what the rounds find into the run's tables.

use std::collections::HashSet;

use super::rounds::Event;
use crate::analysis::baseline::{Baseline, Listing};
use crate::analysis::ranking::is_file;
use crate::matrix::Case;
use crate::record::{CheckRow, Error, Phase, SampleRow, Status, Table, TimingRow, Writer};

pub struct Sheet {
    baseline: Baseline,
    checks: Table<CheckRow>,
    samples: Table<SampleRow>,
    timings: Table<TimingRow>,
    failed: bool,
    pub skips: Vec<CheckRow>,
    /// Those of the run's checks too.
    pub findings: u64,
    /// Why the run is incomplete, if it is.
    pub incomplete: Option<String>,
}

impl Sheet {
    /// Keeps the run's checks, and drops whatever an earlier sitting wrote of `cases`.
    pub fn open(writer: &mut Writer, cases: &[Case], baseline: Baseline) -> Result<Self, Error> {
        let (ids, mut findings) = (cases.iter().map(Case::id).collect::<HashSet<_>>(), 0);
        let checks = writer.continue_table(|row: &CheckRow| {
            let kept = !ids.contains(&row.id);
            findings += u64::from(kept && row.status.is_finding());
            kept
        })?;
        let (samples, timings) = (writer.table()?, writer.table()?);
        Ok(Self { baseline, checks, samples, timings, failed: false, skips: Vec::new(), findings, incomplete: None })
    }

    pub fn write(&mut self, event: Event) -> Result<(), Error> {
        match event {
            Event::Samples(rows) => rows.iter().try_for_each(|row| self.samples.write(row))?,
            Event::Dropped(row) if row.status == Status::Skip => self.skips.push(row),
            Event::Dropped(row) => {
                if row.status == Status::NotRun && self.baseline.listing(&row.id) == Listing::Unlisted {
                    self.incomplete.get_or_insert_with(|| row.detail.clone());
                }
                let row = self.baseline.judge(row);
                (self.failed, self.findings) = (true, self.findings + u64::from(row.status.is_finding()));
                self.checks.write(&row)?;
            }
        }
        self.samples.flush().and_then(|()| self.checks.flush())
    }

    /// Gives `incomplete`.
    pub fn close(mut self, writer: &mut Writer, timings: &[TimingRow]) -> Result<Option<String>, Error> {
        for timing in timings {
            self.timings.write(timing)?;
            // Causes and baselines tell failures from passes, and without these would blame every timed case.
            if let Some((case, Phase::Call)) = Phase::split(&timing.id).filter(|_| self.failed || is_file(&timing.id)) {
                self.checks.write(&CheckRow { id: case.to_owned(), status: Status::Pass, detail: String::new() })?;
            }
        }
        // Every case of a texture file has a row, so that the report can say why one has no timing, and runs compare.
        self.skips.iter().filter(|row| is_file(&row.id)).try_for_each(|row| self.checks.write(row))?;
        writer
            .close(self.checks)
            .and_then(|()| writer.close(self.samples))
            .and_then(|()| writer.close(self.timings))?;
        Ok(self.incomplete)
    }
}
