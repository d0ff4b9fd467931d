//! Runs one command, and gathers its figures.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;

use crate::Result;

pub const WALL: &str = "wall s";
pub const CPU: &str = "CPU s";
/// Of the largest single process.
pub const MEMORY: &str = "peak MiB";

/// What the shell command cost, and each line `metric = number` that it printed.
pub fn run(command: &str) -> Result<Vec<(String, f64)>> {
    let start = Instant::now();
    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!("exec 2>&1; {command}")]).stdout(Stdio::piped());
    let mut child = shell.spawn()?;
    let mut output = String::new();
    child.stdout.take().ok_or("no pipe")?.read_to_string(&mut output)?;
    let (status, usage) = wait(child.id())?;
    let wall = start.elapsed().as_secs_f64();
    if !status.success() {
        return Err(format!("`{command}` ended with {status}:\n{output}").into());
    }

    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let cost = [
        (WALL, wall),
        (CPU, seconds(usage.ru_utime) + seconds(usage.ru_stime)),
        (MEMORY, usage.ru_maxrss as f64 / 1024.0),
    ];
    let printed = output.lines().filter_map(|line| {
        let (metric, value) = line.split_once(" = ")?;
        Some((metric, value.parse().ok()?))
    });
    Ok(printed.chain(cost).map(|(metric, value)| (metric.to_owned(), value)).collect())
}

/// Unlike `Child::wait`, this tells what the child and its descendants used.
fn wait(child: u32) -> Result<(ExitStatus, libc::rusage)> {
    // SAFETY: `rusage` holds only integers, so all zeros is a value of it.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed() });
    // SAFETY: both pointers are to live locals.
    if unsafe { libc::wait4(child.try_into()?, &mut status, 0, &mut usage) } < 0 {
        return Err(std::io::Error::last_os_error().into());
    }
    Ok((ExitStatus::from_raw(status), usage))
}
