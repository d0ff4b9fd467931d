//! Pointer semantics: conventions and rules on invented headers, and the built-in rules on CUDA's.

mod built_in;
mod conventions;
mod rules;

use cubind::model::{Api, Parameter, Type, TypeKind};

fn describe(parameters: &[Parameter]) -> Vec<String> {
    let described = parameters.iter().filter_map(|parameter| {
        Some(format!("{}: {}", parameter.name, parameter.pointer.as_ref()?))
    });
    described.collect()
}

/// The classified parameters of a function.
fn pointers(api: &Api, symbol: &str) -> Vec<String> {
    describe(&api.functions[symbol].signature.parameters)
}

/// The classified parameters of a function pointer.
fn callback_pointers(api: &Api, ty: &Type) -> Vec<String> {
    let Type::FunctionPointer(signature) = api.resolve(ty) else { panic!("{ty} is no callback") };
    describe(&signature.parameters)
}

/// What is known of the field that `path` leads to from the type `name`.
fn field(api: &Api, name: &str, path: &[&str]) -> Option<String> {
    let (mut ty, mut pointer) = (&Type::named(name), None);
    for step in path {
        let TypeKind::Record(record) = &api.definition(ty).unwrap().kind else { panic!("{ty}") };
        let field = record.fields.iter().find(|field| field.name == *step).unwrap();
        (ty, pointer) = (&field.ty, field.pointer.as_ref());
    }
    pointer.map(ToString::to_string)
}

/// Each unclassified pointer, as `item.pointer`.
fn open(api: &Api) -> Vec<String> {
    let entries = cubind::semantics::unclassified(api);
    entries.iter().map(|entry| format!("{}.{}", entry.item, entry.pointer)).collect()
}
