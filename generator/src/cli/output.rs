//! Writes rendered files or checks them, and reports on either.

use std::path::Path;
use std::time::Duration;

use similar::TextDiff;

use super::terminal::{self, GREEN, RED, YELLOW, count, paint};
use super::{Context, Status};
use crate::error::Result;
use crate::render::Files;
use crate::sync::{self, Difference, LEDGER, Ownership, State};

const FILES_WITH_A_DIFF: usize = 10;
const LINES_OF_A_DIFF: usize = 16;
const CHARACTERS_OF_A_LINE: usize = 160;

/// Writes `files` into `folder`, and says how many changed.
pub fn write(files: &Files, folder: &Path, ownership: Ownership<'_>) -> Result<Status> {
    let mut differences = sync::write(files, folder, ownership)?;
    differences.retain(|difference| difference.path != LEDGER);
    let (removed, written): (Vec<_>, Vec<_>) =
        differences.iter().partition(|difference| difference.state == State::LeftOver);
    for left_over in &removed {
        terminal::note("Removed", folder.join(&left_over.path).display());
    }
    terminal::say(format!(
        "{}: {} written, {} unchanged, {} removed",
        folder.display(),
        count(written.len(), "file"),
        files.len() - written.len(),
        removed.len()
    ));
    Ok(Status::Done)
}

/// Names each way in which `folder` differs from `files`, and the command that mends it.
pub(super) fn check(
    files: &Files,
    folder: &Path,
    ownership: Ownership<'_>,
    context: &Context<'_>,
) -> Result<Status> {
    let differences = sync::compare(files, folder, ownership)?;
    if differences.is_empty() {
        terminal::say(format!("{}: {} up to date", folder.display(), count(files.len(), "file")));
        return Ok(Status::Done);
    }
    let mut diffs_left = FILES_WITH_A_DIFF;
    for Difference { path, state } in &differences {
        let label = match state {
            State::Missing { .. } => "missing:",
            State::Changed { .. } => "changed:",
            State::LeftOver => "left over:",
            State::Foreign => "in the way, and not written by cubind:",
        };
        terminal::say(format!("{} {}", paint(YELLOW.bold(), label), folder.join(path).display()));
        if let State::Changed { found, wanted } = state
            && diffs_left > 0
        {
            diffs_left -= 1;
            terminal::say(short_diff(found, wanted));
        }
    }
    let is_blocked = differences.iter().any(|difference| difference.state == State::Foreign);
    terminal::say(format!(
        "\n{} out of date. To mend that, {}run:\n    {}",
        count(differences.len(), "file"),
        if is_blocked { "move what is in the way and " } else { "" },
        context.command_without_check()
    ));
    Ok(Status::Differences)
}

/// The start of the change that writing would make.
fn short_diff(found: &str, wanted: &str) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_millis(200)).diff_lines(found, wanted);
    let text = diff.unified_diff().context_radius(1).to_string();
    let show = |line: &str| {
        let printable = line.chars().map(|c| if c.is_control() { ' ' } else { c });
        let line: String = printable.take(CHARACTERS_OF_A_LINE).collect();
        match line.chars().next() {
            Some('-') => format!("    {}", paint(RED, line)),
            Some('+') => format!("    {}", paint(GREEN, line)),
            _ => format!("    {line}"),
        }
    };
    let mut lines: Vec<_> = text.lines().take(LINES_OF_A_DIFF).map(show).collect();
    let hidden = text.lines().count() - lines.len();
    if hidden > 0 {
        lines.push(format!("    ... and {}", count(hidden, "more line")));
    }
    lines.join("\n")
}

impl Context<'_> {
    /// The running command without `--check`, quoted for a shell.
    fn command_without_check(&self) -> String {
        let is_plain = |c: char| c.is_alphanumeric() || "-_=+./:,@".contains(c);
        let words = self.arguments.iter().map(|argument| argument.to_string_lossy());
        words.filter(|word| word != "--check").fold(self.program.to_owned(), |command, word| {
            match (word.chars().all(is_plain), cfg!(windows)) {
                (true, _) => format!("{command} {word}"),
                (false, true) => format!("{command} \"{word}\""),
                (false, false) => format!("{command} '{}'", word.replace('\'', r"'\''")),
            }
        })
    }
}
