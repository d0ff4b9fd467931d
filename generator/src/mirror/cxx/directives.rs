//! The preprocessor lines of the user's headers, active or not, of which clang keeps no record.

use std::collections::BTreeSet;

use super::environment::Environment;
use super::text::looks_like_a_macro;
use crate::clang::Unit;
use crate::error::{Location, Problem};

/// Each as its place and its words.
pub struct Directives(Vec<(Location, Vec<String>)>);

impl Directives {
    pub fn new(unit: &Unit, environment: &Environment<'_>) -> Self {
        let files = unit.inclusions().into_iter().map(|mut chain| chain.swap_remove(0));
        let mut directives = Vec::new();
        for file in BTreeSet::from_iter(files).into_iter().filter(|file| environment.is_own(file)) {
            let bytes = std::fs::read(&file).unwrap_or_default();
            for (text, line) in String::from_utf8_lossy(&bytes).lines().zip(1..) {
                let text = text.trim_start_matches(['\u{feff}', ' ', '\t']).strip_prefix('#');
                let code = text.and_then(|text| text.split('/').next()).unwrap_or_default();
                let words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
                let words: Vec<_> =
                    words.filter(|word| !word.is_empty()).map(String::from).collect();
                directives.extend(
                    (words.len() > 1).then(|| (Location { file: file.clone(), line }, words)),
                );
            }
        }
        Self(directives)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.0.iter().any(|(_, words)| words[0] == "define" && words[1] == name)
    }

    /// In `#pragma pack(push, NAME)`, clang and NVRTC expand a macro. To nvcc it is a label.
    pub fn warnings(&self) -> Vec<Problem> {
        let warn = |(location, words): &(Location, Vec<String>)| match &words[..] {
            [pragma, pack, push, name]
                if [pragma, pack, push] == ["pragma", "pack", "push"]
                    && looks_like_a_macro(name) =>
            {
                let message =
                    format!("nvcc does not expand `{name}` here, and NVRTC and the twins do");
                Some(Problem::new(message).at(location.clone()).help("write the number itself"))
            }
            _ => None,
        };
        self.0.iter().filter_map(warn).collect()
    }
}
