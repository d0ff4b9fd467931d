//! Lists a record's fields together with those of its bases.
//!
//! A twin has them all side by side, because C++ may put a derived class's fields into a base's
//! padding, which no nested struct could show.

use clang_sys::*;

use super::super::faults::Fault;
use super::super::outline::is_written_out;
use super::{Member, Reader, compilers, refusal};
use crate::clang::{ClangType, Cursor};
use crate::mirror::limits;
use crate::model::Value;

impl<'unit> Reader<'_, 'unit> {
    /// Fails for a record that holds more than its fields, or that clang may have misread.
    pub(super) fn members(&mut self, record: Cursor<'unit>) -> Result<Vec<Member<'unit>>, Fault> {
        let spelling = record.ty().canonical().spelling();
        let written = record.template().filter(|_| !is_written_out(record, self.unit));
        if let Some(template) = record.template() {
            self.instantiated.entry(template).or_insert(record);
        }
        if written.is_some() && !record.is_definition() {
            // Asking for an instantiation makes it, in the next parse.
            self.answers.ty(&spelling);
        }
        let declarations = written.unwrap_or(record).children();
        if let Some(&method) = declarations.iter().find(|member| member.is_virtual_method()) {
            return Err(refusal(format!("it has a virtual function, `{}`", method.name()), method));
        }
        if let Some(fault) = self.faults.of(record) {
            return Err(fault);
        }
        if record.ty().size().is_none() {
            let arguments = record.ty().template_arguments().into_iter().flatten();
            let mut parts =
                declarations.iter().copied().chain(arguments.filter_map(ClangType::declaration));
            let broken = parts.find_map(|part| match part.kind() {
                CXCursor_FieldDecl | CXCursor_CXXBaseSpecifier => self.faults.of(part),
                _ => self.faults.own(part),
            });
            let mut fields = declarations.iter().filter(|it| it.kind() == CXCursor_FieldDecl);
            let unknown = || match fields.find(|field| field.is_invalid()) {
                Some(it) => refusal(format!("the type of `{}` does not compile", it.name()), *it),
                None => refusal(format!("clang cannot lay out `{spelling}`"), record),
            };
            return Err(broken.map_or_else(unknown, |fault| Fault { is_fatal: false, ..fault }));
        }

        let mut members = Vec::new();
        // Every base is asked about before any failure ends the reading.
        let mut bases = Vec::new();
        for &specifier in declarations.iter().filter(|it| it.kind() == CXCursor_CXXBaseSpecifier) {
            match self.base_types(record, specifier) {
                Some(found) => bases
                    .extend(found.into_iter().map(|it| self.base_members(record, specifier, it))),
                None => bases.push(Err(unplaced(specifier))),
            }
        }
        for inherited in bases {
            members.extend(inherited?);
        }
        for field in record.ty().fields() {
            if field.is_bit_field() && field.name().is_empty() {
                compilers::check_filler(record, field)?;
            } else {
                let unplaced = || refusal(format!("clang cannot place `{}`", field.name()), field);
                let member = Member { field, bit_offset: field.bit_offset().ok_or_else(unplaced)? };
                compilers::check_field(record, member)?;
                members.push(member);
            }
        }
        self.require(members.len(), limits::FIELDS, "fields", Some(record)).map(|()| members)
    }

    fn base_members(
        &mut self,
        record: Cursor<'unit>,
        specifier: Cursor<'unit>,
        base: Cursor<'unit>,
    ) -> Result<Vec<Member<'unit>>, Fault> {
        let written = specifier.ty().spelling();
        if specifier.is_virtual_base() {
            return Err(refusal(format!("it has a virtual base, `{written}`"), specifier));
        }
        let offset = self.base_offset(record, base);

        self.require(self.bounds.bases + 1, limits::BASES, "levels of bases", None)?;
        self.bounds.bases += 1;
        let members = self.admit(base).and_then(|()| self.members(base));
        self.bounds.bases -= 1;
        let mut members = members.map_err(|mut fault| {
            if !fault.is_fatal {
                fault.problem.message = format!("its base `{written}`: {}", fault.problem.message);
            }
            fault
        })?;
        if self.faults.lost_special_member(base) && has_tail_padding(base, &members) {
            let reason = format!("a constructor of its base `{written}` does not compile");
            return Err(refusal(reason, specifier));
        }
        let offset =
            if members.is_empty() { 0 } else { offset.ok_or_else(|| unplaced(specifier))? };
        compilers::check_base(record, base, offset)?;
        members.iter_mut().for_each(|member| member.bit_offset += offset * 8);
        Ok(members)
    }

    fn base_offset(&mut self, record: Cursor<'unit>, base: Cursor<'unit>) -> Option<u64> {
        const SOMEWHERE: i128 = 1 << 32;
        let spellings = [record, base].map(|tag| tag.ty().canonical().spelling());
        let [derived, inherited] = &spellings;
        let address = format!("(long long)static_cast<{inherited} *>(({derived} *){SOMEWHERE})");
        let address = self.answers.value(&address);
        let meant = spellings.map(|spelling| self.answers.ty(&spelling)?.declaration());
        match address?.evaluate()? {
            Value::Int(address) if meant == [Some(record), Some(base)] => {
                (address - SOMEWHERE).try_into().ok()
            }
            _ => None,
        }
    }
}

fn unplaced(specifier: Cursor<'_>) -> Fault {
    refusal(format!("cannot tell where its base `{}` lies", specifier.ty().spelling()), specifier)
}

fn has_tail_padding(record: Cursor<'_>, members: &[Member<'_>]) -> bool {
    let end = |Member { field, bit_offset }: &Member<'_>| {
        let whole = || field.ty().pointee().map_or(field.ty().size().unwrap_or(0), |_| 8) * 8;
        bit_offset + field.bit_width().map_or_else(whole, u64::from)
    };
    members.iter().map(end).max().is_some_and(|end| Some(end.div_ceil(8)) != record.ty().size())
}
