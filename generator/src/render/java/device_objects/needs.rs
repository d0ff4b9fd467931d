//! What the hand-written classes need of the bindings, which is what they import by name.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::render::Files;
use crate::render::java::sources;

/// The classes and static members of `package` that `users` import and `bindings` do not have.
pub fn missing_imports(package: &str, users: &Files, bindings: &Files) -> BTreeSet<String> {
    let mut members_by_class = BTreeMap::<_, Vec<_>>::new();
    for name in users.values().flat_map(|text| text.lines()).filter_map(|l| imported(package, l)) {
        let (class, member) = name.split_once('.').unwrap_or((name, name));
        members_by_class.entry(class).or_default().push(member);
    }

    let mut missing = BTreeSet::new();
    for (class, members) in members_by_class {
        let source = bindings.get(&sources::path(package, class));
        let declared: HashSet<_> = source.into_iter().flat_map(|text| identifiers(text)).collect();
        missing.extend(members.into_iter().filter(|m| !declared.contains(m)).map(str::to_owned));
    }
    missing
}

/// `Class` or `Class.member`, if the line imports it from `package`.
fn imported<'a>(package: &str, line: &'a str) -> Option<&'a str> {
    let name = line.strip_prefix("import ")?.trim_start_matches("static ").strip_suffix(';')?;
    name.strip_prefix(package)?
        .strip_prefix('.')
        .filter(|name| name.starts_with(char::is_uppercase))
}

/// The identifiers outside comments, which may mention what is not declared.
fn identifiers(source: &str) -> impl Iterator<Item = &str> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    code.flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'))
}
