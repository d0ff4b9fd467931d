//! Prints results on standard output and the rest on standard error. Colour and the status line
//! appear only on a terminal, and a reader that has gone away is no failure.

use std::fmt::Display;
use std::io::{IsTerminal, Write};

use anstyle::{AnsiColor, Style};

use crate::error::Error;

pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

const ERASE_LINE: &str = "\r\x1b[2K";

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Prints a line of the command's result.
pub fn say(text: impl Display) {
    status("");
    let _ = writeln!(anstream::stdout().lock(), "{text}");
}

/// Prints a line that is no part of the result, such as `Downloading x`.
pub fn note(verb: &str, text: impl Display) {
    aside(GREEN, verb, text);
}

pub fn warning(text: impl Display) {
    aside(YELLOW, "warning:", text);
}

pub fn error(error: &Error) {
    for problem in &error.problems {
        aside(RED, "error:", problem);
    }
}

/// Shows what is going on, until anything else is printed.
pub fn status(text: &str) {
    let mut stderr = std::io::stderr();
    let understands_escapes = std::env::var_os("TERM").map_or(cfg!(windows), |term| term != "dumb");
    if stderr.is_terminal() && understands_escapes {
        let _ = write!(stderr, "{ERASE_LINE}{text}");
    }
}

fn aside(style: Style, label: &str, text: impl Display) {
    let mut stderr = anstream::stderr().lock();
    status("");
    let _ = writeln!(stderr, "{} {text}", paint(style.bold(), label));
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
