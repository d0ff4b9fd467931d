//! Opens a library once, and keeps account of the attempts that fail.

use std::env;
use std::error::Error;
use std::ffi::c_void;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::{append, bad_file, Version};

/// Finds one library, or says why it cannot.
type Search = fn() -> Result<Loaded, String>;

/// One shared library, which is searched for on first use and never unloaded.
pub(crate) struct Loader {
    search: Search,
    /// The result of a call when the library did not load.
    pub(super) no_library: u32,
    /// The result of a call when the library lacks the symbol.
    pub(super) no_symbol: u32,
    outcome: OnceLock<Result<Loaded, String>>,
}

impl Loader {
    pub(crate) const fn new(search: Search, no_library: u32, no_symbol: u32) -> Self {
        Self { search, no_library, no_symbol, outcome: OnceLock::new() }
    }

    pub(super) fn load(&self) -> &Result<Loaded, String> {
        self.outcome.get_or_init(self.search)
    }
}

pub(crate) struct Loaded {
    handle: libloading::Library,
    pub(crate) path: PathBuf,
    pub(crate) version: Version,
}

impl Loaded {
    pub(crate) fn open(path: &Path) -> Result<Self, String> {
        // SAFETY: this runs the initialisers of NVIDIA's library, or of one that the user named.
        match unsafe { libloading::Library::new(path) } {
            Ok(handle) => Ok(Self { handle, path: path.into(), version: Version::from_number(0) }),
            Err(error) => Err(bad_file::diagnose(path).unwrap_or_else(|| system_message(&error))),
        }
    }

    pub(crate) fn address(&self, symbol: &str) -> Option<*mut c_void> {
        // SAFETY: the address of any symbol is a valid raw pointer.
        let address = *unsafe { self.handle.get::<*mut c_void>(symbol.as_bytes()) }.ok()?;
        (!address.is_null()).then_some(address)
    }
}

fn system_message(error: &libloading::Error) -> String {
    match cfg!(windows).then(|| error.source()) {
        Some(Some(source)) => source.to_string(),
        _ => error.to_string(),
    }
}

/// A search in progress.
pub(crate) struct Attempts {
    /// Tells the library's version, or why it is not the library that is wanted.
    identify: fn(&Loaded) -> Result<Version, String>,
    /// One line that lists each failed attempt.
    report: String,
}

impl Attempts {
    /// Tries the file that `variable` names if that is set, and otherwise runs `search`.
    pub(crate) fn run(
        title: &str,
        variable: &str,
        identify: fn(&Loaded) -> Result<Version, String>,
        search: fn(&mut Self) -> Option<Loaded>,
    ) -> Result<Loaded, String> {
        let mut attempts = Self { identify, report: String::new() };
        append(&mut attempts.report, &["cannot load ", title, ": "]);
        let (found, advice) = match env::var_os(variable).filter(|file| !file.is_empty()) {
            Some(file) => (attempts.try_file(file.as_ref()), " chose this file"),
            None => (search(&mut attempts), " can name another file"),
        };
        append(&mut attempts.report, &[variable, advice]);
        found.ok_or(attempts.report)
    }

    /// A bare file name is left to the system's search.
    pub(crate) fn try_file(&mut self, path: &Path) -> Option<Loaded> {
        let opened = Loaded::open(path).and_then(|mut library| {
            library.version = (self.identify)(&library)?;
            Ok(library)
        });
        opened.map_err(|cause| self.note(path, &cause)).ok()
    }

    pub(crate) fn note(&mut self, place: &Path, cause: &str) {
        let place = place.to_string_lossy();
        // The system's message mostly starts with the file's name.
        let cause = cause.strip_prefix(&*place).and_then(|c| c.strip_prefix(": ")).unwrap_or(cause);
        append(&mut self.report, &["tried ", &place, " (", cause, "); "]);
    }
}
