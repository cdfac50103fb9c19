//! Checks and times OpenGL texture uploads on real drivers.
//!
//! Most of the work is the `texgauge` program's. The library does three things for other programs:
//!
//! | To | Use |
//! |---|---|
//! | List and select cases | [`matrix::Matrix`] |
//! | Time them as criterion benchmarks | [`bench::register`], on the driver that a [`Choice`] names |
//! | Read or write a run folder | [`record::Run`], [`record::Writer`] |

pub mod bench;
pub mod matrix;
pub mod record;

mod ahead;
mod analysis;
mod check;
mod cli;
mod driver;
mod names;
mod random;
mod report;
mod runner;
mod script;
mod spec;
mod texture;
mod toml_file;
mod words;

pub use check::Evidence;
pub use cli::main;
pub use driver::{Choice, Error as DriverError, environment};
pub use spec::{Api, Caps, Format};

/// What the end-to-end tests call directly. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::analysis::baseline::Baseline;
    pub use crate::analysis::digest::Digest;
    pub use crate::random::{Rng, hash};
    pub use crate::report::junit::render as render_junit;
    pub use crate::report::pages::write_pages;
    pub use crate::report::repro::Bug;
    pub use crate::runner::Outcome;
    pub use crate::runner::drivers::Drivers;
    pub use crate::script::build as build_script;
}
