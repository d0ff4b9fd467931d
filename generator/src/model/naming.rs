//! How NVIDIA spells versions and stream modes in names.

pub const STREAM_SUFFIXES: [&str; 2] = ["_ptds", "_ptsz"];

/// A name taken apart: `cuMemcpyHtoD_v2_ptds` is `cuMemcpyHtoD`, 2 and `_ptds`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parts<'a> {
    pub base: &'a str,
    pub version: Option<u32>,
    /// Empty for the legacy stream.
    pub stream: &'a str,
}

pub fn split(name: &str) -> Parts<'_> {
    let stem = STREAM_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
    let stream = &name[stem.len()..];
    match stem.rsplit_once("_v").and_then(|(base, number)| Some((base, number.parse().ok()?))) {
        Some((base, version)) => Parts { base, version: Some(version), stream },
        None => Parts { base: stem, version: None, stream },
    }
}

pub fn base_name(name: &str) -> &str {
    split(name).base
}
