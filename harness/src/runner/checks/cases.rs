//! The ids of a run's cases in one allocation, so that a million cases are a million small numbers.

use std::collections::VecDeque;

use crate::analysis::baseline::{Baseline, Listing};
use crate::matrix::{Case, Shard};
use crate::record::Plan;
use crate::runner::in_parallel;
use crate::runner::trial::BATCH;
use crate::spec::{Api, Format};

/// As many cases as are worth handing to another thread.
const CHUNK: usize = 2048;

/// A case's place in [`Cases`].
pub(super) type Index = usize;

#[derive(Default)]
pub struct Cases {
    text: String,
    entries: Vec<Entry>,
    /// The whole selection, of which these may be one shard.
    pub plan: Plan,
    /// The APIs of the whole selection.
    pub apis: Vec<Api>,
}

struct Entry {
    end: usize,
    api: Api,
    format: Format,
    listing: Listing,
}

impl Cases {
    /// Nothing else can run yet, so a second thread enumerates while this one writes the ids.
    pub fn collect(selection: impl Iterator<Item = Case> + Send, shard: Option<&Shard>) -> Self {
        let mut cases = Self::default();
        let (enumerate, selected) = crate::ahead::split(selection);
        std::thread::scope(|scope| {
            scope.spawn(enumerate);
            selected.for_each(|case| cases.add(&case, shard));
        });
        cases
    }

    fn add(&mut self, case: &Case, shard: Option<&Shard>) {
        let id = case.id();
        self.plan.add(&id);
        if !self.apis.contains(&case.api) {
            self.apis.push(case.api);
        }
        if shard.is_none_or(|shard| shard.holds(&id)) {
            self.text.push_str(&id);
            let (end, listing) = (self.text.len(), Listing::Unlisted);
            self.entries.push(Entry { end, api: case.api, format: case.format, listing });
        }
    }

    pub fn look_up(&mut self, baseline: &Baseline, threads: usize) {
        let share = self.count().div_ceil(threads).max(CHUNK);
        let listings = in_parallel((0..self.count()).step_by(share), |start| {
            Vec::from_iter((start..self.count().min(start + share)).map(|case| baseline.listing(self.id(case))))
        });
        self.entries
            .iter_mut()
            .zip(listings.into_iter().flatten())
            .for_each(|(entry, listing)| entry.listing = listing);
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn id(&self, case: Index) -> &str {
        let start = case.checked_sub(1).map_or(0, |before| self.entries[before].end);
        &self.text[start..self.entries[case].end]
    }

    pub(super) fn ids(&self, cases: &[Index]) -> Vec<&str> {
        cases.iter().map(|&case| self.id(case)).collect()
    }

    pub(super) fn api(&self, case: Index) -> Api {
        self.entries[case].api
    }

    pub(super) fn listing(&self, case: Index) -> Listing {
        self.entries[case].listing
    }

    /// Whether two cases may run in one process. A known fault may corrupt memory, and must not taint other cases.
    pub(super) fn may_share(&self, a: Index, b: Index) -> bool {
        self.api(a) == self.api(b) && self.listing(a) == self.listing(b) && !self.is_deadly(a)
    }

    pub(super) fn is_deadly(&self, case: Index) -> bool {
        matches!(self.listing(case), Listing::Deadly(_))
    }

    /// Takes a lane's next share from the front of the queue. It fits one worker, and ends with a format, because
    /// drivers compile shaders for each format. Shares shrink with the queue, so that the lanes finish together.
    pub(super) fn claim(&self, queue: &mut VecDeque<Index>, lanes: usize) -> VecDeque<Index> {
        let Some(&first) = queue.front() else { return VecDeque::new() };
        let longest = (queue.len() / (2 * lanes)).clamp(BATCH / 4, 64 * BATCH);
        let follows = |length: usize| {
            let (last, next) = (&self.entries[queue[length - 1]], &self.entries[queue[length]]);
            self.may_share(first, queue[length]) && (length < BATCH || next.format == last.format)
        };
        let length = 1 + (1..longest.min(queue.len())).take_while(|&length| follows(length)).count();
        queue.drain(..length).collect()
    }
}
