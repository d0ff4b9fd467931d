//! Remembers the signatures that bindgen has read. Nearly every prototype is the same, word for word,
//! in the next release, and reading them all again would take a third of a regeneration.

use std::collections::HashMap;
use std::sync::Mutex;

use super::bindgen_output::Output;
use super::survey::{Kind, Survey};
use crate::model::{ByMajor, Signature, Type, TypeKind};

/// Signatures by their wording. A signature names its typedefs and does not resolve them, so it
/// depends on nothing else, and it does not matter which release or thread read it first.
#[derive(Default)]
pub struct Prototypes(Mutex<HashMap<String, Signature>>);

impl Prototypes {
    /// Has `read` run bindgen on the named items, which are all that are not known yet, and adds the
    /// known ones to its output.
    pub fn complete<E>(
        &self,
        survey: &Survey,
        major: u32,
        read: impl FnOnce(&[&str]) -> Result<Output, E>,
    ) -> Result<Output, E> {
        let known = || self.0.lock().expect("nothing panics while it holds the lock");
        let (mut recalled, mut unread) = (Vec::new(), Vec::new());
        for ((kind, name), declaration) in &survey.declarations {
            let wording = declaration.wording.as_ref();
            match wording.and_then(|wording| known().get(wording).cloned()) {
                Some(signature) => recalled.push((*kind, name, signature)),
                None if matches!(kind, Kind::Function | Kind::Type) => {
                    unread.push((*kind, name, wording))
                }
                None => {}
            }
        }

        // A shim's type is in no survey, and is read only if something mentions it.
        let mentioned =
            recalled.iter().flat_map(|(_, _, signature)| signature.types().flat_map(Type::names));
        let mut wanted: Vec<_> =
            unread.iter().map(|(_, name, _)| name.as_str()).chain(mentioned).collect();
        wanted.sort_unstable();
        wanted.dedup();
        let mut output = read(&wanted)?;

        for (kind, name, wording) in unread {
            if let (Some(wording), Some(signature)) = (wording, signature_in(&output, kind, name)) {
                known().insert(wording.clone(), signature.clone());
            }
        }
        for (kind, name, signature) in recalled {
            if kind == Kind::Function {
                output.functions.insert(name.clone(), signature);
            } else {
                let target = Type::FunctionPointer(Box::new(signature));
                output.types.insert(name.clone(), TypeKind::Alias(ByMajor::new(major, target)));
            }
        }
        Ok(output)
    }
}

fn signature_in<'a>(output: &'a Output, kind: Kind, name: &str) -> Option<&'a Signature> {
    match output.types.get(name) {
        _ if kind == Kind::Function => output.functions.get(name),
        Some(TypeKind::Alias(target)) => match target.newest() {
            Type::FunctionPointer(signature) => Some(signature),
            _ => None,
        },
        _ => None,
    }
}
