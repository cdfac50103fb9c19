//! The sections about one run's timings.

use super::section::{Cell, Section};
use crate::analysis::ranking::{self, CLIFF, Ranking};
use crate::matrix::id;
use crate::record::{Phase, TimingRow};
use crate::report::units;

/// The phase that paths are ranked by: a driver can put work off past the other two.
pub const RANKED: Phase = Phase::Usable;

pub fn ratio(ratio: f64) -> Cell {
    Cell::number(ratio, format!("{}x", units::brief(ratio)))
}

/// The best path, and whether others are as good.
pub fn winner(ranking: &Ranking) -> String {
    match (ranking::path(&ranking.paths[0].id), ranking.ties) {
        (path, 0) => path,
        (path, ties) => format!("{path} ({}-way tie)", ties + 1),
    }
}

pub fn fastest(timings: &[TimingRow]) -> Option<Section> {
    let mut rankings = ranking::fastest(timings, RANKED);
    rankings.sort_by_key(|ranking| ranking.paths.len() == 1);
    let rows = rankings.iter().map(|ranking| {
        let best = ranking.paths[0];
        let next = ranking
            .paths
            .get(1)
            .map(|next| [Cell::word(ranking::path(&next.id)), ratio(next.median_ns / best.median_ns)]);
        let own =
            [Cell::code(&ranking.upload), Cell::word(winner(ranking)), Cell::time(best.median_ns), throughput(best)];
        own.into_iter().chain(next.unwrap_or([Cell::word("only path timed"), Cell::blank()])).collect()
    });
    let note =
        "By the time until a draw has sampled the upload; of tied paths, the simplest. Every upload was verified.";
    Section::new(
        ("fastest", "Fastest paths"),
        note,
        ["Upload", "Fastest path", "Time", "GB/s", "Next", "Its cost"],
        rows,
    )
}

pub fn cliffs(timings: &[TimingRow]) -> Option<Section> {
    let rows = ranking::cliffs(timings).into_iter().map(|cliff| {
        let value = |timing: &TimingRow| Cell::word(id::value(&timing.id, cliff.axis).unwrap_or("default"));
        let rest = Cell::code(ranking::describe(&cliff.slow.id, |axis| axis != cliff.axis));
        let phase = Cell::word(id::value(&cliff.slow.id, "phase").unwrap_or_default());
        vec![ratio(cliff.ratio), Cell::word(cliff.axis), value(cliff.slow), value(cliff.fast), phase, rest]
    });
    let note = format!("Neighbours on one axis whose cost, both in all and per byte, differs by {CLIFF}x or more.");
    Section::new(("cliffs", "Cliffs"), note, ["Cost", "Axis", "Slow", "Fast", "Phase", "Upload"], rows)
}

pub fn listing(timings: &[TimingRow]) -> Option<Section> {
    let rows = timings.iter().map(|timing| {
        let interval = format!("{} to {}", units::time(timing.low_ns), units::time(timing.high_ns));
        let (interval, memcpy) =
            (Cell::number(timing.high_ns / timing.low_ns, interval), timing.memcpy_ratio.map(ratio));
        vec![
            Cell::code(&timing.id),
            Cell::time(timing.median_ns),
            interval,
            throughput(timing),
            memcpy.unwrap_or(Cell::blank()),
        ]
    });
    let titles = ["Timing", "Median", "95% interval", "GB/s", "Against memcpy"];
    Section::new(("timings", "Timings"), "timings.csv has more columns.", titles, rows)
}

fn throughput(timing: &TimingRow) -> Cell {
    Cell::number(timing.gb_per_s(), units::brief(timing.gb_per_s()))
}
