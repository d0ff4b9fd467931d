//! Names anonymous types after the fields that hold them. bindgen numbers them, and its numbers
//! change from release to release.

use std::collections::BTreeMap;

use super::Output;
use crate::model::{FieldRole, Record, RecordKind, Scalar, Type, TypeKind};

fn is_anonymous(name: &str) -> bool {
    name.contains("_bindgen_ty_")
}

pub fn name_types(output: &mut Output) {
    let mut names = BTreeMap::new();
    let mut pending: Vec<_> =
        output.types.keys().filter(|name| !is_anonymous(name)).cloned().collect();
    while let Some(holder) = pending.pop() {
        let holder_name = names.get(&holder).unwrap_or(&holder).clone();
        for (anonymous, field) in held_types(output, &holder) {
            if names.contains_key(&anonymous) {
                continue;
            }
            let mut name = format!("{holder_name}_{field}");
            while output.types.contains_key(&name) {
                name.push('_');
            }
            let is_member = matches!(output.types[&holder], TypeKind::Record(_));
            match output.types.get_mut(&anonymous) {
                Some(TypeKind::Record(record)) => {
                    record.parent = is_member.then(|| holder_name.clone())
                }
                Some(_) => {}
                None => {
                    let refusal = output.unbindable.get(&anonymous).cloned().unwrap_or_default();
                    output.unbindable.insert(root(output, &names, &holder), refusal);
                    continue;
                }
            }
            names.insert(anonymous.clone(), name);
            pending.push(anonymous);
        }
    }
    rename(output, &names);
}

/// The named record that `record` lies in.
fn root(output: &Output, names: &BTreeMap<String, String>, record: &str) -> String {
    let Some(TypeKind::Record(Record { parent: Some(parent), .. })) = output.types.get(record)
    else {
        return record.to_owned();
    };
    let numbered = names.iter().find(|(_, name)| *name == parent).map(|(numbered, _)| numbered);
    root(output, names, numbered.unwrap_or(parent))
}

/// The anonymous types that `holder` mentions, each with the name of its field.
fn held_types(output: &mut Output, holder: &str) -> Vec<(String, String)> {
    let anonymous_in = |ty: &Type, field: &str| -> Vec<_> {
        let names = ty.names().into_iter().filter(|name| is_anonymous(name));
        names.map(|name| (name.to_owned(), field.to_owned())).collect()
    };
    match output.types[holder].clone() {
        TypeKind::Alias(target) => anonymous_in(target.newest(), "st"),
        TypeKind::Record(mut record) => {
            settle_unnamed_members(&mut record, &output.types);
            let held = record.fields.iter().flat_map(|f| anonymous_in(&f.ty, &f.name)).collect();
            output.types.insert(holder.to_owned(), TypeKind::Record(record));
            held
        }
        TypeKind::Enum(_) | TypeKind::Opaque => Vec::new(),
    }
}

/// Gives each unnamed member its name, and the offset that bindgen does not assert.
fn settle_unnamed_members(record: &mut Record, types: &BTreeMap<String, TypeKind>) {
    let mut end = 0_u64;
    for index in 0..record.fields.len() {
        let field = &record.fields[index];
        let (size, align) = field.ty.layout(&|name| types.get(name)).unwrap_or((0, 1));
        if matches!(field.role, FieldRole::Unnamed { .. }) {
            let is_union = field.ty.names().iter().any(|name| {
                matches!(
                    types.get(*name),
                    Some(TypeKind::Record(Record { kind: RecordKind::Union, .. }))
                )
            });
            let letter = if is_union { "u" } else { "s" };
            let mut name = letter.to_owned();
            for number in 2.. {
                if record.fields.iter().all(|field| field.name != name) {
                    break;
                }
                name = format!("{letter}{number}");
            }
            record.fields[index].name = name;
            if record.kind == RecordKind::Struct {
                // In a packed struct no member is more aligned than the whole.
                record.fields[index].offset = end.next_multiple_of(align.min(record.align));
            }
        }
        end = record.fields[index].offset + size;
    }
}

/// Applies the names. What still has none is an enum that only declares constants, which are `int`.
fn rename(output: &mut Output, names: &BTreeMap<String, String>) {
    let replacement = |name: &str| match names.get(name) {
        Some(name) => Some(Type::named(name)),
        None => is_anonymous(name).then_some(Type::Scalar(Scalar::I32)),
    };
    output.enumerators.values_mut().for_each(|(ty, _)| ty.substitute(&replacement));
    output.unbindable.retain(|name, _| !is_anonymous(name));
    for (name, mut kind) in std::mem::take(&mut output.types) {
        kind.substitute(&replacement);
        let name = names.get(&name).cloned().unwrap_or(name);
        if !is_anonymous(&name) && !output.unbindable.contains_key(&name) {
            output.types.insert(name, kind);
        }
    }
}
