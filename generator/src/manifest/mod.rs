//! Reads `cuda-headers-manifest.toml`: what to fetch, what to bind, and the reviewed exceptions.

mod checks;
mod document;
mod names;
mod pins;
pub mod rules;

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use document::Document;
pub use document::read_toml;
pub use names::{c_identifier, java_package};
pub use pins::{Libclang, Release, Wheel, WheelName};

use crate::disk::OrCannot;
use crate::error::{Error, Location, Problem, Result};
use crate::model::{Header, Library, Package};

pub const FILE_NAME: &str = "cuda-headers-manifest.toml";

/// The one value of `format` that this generator reads.
pub const FORMAT: u32 = 1;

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
        let bytes = std::fs::read(path).or_cannot("read the manifest", path)?;
        let text = str::from_utf8(&bytes).map_err(|error| {
            let location =
                Location::of_offset(path, &String::from_utf8_lossy(&bytes), error.valid_up_to());
            Problem::new("this is not UTF-8 text").at(location).help("save the file as UTF-8")
        })?;
        Self::parse(path, text)
    }

    /// The manifest that this generator was built with.
    pub fn built_in() -> Result<Self> {
        let text = include_str!("../../../cuda-headers-manifest.toml");
        Self::parse(Path::new("<built-in manifest>"), text)
    }

    /// `path` names the file in messages, and anchors relative paths.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let document = Document::parse(path, text)?;
        checks::format(&document)?;
        let mut problems = checks::all(&document);
        match document.decode::<Self>() {
            Ok(manifest) if problems.is_empty() => {
                return Ok(Self { path: path.to_owned(), text: text.to_owned(), ..manifest });
            }
            Ok(_) => {}
            Err(error) => problems.extend(error.problems),
        }
        problems.sort_by(|a, b| a.location.cmp(&b.location));
        Err(Error { problems })
    }

    pub fn locate(&self, span: Range<usize>) -> Location {
        Location::of_offset(&self.path, &self.text, span.start)
    }
}
