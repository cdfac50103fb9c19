//! What is made of a run's timings: plots, the export for github-action-benchmark, and the terminal's summary.

use serde::Serialize;

use super::changes::list;
use super::plots::{self, Plot, Subject};
use super::units;
use crate::analysis::ranking::{self, CLIFF, Ranking};
use crate::record::{self, Phase, Run, TimingRow};

/// An entry of github-action-benchmark's `customSmallerIsBetter` format.
#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    unit: &'static str,
    value: f64,
    range: String,
    extra: String,
}

/// Writes `plots/` and `benchmark.json` into the run's folder, if it has timings, and gives the plots.
pub fn write(run: &Run, timings: &[TimingRow]) -> Result<Vec<Plot>, record::Error> {
    if timings.is_empty() {
        return Ok(Vec::new());
    }
    let subject = Subject::new(&run.manifest, timings);
    let entries = timings.iter().map(|timing| Entry {
        name: &timing.id,
        unit: "ns",
        value: timing.median_ns,
        range: format!("± {:.1}", (timing.high_ns - timing.low_ns) / 2.0),
        extra: format!("{} GB/s\n{}", units::brief(timing.gb_per_s()), subject.caption()),
    });
    let json = serde_json::to_string_pretty(&Vec::from_iter(entries)).expect("entries are plain data");
    record::write_file(&run.dir.join("benchmark.json"), json + "\n")?;
    let plots = plots::of_run(&subject, &run.table()?);
    plots::write(&run.dir, &plots).map(|()| plots)
}

/// The fastest paths and the steepest cliffs. Empty if there are none.
pub fn summary(timings: &[TimingRow]) -> String {
    let winner = |ranking: &Ranking| {
        let (path, time) = (ranking::path(&ranking.paths[0].id), units::time(ranking.paths[0].median_ns));
        let tied = match ranking.ties {
            0 => String::new(),
            ties => format!(" (tied with {ties} of {})", ranking.paths.len() - 1),
        };
        format!("{path}, {time}{tied}")
    };
    // Every case has all phases, so their rankings are of the same uploads.
    let contests = ranking::fastest(timings, Phase::Usable).into_iter().zip(ranking::fastest(timings, Phase::Call));
    let line =
        |(usable, call): (Ranking, Ranking)| format!("{}: {}; {}", usable.upload, winner(&usable), winner(&call));
    let lines: Vec<_> = contests.filter(|(usable, _)| usable.paths.len() > 1).map(line).collect();
    let fastest = list("Fastest verified path, to first sampled use; and in the call", lines.into_iter());
    let heading = format!("Cliffs, where a neighbour costs {CLIFF}x or more");
    let cliffs = list(&heading, ranking::cliffs(timings).iter().map(ToString::to_string));
    [fastest, cliffs].into_iter().flatten().map(|text| text + "\n").collect::<Vec<_>>().join("\n")
}
