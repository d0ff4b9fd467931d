//! Members that point to host memory or to a callback, and the check that none is missing.

use super::super::primitive::Primitive;
use super::accessors::{Accessor, Subject};
use super::members::{self, Kind, Member, Storage};
use super::{Audience, Classes, StructClass, memory};
use crate::model::{Direction, Extent, PointerUse, Scalar, Type};
use crate::semantics::is_data_pointer;

/// `None` for a handle, and for all that is no pointer.
///
/// A data pointer always has `xAddress` accessors. A rule adds to them, and so a class loses nothing
/// when its pointer gets one.
pub(super) fn accessors(subject: &Subject<'_, '_>, member: &Member<'_>) -> Option<Vec<Accessor>> {
    let api = subject.classes.api;
    let pointer = Pointer { subject, member, slot: subject.address(member) };
    if let Some(callback) = subject.classes.callback(&member.ty) {
        return Some(pointer.to_object(&callback.name, &callback.interface));
    }
    let Type::Pointer { to, .. } = api.resolve(&member.ty) else { return None };
    if !is_data_pointer(api, &member.ty) || subject.classes.audience == Audience::Mirror {
        return None;
    }

    let as_long = || subject.value(&member.ty, &pointer.slot);
    let typed = member.field.pointer.as_ref().and_then(|usage| {
        match (&usage.extent, subject.class_of(to)) {
            (extent, _) if *extent == Extent::Address || member.is_address => Some(as_long()),
            (Extent::Fixed(1), Some(class)) => Some(pointer.to_object(&class, &class)),
            _ => pointer.to_elements(to, usage),
        }
    });
    let raw =
        as_long().into_iter().filter(|_| subject.is_free(member, "Address")).map(|accessor| {
            let summary = accessor.summary.replace("{}", "the address in {}");
            Accessor { suffix: "Address", summary, ..accessor }
        });
    Some(typed.into_iter().flatten().chain(raw).collect())
}

struct Pointer<'s, 'a, 'c> {
    subject: &'s Subject<'a, 'c>,
    member: &'s Member<'s>,
    /// An expression for where the pointer is stored.
    slot: String,
}

impl Pointer<'_, '_, '_> {
    fn get(&self, class: &str, expression: String) -> Accessor {
        Accessor::get(&self.subject.nullable(class), Some(&self.member.ty), expression)
    }

    fn set(&self, class: &str, statements: Vec<String>) -> Accessor {
        Accessor::set(&self.subject.nullable(class), &self.member.ty, statements)
    }

    /// One struct, or a callback.
    fn to_object(&self, class: &str, accepted: &str) -> Vec<Accessor> {
        let slot = &self.slot;
        vec![
            self.get(class, format!("{class}.createSafe(memGetAddress({slot}))"))
                .saying("Returns what {} points to."),
            self.set(accepted, vec![format!("memPutAddress({slot}, memAddressSafe(value));")])
                .saying("Points {} to {@code value}."),
        ]
    }

    fn to_elements(&self, element: &Type, usage: &PointerUse) -> Option<Vec<Accessor>> {
        let (api, slot, path) = (self.subject.classes.api, &self.slot, &self.member.path);
        let buffer = self.subject.buffer_of(element)?;
        let element_size = api.layout(element).map_or(1, |(size, _)| size);
        let view = |capacity: &str| {
            let view = format!("{}Safe(memGetAddress({slot}), {capacity})", buffer.factory);
            self.get(&buffer.class, view)
        };

        let target = match usage.direction {
            _ if buffer.holds_structs || buffer.class == "PointerBuffer" => {
                "memAddressSafe(value)".into()
            }
            Direction::In => format!("StructSupport.readable(value, \"{path}\")"),
            Direction::Out | Direction::InOut => {
                format!("StructSupport.writable(value, \"{path}\")")
            }
        };
        let mut store = vec![format!("memPutAddress({slot}, {target});")];
        let mut summary = "Points {} to {@code value}.".to_owned();
        let mut text = None;

        let getter = match (&usage.extent, count_of(self.subject, self.member)) {
            (Extent::Fixed(count), _) => {
                let check = format!(
                    "StructSupport.checkRoom(value == null ? {count} : value.remaining(), {count}, \"{path}\");"
                );
                store.insert(0, check);
                view(&count.to_string()).saying("Returns a view of what {} points to.")
            }
            (Extent::Elements(_) | Extent::Bytes(_), Some((count, primitive))) => {
                let in_bytes = matches!(usage.extent, Extent::Bytes(_)) && element_size > 1;
                let scale = |operator| match in_bytes {
                    true => format!(" {operator} {element_size}L"),
                    false => String::new(),
                };
                if self.is_only_user_of(count) {
                    let length = format!("value == null ? 0 : value.remaining(){}", scale('*'));
                    let length = match primitive {
                        Primitive::Long | Primitive::Pointer => length,
                        Primitive::Int if !in_bytes => length,
                        narrow => memory::narrow(narrow, &format!("({length})")),
                    };
                    store.push(format!("{}(struct, {length});", count.names.raw_method));
                    summary = format!(
                        "Points {{}} to {{@code value}}, and sets {{@code {}}} to match.",
                        count.path
                    );
                }
                let length = format!("{}(struct){}", count.names.raw_method, scale('/'));
                let is_long = in_bytes || primitive.keyword() == "long";
                view(&if is_long { format!("Math.toIntExact({length})") } else { length }).saying(
                    format!(
                        "Returns a view of what {{}} points to, sized by {{@code {}}}.",
                        count.path
                    ),
                )
            }
            (extent, _) => {
                if *extent == Extent::Terminated
                    && *api.resolve(element) == Type::Scalar(Scalar::Char)
                {
                    store.insert(0, format!("StructSupport.checkTerminated(value, \"{path}\");"));
                    let decode = format!("memUTF8Safe(memGetAddress({slot}))");
                    let getter =
                        self.get("String", decode).saying("Decodes the string that {} points to.");
                    text = self
                        .subject
                        .is_free(self.member, "String")
                        .then_some(Accessor { suffix: "String", ..getter });
                }
                let summary = "Returns a view of {@code capacity} elements where {} points.";
                view("capacity").taking(&["capacity"]).saying(summary)
            }
        };
        Some(
            [getter, self.set(&buffer.class, store).saying(summary)]
                .into_iter()
                .chain(text)
                .collect(),
        )
    }

    /// A count that several arrays share is left to the user.
    fn is_only_user_of(&self, count: &Member<'_>) -> bool {
        let others = self.subject.members.iter().filter(|other| other.name != self.member.name);
        others
            .filter_map(|other| count_of(self.subject, other))
            .all(|(it, _)| it.name != count.name)
    }
}

/// The member that tells how much `member` points to.
fn count_of<'s, 'a>(
    subject: &'s Subject<'a, '_>,
    member: &Member<'_>,
) -> Option<(&'s Member<'a>, Primitive)> {
    let count = subject.member(&member.sibling(member.field.pointer.as_ref()?.extent.count()?))?;
    memory::scalar(subject.classes.api, &count.ty)?;
    Some((count, Primitive::of(subject.classes.api, &count.ty)?))
}

/// The statements of `validate`. What lies in a union may not be in use, and so is not checked.
pub(super) fn validation(subject: &Subject<'_, '_>) -> Vec<String> {
    let checked =
        |member: &&Member<'_>| member.kind == Kind::Value && member.storage == Storage::Own;
    let check = |member: &Member<'_>| {
        let (classes, slot) = (subject.classes, subject.address(member));
        if let Some(nested) = classes.record(&member.ty) {
            return validates(classes, nested)
                .then(|| format!("{}.validate({slot});", nested.name));
        }
        let is_read =
            member.field.pointer.as_ref().is_some_and(|it| it.direction != Direction::Out);
        let is_needed = match &member.field.pointer {
            Some(usage) => is_read && !usage.nullable,
            None => classes.callback(&member.ty).is_some(),
        };
        let require = format!("StructSupport.require(memGetAddress({slot}), \"{}\");", member.path);
        match count_of(subject, member) {
            // Only an empty array may be NULL.
            Some((count, _)) if is_read => {
                Some(format!("if ({}(struct) != 0) {require}", count.names.raw_method))
            }
            _ => (is_needed || subject.is_required(member)).then_some(require),
        }
    };
    subject.members.iter().filter(checked).filter_map(check).collect()
}

pub(super) fn validates(classes: &Classes<'_>, class: &StructClass) -> bool {
    let members = &members::of(classes, class);
    !validation(&Subject { classes, class, members }).is_empty()
}
