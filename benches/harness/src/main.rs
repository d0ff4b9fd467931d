//! `harness [--list] [--rounds N] [PREFIX]...` measures the rows whose names start so.
//!
//! It starts in a folder that `cargo xtask bench` or `cargo xtask gpu-pack` has filled. It is a
//! program of its own so that it can travel to a host with no toolchain.

mod process;
mod report;
mod row;
mod rows;
mod samples;

use std::process::ExitCode;

use row::Row;
use samples::Samples;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run() -> Result<()> {
    let (mut only_list, mut rounds, mut prefixes) = (false, None, Vec::new());
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--list" => only_list = true,
            "--rounds" => {
                rounds = Some(arguments.next().ok_or("--rounds needs a number")?.parse()?)
            }
            _ => prefixes.push(argument),
        }
    }
    for row in select(&prefixes)? {
        if only_list {
            println!("{}", row.name);
            continue;
        }
        let rounds = rounds.unwrap_or(row.rounds);
        println!("\n## {}: {} ({rounds} rounds)\n", row.name, row.title);
        if row.name.starts_with("gpu/") && process::run("nvidia-smi --list-gpus").is_err() {
            println!(
                "Skipped: nvidia-smi finds no GPU. `cargo xtask gpu-pack bench` packs this row."
            );
        } else {
            report::print(&row, &measure(&row, rounds)?)?;
        }
    }
    Ok(())
}

fn select(prefixes: &[String]) -> Result<Vec<Row>> {
    let mut rows = rows::all();
    if let Some(unknown) = prefixes.iter().find(|p| !rows.iter().any(|r| r.name.starts_with(*p))) {
        let names: Vec<_> = rows.iter().map(|row| row.name).collect();
        return Err(format!("no row starts with `{unknown}`; they are {}", names.join(", ")).into());
    }
    rows.retain(|row| prefixes.is_empty() || prefixes.iter().any(|p| row.name.starts_with(p)));
    Ok(rows)
}

/// Each round runs every contender once, and starts with another, so that drift hits all alike.
fn measure(row: &Row, rounds: usize) -> Result<Samples> {
    let mut samples = Samples::default();
    for round in 0..rounds {
        for contender in row.contenders.iter().cycle().skip(round).take(row.contenders.len()) {
            if let Some(reset) = row.reset {
                process::run(reset)?;
            }
            for (label, value) in process::run(&contender.command)? {
                let (name, metric) = label.split_once(": ").unwrap_or((contender.name, &label));
                samples.add(name, metric, value);
            }
        }
    }
    Ok(samples)
}
