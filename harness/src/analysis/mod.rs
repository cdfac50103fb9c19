//! Baselines, causes, statistics and history. Pure.

pub mod baseline;
pub mod causes;
pub mod change;
pub mod comparison;
pub mod digest;
pub mod gate;
pub mod history;
pub mod paired;
pub mod ranking;
pub mod reference;
pub mod shrink;
#[cfg(test)]
pub mod simulated;
pub mod stats;
pub mod survey;
pub mod totals;
pub mod trend;
