//! The section that picks one upload path for a whole set of texture files.

use super::section::{Cell, Section, Tone};
use super::speed::RANKED;
use crate::analysis::ranking::{Ranking, effort, path};
use crate::analysis::totals::{Totals, totals};
use crate::record::{Phase, TimingRow};

/// `runs` are each a column title and its timings. `None` unless several files were timed.
pub fn section(runs: &[(&str, &[TimingRow])]) -> Option<Section> {
    let timings = Vec::from_iter(runs.iter().map(|run| run.1));
    let phases = totals(&timings, RANKED).into_iter().zip(totals(&timings, Phase::Call));
    let note = "The sum over the files that every run timed, until a draw has sampled each, and in brackets the part spent \
                in the calls. The pick is the fastest path, or the simplest of those tied with it.";
    let titles = ["API", "Files", "Path"].into_iter().chain(runs.iter().map(|run| run.0));
    Section::new(("totals", "One path for all files"), note, titles, phases.flat_map(|(all, call)| rows(&all, &call)))
}

fn rows(usable: &Totals, call: &Totals) -> Vec<Vec<Cell>> {
    let mut ids = Vec::from_iter(usable.runs.iter().flatten().map(|sum| sum.id.as_str()));
    ids.sort_by_cached_key(|id| effort(id));
    ids.dedup_by_key(|id| path(id));
    let row = |name: String| {
        let head = [Cell::word(&usable.api), Cell::count(usable.files as u64), Cell::word(&name)];
        let times = usable.runs.iter().zip(&call.runs).map(|(usable, call)| cell(&name, usable, call));
        head.into_iter().chain(times.map(|cell| cell.unwrap_or(Cell::blank()))).collect()
    };
    ids.into_iter().map(path).map(row).collect()
}

fn cell(name: &str, usable: &[TimingRow], call: &[TimingRow]) -> Option<Cell> {
    let time = |sums: &[TimingRow]| sums.iter().find(|sum| path(&sum.id) == name).map(|sum| Cell::time(sum.median_ns));
    let (whole, part) = (time(usable)?, time(call)?);
    let picked = path(&Ranking::new(String::new(), usable.iter().collect()).paths[0].id) == name;
    let (word, tone) = if picked { ("pick: ", Tone::Good) } else { ("", Tone::Plain) };
    Some(Cell { text: format!("{word}{} ({})", whole.text, part.text), tone, ..whole })
}
