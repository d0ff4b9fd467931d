//! The benchmarks compile, and their harness judges rightly. Nothing is timed.

use anyhow::Result;

use super::{Outcome, Suite};
use crate::chores::bench;
use crate::repo;

pub const SUITES: &[Suite] = &[Suite { name: "benches", run }];

fn run() -> Result<Outcome> {
    repo::cargo(&repo::shell()?, "test", bench::HARNESS).run()?;
    bench::compile_c(&repo::scratch("benches-c")?)?;
    bench::lint_java()?;
    Ok(Outcome::Passed)
}
