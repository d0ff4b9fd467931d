//! Java's spelling of C's names. One that cannot be used as it is takes trailing underscores.

use std::collections::BTreeSet;

use super::class_file::imports;
use super::lookup::record_named;
use super::text::identifier;
use crate::model::Api;

/// What a struct class inherits, or declares for itself.
#[rustfmt::skip]
const STRUCT_METHODS: &[&str] = &[
    "clone", "equals", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait",
    "address", "clear", "close", "create", "free", "isNull", "sizeof", "validate",
    "calloc", "createSafe", "malloc", "set",
];

/// What its `Buffer` inherits besides.
#[rustfmt::skip]
const BUFFER_METHODS: &[&str] = &[
    "address0", "apply", "capacity", "compact", "duplicate", "flip", "forEach", "get",
    "getElementFactory", "hasRemaining", "iterator", "limit", "mark", "nextGetIndex",
    "nextPutIndex", "parallelStream", "position", "put", "remaining", "reset", "rewind", "self",
    "slice", "spliterator", "stream",
];

/// Besides the imported ones: restricted words, and what is in scope in a struct class or is a
/// variable there, and so would hide a class.
#[rustfmt::skip]
const TYPES_IN_SCOPE: &[&str] = &[
    "permits", "record", "sealed", "var", "java", "org",
    "Buffer", "Default", "Layout", "Member", "StructSupport", "StructValidation",
    "Deprecated", "IllegalArgumentException", "Integer", "Math", "NullPointerException",
    "OutOfMemoryError", "Override", "String", "SuppressWarnings",
    "ALIGNOF", "SIZEOF", "address", "capacity", "container", "index", "limit", "mark", "position",
    "stack", "struct", "value",
];

/// `yield` may name a method, but not in a call.
fn is_keyword(name: &str) -> bool {
    name == "yield" || identifier(name) != name
}

pub fn class(name: &str) -> String {
    free_of(name, |name| is_keyword(name) || TYPES_IN_SCOPE.contains(&name) || imports(name))
}

/// The package and the class for a C++ path such as `app::Particle`.
pub fn place(api: &Api, root_package: &str, path: &str) -> (String, String) {
    let mut namespaces: Vec<_> = path.split("::").collect();
    let name = namespaces.pop().unwrap_or(path);
    let packages = namespaces.into_iter().map(identifier);
    let package: Vec<_> = std::iter::once(root_package.to_owned()).chain(packages).collect();

    let mut spelled = class(name);
    let scope = &path[..path.len() - name.len()];
    while spelled != name && record_named(api, &format!("{scope}{spelled}")).is_some() {
        spelled.push('_');
    }
    (package.join("."), spelled)
}

/// What a member is called in each place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Names {
    /// The accessors of the struct.
    pub method: String,
    /// The accessors of its `Buffer`.
    pub buffer_method: String,
    /// The static accessors, which take the struct's address.
    pub raw_method: String,
    /// The constant with its offset.
    pub offset: String,
}

/// Names for all members of a class. A constant must not hide any of the `classes` that it uses.
pub fn members(members: &[&str], classes: &BTreeSet<&str>) -> Vec<Names> {
    let methods = distinct(members.iter().map(|&name| name.to_owned()), is_taken_in_struct);
    let buffer_methods = distinct(members.iter().map(|&name| name.to_owned()), is_taken_in_buffer);

    // As an overload of the member `nx`, the static accessor of `x` would take `nx(1)` for a read
    // at address 1.
    let instance: BTreeSet<_> = methods.iter().chain(&buffer_methods).map(String::as_str).collect();
    let raw_methods = distinct(methods.iter().map(|method| format!("n{method}")), |name| {
        is_taken_in_buffer(name) || instance.contains(name)
    });
    let offsets = distinct(members.iter().map(|name| name.to_uppercase()), |name| {
        ["_", "SIZEOF", "ALIGNOF", "NULL", "ELEMENT_FACTORY"].contains(&name)
            || classes.contains(name)
    });

    (methods.iter().cloned().zip(buffer_methods.iter().cloned()))
        .zip(raw_methods.into_iter().zip(offsets))
        .map(|((method, buffer_method), (raw_method, offset))| Names {
            method,
            buffer_method,
            raw_method,
            offset,
        })
        .collect()
}

fn is_taken_in_struct(name: &str) -> bool {
    is_keyword(name) || STRUCT_METHODS.contains(&name) || imports(name)
}

pub fn is_taken_in_buffer(name: &str) -> bool {
    is_taken_in_struct(name) || BUFFER_METHODS.contains(&name)
}

/// Keeps each name that is free and the first of its kind, and lengthens the others.
fn distinct(names: impl Iterator<Item = String>, is_taken: impl Fn(&str) -> bool) -> Vec<String> {
    let mut names: Vec<_> = names.collect();
    let mut used = BTreeSet::new();
    let clashing: Vec<_> =
        names.iter_mut().filter(|name| is_taken(name) || !used.insert(name.to_string())).collect();
    for name in clashing {
        *name = free_of(name, |name| is_taken(name) || used.contains(name));
        used.insert(name.clone());
    }
    names
}

fn free_of(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = name.to_owned();
    while is_taken(&name) {
        name.push('_');
    }
    name
}
