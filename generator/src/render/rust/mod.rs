//! The Rust back end.

use super::Files;
use crate::error::Result;
use crate::model::Api;

pub fn render(_api: &Api) -> Result<Files> {
    Ok(Files::new())
}
