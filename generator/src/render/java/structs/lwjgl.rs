//! `lwjgl/structs.toml`: where LWJGL's classes differ from what the headers alone would give.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::error::Result;
use crate::manifest::read_toml;
use crate::render::java::callbacks::CallbackEntry;

const PATH: &str = "generator/lwjgl/structs.toml";
const TEXT: &str = include_str!("../../../../lwjgl/structs.toml");

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lwjgl {
    /// By class.
    #[serde(default, rename = "struct")]
    pub structs: BTreeMap<String, StructEntry>,
    /// By typedef, or by `<function>_<parameter>` for a type that is written inline.
    #[serde(default, rename = "callback")]
    pub callbacks: BTreeMap<String, CallbackEntry>,
}

/// The file's opening comment explains the keys.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StructEntry {
    #[serde(rename = "type")]
    pub c_type: Option<String>,
    pub separate: bool,
    pub stack_forms: bool,
    pub reserved: bool,
    pub flatten: bool,
    pub unnamed: Option<String>,
    pub set: Vec<String>,
    pub required: Vec<String>,
    #[serde(rename = "member")]
    pub members: BTreeMap<String, MemberEntry>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MemberEntry {
    #[serde(rename = "type")]
    pub c_type: Option<String>,
    pub len: Option<u64>,
    pub from: Option<String>,
    pub address: bool,
}

impl Lwjgl {
    pub fn built_in() -> Result<Self> {
        read_toml(Path::new(PATH), TEXT)
    }
}

impl StructEntry {
    /// What it says of members that the class does not have.
    pub(super) fn unused(&self, members: &[String]) -> Vec<&str> {
        let starts = self.members.values().filter_map(|member| member.from.as_ref());
        (self.set.iter().chain(&self.required).chain(&self.unnamed))
            .chain(self.members.keys().chain(starts))
            .filter(|&name| !members.contains(name))
            .map(String::as_str)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_key_is_rejected_with_its_line() {
        let error =
            read_toml::<Lwjgl>(Path::new(PATH), "[struct.A]\nflatten = true\nflaten = true\n")
                .unwrap_err();
        let error = error.to_string();
        assert!(error.contains("structs.toml:3") && error.contains("flaten"), "{error}");
    }
}
