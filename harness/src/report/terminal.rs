//! What a run says on the terminal.

use std::fmt::Display;
use std::io::{self, Write};

use super::commands;
use crate::analysis::causes::Cause;
use crate::analysis::digest::Digest;
use crate::record::{Manifest, Run, Status, TimingRow};
use crate::words::{counted, grouped};

const CAUSES_SHOWN: usize = 10;
const KNOWN_CAUSES_SHOWN: usize = 5;

/// Writes a line to standard output. A closed pipe must not change the exit status, so errors are dropped.
pub fn print(line: impl Display) {
    let _ = writeln!(io::stdout(), "{}", harmless(line));
}

/// Writes a line to standard error.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", harmless(line));
}

/// Text from a driver must not steer the terminal.
fn harmless(text: impl Display) -> String {
    text.to_string().replace(|c: char| c.is_control() && c != '\n', " ")
}

/// Streams a command's product to standard output. A reader that leaves early, such as `head`, is no error.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(error) if error.downcast_ref().is_some_and(|it: &io::Error| it.kind() == io::ErrorKind::BrokenPipe) => {
            Ok(())
        }
        written => written,
    }
}

pub fn driver(manifest: &Manifest) -> String {
    let name = manifest.driver.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
    match manifest.identity() {
        None => format!("{name}no context could be made"),
        Some(identity) => {
            let software = if manifest.software { " - a software renderer, not a GPU" } else { "" };
            format!("{name}{}, {}{software}", identity.renderer, identity.version)
        }
    }
}

/// The closing summary: causes, then the figures, then where everything is.
pub fn summary(run: &Run, digest: &Digest, timings: &[TimingRow]) -> String {
    let Run { dir, manifest } = run;
    let (known, new): (Vec<_>, Vec<_>) = digest.causes.iter().partition(|cause| cause.known);
    let mut lines = Vec::new();
    causes(&mut lines, "New failures", &new, CAUSES_SHOWN, digest);
    if let Some(first) = new.first() {
        lines.push(format!("To shrink the first to a C program:\n  {}", commands::repro(manifest, first.example())));
        lines.push(format!("To accept them all, save this as a file for --baseline:\n  {}\n", commands::baseline(run)));
    }
    if let Some(example) = digest.example(Status::UnexpectedPass) {
        let count = counted(digest.counts[Status::UnexpectedPass], "case");
        lines.push(format!(
            "Unexpected passes\n  {count} that a baseline lists passed; update it\n      {}\n      {}\n",
            example.id, example.detail
        ));
    }
    causes(&mut lines, "Known failures", &known, KNOWN_CAUSES_SHOWN, digest);
    lines.extend(Some(super::timings::summary(timings)).filter(|text| !text.is_empty()));

    let mut field = |name: &str, value: String| lines.push(format!("{name:<11}{value}"));
    field("Driver", driver(manifest));
    if manifest.checks.is_some() || digest.counts.total() > 0 {
        let counts: Vec<_> =
            digest.counts.iter().map(|(status, count)| format!("{} {status}", grouped(count))).collect();
        field("Checks", if counts.is_empty() { "none".to_owned() } else { counts.join(", ") });
    }
    if let Some(skip) = digest.example(Status::Skip).filter(|_| digest.judged() == 0 && timings.is_empty()) {
        field("Skipped", format!("everything, for example because: {}", skip.detail));
    }
    if manifest.timings.is_some() {
        field("Timings", grouped(timings.len() as u64));
    }
    if manifest.stray_resets > 0 {
        let resets = counted(manifest.stray_resets.into(), "GPU reset");
        field("Warning", format!("{resets} hit several workers at once, and no case repeats that"));
    }
    if !manifest.complete {
        field("Incomplete", manifest.stopped.clone().unwrap_or_else(|| "the run was killed".to_owned()));
    }
    field("Results", format!("{} ({:.1} s)", dir.display(), manifest.seconds));
    lines.join("\n")
}

fn causes(lines: &mut Vec<String>, title: &str, causes: &[&Cause], shown: usize, digest: &Digest) {
    if causes.is_empty() {
        return;
    }
    lines.push(title.to_owned());
    for cause in causes.iter().take(shown) {
        lines.push(format!("  {cause}"));
        // Examples of what is known would push the news off the screen.
        if !cause.known {
            lines.push(format!("      {}\n      {}", cause.example(), digest.detail(cause.example())));
        }
    }
    if causes.len() > shown {
        lines.push(format!("  and {} in causes.csv", counted((causes.len() - shown) as u64, "more cause")));
    }
    lines.push(String::new());
}
