//! A line of a Java class's banner. There is one for each header that needs the class.

use std::fmt;
use std::path::{Component, Path, PathBuf};

use super::BANNER;

const STALE: &str = " It has not been mirrored since the class changed.";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    /// Its path from the source root, which has a `/`. Version 0.1.0 wrote only the file's name.
    pub header: String,
    pub package: String,
    /// The file in which the header finds the type, if that is another.
    pub declared_in: Option<String>,
    /// Another header has changed the class, and this one has yet to agree.
    pub is_stale: bool,
}

impl Owner {
    pub fn parse(line: &str) -> Option<Self> {
        let rest = line.strip_prefix(BANNER)?.strip_prefix(" from ")?;
        let (subject, notes) = rest.split_once("; do not edit.")?;
        let (header, package) = subject.rsplit_once(" for ")?;
        let declared = notes.trim_end_matches(STALE).strip_prefix(" Declared in ");
        Some(Self {
            header: header.to_owned(),
            package: package.to_owned(),
            declared_in: declared.and_then(|file| file.strip_suffix('.')).map(String::from),
            is_stale: notes.ends_with(STALE),
        })
    }

    pub fn has_path(&self) -> bool {
        self.header.contains('/')
    }

    pub fn declaration(&self) -> &str {
        self.declared_in.as_ref().unwrap_or(&self.header)
    }

    /// Whether the header has been moved or deleted.
    pub fn is_gone(&self, root: &Path) -> bool {
        self.has_path() && !self.header.contains('?') && !root.join(&self.header).exists()
    }

    /// Whether this stored line stands for the header of `run`, where that is now or was before.
    pub fn means(&self, run: &Self, root: &Path) -> bool {
        let name = |owner: &'_ Self| owner.header.rsplit('/').next().map(str::to_owned);
        let may_have_moved = !self.has_path() || self.is_gone(root);
        self.package == run.package
            && (self.header == run.header || may_have_moved && name(self) == name(run))
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{BANNER} from {} for {}; do not edit.", self.header, self.package)?;
        self.declared_in.iter().try_for_each(|file| write!(f, " Declared in {file}."))?;
        f.write_str(if self.is_stale { STALE } else { "" })
    }
}

/// How a banner names `file`. It is the same wherever the project lies and the command is run.
pub fn path_from(root: &Path, file: &Path) -> String {
    let (root, file) = (real(root), real(file));
    let shared = root.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let ups = root.components().skip(shared).map(|_| Component::ParentDir);
    let start = (shared == root.components().count()).then_some(Component::CurDir);
    let parts = start.into_iter().chain(ups).chain(file.components().skip(shared));
    let parts: Vec<_> = parts.map(|part| part.as_os_str().to_string_lossy()).collect();
    // Java reads a backslash even in a comment.
    parts.join("/").replace(|c: char| c.is_control() || c == '\\' || c == ';', "?")
}

/// With no links, as far as it exists.
fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = |up: &Path| Some(up.canonicalize().ok()?.join(path.strip_prefix(up).ok()?));
    path.ancestors().find_map(resolved).unwrap_or_else(|| path.clone())
}
