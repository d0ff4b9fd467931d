//! What hand-written classes need of the bindings, which is what they import by name.

use std::collections::BTreeSet;

use super::lookup::is_bound;
use crate::model::Api;
use crate::render::Files;

/// The functions, constants and types that `users` import from the bindings and Java does not bind.
pub fn missing(api: &Api, users: &Files) -> BTreeSet<String> {
    let lines = users.values().flat_map(|text| text.lines());
    let names = lines.filter_map(|line| imported(&api.package.java.package, line));
    names.filter(|name| !is_in_java(api, name)).map(str::to_owned).collect()
}

/// The class or static member, if the line imports one from `package`.
fn imported<'a>(package: &str, line: &'a str) -> Option<&'a str> {
    let path = line.strip_prefix("import ")?.trim_start_matches("static ").strip_suffix(';')?;
    let name = path.strip_prefix(package)?.strip_prefix('.')?;
    name.rsplit('.').next().filter(|_| name.starts_with(char::is_uppercase))
}

fn is_in_java(api: &Api, name: &str) -> bool {
    // The raw form of a function has an `n` before its name.
    let function = [Some(name), name.strip_prefix('n')].into_iter().flatten().find_map(|name| {
        let symbol = api.plain_names.get(name).map_or(name, |plain| plain.symbols.newest());
        api.functions.get(symbol)
    });
    let origin = (function.map(|function| &function.origin))
        .or_else(|| Some(&api.constants.get(name)?.origin))
        .or_else(|| Some(&api.types.get(name)?.origin));
    origin.is_some_and(|origin| is_bound(api, origin))
        || api.headers.iter().any(|header| header.java_class.as_deref() == Some(name))
}
