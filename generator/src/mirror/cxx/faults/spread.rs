//! Follows a fault to all that is computed from the faulty declaration.
//!
//! clang carries on after an error with a guess, such as `int` for a type or 0 for an enumerator,
//! and does not complain again where the guess is used.

use clang_sys::*;

use super::{Fault, Faults, Key};
use crate::clang::{ClangType, Cursor};

impl<'unit> Faults<'unit> {
    /// Why the declaration's layout or value cannot be trusted, if it cannot.
    pub fn of(&mut self, declaration: Cursor<'unit>) -> Option<Fault> {
        if self.by_declaration.is_empty() && self.by_instance.is_empty() {
            return None;
        }
        if let Some(known) = self.known.get(&declaration) {
            return known.clone();
        }
        // Declarations may mention each other.
        self.known.insert(declaration, None);
        let fault = self.own(declaration).or_else(|| self.inherited(declaration));
        self.known.insert(declaration, fault.clone());
        fault
    }

    /// The fault in the declaration's own text.
    pub fn own(&self, declaration: Cursor<'unit>) -> Option<Fault> {
        let mut keys = declaration.and_template().filter_map(Key::of);
        let instance = || {
            let is_instance = declaration.is_record() && !self.by_instance.is_empty();
            is_instance.then(|| self.by_instance.get(&declaration.ty().canonical().spelling()))?
        };
        keys.find_map(|key| self.by_declaration.get(&key)).or_else(instance).cloned()
    }

    /// The fault in a variable's type, whatever its value is.
    pub fn of_type(&mut self, variable: Cursor<'unit>) -> Option<Fault> {
        let value = variable.initial_value();
        let written = variable.children().into_iter().filter(|&it| Some(it) != value);
        let inputs = written.flat_map(|it| mentioned(it, false));
        inputs.filter(|input| !input.is_record()).find_map(|input| self.of(input))
    }

    fn inherited(&mut self, declaration: Cursor<'unit>) -> Option<Fault> {
        let mut inputs: Vec<_> = match declaration.kind() {
            CXCursor_EnumConstantDecl => declaration.parent().into_iter().collect(),
            CXCursor_ClassTemplate | CXCursor_ClassTemplatePartialSpecialization => Vec::new(),
            _ if declaration.is_record() => record_inputs(declaration),
            CXCursor_FieldDecl | CXCursor_CXXBaseSpecifier => {
                typed_inputs(declaration, declaration.ty())
            }
            _ if declaration.is_alias() => typed_inputs(declaration, declaration.aliased_type()),
            _ => declaration.children().into_iter().flat_map(|it| mentioned(it, false)).collect(),
        };
        let words = declaration.and_template().flat_map(Cursor::alignment_words);
        inputs.extend(words.filter_map(|word| self.by_name.get(&word)).flatten());
        inputs.into_iter().find_map(|input| self.of(input))
    }
}

fn record_inputs(record: Cursor<'_>) -> Vec<Cursor<'_>> {
    let mut inputs = record.ty().fields();
    let written = record.and_template().flat_map(Cursor::children);
    let bases = written.filter(|it| it.kind() == CXCursor_CXXBaseSpecifier);
    inputs.extend(bases.flat_map(|base| typed_inputs(base, base.ty())));
    // An argument's size may have been taken, in a way that an instantiation no longer shows.
    let arguments = record.ty().template_arguments().into_iter().flatten();
    let arguments = arguments.filter_map(|argument| argument.innermost_element().declaration());
    inputs.extend(arguments.filter(|argument| !argument.is_invalid()));
    inputs
}

/// What decides the layout of a field, a base or an alias.
fn typed_inputs<'unit>(declaration: Cursor<'unit>, ty: ClangType<'unit>) -> Vec<Cursor<'unit>> {
    let element = ty.innermost_element();
    let mut inputs: Vec<_> = element.declaration().into_iter().collect();
    let mut children = declaration.children();
    if has_default_value(declaration, &children) {
        children.pop();
    }
    for child in children {
        if child.is_expression() {
            inputs.extend(mentioned(child, false));
        } else if element.pointee().is_none() {
            inputs.extend(mentioned(child, false).into_iter().filter(|input| !input.is_record()));
        }
    }
    inputs
}

/// A default value is the last child, and ends where the field does. A bit-field's width looks
/// the same, but it counts.
fn has_default_value(field: Cursor<'_>, children: &[Cursor<'_>]) -> bool {
    let (Some(last), Some(name)) = (children.last(), field.place()) else { return false };
    field.kind() == CXCursor_FieldDecl
        && !field.is_bit_field()
        && last.is_expression()
        && last.span().zip(field.span()).is_some_and(|(value, whole)| {
            *value.start() > name.offset && value.end() == whole.end()
        })
}

/// The declarations that a piece of a type or an expression names. A record that only qualifies a
/// name, as in `Record::SIZE`, decides nothing.
fn mentioned(cursor: Cursor<'_>, is_qualifier: bool) -> Vec<Cursor<'_>> {
    let is_name = matches!(
        cursor.kind(),
        CXCursor_TypeRef
            | CXCursor_TemplateRef
            | CXCursor_MemberRef
            | CXCursor_DeclRefExpr
            | CXCursor_MemberRefExpr
            | CXCursor_CallExpr
    );
    let named = cursor.referenced().filter(|_| is_name).map(|to| to.definition().unwrap_or(to));
    let mut found: Vec<_> =
        named.filter(|to| !(is_qualifier && to.is_record())).into_iter().collect();
    if cursor.is_expression() {
        // The operand of `sizeof` may be an instantiation, or a variable.
        found.extend(cursor.ty().innermost_element().declaration().filter(|d| d.is_record()));
    }
    if !cursor.is_declaration()
        || matches!(cursor.kind(), CXCursor_VarDecl | CXCursor_EnumConstantDecl)
    {
        let are_qualifiers = cursor.kind() == CXCursor_DeclRefExpr;
        found.extend(
            cursor.children().into_iter().flat_map(|child| mentioned(child, are_qualifiers)),
        );
    }
    found
}
