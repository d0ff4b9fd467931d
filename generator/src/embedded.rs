//! Reads a folder that is built into the generator.

use include_dir::Dir;

/// Every file below `root`, sorted, as its path from `root` and its text. Both are the same from a
/// Windows checkout as from any other.
pub fn files(root: &Dir<'_>) -> Vec<(String, String)> {
    let mut found = Vec::new();
    let mut folders = vec![root];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        found.extend(folder.files().map(|file| {
            let path = file.path().strip_prefix(root.path()).unwrap_or(file.path());
            let text = String::from_utf8_lossy(file.contents());
            (path.to_string_lossy().replace('\\', "/"), text.replace("\r\n", "\n"))
        }));
    }
    found.sort();
    found
}
