//! The loader of each library, and the public functions that run them.

use heck::{ToShoutySnakeCase, ToSnakeCase};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::dialect::Dialect;
use super::items::{names, number};
use super::source::Doc;
use super::{Sources, docs};
use crate::error::{Problem, Result};
use crate::model::{Api, Library};
use crate::render::templates;

/// The libraries that some header belongs to. The first is the driver.
pub fn in_use(api: &Api) -> impl Iterator<Item = &Library> {
    let has_header = |library: &&Library| api.headers.iter().any(|h| h.library == library.name);
    api.libraries.iter().filter(has_header)
}

/// The name of the library's `Loader`.
pub fn loader(library: &Library) -> Ident {
    names::item(&library.name.to_shouty_snake_case())
}

/// A library is there if one of its headers is.
fn condition(api: &Api, library: &Library) -> Option<TokenStream> {
    let headers = api.headers.iter().filter(|header| header.library == library.name);
    match &headers.map(|header| header.feature.as_ref()).collect::<Option<Vec<_>>>()?[..] {
        [feature] => Some(quote!(#[cfg(feature = #feature)])),
        features => Some(quote!(#[cfg(any(#(feature = #features),*))])),
    }
}

pub fn render(api: &Api, sources: &mut Sources) -> Result<()> {
    let searches = templates::under("rust/src/libraries");
    let (mut modules, mut loaders) = (Vec::new(), Vec::new());
    for library in in_use(api) {
        let file = format!("{}.rs", library.name);
        let Some((_, text)) = searches.iter().find(|(path, _)| *path == file) else {
            let known = searches.iter().map(|(path, _)| format!("`{}`", path.replace(".rs", "")));
            let problem = format!("there is no Rust loader for the library `{}`", library.name);
            let help = format!("the loaders are {}", docs::join(known));
            return Err(Problem::new(problem).help(help).into());
        };
        sources.add_text(&format!("libraries/{file}"), text);

        let (module, name) = (names::item(&library.name), loader(library));
        let (no_library, no_symbol) = (number(library.no_library), number(library.no_symbol));
        let condition = condition(api, library);
        modules.push(quote!(#condition mod #module;));
        loaders.push(quote! {
            #condition
            pub(crate) static #name: Loader = Loader::new(#module::search, #no_library, #no_symbol);
        });
    }
    let majors = api.majors().into_iter().map(number);
    let items = quote! {
        //! How each library is found, and the result of a call without it or without the symbol.
        #(#modules)*
        use crate::runtime::Loader;
        /// For a library whose file is named after its major version.
        #[allow(dead_code)]
        const MAJORS: &[u32] = &[#(#majors),*];
        #(#loaders)*
    };
    sources.add("libraries/mod.rs", items)
}

/// `load` for the driver and `load_<name>` for each other library, as a module has them.
pub fn load_functions(api: &Api, dialect: Dialect) -> TokenStream {
    let functions = in_use(api).enumerate().map(|(index, library)| {
        let (name, title) = match index {
            0 => ("load".to_owned(), "the driver".to_owned()),
            _ => (format!("load_{}", library.name.to_snake_case()), library.name.to_uppercase()),
        };
        let variable = format!("CUBIND_LIB{}", library.name.to_uppercase());
        let doc = Doc::new(&format!("Loads {title}, or tells why it cannot be loaded."))
            .paragraph(&format!(
                "This is optional, since any call loads it. The search runs once in a process, and \
                 tries only the file in `{variable}` if that is set. The result takes names as \
                 this module does."
            ))
            .outer();
        let (name, loader, condition) =
            (names::item(&name), loader(library), condition(api, library));
        let (major, per_thread) = (number(dialect.major), dialect.per_thread);
        quote! {
            #doc
            #condition
            pub fn #name() -> Result<Library, LoadError> {
                Library::load(&libraries::#loader, Dialect::new(#major, #per_thread))
            }
        }
    });
    functions.collect()
}
