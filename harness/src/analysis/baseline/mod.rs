//! Known failures: which driver they are for, and what they make of a case's row.
//!
//! An entry says that its cases fail, not that they may. One that takes in a passing case turns the run red, so no
//! entry can lie in wait for a new failure.

mod draft;
mod read;
mod split;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

pub use draft::draft;

use crate::check::Symptom;
use crate::matrix::{Axis, Filter, id};
use crate::names::{self, Named};
use crate::record::{CheckRow, Identity, Status};

#[derive(Default)]
pub struct Baseline {
    files: Vec<KnownFailures>,
}

/// One file.
struct KnownFailures {
    name: String,
    driver: DriverPattern,
    entries: Vec<Entry>,
}

/// Patterns with `*`, in any letter case.
struct DriverPattern {
    vendor: String,
    renderer: String,
    version: String,
    apis: Vec<String>,
}

#[derive(Debug)]
struct Entry {
    reason: String,
    /// `Flake` or `Skip`, or else any of `Fail`, `Crash` and `Timeout`.
    statuses: Vec<Status>,
    /// If there are any, a case that fails in another way is a new failure.
    symptoms: Vec<String>,
    /// The cases that meet all of these, if there are any, but for those in `except`.
    when: Vec<Filter>,
    except: BTreeSet<String>,
    /// And these cases.
    ids: BTreeSet<String>,
}

/// The worst that a baseline says of a case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Listing {
    #[default]
    Unlisted,
    /// It fails or flakes.
    Wrong,
    /// It may crash or hang. With the number of its entry, if that is a condition.
    Deadly(Option<u16>),
    /// It is not to be run.
    Skipped,
}

/// An id, taken apart once for all entries.
struct Parsed<'a> {
    id: &'a str,
    values: [Option<&'a str>; Axis::ALL.len()],
}

impl<'a> Parsed<'a> {
    fn new(id: &'a str) -> Self {
        let mut values = [None; Axis::ALL.len()];
        for (axis, value) in id::values(id).filter_map(|(name, value)| Some((Axis::named(name)?, value))) {
            values[axis as usize] = Some(value);
        }
        Self { id, values }
    }

    fn value(&self, axis: Axis) -> &str {
        self.values[axis as usize].unwrap_or_else(|| axis.default_text())
    }

    fn meets(&self, filters: &[Filter]) -> bool {
        !filters.is_empty() && filters.iter().all(|filter| filter.admits(self.value(filter.axis)))
    }
}

/// Arbitrary texels, as from an over-read, look like any other kind of wrong ones on some nights.
fn covers(listed: &[String], symptom: &str) -> bool {
    listed.iter().any(|it| it == symptom || (it == Symptom::WrongTexels.name() && Symptom::is_of_texels(symptom)))
}

impl DriverPattern {
    fn fits(&self, identity: &Identity) -> bool {
        [(&self.vendor, &identity.vendor), (&self.renderer, &identity.renderer), (&self.version, &identity.version)]
            .iter()
            .all(|(pattern, text)| names::wildcard(&pattern.trim().to_lowercase(), &text.trim().to_lowercase()))
    }
}

impl Entry {
    fn holds(&self, case: &Parsed) -> bool {
        (case.meets(&self.when) && !self.except.contains(case.id)) || self.ids.contains(case.id)
    }

    /// Symptoms tell one `Fail` from another, and say nothing of crashes.
    fn expects(&self, row: &CheckRow) -> bool {
        let any_symptom = self.symptoms.is_empty() || row.status != Status::Fail;
        self.statuses.contains(&row.status) && (any_symptom || covers(&self.symptoms, row.symptom()))
    }

    fn listing(&self, number: usize) -> Listing {
        match self.statuses[..] {
            [Status::Skip] => Listing::Skipped,
            [Status::Fail | Status::Flake] => Listing::Wrong,
            _ => Listing::Deadly(number.try_into().ok().filter(|_| !self.when.is_empty())),
        }
    }
}

impl Baseline {
    /// Keeps what is for these contexts, by API name, and gives the names of the files that are left.
    pub fn narrow_to(&mut self, contexts: &BTreeMap<String, Identity>) -> Vec<String> {
        for KnownFailures { driver, .. } in &mut self.files {
            let apis = std::mem::take(&mut driver.apis).into_iter();
            driver.apis = apis.filter(|api| contexts.get(api).is_some_and(|identity| driver.fits(identity))).collect();
        }
        self.files.retain(|file| !file.driver.apis.is_empty());
        self.files.iter().map(|file| file.name.clone()).collect()
    }

    /// The entries that hold the case, with their numbers.
    fn entries(&self, id: &str) -> Vec<(usize, &Entry)> {
        if self.files.is_empty() {
            return Vec::new();
        }
        let case = Parsed::new(id);
        let of_file = |file| {
            let KnownFailures { driver, entries, .. }: &KnownFailures = file;
            let applies = driver.apis.iter().any(|api| api == case.value(Axis::Api));
            entries.iter().map(move |entry| (applies, entry))
        };
        let all = self.files.iter().flat_map(of_file).enumerate();
        all.filter_map(|(number, (applies, entry))| (applies && entry.holds(&case)).then_some((number, entry)))
            .collect()
    }

    fn entry(&self, id: &str, wanted: impl Fn(&Entry) -> bool) -> Option<&Entry> {
        self.entries(id).into_iter().map(|(_, entry)| entry).find(|entry| wanted(entry))
    }

    pub fn listing(&self, id: &str) -> Listing {
        self.entries(id).into_iter().map(|(number, entry)| entry.listing(number)).max().unwrap_or_default()
    }

    /// Whether the case is known to go wrong in just this way.
    pub fn expects(&self, row: &CheckRow) -> bool {
        self.entry(&row.id, |entry| entry.expects(row)).is_some()
    }

    pub fn expects_flake(&self, id: &str) -> bool {
        self.entry(id, |entry| entry.statuses == [Status::Flake]).is_some()
    }

    /// The row of a case that is not to be run.
    pub fn skip(&self, id: &str) -> Option<CheckRow> {
        let detail =
            format!("a baseline skips it: {}", self.entry(id, |entry| entry.statuses == [Status::Skip])?.reason);
        Some(CheckRow { id: id.to_owned(), status: Status::Skip, detail })
    }

    /// The row as it is recorded.
    pub fn judge(&self, mut row: CheckRow) -> CheckRow {
        if row.status == Status::Pass {
            if let Some(entry) = self.entry(&row.id, |entry| entry.statuses != [Status::Flake]) {
                row.status = Status::UnexpectedPass;
                row.detail = format!("listed as a known {}: {}", entry.statuses[0], entry.reason);
            }
        } else if row.status.failed() {
            if let Some(entry) = self.entry(&row.id, |entry| entry.expects(&row)) {
                row.status = Status::ExpectedFail;
                row.detail += &format!(" [known: {}]", entry.reason);
            } else if let Some(entry) = self.entry(&row.id, |_| true) {
                row.detail += &format!(" [listed, but to go wrong in another way: {}]", entry.reason);
            }
        }
        row
    }
}
