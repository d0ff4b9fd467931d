//! `cargo xtask gpu-pack`: a folder whose `run` script tests the bindings on a Linux host that has
//! a GPU and no toolchain.

pub mod examples;
mod java_runtime;
mod pack;
pub mod scenarios;

use std::path::PathBuf;

use anyhow::{Result, ensure};
pub use pack::Pack;

type Packer = fn(&mut Pack) -> Result<()>;

/// Each adds the files and programs of one part.
const PACKERS: &[(&str, Packer)] = &[
    ("rust", scenarios::pack_rust),
    ("java", scenarios::pack_java),
    ("examples", examples::pack),
    ("device-objects", crate::suites::device_objects::pack),
    ("mirror", crate::suites::mirror::pack),
    ("bench", super::bench::pack),
];

const SIZE_LIMIT: u64 = 50 << 20;

#[derive(clap::Args)]
pub struct Options {
    /// Packs only these parts
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(PACKERS.iter().map(|p| p.0)))]
    parts: Vec<String>,
}

pub fn run(options: &Options) -> Result<()> {
    build(&options.parts).map(drop)
}

/// Packs the named parts, or else all, and returns the folder.
pub fn build(parts: &[String]) -> Result<PathBuf> {
    let mut pack = Pack::create("gpu-pack")?;
    for (name, packer) in PACKERS {
        if parts.is_empty() || parts.iter().any(|part| part == name) {
            packer(&mut pack)?;
        }
    }
    if pack.has_java() {
        pack.file(java_runtime::archive()?, "java.tar.xz")?;
    }
    let size = pack.finish()?;
    let mebibytes = size as f64 / f64::from(1 << 20);
    ensure!(size < SIZE_LIMIT, "the pack has {mebibytes:.1} MiB, and must stay under 50");
    println!(
        "Packed {} programs, {mebibytes:.1} MiB, in {}. Copy it to a GPU host and start `run`.",
        pack.programs().len(),
        pack.dir().display()
    );
    Ok(pack.dir().to_owned())
}
