//! Works out what each of clang's complaints costs.
//!
//! Without a toolkit and a C++ library, real headers do not compile cleanly. A complaint that
//! cannot touch a layout is ignored. Any other is blamed on declarations, and [`spread`]s from them
//! to whatever is computed from them. It stops the run if the command line could mend it.

pub mod advice;
mod blame;
mod spread;
mod statement;

use std::collections::{HashMap, HashSet};

use self::blame::Judge;
use super::environment::{Environment, includes_stand_in};
use super::outline::Outline;
use super::text::Complaint;
use crate::clang::{Cursor, Unit};
use crate::error::Problem;

/// Why a declaration cannot be trusted.
#[derive(Clone, Debug)]
pub struct Fault {
    pub problem: Problem,
    /// The header does not compile as it was given, so a struct that needs this stops the run.
    pub is_fatal: bool,
}

#[derive(Default)]
pub struct Faults<'unit> {
    /// What may have changed any layout.
    pub fatal: Vec<Problem>,
    /// Where the parser skipped text, in which a type may have been declared.
    pub gaps: Vec<Problem>,
    /// The same for kernels.
    pub lost_kernels: Vec<Problem>,
    by_declaration: HashMap<Key, Fault>,
    by_instance: HashMap<String, Fault>,
    /// Records of which clang dropped a constructor, a destructor or an assignment.
    lost_special_member: HashSet<Key>,
    by_name: HashMap<String, Vec<Cursor<'unit>>>,
    known: HashMap<Cursor<'unit>, Option<Fault>>,
}

/// A declaration as it is written. All that is instantiated from it has the same key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Key(std::path::PathBuf, usize, String);

impl Key {
    fn of(cursor: Cursor<'_>) -> Option<Self> {
        let place = cursor.place()?;
        let name = if cursor.is_anonymous() { String::new() } else { cursor.name() };
        Some(Self(place.location.file, place.offset, name))
    }
}

impl<'unit> Faults<'unit> {
    pub fn new(
        unit: &'unit Unit,
        complaints: &[Complaint],
        outline: &Outline<'unit>,
        environment: &Environment<'_>,
    ) -> Self {
        let questions = environment.questions_file();
        let is_relevant = |complaint: &&Complaint| {
            complaint.place.as_ref().is_none_or(|place| place.location.file != questions)
                && !environment.is_missing_library(complaint)
                // GCC ignores such an `alignas`, and so does clang's layout.
                && !complaint.message.starts_with("requested alignment is less")
        };
        let mut faults = Self::default();
        if complaints.iter().any(|it| is_relevant(&it)) {
            let mut index = blame::Index::default();
            index.add(unit.root(), None);
            let lacks_a_header = complaints.iter().any(|it| environment.is_missing_library(it))
                || includes_stand_in(unit, "libraries.h");
            let lacks_a_library = lacks_a_header || includes_stand_in(unit, "partial.h");
            let judge =
                Judge { outline, environment, index: &index, lacks_a_header, lacks_a_library };
            let mut files = HashMap::new();
            for complaint in complaints.iter().filter(is_relevant) {
                let file = complaint.place.as_ref().map(|place| &place.location.file);
                let code = file.map(|it| &**files.entry(it).or_insert_with(|| unit.code_of(it)));
                judge.blame(complaint, code.unwrap_or_default(), &mut faults);
            }
            faults.by_name = index.by_name;
        }
        let fields = outline.tags.iter().flat_map(|tag| tag.ty().fields());
        let holders = outline.variables.iter().copied().chain(fields);
        faults.fatal.extend(holders.filter_map(misread_attribute));
        for problems in [&mut faults.fatal, &mut faults.gaps, &mut faults.lost_kernels] {
            problems.dedup_by(|a, b| a.location.is_some() && a.location == b.location);
        }
        faults
    }

    /// Whether clang may take this record for plain data though it is not, which changes where a
    /// derived class puts its fields.
    pub fn lost_special_member(&self, record: Cursor<'_>) -> bool {
        record.and_template().filter_map(Key::of).any(|key| self.lost_special_member.contains(&key))
    }

    fn add(&mut self, declaration: Cursor<'_>, fault: &Fault) {
        let Some(key) = Key::of(declaration) else { return };
        let kept = self.by_declaration.entry(key).or_insert_with(|| fault.clone());
        if fault.is_fatal && !kept.is_fatal {
            *kept = fault.clone();
        }
    }
}

/// Where `PACKED` is not defined, `struct S { ... } PACKED;` compiles: it declares a variable.
fn misread_attribute(holder: Cursor<'_>) -> Option<Problem> {
    let name = Some(holder.name()).filter(|name| advice::looks_like_an_attribute(name))?;
    let tag = holder.ty().declaration().filter(|tag| tag.is_record() || tag.is_enum())?;
    let follows_tag = holder.span()?.contains(tag.span()?.end())
        && holder.location()?.file == tag.location()?.file;
    let problem = Problem::new(format!("`{name}` is not defined, so it is read as a variable"));
    follows_tag.then(|| problem.at(holder.location()).help(advice::define(&name, false)))
}
