//! Works out which symbol each name calls, per major and stream mode. All of it is derived from
//! what the headers' own macros expand to, and cross-checked with their `PFN_` typedefs.

mod entry_points;
mod plain_names;
mod streams;

use crate::error::{Error, Result};
use crate::manifest::Manifest;
use crate::model::Api;
use crate::parse::ParsedRelease;

pub fn resolve(api: &mut Api, manifest: &Manifest, releases: &[ParsedRelease]) -> Result<()> {
    let mut problems = plain_names::resolve(api, releases);
    problems.extend(plain_names::add_fallbacks(api, manifest));
    problems.extend(streams::resolve(api, manifest, releases));
    problems.extend(entry_points::pair(api, manifest, releases));
    Error::check(problems)
}
