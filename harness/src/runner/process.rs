//! The parent's end of a worker process: its channel, its watchdog and its last words.
//!
//! Messages are lines of JSON. Requests go to the worker's standard input, whose closing ends the worker however the
//! parent died. Replies come from its original standard output, which the worker keeps from drivers and libraries.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempPath;

use super::{Beacon, interrupted, platform};

/// A worker's first line. What comes before it was printed by a preloaded library.
pub(super) const GREETING: &str = concat!("texgauge worker ", env!("CARGO_PKG_VERSION"));

/// The watchdog counts ticks rather than read a clock, so that a suspended run does not wake up to timeouts.
const TICK: Duration = Duration::from_millis(25);

const KEPT_OUTPUT: usize = 4096;
const QUOTED_LINES: usize = 3;

/// Why no reply came. The worker is gone afterwards.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Death {
    #[error("crash: {0}")]
    Crash(String),
    #[error("timeout: {0}")]
    Timeout(String),
    #[error("interrupted")]
    Interrupted,
}

pub(super) struct Process {
    child: Child,
    replies: Receiver<Vec<u8>>,
    output: Arc<Mutex<Vec<u8>>>,
    listener: JoinHandle<()>,
    timeout: Duration,
    ended: bool,
    pub beacon: Beacon,
    _beacon_file: Option<TempPath>,
}

impl Process {
    /// Starts this program again as the worker `role`.
    pub fn spawn(role: &str, environment: &[(&str, &str)], timeout: Duration) -> io::Result<Self> {
        let (beacon, beacon_file) = Beacon::create().ok().unzip();
        // A rebuild or an upgrade may replace the program's file in mid-run. Linux still has the one that is running.
        let program = Some(std::env::current_exe()?).filter(|path| path.exists());
        let mut command = Command::new(program.unwrap_or_else(|| "/proc/self/exe".into()));
        command.args(["worker", role]).args(&beacon_file).envs(environment.iter().copied());
        platform::detach(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()));
        let mut child = command.spawn()?;
        let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let (sender, replies) = mpsc::channel();
        thread::spawn(move || forward_replies(stdout, &sender));
        let output = Arc::default();
        let kept = Arc::clone(&output);
        let listener = thread::spawn(move || keep_tail(stderr, &kept));
        let beacon = beacon.unwrap_or_default();
        Ok(Self { child, replies, output, listener, timeout, ended: false, beacon, _beacon_file: beacon_file })
    }

    /// Does not wait for the worker, whose death shows in the next `receive`.
    pub fn send(&mut self, message: &impl Serialize) {
        if let Some(stdin) = &mut self.child.stdin {
            let _ = stdin.write_all(&encode(message));
        }
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> Result<T, Death> {
        let (mut pulse, mut quiet) = (self.beacon.pulse(), Duration::ZERO);
        loop {
            if interrupted() {
                self.end();
                return Err(Death::Interrupted);
            }
            match self.replies.recv_timeout(TICK) {
                Ok(line) => return serde_json::from_slice(&line).map_err(|error| self.garbled(&error)),
                Err(RecvTimeoutError::Disconnected) => return Err(self.crashed()),
                Err(RecvTimeoutError::Timeout) => quiet += TICK,
            }
            if std::mem::replace(&mut pulse, self.beacon.pulse()) != pulse {
                quiet = Duration::ZERO;
            } else if quiet >= self.timeout {
                let what = format!("no answer in {} s", self.timeout.as_secs_f64());
                return Err(Death::Timeout(self.give_up(what)));
            }
        }
    }

    fn crashed(&mut self) -> Death {
        let what = self.end().map_or_else(|| "the worker vanished".to_owned(), platform::describe);
        if interrupted() { Death::Interrupted } else { Death::Crash(self.with_last_words(what)) }
    }

    fn garbled(&mut self, error: &serde_json::Error) -> Death {
        Death::Crash(self.give_up(format!("the worker's reply is garbled ({error})")))
    }

    /// Ends the worker, and adds what it last printed to the reason.
    pub fn give_up(&mut self, reason: String) -> String {
        self.end();
        self.with_last_words(reason)
    }

    /// A process that is stuck in the kernel's GPU driver cannot be waited for, so it is left.
    fn end(&mut self) -> Option<ExitStatus> {
        if !std::mem::replace(&mut self.ended, true) {
            platform::kill(&mut self.child);
        }
        soon(|| self.child.try_wait().ok().flatten())
    }

    fn with_last_words(&self, what: String) -> String {
        soon(|| self.listener.is_finished().then_some(()));
        let output = self.output.lock().expect("the listener does not panic");
        let text = String::from_utf8_lossy(&output);
        let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        match &lines[lines.len().saturating_sub(QUOTED_LINES)..] {
            [] => what,
            last => format!("{what}; last output: {:.600}", last.join(" | ")),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.ended {
            self.end();
        }
    }
}

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("messages are plain data with text keys");
    line.push(b'\n');
    line
}

/// Polls for about two seconds.
fn soon<T>(mut ready: impl FnMut() -> Option<T>) -> Option<T> {
    (0..2000).find_map(|_| ready().or_else(|| (thread::sleep(Duration::from_millis(1)), None).1))
}

fn forward_replies(stdout: ChildStdout, sender: &Sender<Vec<u8>>) {
    let mut reader = BufReader::new(stdout);
    let mut greeted = false;
    loop {
        let mut line = Vec::new();
        // A line without its end is one that the worker died in.
        if reader.read_until(b'\n', &mut line).is_err() || line.pop() != Some(b'\n') {
            return;
        }
        if !greeted {
            greeted = line.ends_with(GREETING.as_bytes());
        } else if sender.send(line).is_err() {
            return;
        }
    }
}

fn keep_tail(mut stream: impl Read, kept: &Mutex<Vec<u8>>) {
    let mut chunk = [0; KEPT_OUTPUT];
    while let Ok(length @ 1..) = stream.read(&mut chunk) {
        let mut kept = kept.lock().expect("the parent does not panic while it reads");
        kept.extend_from_slice(&chunk[..length]);
        let excess = kept.len().saturating_sub(KEPT_OUTPUT);
        kept.drain(..excess);
    }
}
