//! Surveys a driver's devices from workers, since even loading a driver can crash or hang.

use std::collections::BTreeMap;
use std::io;

use serde::Serialize;

use super::{Checking, Launch, Parent, StartError, Worker, in_parallel};
use crate::driver::{self, DeviceEntry, Identity};
use crate::names::Named;
use crate::spec::{Api, Caps};

pub const NAME: &str = "devices";

#[derive(Serialize)]
pub struct Device {
    /// The name in the drivers file.
    pub driver: Option<String>,
    #[serde(flatten)]
    pub entry: DeviceEntry,
    pub contexts: BTreeMap<Api, Offer>,
    /// Why each other API gave no context.
    pub unavailable: BTreeMap<Api, String>,
}

#[derive(Serialize)]
pub struct Offer {
    #[serde(flatten)]
    pub identity: Identity,
    pub caps: Caps,
}

pub fn survey(launch: &Launch) -> Result<Vec<Device>, StartError> {
    let mut process = launch.spawn(NAME, None)?;
    process.send(&launch.driver.choice);
    let reply: Result<Vec<DeviceEntry>, String> = process.receive()?;
    let entries = reply.map_err(|reason| StartError::NoDriver(process.give_up(reason)))?;
    Ok(entries.into_iter().map(|entry| describe(launch, entry)).collect())
}

fn describe(launch: &Launch, entry: DeviceEntry) -> Device {
    let launch = launch.on_device(entry.index.to_string());
    let (mut contexts, mut unavailable) = (BTreeMap::new(), BTreeMap::new());
    for (api, worker) in in_parallel(Api::ALL.iter().copied(), |api| (api, Worker::<Checking>::start(&launch, api))) {
        match worker {
            Ok(Worker { identity, caps, .. }) => drop(contexts.insert(api, Offer { identity, caps })),
            Err(error) => drop(unavailable.insert(api, error.to_string())),
        }
    }
    Device { driver: launch.driver.name, entry, contexts, unavailable }
}

pub fn serve(mut parent: Parent) -> io::Result<()> {
    let devices = driver::devices(&parent.receive()?);
    parent.send(&devices.map_err(|error| error.to_string()))
}
