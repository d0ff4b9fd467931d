//! From tokens to the text of a Rust file.

use proc_macro2::TokenStream;
use quote::quote;

use crate::error::{Problem, Result};

/// The longest line of a doc comment, without its `/// `.
const DOC_WIDTH: usize = 92;

/// Formats items, with a blank line between them.
pub fn print(items: TokenStream) -> Result<String> {
    let file = syn::parse2(items)
        .map_err(|error| Problem::new(format!("cannot write these items as Rust: {error}")))?;
    // prettyplease spaces out a turbofish in a macro's arguments.
    let dense =
        prettyplease::unparse(&file).replace("_of:: < ", "_of::<").replace(" > () ", ">() ");
    let mut text = String::with_capacity(dense.len() + dense.len() / 16);
    let mut previous = "";
    for line in dense.lines() {
        if starts_paragraph(previous, line) {
            text.push('\n');
        }
        text.extend([line, "\n"]);
        previous = line;
    }
    Ok(text)
}

/// Items stand apart, except in a run of imports, of modules or of associated constants.
fn starts_paragraph(previous: &str, line: &str) -> bool {
    let (previous, line) = (previous.trim_start(), line.trim_start());
    let both_start = |start: &str| previous.starts_with(start) && line.starts_with(start);
    let is_run = ["use ", "pub use ", "mod ", "pub mod "].into_iter().any(both_start);
    let ends_item = (previous.ends_with([';', '}']) || previous.ends_with("*/"))
        && !previous.starts_with("//")
        && !previous.contains(": Self = Self(");
    let starts_item = ["///", "#[", "pub", "impl", "use ", "mod ", "const _", "enum_traits!"]
        .iter()
        .any(|start| line.starts_with(start));
    let ends_header =
        (previous.starts_with("//!") || previous.starts_with("#![") || previous == ")]")
            && !both_start("//!")
            && !line.starts_with("#![")
            && !previous.ends_with('(');
    ends_header || (ends_item && starts_item && !is_run)
}

/// A doc comment under construction.
#[derive(Default)]
pub struct Doc {
    lines: Vec<String>,
}

impl Doc {
    pub fn new(summary: &str) -> Self {
        Self::default().paragraph(summary)
    }

    pub fn paragraph(mut self, text: &str) -> Self {
        self.separate();
        self.wrap("", text);
        self
    }

    pub fn list(mut self, items: &[String]) -> Self {
        if !items.is_empty() {
            self.separate();
        }
        items.iter().for_each(|item| self.wrap("- ", item));
        self
    }

    /// A block of C, which breaks after commas where it is too long.
    pub fn c_code(mut self, code: &str) -> Self {
        self.separate();
        self.lines.push("```c".into());
        self.fill("", "    ", code.split_inclusive(", ").map(str::trim_end));
        self.lines.push("```".into());
        self
    }

    pub fn verbatim(mut self, lines: &[String]) -> Self {
        self.separate();
        self.lines.push("```text".into());
        self.lines.extend(lines.iter().map(|line| line.replace("```", "'''")));
        self.lines.push("```".into());
        self
    }

    /// For the item that follows.
    pub fn outer(&self) -> TokenStream {
        let lines = self.lines.iter().map(|line| format!(" {line}"));
        quote!(#(#[doc = #lines])*)
    }

    /// For the module that it stands in.
    pub fn inner(&self) -> TokenStream {
        let lines = self.lines.iter().map(|line| format!(" {line}"));
        quote!(#(#![doc = #lines])*)
    }

    fn separate(&mut self) {
        if !self.lines.is_empty() {
            self.lines.push(String::new());
        }
    }

    fn wrap(&mut self, marker: &str, text: &str) {
        self.fill(marker, &" ".repeat(marker.len()), text.split_whitespace());
    }

    fn fill<'a>(&mut self, first: &str, indent: &str, mut words: impl Iterator<Item = &'a str>) {
        let mut line = format!("{first}{}", words.next().unwrap_or_default());
        for word in words {
            if line.len() + 1 + word.len() > DOC_WIDTH {
                self.lines.push(std::mem::replace(&mut line, format!("{indent}{word}")));
            } else {
                line.extend([" ", word]);
            }
        }
        self.lines.push(line);
    }
}
