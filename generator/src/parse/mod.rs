//! Reads one release's headers.

pub mod clang;
pub mod cxx;
pub mod probe;
pub mod shims;
pub mod target;
