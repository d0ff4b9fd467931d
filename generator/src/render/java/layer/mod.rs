//! Package `cubind`.

use crate::error::Result;
use crate::model::Api;
use crate::render::Files;

pub fn render(_api: &Api, _bindings: &Files) -> Result<Files> {
    Ok(Files::new())
}
