//! The `__global__` functions, and the `__device__` and `__constant__` variables.

use std::collections::HashSet;

use clang_sys::*;

use super::super::faults::Fault;
use super::super::instances::{self, qualified_name};
use super::super::outline::{KERNEL, ON_DEVICE, SHARED, has_mark};
use super::{Reader, Twin, launchers, lost, names, refusal, types};
use crate::clang::{ClangType, Cursor};
use crate::model::{DeviceVariable, Kernel, KernelParameter, Names, Type};

/// Above this, a parameter's place depends on where the device's parameter space begins.
const MOST_CERTAIN_ALIGNMENT: u64 = 16;

/// These have an inline namespace, named after their release and the compiler's flags.
const VERSIONED_LIBRARIES: [&str; 3] = ["cuda::", "cub::", "thrust::"];

impl<'unit> Reader<'_, 'unit> {
    /// `own_instances` are those that the source makes by itself.
    pub(super) fn read_kernels(&mut self, own_instances: &[String]) {
        let (templates, mut functions): (Vec<_>, Vec<_>) = self
            .best_declarations()
            .into_iter()
            .partition(|it| it.kind() == CXCursor_FunctionTemplate);
        self.reading.kernel_count =
            templates.len() + functions.iter().filter(|it| it.template().is_none()).count();
        if !self.source.wants_kernels {
            return;
        }
        self.reading.has_kernel_templates = !templates.is_empty();
        // A source that defines kernels may include the prototypes of other files' too.
        if templates.iter().chain(&functions).any(|&it| !self.is_prototype(it)) {
            for prototype in Vec::from_iter(functions.extract_if(.., |it| self.is_prototype(*it))) {
                let (name, mut fault) = (
                    qualified_name(prototype),
                    refusal("it is declared, and not defined in this file", prototype),
                );
                fault.problem.help = Some("mirror the file that defines it".into());
                if self.wants(&name) {
                    self.report(fault, &name, prototype);
                }
            }
        }
        functions.extend(own_instances.iter().filter_map(|it| self.instance(it)));
        functions.retain(|&it| self.wants(&qualified_name(it)));
        for expression in &self.source.instantiations {
            if let Some(instance) = self.instance(expression) {
                self.reading.found.insert(expression.clone());
                self.reading.kernels.instantiations.push(expression.clone());
                self.wants(&qualified_name(instance));
                functions.push(instance);
            }
        }
        let mut seen = HashSet::new();
        functions
            .iter()
            .filter(|it| seen.insert(it.first_declaration()))
            .for_each(|&it| self.add_kernel(it));

        let used = HashSet::<_>::from_iter(
            functions.iter().filter_map(|it| Some(it.template()?.first_declaration())),
        );
        templates
            .into_iter()
            .filter(|it| !used.contains(&it.first_declaration()))
            .for_each(|it| self.report_template(it));
        self.reading
            .skipped
            .extend(self.faults.lost_kernels.drain(..).map(|it| lost("kernel", it)));
        self.read_device_variables();
        self.follow_pointers();
        launchers::name_methods(&mut self.reading.kernels);
    }

    /// Of each kernel its definition, which has the parameters' names, or else its last prototype.
    fn best_declarations(&mut self) -> Vec<Cursor<'unit>> {
        let (mut best, mut places) = (Vec::new(), std::collections::HashMap::new());
        for &kernel in &self.outline.kernels {
            let place = *places.entry(kernel.first_declaration()).or_insert(best.len());
            if place == best.len() {
                best.push(kernel);
            } else if self.is_prototype(best[place]) {
                best[place] = kernel;
            }
        }
        best
    }

    /// libclang keeps no sign of a body that it skipped. What a macro writes counts as defined.
    fn is_prototype(&mut self, function: Cursor<'unit>) -> bool {
        let Some((place, span)) = function.place().zip(function.span()) else { return false };
        let code = self
            .code
            .entry(place.location.file.clone())
            .or_insert_with(|| self.unit.code_of(&place.location.file));
        let at = |offset| {
            code.get(code.partition_point(|it| it.offset < offset)).map(|it| it.text.as_str())
        };
        at(place.offset) == Some(&function.name()) && at(*span.end()) == Some(";")
    }

    fn instance(&mut self, expression: &str) -> Option<Cursor<'unit>> {
        let mentions =
            self.answers.value(&instances::question(expression))?.descendants().into_iter();
        let mut named =
            mentions.filter(|it| it.kind() == CXCursor_DeclRefExpr).filter_map(Cursor::referenced);
        named.find(|it| {
            it.kind() == CXCursor_FunctionDecl
                && it.template().is_some_and(|it| has_mark(it, KERNEL))
        })
    }

    fn report_template(&mut self, template: Cursor<'unit>) {
        let name = qualified_name(template);
        let fault = self.faults.own(template).unwrap_or_else(|| {
            let parameters =
                Vec::from_iter(super::templates::parameters(template).map(Cursor::name)).join(", ");
            let mut fault = refusal("it is a template, and has no instance", template);
            fault.problem.help =
                Some(format!("name each that you need: --instantiate '{name}<{parameters}>'"));
            fault
        });
        if self.wants(&name) {
            self.report(Fault { is_fatal: false, ..fault }, &format!("{name}<…>"), template);
        }
    }

    fn add_kernel(&mut self, function: Cursor<'unit>) {
        match self.kernel(function) {
            Ok(kernel) => {
                self.roots.extend(
                    kernel.parameters.iter().flat_map(|it| it.ty.names()).map(String::from),
                );
                self.reading.kernels.kernels.push(kernel);
            }
            Err(fault) => {
                let name = qualified_name(function);
                // Overloads share a name, and each is reported.
                self.reported.remove(&name);
                self.report(Fault { is_fatal: false, ..fault }, &name, function);
            }
        }
    }

    fn kernel(&mut self, function: Cursor<'unit>) -> Result<Kernel, Fault> {
        self.check_prototype(function)?;
        let (mut parameters, mut end) = (Vec::<KernelParameter>::new(), Some(0_u64));
        let declared = function.parameters();
        for (parameter, number) in declared.iter().zip(1..) {
            let mut name = names::identifier(&parameter.name());
            // Those of a pack share a name.
            if name.is_empty()
                || declared.iter().filter(|it| it.name() == parameter.name()).count() > 1
            {
                name = format!("{}{number}", if name.is_empty() { "arg" } else { &name });
            }
            while parameters.iter().any(|it| it.name == name) {
                name.push('_');
            }
            let spelling = parameter.ty().spelling();
            let ty = self.parameter_type(parameter.ty()).map_err(|mut fault| {
                fault.problem.message =
                    format!("parameter `{name}` is a `{spelling}`: {}", fault.problem.message);
                fault
            })?;
            let (size, align) = self
                .reading
                .api
                .layout(&ty)
                .ok_or_else(|| refusal(format!("`{name}` has no size"), function))?;
            let offset = end
                .filter(|_| align <= MOST_CERTAIN_ALIGNMENT)
                .map(|it| it.next_multiple_of(align));
            end = offset.map(|it| it + size);
            parameters.push(KernelParameter { name, ty, spelling, offset, size });
        }
        Ok(Kernel { names: self.names_of(function)?, parameters })
    }

    /// clang goes on after an error with a guess, which would give a wrong type or a wrong symbol.
    fn check_prototype(&mut self, function: Cursor<'unit>) -> Result<(), Fault> {
        self.faults.own(function).map_or(Ok(()), Err)?;
        let parameters = function.parameters();
        let written = parameters.iter().copied().flat_map(Cursor::descendants);
        for used in written
            .filter(|it| it.kind() == CXCursor_TypeRef || it.kind() == CXCursor_DeclRefExpr)
            .filter_map(Cursor::referenced)
        {
            // A record's name is certain even where its layout is not.
            let is_record =
                types::innermost_pointee(used.ty()).declaration().is_some_and(Cursor::is_record);
            let fault = if !is_record {
                self.faults.of(used)
            } else {
                self.faults.own(used).filter(|_| used.is_alias())
            };
            fault.map_or(Ok(()), Err)?;
        }
        match function.is_invalid() || parameters.iter().any(|it| it.is_invalid()) {
            true => Err(refusal("its prototype does not compile", function)),
            false => Ok(()),
        }
    }

    fn parameter_type(&mut self, ty: ClangType<'unit>) -> Twin {
        let decayed = || {
            ty.canonical()
                .array()
                .map(|(element, _)| element)
                .or(Some(ty).filter(|it| it.canonical().kind() == CXType_FunctionProto))
        };
        match types::written_pointee(ty).or_else(decayed) {
            Some(to) => Ok(Type::Pointer {
                to: Box::new(self.pointee_type(to)),
                is_const: to.is_const() || ty.canonical().array().is_some() && ty.is_const(),
            }),
            None => self.ty(ty),
        }
    }

    /// A pointer to what has no twin is untyped.
    fn pointee_type(&mut self, to: ClangType<'unit>) -> Type {
        let is_opaque =
            to.innermost_element().declaration().is_some_and(|tag| self.is_only_declared(tag));
        match to.pointee() {
            Some(_) => self.parameter_type(to).unwrap_or(Type::Void),
            None if is_opaque || !types::is_data(to) => Type::Void,
            None => self.ty(to).unwrap_or(Type::Void),
        }
    }

    fn names_of(&mut self, declaration: Cursor<'unit>) -> Result<Names, Fault> {
        let (cxx, symbol) = (qualified_name(declaration), declaration.mangled_name());
        if symbol.starts_with("_Z") && declaration.is_function() {
            let types = format!("{cxx} {}", declaration.ty().canonical().spelling());
            let mut words = types.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
            let is_unsure = |word: &&str| {
                VERSIONED_LIBRARIES.iter().any(|it| word.starts_with(it))
                    || self.outline.assumed.contains(*word)
            };
            if let Some(word) = words.find(is_unsure) {
                let mut fault = refusal(
                    format!("its symbol depends on what `{word}` is in your build"),
                    declaration,
                );
                fault.problem.help = Some(
                    "declare the kernel `extern \"C\"`, or include the header that has that type"
                        .into(),
                );
                return Err(fault);
            }
            self.reading.symbols_may_differ |= types.contains("long");
        }
        Ok(Names {
            symbols: launchers::symbols(&declaration.name(), symbol),
            cxx,
            method: String::new(),
        })
    }

    fn read_device_variables(&mut self) {
        let (outline, mut seen) = (self.outline, HashSet::new());
        let on_device = outline
            .variables
            .iter()
            .filter(|&&it| has_mark(it, ON_DEVICE) && !has_mark(it, SHARED));
        // The last declaration has the length of an array.
        let mut variables = Vec::from_iter(
            on_device.rev().filter(|it| seen.insert(it.first_declaration())).copied(),
        );
        while let Some(variable) = variables.pop() {
            let name = qualified_name(variable);
            match self.wants(&name).then(|| self.device_variable(variable)) {
                Some(Ok(variable)) => {
                    self.roots.extend(variable.ty.names().into_iter().map(String::from));
                    self.reading.kernels.variables.push(variable);
                }
                Some(Err(fault)) => {
                    self.report(Fault { is_fatal: false, ..fault }, &name, variable)
                }
                None => {}
            }
        }
    }

    fn device_variable(&mut self, variable: Cursor<'unit>) -> Result<DeviceVariable, Fault> {
        let Some(size) = variable.ty().size().filter(|_| !variable.is_invalid()) else {
            return Err(self
                .faults
                .own(variable)
                .unwrap_or_else(|| refusal("its size is not known here", variable)));
        };
        self.faults.of_type(variable).map_or(Ok(()), Err)?;
        let (ty, names) = (self.ty(variable.ty())?, self.names_of(variable)?);
        match names.symbols[0].contains("_GLOBAL__N_") {
            true => Err(refusal(
                "an unnamed namespace gives it another symbol in each compilation",
                variable,
            )),
            false => Ok(DeviceVariable { names, ty, size }),
        }
    }
}
