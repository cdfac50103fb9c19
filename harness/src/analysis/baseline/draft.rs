//! Writes a run's failures as a baseline that holds exactly those cases.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::split::Points;
use super::{Parsed, covers};
use crate::analysis::causes::Cause;
use crate::analysis::digest::Digest;
use crate::check::Symptom;
use crate::matrix::{Case, Filter};
use crate::names::Named;
use crate::record::{self, CheckRow, Manifest, Run, Status};
use crate::words::counted;

/// A condition that rests on fewer cases is more likely chance than the fault's shape.
const FEWEST_FOR_A_CONDITION: usize = 3;
/// So is a particular kind of wrong texels that fewer cases show.
const FEWEST_FOR_A_SYMPTOM: usize = 8;

/// The text of the file.
pub fn draft(run: &Run, digest: &Digest) -> Result<String, record::Error> {
    let manifest = &run.manifest;
    // A cause says nothing of an axis that the run's filters fixed, and its entry must not reach beyond them.
    let scope = manifest.selection.filters.iter().map(|filter| filter.parse().ok()).collect::<Option<Vec<Filter>>>();
    let scope = scope.filter(|_| manifest.selection.ids.is_empty());
    let mut drafts: Vec<Draft> =
        digest.causes.iter().filter_map(|cause| Draft::new(cause, digest, scope.as_deref())).collect();
    for row in run.rows::<CheckRow>()? {
        let row = row?;
        if row.status.passed() || row.status.failed() {
            let case = Parsed::new(&row.id);
            drafts.iter_mut().for_each(|draft| draft.see(&row, &case));
        }
    }
    Ok(drafts.into_iter().fold(head(manifest), |text, draft| text + &draft.text()))
}

/// One cause on its way to the file.
struct Draft<'a> {
    reason: String,
    status: Status,
    symptoms: Vec<String>,
    members: BTreeSet<&'a str>,
    /// Empty if the cause must be listed by id.
    when: Vec<Filter>,
    /// The cases that meet `when` and are not to be covered, until they outnumber the members.
    strangers: BTreeSet<String>,
    points: Points,
}

impl<'a> Draft<'a> {
    /// `None` if this release knows none of the cause's cases.
    fn new(cause: &'a Cause, digest: &Digest, scope: Option<&[Filter]>) -> Option<Self> {
        let members: BTreeSet<_> =
            cause.ids.iter().map(String::as_str).filter(|id| id.parse::<Case>().is_ok()).collect();
        let (status, symptoms) = match cause.symptom.as_str() {
            "crash" | "context lost" => (Status::Crash, Vec::new()),
            "timeout" => (Status::Timeout, Vec::new()),
            "flake" => (Status::Flake, Vec::new()),
            _ => (Status::Fail, symptoms(cause)),
        };
        let detail = digest.detail(cause.example());
        let given = detail.rsplit_once(" [known: ").and_then(|(_, reason)| reason.strip_suffix(']'));
        let reason = given.map_or_else(|| format!("{}: {}", cause.condition, cause.symptom), str::to_owned);
        let when = scope.filter(|_| members.len() >= FEWEST_FOR_A_CONDITION).and_then(|scope| condition(cause, scope));
        let (when, strangers, points) = (when.unwrap_or_default(), BTreeSet::new(), Points::default());
        (!members.is_empty()).then_some(Self { reason, status, symptoms, members, when, strangers, points })
    }

    /// Takes note of a case that ran.
    fn see(&mut self, row: &CheckRow, case: &Parsed) {
        if !case.meets(&self.when) {
            return;
        }
        let is_member = row.status.failed() && self.members.contains(case.id);
        // Conditions overlap, which is harmless where both expect the same of the case.
        let fails_alike = row.status.failed() && covers(&self.symptoms, row.symptom());
        if is_member || !fails_alike {
            self.points.add(case, is_member);
            if !is_member && self.strangers.len() <= self.members.len() {
                self.strangers.insert(row.id.clone());
            }
        }
    }

    /// The shorter of one condition with exceptions, and several exact ones.
    fn text(self) -> String {
        let few_strangers = self.strangers.len() <= self.members.len() / 2 && !self.when.is_empty();
        let whole = few_strangers.then(|| self.entries(std::slice::from_ref(&self.when), &self.strangers));
        if let Some(exact) = whole.as_ref().filter(|_| self.strangers.is_empty()) {
            return exact.clone();
        }
        // Which cases flake on a given night is chance, and no shape to learn.
        let parts = if self.status == Status::Flake { Vec::new() } else { self.points.conditions() };
        let parts: Vec<_> = parts.into_iter().map(|terms| narrowed(terms, &self.when)).collect();
        let split = self.entries(&parts, &BTreeSet::new());
        whole.filter(|whole| whole.len() <= split.len()).unwrap_or(split)
    }

    /// An entry for each condition, and one for the members that meet none.
    fn entries(&self, conditions: &[Vec<Filter>], except: &BTreeSet<String>) -> String {
        let is_left = |id: &&&str| {
            let case = Parsed::new(id);
            !conditions.iter().any(|when| case.meets(when))
        };
        let left: Vec<String> = self.members.iter().filter(is_left).map(|&id| id.to_owned()).collect();
        let except = list("except", &Vec::from_iter(except.iter().cloned()));
        let whens =
            conditions.iter().map(|when| list("when", &Vec::from_iter(when.iter().map(Filter::to_string))) + &except);
        let head = format!("[[known]]\nreason = {}\nstatus = \"{}\"\n", quoted(&self.reason), self.status);
        let bodies = whens.chain((!left.is_empty()).then(|| list("ids", &left)));
        let entries: Vec<_> = bodies.map(|body| format!("{head}{}{body}", list("symptom", &self.symptoms))).collect();
        format!("\n# {}\n{}", counted(self.members.len() as u64, "case"), entries.join("\n"))
    }
}

fn symptoms(cause: &Cause) -> Vec<String> {
    let general = Symptom::WrongTexels.name();
    let is_chance = |(name, cases): &(String, usize)| name == general || *cases < FEWEST_FOR_A_SYMPTOM;
    if Symptom::is_of_texels(&cause.symptom) && cause.symptoms.iter().any(is_chance) {
        vec![general.to_owned()]
    } else {
        cause.symptoms.iter().map(|(name, _)| name.clone()).collect()
    }
}

/// `filters`, and those of `wider` that are for other axes.
fn narrowed(filters: Vec<Filter>, wider: &[Filter]) -> Vec<Filter> {
    let unsaid = wider.iter().filter(|it| filters.iter().all(|own| own.axis != it.axis));
    let mut all: Vec<Filter> = unsaid.chain(&filters).cloned().collect();
    all.sort_by_key(|filter| filter.axis);
    all
}

/// `None` if the run has an axis or a value that this release does not know.
fn condition(cause: &Cause, scope: &[Filter]) -> Option<Vec<Filter>> {
    let terms = cause.condition.terms.iter();
    let own = terms.map(|term| Filter::new(term.axis.parse().ok()?, term.values.iter().map(String::as_str)).ok());
    let filters = narrowed(own.collect::<Option<_>>()?, scope);
    Some(if filters.is_empty() { vec!["suite=*".parse().ok()?] } else { filters })
}

fn head(manifest: &Manifest) -> String {
    let identity = manifest.identity().cloned().unwrap_or_default();
    let apis: Vec<String> = manifest.contexts.keys().cloned().collect();
    let drivers_own =
        identity.version.split_once(' ').map_or("", |(_, rest)| rest).rsplit(") ").next().unwrap_or_default();
    format!(
        "# Known failures, from a run with seed {}. Put the bug or its cause in each reason.\n\n\
         [driver]\nvendor = {}\nrenderer = {}\n{}# Without a version this file outlives an upgrade.\n# version = {}\n",
        manifest.seed,
        quoted(&identity.vendor),
        quoted(&without_versions(&identity.renderer)),
        list("api", &apis),
        quoted(&format!("*{drivers_own}")),
    )
}

/// Renderer strings hold the versions of LLVM, DRM, Vulkan and the kernel, and llvmpipe's the CPU's vector width.
pub(super) fn without_versions(renderer: &str) -> String {
    static VERSION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!(r"{}|\b[0-9]+( bits)", crate::words::VERSION)).expect("it is valid"));
    VERSION.replace_all(renderer, "*$1").into_owned()
}

/// JSON's escapes are TOML's too, and keep a string on one line. DEL alone is left bare, which TOML forbids.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text.replace('\x7f', " ")).to_string()
}

fn list(key: &str, values: &[String]) -> String {
    let items: Vec<String> = values.iter().map(|value| quoted(value)).collect();
    match items.iter().map(String::len).sum() {
        0 => String::new(),
        1..=100_usize => format!("{key} = [{}]\n", items.join(", ")),
        _ => format!("{key} = [\n  {},\n]\n", items.join(",\n  ")),
    }
}
