//! The Java back end: a Maven project in `java/`, and its C glue in `jni/`.

mod call;
pub mod callbacks;
mod catalog;
mod class_file;
mod constants;
pub mod device_objects;
mod functions;
mod glue;
pub mod layout;
mod lookup;
pub mod lwjgl;
mod memory;
pub mod mirror;
mod needs;
pub mod primitive;
mod project;
mod room;
mod search_table;
pub mod sources;
pub mod spelling;
pub mod structs;
mod surface;
pub mod text;

use self::sources::BANNER;
use super::Files;
use crate::error::Result;
use crate::model::Api;

pub fn render(api: &Api) -> Result<Files> {
    let lwjgl = lwjgl::Lwjgl::built_in()?;
    let structs = structs::Classes::new(api)?;
    let classes = surface::classes(api, &lwjgl);

    let mut files = project::build_files(api)?;
    let mut java = project::run_time(api)?;
    java.extend(structs.render()?);
    java.extend(functions::render(api, &lwjgl, &structs, &classes)?);
    java.extend(catalog::render(api, &classes));
    for glue in glue::of(api, &classes) {
        java.extend(glue.java(api)?);
        let c = glue.c(api)?.into_iter();
        files.extend(c.map(|(path, text)| (format!("jni/{path}"), format!("{BANNER}{text}"))));
    }
    java.extend(device_objects::render(api)?);
    files.extend(device_objects::native_methods(&java));
    java.extend(project::module(api, &java)?);

    files.extend(sources::place(java));
    Ok(files)
}
