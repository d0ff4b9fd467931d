//! The merged API of all releases, as plain data. Back ends read this and nothing else.

mod c_syntax;
mod function;
pub mod naming;
mod pointer;
mod release;
mod room;
mod settings;
mod types;

use std::collections::BTreeMap;

pub use function::{EntryPoint, Function, FunctionType, PerThread, PlainName};
pub use pointer::{Direction, Extent, PointerUse};
pub use release::{ByMajor, Lifespan, Version};
pub use room::{Amount, Formula, Room};
pub use settings::{Header, JavaSettings, Library, Package};
pub use types::{
    BitRange, Enum, Field, FieldRole, Parameter, Record, RecordKind, Scalar, Signature, Type,
    TypeDef, TypeKind,
};

/// Everything that was public in any release. Each map is keyed by its items' names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Api {
    pub package: Package,
    pub libraries: Vec<Library>,
    /// In manifest order; only those that some release has.
    pub headers: Vec<Header>,
    /// Oldest first, each with the files of the headers that it has.
    pub releases: BTreeMap<Version, Vec<String>>,
    /// Keyed by [`Function::symbol`].
    pub functions: BTreeMap<String, Function>,
    /// By symbol, the other names that older headers gave a function's parameters, newest first.
    pub earlier_parameter_names: BTreeMap<String, Vec<Vec<String>>>,
    pub plain_names: BTreeMap<String, PlainName>,
    pub function_types: BTreeMap<String, FunctionType>,
    pub types: BTreeMap<String, TypeDef>,
    pub constants: BTreeMap<String, Constant>,
    /// What the headers declare and the bindings leave out, each with the reason.
    pub skipped: BTreeMap<String, String>,
    /// The vendor's disclaimer and government notice, which must go along with the bindings.
    pub notice: String,
}

/// Where and when an item is declared.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// A [`Header::file`].
    pub header: String,
    /// The documentation group, such as `CUDA_MEM`.
    pub group: Option<String>,
    pub lifespan: Lifespan,
    pub windows_only: bool,
}

/// An enumerator or a macro with a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Constant {
    pub name: String,
    pub origin: Origin,
    /// For an enumerator, and for a macro that stands for one, the enum.
    pub ty: Type,
    /// The value in each major's last header.
    pub values: ByMajor<Value>,
    pub is_macro: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Also a pointer's address. An enumerator may be negative, whatever its enum's `repr`.
    Int(i128),
    Float(f64),
    Text(String),
}

impl Api {
    /// Oldest first.
    pub fn majors(&self) -> Vec<u32> {
        let mut majors: Vec<_> = self.releases.keys().map(|version| version.major).collect();
        majors.dedup();
        majors
    }

    /// The libraries that some header belongs to. The first is the driver.
    pub fn libraries_in_use(&self) -> impl Iterator<Item = &Library> {
        let has_header = |it: &&Library| self.headers.iter().any(|h| h.library == it.name);
        self.libraries.iter().filter(has_header)
    }

    pub fn header(&self, origin: &Origin) -> Option<&Header> {
        self.headers.iter().find(|header| header.file == origin.header)
    }

    pub fn library(&self, origin: &Origin) -> Option<&Library> {
        let header = self.header(origin)?;
        self.libraries.iter().find(|library| library.name == header.library)
    }

    /// The value under the default major.
    pub fn value<'a>(&self, constant: &'a Constant) -> &'a Value {
        constant.values.at(self.package.default_major)
    }

    /// Follows typedefs, as under the default major, until the type is no typedef.
    ///
    /// Signatures and fields never use a typedef that differs between majors, so for them the
    /// answer holds in every major.
    pub fn resolve<'a>(&'a self, mut ty: &'a Type) -> &'a Type {
        while let Some(TypeKind::Alias(targets)) = self.named(ty).map(|named| &named.kind) {
            ty = targets.at(self.package.default_major);
        }
        ty
    }

    /// The record, enum or opaque struct that `ty` is, through any typedefs.
    pub fn definition(&self, ty: &Type) -> Option<&TypeDef> {
        self.named(self.resolve(ty))
    }

    fn named(&self, ty: &Type) -> Option<&TypeDef> {
        match ty {
            Type::Named(name) => self.types.get(name),
            _ => None,
        }
    }

    /// Each mention of a named type: the item that has it, that item's origin, and the type.
    pub fn uses(&self) -> impl Iterator<Item = (&str, &Origin, &str)> {
        let functions = self.functions.values().map(|f| (&f.symbol, &f.origin, &f.signature));
        let typedefs = self.function_types.values().map(|f| (&f.name, &f.origin, &f.signature));
        let signatures = functions.chain(typedefs).map(|(name, origin, signature)| {
            (name, origin, signature.types().flat_map(Type::names).collect())
        });
        let types = self.types.values().map(|t| (&t.name, &t.origin, t.kind.names()));
        let constants = self.constants.values().map(|c| (&c.name, &c.origin, c.ty.names()));
        signatures.chain(types).chain(constants).flat_map(|(name, origin, used)| {
            used.into_iter().map(move |used| (name.as_str(), origin, used))
        })
    }

    /// `ty` with every typedef in it replaced by what it finally stands for, and its parameters
    /// without names. Two types that C holds to be the same then compare equal.
    pub fn canonical(&self, ty: &Type) -> Type {
        match self.resolve(ty) {
            Type::Pointer { to, is_const } => {
                Type::Pointer { to: Box::new(self.canonical(to)), is_const: *is_const }
            }
            Type::Array { of, len } => Type::Array { of: Box::new(self.canonical(of)), len: *len },
            Type::FunctionPointer(signature) => {
                Type::FunctionPointer(Box::new(self.canonical_signature(signature)))
            }
            plain => plain.clone(),
        }
    }

    pub fn canonical_signature(&self, signature: &Signature) -> Signature {
        let unnamed = |p: &Parameter| Parameter {
            name: String::new(),
            ty: self.canonical(&p.ty),
            pointer: None,
        };
        Signature {
            parameters: signature.parameters.iter().map(unnamed).collect(),
            returns: self.canonical(&signature.returns),
        }
    }

    /// Size and alignment in bytes; `None` for `void` and opaque structs.
    pub fn layout(&self, ty: &Type) -> Option<(u64, u64)> {
        ty.layout(&|name| self.types.get(name).map(|named| &named.kind))
    }

    /// When the item came in, as exactly as the pinned headers tell: `12.3`, `11.7 or earlier`, or
    /// `13.5 or earlier (not 12.6)` for a header that only some releases have.
    pub fn since(&self, origin: &Origin) -> String {
        let since = origin.lifespan.since;
        let mut earlier = self.releases.range(..since).rev().enumerate();
        match earlier.find(|(_, (_, headers))| headers.contains(&origin.header)) {
            Some((0, _)) => since.to_string(),
            Some((_, (lacking, _))) => format!("{since} or earlier (not {lacking})"),
            None => format!("{since} or earlier"),
        }
    }

    /// The vendor's page for the item's group.
    pub fn docs_link(&self, origin: &Origin) -> Option<String> {
        let pattern = self.library(origin)?.docs.as_ref()?;
        if !pattern.contains("{group}") {
            return Some(pattern.clone());
        }
        // Doxygen doubles underscores in file names.
        Some(pattern.replace("{group}", &origin.group.as_ref()?.replace('_', "__")))
    }
}
