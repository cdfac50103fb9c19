//! The report of one run.

use askama::Template;

use super::cards::{Card, cards};
use super::grid::Grid;
use super::heading::Heading;
use super::images::Figures;
use super::section::{Cell, Section, Tone};
use super::{plain, speed, textures, totals};
use crate::analysis::causes::Cause;
use crate::analysis::survey::Survey;
use crate::record::{self, CheckRow, Run, TimingRow};
use crate::report::commands;
use crate::words::grouped;

#[derive(Template)]
#[template(path = "run.html", config = "harness/templates/askama.toml")]
struct Page {
    heading: Heading,
    causes: Vec<Card>,
    more_causes: usize,
    grid: Grid,
    sections: Vec<Section>,
    figures: Figures,
    listings: Vec<Section>,
}

/// Writes `report.html`, `summary.md` and `plots/` from the run's folder alone.
pub fn write_pages(run: &Run, causes: &[Cause]) -> Result<(), record::Error> {
    let mut survey = Survey::new(causes);
    for row in run.rows::<CheckRow>()? {
        survey.add(row?);
    }
    let timings = run.table::<TimingRow>()?;
    let plots = crate::report::timings::write(run, &timings)?;

    let cards = cards(run, causes, &survey)?;
    let new_causes = causes.iter().filter(|cause| !cause.known).count();
    let mut page = Page {
        heading: Heading::new(&run.manifest, &survey.coverage.counts, new_causes, timings.len()),
        more_causes: causes.len() - cards.len(),
        causes: cards,
        grid: Grid::new(&survey.coverage),
        sections: [
            textures::section(run, &timings)?,
            totals::section(&[("Time", &timings)]),
            skips(&survey),
            speed::fastest(&timings),
            speed::cliffs(&timings),
        ]
        .into_iter()
        .flatten()
        .collect(),
        figures: Figures::new(&plots),
        listings: [checks(&survey), speed::listing(&timings)].into_iter().flatten().collect(),
    };
    textures::adapt(run, &mut page.heading, &mut page.grid)?;
    super::write_both(&run.dir, &page, &summary(run, &page, causes))
}

fn skips(survey: &Survey) -> Option<Section> {
    let mut skips: Vec<_> = survey.coverage.skips.0.iter().collect();
    skips.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
    let rows = skips.into_iter().map(|(reason, &count)| vec![Cell::prose(reason), Cell::count(count)]);
    Section::new(("unsupported", "Unsupported"), "", ["Reason", "Skipped cases"], rows)
}

fn checks(survey: &Survey) -> Option<Section> {
    let (sample, total) = (survey.sample(), survey.coverage.counts.total());
    let note = match sample.len() as u64 {
        all if all == total => String::new(),
        _ => {
            format!("Examples of each cause, and a sample of each status. checks.csv has all {} cases.", grouped(total))
        }
    };
    let rows = sample.into_iter().map(|row| {
        let tone = if row.status.is_finding() { Tone::Bad } else { Tone::Plain };
        vec![Cell::word(row.status.name()).toned(tone), Cell::code(&row.id), Cell::prose(&row.detail)]
    });
    Section::new(("checks", "Cases"), note, ["Status", "Case", "Detail"], rows)
}

fn summary(run: &Run, page: &Page, causes: &[Cause]) -> String {
    let Heading { verdict, renderer, software, tally, .. } = &page.heading;
    let version = run.manifest.identity().map(|identity| format!(", {}", plain::code(&identity.version)));
    let kind = if *software { " (a software renderer)" } else { "" };
    let mut text = format!(
        "## texgauge: {verdict}\n\n{}{kind}{}\n\n{tally}\n",
        plain::code(renderer),
        version.unwrap_or_default()
    );
    if let Some(reason) = &run.manifest.stopped {
        text += &format!("\nStopped early: {}\n", plain::code(reason));
    }
    let rows = causes.iter().map(|cause| {
        let (count, state) =
            (Cell::count(cause.ids.len() as u64), Cell::word(if cause.known { "known" } else { "new" }));
        vec![
            count,
            state,
            Cell::code(cause.condition.to_string()),
            Cell::word(&cause.symptom),
            Cell::code(cause.example()),
        ]
    });
    let titles = ["Cases", "State", "Condition", "Symptom", "Example"];
    text.extend(Section::new(("causes", "Causes"), "", titles, rows).as_ref().map(plain::markdown));
    if let Some(cause) = causes.first() {
        let repro = commands::repro(&run.manifest, cause.example());
        text += &format!("\nThe first as a C program: {}\n", plain::code(&repro));
    }
    text.extend(page.sections.iter().filter(|section| section.anchor != "unsupported").map(plain::markdown));
    text
}
