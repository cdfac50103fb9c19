//! A worker that holds one context and answers typed requests, from both sides.

use std::io;
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::process::Process;
use super::{Beacon, Death, Launch, Parent};
use crate::driver::{self, Choice, Context, Identity};
use crate::spec::{Api, Caps};

/// What a worker does with its context. Each one has a row in `cli/worker.rs`.
///
/// A worker is killed rather than shut down, so whatever must be cleaned up should not outlive a request.
pub trait Service: Sized {
    const NAME: &'static str;
    type Request: Serialize + DeserializeOwned;
    type Reply: Serialize + DeserializeOwned;

    fn start(context: Context, seed: u64) -> Result<Self, driver::Error>;

    fn serve(&mut self, request: Self::Request, beacon: &Beacon) -> Self::Reply;
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum StartError {
    /// The driver does not offer this API, so its cases are skips. Every other error leaves no verdict.
    #[error("{0}")]
    NoContext(String),
    #[error("{0}")]
    NoDriver(String),
    #[error("{0}")]
    WrongRenderer(String),
    #[error("the driver did not start: {0}")]
    Died(Death),
    #[error("cannot start a worker process: {0}")]
    Spawn(String),
}

// With `#[from]` the death would be a source too, and printed twice.
impl From<Death> for StartError {
    fn from(death: Death) -> Self {
        Self::Died(death)
    }
}

#[derive(Serialize, Deserialize)]
struct Setup {
    choice: Choice,
    api: Api,
    seed: u64,
}

#[derive(Serialize, Deserialize)]
enum Ready {
    Context(Box<(Identity, Caps)>),
    NoContext(String),
    NoDriver(String),
}

/// Dropping it kills the process.
pub struct Worker<S> {
    pub api: Api,
    pub identity: Identity,
    pub caps: Caps,
    process: Process,
    service: PhantomData<fn() -> S>,
}

impl<S: Service> Worker<S> {
    /// Returns once the context exists.
    pub fn start(launch: &Launch, api: Api) -> Result<Self, StartError> {
        let mut process = launch.spawn(S::NAME, Some(api))?;
        process.send(&Setup { choice: launch.driver.choice.clone(), api, seed: launch.seed });
        let (identity, caps) = match process.receive()? {
            Ready::Context(context) => *context,
            Ready::NoContext(reason) if !launch.has_reached(api) => return Err(StartError::NoContext(reason)),
            Ready::NoContext(reason) | Ready::NoDriver(reason) => {
                return Err(StartError::NoDriver(process.give_up(reason)));
            }
        };
        launch.admit(api, &identity, &caps)?;
        Ok(Self { api, identity, caps, process, service: PhantomData })
    }

    /// Queues a request. Replies come in the same order.
    pub fn send(&mut self, request: &S::Request) {
        self.process.send(request);
    }

    pub fn receive(&mut self) -> Result<S::Reply, Death> {
        self.process.receive()
    }

    pub fn ask(&mut self, request: &S::Request) -> Result<S::Reply, Death> {
        self.send(request);
        self.receive()
    }

    /// After a death, the item of the request that the worker had last marked.
    pub fn died_at(&self) -> Option<usize> {
        self.process.beacon.item()
    }
}

/// The life of a worker process.
pub fn serve<S: Service>(mut parent: Parent) -> io::Result<()> {
    let Setup { choice, api, seed } = parent.receive()?;
    let started = Context::open(&choice, api).and_then(|context| {
        let ready = Ready::Context(Box::new((context.identity().clone(), context.caps().clone())));
        Ok((ready, S::start(context, seed)?))
    });
    let (ready, mut service) = match started {
        Ok(started) => started,
        Err(error @ driver::Error::NoContext(_)) => return parent.send(&Ready::NoContext(error.to_string())),
        Err(error) => return parent.send(&Ready::NoDriver(error.to_string())),
    };
    parent.send(&ready)?;
    loop {
        let reply = service.serve(parent.receive()?, &parent.beacon);
        parent.send(&reply)?;
    }
}
