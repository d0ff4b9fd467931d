//! Line breaks and imports, so that generated source reads as if a person wrote it.

use std::collections::BTreeSet;

pub const WIDTH: usize = 120;

/// `words` in lines of at most `width`, where one word allows.
pub fn fill<'a>(words: impl IntoIterator<Item = &'a str>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= width => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// A comma-separated list between `open` and `close`, for a line that starts at column `indent`.
/// If it is too long, the items move to the following lines.
pub fn list(open: &str, items: &[String], close: &str, indent: usize) -> String {
    let line = format!("{open}{}{close}", items.join(", "));
    if indent + line.len() <= WIDTH || items.is_empty() {
        return line;
    }
    let mut words: Vec<_> = items.iter().map(|item| format!("{item},")).collect();
    words[items.len() - 1] = format!("{}{close}", items[items.len() - 1]);
    let margin = format!("\n{}", " ".repeat(indent + 8));
    let lines = fill(words.iter().map(String::as_str), WIDTH - indent - 8);
    format!("{open}{margin}{}", lines.join(&margin))
}

/// A source file with those of the `candidates`, such as `static java.lang.Math.abs`, that `body`
/// mentions. Candidates come in blocks, which stay apart.
pub fn with_imports(package: &str, candidates: &[&[String]], body: &str) -> String {
    let code = body.lines().filter(|line| !line.trim_start().starts_with(['*', '/']));
    let words: BTreeSet<_> =
        code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    let mut source = format!("package {package};\n\n");
    for block in candidates {
        let used =
            block.iter().filter(|path| path.rsplit('.').next().is_some_and(|n| words.contains(n)));
        let lines: BTreeSet<_> = used.map(|path| format!("import {path};\n")).collect();
        if !lines.is_empty() {
            source.extend(lines);
            source.push('\n');
        }
    }
    source + body
}
