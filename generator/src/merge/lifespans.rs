//! When each item came, was deprecated and went.

use std::collections::BTreeMap;

use crate::model::{Constant, Function, FunctionType, Lifespan, Origin, TypeDef};
use crate::parse::ParsedRelease;

pub trait Item {
    fn origin(&mut self) -> &mut Origin;
}

macro_rules! items {
    ($($item:ty),*) => {
        $(impl Item for $item {
            fn origin(&mut self) -> &mut Origin {
                &mut self.origin
            }
        })*
    };
}

items!(Constant, Function, FunctionType, TypeDef);

/// Moves the incoming items over the known ones, whose history they continue.
pub fn absorb<T: Item>(known: &mut BTreeMap<String, T>, incoming: &mut BTreeMap<String, T>) {
    for (name, mut item) in std::mem::take(incoming) {
        if let Some(old) = known.get_mut(&name).map(|old| old.origin().lifespan) {
            let new = &mut item.origin().lifespan;
            let deprecated = new.deprecated.map(|now| old.deprecated.unwrap_or(now));
            *new = Lifespan { since: old.since, deprecated, removed: None };
        }
        known.insert(name, item);
    }
}

/// Marks what `release` no longer shows. A release that lacks a whole header says nothing of it.
pub fn mark_removed<T: Item>(
    known: &mut BTreeMap<String, T>,
    release: &ParsedRelease,
    is_shown: impl Fn(&str) -> bool,
) {
    for (name, item) in known {
        let origin = item.origin();
        if !is_shown(name) && release.has_header(&origin.header) {
            origin.lifespan.removed.get_or_insert(release.version);
        }
    }
}
