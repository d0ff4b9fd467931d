//! Moving to a new release: pinning it, reporting what it changes, and guarding the public API.

pub mod guard;
pub mod pin;
pub mod report;
