//! Gives each twin a path of its own.

use std::collections::{HashMap, HashSet};

use clang_sys::CXCursor_Namespace;

use super::super::outline::Outline;
use super::Reader;
use crate::clang::Cursor;

#[derive(Default)]
pub struct Names<'unit> {
    /// The paths of types whose own name is not the one to use.
    preferred: HashMap<Cursor<'unit>, String>,
    given: HashMap<Cursor<'unit>, String>,
    /// What the user declares outside classes, which a name that we make up must avoid.
    reserved: HashSet<String>,
    taken: HashSet<String>,
}

impl<'unit> Names<'unit> {
    pub fn new(outline: &Outline<'unit>) -> Self {
        let mut names = Self::default();
        let plain = outline.tags.iter().filter(|tag| tag.template().is_none());
        let declared = plain.chain(&outline.aliases).chain(&outline.variables);
        names
            .reserved
            .extend(declared.filter(|&&d| enclosing_record(d).is_none()).map(|&d| path(d)));

        let own_tags: HashSet<_> = outline.tags.iter().collect();
        for &alias in outline.aliases.iter().filter(|alias| !alias.is_invalid()) {
            let target = alias.aliased_type();
            let Some(tag) = target.canonical().declaration() else { continue };
            // As in `typedef struct node_s node_t`, after which people write `node_t`.
            let spelling = target.spelling();
            let is_c_style = ["struct ", "union ", "enum "].iter().any(|s| spelling.starts_with(s))
                && namespace(tag) == namespace(alias)
                && own_tags.contains(&tag);
            let keeps_alignment = alias.alignment_words().is_empty();
            if (is_c_style || tag.template().is_some()) && keeps_alignment {
                names.preferred.entry(tag).or_insert_with(|| path(alias));
            }
        }
        names
    }

    pub fn is_named_by_an_alias(&self, tag: Cursor<'unit>) -> bool {
        self.preferred.contains_key(&tag)
    }

    /// Lets an instance that an alias names be read again, as its whole template.
    pub fn forget_alias(&mut self, tag: Cursor<'unit>) {
        self.preferred.remove(&tag);
        self.given.remove(&tag);
    }

    /// Names an unnamed type, unless it has a name by now.
    pub fn suggest(&mut self, tag: Cursor<'unit>, path: String) {
        if !self.given.contains_key(&tag) {
            let path = self.invent(path);
            self.given.insert(tag, path);
        }
    }

    pub fn suggest_after_variable(&mut self, tag: Cursor<'unit>, variable: Cursor<'_>) {
        self.suggest(tag, path(variable) + "_type");
    }

    /// Takes a path that the user wrote.
    pub fn claim(&mut self, mut path: String) -> String {
        while !self.taken.insert(path.clone()) {
            path.push('_');
        }
        path
    }

    /// Takes a path that we made up.
    pub fn invent(&mut self, mut path: String) -> String {
        while self.reserved.contains(&path) || self.taken.contains(&path) {
            path.push('_');
        }
        self.claim(path)
    }
}

impl<'unit> Reader<'_, 'unit> {
    pub(super) fn name_of(&mut self, tag: Cursor<'unit>) -> String {
        let whole = self.whole_template_of(tag);
        if let Some(name) = self.names.given.get(&whole.unwrap_or(tag)) {
            return name.clone();
        }
        let own_name = identifier(&tag.name());
        let is_instance = tag.template().is_some_and(Cursor::is_class_template);
        let arguments = match is_instance && whole.is_none() {
            true => arguments(&tag.ty().canonical().spelling()),
            false => String::new(),
        };
        let name = if let Some(path) = self.names.preferred.get(&tag) {
            self.names.claim(path.clone())
        } else if tag.is_anonymous() {
            let path = self.member_path(tag, "unnamed");
            self.names.invent(path)
        } else if enclosing_record(tag).is_some() || is_instance {
            let path = self.member_path(tag, &(own_name + &arguments));
            self.names.invent(path)
        } else {
            let path = self.member_path(tag, &own_name);
            self.names.claim(path)
        };
        self.names.given.insert(whole.unwrap_or(tag), name.clone());
        name
    }

    /// The path of `name` in the scope of `declaration`. A class is no module, so what it declares
    /// stands beside it, and a library's namespaces get no modules either.
    pub(super) fn member_path(&mut self, declaration: Cursor<'unit>, name: &str) -> String {
        match enclosing_record(declaration) {
            Some(record) if record.is_unnamed_member() => self.member_path(record, name),
            Some(record) => format!("{}_{name}", self.name_of(record)),
            None if self.is_own(declaration) => namespace(declaration) + name,
            None => namespace(declaration).replace("::", "_") + name,
        }
    }
}

/// The path of what is declared outside any class.
pub fn path(declaration: Cursor<'_>) -> String {
    namespace(declaration) + &identifier(&declaration.name())
}

pub fn enclosing_record(declaration: Cursor<'_>) -> Option<Cursor<'_>> {
    declaration.parent().filter(|parent| parent.is_record())
}

/// Such as `a::b::`. Unnamed and inline namespaces need not be written in C++ either.
fn namespace(declaration: Cursor<'_>) -> String {
    let scopes = std::iter::successors(declaration.parent(), |scope| scope.parent());
    scopes
        .filter(|scope| scope.kind() == CXCursor_Namespace)
        .filter(|scope| !scope.is_anonymous() && !scope.is_inline_namespace())
        .fold(String::new(), |path, scope| format!("{}::{path}", identifier(&scope.name())))
}

/// C++ compilers allow `$`, and Rust does not.
pub fn identifier(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric(), "_")
}

/// `_float_3` for `math::Vec<float, 3>`.
fn arguments(spelling: &str) -> String {
    let mut depth = 0;
    let start = spelling.rfind(|c| {
        depth += i32::from(c == '>') - i32::from(c == '<');
        depth == 0
    });
    let list = spelling[start.unwrap_or(0)..].replace("(anonymous namespace)::", "");
    let list = list.replace('*', " ptr ").replace('-', " minus ");
    let words = list.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    let words = words.filter_map(|word| word.rsplit(':').next()).filter(|word| !word.is_empty());
    words.flat_map(|word| ["_", word]).collect()
}
