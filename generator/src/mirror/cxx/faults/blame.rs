//! Finds the declarations that a complaint may have changed.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clang_sys::*;

use super::super::environment::Environment;
use super::super::outline::Outline;
use super::super::text::{Complaint, Phase, Token, looks_like_a_macro};
use super::statement::{self, Statement, Suspect};
use super::{Fault, Faults, Key, advice};
use crate::clang::{Cursor, Place};

/// A declaration outside any function.
struct Entry<'unit> {
    cursor: Cursor<'unit>,
    span: RangeInclusive<usize>,
    /// The record, template or enum that it is written in.
    holder: Option<Cursor<'unit>>,
}

#[derive(Default)]
pub struct Index<'unit> {
    by_file: HashMap<PathBuf, Vec<Entry<'unit>>>,
    pub by_name: HashMap<String, Vec<Cursor<'unit>>>,
    /// Every name that has a sound declaration, in any scope.
    declared: HashSet<String>,
}

pub struct Judge<'a, 'unit> {
    pub outline: &'a Outline<'unit>,
    pub environment: &'a Environment<'a>,
    pub index: &'a Index<'unit>,
    /// Then an unknown name, even a macro's, may be that header's.
    pub lacks_a_header: bool,
    /// The same for a name that is no macro's.
    pub lacks_a_library: bool,
}

/// One complaint, in its surroundings.
struct Case<'a> {
    complaint: &'a Complaint,
    offset: usize,
    code: &'a [Token],
    statement: Statement<'a>,
    suspect: Option<Suspect>,
}

impl Case<'_> {
    /// Whether it is in a variable's value or a field's default, after which the parser goes on.
    fn is_in_value_of(&self, variable: Cursor<'_>) -> bool {
        let Some(name) = variable.place() else { return false };
        let is_written = |token: &Token| token.text == variable.name();
        let at = self.code.binary_search_by_key(&name.offset, |token| token.offset);
        at.is_ok_and(|at| is_written(&self.code[at]))
            && !variable
                .ty()
                .declaration()
                .is_some_and(|tag| tag.is_record() && !tag.is_definition())
            && statement::initialiser(self.code, name.offset)
                .is_some_and(|r| r.contains(&self.offset))
    }
}

impl<'unit> Index<'unit> {
    pub fn add(&mut self, scope: Cursor<'unit>, holder: Option<Cursor<'unit>>) {
        for cursor in scope.children().into_iter().filter(|child| child.is_declaration()) {
            let (is_type, name) = (cursor.is_tag(), cursor.name());
            // An undefined macro may parse as a type that is only declared, or as a function.
            let is_sound = match is_type {
                true => cursor.is_definition(),
                false => !(cursor.is_function() && cursor.is_invalid()),
            };
            if is_sound && !advice::looks_like_an_attribute(&name) {
                self.declared.insert(name.clone());
            }
            if cursor.is_group() || is_type {
                self.add(cursor, is_type.then_some(cursor));
            } else {
                let parameters = cursor.children().into_iter().filter(|c| c.is_declaration());
                self.declared.extend(parameters.filter(|p| !p.is_invalid()).map(Cursor::name));
            }
            let is_entry = !cursor.is_group() && (!is_type || cursor.is_definition());
            if let (true, Some(location), Some(span)) = (is_entry, cursor.location(), cursor.span())
            {
                self.by_name.entry(name).or_default().push(cursor);
                self.by_file.entry(location.file).or_default().push(Entry { cursor, span, holder });
            }
        }
    }
}

impl<'unit> Judge<'_, 'unit> {
    /// `code` is that of the complaint's file.
    pub fn blame(&self, complaint: &Complaint, code: &[Token], faults: &mut Faults<'unit>) {
        let Some(Place { location, offset }) = &complaint.place else {
            return faults.fatal.push(advice::problem(complaint, None));
        };
        let (file, is_own) = (&location.file, self.environment.is_own(&location.file));
        let is_code = code.binary_search_by_key(offset, |token| token.offset).is_ok();
        if complaint.phase == Phase::Preprocessor && !is_code {
            return faults.fatal.extend(is_own.then(|| advice::for_directive(complaint)));
        }

        let statement = Statement::around(code, *offset);
        let suspect = is_own.then(|| self.suspect(complaint, &statement, *offset)).flatten();
        let is_broken = complaint.phase != Phase::Meaning || complaint.unknown_name().is_some();
        let fault = Fault {
            problem: advice::problem(complaint, suspect.as_ref()),
            is_fatal: match &suspect {
                Some(it) => !self.lacks_a_header || advice::looks_like_an_attribute(&it.name),
                // nvcc includes parts of the C++ library by itself.
                None => is_own && is_broken && !self.lacks_a_library && !statement.has(&["std"]),
            },
        };
        let case = Case { complaint, offset: *offset, code, statement, suspect };

        let owners = self.owners(file, &case);
        let mut blamed: Vec<_> = owners.iter().flat_map(|owner| self.costs(owner, &case)).collect();
        blamed.extend(self.neighbours(file, &case));
        if owners.is_empty() {
            // The file may be included in the middle of a record.
            blamed.extend(self.entries(file).iter().filter_map(|entry| {
                entry.holder.filter(|holder| holder.location().is_some_and(|at| at.file != *file))
            }));
        }
        for owner in owners.iter().filter(|owner| is_lost_special_member(owner.cursor)) {
            faults.lost_special_member.extend(owner.holder.and_then(Key::of));
        }

        if let Some(instance) = &complaint.instance {
            if blamed.iter().any(|cursor| !cursor.is_function()) {
                faults.by_instance.entry(instance.clone()).or_insert(fault);
            }
            return;
        }
        blamed.iter().for_each(|&declaration| faults.add(declaration, &fault));

        if is_own {
            self.report_lost_text(&case, &owners, &blamed, fault, faults);
        }
    }

    /// Reports what the parser may have made no declaration of.
    fn report_lost_text(
        &self,
        case: &Case<'_>,
        owners: &[&Entry<'unit>],
        blamed: &[Cursor<'unit>],
        Fault { problem, is_fatal }: Fault,
        faults: &mut Faults<'unit>,
    ) {
        let (statement, mut cursors) = (&case.statement, owners.iter().map(|owner| owner.cursor));
        if statement.has(&["__global__"])
            && !cursors.clone().any(|it| self.outline.kernels.contains(&it))
        {
            return faults.lost_kernels.push(problem);
        }
        let is_outermost = owners.iter().all(|owner| owner.holder.is_none());
        let is_accounted_for = cursors.clone().chain(blamed.iter().copied()).any(Cursor::is_tag);
        let lost_a_type = statement.defines_a_type() || statement.opener().is_some();
        let skipped_text = owners.is_empty()
            && case.complaint.phase != Phase::Meaning
            && !statement.starts_with(&["static_assert"]);
        // A lone macro call parses as a function, and it may declare types or set packing.
        let is_lone_macro = case.suspect.as_ref().is_some_and(|suspect| {
            advice::looks_like_an_attribute(&suspect.name)
                || cursors.all(|owner| owner.name() == suspect.name)
        });
        if is_outermost && (is_lone_macro || !is_accounted_for && (lost_a_type || skipped_text)) {
            if is_fatal { &mut faults.fatal } else { &mut faults.gaps }.push(problem);
        }
    }

    fn suspect(
        &self,
        complaint: &Complaint,
        statement: &Statement<'_>,
        offset: usize,
    ) -> Option<Suspect> {
        let is_suspect = |name: &str| {
            let is_known = self.index.declared.contains(name) || self.outline.is_macro(name);
            let is_a_librarys = self.lacks_a_library && self.environment.is_library_name(name);
            looks_like_a_macro(name) && !is_known && !is_a_librarys
        };
        let Some(name) = complaint.unknown_name() else {
            let suspect =
                statement.suspect(is_suspect).or_else(|| statement.opener()?.suspect(is_suspect));
            return suspect.filter(|_| complaint.instance.is_none());
        };
        // The name may come out of another macro, and so not be in the statement.
        let unwritten = || Suspect { name: name.to_owned(), offset, is_called: false };
        (is_suspect(name) && !complaint.message.contains("namespace"))
            .then(|| statement.suspect(|word| word == name).unwrap_or_else(unwritten))
    }

    fn entries(&self, file: &Path) -> &[Entry<'unit>] {
        self.index.by_file.get(file).map_or(&[], Vec::as_slice)
    }

    /// The innermost declaration around an offset. All that one macro makes share their place, so
    /// there each of them is an owner.
    fn owners(&self, file: &Path, case: &Case<'_>) -> Vec<&Entry<'unit>> {
        let offset = case.offset;
        // A value that clang could not read is no part of its declaration's span.
        let variables = self
            .entries(file)
            .iter()
            .filter(|entry| matches!(entry.cursor.kind(), CXCursor_VarDecl | CXCursor_FieldDecl));
        let last =
            variables.filter(|entry| *entry.span.start() < offset).max_by_key(|e| e.span.end());
        if let Some(variable) = last.filter(|entry| case.is_in_value_of(entry.cursor)) {
            return vec![variable];
        }
        let mut around: Vec<_> =
            self.entries(file).iter().filter(|entry| entry.span.contains(&offset)).collect();
        let length = |entry: &Entry<'_>| entry.span.end() - entry.span.start();
        let shortest = around.iter().map(|entry| length(entry)).min();
        around.retain(|entry| Some(length(entry)) == shortest || *entry.span.start() == offset);
        around
    }

    /// What a complaint inside `owner` makes doubtful.
    fn costs(&self, owner: &Entry<'unit>, case: &Case<'_>) -> Vec<Cursor<'unit>> {
        let Entry { cursor, holder, .. } = *owner;
        let skips_text = case.complaint.phase != Phase::Meaning;
        let reaches_holder = match cursor.kind() {
            CXCursor_StaticAssert => return self.disproved(cursor, holder, case),
            CXCursor_FieldDecl if case.is_in_value_of(cursor) => return Vec::new(),
            CXCursor_VarDecl if case.is_in_value_of(cursor) => false,
            CXCursor_FieldDecl | CXCursor_EnumConstantDecl => true,
            CXCursor_TemplateTypeParameter
            | CXCursor_NonTypeTemplateParameter
            | CXCursor_TemplateTemplateParameter => true,
            _ if cursor.has_members() => {
                // clang drops an alias that it cannot read, and complains again where it is used.
                if case.statement.starts_with(&["using", "typedef"]) && case.statement.has(&[";"]) {
                    return Vec::new();
                }
                // An unnamed member may be what it lost.
                cursor.is_unnamed_member()
            }
            _ if cursor.is_function() && is_in_body(cursor, case.offset) => false,
            _ => {
                let name = cursor.place().map_or(0, |place| place.offset);
                skips_text
                    || case.statement.has(&["virtual"])
                    || case.suspect.as_ref().is_some_and(|suspect| suspect.offset <= name)
            }
        };
        [Some(cursor), holder.filter(|_| reaches_holder)].into_iter().flatten().collect()
    }

    /// The user's types about which a failed assertion expected something else.
    fn disproved(
        &self,
        assertion: Cursor<'unit>,
        holder: Option<Cursor<'unit>>,
        case: &Case<'_>,
    ) -> Vec<Cursor<'unit>> {
        if !case.complaint.message.starts_with("static assertion failed") {
            return Vec::new();
        }
        if case.complaint.instance.is_some() {
            return holder.into_iter().collect();
        }
        let mentions = assertion.descendants().into_iter().filter(|c| c.kind() == CXCursor_TypeRef);
        mentions
            .filter_map(|mention| mention.ty().canonical().declaration())
            .filter(|tag| tag.location().is_some_and(|at| self.environment.is_own(&at.file)))
            .collect()
    }

    /// Types that the complaint stands just before or after, where an attribute of theirs would,
    /// and a template of which it may have cost a specialisation.
    fn neighbours(&self, file: &Path, case: &Case<'_>) -> Vec<Cursor<'unit>> {
        let statement = &case.statement;
        let is_adjacent = |entry: &&Entry<'_>| {
            entry.cursor.is_tag()
                && ((case.offset..=statement.end()).contains(entry.span.start())
                    || statement.after_brace.is_some_and(|brace| brace + 1 == *entry.span.end()))
        };
        let namesakes = statement.specialised().and_then(|name| self.index.by_name.get(name));
        let specialised = namesakes.into_iter().flatten().filter(|it| it.is_class_template());
        let adjacent = self.entries(file).iter().filter(is_adjacent).map(|entry| &entry.cursor);
        adjacent.chain(specialised).copied().collect()
    }
}

/// Only the bodies of `constexpr` and `auto` functions are parsed at all.
fn is_in_body(function: Cursor<'_>, offset: usize) -> bool {
    let mut bodies = function.children().into_iter().filter(|c| c.kind() == CXCursor_CompoundStmt);
    bodies.any(|body| body.span().is_some_and(|span| span.contains(&offset)))
}

fn is_lost_special_member(cursor: Cursor<'_>) -> bool {
    cursor.is_function()
        && cursor.is_invalid()
        && (cursor.kind() != CXCursor_CXXMethod || cursor.name() == "operator=")
}
