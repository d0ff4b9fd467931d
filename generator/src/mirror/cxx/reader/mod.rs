//! Turns the declarations of one parse into the model. Every size, alignment and offset is clang's.

mod bases;
mod bounds;
mod compilers;
mod constants;
mod dependent_bases;
mod kernels;
mod launchers;
mod names;
mod records;
mod selection;
mod templates;
mod types;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Component, PathBuf};

use clang_sys::CXCursor_EnumConstantDecl;

use super::directives::Directives;
use super::environment::Environment;
use super::faults::{Fault, Faults, advice};
use super::outline::Outline;
use super::questions::{Answers, Questions};
use super::text::Token;
use super::{Declared, Reading, Request};
use crate::clang::{ClangType, Cursor, Unit};
use crate::error::{Location, Problem};
use crate::mirror::{Source, limits};
use crate::model::{Api, ByMajor, Origin, Type, TypeDef, TypeKind};

/// A field of a record or of one of its bases.
#[derive(Clone, Copy)]
pub struct Member<'unit> {
    pub field: Cursor<'unit>,
    /// From the start of the whole record.
    pub bit_offset: u64,
}

/// A type's twin, or why it has none.
type Twin = Result<Type, Fault>;

struct Reader<'a, 'unit> {
    unit: &'unit Unit,
    source: &'a Source,
    environment: &'a Environment<'a>,
    outline: &'a Outline<'unit>,
    faults: Faults<'unit>,
    answers: Answers<'a, 'unit>,
    names: names::Names<'unit>,
    twins: HashMap<Cursor<'unit>, Twin>,
    /// For a template whose layout does not depend on its parameters, the twin of all instances.
    whole_templates: HashMap<Cursor<'unit>, Type>,
    /// For each template that is used, its first instance.
    instantiated: HashMap<Cursor<'unit>, Cursor<'unit>>,
    variables_read: HashSet<Cursor<'unit>>,
    /// The types that fields point to.
    pointees: Vec<ClangType<'unit>>,
    /// The names of the types that are wanted for their own sake.
    roots: BTreeSet<String>,
    reported: HashSet<String>,
    /// The names that `--only` leaves out.
    unwanted: Vec<String>,
    /// Where each twin is written. An instance has its template's place.
    instances_at: HashSet<Option<(PathBuf, usize)>>,
    code: HashMap<PathBuf, Vec<Token>>,
    bounds: bounds::Bounds<'unit>,
    reading: Reading,
}

/// `instances` are those of kernel templates that the source makes by itself.
pub fn read(
    unit: &Unit,
    environment: &Environment<'_>,
    request: &Request,
    instances: &[String],
    questions: &mut Questions,
) -> Reading {
    let source = &request.source;
    let (declarations, complaints) = (unit.root().children(), unit.complaints());
    let outline = Outline::new(unit, &declarations, environment);
    let mut faults = Faults::new(unit, &complaints, &outline, environment);
    let directives = Directives::new(unit, environment);
    let mut api = Api::default();
    api.package.default_major = request.cuda.version.major;
    let missing = complaints.iter().filter(|it| environment.is_unknown_library(it));
    let missing_headers = missing
        .filter_map(|it| Some((it.missing_include()?.to_owned(), advice::without(it))))
        .collect();
    let mut switches = directives.switches(&outline);
    switches.retain(|it| {
        !source.undefines.contains(it)
            && !source.defines.iter().any(|define| define.split('=').next() == Some(it))
    });
    let reading = Reading {
        api,
        warnings: directives.warnings(),
        errors: std::mem::take(&mut faults.fatal),
        missing_headers,
        switches,
        layouts_may_differ: directives.has_conditions(),
        ..Reading::default()
    };
    let mut reader = Reader {
        unit,
        source,
        environment,
        outline: &outline,
        faults,
        answers: Answers::new(questions, &declarations, &complaints, &environment.questions_file()),
        names: names::Names::new(&outline),
        twins: HashMap::new(),
        whole_templates: HashMap::new(),
        instantiated: HashMap::new(),
        variables_read: HashSet::new(),
        pointees: Vec::new(),
        roots: BTreeSet::new(),
        reported: HashSet::new(),
        unwanted: Vec::new(),
        instances_at: HashSet::new(),
        code: HashMap::new(),
        bounds: Default::default(),
        reading,
    };
    if source.only.is_empty()
        && reader.require(outline.tags.len(), limits::TYPES, "types", None).is_err()
    {
        return reader.finish();
    }
    reader.read_types();
    reader.read_kernels(instances);
    reader.read_constants();
    // A default that `-D` overrides is still the header's constant.
    let given = source.defines.iter().filter_map(|define| define.split('=').next());
    for name in given.filter(|name| directives.defines(name)) {
        reader.macro_constant(name);
    }
    reader.read_named_types();
    // Last, since a template is reported only if nothing has used it.
    outline.templates.iter().for_each(|&template| reader.template(template));
    outline.partial.iter().for_each(|&partial| reader.partial_specialisation(partial));
    reader.finish()
}

fn lost(what: &str, problem: Problem) -> Problem {
    Problem { message: format!("skipped a {what}: {}", problem.message), ..problem }
}

/// A reason to skip a type that no flag would mend.
fn refusal(reason: impl Into<String>, at: Cursor<'_>) -> Fault {
    Fault { problem: Problem::new(reason).at(at.location()), is_fatal: false }
}

impl<'unit> Reader<'_, 'unit> {
    fn read_types(&mut self) {
        let outline = self.outline;
        // Such as `std::hash<Particle>`.
        let extends_a_library = |tag: &Cursor<'_>| tag.template().is_some_and(|t| !self.is_own(t));
        let is_wanted =
            |tag: &Cursor<'_>| (tag.is_enum() || !tag.is_anonymous()) && !extends_a_library(tag);
        for tag in Vec::from_iter(outline.tags.iter().copied().filter(is_wanted)) {
            let name = tag.ty().spelling();
            let is_loose =
                |it: Cursor<'_>| tag.is_anonymous() && it.kind() == CXCursor_EnumConstantDecl;
            if self.wants(&name)
                || tag.children().into_iter().any(|it| is_loose(it) && self.wants(&it.name()))
            {
                let twin = self.tag(tag);
                self.keep(twin, &name, tag);
            }
        }
        for &alias in &outline.aliases {
            self.wants(&names::path(alias)).then(|| self.alias(alias));
        }
        for &import in &outline.imports {
            self.wants(&names::path(import)).then(|| self.import(import));
        }
        for &variable in outline.variables.iter().filter(|_| self.source.only.is_empty()) {
            let tag = variable.ty().innermost_element().declaration();
            let is_lambda = |tag: &Cursor<'_>| tag.ty().spelling().contains("(lambda ");
            if let Some(tag) =
                tag.filter(|tag| tag.is_record() && tag.is_anonymous() && !is_lambda(tag))
            {
                self.names.suggest_after_variable(tag, variable);
                let twin = self.tag(tag);
                self.keep(twin, &format!("decltype({})", variable.name()), tag);
            }
        }
        for &declaration in outline.variables.iter().chain(&outline.mentions) {
            self.wants(
                &types::innermost_pointee(declaration.ty()).spelling().replace("const ", ""),
            )
            .then(|| self.mention(declaration.ty(), false));
        }
        self.follow_pointers();
    }

    fn follow_pointers(&mut self) {
        while let Some(pointee) = self.pointees.pop() {
            self.mention(pointee, true);
        }
    }

    /// Mirrors an instantiation of the user's that is used in any way, and a library's record if
    /// a field points to it, since the host then has to fill an array of them.
    fn mention(&mut self, ty: ClangType<'unit>, is_pointee: bool) {
        let Some(tag) = types::innermost_pointee(ty).declaration().filter(|tag| tag.is_record())
        else {
            return;
        };
        let written = tag.template().unwrap_or(tag);
        if self.is_only_declared(tag) {
            return;
        }
        if !self.is_own(written) {
            let twin = is_pointee.then(|| self.tag(tag).ok()).flatten();
            self.roots.extend(twin.iter().flat_map(Type::names).map(String::from));
        } else if written != tag || is_pointee && !self.source.only.is_empty() {
            let twin = self.tag(tag);
            self.keep(twin, &tag.ty().spelling(), written);
        }
    }

    fn alias(&mut self, alias: Cursor<'unit>) {
        let target = alias.aliased_type();
        let tag = target.innermost_element().declaration();
        if tag.is_some_and(|tag| self.is_only_declared(tag)) || !types::is_data(target) {
            return;
        }
        let path = names::path(alias);
        let twin = match self.faults.own(alias) {
            Some(fault) => Err(fault),
            None => self.ty(target),
        };
        let twin =
            twin.and_then(|twin| self.faults.of(alias).map_or(Ok(twin), Err)).and_then(|twin| {
                if twin == Type::named(&path) || self.reading.api.types.contains_key(&path) {
                    return Ok(twin);
                }
                if alias.ty().alignment() != self.reading.api.layout(&twin).map(|(_, align)| align)
                {
                    return Err(refusal("an alias cannot change a type's alignment", alias));
                }
                self.define(&path, alias, TypeKind::Alias(self.in_every_major(twin)));
                Ok(Type::named(&path))
            });
        // An alias alone is no reason to stop, and one that names a record is that record's.
        if !(twin.is_err() && tag.is_some_and(|tag| self.reported.contains(&tag.ty().spelling()))) {
            self.keep(twin.map_err(|fault| Fault { is_fatal: false, ..fault }), &path, alias);
        }
    }

    /// `using detail::Header;` is how many libraries publish a type.
    fn import(&mut self, import: Cursor<'unit>) {
        let is_type = |to: &Cursor<'_>| to.is_record() || to.is_enum() || to.is_alias();
        let target = import.imported().filter(|to| is_type(to) && self.is_own(*to));
        let path = names::path(import);
        if let Some(Ok(twin)) = target.map(|target| self.ty(target.ty()))
            && !self.reading.api.types.contains_key(&path)
        {
            self.define(&path, import, TypeKind::Alias(self.in_every_major(twin)));
            self.roots.insert(path);
        }
    }

    /// Makes a twin part of the output, or reports why there is none.
    fn keep(&mut self, twin: Twin, name: &str, declaration: Cursor<'unit>) {
        match twin {
            Ok(twin) => self.roots.extend(twin.names().into_iter().map(String::from)),
            Err(fault) => self.report(fault, name, declaration),
        }
    }

    fn report(&mut self, Fault { problem, is_fatal }: Fault, name: &str, declaration: Cursor<'_>) {
        if !self.reported.insert(name.to_owned()) {
            return;
        }
        if is_fatal {
            if !self.reading.errors.contains(&problem) {
                self.reading.errors.push(problem);
            }
            return;
        }
        let location = declaration.location();
        let cause = problem.location.as_ref().filter(|&cause| {
            Some(cause) != location.as_ref() && self.environment.is_own(&cause.file)
        });
        let cause = cause.map(|cause| format!(" ({})", tidy(cause.clone()))).unwrap_or_default();
        let message = format!("skipped `{name}`: {}{cause}", problem.message);
        self.reading.skipped.push(Problem { message, location, help: problem.help });
    }

    fn define(&mut self, name: &str, declaration: Cursor<'_>, kind: TypeKind) {
        let location = declaration.location();
        let declared = Declared {
            spelling: declaration.imported().unwrap_or(declaration).ty().spelling(),
            is_nvidias: location.as_ref().is_some_and(|at| self.environment.is_nvidias(&at.file)),
            location: location.filter(|_| self.is_own(declaration)).map(tidy),
            nvrtc_difference: None,
        };
        let origin = origin(declaration);
        self.instances_at.insert(declaration.place().map(|it| (it.location.file, it.offset)));
        self.reading.declared.insert(name.to_owned(), declared);
        self.reading.api.types.insert(name.to_owned(), TypeDef { name: name.into(), origin, kind });
    }

    fn in_every_major<T>(&self, value: T) -> ByMajor<T> {
        ByMajor::new(self.reading.api.package.default_major, value)
    }

    fn is_only_declared(&self, tag: Cursor<'unit>) -> bool {
        let written = tag.template().unwrap_or(tag);
        !written.is_definition() && !self.outline.specialised.contains(&written.first_declaration())
    }

    fn is_own(&self, declaration: Cursor<'_>) -> bool {
        declaration.location().is_some_and(|at| self.environment.is_own(&at.file))
    }

    /// Drops what was read only for the sake of a type that was then skipped.
    fn finish(self) -> Reading {
        let Self { mut reading, roots, source, faults, unwanted, bounds, .. } = self;
        if let Some(problem) = bounds.passed {
            return Reading { errors: vec![problem], is_over_a_limit: true, ..Reading::default() };
        }
        // With `--only`, what the parser lost matters only if it may be what was asked for.
        if source.only.iter().any(|it| !reading.found.contains(it)) || source.only.is_empty() {
            reading.skipped.extend(faults.gaps.into_iter().map(|it| lost("declaration", it)));
            reading.left_out.extend(unwanted);
        }
        let (mut needed, mut waiting) = (BTreeSet::new(), Vec::from_iter(roots));
        while let Some(name) = waiting.pop() {
            let used: Vec<_> = match reading.api.types.get(&name).map(|named| &named.kind) {
                _ if !needed.insert(name) => continue,
                Some(TypeKind::Record(record)) => record.fields.iter().map(|f| &f.ty).collect(),
                Some(TypeKind::Alias(target)) => vec![target.newest()],
                _ => continue,
            };
            waiting.extend(used.into_iter().flat_map(Type::names).map(String::from));
        }
        reading.api.types.retain(|name, _| needed.contains(name));
        reading.declared.retain(|name, _| needed.contains(name));
        let is_needed = |ty: &Type| ty.names().iter().all(|&name| needed.contains(name));
        reading.api.constants.retain(|_, constant| is_needed(&constant.ty));
        for problems in [&mut reading.skipped, &mut reading.warnings, &mut reading.errors] {
            problems
                .iter_mut()
                .for_each(|problem| problem.location = problem.location.take().map(tidy));
            problems.sort_by(|a, b| a.location.cmp(&b.location));
        }
        reading
    }
}

/// clang spells a path as it was reached, such as `./a/../b.h`.
fn tidy(Location { file, line }: Location) -> Location {
    let mut short = PathBuf::new();
    for part in file.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if short.file_name().is_some() => drop(short.pop()),
            _ => short.push(part),
        }
    }
    Location { file: short, line }
}

fn origin(declaration: Cursor<'_>) -> Origin {
    let file = declaration.location().and_then(|at| Some(at.file.file_name()?.to_owned()));
    Origin { header: file.unwrap_or_default().to_string_lossy().into_owned(), ..Origin::default() }
}
