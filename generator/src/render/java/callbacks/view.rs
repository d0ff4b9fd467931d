//! What the templates of a callback's class and interface lay out.

use serde::Serialize;

use super::super::class_file::{Facts, native_type};
use super::super::memory;
use super::super::primitive::Primitive;
use super::super::{layout, text};
use super::Callback;
use crate::model::{Api, Extent, Parameter, Scalar, Type};

#[derive(Serialize)]
pub(super) struct View<'a> {
    name: &'a str,
    interface: &'a str,
    c_name: String,
    c_type: String,
    declaration: String,
    facts: Facts,
    /// libffi's types of the result and of each parameter.
    ffi_types: String,
    /// The declaration of `invoke`, with C's types in annotations.
    invoke: String,
    returns: &'static str,
    parameters: String,
    arguments: String,
    /// The statement that takes the arguments from libffi and gives it the result.
    dispatch: String,
    on_exception: Option<String>,
    decoders: Vec<Decoder>,
}

/// A static method that turns a `char *` argument into a string.
#[derive(Serialize)]
struct Decoder {
    name: String,
    text: String,
    parameters: String,
    arguments: String,
}

impl<'a> View<'a> {
    pub fn new(api: &Api, callback: &'a Callback<'_>) -> Self {
        let signature = callback.signature;
        let result = Primitive::of(api, &signature.returns);
        let returns = result.map_or("void", Primitive::keyword);
        let parameters: Vec<_> = (signature.parameters.iter())
            .filter_map(|it| Some((it, Primitive::of(api, &it.ty)?, variable(&it.name))))
            .collect();

        let annotated = |java: &str, ty| match native_type(java, ty) {
            Some(annotation) => format!("{annotation} {java}"),
            None => java.to_owned(),
        };
        let declared: Vec<_> = (parameters.iter())
            .map(|(it, java, name)| format!("{} {name}", annotated(java.keyword(), &it.ty)))
            .collect();
        let plain = parameters.iter().map(|(_, java, name)| format!("{} {name}", java.keyword()));
        let names: Vec<_> = parameters.iter().map(|(_, _, name)| name.as_str()).collect();
        let reads: Vec<_> = (parameters.iter().enumerate())
            .map(|(at, (_, java, _))| memory::read(*java, &format!("Upcalls.argument(args, {at})")))
            .collect();
        let ffi_types: Vec<_> = (std::iter::once(&signature.returns))
            .chain(signature.parameters.iter().map(|parameter| &parameter.ty))
            .map(|ty| ffi_type(api, ty))
            .collect();
        let c_type = Type::FunctionPointer(Box::new(signature.clone()));

        Self {
            name: &callback.class.name,
            interface: &callback.class.interface,
            c_name: text::code(&callback.c_name),
            c_type: text::string_literal(&c_type.to_string()),
            declaration: text::javadoc(&c_type.c_declaration(&callback.c_name)),
            facts: Facts::of(api, callback.origin),
            ffi_types: layout::list("FFICIF CIF = Upcalls.callInterface(", &ffi_types, ");", 4),
            invoke: layout::list(
                &format!("{} invoke(", annotated(returns, &signature.returns)),
                &declared,
                ");",
                4,
            ),
            returns,
            parameters: plain.collect::<Vec<_>>().join(", "),
            arguments: names.join(", "),
            dispatch: match result {
                None => layout::list("invoke(", &reads, ");", 8),
                Some(result) => {
                    layout::list(&format!("{}(ret, invoke(", returner(result)), &reads, "));", 8)
                }
            },
            on_exception: result.map(|result| match result {
                Primitive::Boolean => (callback.on_exception != 0).to_string(),
                _ => callback.on_exception.to_string(),
            }),
            decoders: signature
                .parameters
                .iter()
                .filter_map(|it| decoder(api, it, &signature.parameters))
                .collect(),
        }
    }
}

/// The templates call what a callback throws `thrown`.
fn variable(name: &str) -> String {
    if name == "thrown" { "thrown_".into() } else { text::identifier(name) }
}

fn ffi_type(api: &Api, ty: &Type) -> String {
    let sign = if memory::is_signed(api, ty) { 's' } else { 'u' };
    match Primitive::of(api, ty) {
        None => "ffi_type_void".into(),
        Some(Primitive::Pointer) => "ffi_type_pointer".into(),
        Some(float @ (Primitive::Float | Primitive::Double)) => {
            format!("ffi_type_{}", float.keyword())
        }
        Some(integer) => format!("ffi_type_{sign}int{}", integer.size() * 8),
    }
}

fn returner(result: Primitive) -> &'static str {
    match result {
        Primitive::Long => "apiClosureRetL",
        Primitive::Pointer => "apiClosureRetP",
        _ => "apiClosureRet",
    }
}

fn decoder(api: &Api, parameter: &Parameter, siblings: &[Parameter]) -> Option<Decoder> {
    let Type::Pointer { to, .. } = api.resolve(&parameter.ty) else { return None };
    if *api.resolve(to) != Type::Scalar(Scalar::Char) {
        return None;
    }
    let text = text::identifier(&parameter.name);
    let (mut parameters, mut arguments) = (format!("long {text}"), text.clone());
    match &parameter.pointer.as_ref()?.extent {
        Extent::Terminated => {}
        Extent::Elements(count) | Extent::Bytes(count) => {
            let sibling = siblings.iter().find(|sibling| sibling.name == *count)?;
            memory::scalar(api, &sibling.ty)?;
            let count = text::identifier(count);
            parameters += &format!(", long {count}");
            arguments += &format!(", Math.toIntExact({count})");
        }
        _ => return None,
    }
    let name = format!("get{}", heck::AsUpperCamelCase(&parameter.name));
    Some(Decoder { name, text, parameters, arguments })
}
