//! The headers of an installed toolkit, as one more release.

use std::fs;
use std::path::{Path, PathBuf};

use super::{HeaderSet, Inputs};
use crate::disk::OrCannot;
use crate::error::{Location, Problem, Result};
use crate::model::Version;

const MAIN_HEADER: &str = "cuda.h";
const VERSION_MACRO: &str = "CUDA_VERSION";

#[derive(Clone, Debug)]
pub struct Toolkit {
    pub version: Version,
    pub include_dir: PathBuf,
}

impl Toolkit {
    /// `folder` is the toolkit's root or its `include` folder.
    pub fn find(folder: &Path) -> Result<Self> {
        // Conda keeps the headers only below `targets`, where other toolkits link `include` to.
        let mut targets: Vec<_> = (fs::read_dir(folder.join("targets")).into_iter().flatten())
            .filter_map(|target| Some(target.ok()?.path().join("include")))
            .collect();
        targets.sort();
        let mut candidates = [folder.to_owned(), folder.join("include")].into_iter().chain(targets);
        let Some(found) = candidates.find(|dir| dir.join(MAIN_HEADER).is_file()) else {
            fs::read_dir(folder).or_cannot("read the folder", folder)?;
            let message = format!("there is no {MAIN_HEADER} in {}", folder.display());
            let help = "give --include a CUDA toolkit's root, or its `include` folder";
            return Err(Problem::new(message).help(help).into());
        };
        Ok(Self {
            version: version_of(&found.join(MAIN_HEADER))?,
            include_dir: std::path::absolute(&found).or_cannot("find", &found)?,
        })
    }

    /// Adds its headers to `inputs`, where they stand in for those of a pinned release of the same
    /// number. It borrows no file of another release, which need not compile with its own: the merge
    /// takes the headers that it lacks from the releases that have them.
    pub fn add_to(&self, inputs: &mut Inputs) {
        let (releases, own) = (&mut inputs.releases, self.include_dir.clone());
        match releases.binary_search_by_key(&self.version, |release| release.version) {
            Ok(same) => releases[same].include_dirs.insert(0, own),
            Err(later) => {
                releases.insert(later, HeaderSet { version: self.version, include_dirs: vec![own] })
            }
        }
    }
}

fn version_of(header: &Path) -> Result<Version> {
    let bytes = fs::read(header).or_cannot("read", header)?;
    let text = String::from_utf8_lossy(&bytes);
    let help = format!("its release is taken from a line like `#define {VERSION_MACRO} 12090`");
    let definition = text.lines().zip(1..).find_map(|(line, number)| {
        let directive = line.trim_start_matches(['\u{feff}', ' ', '\t']).strip_prefix('#')?;
        let mut words = directive.split([' ', '\t', '(', ')', '/']).filter(|word| !word.is_empty());
        (words.next()? == "define" && words.next()? == VERSION_MACRO)
            .then(|| (words.next().unwrap_or_default(), number))
    });
    let Some((value, line)) = definition else {
        let fault = match text.trim() {
            "" => "is empty".to_owned(),
            _ => format!("does not define {VERSION_MACRO}"),
        };
        return Err(Problem::new(format!("{} {fault}", header.display())).help(help).into());
    };
    match value.trim_end_matches(['u', 'U', 'l', 'L']).parse() {
        Ok(number @ 1000..1_000_000) => Ok(Version::from_number(number)),
        _ => Err(Problem::new(format!("`{value}` is not the number of a CUDA release"))
            .at(Location { file: header.to_owned(), line })
            .help(help)
            .into()),
    }
}
