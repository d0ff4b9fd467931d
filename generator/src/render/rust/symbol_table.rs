//! The tables behind `Library::has`.

use std::collections::BTreeMap;

use quote::quote;

use super::Sources;
use super::items::number;
use crate::error::Result;
use crate::model::{Api, EntryPoint, Function, PerThread, Version};

/// The first release that is known to export a symbol of `function`. An entry point reaches back
/// before the pinned headers, but may also be older than the export.
pub fn first_release(api: &Api, function: &Function, entry_point: Option<&EntryPoint>) -> Version {
    let declared = function.origin.lifespan.since;
    let Some(entry_point) = entry_point.map(|entry| Version::from_number(entry.version)) else {
        return declared;
    };
    let mut earlier = api.releases.range(..declared);
    let was_absent = earlier.any(|(_, headers)| headers.contains(&function.origin.header));
    if was_absent { declared.max(entry_point) } else { entry_point }
}

pub fn render(api: &Api, sources: &mut Sources) -> Result<()> {
    let (mut symbols, mut twins, mut renamed) = (BTreeMap::new(), Vec::new(), BTreeMap::new());
    for function in api.functions.values() {
        let Function { symbol, name, entry_point, .. } = function;
        symbols.insert(symbol, first_release(api, function, entry_point.as_ref()));
        if let Some(PerThread::Twin { symbol: twin, entry_point }) = &function.per_thread {
            symbols.insert(twin, first_release(api, function, entry_point.as_ref()));
            twins.push(quote!((#symbol, #twin)));
        }
        if name != symbol {
            renamed.insert((name, 0), symbol);
        }
    }
    for plain in api.plain_names.values() {
        let mut previous = None;
        for (major, symbol) in plain.symbols.iter() {
            if previous != Some(symbol) {
                renamed.insert((&plain.name, previous.map_or(0, |_| major)), symbol);
            }
            previous = Some(symbol);
        }
    }

    let symbols = symbols.into_iter().map(|(symbol, release)| {
        let release = number(release.number());
        quote!((#symbol, #release))
    });
    let renamed = renamed.into_iter().map(|((name, major), symbol)| {
        let major = number(major);
        quote!((#name, #major, #symbol))
    });
    let fallbacks = api.plain_names.iter().flat_map(|(name, plain)| {
        plain.fallbacks.iter().map(move |(meant, fallback)| quote!((#name, #meant, #fallback)))
    });
    let items = quote! {
        //! What `Library::has` knows about names. Each table is sorted.

        /// A name that is not its symbol, the major from which the row holds, and the symbol.
        pub(crate) static RENAMED: &[(&str, u32, &str)] = &[#(#renamed),*];

        /// A plain name, a symbol that it means, and the one that it calls if that is missing.
        pub(crate) static FALLBACKS: &[(&str, &str, &str)] = &[#(#fallbacks),*];

        /// A symbol, and its twin for the per-thread default stream.
        pub(crate) static TWINS: &[(&str, &str)] = &[#(#twins),*];

        /// Every symbol, and the first release that is known to have it.
        pub(crate) static SYMBOLS: &[(&str, u32)] = &[#(#symbols),*];
    };
    sources.add("symbols.rs", items)
}
