//! A lane keeps one worker busy for a wave: it sends batches ahead, records what is settled and sets the rest aside.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::cases::{Cases, Index};
use super::give_up::GiveUp;
use super::triage::{Incident, Scene, Suspect, Trouble};
use super::{Ledger, Scouts, locked};
use crate::record::{CheckRow, Status};
use crate::runner::trial::{BATCH, Batch};
use crate::runner::{Checking, Launch, Outcome, StartError, Worker};

/// Batches in a worker's hands, so that it has the next one when it finishes the last.
const AHEAD: usize = 3;

/// Failures wait this long, or until there are this many, to share the cost of a fresh worker.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const MOST_SUSPECTS: u64 = 8192;

/// How many of a worker's latest cases are kept, for a case that fails only after another.
/// Each batch with a failure keeps a copy, so this also bounds the memory of a wave.
const HISTORY: usize = 2048;

/// What the lanes share.
pub(super) struct Wave<'w, 'a> {
    launch: &'w Launch,
    scouts: &'w Scouts,
    cases: &'w Cases,
    give_up: &'w GiveUp,
    lanes: usize,
    state: Mutex<State<'w, 'a>>,
}

struct State<'w, 'a> {
    queue: VecDeque<Index>,
    ledger: &'w mut Ledger<'a>,
    trouble: Trouble,
    first_suspect: Option<Instant>,
}

impl<'w, 'a> Wave<'w, 'a> {
    pub fn new(
        launch: &'w Launch,
        scouts: &'w Scouts,
        cases: &'w Cases,
        give_up: &'w GiveUp,
        lanes: usize,
        queue: VecDeque<Index>,
        ledger: &'w mut Ledger<'a>,
    ) -> Self {
        let state = Mutex::new(State { queue, ledger, trouble: Trouble::default(), first_suspect: None });
        Self { launch, scouts, cases, give_up, lanes, state }
    }

    /// The cases that no lane has claimed, and what triage must settle.
    pub fn end(self) -> (VecDeque<Index>, Trouble) {
        let State { queue, trouble, .. } = self.state.into_inner().expect("a lane that panics ends the run");
        (queue, trouble)
    }
}

impl State<'_, '_> {
    fn is_over(&mut self) -> bool {
        let suspects = self.trouble.suspects.len() as u64;
        !self.ledger.going()
            || !self.trouble.incidents.is_empty()
            || suspects >= MOST_SUSPECTS.min(self.ledger.patience())
            || self.first_suspect.is_some_and(|since| since.elapsed() > LONGEST_WAIT)
    }
}

#[derive(Default)]
pub(super) struct Lane {
    worker: Option<Worker<Checking>>,
    /// The first case that the worker was given.
    first: Option<Index>,
    /// Cases that are this lane's to send.
    claim: VecDeque<Index>,
    sent: VecDeque<Vec<Index>>,
    history: VecDeque<Index>,
}

impl Lane {
    /// Returns with nothing in the worker's hands.
    pub fn work(&mut self, wave: &Wave) {
        if let Err(error) = self.pump(wave) {
            locked(&wave.state).ledger.stop(error.into());
        }
    }

    fn pump(&mut self, wave: &Wave) -> Result<(), StartError> {
        loop {
            while self.sent.len() < AHEAD
                && let Some(batch) = self.next_batch(wave)
            {
                self.send(batch, wave)?;
            }
            let Some(batch) = self.sent.pop_front() else { return Ok(()) };
            self.receive(batch, wave)?;
        }
    }

    fn next_batch(&mut self, wave: &Wave) -> Option<Vec<Index>> {
        let mut state = locked(&wave.state);
        let mut batch = Vec::with_capacity(BATCH);
        while batch.is_empty() && !state.is_over() {
            if self.claim.is_empty() {
                self.claim = wave.cases.claim(&mut state.queue, wave.lanes);
            }
            let next = *self.claim.front()?;
            if !self.sent.is_empty() && !self.can_take(next, wave) {
                return None;
            }
            for case in self.claim.drain(..BATCH.min(self.claim.len())) {
                let id = wave.cases.id(case);
                match wave.give_up.reason_for(id, wave.cases.listing(case)) {
                    Some(detail) => {
                        state.ledger.record(case, CheckRow { id: id.into(), status: Status::NotRun, detail })
                    }
                    None => batch.push(case),
                }
            }
        }
        Some(batch).filter(|batch| !batch.is_empty())
    }

    fn can_take(&self, case: Index, wave: &Wave) -> bool {
        self.first.is_some_and(|first| wave.cases.may_share(first, case))
    }

    fn send(&mut self, batch: Vec<Index>, wave: &Wave) -> Result<(), StartError> {
        let api = wave.cases.api(batch[0]);
        let kept = self.worker.take().filter(|_| self.can_take(batch[0], wave));
        if kept.is_none() {
            self.first = Some(batch[0]);
            self.history.clear();
        }
        match kept.map_or_else(|| wave.scouts.worker(wave.launch, api), Ok) {
            Ok(worker) => {
                self.worker.insert(worker).send(&Batch::new(wave.cases.ids(&batch), false));
                self.sent.push_back(batch);
            }
            Err(StartError::NoContext(reason)) => {
                self.settle(&batch, batch.iter().map(|_| Outcome::Skip(reason.clone())), wave);
            }
            Err(error) => self.abandon(batch, Scene::StartUp, Outcome::of_start(error)?, wave),
        }
        Ok(())
    }

    fn receive(&mut self, batch: Vec<Index>, wave: &Wave) -> Result<(), StartError> {
        let worker = self.worker.as_mut().expect("a batch was sent to it");
        let reply = worker.receive();
        let died_at = worker.died_at().filter(|&at| at < batch.len());
        self.history.drain(..self.history.len().saturating_sub(HISTORY));
        self.history.extend(&batch);
        let outcomes: Vec<Outcome> = match reply {
            Ok(verdicts) => verdicts.into_iter().map(Outcome::from).collect(),
            Err(death) => {
                self.abandon(batch, died_at.map_or(Scene::Near(0), Scene::At), Outcome::of_death(death)?, wave);
                return Ok(());
            }
        };
        match outcomes.iter().position(Outcome::is_fatal) {
            Some(at) => self.abandon(batch, Scene::Near(at), outcomes[at].clone(), wave),
            None => self.settle(&batch, outcomes.into_iter(), wave),
        }
        Ok(())
    }

    fn settle(&self, batch: &[Index], outcomes: impl Iterator<Item = Outcome>, wave: &Wave) {
        let mut state = locked(&wave.state);
        let mut history = None;
        for (&case, outcome) in batch.iter().zip(outcomes) {
            let row = outcome.row(wave.cases.id(case));
            if !outcome.is_failure() || state.ledger.baseline.expects(&row) {
                state.ledger.record(case, row);
            } else {
                let history = Arc::clone(history.get_or_insert_with(|| self.history.iter().copied().collect()));
                state.trouble.suspects.push(Suspect { case, outcome, history });
                state.first_suspect.get_or_insert_with(Instant::now);
            }
        }
        state.ledger.flush();
    }

    /// Hands the batch to triage, and takes back the ones that the dead worker never began.
    fn abandon(&mut self, batch: Vec<Index>, scene: Scene, outcome: Outcome, wave: &Wave) {
        self.worker = None;
        let history = self.history.drain(..).collect();
        let mut state = locked(&wave.state);
        let unbegun = self.sent.drain(..).flatten().chain(self.claim.drain(..));
        unbegun.rev().for_each(|case| state.queue.push_front(case));
        state.trouble.incidents.push(Incident { batch, scene, outcome, history });
    }
}
