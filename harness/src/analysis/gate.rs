//! Judges a run against earlier ones: slower timings, and timings or passes that are gone.

use std::collections::{HashMap, HashSet};

use super::causes::{Cause, Outcomes};
use super::reference::{Judgement, Reference};
use crate::record::{Change, CheckRow, Phase, Status, TimingRow};

/// What the gate needs of a run. A part is `None` if the run was not asked for it.
pub struct Night<Checks> {
    pub timings: Option<Vec<TimingRow>>,
    pub checks: Option<Checks>,
    /// The ids whose state in this run is the new normal.
    pub accepted: HashSet<String>,
}

/// A case that passed in earlier runs, and does not in this one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Loss {
    /// Such as `passed before, now skip`.
    pub what: String,
    pub id: String,
}

#[derive(Debug, Default)]
pub struct Outcome {
    /// `None` if the run only checks.
    pub timings: Option<Judgement>,
    /// How many cases passed before and were looked for. `None` if the run only times.
    pub passes: Option<usize>,
    pub losses: Vec<Loss>,
    /// The timings that earlier runs have and this one lacks.
    pub untimed: Vec<String>,
}

impl Outcome {
    /// The ids of regressions and losses.
    pub fn findings(&self) -> impl Iterator<Item = &str> {
        let changes = self.timings.iter().flat_map(|timings| &timings.changes);
        let regressed = changes.filter(|row| row.verdict == Change::Regressed).map(|row| row.id.as_str());
        regressed.chain(self.untimed.iter().chain(self.losses.iter().map(|loss| &loss.id)).map(String::as_str))
    }
}

/// What sets the checks that were lost apart from tonight's passes.
pub fn causes_of<E>(lost: &[Loss], tonight: impl Iterator<Item = Result<CheckRow, E>>) -> Result<Vec<Cause>, E> {
    let mut outcomes = Outcomes::default();
    lost.iter().for_each(|loss| outcomes.fail(&loss.id, &loss.what));
    for row in tonight.take_while(|_| !lost.is_empty()) {
        let row = row?;
        if row.status.passed() {
            outcomes.pass(&row.id);
        }
    }
    Ok(outcomes.causes())
}

pub struct Gate {
    reference: Reference,
    /// The cases that passed before, with tonight's status once it is met.
    passed: HashMap<String, Option<Status>>,
}

impl Gate {
    pub fn new(threshold_percent: f64) -> Self {
        Self { reference: Reference::new(threshold_percent), passed: HashMap::new() }
    }

    /// Takes in the next earlier run.
    pub fn learn<E>(&mut self, night: Night<impl Iterator<Item = Result<CheckRow, E>>>) -> Result<(), E> {
        let timings = night.timings.unwrap_or_default();
        self.reference.learn(&timings, &night.accepted);
        // A timed case has a row only on nights when another one failed. Its timings stand for it.
        let timed: HashSet<_> = timings.iter().filter_map(|timing| Some(Phase::split(&timing.id)?.0)).collect();
        for id in &night.accepted {
            self.passed.remove(id);
        }
        for row in night.checks.into_iter().flatten() {
            let row = row?;
            self.passed.extend((row.status.passed() && !timed.contains(row.id.as_str())).then_some((row.id, None)));
        }
        Ok(())
    }

    /// What an incomplete run lacks may just not have been reached, and is not held against it.
    pub fn judge<E>(
        self,
        night: Night<impl Iterator<Item = Result<CheckRow, E>>>,
        complete: bool,
    ) -> Result<Outcome, E> {
        let timings = night.timings.map(|timings| self.reference.judge(&timings));
        let vanished = timings.iter().flat_map(|timings| &timings.vanished).filter(|_| complete);
        let (mut untimed, mut losses) = (Vec::from_iter(vanished.cloned()), Vec::new());
        let passes = night.checks.as_ref().map(|_| self.passed.len());
        if let Some(checks) = night.checks {
            let mut now = self.passed;
            for row in checks {
                let row = row?;
                now.get_mut(&row.id).into_iter().for_each(|status| *status = Some(row.status));
            }
            let lost = |(id, status): (String, Option<Status>)| {
                let lost = match status {
                    None | Some(Status::NotRun) => complete,
                    Some(Status::Skip | Status::Fail | Status::Crash | Status::Timeout | Status::Flake) => true,
                    // A baseline that lists a failure has accepted it.
                    Some(Status::Pass | Status::UnexpectedPass | Status::ExpectedFail) => false,
                };
                lost.then(|| Loss {
                    what: format!("passed before, now {}", status.map_or("missing", Status::name)),
                    id,
                })
            };
            losses.extend(now.into_iter().filter_map(lost));
        }
        untimed.sort();
        losses.sort();
        Ok(Outcome { timings, passes, losses, untimed })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn night(checks: &[(&str, Status)], accepted: &[&str]) -> Night<impl Iterator<Item = Result<CheckRow, ()>>> {
        let row = |&(id, status): &(&str, Status)| Ok(CheckRow { id: id.into(), status, detail: String::new() });
        Night {
            timings: None,
            checks: Some(checks.iter().map(row)),
            accepted: accepted.iter().map(|&id| id.into()).collect(),
        }
    }

    fn losses(accepted: &[&str], complete: bool) -> Vec<String> {
        let tonight = [("a", Status::Skip), ("c", Status::Pass), ("d", Status::Skip), ("e", Status::ExpectedFail)];
        let mut gate = Gate::new(5.0);
        gate.learn(night(&["a", "b", "c", "e"].map(|id| (id, Status::Pass)), &[])).unwrap();
        gate.learn(night(&tonight, accepted)).unwrap();
        let outcome = gate.judge(night(&tonight, &[]), complete).unwrap();
        outcome.losses.iter().map(|loss| format!("{} {}", loss.id, loss.what)).collect()
    }

    #[test]
    fn a_lost_pass_stays_a_finding_until_it_is_accepted() {
        assert_eq!(losses(&[], true), ["b passed before, now missing", "a passed before, now skip"]);
        assert_eq!(losses(&["a"], true), ["b passed before, now missing"]);
    }

    #[test]
    fn an_incomplete_run_is_not_blamed_for_what_it_did_not_reach() {
        assert_eq!(losses(&[], false), ["a passed before, now skip"]);
    }
}
