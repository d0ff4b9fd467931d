//! Writes rendered files or checks them, and reports on either.

use std::time::Duration;

use similar::TextDiff;

use super::terminal::{self, GREEN, RED, YELLOW, count, paint};
use super::{Context, Status};
use crate::error::Result;
use crate::sync::{self, LEDGER, State, Target, Transaction};

const FILES_WITH_A_DIFF: usize = 10;
const LINES_OF_A_DIFF: usize = 16;
const CHARACTERS_OF_A_LINE: usize = 160;

/// Writes each target, and says how many files changed.
pub fn write(transaction: Transaction, targets: &[Target<'_>]) -> Result<Status> {
    for (&target, mut differences) in targets.iter().zip(transaction.write(targets)?) {
        differences.retain(|difference| difference.path != LEDGER);
        let (removed, written): (Vec<_>, Vec<_>) =
            differences.iter().partition(|difference| difference.state == State::LeftOver);
        for left_over in &removed {
            terminal::note("Removed", target.folder.join(&left_over.path).display());
        }
        terminal::say(format!(
            "{}: {} written, {} unchanged, {} removed",
            name(target),
            count(written.len(), "file"),
            target.files.len() - written.len(),
            removed.len()
        ));
    }
    Ok(Status::Done)
}

/// Names each way in which the targets are out of date, and the command that mends them.
pub(super) fn check(targets: &[Target<'_>], context: &Context<'_>) -> Result<Status> {
    let mut stale = Vec::new();
    for &target in targets {
        let differences = sync::compare(target)?;
        if differences.is_empty() {
            let files = count(target.files.len(), "file");
            terminal::say(format!("{}: {files} up to date", name(target)));
        }
        stale.extend(differences.into_iter().map(|d| (target.folder.join(d.path), d.state)));
    }
    if stale.is_empty() {
        return Ok(Status::Done);
    }
    let mut diffs_left = FILES_WITH_A_DIFF;
    for (path, state) in &stale {
        let label = match state {
            State::Missing { .. } => "missing:",
            State::Changed { .. } => "changed:",
            State::LeftOver => "left-over:",
            State::Foreign => "in the way, and not written by cubind:",
        };
        terminal::say(format!("{} {}", paint(YELLOW.bold(), label), path.display()));
        if let State::Changed { found, wanted } = state
            && diffs_left > 0
        {
            diffs_left -= 1;
            terminal::say(short_diff(found, wanted));
        }
    }
    let is_blocked = stale.iter().any(|(_, state)| *state == State::Foreign);
    terminal::say(format!(
        "\n{} out of date. To mend that, {}run:\n    {}",
        count(stale.len(), "file"),
        if is_blocked { "move what is in the way and " } else { "" },
        context.command_without_check()
    ));
    Ok(Status::Differences)
}

/// Its folder, or its only file.
fn name(target: Target<'_>) -> String {
    match target.files.keys().next() {
        Some(only) if target.files.len() == 1 => target.folder.join(only).display().to_string(),
        _ => target.folder.display().to_string(),
    }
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
        words.filter(|word| word != "--check").fold(
            self.program.to_owned(),
            |command, word| match (word.chars().all(is_plain), cfg!(windows)) {
                (true, _) => format!("{command} {word}"),
                (false, true) => format!("{command} \"{word}\""),
                (false, false) => format!("{command} '{}'", word.replace('\'', r"'\''")),
            },
        )
    }
}
