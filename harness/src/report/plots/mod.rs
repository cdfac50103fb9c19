//! Plots of timings, as SVG text. Each names its renderer, and says so if that is software.

mod axis;
mod canvas;
mod distribution;
mod heat;
mod series;
mod throughput;

use std::path::Path;

pub use series::{Trace, over_nights};
pub use throughput::overlaid;

use crate::record::{self, Manifest, SampleRow, TimingRow};

#[derive(Clone, Debug)]
pub struct Plot {
    /// Safe as a file name and as an HTML id.
    pub name: String,
    pub title: String,
    /// Dark on white, with a `viewBox`, and without an XML declaration: it can be put inside HTML.
    pub svg: String,
}

/// One driver's timings.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    /// Its name in a legend.
    pub label: &'a str,
    pub renderer: &'a str,
    pub software: bool,
    pub timings: &'a [TimingRow],
}

impl<'a> Subject<'a> {
    pub fn new(manifest: &'a Manifest, timings: &'a [TimingRow]) -> Self {
        Self { label: manifest.label(), renderer: manifest.renderer(), software: manifest.software, timings }
    }

    pub fn caption(&self) -> String {
        format!("{}{}", if self.software { "Software renderer: " } else { "" }, self.renderer)
    }
}

/// Throughput against size by path and by format, heat maps over alignment and offset, and distributions.
pub fn of_run(subject: &Subject, samples: &[SampleRow]) -> Vec<Plot> {
    let kinds = [throughput::by_path(subject), throughput::by_format(subject), heat::maps(subject)];
    kinds.into_iter().flatten().chain(distribution::strips(subject, samples)).collect()
}

/// Writes `plots/<name>.svg` under `dir`.
pub fn write(dir: &Path, plots: &[Plot]) -> Result<(), record::Error> {
    let folder = dir.join("plots");
    plots.iter().try_for_each(|plot| {
        std::fs::create_dir_all(&folder).map_err(|cause| record::Error::Write { path: folder.clone(), cause })?;
        record::write_file(&folder.join(format!("{}.svg", plot.name)), &plot.svg)
    })
}

#[cfg(test)]
mod tests;
