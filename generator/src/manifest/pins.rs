//! The wheels that the manifest pins.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

use crate::model::Version;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Release {
    pub version: Version,
    #[serde(rename = "wheel")]
    pub wheels: Vec<Wheel>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Libclang {
    /// What the library must report as its own version.
    pub version: String,
    /// By host, as `<os>-<arch>` in the words of Rust's `std::env::consts`.
    pub wheel: BTreeMap<String, Wheel>,
}

/// A wheel's file name tells its package, version and platform.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wheel {
    pub file: String,
    pub sha256: String,
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
