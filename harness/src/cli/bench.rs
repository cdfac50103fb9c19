//! `texgauge bench`: timings.

use anyhow::{Context, Result, ensure};

use super::Exit;
use super::check::{self, Checking};
use super::session::{Session, Work};
use super::shared::Select;
use crate::bench::{Bench, Rounds, Sheet};
use crate::matrix::{Case, Purpose};
use crate::record::{CheckRow, Plan};
use crate::report::progress::Progress;
use crate::report::terminal;
use crate::runner::Launch;
use crate::spec::Api;
use crate::words::counted;

/// At a tenth of a second or more each, these take hours.
const MOST_CASES: usize = 50_000;

#[derive(clap::Args)]
#[group(id = "timed")]
pub struct Args {
    #[command(flatten)]
    pub common: check::Args,
    #[command(flatten)]
    pub timing: Timing,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Run")]
pub struct Timing {
    /// Fresh processes that each case is timed in. Nine is the least whose interval leaves out the odd one on each side
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = clap::value_parser!(u32).range(2..=1000))]
    rounds: u32,
}

/// The timed cases of a selection.
pub struct Timings {
    /// This shard's.
    pub cases: Vec<Case>,
    /// These two are of the whole selection.
    pub plan: Plan,
    pub apis: Vec<Api>,
}

pub fn run(Args { common: args, timing }: Args) -> Result<Exit> {
    let launch = args.driver.launch(&args.execution)?;
    let timings = Timings::plan(&args.select)?;
    // A bad file is refused before a folder is made.
    args.checking.baseline()?;
    let work = Work { apis: timings.apis.clone(), checks: None, timings: Some(timings.plan) };
    let mut session = Session::open(&args, &launch, work)?;
    timings.run(&timing, &args.checking, &launch, &mut session)?;
    session.finish()
}

impl Timings {
    pub fn plan(select: &Select) -> Result<Self> {
        let mut selection = select.selection();
        let shard = selection.shard.take();
        let mut timings = Self { cases: Vec::new(), plan: Plan::default(), apis: Vec::new() };
        for case in select.matrix()?.cases(Purpose::Bench, &selection)? {
            let id = case.id();
            timings.plan.add(&id);
            timings.apis.extend(Some(case.api).filter(|api| !timings.apis.contains(api)));
            timings.cases.extend(shard.is_none_or(|shard| shard.holds(&id)).then_some(case));
            ensure!(
                timings.cases.len() <= MOST_CASES,
                "at most {MOST_CASES} cases can be timed in a run; use --filter or --shard"
            );
        }
        Ok(timings)
    }

    /// A resumed run times everything again, since rounds from two sittings would not be alike.
    pub fn run(&self, args: &Timing, checking: &Checking, launch: &Launch, session: &mut Session) -> Result<()> {
        if !session.going() {
            return Ok(());
        }
        session.scouts.dismiss();
        let (writer, mut baseline) = (&mut session.writer, checking.baseline()?);
        writer.run.manifest.baselines = baseline.narrow_to(&writer.run.manifest.contexts);
        let cases: Vec<_> = self.cases.iter().filter(|case| baseline.skip(&case.id()).is_none()).cloned().collect();
        let mut sheet = Sheet::open(writer, &self.cases, baseline)?;
        let bench = Bench::new(launch).context("cannot make a temporary folder")?;
        let mut rounds = Rounds::new(&cases, bench, args.rounds);
        let progress = Progress::new("timing", cases.len() as u64 * u64::from(args.rounds));
        while let Some(event) = rounds.next() {
            match event {
                Ok(event) => sheet.write(event)?,
                Err(error) => sheet.incomplete = Some(error.to_string()),
            }
            if checking.max_failures.is_some_and(|most| sheet.findings >= most) {
                sheet.incomplete = Some(format!("--max-failures: {}", counted(sheet.findings, "finding")));
                break;
            }
            progress.set(rounds.done(), "");
        }
        drop(progress);

        if let Some(CheckRow { id, detail, .. }) = sheet.skips.first() {
            let skipped = counted(sheet.skips.len() as u64, "case");
            terminal::note(format_args!("Not timed: {skipped}, such as {id}: {detail}"));
        }
        sheet.close(writer, &rounds.timings())?.into_iter().for_each(|reason| session.stop(reason));
        Ok(())
    }
}
