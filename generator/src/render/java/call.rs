//! A function as JNI sees it: primitives in, a primitive or nothing out.

use super::primitive::Primitive;
use super::text::identifier;
use crate::model::{Api, Direction, Extent, Function, Library, Parameter, PointerUse, Type};

/// Names that generated methods use for something else than a parameter.
const RESERVED: [&str; 10] = [
    "CHECKS",
    "Functions",
    "GLUE",
    "NULL",
    "Typed",
    "functionAddress",
    "jniEnv",
    "jniThis",
    "returned",
    "startNanos",
];

pub struct Call<'a> {
    pub function: &'a Function,
    pub arguments: Vec<Argument>,
    pub returns: Returns,
}

pub struct Argument {
    /// Valid in Java and in C.
    pub name: String,
    pub parameter: Parameter,
    /// `None` for a record, which travels as its address.
    pub primitive: Option<Primitive>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Returns {
    /// The library's result code.
    Result,
    Value(Primitive),
    Nothing,
    /// A record, written to an added last argument.
    Record,
}

impl<'a> Call<'a> {
    pub fn new(api: &Api, library: &Library, function: &'a Function) -> Self {
        let returned = &function.signature.returns;
        let returns = match Primitive::of(api, returned) {
            _ if api.resolve(returned) == api.resolve(&Type::named(&library.result)) => {
                Returns::Result
            }
            Some(primitive) => Returns::Value(primitive),
            None if *api.resolve(returned) == Type::Void => Returns::Nothing,
            None => Returns::Record,
        };
        let argument = |name: String, parameter: Parameter| Argument {
            name,
            primitive: Primitive::of(api, &parameter.ty),
            parameter,
        };
        let mut arguments: Vec<_> = (function.signature.parameters.iter())
            .map(|parameter| argument(parameter_name(&parameter.name), parameter.clone()))
            .collect();
        if returns == Returns::Record {
            let parameter = Parameter {
                name: "returnValue".into(),
                ty: Type::Pointer { to: Box::new(returned.clone()), is_const: false },
                pointer: Some(PointerUse::new(Direction::Out, Extent::Fixed(1))),
            };
            arguments.push(argument(parameter.name.clone(), parameter));
        }
        Self { function, arguments, returns }
    }

    pub fn argument_names(&self) -> impl Iterator<Item = String> {
        self.arguments.iter().map(|argument| argument.name.clone())
    }
}

impl Argument {
    pub fn keyword(&self) -> &'static str {
        self.primitive.unwrap_or(Primitive::Pointer).keyword()
    }
}

impl Returns {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Result => "int",
            Self::Value(primitive) => primitive.keyword(),
            Self::Nothing | Self::Record => "void",
        }
    }

    /// What starts a statement that hands a call's result on.
    pub fn statement_prefix(self) -> &'static str {
        if self.keyword() == "void" { "" } else { "return " }
    }
}

fn parameter_name(name: &str) -> String {
    if RESERVED.contains(&name) { format!("{name}_") } else { identifier(name) }
}
