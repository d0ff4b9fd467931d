//! Gets the pinned wheels with pip, checks them, and unpacks what is needed into the cache.

use std::path::PathBuf;

use crate::model::Version;

/// What the parse stage reads.
#[derive(Clone, Debug)]
pub struct Inputs {
    /// The shared library itself.
    pub libclang: PathBuf,
    pub releases: Vec<HeaderSet>,
}

/// The headers of one release.
#[derive(Clone, Debug)]
pub struct HeaderSet {
    pub version: Version,
    /// Searched in order.
    pub include_dirs: Vec<PathBuf>,
}
