//! Leaves out what the manifest says to, and objects to anything else that cannot be bound.

use std::collections::BTreeMap;

use super::disputes::Disputes;
use crate::error::Problem;
use crate::manifest::Manifest;
use crate::manifest::rules::proposal;
use crate::model::Api;
use crate::parse::ParsedRelease;

/// The release's items, without the skipped ones and whatever needs those.
pub fn bindable(manifest: &Manifest, release: &ParsedRelease, disputes: &mut Disputes<'_>) -> Api {
    let mut dropped = BTreeMap::new();
    for rule in manifest.rule.skip.iter().map(|rule| rule.get_ref()) {
        let names = release.locations.keys().filter(|name| rule.matches(name));
        dropped.extend(names.map(|name| (name.clone(), rule.reason.clone())));
    }
    for (name, refusal) in &release.unbindable {
        if !dropped.contains_key(name) {
            let rule = proposal("skip", &[("item", name)]);
            let message = format!("cannot bind `{name}` of CUDA {}: it {refusal}", release.version);
            let problem =
                Problem::new(message).at(release.locations.get(name).cloned()).help(format!(
                    "to go on without it and all that uses it, add this to the manifest:\n{rule}"
                ));
            disputes.add_once(name.clone(), problem);
            dropped.insert(name.clone(), refusal.clone());
        }
    }

    let mut api = release.api.clone();
    while !dropped.is_empty() {
        for name in dropped.keys() {
            api.functions.remove(name);
            api.function_types.remove(name);
            api.types.remove(name);
            api.constants.remove(name);
        }
        let orphans = api.uses().filter(|(_, _, used)| dropped.contains_key(*used));
        let orphans =
            orphans.map(|(name, _, used)| (name.to_owned(), format!("it uses {used}"))).collect();
        api.skipped.extend(std::mem::replace(&mut dropped, orphans));
    }
    api
}
