//! Reads an `api.txt` back. A line that it does not understand promises nothing.

use std::collections::BTreeMap;

use crate::model::{ByMajor, Version};

/// Typedefs nest a few deep; only a listing that someone has edited could loop.
const DEEPEST_TYPEDEF: usize = 32;

#[derive(Default)]
pub struct Listing<'a> {
    pub releases: Vec<Version>,
    pub default_major: Option<u32>,
    /// The Java package, and each header's feature and classes.
    pub settings: BTreeMap<&'a str, &'a str>,
    /// The symbol behind each name that can be called.
    pub calls: BTreeMap<&'a str, ByMajor<&'a str>>,
    pub fallbacks: BTreeMap<&'a str, &'a str>,
    /// By symbol.
    pub functions: BTreeMap<&'a str, Function<'a>>,
    /// Each type, with its targets if it is a typedef.
    pub types: BTreeMap<&'a str, Option<ByMajor<&'a str>>>,
    /// By record and field, without the reserved ones.
    pub fields: BTreeMap<(&'a str, &'a str), Field<'a>>,
    pub constants: BTreeMap<&'a str, Constant<'a>>,
    /// By function name and parameter.
    pub pointers: BTreeMap<(&'a str, &'a str), &'a str>,
}

pub struct Function<'a> {
    pub name: &'a str,
    pub prototype: &'a str,
    pub per_thread: Option<&'a str>,
    pub header: &'a str,
}

pub struct Field<'a> {
    pub ty: &'a str,
    pub offset: &'a str,
    pub pointer: Option<&'a str>,
}

pub struct Constant<'a> {
    pub ty: &'a str,
    pub values: ByMajor<&'a str>,
    pub header: &'a str,
}

impl<'a> Listing<'a> {
    pub fn read(text: &'a str) -> Self {
        let mut listing = Self::default();
        for line in text.lines() {
            listing.add(line);
        }
        listing
    }

    fn add(&mut self, line: &'a str) -> Option<()> {
        let (key, rest) = line.split_once(": ")?;
        let (name, kind) = key.split_once(' ')?;
        let (fact, history) =
            rest.strip_suffix(']').and_then(|rest| rest.rsplit_once(" [")).unwrap_or((rest, ""));
        let header = history.split(' ').next()?;
        match (name, kind) {
            ("#", "Releases") => self.releases = fact.split(' ').flat_map(str::parse).collect(),
            ("#", "Default major") => self.default_major = fact.parse().ok(),
            ("#", setting) if setting == "Java package" || fact.starts_with("library ") => {
                self.settings.insert(setting, fact);
            }
            (_, "function") => {
                let (prototype, per_thread) = cut(fact, ", per thread ");
                let symbol = words(prototype.split('(').next()?).last()?;
                self.calls.insert(name, ByMajor::new(0, symbol));
                self.functions.insert(symbol, Function { name, prototype, per_thread, header });
            }
            (_, "name") => {
                let (symbols, fallback) = cut(fact, ", or else ");
                self.calls.insert(name, by_major(symbols));
                self.fallbacks.extend(fallback.map(|symbol| (name, symbol)));
            }
            (_, "pointer") => _ = self.pointers.insert(name.split_once('.')?, fact),
            (_, "typedef") => _ = self.types.insert(name, Some(by_major(fact))),
            (_, "struct" | "union" | "enum" | "opaque") => _ = self.types.insert(name, None),
            (_, "field" | "unnamed") => {
                let (ty, place) = fact.rsplit_once(" at ")?;
                let (offset, pointer) = cut(place, ", ");
                self.fields.insert(name.split_once('.')?, Field { ty, offset, pointer });
            }
            (_, "enumerator" | "macro") => {
                let (ty, values) = fact.split_once(" = ")?;
                self.constants.insert(name, Constant { ty, values: by_major(values), header });
            }
            _ => {}
        }
        Some(())
    }

    /// C text with each typedef replaced by its target and no parameter named, so that two spellings
    /// of one type compare equal.
    pub fn canonical(&self, text: &str) -> String {
        self.expand(text, DEEPEST_TYPEDEF)
    }

    fn expand(&self, text: &str, depth: usize) -> String {
        let mut expanded = String::new();
        for piece in text.split_inclusive(|c| !is_word(c)) {
            let (word, punctuation) =
                piece.split_at(piece.find(|c| !is_word(c)).unwrap_or(piece.len()));
            match self.types.get(word) {
                _ if matches!(punctuation, "," | ")") => {}
                Some(Some(targets)) if depth > 0 => {
                    expanded += &self.expand(targets.newest(), depth - 1)
                }
                _ if word.is_empty() => {}
                _ => expanded += &format!("{word} "),
            }
            expanded += punctuation.trim();
        }
        expanded
    }

    /// The item that a manifest rule would name for this one: for a field or an anonymous type, the
    /// outermost record.
    pub fn owner(&self, item: &str) -> String {
        let item = item.split('.').next().unwrap_or(item);
        let holds_it = |&(&(record, field), held): &(&(&str, &str), &Field<'_>)| {
            held.ty == item
                && item.strip_prefix(record).and_then(|rest| rest.strip_prefix('_')) == Some(field)
        };
        self.fields
            .iter()
            .find(holds_it)
            .map_or(item.to_owned(), |((record, _), _)| self.owner(record))
    }
}

impl Function<'_> {
    pub fn parameters(&self) -> Vec<&str> {
        let list = self.prototype.split_once('(').map_or("", |(_, list)| list);
        list.split(", ").filter_map(|declaration| words(declaration).last()).collect()
    }
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word(c)).filter(|word| !word.is_empty())
}

fn cut<'a>(text: &'a str, separator: &str) -> (&'a str, Option<&'a str>) {
    text.split_once(separator).map_or((text, None), |(before, after)| (before, Some(after)))
}

/// Reads `a from 11, b from 13`, or a single value.
fn by_major(text: &str) -> ByMajor<&str> {
    let mut values: Option<ByMajor<&str>> = None;
    let mut rest = text;
    while let Some((value, after)) = rest.split_once(" from ") {
        let (major, next) = cut(after, ", ");
        let Ok(major) = major.parse() else { return ByMajor::new(0, text) };
        values.get_or_insert_with(|| ByMajor::new(major, value)).set(major, value);
        rest = next.unwrap_or_default();
    }
    values.unwrap_or_else(|| ByMajor::new(0, text))
}
