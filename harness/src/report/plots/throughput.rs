//! Throughput against size: a panel for each phase, with intervals and the memcpy control.

use std::collections::BTreeMap;

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::canvas::{self, Area, COLOURS, Drawn, GREY, INK, Legend, WIDTH};
use super::{Plot, Subject};
use crate::analysis::ranking::{PATH_AXES, describe, grouped, path};
use crate::analysis::stats::median;
use crate::names::{Named, named};
use crate::record::{Phase, TimingRow};
use crate::report::units;

/// The most plots of one kind. A wide sweep would make hundreds, and those with the most points are kept.
const MOST_PLOTS: usize = 10;

named! {
    /// What tells the lines of a plot apart.
    pub enum By {
        Path = "path",
        Format = "format",
        Driver = "driver",
    }
}

/// Timings of every phase, by the label of their line.
type Lines<'a> = BTreeMap<String, Vec<&'a TimingRow>>;

/// The lines of each plot. `place` gives the title and the label for an id.
fn sorted(timings: &[TimingRow], place: impl Fn(&str) -> (String, String)) -> BTreeMap<String, Lines<'_>> {
    let mut plots = BTreeMap::<_, Lines>::new();
    for ((title, label), line) in Phase::ALL.iter().flat_map(|&phase| grouped(timings, phase, &place)) {
        plots.entry(title).or_default().entry(label).or_default().extend(line);
    }
    plots
}

/// Whether there are lines to compare, and one of them has several sizes.
fn has_curves(lines: &Lines) -> bool {
    lines.len() > 1 && lines.values().any(|line| line.iter().any(|timing| timing.bytes != line[0].bytes))
}

fn fullest<T>(mut plots: Vec<T>, points: impl Fn(&T) -> usize) -> Vec<T> {
    plots.sort_by_key(|plot| std::cmp::Reverse(points(plot)));
    plots.truncate(MOST_PLOTS);
    plots
}

fn points((_, lines): &(String, Lines)) -> usize {
    lines.values().map(Vec::len).sum()
}

pub fn by_path(subject: &Subject) -> Vec<Plot> {
    let place = |id: &str| (describe(id, |axis| axis != "size" && !PATH_AXES.contains(&axis)), path(id));
    let plots = sorted(subject.timings, place).into_iter();
    let plots = plots.filter(|(_, lines)| has_curves(lines));
    let draw = |(title, lines): (String, Lines)| {
        draw(By::Path, &title, &subject.caption(), &Vec::from_iter(lines.into_iter().enumerate()))
    };
    fullest(plots.collect(), points).into_iter().map(draw).collect()
}

pub fn by_format(subject: &Subject) -> Vec<Plot> {
    let place = |id: &str| {
        let labels = |axis: &str| ["format", "layout", "type", "file"].contains(&axis);
        (describe(id, |axis| axis != "size" && !labels(axis)), describe(id, labels).replacen("format=", "", 1))
    };
    let mut plots: Vec<_> = sorted(subject.timings, place).into_iter().collect();
    // A run of single sizes still gets its plots.
    if plots.iter().any(|(_, lines)| has_curves(lines)) {
        plots.retain(|(_, lines)| has_curves(lines));
    }
    // A few formats by one strategy are in the plots by path already.
    let most = plots.iter().map(|(_, lines)| lines.len()).max().unwrap_or(0);
    plots.retain(|(_, lines)| lines.len() > 2 || lines.len() == most);
    let mut drawn = Vec::new();
    for (title, lines) in fullest(plots, points) {
        let lines = Vec::from_iter(lines);
        let parts = lines.len().div_ceil(COLOURS.len() + 2);
        for (index, part) in lines.chunks(lines.len().div_ceil(parts)).enumerate() {
            let number = if parts > 1 { format!(" ({} of {parts})", index + 1) } else { String::new() };
            let part = Vec::from_iter(part.iter().cloned().enumerate());
            drawn.push(draw(By::Format, &format!("{title}{number}"), &subject.caption(), &part));
        }
    }
    drawn.truncate(2 * MOST_PLOTS);
    drawn
}

/// Throughput against size with a line for each subject, for the uploads that most of them timed.
pub fn overlaid(subjects: &[Subject]) -> Vec<Plot> {
    let mut plots = BTreeMap::<_, Vec<_>>::new();
    for (index, subject) in subjects.iter().enumerate() {
        let label = format!("{}{}", canvas::fit(subject.label, 48), if subject.software { " (software)" } else { "" });
        for (title, lines) in sorted(subject.timings, |id| (describe(id, |axis| axis != "size"), label.clone())) {
            plots.entry(title).or_default().extend(lines.into_iter().map(|line| (index, line)));
        }
    }
    let software = subjects.iter().filter(|subject| subject.software).count();
    let caption = format!("{software} of these {} renderers are software", subjects.len());
    let shared = plots.into_iter().filter(|(_, lines)| lines.len() > 1).collect();
    let plots = fullest(shared, |(_, lines)| lines.iter().map(|(_, (_, line))| line.len()).sum());
    plots.iter().map(|(title, lines)| draw(By::Driver, title, &caption, lines)).collect()
}

/// A line's colour and marker, its label and its timings.
type Line<'a> = (usize, (String, Vec<&'a TimingRow>));

fn draw(by: By, title: &str, caption: &str, lines: &[Line]) -> Plot {
    const PANELS: u32 = 330;
    const LABELS: u32 = 62;
    let timings = || lines.iter().flat_map(|(_, (_, line))| line);
    // Runs on several machines have no one memcpy.
    let control = if by == By::Driver { Vec::new() } else { control(timings().copied()) };
    let speeds = timings().flat_map(|timing| [timing.low_ns, timing.high_ns].map(|ns| timing.bytes as f64 / ns));
    let y = Axis::logarithmic(speeds.chain(control.iter().map(|point| point.1)), units::brief);
    let x = Axis::bytes(timings().map(|timing| timing.bytes as f64));
    let entries = lines.iter().map(|(series, (label, _))| (Some(*series), label.as_str()));
    let legend = Legend::new(entries.chain(control.first().map(|_| (None, "memcpy"))));
    let caption = format!("{}. Medians with 95% intervals; higher is better.", canvas::fit(caption, 100));
    canvas::plot(
        &format!("{by}s"),
        &format!("Throughput by {by}: {title}"),
        &caption,
        PANELS + legend.height(),
        |area| {
            let (panels, below) = area.split_vertically(PANELS);
            let panel = (WIDTH - LABELS) / 3;
            let panels = panels.split_by_breakpoints([LABELS + panel, LABELS + 2 * panel], [0u32; 0]);
            for ((area, &phase), left) in panels.iter().zip(Phase::ALL).zip([LABELS, 0, 0]) {
                draw_panel(area, phase, left, [&x, &y], lines, &control)?;
            }
            legend.draw(&below.margin(6, 0, 0, 0))
        },
    )
}

fn draw_panel(
    area: &Area,
    phase: Phase,
    left: u32,
    [x, y]: [&Axis; 2],
    lines: &[Line],
    control: &[(f64, f64)],
) -> Drawn {
    let heading = match phase {
        Phase::Call => "call: until the call returns",
        Phase::Complete => "complete: until glFinish returns",
        Phase::Usable => "usable: until a draw has sampled it",
    };
    area.draw_text(heading, &canvas::font(16, &INK, HPos::Left), (left as i32 + 8, 12))?;
    let area = area.margin(26, 0, 0, 0);
    let mut chart = canvas::chart(&area, (x, "size of one upload"), (y, "throughput, GB/s"), left)?;
    chart.draw_series(DashedLineSeries::new(control.to_vec(), 6, 4, GREY.stroke_width(2)))?;
    chart.draw_series(control.iter().map(|&point| Circle::new(point, 2, GREY.filled())))?;
    for (series, (_, line)) in lines {
        let mut line: Vec<_> = line.iter().filter(|timing| timing.phase() == Some(phase)).collect();
        line.sort_by_key(|timing| timing.bytes);
        let (colour, at) =
            (canvas::colour(*series), |timing: &TimingRow, ns| (timing.bytes as f64, timing.bytes as f64 / ns));
        let points = || line.iter().map(|timing| at(timing, timing.median_ns));
        chart.draw_series(LineSeries::new(points(), colour.stroke_width(2)))?;
        let bar =
            |timing: &TimingRow| PathElement::new([timing.low_ns, timing.high_ns].map(|ns| at(timing, ns)), colour);
        chart.draw_series(line.iter().map(|timing| bar(timing)))?;
        chart.draw_series(points().map(|point| EmptyElement::at(point) + canvas::marker(*series)))?;
    }
    Ok(())
}

/// The median throughput of memcpy at each size.
fn control<'a>(timings: impl Iterator<Item = &'a TimingRow>) -> Vec<(f64, f64)> {
    let mut speeds = BTreeMap::<_, Vec<_>>::new();
    for (timing, ratio) in timings.filter_map(|timing| Some((timing, timing.memcpy_ratio?))) {
        speeds.entry(timing.bytes).or_default().push(timing.gb_per_s() * ratio);
    }
    speeds.into_iter().map(|(bytes, speeds)| (bytes as f64, median(&speeds))).collect()
}
