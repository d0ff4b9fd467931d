//! `cargo xtask jar`.

use anyhow::Result;

use crate::jvm::{self, Platforms};
use crate::repo;

#[derive(clap::Args)]
pub struct Options {
    /// Cross-builds the native library for Linux x86-64, Linux Arm and Windows x64; needs zig
    /// (`pip install ziglang`)
    #[arg(long)]
    all_platforms: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let platforms = if options.all_platforms { Platforms::All } else { Platforms::Host };
    let bindings = jvm::bindings_from("bindings", &repo::root().join("generated"), platforms)?;

    let sh = repo::shell()?;
    sh.remove_path("target/jar")?;
    let folder = sh.create_dir("target/jar")?;
    for jar in &bindings.class_path {
        sh.copy_file(jar, &folder)?;
        println!("target/jar/{}", jar.file_name().unwrap_or_default().display());
    }
    Ok(())
}
