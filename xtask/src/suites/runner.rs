//! `cargo xtask test`: runs the suites, and accounts for each one that fails or is skipped.

use std::fs::{self, File};
use std::num::NonZero;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::{GROUPS, Outcome, Suite};
use crate::{jvm, repo};

/// Most suites keep one core busy and a JVM or two in memory.
const MOST_AT_ONCE: usize = 4;

#[derive(clap::Args)]
pub struct Options {
    /// Runs only the suites whose names start like one of these
    filters: Vec<String>,
    /// Lists the suites and runs none
    #[arg(long)]
    list: bool,
    /// Runs this group alone, and leaves the verdicts in a file for the process that asked
    #[arg(long, hide = true)]
    group: Option<usize>,
}

impl Options {
    fn suites(&self, group: usize) -> Vec<&'static Suite> {
        let is_wanted = |suite: &&Suite| {
            self.filters.is_empty()
                || self.filters.iter().any(|start| suite.name.starts_with(start))
        };
        GROUPS.get(group).copied().unwrap_or_default().iter().filter(is_wanted).collect()
    }
}

/// `ok`, `skipped` or `FAILED`, and the suite's line of the summary.
type Verdict = (String, String);

pub fn run(options: &Options) -> Result<()> {
    let logs = repo::scratch("test-logs")?;
    if let Some(group) = options.group {
        let verdicts = run_here(&options.suites(group));
        return Ok(fs::write(
            logs.join(format!("{group}.json")),
            serde_json::to_string(&verdicts)?,
        )?);
    }
    let groups: Vec<_> =
        (0..GROUPS.len()).filter(|&group| !options.suites(group).is_empty()).collect();
    ensure!(!groups.is_empty(), "no suite matches; `cargo xtask test --list` names them");
    if options.list {
        groups
            .iter()
            .flat_map(|&group| options.suites(group))
            .for_each(|suite| println!("{}", suite.name));
        return Ok(());
    }

    jvm::skipped::reset()?;
    let mut verdicts = if let [only] = groups[..] {
        run_here(&options.suites(only))
    } else {
        let program = std::env::current_exe()?;
        let lanes = std::thread::available_parallelism().map_or(1, NonZero::get).min(MOST_AT_ONCE);
        let outcomes = cubind::parallel::map(&groups, lanes, |&group| {
            run_apart(&program, options, group, &logs)
        });
        outcomes.into_iter().collect::<Result<Vec<_>>>()?.concat()
    };
    for (test, why) in jvm::skipped::tests()? {
        let outcome =
            if why.starts_with("needs a GPU") { Outcome::NoGpu } else { Outcome::Skipped };
        verdicts.push(verdict(&test, 0, Ok(outcome(why))));
    }

    println!();
    verdicts.iter().for_each(|(_, line)| println!("{line}"));
    let count = |kind: &str| verdicts.iter().filter(|(found, _)| found == kind).count();
    let failed = count("FAILED");
    println!("\nsuites: {} passed, {failed} failed, {} skipped", count("ok"), count("skipped"));
    ensure!(failed == 0, "{failed} of the suites failed");
    Ok(())
}

fn run_here(suites: &[&Suite]) -> Vec<Verdict> {
    let run = |suite: &&Suite| {
        println!("== {}", suite.name);
        let start = Instant::now();
        let outcome = (suite.run)();
        verdict(suite.name, start.elapsed().as_secs(), outcome)
    };
    suites.iter().map(run).collect()
}

fn verdict(name: &str, seconds: u64, outcome: Result<Outcome>) -> Verdict {
    let (kind, why) = match outcome {
        Ok(Outcome::Passed) => ("ok", String::new()),
        Ok(Outcome::Skipped(why)) if std::env::var_os("CI").is_some() => {
            ("FAILED", format!(": CI may not skip it: {why}"))
        }
        Ok(Outcome::Skipped(why) | Outcome::NoGpu(why)) => ("skipped", format!(": {why}")),
        Err(error) => ("FAILED", format!(": {error:#}")),
    };
    (kind.to_owned(), format!("{name:<30} {seconds:>4} s  {kind}{why}"))
}

/// Runs a group in a process of its own, so that its output can be shown in one piece.
fn run_apart(program: &Path, options: &Options, group: usize, logs: &Path) -> Result<Vec<Verdict>> {
    let names: Vec<_> = options.suites(group).iter().map(|suite| suite.name).collect();
    println!("starting {}", names.join(", "));
    let log = logs.join(format!("{group}.log"));
    let output = File::create(&log)?;
    let mut command = Command::new(program);
    command.args(["test", "--group", &group.to_string()]).args(&options.filters);
    let status = command.stdout(output.try_clone()?).stderr(output).status()?;

    print!("{}", String::from_utf8_lossy(&fs::read(&log)?));
    ensure!(status.success(), "the run of {} ended with {status}", names.join(", "));
    serde_json::from_slice(&fs::read(log.with_extension("json"))?)
        .context("cannot read the verdicts")
}
