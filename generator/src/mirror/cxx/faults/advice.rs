//! Words a complaint, with the flag that would mend it.

use super::super::text::{Complaint, looks_like_a_macro};
use super::statement::Suspect;
use crate::error::Problem;

pub fn looks_like_an_attribute(name: &str) -> bool {
    let lower = name.to_lowercase();
    looks_like_a_macro(name)
        && ["pack", "align", "attribute"].iter().any(|word| {
            lower.split('_').any(|part| {
                part.strip_prefix(word).is_some_and(|rest| {
                    matches!(rest, "ed" | "s" | "ment") || rest.chars().all(|c| c.is_ascii_digit())
                })
            })
        })
}

pub fn define(name: &str, is_called: bool) -> String {
    let flag = if is_called { format!("'{name}(...)=VALUE'") } else { format!("{name}=VALUE") };
    format!("if `{name}` is a macro, define it with -D {flag}")
}

fn where_to_find(file: &str) -> String {
    format!(
        "add the folder that holds {file} with -I DIR if it is yours, or with --library DIR if it is a library's, of which only the types that yours need are wanted"
    )
}

pub fn without(missing: &Complaint) -> Problem {
    let problem = problem(missing, None);
    Problem { message: format!("{}; what needs it is skipped", problem.message), ..problem }
}

pub fn for_directive(complaint: &Complaint) -> Problem {
    let problem = problem(complaint, None);
    let is_syntax = ["#include", "unterminated"].iter().any(|it| complaint.message.contains(it));
    let help = "if a macro decides this, define it with -D NAME=VALUE";
    if is_syntax || problem.help.is_some() { problem } else { problem.help(help) }
}

pub fn problem(complaint: &Complaint, suspect: Option<&Suspect>) -> Problem {
    let message = &complaint.message;
    let problem = Problem::new(library_class(complaint).unwrap_or_else(|| message.clone()))
        .at(complaint.place.as_ref().map(|place| place.location.clone()));
    let help = if let Some(file) = complaint.missing_include() {
        where_to_find(file)
    } else if let Some(suspect) = suspect {
        define(&suspect.name, suspect.is_called)
    } else if let Some(name) = complaint.unknown_name().filter(|_| !message.contains("namespace")) {
        let define = define(name, message.starts_with("function-like"));
        format!("{define}; if another header declares it, include that one first")
    } else if message.contains("byte order mark") {
        "save the file as UTF-8".to_owned()
    } else if message.contains("#pragma pack") {
        "if it uses a macro, define that with -D NAME=VALUE".to_owned()
    } else {
        return problem;
    };
    problem.help(help)
}

/// To clang, a class that the stand-ins only declare is incomplete, which would puzzle a reader.
fn library_class(complaint: &Complaint) -> Option<String> {
    let is_incomplete = ["undefined template", "incomplete type"]
        .iter()
        .any(|words| complaint.message.contains(words));
    let is_library = |name: &&str| ["std::", "thrust::"].iter().any(|start| name.contains(start));
    let name = complaint.message.split('\'').skip(1).step_by(2).find(is_library)?;
    is_incomplete.then(|| format!("the layout of `{name}` belongs to the C++ library"))
}
