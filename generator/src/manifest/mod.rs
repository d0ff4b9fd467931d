//! Reads `cuda-headers-manifest.toml`: what to fetch, what to bind, and the reviewed exceptions.

mod pins;
pub mod rules;

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

pub use pins::{Libclang, Release, Wheel, WheelName};

use crate::error::{Location, Problem, Result};
use crate::model::{Header, Library, Package};
use crate::sync::disk::OrCannot;

pub const FILE_NAME: &str = "cuda-headers-manifest.toml";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub format: u32,
    /// Pointer rules to read besides the built-in ones, relative to the manifest.
    #[serde(default)]
    pub semantics: Vec<PathBuf>,
    pub package: Package,
    #[serde(rename = "library")]
    pub libraries: Vec<Library>,
    #[serde(rename = "header")]
    pub headers: Vec<Header>,
    #[serde(default)]
    pub rule: rules::Rules,
    pub libclang: Libclang,
    #[serde(default, rename = "release")]
    pub releases: Vec<Spanned<Release>>,
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(skip)]
    pub text: String,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &std::fs::read_to_string(path).or_cannot("read", path)?)
    }

    /// The manifest that this generator was built with.
    pub fn built_in() -> Result<Self> {
        let text = include_str!("../../../cuda-headers-manifest.toml");
        Self::parse(Path::new("<built-in manifest>"), text)
    }

    /// `path` names the file in messages, and anchors relative paths.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let manifest: Self = toml::from_str(text).map_err(|error| {
            let location = error.span().map(|span| Location::of_offset(path, text, span.start));
            Problem::new(error.message()).at(location)
        })?;
        Ok(Self { path: path.to_owned(), text: text.to_owned(), ..manifest })
    }

    pub fn locate(&self, span: Range<usize>) -> Location {
        Location::of_offset(&self.path, &self.text, span.start)
    }
}
