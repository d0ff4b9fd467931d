//! The files under `templates/`, which are built into the generator.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Serialize;
use tera::{Context, Tera};

use crate::error::{Problem, Result};

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");

static TERA: LazyLock<tera::TeraResult<Tera>> = LazyLock::new(|| {
    let mut tera = Tera::new();
    tera.add_raw_templates(under("").into_iter().filter(|(path, _)| path.ends_with(".tera")))?;
    Ok(tera)
});

/// Lays out a view with the template at `path`, such as `java/pom.xml.tera`. Nothing is escaped.
pub fn render(path: &str, view: &impl Serialize) -> Result<String> {
    let failure = |error: &tera::Error| Problem::new(format!("template {path}: {error}"));
    let tera = TERA.as_ref().map_err(failure)?;
    let text = Context::from_serialize(view).and_then(|context| tera.render(path, &context));
    Ok(text.map_err(|error| failure(&error))?)
}

/// Every file below a folder of `templates/`, as its path from that folder and its text.
pub fn under(folder: &str) -> Vec<(String, String)> {
    let root = if folder.is_empty() { Some(&TEMPLATES) } else { TEMPLATES.get_dir(folder) };
    root.map(crate::embedded::files).unwrap_or_default()
}
