//! Groups failures by the simplest conditions on the axes that separate them from the passing cases.
//!
//! Ids are taken as text, so that the runs of other releases work too.

mod cover;
mod facts;
mod field;
mod regroup;
mod rows;
mod search;
mod sets;
mod table;
#[cfg(test)]
mod tests;
mod traits;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use self::field::Field;
use self::rows::Rows;
use self::search::{Rule, Search};
use self::sets::Vocabulary;
use self::table::Table;
pub use self::traits::family;
use crate::check::Symptom;
use crate::record::{CauseRow, CheckRow, Status};
use crate::words::counted;

/// A damaged file could hold any number of symptoms. Those past this many are called `other`.
const MAX_SYMPTOMS: usize = 32;
/// More examples than any report shows. Sorting the rest would take seconds when a million cases fail.
const RANKED_IDS: usize = 1000;

/// What conditions may speak of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terms {
    /// Axes alone, so that each term can be written as a filter.
    Axes,
    /// Also what follows from several axes, such as `row stride>256`.
    Any,
}

/// `axis` has one of `values`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub axis: String,
    /// Every value of the run that meets the term.
    pub values: Vec<String>,
    /// For people: `source=pbo*`, `level>0`, `format is compressed`.
    pub text: String,
}

/// All of its terms hold. With none, every case meets it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Condition {
    pub terms: Vec<Term>,
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let terms: Vec<&str> = self.terms.iter().map(|term| term.text.as_str()).collect();
        if terms.is_empty() { f.pad("any case") } else { f.pad(&terms.join(" and ")) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    pub condition: Condition,
    /// The most frequent of `symptoms`.
    pub symptom: String,
    /// Each symptom and how many cases show it, most frequent first.
    pub symptoms: Vec<(String, usize)>,
    /// Its failures: the best examples first, which are the simplest that show `symptom`. No other cause has any of them.
    pub ids: Vec<String>,
    /// How many passing cases meet the condition too.
    pub passing: usize,
    /// Whether a baseline lists its cases.
    pub known: bool,
}

impl Cause {
    pub fn example(&self) -> &str {
        &self.ids[0]
    }

    pub fn row(&self) -> CauseRow {
        CauseRow {
            cause: self.condition.to_string(),
            cases: self.ids.len() as u64,
            example_id: self.example().to_owned(),
            symptom: self.symptom.clone(),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}: {}", counted(self.ids.len() as u64, "case"), self.condition, self.symptom)
    }
}

/// How a case failed.
#[derive(PartialEq)]
struct Way {
    known: bool,
    symptom: String,
}

/// The verdicts of a run, gathered one by one.
#[derive(Default)]
pub struct Outcomes {
    table: Table,
    /// For each row, its index in `ways` if it failed.
    verdicts: Vec<Option<u8>>,
    ways: Vec<Way>,
    /// The row and id of each failure, in order.
    failures: Vec<(usize, String)>,
}

impl Outcomes {
    /// Takes a pass or a failure, and ignores a case that did not run. Expected failures get causes of their own, so
    /// that one new failure does not drown among thousands of known ones.
    pub fn add(&mut self, row: &CheckRow) {
        if row.status.passed() {
            self.pass(&row.id);
        } else if row.status.failed() {
            self.record(&row.id, row.status == Status::ExpectedFail, row.symptom());
        }
    }

    pub fn pass(&mut self, id: &str) {
        self.table.push(id);
        self.verdicts.push(None);
    }

    pub fn fail(&mut self, id: &str, symptom: &str) {
        self.record(id, false, symptom);
    }

    fn record(&mut self, id: &str, known: bool, symptom: &str) {
        let find =
            |ways: &[Way], symptom: &str| ways.iter().position(|way| way.known == known && way.symptom == symptom);
        let fits = self.ways.len() < MAX_SYMPTOMS || find(&self.ways, symptom).is_some();
        let symptom = if fits { symptom } else { "other" };
        let way = find(&self.ways, symptom).unwrap_or_else(|| {
            self.ways.push(Way { known, symptom: symptom.to_owned() });
            self.ways.len() - 1
        });
        self.failures.push((self.verdicts.len(), id.to_owned()));
        self.table.push(id);
        self.verdicts.push(Some(way as u8));
    }

    /// New ones before known ones, and then the largest first. Every failure is in exactly one.
    pub fn causes(self) -> Vec<Cause> {
        self.causes_in(Terms::Any)
    }

    pub fn causes_in(self, terms: Terms) -> Vec<Cause> {
        let Self { table, verdicts, ways, mut failures } = self;
        if failures.is_empty() {
            return Vec::new();
        }
        let axes = table.finish(terms).into_iter().map(Vocabulary::new).collect();
        let field = Field::new(axes, Rows::matching(&verdicts, Option::is_none));
        let mut kinds: BTreeMap<_, Vec<Option<u8>>> = BTreeMap::new();
        for (index, Way { known, symptom }) in (0..).zip(&ways) {
            let apart = Some(symptom.as_str()).filter(|symptom| !Symptom::is_of_texels(symptom));
            kinds.entry((*known, apart)).or_default().push(Some(index));
        }

        let mut groups = Vec::new();
        for ((known, _), members) in kinds {
            let search = Search::new(&field, Rows::matching(&verdicts, |verdict| members.contains(verdict)));
            let describe =
                |(rule, rows)| (condition(&field.axes, &rule), search.tally(&rule).passed as usize, known, rows);
            groups.extend(cover::cover(&search, terms).into_iter().map(describe));
        }
        // The columns and the lists of ids are each hundreds of megabytes when a million cases fail.
        drop(field);

        let mut causes = Vec::new();
        for (condition, passing, known, rows) in groups {
            let mut cases = Vec::with_capacity(rows.count());
            cases.extend(rows.iter().filter_map(|row| {
                let index = failures.binary_search_by_key(&row, |failure| failure.0).ok()?;
                Some((ways[usize::from(verdicts[row]?)].symptom.as_str(), std::mem::take(&mut failures[index].1)))
            }));
            let (symptoms, ids) = rank(cases);
            causes.push(Cause { condition, symptom: symptoms[0].0.clone(), symptoms, ids, passing, known });
        }
        causes.sort_by_cached_key(|cause| (cause.known, Reverse(cause.ids.len()), cause.example().to_owned()));
        causes
    }
}

fn condition(axes: &[Vocabulary], rule: &Rule) -> Condition {
    let mut terms: Vec<_> = rule.0.iter().collect();
    terms.sort_by_key(|term| term.axis);
    let terms = terms.into_iter().map(|term| {
        let axis = &axes[term.axis];
        let mut values: Vec<String> = term.set.codes.iter().map(|&code| axis.value(code).to_owned()).collect();
        values.sort();
        Term { axis: axis.column.axis.clone(), values, text: axis.describe(&term.set) }
    });
    Condition { terms: terms.collect() }
}

/// From pairs of symptom and id, the symptoms by frequency and the ids with the best example first.
fn rank(cases: Vec<(&str, String)>) -> (Vec<(String, usize)>, Vec<String>) {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    cases.iter().for_each(|(symptom, _)| *counts.entry(symptom).or_default() += 1);
    let mut symptoms: Vec<_> = counts.into_iter().map(|(symptom, count)| (symptom.to_owned(), count)).collect();
    symptoms.sort_by_key(|&(_, count)| Reverse(count));
    // An id spells only what differs from the defaults, so the shortest is the simplest case. A valid call is
    // simpler than any invalid one.
    let keyed = |(symptom, id): (&str, String)| ((symptom != symptoms[0].0, id.contains("/error="), id.len()), id);
    let mut cases = Vec::from_iter(cases.into_iter().map(keyed));
    let best = cases.len().min(RANKED_IDS);
    cases.select_nth_unstable(best - 1);
    cases[..best].sort_unstable();
    (symptoms, cases.into_iter().map(|(_, id)| id).collect())
}
