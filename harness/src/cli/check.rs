//! `texgauge check`: pixels and errors.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::Exit;
use super::session::{Session, Work};
use super::shared::{DriverArgs, Execution, Output, Select};
use crate::analysis::baseline::Baseline;
use crate::matrix::Purpose;
use crate::record::{CheckRow, Counts, Row, Run};
use crate::report::progress::Progress;
use crate::report::terminal;
use crate::runner::Launch;
use crate::runner::checks::{self, Cases, Ledger, Stop};
use crate::words::counted;

/// More contexts than this mostly queue for one GPU.
const MOST_DEFAULT_JOBS: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub select: Select,
    #[command(flatten)]
    pub driver: DriverArgs,
    #[command(flatten)]
    pub checking: Checking,
    #[command(flatten)]
    pub execution: Execution,
    #[command(flatten)]
    pub output: Output,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Run")]
pub struct Checking {
    /// Worker processes that check at once [default: one a core, at most 8]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Known failures: a file that `texgauge baseline` wrote, or a folder of them
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,
    /// Stop after this many findings
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub max_failures: Option<u64>,
}

impl Checking {
    pub fn baseline(&self) -> Result<Baseline> {
        Ok(self.baseline.as_deref().map(Baseline::load).transpose()?.unwrap_or_default())
    }
}

/// The checks of a run, with every input file read.
pub struct Checks<'a> {
    pub cases: Cases,
    baseline: Baseline,
    args: &'a Checking,
}

pub fn run(args: Args) -> Result<Exit> {
    let launch = args.driver.launch(&args.execution)?;
    let checks = Checks::plan(&args.select, &args.checking)?;
    let work = Work { apis: checks.cases.apis.clone(), checks: Some(checks.cases.plan), timings: None };
    let mut session = Session::open(&args, &launch, work)?;
    checks.run(&launch, &mut session)?;
    session.finish()
}

impl<'a> Checks<'a> {
    pub fn plan(select: &Select, args: &'a Checking) -> Result<Self> {
        let baseline = args.baseline()?;
        let mut selection = select.selection();
        let shard = selection.shard.take();
        let cases = Cases::collect(select.matrix()?.cases(Purpose::Check, &selection)?, shard.as_ref());
        Ok(Self { cases, baseline, args })
    }

    pub fn run(self, launch: &Launch, session: &mut Session) -> Result<()> {
        if !session.going() {
            return Ok(());
        }
        let Self { mut cases, mut baseline, args } = self;
        let Run { dir, manifest } = &mut session.writer.run;
        let earlier = std::mem::replace(&mut manifest.baselines, baseline.narrow_to(&manifest.contexts));
        if dir.join(CheckRow::FILE).exists() && earlier != manifest.baselines {
            bail!("cannot resume {}: its baselines were {earlier:?}, not {:?}", dir.display(), manifest.baselines);
        }
        if let Some(path) = args.baseline.as_ref().filter(|_| manifest.baselines.is_empty()) {
            terminal::note(format_args!("note: no baseline in {} is for this driver", path.display()));
        }
        let jobs = args.jobs.map_or(manifest.machine.cores.min(MOST_DEFAULT_JOBS), usize::from);
        session.writer.save()?;
        cases.look_up(&baseline, jobs);

        let progress = Progress::new("checking", cases.count() as u64);
        let watcher = |counts: &Counts| match counts.findings() {
            0 => progress.set(counts.total(), ""),
            findings => progress.set(counts.total(), &counted(findings, "finding")),
        };
        let mut ledger = Ledger::open(&mut session.writer, &cases, &baseline, args.max_failures, &watcher)?;
        checks::run(launch, &session.scouts, jobs, &mut ledger);
        let (counts, stop) = ledger.close(&mut session.writer);
        if counts.findings() > 0 {
            session.exit_at_least(Exit::Findings);
        }
        match stop {
            Some(Stop::GaveUp) => session.leave_incomplete(Stop::GaveUp),
            Some(stop) => session.stop(stop),
            None => {}
        }
        Ok(())
    }
}
