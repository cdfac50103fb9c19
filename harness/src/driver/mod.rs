//! Contexts and calls on a real driver. Unsafe code lives here.
//!
//! A [`Context`] is current on the thread that opened it for as long as it lives, and cannot leave that thread.
//! That is the precondition of every GL call in this module.

mod context;
mod egl;
mod entry;
mod execute;
mod feed;
mod guarded;
mod libraries;
mod read;
mod sample;
mod state;
mod stream;
mod uploader;
#[cfg(windows)]
mod wgl;

use std::path::PathBuf;

pub use context::Context;
pub use entry::Resolved;
pub use execute::{Damage, Executor, Textures};
pub use read::{Read, ReadAs};
use serde::{Deserialize, Serialize};
pub use state::{Change, watched};
pub use stream::{Frames, Lap, Stream, Wait, Work};

use crate::script::Side;
use crate::spec::Api;

/// Which driver and device to use. The default is the system's, and a hardware GPU if there is one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// An index, or part of a renderer's name.
    pub device: Option<String>,
    pub egl_library: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeviceEntry {
    pub index: usize,
    pub name: String,
    pub software: bool,
}

impl DeviceEntry {
    fn of(index: usize, platform: &dyn Platform) -> Self {
        let name = context::renderer(platform);
        Self { index, software: is_software(&name), name }
    }
}

/// What a context says of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub vendor: String,
    pub renderer: String,
    pub version: String,
    pub platform: String,
    /// Its index among the devices.
    pub device: String,
    pub software: bool,
    /// Changes when a library is rebuilt or replaced.
    pub libraries: Option<String>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// With what to install.
    #[error("{0}")]
    NoDriver(String),
    #[error("{0}")]
    NoDevice(String),
    /// The device has no context of this API.
    #[error("{0}")]
    NoContext(String),
    /// The driver refused something that the harness itself needs.
    #[error("{0}")]
    Refused(String),
}

/// A window system's context, current on this thread.
trait Platform {
    fn name(&self) -> &'static str;

    /// May be non-null for a function that the context lacks, so callers go by version and extension.
    fn address(&self, function: &str) -> *const std::ffi::c_void;

    fn make_current(&mut self, side: Side) -> Result<(), Error>;

    /// A new context that shares this one's objects, for another thread.
    fn sibling(&self) -> Result<Sibling, Error>;
}

/// Makes its context current on the calling thread, runs the work, and destroys the context. It must not outlive the
/// [`Platform`] that made it.
type Sibling = Box<dyn FnOnce(&mut dyn FnMut()) -> Result<(), Error> + Send>;

/// The devices that give a context, in the order that `--device` counts them.
pub fn devices(choice: &Choice) -> Result<Vec<DeviceEntry>, Error> {
    #[cfg(windows)]
    if choice.egl_library.is_none() {
        return wgl::devices();
    }
    egl::Library::load(choice)?.devices()
}

/// A current context, and the index of its device.
fn open(choice: &Choice, api: Api) -> Result<(Box<dyn Platform>, usize), Error> {
    #[cfg(windows)]
    if choice.egl_library.is_none() {
        return Ok((Box::new(wgl::open(choice, api)?), 0));
    }
    let (egl, device) = egl::Library::load(choice)?.open(choice, api)?;
    Ok((Box::new(egl), device))
}

/// What a worker's environment needs for this API. Mesa answers a request for ES 2.0 with 3.x otherwise.
pub fn environment(api: Api) -> &'static [(&'static str, &'static str)] {
    if api == Api::Es2 { &[("MESA_GLES_VERSION_OVERRIDE", "2.0")] } else { &[] }
}

/// The versions to ask for, best first. Some drivers return exactly the one asked for.
fn versions(api: Api) -> &'static [crate::spec::Version] {
    match api {
        Api::Gl => &[(4, 6), (4, 5), (4, 4), (4, 3), (4, 2), (4, 1), (4, 0), (3, 3)],
        Api::Es3 => &[(3, 2), (3, 1), (3, 0)],
        Api::Es2 => &[(2, 0)],
    }
}

fn no_context(api: Api) -> Error {
    let needed = ["OpenGL 3.3 core", "OpenGL ES 3.0", "OpenGL ES 2.0"][api as usize];
    Error::NoContext(format!("needs {needed}, and the driver gives no such context"))
}

fn is_software(renderer: &str) -> bool {
    let names =
        ["llvmpipe", "softpipe", "lavapipe", "swiftshader", "swrast", "software", "basic render", "gdi generic"];
    let renderer = renderer.to_lowercase();
    names.iter().any(|name| renderer.contains(name))
}

/// The device that `--device` names, or else the first hardware one, or else the first.
fn pick<'a>(devices: &'a [DeviceEntry], wanted: Option<&str>) -> Result<&'a DeviceEntry, Error> {
    let Some(wanted) = wanted.map(str::trim) else {
        return devices
            .iter()
            .min_by_key(|device| device.software)
            .ok_or_else(|| Error::NoDevice("there is no device".into()));
    };
    let found = match wanted.parse::<usize>() {
        Ok(index) if devices.iter().any(|device| device.index == index) => {
            devices.iter().find(|device| device.index == index)
        }
        // A model number such as 4090 is text, but one or two digits are a wrong index.
        Ok(..100) => None,
        _ => devices.iter().find(|device| device.name.to_lowercase().contains(&wanted.to_lowercase())),
    };
    found.ok_or_else(|| {
        let names: Vec<String> = devices.iter().map(|device| format!("{}: {}", device.index, device.name)).collect();
        Error::NoDevice(format!("no device matches `{wanted}`; there is {}", names.join("; ")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hardware_is_preferred_unless_another_device_is_named() {
        let names = ["llvmpipe (LLVM 15.0.6, 256 bits)", "NVIDIA GeForce RTX 4090/PCIe/SSE2"];
        let devices =
            [0, 1].map(|index| DeviceEntry { index, name: names[index].into(), software: is_software(names[index]) });
        let picked = |wanted| pick(&devices, wanted).map(|device| device.index).ok();
        let wanted = [None, Some("0"), Some("LLVMpipe"), Some("4090"), Some("2"), Some("radeon")];
        assert_eq!(wanted.map(picked), [Some(1), Some(0), Some(0), Some(1), None, None]);
    }
}
