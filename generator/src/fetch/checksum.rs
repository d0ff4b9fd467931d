//! Checksums: a strong one for what is downloaded, and a fast one to notice damage afterwards.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::disk;

/// A file's SHA-256, as the manifest writes it.
pub fn sha256(file: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    read_in_pieces(file, |piece| hasher.update(piece))?;
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

/// A line for each file below `folder`, which changes when the file does.
pub fn inventory(folder: &Path) -> io::Result<String> {
    let describe = |path: String| {
        let (mut hasher, mut size) = (crc32fast::Hasher::new(), 0);
        read_in_pieces(&folder.join(&path), |piece| {
            hasher.update(piece);
            size += piece.len();
        })?;
        Ok(format!("{:08x} {size} {path}\n", hasher.finalize()))
    };
    disk::walk(folder, &[])?.into_iter().map(describe).collect()
}

fn read_in_pieces(file: &Path, mut take: impl FnMut(&[u8])) -> io::Result<()> {
    let mut reader = BufReader::with_capacity(128 << 10, File::open(file)?);
    loop {
        let piece = reader.fill_buf()?;
        let length = piece.len();
        if length == 0 {
            return Ok(());
        }
        take(piece);
        reader.consume(length);
    }
}
