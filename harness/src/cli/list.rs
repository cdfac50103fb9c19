//! `texgauge list`: case ids, one a line.

use anyhow::{Result, bail};

use super::shared::Select;
use super::{Exit, NoVerdict};
use crate::matrix::Purpose;
use crate::report::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The timed cases, in place of the checks
    #[arg(long)]
    bench: bool,
    #[command(flatten)]
    select: Select,
}

pub fn run(args: Args) -> Result<Exit> {
    let (matrix, selection) = (args.select.matrix()?, args.select.selection());
    let mut cases = matrix.cases(if args.bench { Purpose::Bench } else { Purpose::Check }, &selection)?.peekable();
    if cases.peek().is_none() {
        let hint = if args.bench { "no timed case" } else { "no case to check; --bench lists the timed ones" };
        bail!(NoVerdict(format!("the selection holds {hint}")));
    }
    terminal::stream(|out| Ok(cases.try_for_each(|case| writeln!(out, "{case}"))?))?;
    Ok(args.select.exit())
}
