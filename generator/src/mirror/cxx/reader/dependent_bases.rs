//! Finds the bases of an instantiation, which libclang shows only as its template writes them.

use clang_sys::*;

use super::super::questions::HELPER;
use super::{Reader, templates};
use crate::clang::{ClangType, Cursor};

impl<'unit> Reader<'_, 'unit> {
    /// A pack stands for any number of them.
    pub(super) fn base_types(
        &mut self,
        record: Cursor<'unit>,
        specifier: Cursor<'unit>,
    ) -> Option<Vec<Cursor<'unit>>> {
        if specifier.ty().size().is_some() {
            return Some(vec![specifier.ty().canonical().declaration()?]);
        }
        let template = record.template()?;
        let is_pack = self.unit.tokens_of(template).windows(2).any(|pair| {
            Some(pair[0].offset + pair[0].text.len()) == specifier.span().map(|span| *span.end())
                && pair[1].text == "..."
        });
        let named = (!is_pack).then(|| self.base_by_name(record, template, specifier)).flatten();
        if let Some(base) = named.and_then(ClangType::declaration).filter(|&base| base != record) {
            return Some(vec![base]);
        }
        let bases = specifier.ty().spelling() + if is_pack { "..." } else { "" };
        // Only a qualified name takes the keyword.
        let list = [format!("typename {bases}"), bases]
            .iter()
            .find_map(|bases| self.bases_by_deduction(record, template, bases))?;
        list.template_arguments().into_iter().map(|base| base?.declaration()).collect()
    }

    /// For a base that is a parameter, or an instance of another template.
    fn base_by_name(
        &mut self,
        record: Cursor<'unit>,
        template: Cursor<'unit>,
        specifier: Cursor<'unit>,
    ) -> Option<ClangType<'unit>> {
        let ty = specifier.ty().canonical();
        let position = templates::parameters(template)
            .position(|parameter| parameter.ty().canonical().spelling() == ty.spelling());
        if let Some(position) = position.filter(|_| template.kind() == CXCursor_ClassTemplate) {
            return *record.ty().template_arguments().get(position)?;
        }
        // Every class has its own name as a member, which a derived class inherits.
        let name = ty.declaration()?.name();
        self.answers.ty(&format!("struct {}::{name}", record.ty().canonical().spelling()))
    }

    /// Declares a function beside the template that takes any instance of it, and returns a list of
    /// what the specifier says. A call makes clang deduce the parameters and work the list out.
    fn bases_by_deduction(
        &mut self,
        record: Cursor<'unit>,
        template: Cursor<'unit>,
        bases: &str,
    ) -> Option<ClangType<'unit>> {
        let (parameters, any_instance) = restated(template)?;
        let mut function =
            format!("template <{parameters}> {HELPER}s<{bases}> {HELPER}({any_instance} *);");
        let mut path = HELPER.to_owned();
        let scopes = std::iter::successors(template.parent(), |scope| scope.parent());
        for scope in scopes.filter(|scope| scope.kind() == CXCursor_Namespace) {
            let name = if scope.is_anonymous() { String::new() } else { scope.name() };
            function = format!("namespace {name} {{ {function} }}");
            path = if name.is_empty() { path } else { format!("{name}::{path}") };
        }
        // By the end of the header, a name in the specifier may have come to mean something else.
        let instance = record.ty().canonical().spelling();
        let check = format!("static_assert((__is_base_of(Base, {instance}) && ...));");
        let helpers =
            format!("template <class... Base> struct {HELPER}s {{ {check} }}; {function}");
        self.answers.ty_with(&helpers, &format!("decltype({path}(({instance} *)0))"))
    }
}

/// The parameters of a template or a partial specialisation, and its type in terms of them.
fn restated(template: Cursor<'_>) -> Option<(String, String)> {
    let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
    for (index, parameter) in templates::parameters(template).enumerate() {
        let kind = match parameter.kind() {
            CXCursor_TemplateTypeParameter => "class",
            CXCursor_NonTypeTemplateParameter => "auto",
            _ => "template <class...> class",
        };
        let is_pack = parameter.printed().split('=').next()?.rsplit('>').next()?.contains("...");
        let dots = if is_pack { "..." } else { "" };
        let name = Some(parameter.name()).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| format!("cubind_parameter_{index}"));
        parameters.push(format!("{kind}{dots} {name}"));
        arguments.push(format!("{name}{dots}"));
    }
    let (name, printed) = (template.name(), template.printed());
    let arguments = match template.kind() {
        CXCursor_ClassTemplate => arguments.join(", "),
        _ => printed
            .split_once(" : ")?
            .0
            .split_once(&format!(" {name}<"))?
            .1
            .rsplit_once('>')?
            .0
            .into(),
    };
    Some((parameters.join(", "), format!("{name}<{arguments}>")))
}
