//! The public modules: the root, one for each major, and the `per_thread` of each.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::dialect::Dialect;
use super::docs::Docs;
use super::functions::Functions;
use super::headers::{HeaderModule, condition, typedef_of_enum};
use super::items::{Scope, names};
use super::source::Doc;
use super::{Sources, libraries};
use crate::error::Result;
use crate::model::{Api, Lifespan, Type, TypeDef, TypeKind};

pub fn render(api: &Api, headers: &[HeaderModule], sources: &mut Sources) -> Result<()> {
    let docs = Docs::new(api);
    let module = |dialect| Module { api, docs: &docs, dialect }.contents();
    let root = Dialect::root(api);
    sources.add("lib.rs", crate_root(api, headers))?;
    sources.add("per_thread.rs", module(Dialect { per_thread: true, ..root }))?;
    for major in api.majors() {
        if major == root.major {
            let doc = Doc::new(&format!("The API of CUDA {major}: the same as the crate's root."));
            let doc = doc.inner();
            let items = quote!(#doc #[doc(no_inline)] pub use super::{per_thread, *};);
            sources.add(&format!("v{major}.rs"), items)?;
        } else {
            let [legacy, per_thread] =
                [false, true].map(|per_thread| Dialect { major, per_thread });
            sources.add(&format!("v{major}/mod.rs"), module(legacy))?;
            sources.add(&format!("v{major}/per_thread.rs"), module(per_thread))?;
        }
    }
    Ok(())
}

fn crate_root(api: &Api, headers: &[HeaderModule]) -> TokenStream {
    let header_modules = headers.iter().map(|HeaderModule { name, condition }| {
        quote!(#condition mod #name; #condition pub use #name::*;)
    });
    let majors = api.majors().into_iter().map(|major| format_ident!("v{major}"));
    let load_functions = libraries::load_functions(api, Dialect::root(api));
    let nothing_to_call = api.functions.is_empty().then(|| quote!(#[allow(unused)]));
    quote! {
        #![doc = include_str!("../README.md")]
        #![allow(deprecated, non_camel_case_types, non_snake_case, non_upper_case_globals)]
        #![allow(clippy::too_many_arguments, clippy::type_complexity)]

        #[cfg(not(target_pointer_width = "64"))]
        compile_error!("CUDA, and the layouts in this crate, need a 64-bit target");

        #[macro_use]
        #nothing_to_call
        mod runtime;
        mod arities;
        mod libraries;
        mod symbols;

        pub mod per_thread;
        #(pub mod #majors;)*

        use runtime::Dialect;
        pub use runtime::{Library, LoadError, Symbol, Version};

        #(#header_modules)*
        #load_functions
    }
}

/// A module other than the root. It globs its parent and shadows what differs.
struct Module<'a> {
    api: &'a Api,
    docs: &'a Docs<'a>,
    dialect: Dialect,
}

impl Module<'_> {
    fn contents(&self) -> TokenStream {
        let Dialect { major, per_thread } = self.dialect;
        let scope = Scope::new(self.api, "").under_major(major);
        let (summary, own) = if per_thread {
            (format!("The API of CUDA {major}, with the per-thread default stream."), quote!())
        } else {
            let (types, constants) = (self.types(&scope), self.constants(&scope));
            let summary = format!("The API as the last headers of CUDA {major} have it.");
            (summary, quote!(#types #constants))
        };
        let doc = Doc::new(&summary)
            .paragraph("It has everything that its parent has. Only what differs is listed here.")
            .inner();
        let child = (!per_thread).then(|| {
            quote!(
                pub mod per_thread;
            )
        });
        let load_functions = libraries::load_functions(self.api, self.dialect);
        let functions = self.functions(&scope);
        // Whether these are used depends on the features.
        let imports = scope.ffi_import().into_iter().chain([quote!(
            use crate::runtime::Slot;
        )]);
        quote! {
            #doc
            #child
            #(#[allow(unused_imports)] #imports)*
            use crate::{libraries, runtime::Dialect};
            #[doc(no_inline)]
            pub use super::*;
            #load_functions
            #own
            #functions
        }
    }

    fn functions(&self, scope: &Scope) -> TokenStream {
        let (api, dialect) = (self.api, self.dialect);
        let writer = Functions { api, docs: self.docs, scope };
        let inherited = dialect.parent(api).bindings(api);
        let mut changed: Vec<_> = dialect
            .bindings(api)
            .zip(inherited)
            .filter(|(own, inherited)| own != inherited)
            .collect();
        changed.sort_by_key(|((name, _), _)| *name);

        let items = changed.into_iter().map(|((name, binding), _)| {
            // The root and its `per_thread` define each function once.
            let home = Dialect { per_thread: binding.per_thread, ..Dialect::root(api) };
            let is_home = home == dialect && name == binding.function.name;
            let item = if is_home || binding != home.exact(api, binding.function) {
                writer.definition(name, &binding).unwrap_or_default()
            } else if home.per_thread {
                writer.alias(name, &binding, &quote!(crate::per_thread))
            } else {
                writer.alias(name, &binding, &quote!(crate))
            };
            let condition = condition(api, &binding.function.origin);
            quote!(#condition #item)
        });
        items.collect()
    }

    fn types(&self, scope: &Scope) -> TokenStream {
        let major = self.dialect.major;
        let items = self.api.types.values().filter_map(|definition| {
            let TypeDef { name, origin, kind } = definition;
            if !self.means_another_type(&Type::named(name)) && !self.spares(&origin.lifespan) {
                return None;
            }
            let item = match kind {
                TypeKind::Alias(_) => typedef_of_enum(scope, definition, major)
                    .unwrap_or_else(|| scope.definition(definition)),
                TypeKind::Record(_) | TypeKind::Opaque => {
                    let name = names::item(name);
                    quote!(pub type #name = crate::#name;)
                }
                // An alias would lose the constructor.
                TypeKind::Enum(_) => return None,
            };
            let doc = self.docs.definition(definition, major).outer();
            let (condition, deprecation) =
                (condition(self.api, origin), self.deprecation(scope, &origin.lifespan));
            Some(quote!(#doc #condition #deprecation #item))
        });
        items.collect()
    }

    fn constants(&self, scope: &Scope) -> TokenStream {
        let changed = self.api.constants.values().filter(|constant| {
            constant.values.at(self.dialect.major) != self.api.value(constant)
                || self.means_another_type(&constant.ty)
                || self.spares(&constant.origin.lifespan)
        });
        let items = changed.map(|constant| {
            let (doc, item) = (self.docs.constant(constant).outer(), scope.constant(constant));
            let condition = condition(self.api, &constant.origin);
            let deprecation = self.deprecation(scope, &constant.origin.lifespan);
            quote!(#doc #condition #deprecation #item)
        });
        items.collect()
    }

    /// Whether `ty` goes through a typedef whose target here is not the root's.
    fn means_another_type(&self, ty: &Type) -> bool {
        ty.names().into_iter().any(|name| match self.api.types.get(name).map(|named| &named.kind) {
            Some(TypeKind::Alias(targets)) => {
                let target = targets.at(self.dialect.major);
                target != targets.at(self.api.package.default_major)
                    || self.means_another_type(target)
            }
            _ => false,
        })
    }

    /// Whether the root warns of an item and this module does not.
    fn spares(&self, lifespan: &Lifespan) -> bool {
        Dialect::root(self.api).warns_of(self.api, lifespan)
            && !self.dialect.warns_of(self.api, lifespan)
    }

    fn deprecation(&self, scope: &Scope, lifespan: &Lifespan) -> Option<TokenStream> {
        scope.deprecation(lifespan).filter(|_| self.dialect.warns_of(self.api, lifespan))
    }
}
