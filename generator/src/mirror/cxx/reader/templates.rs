//! Templates whose layout does not depend on their parameters, which get one twin for all uses.

use clang_sys::*;

use super::super::faults::Fault;
use super::{Reader, refusal};
use crate::clang::{ClangType, Cursor};

/// Arguments to try for type parameters, since a template may insist on some kind of number.
const SAMPLE_TYPES: [&str; 2] = ["float", "int"];

impl<'unit> Reader<'_, 'unit> {
    /// Mirrors a template whole if it can be, and else says so unless an instance has a twin.
    pub(super) fn template(&mut self, template: Cursor<'unit>) {
        let name = qualified_name(template);
        if !self.wants(&name) {
            return;
        }
        self.report_nested(template, &format!("{name}<...>"));
        let has_fields = has_fields(template);
        if let Some(twin) = self.whole_templates.get(&template) {
            return self.keep(Ok(twin.clone()), &name, template);
        }
        let used = self.instantiated.get(&template).copied();
        let mut fault = self.faults.own(template);
        if fault.is_none() && self.is_whole(template) {
            let samples = SAMPLE_TYPES.map(|sample| self.sample(template, &name, sample));
            fault = Some(refusal("it cannot be instantiated for `float` or `int`", template));
            for instance in [used].into_iter().chain(samples).flatten() {
                self.names.forget_alias(instance);
                self.twins.remove(&instance);
                match self.tag(instance) {
                    Ok(twin) => return self.keep(Ok(twin), &name, template),
                    Err(reason) => fault = Some(reason),
                }
            }
        }
        let is_fatal = fault.as_ref().is_some_and(|fault| fault.is_fatal);
        if is_fatal || has_fields && used.is_none() {
            let mut fault =
                fault.unwrap_or_else(|| refusal("its layout depends on its parameters", template));
            let help = format!("name each instance that you need: `using Name = {name}<...>;`");
            fault.problem.help.get_or_insert(help);
            self.report(fault, &name, template);
        } else if used.is_none() {
            self.reading.left_out.push(name);
        }
    }

    /// A specialisation for some arguments has twins only where it is used.
    pub(super) fn partial_specialisation(&mut self, partial: Cursor<'unit>) {
        let name = format!("{}<...>", qualified_name(partial));
        if self.wants(&name) {
            self.report_nested(partial, &name);
            if has_fields(partial) && !self.instantiated.contains_key(&partial) {
                self.reported.remove(&name);
                self.report(
                    in_template("it is a partial specialisation", &name, partial),
                    &name,
                    partial,
                );
            }
        }
    }

    /// The structs and enums inside a template, of which no instance has a twin.
    fn report_nested(&mut self, scope: Cursor<'unit>, path: &str) {
        let is_type = |it: &Cursor<'_>| it.is_tag() && it.is_definition() && !it.is_anonymous();
        for nested in scope.children().into_iter().filter(is_type) {
            let name = format!(
                "{path}::{}{}",
                nested.name(),
                if nested.is_class_template() { "<...>" } else { "" }
            );
            let is_made =
                self.instances_at.contains(&nested.place().map(|it| (it.location.file, it.offset)));
            if !is_made && (nested.is_enum() || has_fields(nested)) {
                self.report(
                    in_template("it is declared inside a template", &name, nested),
                    &name,
                    nested,
                );
            }
            self.report_nested(nested, &name);
        }
    }

    fn sample(&mut self, template: Cursor<'unit>, name: &str, ty: &str) -> Option<Cursor<'unit>> {
        let argument = |parameter: Cursor<'_>| match parameter.kind() {
            CXCursor_TemplateTypeParameter => ty.to_owned(),
            _ if parameter.ty().canonical().kind() == CXType_Enum => {
                format!("({})0", parameter.ty().canonical().spelling())
            }
            _ => "1".to_owned(),
        };
        let arguments: Vec<_> = parameters(template).map(argument).collect();
        self.answers.ty(&format!("{name}<{}>", arguments.join(", ")))?.declaration()
    }

    /// The template whose one twin stands for this instance. One that an alias names has its own.
    pub(super) fn whole_template_of(&self, tag: Cursor<'unit>) -> Option<Cursor<'unit>> {
        let template = tag.template().filter(|_| !self.names.is_named_by_an_alias(tag))?;
        self.is_whole(template).then_some(template)
    }

    fn is_whole(&self, template: Cursor<'unit>) -> bool {
        self.is_whole_within(template, &mut Vec::new())
    }

    /// `open` holds the templates and records around this one.
    fn is_whole_within(&self, template: Cursor<'unit>, open: &mut Vec<Cursor<'unit>>) -> bool {
        template.kind() == CXCursor_ClassTemplate
            && template.is_definition()
            && !self.outline.specialised.contains(&template.first_declaration())
            && self.is_own(template)
            && self.has_fixed_layout(template, open)
    }

    fn has_fixed_layout(&self, record: Cursor<'unit>, open: &mut Vec<Cursor<'unit>>) -> bool {
        if open.contains(&record) {
            return false;
        }
        open.push(record);
        let is_fixed = has_fixed_alignment(record, open)
            && record.children().into_iter().all(|member| match member.kind() {
                CXCursor_CXXBaseSpecifier => self.is_fixed(member.ty(), open),
                CXCursor_FieldDecl => {
                    self.is_fixed(member.ty(), open)
                        && has_fixed_alignment(member, open)
                        && member.is_bit_field() == member.bit_width().is_some()
                }
                _ => !member.is_unnamed_member() || self.has_fixed_layout(member, open),
            });
        open.pop();
        is_fixed
    }

    fn is_fixed(&self, ty: ClangType<'unit>, open: &mut Vec<Cursor<'unit>>) -> bool {
        let ty = ty.innermost_element();
        if ty.pointee().is_some() || ty.size().is_some() {
            return true;
        }
        match ty.declaration() {
            Some(nested) if nested.is_record() => self.has_fixed_layout(nested, open),
            Some(nested) if nested.is_enum() => nested.descendants().iter().all(|part| {
                part.referenced()
                    .is_none_or(|to| !is_parameter(to) && to.parent() != nested.parent())
            }),
            Some(template) => self.is_whole_within(template, open),
            None => false,
        }
    }
}

fn has_fields(record: Cursor<'_>) -> bool {
    record
        .children()
        .iter()
        .any(|member| member.kind() == CXCursor_FieldDecl || member.is_unnamed_member())
}

fn in_template(reason: &str, name: &str, at: Cursor<'_>) -> Fault {
    let mut fault = refusal(reason, at);
    fault.problem.help = Some(format!("name each instance that you need: `using Name = {name};`"));
    fault
}

/// Whether no `alignas` names a parameter, or a member that could be computed from one.
fn has_fixed_alignment(declaration: Cursor<'_>, scopes: &[Cursor<'_>]) -> bool {
    let words = declaration.alignment_words();
    let mut inner = scopes.iter().flat_map(|scope| scope.children()).filter(|c| c.is_declaration());
    words.is_empty() || inner.all(|member| !words.contains(&member.name()))
}

fn is_parameter(cursor: Cursor<'_>) -> bool {
    matches!(
        cursor.kind(),
        CXCursor_TemplateTypeParameter
            | CXCursor_NonTypeTemplateParameter
            | CXCursor_TemplateTemplateParameter
    )
}

pub fn parameters(template: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    template.children().into_iter().filter(|&child| is_parameter(child))
}

fn qualified_name(template: Cursor<'_>) -> String {
    let mut name = template.name();
    for scope in std::iter::successors(template.parent(), |scope| scope.parent()) {
        if scope.is_record() {
            return format!("{}::{name}", scope.ty().canonical().spelling());
        }
        if scope.kind() == CXCursor_Namespace && !scope.is_anonymous() {
            name = format!("{}::{name}", scope.name());
        }
    }
    name
}
