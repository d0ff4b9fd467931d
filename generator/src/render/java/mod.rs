//! The Java back end: a Maven project in `java/`, and its C glue in `jni/`.

pub mod callbacks;
mod layer;
pub mod primitive;
pub mod sources;
pub mod structs;
pub mod text;

use super::Files;
use crate::error::Result;
use crate::model::Api;

pub fn render(api: &Api) -> Result<Files> {
    let classes = structs::Classes::new(api)?;

    let mut java = classes.render()?;
    java.extend(layer::render(api, &java)?);
    Ok(sources::place(java))
}
