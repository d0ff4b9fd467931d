//! `cargo xtask lint`: rustfmt and clippy on every Rust package. Java and C have no step here,
//! because every compilation of them already treats warnings as errors.

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::repo;

pub fn run() -> Result<()> {
    let sh = repo::shell()?;
    let hand_written = tracked(&sh, &["*.rs", ":!generated"])?;
    cmd!(sh, "rustfmt --check --edition 2024 {hand_written...}")
        .quiet()
        .run()
        .context("rustfmt")?;
    cmd!(sh, "cargo clippy --quiet --workspace --all-targets -- -D warnings").run()?;

    for manifest in
        tracked(&sh, &["tests/*Cargo.toml", "examples/*Cargo.toml", "benches/*Cargo.toml"])?
    {
        repo::cargo(&sh, "clippy", manifest)
            .args(["--all-targets", "--all-features", "--", "-D", "warnings"])
            .run()?;
    }
    Ok(repo::cargo(&sh, "clippy", "generated/rust/Cargo.toml")
        .args(["--all-features", "--", "-D", "warnings"])
        .run()?)
}

fn tracked(sh: &Shell, patterns: &[&str]) -> Result<Vec<String>> {
    let files =
        cmd!(sh, "git ls-files -z --cached --others --exclude-standard -- {patterns...}").read()?;
    Ok(files.split_terminator('\0').filter(|file| sh.path_exists(file)).map(String::from).collect())
}
