//! `texgauge repro`: a failing case, shrunk, as a C program.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};

use super::shared::{DriverArgs, Execution};
use super::{Exit, NoVerdict};
use crate::analysis::shrink::shrink;
use crate::check::Witness;
use crate::matrix::Case;
use crate::record::{self, Manifest};
use crate::report::repro::Bug;
use crate::report::{commands, terminal};
use crate::runner::{Outcome, StartError, Trial};
use crate::script;

/// After this long, shrinking stops where it is. Only a hang, which costs a timeout a try, comes near it.
const SHRINKING: Duration = Duration::from_secs(120);
/// How often a case is tried before it is taken to pass.
const TRIES: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// A failing case's id, as in checks.csv or causes.csv
    id: String,
    /// The C file to write [default: standard output]
    #[arg(long, value_name = "FILE.c")]
    out: Option<PathBuf>,
    /// Keep the case as it is
    #[arg(long)]
    no_shrink: bool,
    #[command(flatten)]
    driver: DriverArgs,
    #[command(flatten)]
    execution: Execution,
}

/// The status says whether a program was written.
pub fn run(args: Args) -> Result<Exit> {
    // A timed upload that failed verification is listed with its phase.
    let id = record::Phase::split(&args.id).map_or(args.id.as_str(), |(case, _)| case);
    let given: Case = id.parse().map_err(|cause| anyhow!("`{id}` is not a case's id: {cause}"))?;
    given.plan().with_context(|| format!("`{id}` is not a case"))?;
    let launch = args.driver.launch(&args.execution)?;
    let mut trial = Trial::new(&launch);

    let mut outcome = first_failure(&mut trial, &given)?;
    let mut manifest = Manifest::default();
    launch.describe(&mut manifest);
    let api = given.api.to_string();
    let Some((identity, caps)) = manifest.contexts.get(&api).zip(manifest.caps.get(&api)) else {
        bail!(NoVerdict(format!("the driver fails before any upload ({})", outcome.row(id).detail)));
    };
    let case = if args.no_shrink { given } else { shrunk(&mut trial, given, &mut outcome)? };

    // Repeating data makes the program short, if the failure survives it.
    let mut script = script::build(&case, caps, launch.seed)?;
    if script.can_be_abridged() {
        let abridged = trial.abridged(&case.id())?;
        if is_alike(&abridged, &outcome) {
            (script, outcome) = (script.abridged(), abridged);
        }
    }
    let (seed, timeout) = (launch.seed, launch.timeout);
    let program = Bug { case: &case, script: &script, outcome: &outcome, identity, caps, seed, timeout }.program();

    terminal::note(format_args!("{}\n{case}\n{}", terminal::driver(&manifest), outcome.row(id).detail));
    match &args.out {
        Some(path) => {
            record::write_file(path, &program)?;
            let how = match identity.platform.as_str() {
                "egl" if cfg!(unix) => commands::run_reproducer(&path.to_string_lossy(), &launch.driver),
                _ => "see its opening comment".to_owned(),
            };
            let lines = program.lines().count();
            terminal::note(format_args!(
                "Wrote {} ({lines} lines). To run it on this driver:\n  {how}",
                path.display()
            ));
        }
        None => terminal::stream(|out| Ok(out.write_all(program.as_bytes())?))?,
    }
    Ok(Exit::Clean)
}

/// Each try has a fresh process, as the C program will.
fn first_failure(trial: &mut Trial, case: &Case) -> Result<Outcome> {
    for _ in 0..TRIES {
        match trial.alone(&case.id(), false)? {
            Outcome::Pass => {}
            Outcome::Skip(reason) => bail!(NoVerdict(format!("this driver skips the case: {reason}"))),
            failure => return Ok(failure),
        }
    }
    bail!(NoVerdict(format!(
        "the case passes {TRIES} times on its own, so there is nothing to reproduce; use the run's --seed and driver"
    )))
}

/// Leaves the shrunk case's own outcome in `outcome`.
fn shrunk(trial: &mut Trial, case: Case, outcome: &mut Outcome) -> Result<Case, StartError> {
    let started = Instant::now();
    shrink(case, |candidate| {
        if started.elapsed() > SHRINKING {
            return Ok(false);
        }
        let mut seen = trial.one(&candidate.id(), false)?;
        // The kept worker is quick, but what it ran before may have a part in the failure.
        if is_alike(&seen, outcome) && !matches!(seen, Outcome::Timeout(_)) {
            seen = trial.alone(&candidate.id(), false)?;
        }
        Ok(is_alike(&seen, outcome).then(|| *outcome = seen).is_some())
    })
}

/// Whether two cases fail in the same way.
fn is_alike(a: &Outcome, b: &Outcome) -> bool {
    let sign = |witness: &Option<Witness>| match witness {
        Some(Witness::Error { got, rule, .. }) => Some((*got, rule.clone())),
        Some(Witness::State { name, .. }) => Some((*name, None)),
        _ => None,
    };
    match (a, b) {
        (Outcome::Fail(a), Outcome::Fail(b)) => a.symptom == b.symptom && sign(&a.witness) == sign(&b.witness),
        _ => std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}
