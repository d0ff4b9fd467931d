//! A function as JNI sees it: primitives in, a primitive out.

use super::primitive::Primitive;
use super::text::identifier;
use crate::model::{Api, Function, Library, Parameter, Type};

/// Names that generated methods use for something else than a parameter.
const RESERVED: [&str; 13] = [
    "CHECKS",
    "Functions",
    "GLUE",
    "NULL",
    "Typed",
    "functionAddress",
    "jniEnv",
    "jniThis",
    "loan",
    "needed",
    "registered",
    "returned",
    "startNanos",
];

pub struct Call<'a> {
    pub function: &'a Function,
    pub arguments: Vec<Argument<'a>>,
    pub returns: Returns,
}

pub struct Argument<'a> {
    /// Valid in Java and in C.
    pub name: String,
    pub parameter: &'a Parameter,
    /// `None` for a record, which travels as its address.
    pub primitive: Option<Primitive>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Returns {
    /// The library's result code.
    Result,
    /// The address of a text. Validation lets only the functions that name a result return one.
    Address,
}

impl<'a> Call<'a> {
    pub fn new(api: &Api, library: &Library, function: &'a Function) -> Self {
        let result = Type::named(&library.result);
        let is_result = api.resolve(&function.signature.returns) == api.resolve(&result);
        let argument = |parameter: &'a Parameter| Argument {
            name: parameter_name(&parameter.name),
            parameter,
            primitive: Primitive::of(api, &parameter.ty),
        };
        Self {
            function,
            arguments: function.signature.parameters.iter().map(argument).collect(),
            returns: if is_result { Returns::Result } else { Returns::Address },
        }
    }

    pub fn argument_names(&self) -> impl Iterator<Item = String> {
        self.arguments.iter().map(|argument| argument.name.clone())
    }
}

impl Argument<'_> {
    pub fn keyword(&self) -> &'static str {
        self.primitive.unwrap_or(Primitive::Pointer).keyword()
    }
}

impl Returns {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Result => "int",
            Self::Address => "long",
        }
    }
}

fn parameter_name(name: &str) -> String {
    if RESERVED.contains(&name) { format!("{name}_") } else { identifier(name) }
}
