//! The C side of the glue. It includes no vendor header, so it declares what it passes by value.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Glue, class_name};
use crate::error::Result;
use crate::model::{Api, Record, RecordKind, Scalar, Type, TypeKind};
use crate::render::java::call::{Argument, Call, Returns};
use crate::render::java::layout;
use crate::render::java::text::identifier;
use crate::render::{Files, templates};

#[derive(Serialize)]
struct FileView {
    /// The class, as `javac -h` spells it in names of files and macros.
    class: String,
    no_symbol: u32,
    records: Vec<RecordView>,
    functions: Vec<FunctionView>,
}

#[derive(Serialize)]
struct RecordView {
    keyword: &'static str,
    name: String,
    members: Vec<String>,
    size: u64,
}

#[derive(Serialize)]
struct FunctionView {
    returns: String,
    jni_name: String,
    /// The method, as `javac -h` spells it in its comment.
    method: String,
    descriptor: String,
    parameter_types: Vec<String>,
    parameters: String,
    typedef: String,
    /// What it returns if the symbol is missing.
    absent: &'static str,
    call: String,
}

/// Spells types in C, and collects the records that this needs, each after those it holds.
struct Speller<'a> {
    api: &'a Api,
    records: Vec<RecordView>,
    known: BTreeMap<&'a str, String>,
}

impl Glue<'_> {
    /// Keyed from `jni/`.
    pub fn c(&self, api: &Api) -> Result<Files> {
        let class = format!("{}.{}", api.package.java.package, class_name(self.library));
        let mut speller = Speller { api, records: Vec::new(), known: BTreeMap::new() };
        let functions = self.calls.iter().map(|call| speller.function(&class, call)).collect();
        let view = FileView {
            class: class.replace('.', "_"),
            no_symbol: self.library.no_symbol,
            records: speller.records,
            functions,
        };
        let file = |extension| {
            let text = templates::render(&format!("jni/glue.{extension}.tera"), &view)?;
            Ok((format!("{}.{extension}", view.class), text))
        };
        ["c", "h"].into_iter().map(file).collect()
    }
}

impl<'a> Speller<'a> {
    fn function(&mut self, class: &str, call: &Call<'_>) -> FunctionView {
        let signature = &call.function.signature;
        let method = identifier(&call.function.name);
        let returns = jni_type(call.returns.keyword());
        let keywords = || ["long"].into_iter().chain(call.arguments.iter().map(Argument::keyword));
        let names = ["functionAddress".to_owned()].into_iter().chain(call.argument_names());
        let parameters: Vec<_> = (["JNIEnv *jniEnv".into(), "jobject jniThis".into()].into_iter())
            .chain(keywords().zip(names).map(|(ty, name)| format!("{} {name}", jni_type(ty))))
            .collect();

        let passed = &call.arguments;
        let mut types: Vec<_> = passed.iter().map(|a| self.declare(&a.parameter.ty, "")).collect();
        let arguments: Vec<_> = passed.iter().zip(&types).map(|(a, ty)| converted(a, ty)).collect();
        types.extend(types.is_empty().then(|| "void".to_owned()));
        let returned = self.declare(&signature.returns, "");
        FunctionView {
            jni_name: format!("Java_{}", mangled(&format!("{class}.{method}"))),
            method,
            descriptor: format!(
                "({}){}",
                keywords().map(descriptor).collect::<String>(),
                descriptor(call.returns.keyword())
            ),
            parameter_types: keywords().map(jni_type).collect(),
            parameters: layout::list("(", &parameters, ") {", 2),
            typedef: layout::list(&format!("typedef {returned} (*Typed)("), &types, ");", 4),
            absent: if call.returns == Returns::Result { "NO_SYMBOL" } else { "0" },
            call: layout::list(
                &format!("return ({returns})((Typed)functionAddress)("),
                &arguments,
                ");",
                4,
            ),
            returns,
        }
    }

    /// Every pointer is `void *`, and every enum its integer.
    fn declare(&mut self, ty: &Type, name: &str) -> String {
        let api = self.api;
        let base = match (api.resolve(ty), api.definition(ty).map(|d| (&d.name, &d.kind))) {
            (_, Some((tag, TypeKind::Record(record)))) => self.record(tag, record),
            (_, Some((_, TypeKind::Enum(definition)))) => scalar(definition.repr).to_owned(),
            (Type::Scalar(of), _) => scalar(*of).to_owned(),
            (Type::Array { of, len }, _) => return self.declare(of, &format!("{name}[{len}]")),
            (Type::Pointer { .. } | Type::FunctionPointer(_), _) => return format!("void *{name}"),
            (Type::Void | Type::Named(_), _) => "void".to_owned(),
        };
        format!("{base} {name}").trim_end().to_owned()
    }

    fn record(&mut self, name: &'a str, record: &Record) -> String {
        if let Some(known) = self.known.get(name) {
            return known.clone();
        }
        let mut members: Vec<_> =
            record.fields.iter().map(|f| self.declare(&f.ty, &f.name)).collect();
        if let Some(first) = members.first_mut() {
            first.insert_str(0, &format!("_Alignas({}) ", record.align));
        }
        let keyword = if record.kind == RecordKind::Union { "union" } else { "struct" };
        self.records.push(RecordView {
            keyword,
            name: name.to_owned(),
            members,
            size: record.size,
        });
        self.known.entry(name).or_insert(format!("{keyword} {name}")).clone()
    }
}

fn converted(argument: &Argument<'_>, c_type: &str) -> String {
    match argument.primitive {
        Some(_) => format!("({c_type}){}", argument.name),
        None => format!("*(const {c_type} *){}", argument.name),
    }
}

fn scalar(scalar: Scalar) -> &'static str {
    if scalar == Scalar::Bool { "_Bool" } else { scalar.c_name() }
}

fn jni_type(keyword: &str) -> String {
    format!("j{keyword}")
}

fn descriptor(keyword: &str) -> String {
    match keyword {
        "long" => "J".to_owned(),
        "boolean" => "Z".to_owned(),
        _ => keyword[..1].to_uppercase(),
    }
}

/// As "Resolving Native Method Names" in the JNI specification has it.
fn mangled(name: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit).map(char::from) {
        Ok('.') => "_".to_owned(),
        Ok('_') => "_1".to_owned(),
        Ok(character) if character.is_ascii_alphanumeric() => character.to_string(),
        _ => format!("_0{unit:04x}"),
    };
    name.encode_utf16().map(escape).collect()
}
