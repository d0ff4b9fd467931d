//! Java enums for the C enums that `names.toml` lists, the JIT options, and a name for any value.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::PACKAGE;
use crate::error::{Problem, Result};
use crate::model::{Api, Constant, Type, TypeDef, TypeKind, Value};
use crate::render::java::{sources, text};
use crate::render::{Files, templates};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lists {
    #[serde(rename = "enum")]
    enums: Vec<EnumList>,
    options: OptionList,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EnumList {
    class: String,
    doc: String,
    r#type: String,
    prefix: String,
    #[serde(default)]
    omit: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OptionList {
    r#type: String,
    prefix: String,
    /// The Java class of each option's value.
    types: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct ClassView<'a, T> {
    class: &'a str,
    doc: &'a str,
    members: Vec<T>,
}

#[derive(Serialize)]
struct Member<'a> {
    name: String,
    c_name: &'a str,
    value: i32,
    since: String,
    deprecated: bool,
}

#[derive(Serialize)]
struct OptionView<'a> {
    member: Member<'a>,
    value_class: &'a str,
    /// A Java function from that class to `int`.
    encoder: String,
}

#[derive(Serialize)]
struct TypeView<'a> {
    name: String,
    enumerators: Vec<Member<'a>>,
}

impl Lists {
    pub fn built_in() -> Result<Self> {
        let lists = toml::from_str(include_str!("names.toml"));
        Ok(lists.map_err(|error| Problem::new(format!("names.toml: {error}")))?)
    }

    pub fn missing_types(&self, api: &Api) -> Vec<String> {
        let types = self.enums.iter().map(|list| &list.r#type).chain([&self.options.r#type]);
        types.filter(|name| enumerators(api, name).is_empty()).cloned().collect()
    }

    pub fn render(&self, api: &Api) -> Result<Files> {
        let mut files = vec![self.options.render(api)?, enum_types(api)?];
        for list in &self.enums {
            let mut members = members(api, &list.r#type, &list.prefix);
            members.retain(|member| !list.omit.contains(&member.name));
            files.push(class("Enum", &ClassView { class: &list.class, doc: &list.doc, members })?);
        }
        Ok(files.into_iter().collect())
    }
}

impl OptionList {
    fn render(&self, api: &Api) -> Result<(String, String)> {
        let options = members(api, &self.r#type, &self.prefix).into_iter().filter_map(|member| {
            let value_class = self.types.get(&member.name)?;
            let encoder = match value_class.as_str() {
                "Integer" => "Integer::intValue".to_owned(),
                "Boolean" => "on -> on ? 1 : 0".to_owned(),
                class => format!("{class}::value"),
            };
            Some(OptionView { member, value_class, encoder })
        });
        class("JitOption", &ClassView { class: "JitOption", doc: "", members: options.collect() })
    }
}

/// Every enum that Java binds, under its typedefs, or under its tag if it has none.
fn enum_types(api: &Api) -> Result<(String, String)> {
    let bound = |ty: &&TypeDef| api.header(&ty.origin).is_some_and(|h| h.java_class.is_some());
    let tags_with_typedef: BTreeSet<_> = (api.types.values())
        .filter(|ty| matches!(ty.kind, TypeKind::Alias(_)))
        .filter_map(|ty| Some(&api.definition(&Type::named(&ty.name))?.name))
        .collect();
    let members = (api.types.values().filter(bound))
        .filter(|ty| !tags_with_typedef.contains(&ty.name))
        .map(|ty| TypeView {
            name: text::identifier(&ty.name),
            enumerators: members(api, &ty.name, ""),
        })
        .filter(|view| !view.enumerators.is_empty())
        .collect();
    class("EnumType", &ClassView { class: "EnumType", doc: "", members })
}

fn class<T: Serialize>(template: &str, view: &ClassView<'_, T>) -> Result<(String, String)> {
    let text = templates::render(&format!("java/device-objects/{template}.java.tera"), view)?;
    Ok((sources::path(PACKAGE, view.class), text))
}

fn enumerators<'a>(api: &'a Api, ty: &str) -> Vec<&'a Constant> {
    match api.definition(&Type::named(ty)).map(|definition| &definition.kind) {
        Some(TypeKind::Enum(definition)) => {
            definition.enumerators.iter().filter_map(|name| api.constants.get(name)).collect()
        }
        _ => Vec::new(),
    }
}

fn members<'a>(api: &'a Api, ty: &str, prefix: &str) -> Vec<Member<'a>> {
    let member = |constant: &'a Constant| {
        let Value::Int(value) = *api.value(constant) else { return None };
        let short =
            constant.name.strip_prefix(prefix).filter(|s| s.starts_with(char::is_alphabetic));
        let lifespan = constant.origin.lifespan;
        Some(Member {
            name: text::identifier(short.unwrap_or(&constant.name)),
            c_name: &constant.name,
            // Java has no unsigned int, so the bits are kept.
            value: value as i32,
            since: api.since(&constant.origin),
            deprecated: lifespan.deprecated.or(lifespan.removed).is_some(),
        })
    };
    enumerators(api, ty).into_iter().filter_map(member).collect()
}
