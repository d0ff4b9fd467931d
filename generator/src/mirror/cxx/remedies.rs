//! Finds out what a header needs, beyond the command line, to compile.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use super::environment::{Environment, Remedies, includes_stand_in};
use super::outline::Outline;
use super::text::{Complaint, looks_like_a_macro};
use super::{Pass, methods};
use crate::clang::Unit;
use crate::disk::OrCannot;
use crate::error::Result;

/// Stand-ins that are read first for a header that uses their names without including them.
const IMPLIED_HEADERS: &[&str] =
    &["integers.h", "abbreviations.h", "small_floats.h", "std.h", "cccl.h", "libraries.h"];

/// Many headers lean on what the file that includes them has included, or on a newer C++.
/// Tries each such remedy, and keeps those that leave less to complain of than `unit` has.
pub fn find(environment: &Environment<'_>, mut unit: Unit) -> Result<(Remedies, Unit)> {
    let mut remedies = Remedies::default();
    let includes = IMPLIED_HEADERS.iter().map(|name| Remedy::Include(name));
    for remedy in includes.chain([Remedy::DeclarePointees, Remedy::Cxx20, Remedy::DropMethods]) {
        let before = trouble(environment, &unit);
        let mut trial = remedies.clone();
        match remedy {
            Remedy::Include(name)
                if before.unknown_names > 0 && !includes_stand_in(&unit, name) =>
            {
                trial.declarations += &format!("#include <cubind/{name}>\n");
            }
            Remedy::DeclarePointees if before.unknown_names > 0 => {
                let names = unknown_pointees(&unit);
                trial.declarations.extend(names.iter().map(|name| format!("struct {name};\n")));
            }
            Remedy::Cxx20 if before.complaints > 0 && !environment.has_chosen_standard() => {
                trial.flags.push("-std=gnu++20".into())
            }
            Remedy::DropMethods if before.complaints > 0 => {
                trial.flags.extend(drop_broken_methods(environment, &unit)?);
            }
            _ => {}
        }
        if trial == remedies {
            continue;
        }
        let tried = environment.parse(Pass::Device, &trial, "")?;
        if trouble(environment, &tried) < before {
            (remedies, unit) = (trial, tried);
        }
    }
    Ok((remedies, unit))
}

/// The flags that make clang read edited copies in place of the user's files.
fn drop_broken_methods(environment: &Environment<'_>, unit: &Unit) -> Result<Vec<String>> {
    let outline = Outline::new(unit, &unit.root().children(), environment);
    let edited = methods::without_broken_methods(unit, &outline, &unit.complaints());
    let mut flags = Vec::new();
    for (number, (file, text)) in edited.into_iter().enumerate() {
        let copy = environment.scratch_file(&format!("edited-{number}"));
        fs::write(&copy, text).or_cannot("write", &copy)?;
        let pair = format!("{};{}", file.display(), copy.display());
        flags.extend(["-Xclang".into(), "-remap-file".into(), "-Xclang".into(), pair]);
    }
    Ok(flags)
}

fn trouble(environment: &Environment<'_>, unit: &Unit) -> Trouble {
    let mut complaints = unit.complaints();
    complaints.retain(|complaint| !environment.is_missing_library(complaint));
    let unknown_names = complaints.iter().filter_map(Complaint::unknown_name).count();
    Trouble { unknown_names, complaints: complaints.len() }
}

enum Remedy<'a> {
    Include(&'a str),
    DeclarePointees,
    Cxx20,
    DropMethods,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Trouble {
    unknown_names: usize,
    complaints: usize,
}

/// Unknown types that are only ever pointed to. A pointer's layout is the same whatever they are.
fn unknown_pointees(unit: &Unit) -> BTreeSet<String> {
    let mut code = BTreeMap::new();
    let mut only_pointed_to = BTreeMap::new();
    for complaint in unit.complaints() {
        let (Some(name), Some(place)) = (complaint.unknown_name(), &complaint.place) else {
            continue;
        };
        let file = &place.location.file;
        let tokens = code.entry(file.clone()).or_insert_with(|| unit.code_of(file));
        let rest = &tokens[tokens.partition_point(|token| token.offset <= place.offset)..];
        let next = rest.iter().find(|token| token.text != "const");
        *only_pointed_to.entry(name.to_owned()).or_insert(true) &=
            complaint.message.starts_with("unknown type name")
                && !looks_like_a_macro(name)
                && next.is_some_and(|token| matches!(token.text.as_str(), "*" | "&"));
    }
    only_pointed_to.into_iter().filter_map(|(name, only)| only.then_some(name)).collect()
}
