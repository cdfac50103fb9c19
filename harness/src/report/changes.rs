//! Changes in timings, as lines for the terminal.

use crate::analysis::causes::Cause;
use crate::analysis::change;
use crate::names::Named;
use crate::record::{Change, ChangeRow};
use crate::words::counted;

/// The most lines shown under one heading. The files hold all.
const SHOWN: usize = 12;

/// A heading with the first few of `lines` under it, or nothing if there are none.
pub fn list(heading: &str, lines: impl ExactSizeIterator<Item = String>) -> Option<String> {
    let (count, more) = (lines.len(), lines.len().saturating_sub(SHOWN));
    let lines = lines.take(SHOWN).chain((more > 0).then(|| format!("and {more} more")));
    (count > 0).then(|| lines.fold(heading.to_owned(), |text, line| format!("{text}\n  {line}")))
}

/// Regressions and improvements with their sizes and intervals, the largest first, then causes and counts.
pub fn changes(changes: &[ChangeRow]) -> Vec<String> {
    let with = |verdict| changes.iter().filter(move |row| row.verdict == verdict);
    let line = |row: &ChangeRow| {
        format!("{:+.1}% ({:+.1}% to {:+.1}%)  {}", row.change_percent, row.low_percent, row.high_percent, row.id)
    };
    let moved = |(verdict, heading)| {
        let mut rows: Vec<_> = with(verdict).collect();
        rows.sort_by(|a, b| b.change_percent.abs().total_cmp(&a.change_percent.abs()));
        list(heading, rows.into_iter().map(line))
    };
    let counts = Vec::from_iter(Change::ALL.iter().map(|&verdict| format!("{} {verdict}", with(verdict).count())));
    let lists = [(Change::Regressed, "Regressed:"), (Change::Improved, "Improved:")].into_iter().filter_map(moved);
    let line = |cause: &Cause| format!("{}: {}", counted(cause.ids.len() as u64, "timing"), cause.condition);
    let causes = list("What sets the regressions apart:", change::causes(changes).iter().map(line));
    lists.chain(causes).chain([format!("Timings: {}", counts.join(", "))]).collect()
}

/// The passes that a run has lost, by cause, and the timings that it lacks.
pub fn losses(causes: &[Cause], untimed: &[String]) -> impl Iterator<Item = String> {
    let lost = list("Lost:", causes.iter().map(|cause| format!("{cause}\n      {}", cause.example())));
    lost.into_iter().chain(list(&format!("{} timed before, now not:", untimed.len()), untimed.iter().cloned()))
}
