//! Adds what C does not say about a pointer.

use crate::error::Result;
use crate::manifest::Manifest;
use crate::model::Api;

pub fn apply(_api: &mut Api, _manifest: &Manifest) -> Result<()> {
    Ok(())
}
