//! `cargo xtask lint`: rustfmt and clippy on every Rust package. Java and C have no step here,
//! because every compilation of them already treats warnings as errors.

use anyhow::Result;
use xshell::cmd;

use crate::repo;

pub fn run() -> Result<()> {
    let sh = repo::shell()?;
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo clippy --quiet --workspace --all-targets -- -D warnings").run()?;

    let consumers =
        cmd!(sh, "git ls-files tests/*Cargo.toml examples/*Cargo.toml benches/*Cargo.toml");
    for manifest in consumers.read()?.lines() {
        cmd!(sh, "cargo fmt --check --manifest-path {manifest}").run()?;
        repo::cargo(&sh, "clippy", manifest)
            .args(["--all-targets", "--all-features", "--", "-D", "warnings"])
            .run()?;
    }
    Ok(repo::cargo(&sh, "clippy", "generated/rust/Cargo.toml")
        .args(["--all-features", "--", "-D", "warnings"])
        .run()?)
}
