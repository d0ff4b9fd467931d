//! What gcc's preprocessor makes of the headers' macros.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use crate::cuda::Release;

/// The macros without parameters that the release's headers leave defined, each with its header.
/// Those of the `PFN_` headers are left out: they only give unversioned names to typedefs.
pub fn defined(release: &Release, flags: &[String]) -> Result<BTreeMap<String, String>> {
    let mut macros = BTreeMap::new();
    let mut header = None;
    let text = release.compile(flags, "", &["-E", "-dD"])?;
    for line in text.lines().filter(|line| line.starts_with('#')) {
        let mut words = line.split(' ');
        match (words.next(), words.next(), header) {
            (Some("#"), ..) => {
                let file = line.split('"').nth(1).map(Path::new);
                header = file
                    .and_then(|file| release.header_at(file).filter(|h| file.ends_with(&h.file)));
            }
            (Some("#define"), Some(name), Some(header)) if !name.contains('(') => {
                macros.insert(name.to_owned(), header.file.clone());
            }
            (Some("#undef"), Some(name), _) => {
                macros.remove(name);
            }
            _ => {}
        }
    }
    Ok(macros)
}

/// What each name becomes in a program that includes the headers.
pub fn expand<'a>(
    release: &Release,
    flags: &[String],
    names: impl Iterator<Item = &'a String>,
) -> Result<BTreeMap<String, String>> {
    let probe: String = names.map(|name| format!("@\"{name}\" {name}\n")).collect();
    let text = release.compile(flags, &probe, &["-E", "-P"])?;
    let pairs = text.split("@\"").skip(1).filter_map(|line| line.split_once('"'));
    Ok(pairs.map(|(name, expansion)| (name.to_owned(), expansion.trim().to_owned())).collect())
}
