//! What the commands that compare timings share.

use std::path::Path;

use super::Exit;
use crate::record::{self, Change, ChangeRow};
use crate::report::terminal::{note, print};

#[derive(clap::Args, Clone, Copy, Debug)]
pub struct Threshold {
    /// The least change in a timing that counts
    #[arg(long = "threshold", value_name = "PERCENT", default_value = "5", value_parser = percent)]
    pub percent: f64,
}

fn percent(text: &str) -> Result<f64, String> {
    let value = text.trim().trim_end_matches('%').parse().ok().filter(|value| (0.0..=1e4).contains(value));
    value.ok_or_else(|| "expected a percentage from 0 to 10000, such as 5 or 2.5".into())
}

/// Writes `changes.csv` into `dir` and prints the changes.
pub fn publish(dir: &Path, changes: &[ChangeRow]) -> anyhow::Result<()> {
    std::fs::create_dir_all(dir).map_err(|cause| record::Error::Write { path: dir.to_owned(), cause })?;
    record::write_table(dir, changes.iter().cloned())?;
    crate::report::changes::changes(changes).into_iter().for_each(print);
    print(format_args!("Changes: {}", dir.join(<ChangeRow as record::Row>::FILE).display()));
    Ok(())
}

/// Why these changes are no verdict, if so. `remedy` says how to get more evidence.
pub fn undecided(changes: &[ChangeRow], remedy: &str) -> Option<String> {
    if changes.is_empty() {
        return Some("the two sides have no timing in common".into());
    }
    let undecided = changes.iter().all(|row| row.verdict == Change::Inconclusive);
    undecided.then(|| format!("the data is too little or too noisy to decide any timing; {remedy}"))
}

/// Prints the last line and gives the status.
pub fn conclude(findings: usize, no_verdict: Option<String>) -> Exit {
    let (line, exit) = match (findings, no_verdict) {
        (0, None) => ("No open finding.".into(), Exit::Clean),
        (0, Some(reason)) => (format!("No verdict: {reason}."), Exit::NoVerdict),
        _ => (format!("Findings: {findings}."), Exit::Findings),
    };
    print(line);
    exit
}

/// Names each run that could not be read. The others are still used.
pub fn unreadable(errors: &[record::Error]) -> Exit {
    errors.iter().for_each(|error| note(format_args!("error: {error}")));
    if errors.is_empty() { Exit::Clean } else { Exit::BadInput }
}
