//! A checked overload: what it verifies, and what it passes to the raw form.

use super::method::{Declared, Method, Statement};
use super::overloads::{Carrier, Slot, pointee};
use super::{Context, docs, raw};
use crate::model::{Direction, Extent};
use crate::render::java::call::Call;
use crate::render::java::primitive::Primitive;
use crate::render::java::text::string_literal;

struct Overload<'a> {
    context: &'a Context<'a>,
    slots: &'a [Slot<'a>],
}

pub fn method(context: &Context<'_>, call: &Call<'_>, slots: &[Slot<'_>]) -> Method {
    let overload = Overload { context, slots };
    let name = &call.function.name;
    let raw = if raw::is_needed(context.api, call) { format!("n{name}") } else { name.clone() };
    let mut returns = Declared::new("", call.returns.keyword());
    let mut statement = Statement {
        open: format!("return {raw}("),
        arguments: slots.iter().map(|slot| overload.passed(slot)).collect(),
        close: ");".into(),
    };
    if raw::returns_text(context.api, call) {
        returns = Declared { is_nullable: true, ..Declared::new("", "String") };
        (statement.open, statement.close) = (format!("return memUTF8Safe({raw}("), "));".into());
    }

    // A buffer that holds a count is checked before the count is read.
    let mut ordered: Vec<_> = slots.iter().collect();
    ordered.sort_by_key(|slot| overload.count_of(slot).is_some() && !overload.gives_length(slot));
    let texts = || slots.iter().filter(|slot| matches!(slot.carrier, Carrier::Text));
    let texts = || texts().map(|slot| slot.argument.name.as_str());
    Method {
        name: name.clone(),
        returns: returns.of_c_type(&call.function.signature.returns),
        parameters: slots.iter().filter_map(|slot| overload.declared(slot)).collect(),
        checks: ordered.into_iter().flat_map(|slot| overload.checks(slot)).collect(),
        setup: texts().map(|text| format!("long {text}UTF8 = copyUTF8({text});")).collect(),
        call: statement,
        cleanup: texts().map(|text| format!("nmemFree({text}UTF8);")).collect(),
        ..Method::default()
    }
}

/// `None` if the overload has no such parameter.
pub fn java_type(slot: &Slot<'_>) -> Option<String> {
    Some(match slot.carrier {
        Carrier::LengthOf(_) => return None,
        Carrier::Value => slot.argument.keyword().to_owned(),
        Carrier::Buffer(element) => element.buffer().to_owned(),
        Carrier::Boolean => "boolean".to_owned(),
        Carrier::Text => "CharSequence".to_owned(),
        Carrier::Struct(class) => class.name.clone(),
        Carrier::StructBuffer(class) => format!("{}.Buffer", class.name),
        Carrier::Callback(interface) => interface.to_owned(),
    })
}

impl<'a> Overload<'a> {
    fn declared(&self, slot: &Slot<'_>) -> Option<Declared> {
        let declared = Declared::new(&slot.argument.name, &java_type(slot)?);
        Some(Declared {
            is_nullable: slot.is_nullable && !declared.is_primitive(),
            doc: docs::parameter(slot, self.gives_length(slot)),
            ..declared.of_c_type(&slot.argument.parameter.ty)
        })
    }

    /// The expression that the raw form gets.
    fn passed(&self, slot: &Slot<'a>) -> String {
        let name = &slot.argument.name;
        match slot.carrier {
            Carrier::Value => name.clone(),
            Carrier::Boolean => format!("{name} ? 1 : 0"),
            Carrier::Text => format!("{name}UTF8"),
            Carrier::LengthOf(source) => {
                let source = &self.slots[source];
                let (length, (unit, element)) = (remaining(source), self.sizes(source));
                match slot.argument.keyword() {
                    _ if unit == element => length,
                    "long" => format!("{length} * {element}L"),
                    _ => format!("toIntExact({length} * {element}L)"),
                }
            }
            _ if slot.is_nullable => format!("memAddressSafe({name})"),
            Carrier::Buffer(_) => format!("memAddress({name})"),
            Carrier::Struct(_) | Carrier::StructBuffer(_) | Carrier::Callback(_) => {
                format!("{name}.address()")
            }
        }
    }

    fn checks(&self, slot: &Slot<'a>) -> Vec<String> {
        let name = &slot.argument.name;
        let label = string_literal(name);
        let direction = slot.pointer().map_or(Direction::In, |pointer| pointer.direction);
        let is_read = direction != Direction::Out;
        let mut checks = Vec::new();
        match slot.carrier {
            Carrier::Value | Carrier::Boolean | Carrier::LengthOf(_) => return checks,
            Carrier::Buffer(_) => return vec![self.buffer_check(slot, direction)],
            Carrier::Text | Carrier::Callback(_) => {}
            Carrier::Struct(class) => {
                if class.validates && is_read {
                    checks.push(format!("{}.validate({name}.address());", class.name));
                }
            }
            Carrier::StructBuffer(class) => {
                let minimum = self.minimum(slot);
                if let Some(minimum) = &minimum {
                    checks.push(format!("checkLength({label}, {name}.remaining(), {minimum});"));
                }
                if class.validates && is_read {
                    let count = minimum
                        .map_or(format!("{name}.remaining()"), |n| format!("toIntExact({n})"));
                    let class = &class.name;
                    checks.push(format!(
                        "Struct.validate({name}.address(), {count}, {class}.SIZEOF, {class}::validate);"
                    ));
                }
            }
        }
        if !slot.is_nullable {
            checks.insert(0, format!("requireNonNull({name}, {label});"));
        } else if !checks.is_empty() {
            checks.iter_mut().for_each(|check| check.insert_str(0, "    "));
            checks.insert(0, format!("if ({name} != null) {{"));
            checks.push("}".into());
        }
        checks
    }

    fn buffer_check(&self, slot: &Slot<'a>, direction: Direction) -> String {
        let name = &slot.argument.name;
        let (label, or_null) = (string_literal(name), if slot.is_nullable { "OrNull" } else { "" });
        let minimum = self.minimum(slot).unwrap_or_else(|| "0".into());
        match (direction, slot.extent()) {
            (Direction::In, Some(Extent::Terminated)) => {
                format!("checkTerminated{or_null}({label}, {name});")
            }
            (Direction::In, _) => format!("checkIn{or_null}({label}, {name}, {minimum});"),
            _ => format!("checkOut{or_null}({label}, {name}, {minimum});"),
        }
    }

    /// How many elements the buffer needs at least, if that is known and not given by itself.
    fn minimum(&self, slot: &Slot<'a>) -> Option<String> {
        let (unit, element) = self.sizes(slot);
        let count = match (slot.extent()?, self.count_of(slot)) {
            (Extent::Fixed(count), _) => return Some((count * unit).div_ceil(element).to_string()),
            // Untyped memory that is given as typed holds at least one such value.
            (Extent::Unchecked, _) if unit != element => return Some("1".into()),
            (_, None) => return None,
            _ if self.gives_length(slot) => return None,
            (_, Some(count)) => match count.carrier {
                Carrier::Buffer(_) => format!("capacityIn({})", count.argument.name),
                _ => self.passed(count),
            },
        };
        Some(match slot.extent()? {
            Extent::AtLeast { less: less @ 1.., .. } => format!("{count} - {less}"),
            _ if unit == element => count,
            _ => format!("({count} + {}L) / {element}", element - 1),
        })
    }

    /// The bytes in a unit of the pointer's extent, and in an element of its Java buffer.
    fn sizes(&self, slot: &Slot<'a>) -> (u64, u64) {
        let layout =
            pointee(self.context, slot.argument).and_then(|to| self.context.api.layout(to));
        let pointee = layout.map_or(1, |(size, _)| size.max(1));
        let unit = if matches!(slot.extent(), Some(Extent::Bytes(_))) { 1 } else { pointee };
        match slot.carrier {
            Carrier::Buffer(element) => (unit, Primitive::size(element)),
            _ => (unit, pointee),
        }
    }

    fn count_of(&self, slot: &Slot<'_>) -> Option<&'a Slot<'a>> {
        let count = slot.extent()?.count()?;
        self.slots.iter().find(|other| other.argument.parameter.name == count)
    }

    fn gives_length(&self, slot: &Slot<'_>) -> bool {
        matches!(self.count_of(slot).map(|count| count.carrier),
            Some(Carrier::LengthOf(source)) if self.slots[source].argument.name == slot.argument.name)
    }
}

fn remaining(slot: &Slot<'_>) -> String {
    let name = &slot.argument.name;
    match slot.carrier {
        _ if !slot.is_nullable => format!("{name}.remaining()"),
        Carrier::Buffer(_) => format!("remainingSafe({name})"),
        // Passing it as its superclass would make the verifier load it with this class.
        _ => format!("({name} == null ? 0 : {name}.remaining())"),
    }
}
