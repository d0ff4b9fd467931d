//! Checks the bindings against things that the generator did not produce. See docs/verification.md.

mod expected;
mod gcc;
mod history;
mod report;

use super::Suite;

pub const SUITES: &[Suite] = &[Suite { name: "verify-releases", run: history::run }];
