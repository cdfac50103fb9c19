//! `texgauge gate`: tonight's run against earlier ones.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::verdicts::{self, Threshold};
use super::{Exit, NoVerdict};
use crate::analysis::gate::{Gate, Night, Outcome, causes_of};
use crate::analysis::history::differences;
use crate::matrix::Filter;
use crate::record::{self, AcceptedRow, Change, ChangeRow, CheckRow, Rows, Run, Series, TimingRow};
use crate::report;
use crate::report::terminal::print;

const NIGHTS_TO_TRUST: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// The run to judge
    run: PathBuf,
    /// One earlier run, or a folder of them. Those of the same testbed and device are used
    #[arg(long, value_name = "PATH")]
    against: PathBuf,
    #[command(flatten)]
    threshold: Threshold,
    /// Make this run's findings the new normal, for this reason. It is recorded in the run's accepted.csv
    #[arg(long, value_name = "REASON", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    accept: Option<String>,
    /// Accept only the findings whose axis has one of these values
    #[arg(long = "filter", value_name = "AXIS=VALUE[,VALUE]", requires = "accept")]
    filters: Vec<Filter>,
    /// Where changes.csv goes [default: the run's folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let tonight = Run::open(&args.run)?;
    let (earlier, mut errors) = earlier(&tonight, &args.against)?;
    let mut gate = Gate::new(args.threshold.percent);
    errors.extend(earlier.iter().filter_map(|run| night(run).and_then(|night| gate.learn(night)).err()));
    let unreadable = verdicts::unreadable(&errors);
    let series = Series::of(&tonight.manifest);
    let Some(last) = earlier.last() else {
        let reason = format!("{} holds no complete earlier run of {series}", args.against.display());
        return Ok(unreadable.max(Exit::report(&NoVerdict(reason).into())));
    };
    let outcome = gate.judge(night(&tonight)?, tonight.manifest.complete)?;

    let software = if tonight.manifest.software { " (a software renderer)" } else { "" };
    print(format_args!("{series}{software}, against {} earlier run(s)", earlier.len()));
    differences(&last.manifest, &tonight.manifest)
        .iter()
        .for_each(|fact| print(format_args!("Since the last run, {fact}")));
    let causes = causes_of(&outcome.losses, tonight.rows()?)?;
    report::changes::losses(&causes, &outcome.untimed).for_each(print);
    match outcome.passes {
        Some(passes) => print(format_args!("{passes} cases that passed before were looked for")),
        None => print("This run only times, so no checks were compared"),
    }
    let changes = outcome.timings.as_ref().map_or(&[][..], |timings| &timings.changes);
    verdicts::publish(args.out.as_ref().unwrap_or(&tonight.dir), changes)?;
    match &outcome.timings {
        Some(timings) if timings.new > 0 => {
            print(format_args!("{} timings are new, with nothing to compare with", timings.new))
        }
        Some(_) => {}
        None => print("This run only checks, so no timings were compared"),
    }

    weakness(changes, earlier.len()).into_iter().for_each(print);

    let accepted = accept(&args, &tonight, &outcome)?;
    let open = outcome.findings().filter(|&id| !accepted.contains(id)).count();
    if open < outcome.findings().count() {
        print(format_args!("Accepted: {}. Keep accepted.csv with the run.", outcome.findings().count() - open));
    }
    if open > 0 {
        print("If this is meant, run the same command with --accept REASON.");
    }
    let no_verdict = match outcome {
        _ if !tonight.manifest.complete => Some("the run is incomplete".into()),
        // Accepting a loss is a decision, also when it leaves nothing to compare.
        _ if outcome.findings().next().is_some() => None,
        Outcome { timings: Some(_), .. } if tonight.manifest.timings.is_some_and(|plan| plan.cases > 0) => {
            verdicts::undecided(changes, "time on a quieter machine, or with more --rounds")
        }
        Outcome { passes, .. } => (passes.unwrap_or(0) == 0).then(|| "no case passed in the earlier runs".into()),
    };
    Ok(verdicts::conclude(open, no_verdict).max(unreadable))
}

/// Why the timings' verdicts deserve less trust than usual, if they do.
fn weakness(changes: &[ChangeRow], earlier: usize) -> Option<String> {
    let count = |verdict| changes.iter().filter(|row| row.verdict == verdict).count();
    let doubt = if count(Change::Regressed) > 0 && earlier < NIGHTS_TO_TRUST {
        format!("Fewer than {NIGHTS_TO_TRUST} earlier runs cannot show how much nights differ")
    } else if 2 * count(Change::Inconclusive) > changes.len() {
        "Most timings are too noisy to decide, so a slowdown may be hiding".to_owned()
    } else {
        return None;
    };
    Some(format!("{doubt}. `texgauge ab` against the earlier driver can tell."))
}

/// The complete runs of tonight's series, oldest first. A run that is named outright need not be older.
fn earlier(tonight: &Run, path: &Path) -> anyhow::Result<(Vec<Run>, Vec<record::Error>)> {
    let (mut runs, errors) = record::runs_under(path)?;
    let (series, named) = (Series::of(&tonight.manifest), Run::is_at(path));
    let timings = tonight.table::<TimingRow>()?;
    // The folder may already hold tonight's run, or a copy of it.
    let is_tonight =
        |run: &Run| run.manifest == tonight.manifest && run.table::<TimingRow>().is_ok_and(|rows| rows == timings);
    let is_earlier = |run: &Run| run.manifest.started <= tonight.manifest.started && !is_tonight(run);
    runs.retain(|run| run.manifest.complete && Series::of(&run.manifest) == series && (named || is_earlier(run)));
    Ok((runs, errors))
}

fn night(run: &Run) -> Result<Night<Rows<CheckRow>>, record::Error> {
    Ok(Night {
        timings: run.manifest.timings.map(|_| run.table()).transpose()?,
        checks: run.manifest.checks.map(|_| run.rows()).transpose()?,
        accepted: run.table::<AcceptedRow>()?.into_iter().map(|row| row.id).collect(),
    })
}

/// Records what `--accept` asks for, and gives all that is accepted in this run.
fn accept(args: &Args, tonight: &Run, outcome: &Outcome) -> anyhow::Result<HashSet<String>> {
    let mut rows = tonight.table::<AcceptedRow>()?;
    let mut ids: HashSet<_> = rows.iter().map(|row| row.id.clone()).collect();
    if let Some(reason) = &args.accept {
        anyhow::ensure!(tonight.manifest.complete, NoVerdict("an incomplete run cannot be accepted".into()));
        let chosen = outcome.findings().filter(|id| args.filters.iter().all(|filter| filter.matches_id(id)));
        let new = chosen.filter(|&id| ids.insert(id.to_owned()));
        rows.extend(new.map(|id| AcceptedRow { id: id.to_owned(), reason: reason.clone() }));
        record::write_table(&tonight.dir, rows)?;
    }
    Ok(ids)
}
