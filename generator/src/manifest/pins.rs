//! The wheels that the manifest pins.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

use crate::error::{Problem, Result};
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
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wheel {
    pub file: String,
    /// In lower case, however the manifest writes it.
    #[serde(deserialize_with = "lower_case")]
    pub sha256: String,
}

/// What pip needs to know to find a wheel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WheelName {
    pub package: String,
    pub version: String,
    /// The first of its platform tags.
    pub platform: String,
}

impl Wheel {
    /// Reads `package-version[-build]-python-abi-platform.whl`.
    pub fn name(&self) -> Result<WheelName, Problem> {
        let is_plain = |part: &&str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "._+!".contains(c))
        };
        let parts: Vec<_> = self.file.strip_suffix(".whl").unwrap_or("").split('-').collect();
        match parts[..] {
            [package, version, _, _, platforms] | [package, version, _, _, _, platforms]
                if parts.iter().all(is_plain) =>
            {
                Ok(WheelName {
                    package: package.replace('_', "-"),
                    version: version.to_owned(),
                    platform: platforms.split('.').next().unwrap_or(platforms).to_owned(),
                })
            }
            _ => Err(Problem::new(format!("{:?} is not the file name of a wheel", self.file))
                .help("write it like libclang-18.1.1-py2.py3-none-win_amd64.whl, with no folder")),
        }
    }
}

fn lower_case<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(String::deserialize(deserializer)?.to_ascii_lowercase())
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
