//! File operations that the cache and the output folder share.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::error::{Problem, Result};

/// Turns a failed file operation into an error that names the file.
pub trait OrCannot<T> {
    fn or_cannot(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> OrCannot<T> for io::Result<T> {
    fn or_cannot(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|error| {
            let problem = Problem::io(verb, path, &error);
            match error.kind() {
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
                    problem.help("free some space and run the command again").into()
                }
                _ => problem.into(),
            }
        })
    }
}

/// Everything below `root` but folders, sorted, with `/` between the parts of a path. Links are not
/// followed, and whatever has one of the `ignored` names is passed over.
pub fn walk(root: &Path, ignored: &[&str]) -> io::Result<Vec<String>> {
    let mut found = Vec::new();
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if ignored.contains(&name.as_str()) {
                continue;
            }
            if entry.file_type()?.is_dir() {
                folders.push(format!("{folder}{name}/"));
            } else {
                found.push(format!("{folder}{name}"));
            }
        }
    }
    found.sort();
    Ok(found)
}

/// Whether `path`, with `/` between its parts, stays below any folder on any system.
pub fn stays_inside(path: &str) -> bool {
    path.split('/')
        .all(|part| !matches!(part, "" | "." | "..") && !part.contains(['\\', ':', '\0']))
}

/// Removes a file or a whole folder, if there is one.
pub fn remove(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path).or_cannot("remove", path),
        Ok(_) => fs::remove_file(path).or_cannot("remove", path),
        Err(_) => Ok(()),
    }
}

pub fn create_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), |folder| fs::create_dir_all(folder).or_cannot("create", folder))
}

/// Waits until no other run holds `folder`, and holds it until the result is dropped or the process
/// dies. On a file system that has no locks, runs are not kept apart.
pub fn lock(folder: &Path) -> Option<File> {
    // Windows cannot lock a folder, so there a file that is named after it stands in.
    let file = if cfg!(windows) {
        let name = fs::canonicalize(folder).ok()?.to_string_lossy().replace(['\\', ':', '?'], "-");
        File::create(std::env::temp_dir().join(format!("cubind{name}.lock")))
    } else {
        File::open(folder)
    };
    file.ok().filter(|file| file.lock().is_ok())
}
