//! `texgauge run`: checks, then timings, in one folder with one report.

use anyhow::Result;

use super::Exit;
use super::bench::{Args, Timings};
use super::check::Checks;
use super::session::{Session, Work};

pub fn run(Args { common: args, timing }: Args) -> Result<Exit> {
    let launch = args.driver.launch(&args.execution)?;
    let (checks, timings) = (Checks::plan(&args.select, &args.checking)?, Timings::plan(&args.select)?);
    let mut apis = [&checks.cases.apis[..], &timings.apis].concat();
    apis.sort();
    apis.dedup();
    let work = Work { apis, checks: Some(checks.cases.plan), timings: Some(timings.plan) };
    let mut session = Session::open(&args, &launch, work)?;
    checks.run(&launch, &mut session)?;
    timings.run(&timing, &args.checking, &launch, &mut session)?;
    session.finish()
}
