//! End-to-end tests: the real program on the real driver, with faults planted by `harness/faulty`.

mod baselines;
mod bisect;
mod checks;
mod detection;
mod fleet;
mod gate;
mod inputs;
mod reports;
mod repro;
mod resume;
mod shards;
mod stored;
mod support;
mod survival;
mod textures;
mod timing;
