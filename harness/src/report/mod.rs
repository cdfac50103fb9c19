//! Everything that people and CI systems read.

pub mod changes;
pub mod commands;
pub mod deqp;
pub mod devices;
pub mod history;
pub mod junit;
pub mod pages;
pub mod plots;
pub mod png;
pub mod progress;
pub mod repro;
pub mod terminal;
pub mod timings;
pub mod units;
