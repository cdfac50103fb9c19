//! Where the verdicts of several runs differ.

use super::causes::{Cause, Outcomes};
use super::survey::Coverage;
use crate::random::hash;
use crate::record::{CheckRow, Counts, Status};

/// One run's checks, with each id kept only as its hash.
pub struct Verdicts {
    pub coverage: Coverage,
    /// Sorted. Cases are looked up in order, which spares the cache misses of a hash table.
    statuses: Vec<(u64, Status)>,
    /// Each cause keeps only its example among its ids, and goes with the hashes of all, in order.
    causes: Vec<(Cause, Vec<u64>)>,
}

impl Verdicts {
    pub fn gather<E>(rows: impl IntoIterator<Item = Result<CheckRow, E>>) -> Result<Self, E> {
        let (mut coverage, mut statuses, mut outcomes) = (Coverage::default(), Vec::new(), Outcomes::default());
        for row in rows {
            let row = row?;
            coverage.add(&row);
            statuses.push((hash(&row.id), row.status));
            // Which failures a baseline lists says nothing about the driver.
            outcomes.add(&CheckRow { status: if row.status.failed() { Status::Fail } else { row.status }, ..row });
        }
        statuses.sort_unstable();
        statuses.dedup_by_key(|&mut (case, _)| case);
        let shrink = |mut cause: Cause| {
            let mut hashes: Vec<u64> = cause.ids.iter().map(|id| hash(id)).collect();
            hashes.sort_unstable();
            cause.ids = vec![cause.example().to_owned()];
            (cause, hashes)
        };
        Ok(Self { coverage, statuses, causes: outcomes.causes().into_iter().map(shrink).collect() })
    }

    fn status(&self, case: u64) -> Option<Status> {
        self.statuses.binary_search_by_key(&case, |&(case, _)| case).ok().map(|at| self.statuses[at].1)
    }

    fn counts_of(&self, cases: &[u64]) -> Counts {
        let mut counts = Counts::default();
        cases.iter().filter_map(|&case| self.status(case)).for_each(|status| counts.add(status));
        counts
    }
}

/// A cause of one run's failures, and how every run fared on those same cases.
pub struct Difference<'a> {
    pub cause: &'a Cause,
    pub counts: Vec<Counts>,
}

impl Difference<'_> {
    /// Whether some run passes any of the cases.
    pub fn is_disputed(&self) -> bool {
        self.counts.iter().any(|counts| counts.sum(Status::passed) > 0)
    }
}

/// The causes of all runs, largest first. Those with one symptom and the same condition, or the same cases, are one.
pub fn differences(runs: &[Verdicts]) -> Vec<Difference<'_>> {
    let mut causes: Vec<(&Cause, Vec<u64>)> = Vec::new();
    for (cause, cases) in runs.iter().flat_map(|run| &run.causes) {
        let is_same = |(known, all): &&mut (&Cause, Vec<u64>)| {
            known.symptom == cause.symptom
                && (all == cases || known.condition.to_string() == cause.condition.to_string())
        };
        match causes.iter_mut().find(is_same) {
            Some((_, all)) => {
                all.extend(cases);
                all.sort_unstable();
                all.dedup();
            }
            None => causes.push((cause, cases.clone())),
        }
    }
    causes.sort_by_key(|(_, cases)| std::cmp::Reverse(cases.len()));
    let counts = |cases: &[u64]| runs.iter().map(|run| run.counts_of(cases)).collect();
    causes.iter().map(|(cause, cases)| Difference { cause, counts: counts(cases) }).collect()
}

/// Cases that at least two runs hold.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Overlap {
    pub shared: u64,
    /// Those that one run passes and another fails.
    pub disputed: u64,
}

pub fn overlap(runs: &[Verdicts]) -> Overlap {
    let mut overlap = Overlap::default();
    for (index, run) in runs.iter().enumerate() {
        let first_here = |&case: &u64| runs[..index].iter().all(|earlier| earlier.status(case).is_none());
        for case in run.statuses.iter().map(|&(case, _)| case).filter(first_here) {
            let mut counts = Counts::default();
            runs[index..].iter().filter_map(|run| run.status(case)).for_each(|status| counts.add(status));
            overlap.shared += u64::from(counts.total() > 1);
            overlap.disputed += u64::from(counts.sum(Status::passed) > 0 && counts.sum(Status::failed) > 0);
        }
    }
    overlap
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A run of three formats at 20 levels each.
    fn run(statuses: [Status; 3]) -> Verdicts {
        let rows = ["bc1", "bc7", "r8"].into_iter().zip(statuses).flat_map(|(format, status)| {
            let detail = if format == "bc1" { "crash: SIGSEGV" } else { "wrong texels: at 0,0" };
            (0..20).map(move |n| CheckRow { id: format!("s/format={format}/level={n}"), status, detail: detail.into() })
        });
        Verdicts::gather(rows.map(Ok::<_, ()>)).unwrap()
    }

    #[test]
    fn only_a_pass_against_a_failure_is_a_dispute() {
        use Status::*;
        let runs = [run([Crash, Fail, Pass]), run([ExpectedFail, Pass, Pass]), run([Skip, Skip, Pass])];
        assert_eq!(overlap(&runs), Overlap { shared: 60, disputed: 20 });
        let mut seen: Vec<_> = differences(&runs)
            .iter()
            .map(|difference| (difference.cause.symptom.clone(), difference.is_disputed(), difference.counts[2][Skip]))
            .collect();
        seen.sort();
        assert_eq!(seen, [("crash".to_owned(), false, 20), ("wrong texels".to_owned(), true, 20)]);
    }
}
