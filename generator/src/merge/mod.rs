//! Folds the releases, oldest first, into one model in which each item knows its history.
//!
//! Changes that cannot hurt a caller need no rule: a new field in reserved bytes or padding, a
//! field that moves into a union, a struct that grows inside a parent of fixed size, a renamed tag,
//! a typedef that passes to another struct, and one that a new major points anywhere else. Any other
//! disagreement needs one.

mod constants;
mod disputes;
mod layout;
mod lifespans;
mod skips;
mod types;

use std::collections::BTreeMap;

use disputes::Disputes;
use lifespans::{Item, absorb, mark_removed};

use crate::error::Result;
use crate::manifest::Manifest;
use crate::model::naming;
use crate::model::{Api, Signature, TypeKind};
use crate::parse::ParsedRelease;

pub use layout::{Member, members};

pub fn merge(manifest: &Manifest, releases: &[ParsedRelease]) -> Result<Api> {
    let mut api = Api { package: manifest.package.clone(), ..Api::default() };
    let mut disputes = Disputes::new(manifest);
    let mut moved_typedefs = Vec::new();

    for release in releases {
        let mut incoming = skips::bindable(manifest, release, releases, &mut disputes);
        skips::record(&mut api, &incoming, release);
        disputes.enter(release, &api);
        types::merge(&mut api, &mut incoming, &mut moved_typedefs, &mut disputes);
        constants::merge(&mut api, &mut incoming, manifest, &mut disputes);
        merge_functions(&mut api, &mut incoming, release, &mut disputes);
        api.releases.append(&mut incoming.releases);
        if !incoming.notice.is_empty() {
            api.notice = incoming.notice;
        }
    }

    constants::list_removed_enumerators(&mut api);
    api.skipped.retain(|name, _| !api.constants.contains_key(name));
    let is_pinned = |file| api.releases.values().any(|headers| headers.contains(file));
    api.headers =
        manifest.headers.iter().filter(|header| is_pinned(&header.file)).cloned().collect();
    let is_used = |name| api.headers.iter().any(|header| &header.library == name);
    api.libraries =
        manifest.libraries.iter().filter(|library| is_used(&library.name)).cloned().collect();
    mark_zeroed(&mut api, manifest, &mut disputes);
    disputes.finish(&api, releases).map(|()| api)
}

fn merge_functions(
    api: &mut Api,
    incoming: &mut Api,
    release: &ParsedRelease,
    disputes: &mut Disputes<'_>,
) {
    // A symbol that a newer version or a macro replaces is hidden, not removed.
    let is_replaced = |symbol: &str| release.symbol_of(naming::base_name(symbol)).is_some();
    mark_removed(&mut api.functions, release, |name| {
        incoming.functions.contains_key(name) || is_replaced(name)
    });
    compare_signatures(api, &api.functions, &incoming.functions, |f| &f.signature, disputes);
    compare_signatures(
        api,
        &api.function_types,
        &incoming.function_types,
        |f| &f.signature,
        disputes,
    );
    note_renamed_parameters(api, incoming);
    absorb(&mut api.functions, &mut incoming.functions);
    absorb(&mut api.function_types, &mut incoming.function_types);
}

fn note_renamed_parameters(api: &mut Api, incoming: &Api) {
    fn names(signature: &Signature) -> impl Iterator<Item = &String> {
        signature.parameters.iter().map(|parameter| &parameter.name)
    }
    for (symbol, new) in &incoming.functions {
        let Some(old) = api.functions.get(symbol) else { continue };
        let (old, new) = (&old.signature, &new.signature);
        if names(old).eq(names(new)) {
            continue;
        }
        if api.canonical_signature(old) == api.canonical_signature(new) {
            let earlier = api.earlier_parameter_names.entry(symbol.clone()).or_default();
            earlier.insert(0, names(old).cloned().collect());
        } else {
            api.earlier_parameter_names.remove(symbol);
        }
    }
}

fn compare_signatures<T: Item>(
    api: &Api,
    known: &BTreeMap<String, T>,
    incoming: &BTreeMap<String, T>,
    signature: impl Fn(&T) -> &Signature,
    disputes: &mut Disputes<'_>,
) {
    for (name, new) in incoming {
        let Some(old) = known.get(name).map(&signature) else { continue };
        let new = signature(new);
        if old != new && api.canonical_signature(old) != api.canonical_signature(new) {
            let (old, new) = (old.c_prototype(name), new.c_prototype(name));
            disputes.report(name, &format!("`{old}` became `{new}`"));
        }
    }
}

fn mark_zeroed(api: &mut Api, manifest: &Manifest, disputes: &mut Disputes<'_>) {
    for rule in &manifest.rule.zeroed {
        let item = &rule.get_ref().item;
        let records = layout::contained_records(api, item);
        if records.is_empty() {
            disputes.add(manifest.idle_rule(rule, &format!("`{item}` is no struct or union")));
        }
        for name in records {
            if let Some(TypeKind::Record(record)) =
                api.types.get_mut(&name).map(|named| &mut named.kind)
            {
                record.zeroed = true;
            }
        }
    }
}
