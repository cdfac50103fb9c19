//! The report of several runs side by side.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use askama::Template;

use super::heading::selection;
use super::images::Figures;
use super::section::{Cell, Section, Tone, clip};
use super::{plain, speed, tally, totals};
use crate::analysis::causes::family;
use crate::analysis::comparison::{Difference, Overlap, Verdicts, differences};
use crate::analysis::ranking;
use crate::analysis::survey::Coverage;
use crate::names::Named;
use crate::record::{self, Change, ChangeRow, Counts, Manifest, Phase, Status, TimingRow};
use crate::report::plots::{self, Subject};
use crate::spec::Format;
use crate::words::{counted, grouped};

/// One of the compared runs.
pub struct Entrant {
    /// No other entrant has the same.
    pub label: String,
    pub manifest: Manifest,
    pub timings: Vec<TimingRow>,
    /// How its timings differ from the first entrant's.
    pub changes: Vec<ChangeRow>,
}

#[derive(Template)]
#[template(path = "comparison.html", config = "harness/templates/askama.toml")]
struct Page {
    title: String,
    remarks: Vec<String>,
    sections: Vec<Section>,
    figures: Figures,
    listings: Vec<Section>,
}

/// Writes `report.html`, `summary.md` and `plots/` into `dir`, and gives the same in brief for a terminal.
pub fn write_comparison(
    dir: &Path,
    runs: &[Entrant],
    verdicts: &[Verdicts],
    overlap: &Overlap,
) -> Result<String, record::Error> {
    let subjects: Vec<_> =
        runs.iter().map(|run| Subject { label: &run.label, ..Subject::new(&run.manifest, &run.timings) }).collect();
    let plots = plots::overlaid(&subjects);
    plots::write(dir, &plots)?;

    let coverages: Vec<&Coverage> = verdicts.iter().map(|verdicts| &verdicts.coverage).collect();
    let (disputed, agreed): (Vec<_>, Vec<_>) = differences(verdicts).into_iter().partition(Difference::is_disputed);
    let sections = [
        entrants(runs, &coverages),
        support(runs, &coverages),
        causes(("differences", "Where verdicts differ"), runs, &disputed),
        causes(("agreed", "Failures that no run passes"), runs, &agreed),
        overall_speed(runs),
        totals::section(&Vec::from_iter(runs.iter().map(|run| (run.label.as_str(), &run.timings[..])))),
        fastest(runs),
    ];
    let page = Page {
        title: clip(&runs.iter().map(|run| run.label.as_str()).collect::<Vec<_>>().join(" vs ")),
        remarks: remarks(runs, overlap),
        sections: sections.into_iter().flatten().collect(),
        figures: Figures::new(&plots),
        listings: [skips(runs, &coverages), ratios(runs)].into_iter().flatten().collect(),
    };
    let tables = |lay_out: fn(&Section) -> String| page.sections.iter().map(lay_out).collect::<String>();
    let summary = format!(
        "## texgauge: {}\n\n{}\n{}",
        plain::code(&page.title),
        page.remarks.join("\n"),
        tables(plain::markdown)
    );
    super::write_both(dir, &page, &summary)?;
    Ok(format!("{}\n{}", page.remarks.join("\n"), tables(plain::terminal)))
}

/// What a reader must know before trusting the tables.
fn remarks(runs: &[Entrant], overlap: &Overlap) -> Vec<String> {
    let differ = |key: fn(&Manifest) -> String| runs.iter().any(|run| key(&run.manifest) != key(&runs[0].manifest));
    let timed = runs.iter().any(|run| !run.changes.is_empty());
    let verdicts = format!(
        "Verdicts differ on {} of the {} that the runs share.",
        grouped(overlap.disputed),
        counted(overlap.shared, "case")
    );
    let remarks = [
        (overlap.shared > 0, verdicts.as_str()),
        (overlap.shared == 0 && !timed, "The runs have no case and no timing in common."),
        (runs.iter().any(|run| !run.manifest.complete), "Not every run is complete."),
        (differ(|manifest| selection(&manifest.selection)), "The runs selected different cases."),
        (differ(|manifest| manifest.seed.to_string()), "The runs have different seeds, and so different data."),
        (
            timed && differ(|manifest| manifest.testbed.clone()),
            "The runs come from different testbeds: speeds compare machines as well as drivers.",
        ),
        (
            timed && runs.iter().any(|run| run.manifest.software),
            "A software renderer's speeds say nothing about a GPU.",
        ),
    ];
    remarks.into_iter().filter(|remark| remark.0).map(|remark| remark.1.to_owned()).collect()
}

/// Column titles: the given ones, then a run each.
fn titles<'a>(first: &[&'a str], runs: &'a [Entrant]) -> Vec<&'a str> {
    first.iter().copied().chain(runs.iter().map(|run| run.label.as_str())).collect()
}

fn row(first: Cell, rest: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    std::iter::once(first).chain(rest).collect()
}

fn entrants(runs: &[Entrant], coverages: &[&Coverage]) -> Option<Section> {
    let rows = runs.iter().zip(coverages).map(|(Entrant { label, manifest, timings, .. }, coverage)| {
        let renderer = format!("{}{}", manifest.renderer(), if manifest.software { ", software" } else { "" });
        let version = Cell::prose(manifest.identity().map_or("", |identity| &identity.version));
        let checks = format!("{}{}", tally(&coverage.counts), if manifest.complete { "" } else { " (incomplete)" });
        vec![Cell::word(label), Cell::prose(renderer), version, Cell::prose(checks), Cell::count(timings.len() as u64)]
    });
    Section::new(("runs", "Runs"), "", ["Run", "Renderer", "Version", "Cases", "Timings"], rows)
}

/// The share of cases that each run could run, by API and by family of formats.
fn support(runs: &[Entrant], coverages: &[&Coverage]) -> Option<Section> {
    let mut groups: BTreeMap<(bool, String), Vec<[u64; 2]>> = BTreeMap::new();
    let ran = |counts: &Counts| counts.sum(|status| status.passed() || status.failed());
    for (index, coverage) in coverages.iter().enumerate() {
        let tallies =
            coverage.formats.0.iter().flat_map(|(format, [apis, ..])| apis.0.iter().map(move |api| (format, api)));
        let working: BTreeSet<&String> =
            tallies.clone().filter(|(_, api)| ran(api.1) > 0).map(|(_, api)| api.0).collect();
        for (format, (api, counts)) in tallies {
            let family = Format::named(format).map_or("Other", |format| family(format).unwrap_or("Uncompressed"));
            // A missing API has its own row, and is not held against the formats too.
            let family = working.contains(api).then(|| (true, format!("{family} formats")));
            for key in family.into_iter().chain([(false, format!("api={api}"))]) {
                let sums = &mut groups.entry(key).or_insert_with(|| vec![[0; 2]; runs.len()])[index];
                *sums = [sums[0] + ran(counts), sums[1] + counts[Status::Skip]];
            }
        }
    }
    let share = |[ran, skipped]: [u64; 2]| match (ran, skipped) {
        (0, 0) => Cell::number(-1.0, "not tried"),
        (0, _) => Cell::number(0.0, "none").toned(Tone::Bad),
        (_, 0) => Cell::number(100.0, "all"),
        _ => {
            let percent = (100 * ran / (ran + skipped)).max(1);
            Cell::number(percent as f64, format!("{percent}%"))
        }
    };
    let rows = groups.into_iter().map(|((_, name), counts)| row(Cell::word(name), counts.into_iter().map(share)));
    Section::new(
        ("support", "What each supports"),
        "The share of cases that ran; the rest were skipped. Formats count only on the APIs that a driver has.",
        titles(&["Cases"], runs),
        rows,
    )
}

fn skips(runs: &[Entrant], coverages: &[&Coverage]) -> Option<Section> {
    let reasons: BTreeSet<&String> = coverages.iter().flat_map(|coverage| coverage.skips.0.keys()).collect();
    let rows = reasons.into_iter().map(|reason| {
        row(
            Cell::prose(reason),
            coverages.iter().map(|it| it.skips.0.get(reason).map_or(Cell::blank(), |&n| Cell::count(n))),
        )
    });
    Section::new(("unsupported", "What each lacks"), "Skipped cases.", titles(&["Reason"], runs), rows)
}

fn causes(name: (&'static str, &'static str), runs: &[Entrant], differences: &[Difference]) -> Option<Section> {
    let fared = |counts: &Counts| match (counts.sum(Status::failed), counts.sum(Status::passed)) {
        (0, 0) => Cell::word(if counts[Status::Skip] > 0 { "unsupported" } else { "not run" }),
        (0, passed) => Cell::word(format!("{} pass", grouped(passed))).toned(Tone::Good),
        (failed, 0) => Cell::word(format!("{} fail", grouped(failed))).toned(Tone::Bad),
        (failed, passed) => Cell::word(format!("{} fail, {} pass", grouped(failed), grouped(passed))).toned(Tone::Bad),
    };
    let rows = differences.iter().map(|Difference { cause, counts }| {
        let what = [Cell::code(cause.condition.to_string()), Cell::word(&cause.symptom)];
        what.into_iter().chain(counts.iter().map(fared)).collect()
    });
    let note = "Each row is a cause of failures in one run, and how every run fared on those same cases.";
    Section::new(name, note, titles(&["Condition", "Symptom"], runs), rows)
}

fn overall_speed(runs: &[Entrant]) -> Option<Section> {
    let mean = |run: &Entrant, phase: Phase| {
        let of_phase =
            run.changes.iter().filter(|change| Phase::split(&change.id).is_some_and(|split| split.1 == phase));
        let logs: Vec<f64> = of_phase.map(|change| (change.change_percent / 100.0).ln_1p()).collect();
        let mean = speed::ratio((logs.iter().sum::<f64>() / logs.len() as f64).exp());
        (!logs.is_empty())
            .then(|| Cell { text: format!("{} over {}", mean.text, counted(logs.len() as u64, "timing")), ..mean })
    };
    let rows = runs.iter().filter(|run| !run.changes.is_empty());
    let rows = rows.map(|run| {
        row(Cell::word(&run.label), Phase::ALL.iter().map(|&phase| mean(run, phase).unwrap_or(Cell::blank())))
    });
    let note =
        format!("The geometric mean of each run's times over those of {}. Above 1x is slower.", clip(&runs[0].label));
    let titles = std::iter::once("Run").chain(Phase::ALL.iter().map(|phase| phase.name()));
    Section::new(("speed", "Time against the first run"), note, titles, rows)
}

fn fastest(runs: &[Entrant]) -> Option<Section> {
    let rankings: Vec<_> = runs.iter().map(|run| ranking::fastest(&run.timings, speed::RANKED)).collect();
    let by_upload: Vec<HashMap<&str, _>> =
        rankings.iter().map(|all| all.iter().map(|it| (it.upload.as_str(), it)).collect()).collect();
    let mut seen = BTreeSet::new();
    let contested = rankings.iter().flatten().filter(|ranking| ranking.paths.len() > 1 && seen.insert(&ranking.upload));
    let rows = contested.map(|ranking| {
        let best = by_upload.iter().map(|rankings| match rankings.get(ranking.upload.as_str()) {
            Some(own) => Cell::word(format!("{}, {}", Cell::time(own.paths[0].median_ns).text, speed::winner(own))),
            None => Cell::blank(),
        });
        row(Cell::code(&ranking.upload), best)
    });
    Section::new(
        ("fastest", "Fastest paths"),
        "By the time until a draw has sampled the upload; of tied paths, the simplest.",
        titles(&["Upload"], runs),
        rows,
    )
}

fn ratios(runs: &[Entrant]) -> Option<Section> {
    let changes: Vec<HashMap<&str, _>> =
        runs[1..].iter().map(|run| run.changes.iter().map(|it| (it.id.as_str(), it)).collect()).collect();
    let cell = |change: &&ChangeRow| {
        let ratio = speed::ratio(1.0 + change.change_percent / 100.0);
        let (word, tone) = match change.verdict {
            Change::Regressed => ("slower, ", Tone::Bad),
            Change::Improved => ("faster, ", Tone::Good),
            Change::Unchanged | Change::Inconclusive => ("", Tone::Plain),
        };
        Cell { text: format!("{word}{}", ratio.text), tone, ..ratio }
    };
    let shared =
        runs[0].timings.iter().filter(|timing| changes.iter().any(|changes| changes.contains_key(timing.id.as_str())));
    let rows = shared.map(|timing| {
        let others = changes.iter().map(|changes| changes.get(timing.id.as_str()).map_or(Cell::blank(), cell));
        row(Cell::code(&timing.id), row(Cell::time(timing.median_ns), others))
    });
    let note = "Each time over the first run's. It is called slower or faster only where noise cannot explain it; changes.csv has the intervals.";
    Section::new(("ratios", "Speed ratios"), note, titles(&["Timing"], runs), rows)
}
