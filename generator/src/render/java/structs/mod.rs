//! Classes for structs and unions.

use crate::error::Result;
use crate::model::Api;
use crate::render::Files;

pub struct Classes;

impl Classes {
    pub fn new(_api: &Api) -> Result<Self> {
        Ok(Self)
    }

    pub fn render(&self) -> Result<Files> {
        Ok(Files::new())
    }
}
