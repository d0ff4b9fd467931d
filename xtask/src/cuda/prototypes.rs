//! The functions that gcc sees in NVIDIA's headers, from its `-aux-info` listing.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use regex::Regex;

use super::Release;

#[derive(Clone)]
pub struct Prototype {
    /// The name of the file that declares it.
    pub header: String,
    pub returns: String,
    /// Their types.
    pub parameters: Vec<String>,
}

/// Every function that the release's headers declare when compiled with `flags`, by symbol. Inline
/// functions have none.
pub fn prototypes(release: &Release, flags: &[String]) -> Result<BTreeMap<String, Prototype>> {
    let listing = tempfile::NamedTempFile::new()?;
    release.compile(
        flags,
        "",
        &["-fsyntax-only", "-aux-info", &listing.path().to_string_lossy()],
    )?;

    // Such as `/* include/cuda.h:5663:NC */ extern CUresult cuInit (unsigned int);`.
    let line = Regex::new(r"(?m)^/\* (.+):[0-9]+:.. \*/ extern ([^(]*[ *])([^ *(]+) \((.*?)\);")?;
    let mut found = BTreeMap::new();
    for captures in line.captures_iter(&std::fs::read_to_string(listing.path())?) {
        let (_, [file, returns, symbol, parameters]) = captures.extract();
        if let Some(header) = release.header_at(Path::new(file)) {
            let prototype = Prototype {
                header: header.file.clone(),
                returns: returns.trim().to_owned(),
                parameters: split(parameters),
            };
            found.insert(symbol.to_owned(), prototype);
        }
    }
    Ok(found)
}

/// Splits at the commas that lie outside parentheses.
fn split(parameters: &str) -> Vec<String> {
    let mut depth = 0;
    let is_separator = |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth == 0
    };
    let types = parameters.split(is_separator).map(str::trim);
    types.filter(|ty| *ty != "void").map(str::to_owned).collect()
}
