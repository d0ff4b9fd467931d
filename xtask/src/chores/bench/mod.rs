//! `cargo xtask bench`: builds what the chosen rows need, and starts `benches/harness` on it.

mod generator;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::gpu_pack::Pack;
use crate::repo;

#[derive(clap::Args)]
pub struct Options {
    /// Measures only the rows whose names start like one of these
    rows: Vec<String>,
    /// How often to run each contender, in place of each row's own number
    #[arg(long)]
    rounds: Option<std::num::NonZeroUsize>,
    /// Lists the rows and measures none
    #[arg(long)]
    list: bool,
}

/// Fills the folder, and sets in the shell the variables that the rows read.
type Builder = fn(&Pack, &Shell) -> Result<()>;

/// By the start of the names of the rows that they serve.
const BUILDERS: &[(&[&str], Builder)] = &[(&["generator/"], generator::build)];

/// The harness's status if it left out the rows that need a GPU.
const NO_GPU: i32 = 77;

pub fn run(options: &Options) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the benchmarks need Linux");
    let folder = Pack::create("bench")?;
    folder.cargo("benches/harness/Cargo.toml")?;
    let (sh, harness, rows) = (repo::shell()?, folder.dir().join("bin/harness"), &options.rows);
    let names = cmd!(sh, "{harness} --list {rows...}").read()?;
    if options.list {
        println!("{names}");
        return Ok(());
    }
    for (prefixes, build) in BUILDERS {
        if names.lines().any(|name| prefixes.iter().any(|prefix| name.starts_with(prefix))) {
            build(&folder, &sh)?;
        }
    }

    sh.change_dir(folder.dir());
    let rounds = options.rounds.into_iter().flat_map(|n| ["--rounds".to_owned(), n.to_string()]);
    let status =
        std::process::Command::from(cmd!(sh, "{harness} {rounds...} {rows...}")).status()?;
    ensure!(matches!(status.code(), Some(0 | NO_GPU)), "a benchmark could not run");
    Ok(())
}
