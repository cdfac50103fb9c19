//! `run.json`: what was run, on what, and whether it ended.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::Machine;
use crate::driver::Identity;
use crate::spec::Caps;

/// Raised whenever a reader of the older format would misread the newer.
pub(super) const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub tool_version: String,
    pub started: DateTime<Utc>,
    /// Wall time, summed over resumes and shards.
    pub seconds: f64,
    /// Whether every selected case has a verdict. False from the start, so that a killed run is incomplete.
    pub complete: bool,
    /// Why the run ended early, if it lived to say so.
    pub stopped: Option<String>,
    /// Whether the renderer is software.
    pub software: bool,
    pub seed: u64,
    /// The runs of one testbed are comparable in speed.
    pub testbed: String,
    pub selection: Selected,
    /// The checks that the selection stands for. `None` if the run only times.
    pub checks: Option<Plan>,
    /// The timed cases that the selection stands for. `None` if the run only checks.
    pub timings: Option<Plan>,
    /// The name from the drivers file.
    pub driver: Option<String>,
    /// The values of `--drivers` and `--egl-library`, for the commands that run a case again.
    pub drivers_file: Option<String>,
    pub egl_library: Option<String>,
    /// What each API's context said it is, by the API's name.
    pub contexts: BTreeMap<String, Identity>,
    pub machine: Machine,
    /// GPU resets that hit several workers at once, and that no case repeats.
    pub stray_resets: u32,
    /// The baseline files that applied.
    pub baselines: Vec<String>,
    /// Rows in each finished table, by file name, so that a reader notices a cut file.
    pub rows: BTreeMap<String, u64>,
    /// What each API's context supports.
    pub caps: BTreeMap<String, Caps>,
}

impl Manifest {
    /// A run that starts now, on this machine.
    pub fn begin(seed: u64) -> Self {
        let machine = Machine::this();
        Self {
            format_version: FORMAT_VERSION,
            tool_version: env!("CARGO_PKG_VERSION").to_owned(),
            started: Utc::now(),
            seed,
            testbed: machine.host.clone(),
            machine,
            ..Self::default()
        }
    }

    /// The context that stands for the driver: desktop GL's if there is one, else the newest ES.
    pub fn identity(&self) -> Option<&Identity> {
        // The names sort as es2, es3, gl.
        self.contexts.values().next_back()
    }

    pub fn renderer(&self) -> &str {
        self.identity().map_or("unknown renderer", |identity| &identity.renderer)
    }

    /// Why the rows of the two runs do not belong together, if they do not. Shards of one run do.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let plan = |plan: Option<Plan>| plan.map_or("none".into(), |it| format!("{} ({:013x})", it.cases, it.digest));
        let facts = |run: &Self| {
            [
                ("texgauge's versions", run.tool_version.clone()),
                ("the seeds", run.seed.to_string()),
                ("the selected checks", plan(run.checks)),
                ("the selected timings", plan(run.timings)),
                ("the drivers' names", run.driver.clone().unwrap_or_else(|| "none".into())),
            ]
        };
        let driver = |it: &Identity| format!("`{}, {}, {}`", it.vendor, it.renderer, it.version);
        let contexts = self.contexts.iter().filter_map(|(api, ours)| {
            Some((("the drivers", driver(ours)), ("the drivers", driver(other.contexts.get(api)?))))
        });
        let ((what, ours), (_, theirs)) =
            facts(self).into_iter().zip(facts(other)).chain(contexts).find(|(a, b)| a != b)?;
        Some(format!("{what} differ: {ours} against {theirs}"))
    }

    /// A short name for folders and legends: the driver's given name, else the renderer up to its details.
    pub fn label(&self) -> &str {
        self.driver.as_deref().unwrap_or_else(|| self.renderer().split(['(', '/']).next().unwrap_or_default().trim())
    }
}

/// The SELECT arguments, as text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selected {
    pub cases: Option<String>,
    pub filters: Vec<String>,
    pub ids: Vec<String>,
    pub full: bool,
    pub shard: Option<String>,
    pub textures: Vec<String>,
}

/// A set of cases in brief, before sharding. It tells `merge` and `--resume` whether two runs mean the same cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub cases: u64,
    /// The sum of the ids' hashes, in the 52 bits that every JSON reader keeps.
    pub digest: u64,
}

impl Plan {
    pub fn add(&mut self, id: &str) {
        self.cases += 1;
        self.digest = self.digest.wrapping_add(crate::random::hash(id)) % (1 << 52);
    }
}
