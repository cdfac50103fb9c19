//! A case as a list of GL steps, in plain data.
//!
//! The model reads a script to predict errors and texels, the executor to call the driver, the timer to repeat its
//! marked part and the printer to write C. A script ends with all state as it found it.

mod abridge;
mod around;
mod build;
pub mod data;
mod file;
mod history;
mod mistakes;
mod needs;
pub mod probe;
mod setup;
#[cfg(test)]
mod tests;

use std::{ops::Range, sync::Arc};

pub use build::build;

use crate::spec::{Call, Format, Kind, Payload, Shape, Token};

/// The most that any GL asks a buffer offset to be aligned to.
pub const ALIGNED_OFFSET: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub steps: Vec<Step>,
    /// The uploads that the case is about: all are [`Step::Upload`], under one pixel-store state.
    pub marked: Range<usize>,
}

/// What the driver lacks for a case.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Skip(pub String);

/// A variable that holds a texture's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Slot {
    Main,
    /// A texture that the upload must leave alone.
    Other,
    /// A name that is no texture.
    Spare,
}

impl Slot {
    pub const COUNT: usize = 3;
}

/// How a call finds its texture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Address {
    Bound(Token),
    Named(Slot),
    /// A name that was never generated.
    Number(u32),
}

impl Address {
    pub fn is_named(self) -> bool {
        !matches!(self, Self::Bound(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapping {
    None,
    /// Filled through a coherent map that stays open.
    Persistent,
    /// Left mapped, which is an error.
    Open,
}

/// Where an upload's data lies. It is exactly as long as the call may read, and is overwritten right after the call.
#[derive(Clone, Debug)]
pub enum Memory {
    Null,
    Client {
        bytes: Arc<[u8]>,
        odd: bool,
    },
    /// Bound only for this call. The case's unmapped uploads share one buffer, which each gives new storage.
    Buffer {
        bytes: Arc<[u8]>,
        offset: usize,
        mapping: Mapping,
        usage: Token,
    },
}

#[derive(Clone, Debug)]
pub struct Upload {
    pub to: Address,
    pub call: Call,
    pub memory: Memory,
}

/// `glTex(ture)Storage{1,2,3}D`.
#[derive(Clone, Copy, Debug)]
pub struct Allocation {
    pub to: Address,
    pub dimensions: usize,
    pub format: Format,
    pub levels: i32,
    pub size: [i32; 3],
}

/// One image of a texture, on the framebuffer.
#[derive(Clone, Copy, Debug)]
pub struct Attachment {
    pub slot: Slot,
    pub kind: Kind,
    pub point: Token,
    pub level: u32,
    pub slice: u32,
}

/// State that an upload must ignore.
#[derive(Clone, Copy, Debug)]
pub enum Render {
    Enable(Token),
    Disable(Token),
    /// A scissor box of the first pixel.
    Scissor,
    /// `glBlendFunc(GL_ZERO, GL_ONE)`.
    KeepDestination,
    /// The colour, depth and stencil write masks, all on or all off.
    Masks(bool),
    /// Depth and stencil functions of `GL_NEVER`, and culling of both faces.
    FailTests,
    Pack(Token, i32),
    /// Binds some buffer for packing, or none.
    PackBuffer(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Main,
    Shared,
}

/// Exact in every format.
pub const CLEAR_COLOUR: [u8; 4] = [0, 1, 0, 1];

#[derive(Clone, Debug)]
pub enum Step {
    /// `glGenTextures`.
    Generate(Slot),
    /// `glCreateTextures`.
    Create(Slot, Kind),
    Delete(Slot),
    ActiveUnit(u32),
    Bind(Kind, Option<Slot>),
    /// `glTexParameteri` on the bound texture.
    Parameter(Kind, Token, Argument),
    Storage(Allocation),
    PixelStore(Token, i32),
    Upload(Upload),
    Render(Render),
    /// Binds a framebuffer with this one attachment.
    Attach(Attachment),
    /// Clears the attachment, which has this format, to [`CLEAR_COLOUR`]. An incomplete framebuffer refuses.
    Clear(Format),
    Detach(Token),
    GenerateMipmap(Kind),
    Finish,
    /// Raises `INVALID_ENUM`, which is read only after the next step.
    RaiseError,
    /// `glFinish`, then the other context becomes current.
    Switch(Side),
    /// Samples every texel of the texture, which is bound on unit 0. The last look at it also reads it back.
    Inspect {
        slot: Slot,
        shape: Shape,
        last: bool,
    },
}

/// An integer argument of a GL call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    Number(i32),
    Token(Token),
    Texture(Slot),
}

impl From<Address> for Argument {
    fn from(address: Address) -> Self {
        match address {
            Address::Bound(target) => Self::Token(target),
            Address::Named(slot) => Self::Texture(slot),
            Address::Number(name) => Self::Number(name as i32),
        }
    }
}

fn numbers(values: [i32; 3], dimensions: usize) -> impl Iterator<Item = Argument> {
    values.into_iter().take(dimensions).map(Argument::Number)
}

impl Upload {
    pub fn function(&self) -> String {
        self.call.function(self.to.is_named())
    }

    /// All but the pointer, which comes last.
    pub fn arguments(&self) -> Vec<Argument> {
        let Call { dimensions, level, offset, size, defines, payload } = self.call;
        let mut arguments = Vec::with_capacity(10);
        arguments.extend([self.to.into(), Argument::Number(level)]);
        match defines {
            Some(definition) => arguments.push(Argument::Token(definition.format)),
            None => arguments.extend(numbers(offset, dimensions)),
        }
        arguments.extend(numbers(size, dimensions));
        arguments.extend(defines.map(|definition| Argument::Number(definition.border)));
        match payload {
            Payload::Pixels { layout, ty } => arguments.extend([layout, ty].map(Argument::Token)),
            Payload::Blocks { image_size, .. } if defines.is_some() => arguments.push(Argument::Number(image_size)),
            Payload::Blocks { format, image_size } => {
                arguments.extend([Argument::Token(format), Argument::Number(image_size)])
            }
        }
        arguments
    }
}

impl Allocation {
    pub fn function(&self) -> String {
        format!("gl{}Storage{}D", if self.to.is_named() { "Texture" } else { "Tex" }, self.dimensions)
    }

    pub fn arguments(&self) -> Vec<Argument> {
        let head = [self.to.into(), Argument::Number(self.levels), Argument::Token(self.format.token)];
        head.into_iter().chain(numbers(self.size, self.dimensions)).collect()
    }
}
