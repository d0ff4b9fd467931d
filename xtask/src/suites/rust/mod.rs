//! The generated crate, as its users meet it.

mod builds;
mod programs;

use super::Suite;

pub const SUITES: &[Suite] = &[
    Suite { name: "rust-bindings", run: programs::bindings },
    Suite { name: "rust-stub", run: programs::stub },
    Suite { name: "rust-nvrtc", run: programs::nvrtc },
    Suite { name: "rust-programs", run: programs::without_gpu },
    Suite { name: "rust-features", run: builds::features },
    Suite { name: "rust-docs", run: builds::docs },
    Suite { name: "rust-platforms", run: builds::platforms },
];

const CRATE: &str = "generated/rust/Cargo.toml";

/// Aborts on a panic, and has a dependency that wants another major and stream mode.
const USER_PROGRAM: &str = "tests/rust/user/Cargo.toml";
