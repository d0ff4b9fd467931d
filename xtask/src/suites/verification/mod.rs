//! Checks the bindings against things that the generator did not produce. See docs/verification.md.

mod calls;
mod drivers;
mod expected;
mod gcc;
mod history;
mod java;
mod planted;
mod platforms;
mod real_driver;
mod report;
mod rust;
mod transcript;

use anyhow::{Result, anyhow};

use super::{Outcome, Suite};
use crate::cuda;
use drivers::Driver;
use report::Report;

pub const SUITES: &[Suite] = &[
    Suite { name: "verify-releases", run: history::run },
    Suite { name: "verify-rust", run: || against_headers(rust::program()?) },
    Suite { name: "verify-rust-old-driver", run: || against_old_driver(rust::program()?) },
    Suite { name: "verify-java", run: || against_headers(java::program()?) },
    Suite { name: "verify-java-old-driver", run: || against_old_driver(java::program()?) },
    Suite { name: "verify-real-driver", run: real_driver::run },
    Suite { name: "verify-platforms", run: platforms::run },
    Suite { name: "verify-planted-rust", run: planted::in_rust },
    Suite { name: "verify-planted-java", run: planted::in_java },
];

/// A file that does not exist, for `CUBIND_LIBCUDA`.
const NO_DRIVER: &str = "/no/driver/here";

/// A program that uses one language's bindings as a user would, and prints what it finds.
trait Probe {
    /// Compares constants and layouts with gcc's.
    fn check_declarations(&self, report: &mut Report) -> Result<()>;

    /// Calls every function, by every name and in both stream modes.
    fn check_calls(&self, driver: &Driver, report: &mut Report) -> Result<()>;

    /// A line `code name` for each result that the bindings can name without a driver.
    fn error_names(&self) -> Result<String>;

    fn check_all(&self) -> Result<Report> {
        let mut report = Report::default();
        self.check_declarations(&mut report)?;
        self.check_calls(drivers::complete()?, &mut report)?;
        Ok(report)
    }
}

fn against_headers(probe: &dyn Probe) -> Result<Outcome> {
    probe.check_all()?.conclude()
}

fn against_old_driver(probe: &dyn Probe) -> Result<Outcome> {
    if cuda::stub().is_none() {
        return Ok(Outcome::Skipped(drivers::NO_STUB.into()));
    }
    let mut report = Report::default();
    probe.check_calls(drivers::old()?, &mut report)?;
    report.conclude()
}

/// Lends something that is made once for all suites, or repeats why it could not be made.
fn shared<T>(made: &'static Result<T>) -> Result<&'static T> {
    made.as_ref().map_err(|error| anyhow!("{error:#}"))
}
