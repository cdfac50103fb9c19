//! A folder of runs: finding them, sorting them into series, and what was accepted in each.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::{Cells, Error, Fields, Manifest, Row, Run};

/// How far below a folder runs are looked for. It also ends a loop of links.
const DEPTH: usize = 4;

/// The runs in and under `dir`, oldest first, and the errors of those that cannot be read.
pub fn runs_under(dir: &Path) -> Result<(Vec<Run>, Vec<Error>), Error> {
    let (mut runs, mut errors, mut open) = (Vec::new(), Vec::new(), vec![(dir.to_owned(), 0)]);
    let mut seen = std::collections::HashSet::new();
    while let Some((dir, depth)) = open.pop() {
        // A link such as `latest` must not count its run twice.
        if !seen.insert(dir.canonicalize().map_err(Error::reading(&dir))?) {
            continue;
        }
        if Run::is_at(&dir) {
            Run::open(&dir).map_or_else(|error| errors.push(error), |run| runs.push(run));
        } else if depth < DEPTH {
            for entry in dir.read_dir().map_err(Error::reading(&dir))? {
                let path = entry.map_err(Error::reading(&dir))?.path();
                open.extend(path.is_dir().then_some((path, depth + 1)));
            }
        }
    }
    runs.sort_by(|a, b| (a.manifest.started, &a.dir).cmp(&(b.manifest.started, &b.dir)));
    Ok((runs, errors))
}

/// What runs share if their timings are comparable.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Series {
    pub testbed: String,
    /// The renderer without the version numbers in it, so that a series outlives an upgrade.
    pub device: String,
    pub shard: Option<String>,
}

impl Series {
    pub fn of(manifest: &Manifest) -> Self {
        static VERSION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(&format!("[ ,-]*(?:LLVM |DRM )?{}", crate::words::VERSION)).expect("it is valid")
        });
        let device = VERSION.replace_all(manifest.renderer(), "").replace("(, ", "(");
        Self { testbed: manifest.testbed.clone(), device, shard: manifest.selection.shard.clone() }
    }
}

impl std::fmt::Display for Series {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} on testbed {}", self.device, self.testbed)?;
        self.shard.iter().try_for_each(|shard| write!(f, ", shard {shard}"))
    }
}

/// A timing or case whose state in this run is the new normal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AcceptedRow {
    pub id: String,
    pub reason: String,
}

impl Row for AcceptedRow {
    const FILE: &'static str = "accepted.csv";

    fn columns() -> Vec<&'static str> {
        vec!["id", "reason"]
    }

    fn write(&self, cells: &mut Cells) {
        cells.text(&self.id).text(&self.reason);
    }

    fn read(fields: &Fields) -> Result<Self, String> {
        Ok(Self { id: fields.id("id")?, reason: fields.text("reason")?.to_owned() })
    }
}

/// A step or drift in one timing's series.
#[derive(Clone, Debug, PartialEq)]
pub struct ShiftRow {
    pub id: String,
    pub series: String,
    /// `step` or `drift`.
    pub kind: String,
    pub change_percent: f64,
    /// The last run before a step, or the first of a drift.
    pub from_run: String,
    /// The first run after a step, or the last of a drift.
    pub to_run: String,
    /// How the `run.json` of the two differ.
    pub what_changed: String,
}

impl Row for ShiftRow {
    const FILE: &'static str = "shifts.csv";

    fn columns() -> Vec<&'static str> {
        vec!["id", "series", "kind", "change_percent", "from_run", "to_run", "what_changed"]
    }

    fn write(&self, cells: &mut Cells) {
        cells.text(&self.id).text(&self.series).text(&self.kind).real(self.change_percent, 2);
        cells.text(&self.from_run).text(&self.to_run).text(&self.what_changed);
    }

    fn read(fields: &Fields) -> Result<Self, String> {
        let text = |column| fields.text(column).map(str::to_owned);
        Ok(Self {
            id: text("id")?,
            series: text("series")?,
            kind: text("kind")?,
            change_percent: fields.real("change_percent")?,
            from_run: text("from_run")?,
            to_run: text("to_run")?,
            what_changed: text("what_changed")?,
        })
    }
}

#[cfg(test)]
#[test]
fn a_series_outlives_an_upgrade_but_not_another_device() {
    let device = |renderer: &str| {
        let identity = super::Identity { renderer: renderer.into(), ..Default::default() };
        Series::of(&Manifest { contexts: [("gl".to_owned(), identity)].into(), ..Manifest::default() }).device
    };
    assert_eq!(device("llvmpipe (LLVM 15.0.6, 256 bits)"), "llvmpipe (256 bits)");
    assert_eq!(
        device("RX 6800 (radeonsi, navi21, LLVM 15.0.6, DRM 3.49, 6.1.0-9-amd64)"),
        "RX 6800 (radeonsi, navi21)"
    );
    assert_ne!(device("NVIDIA GeForce RTX 3080/PCIe/SSE2"), device("NVIDIA GeForce RTX 4080/PCIe/SSE2"));
}
