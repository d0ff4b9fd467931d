//! `cargo xtask test`: runs the suites, and accounts for each one that fails or is skipped.

pub mod device_objects;
mod docs;
mod generator;
mod gpu;
mod install;
mod java;
mod java_structs;
pub mod mirror;
mod replay;
mod rust;
mod verification;

use std::time::Instant;

use anyhow::{Result, bail, ensure};

#[derive(clap::Args)]
pub struct Options {
    /// Runs only the suites whose names start like one of these
    filters: Vec<String>,
    /// Lists the suites and runs none
    #[arg(long)]
    list: bool,
}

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

const SUITES: &[&[Suite]] = &[
    generator::SUITES,
    rust::SUITES,
    java::SUITES,
    java_structs::SUITES,
    device_objects::SUITES,
    verification::SUITES,
    mirror::SUITES,
    docs::SUITES,
    replay::SUITES,
    install::SUITES,
    gpu::SUITES,
];

pub fn run(options: &Options) -> Result<()> {
    let wanted = |suite: &&Suite| {
        options.filters.is_empty() || options.filters.iter().any(|f| suite.name.starts_with(f))
    };
    let suites: Vec<_> = SUITES.iter().copied().flatten().filter(wanted).collect();
    ensure!(!suites.is_empty(), "no suite matches; `cargo xtask test --list` names them");
    if options.list {
        suites.iter().for_each(|suite| println!("{}", suite.name));
        return Ok(());
    }

    let in_ci = std::env::var_os("CI").is_some();
    let (mut passed, mut failed, mut skipped) = (0, 0, 0);
    let mut summary = Vec::new();
    for suite in suites {
        println!("== {}", suite.name);
        let start = Instant::now();
        let (count, verdict) = match (suite.run)() {
            Ok(Outcome::Passed) => (&mut passed, "ok".to_owned()),
            Ok(Outcome::Skipped(why)) if in_ci => {
                (&mut failed, format!("FAILED, CI may not skip it: {why}"))
            }
            Ok(Outcome::Skipped(why) | Outcome::NoGpu(why)) => {
                (&mut skipped, format!("skipped: {why}"))
            }
            Err(error) => (&mut failed, format!("FAILED: {error:#}")),
        };
        *count += 1;
        summary.push(format!("{:<28} {:>4} s  {verdict}", suite.name, start.elapsed().as_secs()));
    }
    println!("\n{}\n", summary.join("\n"));
    println!("suites: {passed} passed, {failed} failed, {skipped} skipped");
    if failed > 0 {
        bail!("{failed} of the suites failed");
    }
    Ok(())
}
