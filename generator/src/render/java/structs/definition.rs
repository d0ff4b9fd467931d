//! A record written out as C, for its class's Javadoc.

use crate::model::{Api, FieldRole, Record, RecordKind};
use crate::render::java::lookup::anonymous;

pub(super) fn keyword(record: &Record) -> &'static str {
    match record.kind {
        RecordKind::Struct => "struct",
        RecordKind::Union => "union",
    }
}

pub(super) fn lines(api: &Api, name: &str, record: &Record) -> Vec<String> {
    let mut lines = vec![format!("{} {name} {{", keyword(record))];
    fields(api, record, 1, &mut lines);
    lines.push("};".into());
    lines
}

fn fields(api: &Api, record: &Record, depth: usize, lines: &mut Vec<String>) {
    let indent = "    ".repeat(depth);
    for field in &record.fields {
        let Some(nested) = anonymous(api, &field.ty) else {
            let declaration = field.ty.c_declaration(&field.name);
            let width = field.bits.map(|bits| format!(" : {}", bits.width)).unwrap_or_default();
            lines.push(format!("{indent}{declaration}{width};"));
            continue;
        };
        lines.push(format!("{indent}{} {{", keyword(nested)));
        fields(api, nested, depth + 1, lines);
        lines.push(match field.role {
            FieldRole::Unnamed { .. } => format!("{indent}}};"),
            _ => format!("{indent}}} {};", field.name),
        });
    }
}
