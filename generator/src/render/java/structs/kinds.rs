//! Picks a member's accessors by its kind.

use super::accessors::{Accessor, Action, Subject};
use super::members::{Kind, Member};
use super::pointers;
use crate::model::Type;

/// The first setter, if there is any, takes the member's whole value.
pub(super) fn accessors<'a>(subject: &Subject<'a, '_>, member: &Member<'a>) -> Vec<Accessor> {
    let api = subject.classes.api;
    if matches!(member.kind, Kind::Group | Kind::Hidden) {
        Vec::new()
    } else if let Some(bits) = member.field.bits {
        subject.bit_field(member, bits)
    } else if let Type::Array { .. } = api.resolve(&member.ty) {
        subject.array(member)
    } else if let Some(accessors) = pointers::accessors(subject, member) {
        accessors
    } else {
        let mut accessors = subject.value(&member.ty, &subject.address(member));
        if let Some(Action::Set { statements }) = accessors.get_mut(1).map(|it| &mut it.action)
            && subject.is_required(member)
        {
            statements.insert(0, format!("StructSupport.require(value, \"{}\");", member.path));
        }
        accessors
    }
}
