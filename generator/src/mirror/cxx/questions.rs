//! Asks the compiler what libclang's cursors do not tell, through declarations after the header.
//!
//! The reader asks as it goes. What has no answer yet is added to the source, and the header is
//! parsed and read again, until nothing new comes up.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use clang_sys::{CXCursor_TypeAliasDecl, CXCursor_VarDecl};

use super::text::Complaint;
use crate::clang::{ClangType, Cursor};

const PREFIX: &str = "cubind_answer_";

/// Starts the names that a question declares for itself. The question's number is added to it.
pub const HELPER: &str = "cubind_helper_";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Question {
    /// Names a type after any declarations that this takes, and makes clang instantiate it.
    Type {
        helpers: String,
        ty: String,
    },
    Value(String),
}

/// Each with its number, which is also its line in the source, counted from 0.
#[derive(Clone, Default)]
pub struct Questions(BTreeMap<Question, usize>);

impl Questions {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Asks ahead of the reader.
    pub fn add_value(&mut self, expression: &str) {
        if let Some(value) = nameable(expression) {
            self.number_of(Question::Value(value));
        }
    }

    fn number_of(&mut self, question: Question) -> usize {
        let next = self.count();
        *self.0.entry(question).or_insert(next)
    }

    pub fn source(&self) -> String {
        let mut lines = vec![String::new(); self.count()];
        for (question, &number) in &self.0 {
            lines[number] = match question {
                Question::Type { helpers, ty } => format!(
                    "{helpers} using {PREFIX}{number} = {ty}; static_assert(sizeof({PREFIX}{number}) + 1);\n"
                )
                .replace(HELPER, &format!("{HELPER}{number}")),
                Question::Value(value) => {
                    format!("static const auto {PREFIX}{number} = ({value});\n")
                }
            };
        }
        lines.concat()
    }
}

/// What one unit says to the questions that were asked before it was parsed.
pub struct Answers<'a, 'unit> {
    questions: &'a mut Questions,
    by_number: HashMap<usize, Cursor<'unit>>,
}

impl<'a, 'unit> Answers<'a, 'unit> {
    pub fn new(
        questions: &'a mut Questions,
        declarations: &[Cursor<'unit>],
        complaints: &[Complaint],
        file: &Path,
    ) -> Self {
        let places = complaints.iter().filter_map(|complaint| complaint.place.as_ref());
        let failed: HashSet<_> =
            places.filter(|at| at.location.file == file).map(|at| at.location.line - 1).collect();
        let by_number = (declarations.iter())
            .filter(|cursor| matches!(cursor.kind(), CXCursor_TypeAliasDecl | CXCursor_VarDecl))
            .filter_map(|&cursor| Some((cursor.name().strip_prefix(PREFIX)?.parse().ok()?, cursor)))
            .filter(|(number, cursor)| !failed.contains(number) && !cursor.is_invalid())
            .collect();
        Self { questions, by_number }
    }

    /// The type that is spelled so, if it is complete.
    pub fn ty(&mut self, spelling: &str) -> Option<ClangType<'unit>> {
        self.ty_with("", spelling)
    }

    pub fn ty_with(&mut self, helpers: &str, spelling: &str) -> Option<ClangType<'unit>> {
        let question = Question::Type { helpers: nameable(helpers)?, ty: nameable(spelling)? };
        Some(self.ask(question)?.aliased_type().canonical())
    }

    /// A variable that has the expression's type and value.
    pub fn value(&mut self, expression: &str) -> Option<Cursor<'unit>> {
        self.ask(Question::Value(nameable(expression)?))
    }

    fn ask(&mut self, question: Question) -> Option<Cursor<'unit>> {
        self.by_number.get(&self.questions.number_of(question)).copied()
    }
}

/// clang's spelling as source code, unless it describes a type that has no name.
fn nameable(spelling: &str) -> Option<String> {
    let source = spelling.replace("(anonymous namespace)::", "");
    let describes =
        ["(unnamed ", "(anonymous ", "(lambda ", "\n"].iter().any(|s| source.contains(s));
    (!describes).then_some(source)
}
