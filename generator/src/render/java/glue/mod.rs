//! The JNI glue of each library: a native method and a typed C function for each function.

mod c;

use heck::ToUpperCamelCase;
use serde::Serialize;

use super::call::{Argument, Call, Returns};
use super::primitive::Primitive;
use super::surface::ApiClass;
use super::text::{identifier, string_literal};
use super::{layout, sources};
use crate::error::Result;
use crate::model::{Api, Library, Scalar, Type};
use crate::render::{Files, templates};

pub struct Glue<'a> {
    library: &'a Library,
    calls: Vec<Call<'a>>,
}

#[derive(Serialize)]
struct ClassView<'a> {
    package: &'a str,
    name: String,
    library: String,
    no_library: i32,
    no_symbol: i32,
    methods: Vec<MethodView>,
}

#[derive(Serialize)]
struct MethodView {
    native: String,
    signature: String,
    /// Makes the call if there is a function, and keeps its result in `returned`.
    call: String,
    trace: String,
}

pub fn class_name(library: &Library) -> String {
    format!("{}Glue", library.name.to_upper_camel_case())
}

/// One for each library that Java binds.
pub fn of<'a>(api: &Api, classes: &[ApiClass<'a>]) -> Vec<Glue<'a>> {
    let glue = |library| {
        let names = classes.iter().filter(|class| class.library == library).flat_map(|c| &c.names);
        let exact = names.filter(|name| name.plain.is_none());
        Glue { library, calls: exact.map(|name| Call::new(api, library, name.function)).collect() }
    };
    classes.iter().filter(|class| class.is_main).map(|class| glue(class.library)).collect()
}

impl Glue<'_> {
    /// Keyed from the source root.
    pub fn java(&self, api: &Api) -> Result<Files> {
        let view = ClassView {
            package: &api.package.java.package,
            name: class_name(self.library),
            library: string_literal(&self.library.name),
            no_library: self.library.no_library.cast_signed(),
            no_symbol: self.library.no_symbol.cast_signed(),
            methods: self.calls.iter().map(|call| method(api, call)).collect(),
        };
        let source = |prefix: &str| {
            let text = templates::render(&format!("java/{prefix}Glue.java.tera"), &view)?;
            Ok((sources::path(view.package, &format!("{prefix}{}", view.name)), text))
        };
        ["", "Watched"].into_iter().map(source).collect()
    }
}

fn method(api: &Api, call: &Call<'_>) -> MethodView {
    let (name, returns) = (identifier(&call.function.name), call.returns.keyword());
    let parameters = call.arguments.iter().map(|a| format!("{} {}", a.keyword(), a.name));
    let parameters: Vec<_> =
        ["long functionAddress".into()].into_iter().chain(parameters).collect();
    let arguments: Vec<_> =
        ["functionAddress".into()].into_iter().chain(call.argument_names()).collect();

    let (if_absent, traced) = match call.returns {
        Returns::Result => ("unavailable()", "result(returned)"),
        Returns::Address => ("0", "returned"),
    };
    let guard = format!("{returns} returned = absent(functionAddress) ? {if_absent} :");
    let formats: Vec<_> = call.arguments.iter().map(|argument| format_of(api, argument)).collect();
    let labels = [&call.function.symbol, &formats.join(", ")].map(|text| string_literal(text));
    let trace: Vec<_> =
        (["startNanos", "System.nanoTime()", traced].map(str::to_owned).into_iter())
            .chain(labels)
            .chain(call.argument_names())
            .collect();
    MethodView {
        native: layout::list(&format!("native {returns} {name}("), &parameters, ");", 4),
        signature: layout::list(&format!("{returns} {name}("), &parameters, ") {", 4),
        call: layout::list(&format!("{guard} super.{name}("), &arguments, ");", 8),
        trace: layout::list("Trace.log(", &trace, ");", 8),
    }
}

/// How the trace shows an argument: addresses and handles in hexadecimal.
fn format_of(api: &Api, argument: &Argument<'_>) -> String {
    let is_size =
        matches!(api.resolve(&argument.parameter.ty), Type::Scalar(Scalar::USize | Scalar::ISize));
    let is_address = matches!(argument.primitive, None | Some(Primitive::Pointer)) && !is_size;
    format!("{}={}", argument.parameter.name, if is_address { "%#x" } else { "%s" })
}
