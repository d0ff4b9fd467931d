//! The twins of structs, classes and unions.

use std::collections::HashSet;

use clang_sys::*;

use super::super::faults::Fault;
use super::{Member, Reader, Twin, compilers, names, refusal};
use crate::clang::Cursor;
use crate::error::Problem;
use crate::model::{BitRange, Field, FieldRole, Record, RecordKind, Scalar, Type, TypeKind};

/// Java measures a struct with an `int`.
const LARGEST_SIZE: u64 = i32::MAX as u64;

/// The one field of a stand-in, such as `std::array`, that is mirrored as that field.
const UNWRAPPED: &str = "__unwrapped";

impl<'unit> Reader<'_, 'unit> {
    pub(super) fn record(&mut self, record: Cursor<'unit>) -> Twin {
        let members = self.members(record)?;
        let (Some(size), Some(align)) = (record.ty().size(), self.alignment(record)) else {
            return Err(refusal("clang cannot lay it out", record));
        };
        if let [Member { field, .. }] = members[..]
            && field.name() == UNWRAPPED
            && !self.is_own(record)
        {
            return self.ty(field.ty());
        }
        if size == 0 || size > LARGEST_SIZE || size % align != 0 {
            let reason = format!("no twin can have its size {size} and its alignment {align}");
            return Err(refusal(reason, record));
        }

        let name = self.name_of(record);
        let kind = match record.kind() {
            CXCursor_UnionDecl => RecordKind::Union,
            _ => RecordKind::Struct,
        };
        let mut fields = self.fields(&name, record, &members)?;
        self.sort_apart(&mut fields, kind, size).map_err(|reason| refusal(reason, record))?;
        let holder = names::enclosing_record(record).filter(|_| record.is_anonymous());
        let parent = holder.map(|holder| self.name_of(holder));
        let twin = Record { kind, size, align, fields, parent, zeroed: false, on_windows: None };
        self.define(&name, record, TypeKind::Record(twin));
        if let Some(declared) = self.reading.declared.get_mut(&name) {
            declared.nvrtc_difference = compilers::nvrtc_difference(record, &members);
        }
        self.keep_tag_as_alias(record, &name);
        self.reading.layouts_may_differ |= !compilers::is_alike_everywhere(record);
        Ok(Type::Named(name))
    }

    /// Keeps `node_s` beside the `node_t` that was named after its typedef.
    pub(super) fn keep_tag_as_alias(&mut self, tag: Cursor<'unit>, name: &str) {
        let path = names::path(tag);
        let is_plain = tag.template().is_none() && names::enclosing_record(tag).is_none();
        if is_plain && self.names.is_named_by_an_alias(tag) && path != name {
            let path = self.names.claim(path);
            self.define(&path, tag, TypeKind::Alias(self.in_every_major(Type::named(name))));
            self.roots.insert(path);
        }
    }

    /// In `typedef struct { ... } Name __align__(16)` the attribute is the typedef's, through which
    /// alone the struct can be named.
    fn alignment(&self, record: Cursor<'unit>) -> Option<u64> {
        let is_its_name = |alias: &&Cursor<'unit>| {
            alias.name() == record.name() && alias.ty().canonical().declaration() == Some(record)
        };
        let naming = self.outline.aligned_aliases.iter().find(is_its_name);
        naming.unwrap_or(&record).ty().alignment()
    }

    fn fields(
        &mut self,
        name: &str,
        record: Cursor<'unit>,
        members: &[Member<'unit>],
    ) -> Result<Vec<Field>, Fault> {
        let read = |(member, (field_name, role)): (&Member<'unit>, (String, FieldRole))| {
            let Member { field, bit_offset } = *member;
            let tag = field.ty().innermost_element().declaration();
            if let Some(unnamed) = tag.filter(|tag| tag.is_record() && tag.is_anonymous()) {
                self.names.suggest(unnamed, format!("{name}_{field_name}"));
            }
            let ty = self.ty(field.ty()).map_err(|fault| in_field(fault, field))?;
            let bits =
                field.bit_width().map(|width| BitRange { start: bit_offset as u32 % 8, width });
            let capacity = field.ty().size().filter(|&size| size <= 8).unwrap_or(0) * 8;
            if bits.is_some_and(|bits| u64::from(bits.width) > capacity) {
                return Err(refusal(format!("bit-field `{field_name}` is too wide"), field));
            }
            let (lifespan, pointer) = Default::default();
            let offset = bit_offset / 8;
            Ok(Field { name: field_name, ty, offset, role, bits, lifespan, pointer })
        };
        // Every field is asked about before any failure ends the reading.
        let fields = Vec::from_iter(members.iter().zip(field_names(record, members)).map(read));
        fields.into_iter().collect()
    }

    /// Sorts the fields, and proves that they lie inside the record and, in a struct, apart.
    fn sort_apart(&self, fields: &mut [Field], kind: RecordKind, size: u64) -> Result<(), String> {
        let extent = |field: &Field| {
            let start = field.offset * 8 + field.bits.map_or(0, |bits| bits.start.into());
            let whole = || self.reading.api.layout(&field.ty).map_or(0, |(size, _)| size * 8);
            start..start + field.bits.map_or_else(whole, |bits| bits.width.into())
        };
        fields.sort_by_key(|field| extent(field).start);
        if let Some(field) = fields.iter().find(|field| extent(field).end > size * 8) {
            return Err(format!("field `{}` reaches past its end", field.name));
        }
        match fields.windows(2).find(|pair| extent(&pair[0]).end > extent(&pair[1]).start) {
            Some([a, b]) if kind == RecordKind::Struct => {
                Err(format!("fields `{}` and `{}` overlap", a.name, b.name))
            }
            _ => Ok(()),
        }
    }
}

fn in_field(fault: Fault, field: Cursor<'_>) -> Fault {
    if fault.is_fatal {
        return fault;
    }
    let Problem { message, location, help } = fault.problem;
    let message = match field.ty().innermost_element().declaration() {
        Some(tag) if tag.is_anonymous() => message,
        Some(tag) => format!("field `{}` is a `{}`: {message}", field.name(), tag.ty().spelling()),
        None => format!("field `{}`: {message}", field.name()),
    };
    Fault { problem: Problem { message, location: location.or(field.location()), help }, ..fault }
}

/// An unnamed member is `u` or `s`, and a base's field that another hides is `Base_field`.
fn field_names(record: Cursor<'_>, members: &[Member<'_>]) -> Vec<(String, FieldRole)> {
    let unnamed = |member: &Member<'_>| {
        let tag = member.field.ty().declaration().filter(|tag| tag.is_unnamed_member())?;
        Some(if tag.kind() == CXCursor_UnionDecl { "u" } else { "s" })
    };
    let mut taken = HashSet::new();
    let mut chosen = vec![(String::new(), FieldRole::Plain); members.len()];
    // The record's own fields come last, and have the first choice.
    for (member, (name, _)) in
        members.iter().zip(&mut chosen).rev().filter(|(m, _)| unnamed(m).is_none())
    {
        *name = match member.field.name() {
            it if it == "__x" && is_small_float(member.field) => "bits".to_owned(),
            it => names::identifier(&it.replace(UNWRAPPED, "value")),
        };
        if let Some(base) = member.field.parent().filter(|&p| p != record && taken.contains(name)) {
            *name = format!("{}_{name}", names::identifier(&base.name()));
        }
        while !taken.insert(name.clone()) {
            name.push('_');
        }
    }
    for (member, choice) in members.iter().zip(&mut chosen) {
        let Some(letter) = unnamed(member) else { continue };
        let numbered = (2..).map(|number| format!("{letter}{number}"));
        let mut candidates = std::iter::once(letter.to_owned()).chain(numbered);
        let name = candidates.find(|name| taken.insert(name.clone())).unwrap_or_default();
        *choice = (name, FieldRole::Unnamed { was_field: None });
    }
    chosen
}

fn is_small_float(field: Cursor<'_>) -> bool {
    field.parent().is_some_and(|of| of.name() == "__half" || of.name().starts_with("__nv_"))
}

/// A 128-bit integer.
pub fn of_halves(low: Scalar, high: Scalar) -> Record {
    let half = |name: &str, scalar, offset| Field {
        name: name.to_owned(),
        ty: Type::Scalar(scalar),
        offset,
        role: FieldRole::Plain,
        bits: None,
        lifespan: Default::default(),
        pointer: None,
    };
    let fields = vec![half("low", low, 0), half("high", high, 8)];
    Record {
        kind: RecordKind::Struct,
        size: 16,
        align: 16,
        fields,
        parent: None,
        zeroed: false,
        on_windows: None,
    }
}
