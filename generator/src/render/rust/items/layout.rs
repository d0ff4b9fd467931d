//! Finds the Rust fields and `repr` that give a record exactly its C layout.

use std::ops::Range;

use proc_macro2::Ident;

use super::names;
use crate::model::{Api, Field, FieldRole, Record, RecordKind, Scalar, Type, TypeKind};

/// A C member of the record, or an arm that is lifted out of its unnamed union.
pub struct Member<'a> {
    pub field: &'a Field,
    pub name: Ident,
    /// In the record; for a bit-field, every byte that holds one of its bits.
    pub bytes: Range<u64>,
    align: u64,
    /// The bytes of the union that it is lifted out of, unless it is the arm that stays a field.
    pub overlays: Option<Range<u64>>,
}

pub enum Part<'a> {
    Field(Member<'a>),
    /// Padding, and the storage of members that are reached through accessors.
    Bytes(Range<u64>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Repr {
    Natural,
    Aligned(u64),
    Packed(u64),
}

pub struct Layout<'a> {
    pub repr: Repr,
    pub parts: Vec<Part<'a>>,
    /// Members that Rust cannot have as fields.
    pub accessed: Vec<Member<'a>>,
}

impl<'a> Layout<'a> {
    pub fn of(api: &'a Api, record: &'a Record) -> Self {
        let members = members(api, record);
        let is_packed = members.iter().any(|member| member.align > record.align);
        // Rust packs all fields alike, and lets no packed type hold one with `repr(align)`.
        let can_be_field = |member: &Member| {
            member.field.bits.is_none()
                && member.overlays.is_none()
                && member.bytes.start.is_multiple_of(member.align.min(record.align).max(1))
                && !(is_packed && has_repr_align(api, &member.field.ty))
        };
        let (mut fields, accessed): (Vec<_>, Vec<_>) = members.into_iter().partition(can_be_field);
        fields.sort_by_key(|member| member.bytes.start);

        let natural_align = fields.iter().map(|member| member.align).max().unwrap_or(1);
        let repr = match natural_align.cmp(&record.align) {
            std::cmp::Ordering::Less => Repr::Aligned(record.align),
            std::cmp::Ordering::Equal => Repr::Natural,
            std::cmp::Ordering::Greater => Repr::Packed(record.align),
        };
        // A move need not keep the bytes that no field covers.
        let covers_all = record.zeroed || !accessed.is_empty();
        let parts = match record.kind {
            RecordKind::Struct => struct_parts(record, fields, covers_all),
            RecordKind::Union => union_parts(api, record, fields, covers_all),
        };
        Self { repr, parts, accessed }
    }

    pub fn fields(&self) -> impl Iterator<Item = &Member<'a>> {
        self.parts.iter().filter_map(|part| match part {
            Part::Field(member) => Some(member),
            Part::Bytes(_) => None,
        })
    }

    /// The run of bytes that holds the byte at `offset`.
    pub fn storage(&self, offset: u64) -> Option<&Range<u64>> {
        self.parts.iter().find_map(|part| match part {
            Part::Bytes(bytes) if bytes.contains(&offset) => Some(bytes),
            _ => None,
        })
    }
}

fn members<'a>(api: &'a Api, record: &'a Record) -> Vec<Member<'a>> {
    let size = |field: &Field| api.layout(&field.ty).map_or(0, |(size, _)| size);
    let mut placed = Vec::new();
    for field in &record.fields {
        match (&field.role, record_behind(api, &field.ty)) {
            (FieldRole::Unnamed { was_field: Some(kept) }, Some(unnamed)) => {
                let whole = field.offset..field.offset + size(field);
                placed.extend(unnamed.fields.iter().map(|arm| {
                    let overlays = arm.name != *kept && unnamed.kind == RecordKind::Union;
                    (arm, field.offset + arm.offset, overlays.then(|| whole.clone()))
                }));
            }
            _ if field.bits.is_some_and(|bits| bits.width == 0) => {}
            _ => placed.push((field, field.offset, None)),
        }
    }
    let names = names::members(placed.iter().map(|(field, ..)| field.name.as_str()));
    let member = |((field, offset, overlays), name): ((&'a Field, u64, _), _)| {
        let bytes = match field.bits {
            Some(bits) => {
                let (start, width) = (u64::from(bits.start), u64::from(bits.width));
                offset + start / 8..offset + (start + width).div_ceil(8)
            }
            None => offset..offset + size(field),
        };
        let align = api.layout(&field.ty).map_or(1, |(_, align)| align);
        Member { field, name, bytes, align, overlays }
    };
    placed.into_iter().zip(names).map(member).collect()
}

fn has_repr_align(api: &Api, ty: &Type) -> bool {
    if let Type::Array { of, .. } = api.resolve(ty) {
        return has_repr_align(api, of);
    }
    record_behind(api, ty).is_some_and(|record| {
        let members = members(api, record);
        let plain = || members.iter().filter(|m| m.field.bits.is_none() && m.overlays.is_none());
        let sets_align =
            |m: &Member| m.align >= record.align && m.bytes.start.is_multiple_of(record.align);
        (record.align > 1 && !plain().any(sets_align))
            || plain().any(|member| has_repr_align(api, &member.field.ty))
    })
}

fn struct_parts<'a>(record: &Record, fields: Vec<Member<'a>>, covers_all: bool) -> Vec<Part<'a>> {
    let gap = |from: u64, to: u64, align: u64| {
        let is_implied = !covers_all && from.next_multiple_of(align.max(1)) == to;
        (from < to && !is_implied).then_some(Part::Bytes(from..to))
    };
    let (mut parts, mut end) = (Vec::new(), 0);
    for member in fields {
        parts.extend(gap(end, member.bytes.start, member.align.min(record.align)));
        end = member.bytes.end;
        parts.push(Part::Field(member));
    }
    parts.extend(gap(end, record.size, record.align));
    parts
}

fn union_parts<'a>(
    api: &Api,
    record: &Record,
    arms: Vec<Member<'a>>,
    covers_all: bool,
) -> Vec<Part<'a>> {
    let is_enough = |arm: &Member| match covers_all {
        true => arm.bytes.end == record.size && is_plain_bytes(api, &arm.field.ty),
        false => arm.bytes.end.next_multiple_of(record.align.max(1)) == record.size,
    };
    let has_bit_fields = record.fields.iter().any(|field| field.bits.is_some());
    let filler = (has_bit_fields || !arms.iter().any(is_enough)).then_some(0..record.size);
    arms.into_iter().map(Part::Field).chain(filler.map(Part::Bytes)).collect()
}

/// Whether every byte of every value is initialised, and any bytes are a value.
pub fn is_plain_bytes(api: &Api, ty: &Type) -> bool {
    match api.resolve(ty) {
        Type::Scalar(Scalar::Bool) => false,
        Type::Array { of, .. } => is_plain_bytes(api, of),
        ty => match api.definition(ty).map(|definition| &definition.kind) {
            Some(TypeKind::Enum(enumeration)) => enumeration.repr != Scalar::Bool,
            Some(TypeKind::Record(record)) => {
                let layout = Layout::of(api, record);
                let length = |part: &Part| match part {
                    Part::Field(Member { bytes, .. }) | Part::Bytes(bytes) => {
                        bytes.end - bytes.start
                    }
                };
                record.kind == RecordKind::Struct
                    && layout.parts.iter().map(length).sum::<u64>() == record.size
                    && layout.fields().all(|member| is_plain_bytes(api, &member.field.ty))
            }
            _ => true,
        },
    }
}

fn record_behind<'a>(api: &'a Api, ty: &Type) -> Option<&'a Record> {
    match &api.definition(ty)?.kind {
        TypeKind::Record(record) => Some(record),
        _ => None,
    }
}
