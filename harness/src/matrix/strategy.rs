//! The ways in which a timed upload's bytes reach the driver, one row each. Checks ignore them.

use super::{Case, Source};
use crate::names::named;

/// A ring lets the application fill one slot while the GPU reads two.
const RING: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Client,
    /// Client memory, in a second context on a thread of its own.
    Shared,
    /// An unpack buffer with room for this many frames.
    Buffer(Fill, usize),
}

/// How a buffer gets its bytes. `driver/feed.rs` makes the calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    /// `glBufferData` without data, then a map.
    Orphan,
    /// `glBufferSubData`.
    SubData,
    /// A map that does not wait, guarded by fences.
    Unsynchronised,
    /// A coherent map that stays open, guarded by fences.
    Persistent,
}

named! {
    pub enum Strategy: Route {
        /// Unless the case's `source` is a buffer, which is then refilled for each upload.
        Direct = "direct" => Route::Client,
        Orphan = "orphan" => Route::Buffer(Fill::Orphan, 1),
        Ring = "ring" => Route::Buffer(Fill::SubData, RING),
        Unsync = "unsync" => Route::Buffer(Fill::Unsynchronised, RING),
        Persistent = "persistent" => Route::Buffer(Fill::Persistent, RING),
        Shared = "shared" => Route::Shared,
    }
}

impl Case {
    pub fn route(&self) -> Route {
        match self.source {
            Source::PboPersistent => Route::Buffer(Fill::Persistent, 1),
            source if source.is_buffer() => Route::Buffer(Fill::SubData, 1),
            _ => *self.strategy,
        }
    }
}
