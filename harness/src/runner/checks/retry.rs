//! Tries failures again in fresh workers, which they share so that thousands of them stay cheap.

use super::Ledger;
use super::cases::{Cases, Index};
use super::triage::Suspect;
use crate::runner::{Launch, Outcome, StartError, Trial, in_turns};

/// A listed flake may well fail twice, so it gets this many more tries before it counts as a plain failure.
const TRIES_FOR_A_LISTED_FLAKE: usize = 8;

/// A fresh worker is worth starting for this many retries.
const RETRIES_PER_WORKER: usize = 256;

/// How many failures of a run may each have a worker to themselves.
const MOST_ALONE: usize = 128;

pub(super) struct Retries<'a> {
    launch: &'a Launch,
    cases: &'a Cases,
    jobs: usize,
    tried_alone: usize,
}

impl<'a> Retries<'a> {
    pub fn new(launch: &'a Launch, cases: &'a Cases, jobs: usize) -> Self {
        Self { launch, cases, jobs, tried_alone: 0 }
    }

    /// Records the failures that repeat, and returns those that do not.
    pub fn run(&mut self, mut suspects: Vec<Suspect>, ledger: &mut Ledger) -> Result<Vec<Suspect>, StartError> {
        suspects.sort_unstable_by_key(|suspect| (self.cases.listing(suspect.case), suspect.case));
        let (mut passed, mut tries) = (Vec::new(), 0);
        while !suspects.is_empty() && ledger.going() {
            tries += 1;
            let cases: Vec<Index> = suspects.iter().map(|suspect| suspect.case).collect();
            let mut outcomes = self.together(&cases)?;
            self.rule_out_company(&cases, &mut outcomes)?;
            for (suspect, outcome) in std::mem::take(&mut suspects).into_iter().zip(outcomes) {
                let id = self.cases.id(suspect.case);
                if !outcome.is_failure() {
                    passed.push(suspect);
                } else if tries < TRIES_FOR_A_LISTED_FLAKE && ledger.baseline.expects_flake(id) {
                    suspects.push(suspect);
                } else {
                    ledger.record(suspect.case, outcome.row(id));
                }
            }
        }
        Ok(passed)
    }

    /// The last go first, so that a case that damages the driver for later ones cannot make them fail again.
    fn together(&self, cases: &[Index]) -> Result<Vec<Outcome>, StartError> {
        let alike = cases.chunk_by(|&a, &b| self.cases.may_share(a, b));
        let shares = alike.flat_map(|alike| alike.chunks(alike.len().div_ceil(self.jobs).max(RETRIES_PER_WORKER)));
        let backwards = |share: &&[Index]| {
            let ids: Vec<&str> = share.iter().rev().map(|&case| self.cases.id(case)).collect();
            Trial::new(self.launch).run(&ids, false)
        };
        let mut outcomes = Vec::new();
        for reversed in in_turns(&Vec::from_iter(shares), self.jobs, backwards) {
            outcomes.extend(reversed?.into_iter().rev());
        }
        Ok(outcomes)
    }

    /// Failures can cause each other. The one that had most company runs alone, and if it then passes the others do
    /// too. A death always does, since a neighbour may have corrupted the heap.
    fn rule_out_company(&mut self, cases: &[Index], outcomes: &mut [Outcome]) -> Result<(), StartError> {
        let mut doubtful = cases.len() > 1;
        let mut passes_alone = false;
        for (&case, outcome) in cases.iter().zip(outcomes).filter(|(_, outcome)| outcome.is_failure()) {
            if outcome.is_fatal() || (doubtful && self.tried_alone < MOST_ALONE) {
                self.tried_alone += usize::from(!outcome.is_fatal());
                *outcome = Trial::new(self.launch).one(self.cases.id(case), false)?;
                passes_alone |= !outcome.is_failure();
                doubtful = passes_alone;
            }
        }
        Ok(())
    }
}
