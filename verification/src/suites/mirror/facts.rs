//! Every figure of a header's twins, and how each of the three languages names its subject.

use cubind::mirror::Mirror;
use cubind::model::{Api, Field, FieldRole, Record, RecordKind, Scalar, Type, TypeKind};

/// Members whose twin is not named as C++ reaches them.
const RENAMED: [(&str, &str); 1] = [("Plain_a", "Plain::a")];

#[derive(Clone, Debug)]
pub struct Fact {
    /// The record's name in the model.
    pub record: String,
    /// The record as C++ writes it.
    pub cxx_record: String,
    /// `None` for the record as a whole.
    pub member: Option<Member>,
    /// A record's size and alignment, or a member's first bit and how many bits it has.
    pub figures: [u64; 2],
}

#[derive(Clone, Debug)]
pub struct Member {
    /// The fields that lead to it through members that have no type name, each with its record.
    pub steps: Vec<(String, Field)>,
    /// Whether C++ can see it. The fields of a stand-in need not be those of the real type.
    pub is_in_cxx: bool,
    pub is_bool: bool,
}

impl Member {
    pub fn field(&self) -> &Field {
        &self.steps.last().expect("a member has a field").1
    }

    /// The names that C++ and Java write to reach it.
    pub fn names(&self) -> Vec<&str> {
        let fields = self.steps.iter().map(|(_, field)| field);
        fields.filter(|f| f.role == FieldRole::Plain).map(|field| field.name.as_str()).collect()
    }

    pub fn cxx(&self) -> String {
        let name = self.names().join(".");
        RENAMED.iter().find(|(twin, _)| *twin == name).map_or(name, |(_, cxx)| (*cxx).to_owned())
    }
}

pub fn of(mirror: &Mirror) -> Vec<Fact> {
    let mut facts = Vec::new();
    for (name, declared) in &mirror.declared {
        if record(&mirror.api, name).is_some_and(|record| record.parent.is_none()) {
            let is_in_cxx = declared.location.is_some() || declared.is_nvidias;
            add_record(&mirror.api, name, &declared.spelling, is_in_cxx, &mut facts);
        }
    }
    facts
}

fn add_record(api: &Api, name: &str, cxx: &str, is_in_cxx: bool, facts: &mut Vec<Fact>) {
    let whole = record(api, name).expect("the caller looked");
    let fact =
        |member, figures| Fact { record: name.into(), cxx_record: cxx.into(), member, figures };
    facts.push(fact(None, [whole.size, whole.align]));

    let steps_into = |name: &str, before: &[(String, Field)]| -> Vec<Vec<(String, Field)>> {
        let fields = record(api, name).into_iter().flat_map(|record| &record.fields);
        fields.map(|field| [before, &[(name.to_owned(), field.clone())]].concat()).collect()
    };
    let is_unnamed = |name: &str| record(api, name).is_some_and(|record| record.parent.is_some());
    let mut waiting = steps_into(name, &[]);
    while let Some(steps) = waiting.pop() {
        let field = steps[steps.len() - 1].1.clone();
        if let Type::Named(inner) = &field.ty
            && is_unnamed(inner)
        {
            waiting.extend(steps_into(inner, &steps));
            continue;
        }
        let start = steps.iter().map(|(_, field)| field.offset * 8).sum::<u64>();
        let figures = match field.bits {
            Some(bits) => [start + u64::from(bits.start), bits.width.into()],
            None => [start, api.layout(&field.ty).map_or(0, |(size, _)| size * 8)],
        };
        // NVRTC cannot initialise a union's bit-field, by which alone we could see where it is.
        let is_hidden = field.bits.is_some() && whole.kind == RecordKind::Union;
        // NVIDIA's small floats keep theirs under another name, and most keep it private.
        let is_hidden = is_hidden || name.starts_with("__") && field.name == "bits";
        let member = Member {
            steps,
            is_in_cxx: is_in_cxx && !is_hidden,
            is_bool: field.ty == Type::Scalar(Scalar::Bool),
        };
        for element in field.ty.names().into_iter().filter(|name| is_unnamed(name)) {
            let cxx = format!("decltype(copy_of((({cxx} *)0)->{}[0]))", member.cxx());
            add_record(api, element, &cxx, is_in_cxx, facts);
        }
        facts.push(fact(Some(member), figures));
    }
}

pub fn record<'a>(api: &'a Api, name: &str) -> Option<&'a Record> {
    match &api.types.get(name)?.kind {
        TypeKind::Record(record) => Some(record),
        _ => None,
    }
}
