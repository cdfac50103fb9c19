//! Adds up the timings of texture files, since an engine takes one upload path for all of them.

use std::collections::BTreeMap;

use super::ranking::{grouped, is_file, path};
use crate::matrix::id;
use crate::record::{Phase, TimingRow};

/// One run's timings on one API: by file, then by path.
type Files<'a> = BTreeMap<String, BTreeMap<String, &'a TimingRow>>;

/// The time of one set of files on one API.
pub struct Totals {
    pub api: String,
    pub files: usize,
    /// For each run, a sum for each of its paths. A sum has the id of one of its timings, which names the path.
    pub runs: Vec<Vec<TimingRow>>,
}

/// Only files that every run with the API timed by all its usual paths count, so that all sums are of the same files.
pub fn totals(runs: &[&[TimingRow]], phase: Phase) -> Vec<Totals> {
    let mut apis: BTreeMap<String, Vec<Files>> = BTreeMap::new();
    for (run, timings) in runs.iter().enumerate() {
        let key = |id: &str| ["api", "file"].map(|axis| id::value(id, axis).unwrap_or_default().to_owned());
        for ([api, file], timings) in grouped(timings, phase, key).into_iter().filter(|(_, all)| is_file(&all[0].id)) {
            let paths = timings.into_iter().map(|timing| (path(&timing.id), timing));
            apis.entry(api).or_insert_with(|| vec![Files::new(); runs.len()])[run].insert(file, paths.collect());
        }
    }
    apis.into_iter().map(|(api, runs)| of_api(api, &runs)).filter(|totals| totals.files > 1).collect()
}

fn of_api(api: String, runs: &[Files]) -> Totals {
    let runs = Vec::from_iter(runs.iter().map(|files| (files, usual_paths(files))));
    let is_in_all = |file: &&String| {
        let has = |files: &Files, path: &String| files.get(*file).is_some_and(|paths| paths.contains_key(path));
        runs.iter().all(|(files, usual)| usual.iter().all(|path| has(files, path)))
    };
    let candidates = runs.iter().map(|(files, _)| *files).find(|files| !files.is_empty());
    let shared = Vec::from_iter(candidates.into_iter().flat_map(Files::keys).filter(is_in_all));
    let sums = |(files, usual): &(&Files, Vec<&String>)| {
        usual.iter().filter_map(|&path| sum(shared.iter().map(|&file| files[file][path]))).collect()
    };
    Totals { api, files: shared.len(), runs: runs.iter().map(sums).collect() }
}

/// The set of paths that most files were timed by. ETC1, which has no updates, takes others.
fn usual_paths<'a>(files: &'a Files) -> Vec<&'a String> {
    let mut counts: BTreeMap<Vec<&String>, usize> = BTreeMap::new();
    files.values().for_each(|paths| *counts.entry(paths.keys().collect()).or_default() += 1);
    counts.into_iter().max_by_key(|(paths, count)| (*count, paths.len())).map(|(paths, _)| paths).unwrap_or_default()
}

/// The intervals add up too: a round's timings share a process, so their errors do not cancel.
fn sum<'a>(timings: impl Iterator<Item = &'a TimingRow>) -> Option<TimingRow> {
    timings.cloned().reduce(|sum, next| TimingRow {
        id: sum.id,
        bytes: sum.bytes.saturating_add(next.bytes),
        median_ns: sum.median_ns + next.median_ns,
        low_ns: sum.low_ns + next.low_ns,
        high_ns: sum.high_ns + next.high_ns,
        ..TimingRow::default()
    })
}

#[cfg(test)]
#[test]
fn every_sum_is_of_the_files_that_all_runs_timed() {
    let run = |api: &str, files: &[(&str, f64)]| {
        let timed = |&(file, ns): &(&str, f64)| {
            let own = if file == "etc1" { "/call=image" } else { "" };
            [("", ns), ("/source=pbo", 2.0 * ns)].map(|(source, ns)| {
                super::simulated::timing(&format!("s/api={api}{own}{source}/around=levels/file={file}/phase=call"), ns)
            })
        };
        Vec::from_iter(files.iter().flat_map(timed))
    };
    let all = run("es3", &[("a", 1.0), ("b", 10.0), ("c", 100.0), ("etc1", 1000.0)]);
    let (fewer, other_api) = (run("es3", &[("a", 3.0), ("c", 300.0)]), run("gl", &[("a", 1.0)]));
    let totals = totals(&[&other_api, &all, &fewer], Phase::Call);
    let shown =
        |sums: &Vec<TimingRow>| Vec::from_iter(sums.iter().map(|it| format!("{} {}", path(&it.id), it.median_ns)));
    assert_eq!((totals.len(), totals[0].files), (1, 2));
    assert_eq!(
        Vec::from_iter(totals[0].runs.iter().map(shown)),
        [vec![], vec!["client 101", "pbo 202"], vec!["client 303", "pbo 606"]]
    );
}
