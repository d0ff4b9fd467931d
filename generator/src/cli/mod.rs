//! The `cubind` command.

use std::path::Path;
use std::process::ExitCode;

/// Runs a command, given without the program's name, on the manifest and output in `root`.
pub fn run_in_repository(_root: &Path, _arguments: Vec<String>) -> ExitCode {
    ExitCode::from(2)
}
