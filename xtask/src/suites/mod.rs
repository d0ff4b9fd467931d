//! The suites that `cargo xtask test` runs.

mod benches;
pub mod device_objects;
mod docs;
mod generator;
mod gpu;
pub mod install;
mod java;
mod java_structs;
pub mod mirror;
mod release;
mod replay;
mod runner;
mod rust;
mod samples;
mod search;
mod verification;

use anyhow::Result;
pub use runner::{Options, run};

pub struct Suite {
    pub name: &'static str,
    pub run: fn() -> Result<Outcome>,
}

pub enum Outcome {
    Passed,
    /// This machine lacks a tool or library, which the text names. In CI that is a failure.
    Skipped(String),
    /// The one reason to skip that CI accepts.
    NoGpu(String),
}

/// Groups run side by side, so no two may write to one place without a lock.
const GROUPS: &[&[Suite]] = &[
    generator::SUITES,
    rust::SUITES,
    java::SUITES,
    search::SUITES,
    java_structs::SUITES,
    device_objects::SUITES,
    verification::SUITES,
    mirror::SUITES,
    docs::SUITES,
    release::SUITES,
    replay::SUITES,
    install::SUITES,
    benches::SUITES,
    gpu::SUITES,
];
