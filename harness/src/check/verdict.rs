//! What a check finds, as plain data.

use serde::{Deserialize, Serialize};

use crate::names::{Named, named};
use crate::script::{Slot, probe::Aspect};
use crate::spec::Extent;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Pass,
    Skip(String),
    Fail(Box<Failure>),
    /// The context was lost, by this case or by another process.
    Lost(String),
    OutOfMemory,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub symptom: Symptom,
    /// Where, what was expected and what came back.
    pub detail: String,
    pub witness: Option<Witness>,
    pub evidence: Option<Evidence>,
}

named! {
    pub enum Symptom {
        NothingWritten = "nothing written",
        LastRowNotWritten = "last row not written",
        PartNotWritten = "part not written",
        ShiftedRows = "shifted rows",
        SwappedChannels = "swapped channels",
        LostPrecision = "lost precision",
        WritesOutside = "writes outside the region",
        WrongTexels = "wrong texels",
        MissingError = "missing error",
        WrongError = "wrong error",
        SpuriousError = "spurious error",
        StateChanged = "state changed",
        OverRead = "reads past the data",
        /// The driver would not sample or read back a texture that it must.
        Unreadable = "unreadable",
    }
}

impl Symptom {
    /// Whether the symptom of this name is a kind of wrong texels. One fault shows as any of them, by its data.
    pub fn is_of_texels(name: &str) -> bool {
        use Symptom::*;
        Self::named(name).is_some_and(|symptom| match symptom {
            NothingWritten | LastRowNotWritten | PartNotWritten | ShiftedRows | SwappedChannels | LostPrecision
            | WritesOutside | WrongTexels => true,
            MissingError | WrongError | SpuriousError | StateChanged | OverRead | Unreadable => false,
        })
    }
}

named! {
    pub enum Route {
        Sampled = "sampling",
        Direct = "readback",
    }
}

/// The least that shows a failure again: what a reproducer has to test. `step` indexes the script.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Witness {
    /// `glGetError` after the step must give one of `allowed`, in which 0 is no error.
    Error { step: usize, allowed: Vec<u32>, got: u32, rule: Option<String> },
    /// `glGetIntegerv` of `name` must be the same before and after the step.
    State { step: usize, name: u32 },
    /// One channel of one texel at a [`crate::script::Step::Inspect`]. Bounds are finite.
    Texel {
        step: usize,
        slot: Slot,
        route: Route,
        aspect: Aspect,
        level: u32,
        at: Extent,
        channel: usize,
        low: f64,
        high: f64,
        got: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// From the driver's debug log.
    pub messages: Vec<String>,
    pub picture: Option<Picture>,
}

/// The texels around the first wrong one, as RGBA for the eye.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub caption: String,
    pub width: u32,
    pub height: u32,
    pub expected: Vec<[u8; 4]>,
    pub actual: Vec<[u8; 4]>,
    pub wrong: Vec<bool>,
    /// The x, y, width and height of the upload within the picture.
    pub region: Option<[u32; 4]>,
}

impl Failure {
    pub(super) fn new(symptom: Symptom, detail: String, witness: Option<Witness>) -> Self {
        Self { symptom, detail, witness, evidence: None }
    }
}

impl From<Failure> for Verdict {
    fn from(failure: Failure) -> Self {
        Self::Fail(Box::new(failure))
    }
}

impl Verdict {
    /// For the errors that any call may raise, and that say nothing of the upload.
    pub(super) fn of_trouble(code: u32) -> Option<Self> {
        match code {
            glow::OUT_OF_MEMORY => Some(Self::OutOfMemory),
            glow::CONTEXT_LOST => Some(Self::Lost("the driver raised GL_CONTEXT_LOST".into())),
            _ => None,
        }
    }
}
