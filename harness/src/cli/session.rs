//! A run from beginning to end, as `run`, `check` and `bench` share it: reach the driver, open the folder, conclude.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail};

use super::{Exit, NoVerdict, check, conclude};
use crate::analysis::causes::Cause;
use crate::analysis::digest::Digest;
use crate::matrix::id;
use crate::record::{self, Manifest, Plan, Run, Writer};
use crate::report::terminal;
use crate::runner::checks::Scouts;
use crate::runner::{self, Launch, Outcome, Trial};
use crate::spec::Api;

const CAUSES_WITH_EVIDENCE: usize = 40;
const EXAMPLES_OF_A_CAUSE: usize = 3;

/// What a run is to do.
pub struct Work {
    pub apis: Vec<Api>,
    pub checks: Option<Plan>,
    pub timings: Option<Plan>,
}

pub struct Session {
    pub writer: Writer,
    pub(super) scouts: Scouts,
    launch: Launch,
    began: Instant,
    stopped: Option<String>,
    incomplete: Option<String>,
    /// The least that the exit status will be.
    exit: Exit,
}

impl Session {
    /// Writes nothing unless the driver is there and is the one expected.
    pub fn open(args: &check::Args, launch: &Launch, work: Work) -> Result<Self> {
        let check::Args { select, driver, output, .. } = args;
        let began = Instant::now();
        if work.checks.iter().chain(&work.timings).all(|plan| plan.cases == 0) {
            bail!(NoVerdict("the selection holds no case; `texgauge list` shows what there is".into()));
        }
        let earlier = output.out.as_deref().filter(|dir| Run::is_at(dir));
        if let Some(dir) = earlier.filter(|_| !output.resume) {
            bail!(record::Error::Exists(dir.to_owned()));
        }
        runner::catch_interrupts(Exit::NoVerdict.code());
        let scouts = Scouts::start(launch, &work.apis)?;

        let mut manifest = Manifest::begin(launch.seed);
        manifest.selection = select.recorded();
        (manifest.checks, manifest.timings) = (work.checks, work.timings);
        manifest.driver = launch.driver.name.clone();
        [manifest.drivers_file, manifest.egl_library] =
            [&driver.drivers, &driver.egl_library].map(|path| path.as_ref().map(|path| path.display().to_string()));
        manifest.testbed = output.testbed.clone().unwrap_or(manifest.testbed);
        launch.describe(&mut manifest);
        terminal::note(format_args!("Driver: {}", terminal::driver(&manifest)));

        let mut writer = match (earlier, &output.out) {
            (Some(dir), _) => resume(dir, &manifest)?,
            (None, Some(dir)) => Writer::create(dir, manifest)?,
            (None, None) => {
                Writer::create(&record::new_folder(Path::new(record::RESULTS), manifest.label())?, manifest)?
            }
        };
        select.shelf().map(|shelf| super::textures::record(shelf, &mut writer)).transpose()?;
        Ok(Self { writer, scouts, launch: launch.clone(), began, stopped: None, incomplete: None, exit: Exit::Clean })
    }

    /// Whether there is work to do: not after a stop, and not in a resumed run that was complete already.
    pub fn going(&self) -> bool {
        self.stopped.is_none() && !self.writer.run.manifest.complete
    }

    /// Unlike a stop, it lets the rest of the work go on.
    pub fn leave_incomplete(&mut self, reason: impl ToString) {
        self.incomplete = Some(reason.to_string());
    }

    /// Ends the run incomplete. The first reason stands.
    pub fn stop(&mut self, reason: impl ToString) {
        self.stopped.get_or_insert_with(|| reason.to_string());
    }

    pub fn exit_at_least(&mut self, exit: Exit) {
        self.exit = self.exit.max(exit);
    }

    pub fn finish(mut self) -> Result<Exit> {
        self.scouts.dismiss();
        let manifest = &mut self.writer.run.manifest;
        if !manifest.complete {
            self.launch.describe(manifest);
            manifest.seconds += self.began.elapsed().as_secs_f64();
            manifest.stopped = self.stopped.take().or(self.incomplete.take());
            manifest.complete = manifest.stopped.is_none();
        }
        let concluded = self.writer.save().and_then(|()| Digest::read(&self.writer.run)).map(|digest| {
            if !runner::interrupted()
                && let Err(error) = self.gather_evidence(&digest)
            {
                terminal::note(format_args!("warning: some evidence is missing: {error}"));
            }
            conclude::conclude(&self.writer.run, &digest)
        });
        if !self.writer.run.manifest.complete {
            terminal::note(format_args!(
                "To go on, repeat the command with --resume --out {}",
                self.writer.run.dir.display()
            ));
        }
        Ok(concluded.unwrap_or_else(|error| Exit::report(&error.into())).max(self.exit))
    }

    /// Runs a few examples of each cause once more, because pictures of every failure would cost too much.
    fn gather_evidence<'a>(&self, digest: &'a Digest) -> Result<()> {
        let shown = digest.causes.iter().filter(|cause| cause.symptom.parse::<crate::check::Symptom>().is_ok());
        let examples = |cause: &'a Cause| cause.ids.iter().take(if cause.known { 1 } else { EXAMPLES_OF_A_CAUSE });
        let examples = shown.take(CAUSES_WITH_EVIDENCE).flat_map(examples);
        let mut ids: Vec<&String> = examples.filter(|id| id.parse::<crate::matrix::Case>().is_ok()).collect();
        ids.sort_by_key(|id| id::value(id, "api"));
        let by_api = ids.chunk_by(|a, b| id::value(a, "api") == id::value(b, "api"));
        let outcomes = runner::in_parallel(by_api, |ids| Trial::new(&self.launch).run(ids, true));
        for (id, outcome) in ids.iter().zip(outcomes.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten())
        {
            if let Outcome::Fail(failure) = outcome
                && let Some(evidence) = &failure.evidence
            {
                self.writer.evidence(id, evidence)?;
            }
        }
        Ok(())
    }
}

fn resume(dir: &Path, now: &Manifest) -> Result<Writer> {
    let mut writer = Writer::reopen(dir)?;
    let earlier = &mut writer.run.manifest;
    let shard = (earlier.selection.shard != now.selection.shard).then(|| "the shards differ".to_owned());
    if let Some(difference) = shard.or_else(|| earlier.difference(now)) {
        bail!("cannot resume {}: {difference}", dir.display());
    }
    earlier.stopped = None;
    Ok(writer)
}
