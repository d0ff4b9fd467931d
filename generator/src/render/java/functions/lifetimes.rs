//! Wraps a call in what `lifetimes.toml` asks for: noting captures, and lending native functions to
//! lambdas.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::Context;
use super::method::Method;
use super::overloads::{Carrier, Slot};
use crate::error::Result;
use crate::manifest::read_toml;
use crate::model::{Function, naming};
use crate::render::java::call::{Argument, Call};
use crate::render::java::text::string_literal;
use crate::semantics::is_data_pointer;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lifetimes {
    begins_capture: ByFunction<String>,
    ends_capture: ByFunction<String>,
    callback: ByFunction<CallbackLife>,
    /// Whether the bindings have the class that follows a graph's life.
    #[serde(skip)]
    follows_graphs: bool,
}

#[derive(Deserialize)]
struct ByFunction<T>(BTreeMap<String, T>);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum CallbackLife {
    UntilReturned,
    UntilCalled,
    /// Called once, unless this stream is being captured.
    QueuedIn(String),
    /// Until the function `until` gets, in its parameter `of`, what `handle` holds after this call.
    Registered {
        handle: String,
        until: String,
        of: String,
    },
}

impl<T> ByFunction<T> {
    fn get(&self, function: &Function) -> Option<&T> {
        self.0.get(family(function))
    }
}

fn family(function: &Function) -> &str {
    naming::base_name(&function.name)
}

fn argument<'a>(call: &'a Call<'a>, name: &str) -> Option<&'a Argument<'a>> {
    call.arguments.iter().find(|argument| argument.parameter.name == name)
}

impl Lifetimes {
    pub fn built_in(follows_graphs: bool) -> Result<Self> {
        let read = read_toml(Path::new("lifetimes.toml"), include_str!("lifetimes.toml"))?;
        Ok(Self { follows_graphs, ..read })
    }

    /// For the method that reaches the glue.
    pub(super) fn watch(&self, context: &Context<'_>, call: &Call<'_>, method: &mut Method) {
        let listed = |table: &ByFunction<String>| argument(call, table.get(call.function)?);
        if let Some(stream) = listed(&self.begins_capture) {
            method.call.wrap(&format!("Captures.begin({}, () -> ", stream.name));
        }
        if let Some(stream) = listed(&self.ends_capture) {
            method.setup.push(format!("Captures.end({});", stream.name));
        }
        for (registrar, life) in &self.callback.0 {
            if let CallbackLife::Registered { until, of, .. } = life
                && until == family(call.function)
                && context.api.functions.values().any(|function| family(function) == registrar)
                && let Some(Argument { name, parameter, .. }) = argument(call, of)
            {
                let handle = match is_data_pointer(context.api, &parameter.ty) {
                    true => format!("{name} == NULL ? NULL : memGetAddress({name})"),
                    false => name.clone(),
                };
                method.setup.push(format!("long registered = {handle};"));
                method
                    .call
                    .wrap(&format!("Loan.unregistered({}, registered, ", string_literal(until)));
            }
        }
    }

    /// For a checked overload, whose call passes `slots` in order.
    pub(super) fn lend(
        &self,
        call: &Call<'_>,
        slots: &[Slot<'_>],
        method: &mut Method,
    ) -> Option<()> {
        let (index, class) =
            slots.iter().enumerate().find_map(|(index, slot)| match slot.carrier {
                Carrier::Callback(class) => Some((index, class)),
                _ => None,
            })?;
        let slot = |name: &str| slots.iter().find(|slot| slot.argument.parameter.name == name);
        let until = match self.callback.get(call.function)? {
            CallbackLife::UntilReturned => "untilReturned(".to_owned(),
            CallbackLife::UntilCalled => "untilCalled(".to_owned(),
            CallbackLife::QueuedIn(stream) => {
                let stream = &slot(stream).filter(|_| self.follows_graphs)?.argument.name;
                format!("untilCalled(ending -> Graphs.deferIfCaptured({stream}, ending), ")
            }
            CallbackLife::Registered { handle, until, .. } => {
                let (slot, until) = (slot(handle)?, string_literal(until));
                let name = &slot.argument.name;
                match slot.carrier {
                    Carrier::Value => format!("untilUnregistered({until}, () -> {name}, "),
                    _ => format!("untilUnregistered({until}, () -> handleIn({name}), "),
                }
            }
        };
        let callback = &slots[index].argument.name;
        method.setup.push(format!("Loan loan = {}.Guard.LENDER.lend({callback});", class.name));
        method.call.arguments[index] = "loan.address".into();
        method.call.wrap(&format!("loan.{until}() -> "));
        Some(())
    }
}
