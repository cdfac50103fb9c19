//! The rule that turns an estimated change into a verdict. Changes are logarithms of ratios of times.

use std::collections::HashMap;

use super::causes::{Cause, Outcomes};
use super::stats::Estimate;
use crate::record::{Change, ChangeRow, TimingRow};

/// The chance that a comparison of unchanged drivers calls any timing regressed.
pub const FALSE_ALARMS: f64 = 0.01;

/// The least standard deviation between whole runs. The rounds of one run share its minute, and so cannot show it.
pub const RUN_NOISE: f64 = 0.025;

/// What the floor under the noise between runs is taken to be worth, in degrees of freedom.
pub const RUN_FREEDOM: f64 = 30.0;

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    /// The least change that counts.
    pub threshold: f64,
    /// `unchanged` rules out a change of this size.
    margin: f64,
    /// The chance that one interval lies above the truth.
    pub tail: f64,
}

impl Rule {
    /// For evidence that can be added to until it resolves the threshold. `tests` is timings times looks.
    pub fn exact(threshold_percent: f64, tests: usize) -> Self {
        let threshold = from_percent(threshold_percent);
        Self { threshold, margin: threshold, tail: FALSE_ALARMS / tests.max(1) as f64 }
    }

    /// For separate runs, whose noise is itself about the usual threshold, and would leave everything undecided.
    pub fn between_runs(threshold_percent: f64, tests: usize) -> Self {
        const ALLOWANCE_PERCENT: f64 = 15.0;
        Self { margin: from_percent(threshold_percent + ALLOWANCE_PERCENT), ..Self::exact(threshold_percent, tests) }
    }

    /// `Regressed` or `Improved`, if the change is both certain and large.
    pub fn moved(&self, change: &Estimate) -> Option<Change> {
        let moved = change.value.abs() > self.threshold && change.differs_from_zero(self.tail);
        moved.then_some(if change.value > 0.0 { Change::Regressed } else { Change::Improved })
    }

    pub fn judge(&self, id: &str, change: &Estimate) -> ChangeRow {
        // Saying that each timing is unchanged takes no correction for the family: more of them give a real change no
        // more chances to hide.
        let unchanged = || {
            change.value.abs() <= self.threshold && {
                let (low, high) = change.interval(0.025);
                -self.margin < low && high < self.margin
            }
        };
        let verdict =
            self.moved(change).unwrap_or_else(|| if unchanged() { Change::Unchanged } else { Change::Inconclusive });
        let (low, high) = change.interval(self.tail);
        let [change_percent, low_percent, high_percent] = [change.value, low, high].map(to_percent);
        ChangeRow { id: id.to_owned(), change_percent, low_percent, high_percent, verdict }
    }
}

/// The conditions that tell regressed timings from those that were decided otherwise.
pub fn causes(changes: &[ChangeRow]) -> Vec<Cause> {
    let mut outcomes = Outcomes::default();
    for row in changes {
        match row.verdict {
            Change::Regressed => outcomes.fail(&row.id, "regressed"),
            Change::Unchanged | Change::Improved => outcomes.pass(&row.id),
            Change::Inconclusive => {}
        }
    }
    outcomes.causes().into_iter().filter(|cause| !cause.condition.terms.is_empty()).collect()
}

pub fn from_percent(percent: f64) -> f64 {
    (percent / 100.0).ln_1p()
}

pub fn to_percent(change: f64) -> f64 {
    change.exp_m1() * 100.0
}

/// One run's figure for one timing, on the logarithmic scale.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Level {
    pub value: f64,
    /// What the spread of the run's own rounds says about the error of `value`.
    pub variance: f64,
    /// The same from its faster rounds alone. Disturbed rounds are slow, and cast no doubt on a slowdown.
    pub variance_below: f64,
}

impl From<&TimingRow> for Level {
    fn from(timing: &TimingRow) -> Self {
        let [low, value, high] = [timing.low_ns, timing.median_ns, timing.high_ns].map(f64::ln);
        let variance = |reach: f64| (reach / 1.96).powi(2);
        Self { value, variance: variance((high - low) / 2.0), variance_below: variance(value - low) }
    }
}

/// How each timing that both runs have moved, in the order of `after`.
pub fn between(before: &[TimingRow], after: &[TimingRow], threshold_percent: f64) -> Vec<ChangeRow> {
    let before: HashMap<_, _> = before.iter().map(|timing| (timing.id.as_str(), Level::from(timing))).collect();
    let pairs: Vec<_> = after.iter().filter_map(|timing| Some((*before.get(timing.id.as_str())?, timing))).collect();
    let rule = Rule::between_runs(threshold_percent, pairs.len());
    let judge = |(before, timing): (Level, &TimingRow)| {
        let after = Level::from(timing);
        let error = (before.variance + after.variance + 2.0 * RUN_NOISE.powi(2)).sqrt();
        rule.judge(&timing.id, &Estimate { value: after.value - before.value, error, freedom: RUN_FREEDOM })
    };
    pairs.into_iter().map(judge).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::simulated::timing;

    fn verdict(rule: Rule, percent: f64, error: f64) -> Change {
        rule.judge("a", &Estimate { value: from_percent(percent), error, freedom: 1e6 }).verdict
    }

    #[test]
    fn a_regression_is_certain_and_large() {
        let rule = Rule::exact(5.0, 1);
        assert_eq!(verdict(rule, 10.0, 0.01), Change::Regressed);
        assert_eq!(verdict(rule, -10.0, 0.01), Change::Improved);
        assert_eq!(verdict(rule, 3.0, 0.001), Change::Unchanged);
        assert_eq!(verdict(rule, 10.0, 0.05), Change::Inconclusive);
        assert_eq!(verdict(rule, 0.0, 0.05), Change::Inconclusive);
        assert_eq!([verdict(rule, 0.0, 0.0), verdict(rule, 6.0, 0.0)], [Change::Unchanged, Change::Regressed]);
    }

    #[test]
    fn a_larger_family_needs_more_evidence() {
        assert_eq!(verdict(Rule::exact(5.0, 1), 10.0, 0.03), Change::Regressed);
        assert_eq!(verdict(Rule::exact(5.0, 500), 10.0, 0.03), Change::Inconclusive);
    }

    #[test]
    fn the_interval_is_corrected_for_the_family() {
        // 0.01 / 10 is the normal distribution's tail at 3.0902.
        let row = Rule::exact(5.0, 10).judge("a", &Estimate { value: 0.0, error: 0.1, freedom: 1e6 });
        assert!((row.high_percent - to_percent(0.30902)).abs() < 0.01, "{row:?}");
    }

    #[test]
    fn runs_are_compared_on_the_timings_they_share() {
        let before = [timing("a", 100.0), timing("b", 100.0), timing("gone", 100.0)];
        let changes = between(&before, &[timing("new", 1.0), timing("b", 200.0), timing("a", 101.0)], 5.0);
        let seen: Vec<_> =
            changes.iter().map(|row| (row.id.as_str(), row.change_percent.round(), row.verdict)).collect();
        assert_eq!(seen, [("b", 100.0, Change::Regressed), ("a", 1.0, Change::Unchanged)]);
    }
}
