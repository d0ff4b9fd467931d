//! Package `cubind`: hand-written classes, and lists of names that come from the model.

mod enums;
mod needs;

use super::sources;
use crate::error::Result;
use crate::model::Api;
use crate::render::Files;

const PACKAGE: &str = "cubind";

/// The package's sources, or only a note if `bindings` lack something that they use.
pub fn render(api: &Api, bindings: &Files) -> Result<Files> {
    let mut files = sources::hand_written(api, "java/layer/src");
    let lists = enums::Lists::built_in()?;

    let mut missing = needs::missing_imports(&api.package.java.package, &files, bindings);
    missing.extend(lists.missing_types(api));
    if !missing.is_empty() {
        let names: String = missing.iter().map(|name| format!("  {name}\n")).collect();
        let note = format!("Package {PACKAGE} is left out, since the bindings lack:\n{names}");
        return Ok(Files::from([(format!("{PACKAGE}/LEFT-OUT.txt"), note)]));
    }

    files.extend(lists.render(api)?);
    Ok(files)
}
