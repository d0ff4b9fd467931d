//! What reading C++ needs of libclang's cursors and types, beyond what reading C does.
//!
//! Every call here is sound because a cursor or type borrows its unit, which is therefore alive.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use clang_sys::*;

use crate::clang::{ClangType, Cursor, Place, text};
use crate::error::Location;

impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        // SAFETY: the unit is alive.
        unsafe { clang_equalCursors(self.raw, other.raw) != 0 }
    }
}

impl Eq for Cursor<'_> {}

impl Hash for Cursor<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // SAFETY: the unit is alive.
        unsafe { clang_hashCursor(self.raw) }.hash(state);
    }
}

impl<'unit> Cursor<'unit> {
    /// What `step` leads to from here, if anything.
    fn follow(self, step: unsafe fn(CXCursor) -> CXCursor) -> Option<Self> {
        // SAFETY: the unit is alive, and each step passed here accepts any cursor.
        let raw = unsafe { step(self.raw) };
        (!(CXCursor_InvalidFile..=CXCursor_InvalidCode).contains(&raw.kind)).then(|| Self::new(raw))
    }

    fn test(self, question: unsafe fn(CXCursor) -> u32) -> bool {
        // SAFETY: the unit is alive, and each question passed here accepts any cursor.
        unsafe { question(self.raw) != 0 }
    }

    pub(super) fn parent(self) -> Option<Self> {
        self.follow(clang_getCursorSemanticParent)
    }

    pub(super) fn definition(self) -> Option<Self> {
        self.follow(clang_getCursorDefinition)
    }

    pub(super) fn first_declaration(self) -> Self {
        self.follow(clang_getCanonicalCursor).unwrap_or(self)
    }

    /// The declaration that a name in a type or an expression means.
    pub(super) fn referenced(self) -> Option<Self> {
        self.follow(clang_getCursorReferenced)
    }

    /// The template or partial specialisation that this specialises, or the member of a template
    /// that it was made from.
    pub(super) fn template(self) -> Option<Self> {
        let template = self.follow(clang_getSpecializedCursorTemplate)?;
        let written = template.definition().unwrap_or(template);
        Some(if written.is_definition() { written } else { written.template().unwrap_or(written) })
    }

    /// Itself, and then its template if it has one.
    pub(super) fn and_template(self) -> impl Iterator<Item = Self> {
        std::iter::once(self).chain(self.template())
    }

    pub(super) fn location(self) -> Option<Location> {
        self.place().map(|place| place.location)
    }

    /// The offsets that it covers in the file of its [`Self::place`].
    pub(super) fn span(self) -> Option<RangeInclusive<usize>> {
        // SAFETY: the unit is alive.
        unsafe {
            let extent = clang_getCursorExtent(self.raw);
            let start = Place::of(clang_getRangeStart(extent))?;
            Some(start.offset..=Place::of(clang_getRangeEnd(extent))?.offset)
        }
    }

    pub(super) fn descendants(self) -> Vec<Self> {
        let mut found = self.children();
        let mut next = 0;
        while let Some(cursor) = found.get(next) {
            found.extend(cursor.children());
            next += 1;
        }
        found
    }

    pub(super) fn is_record(self) -> bool {
        matches!(self.kind(), CXCursor_StructDecl | CXCursor_ClassDecl | CXCursor_UnionDecl)
    }

    pub(super) fn is_enum(self) -> bool {
        self.kind() == CXCursor_EnumDecl
    }

    pub(super) fn is_class_template(self) -> bool {
        matches!(self.kind(), CXCursor_ClassTemplate | CXCursor_ClassTemplatePartialSpecialization)
    }

    /// Whether it is a record, or a template for records.
    pub(super) fn has_members(self) -> bool {
        self.is_record() || self.is_class_template()
    }

    /// A record, a template for records, or an enum.
    pub(super) fn is_tag(self) -> bool {
        self.has_members() || self.is_enum()
    }

    pub(super) fn is_alias(self) -> bool {
        matches!(self.kind(), CXCursor_TypedefDecl | CXCursor_TypeAliasDecl)
    }

    /// Whether it only groups declarations, as a namespace and `extern "C"` do.
    pub(super) fn is_group(self) -> bool {
        matches!(self.kind(), CXCursor_Namespace | CXCursor_LinkageSpec | CXCursor_UnexposedDecl)
    }

    pub(super) fn is_function(self) -> bool {
        matches!(
            self.kind(),
            CXCursor_FunctionDecl
                | CXCursor_FunctionTemplate
                | CXCursor_CXXMethod
                | CXCursor_Constructor
                | CXCursor_Destructor
                | CXCursor_ConversionFunction
        )
    }

    pub(super) fn is_declaration(self) -> bool {
        // SAFETY: the call only compares numbers.
        unsafe { clang_isDeclaration(self.kind()) != 0 }
    }

    pub(super) fn is_expression(self) -> bool {
        // SAFETY: the call only compares numbers.
        unsafe { clang_isExpression(self.kind()) != 0 }
    }

    pub(super) fn is_virtual_method(self) -> bool {
        self.test(clang_CXXMethod_isVirtual)
    }

    pub(super) fn is_virtual_base(self) -> bool {
        self.test(clang_isVirtualBase)
    }

    pub(super) fn is_scoped_enum(self) -> bool {
        self.test(clang_EnumDecl_isScoped)
    }

    pub(super) fn is_inline_namespace(self) -> bool {
        self.test(clang_Cursor_isInlineNamespace)
    }

    /// Whether it is a struct or union whose members count as those of the record around it.
    pub(super) fn is_unnamed_member(self) -> bool {
        self.test(clang_Cursor_isAnonymousRecordDecl)
    }

    pub(super) fn has_attributes(self) -> bool {
        self.test(clang_Cursor_hasAttrs)
    }

    pub(super) fn is_bit_field(self) -> bool {
        self.test(clang_Cursor_isBitField)
    }

    /// `None` for a plain field, and where a template's parameter decides it.
    pub(super) fn bit_width(self) -> Option<u32> {
        // SAFETY: the unit is alive.
        unsafe { clang_getFieldDeclBitWidth(self.raw) }.try_into().ok()
    }

    /// A field's distance from the start of the record that declares it.
    pub(super) fn bit_offset(self) -> Option<u64> {
        // SAFETY: the unit is alive.
        unsafe { clang_Cursor_getOffsetOfField(self.raw) }.try_into().ok()
    }

    pub(super) fn initial_value(self) -> Option<Self> {
        self.follow(clang_Cursor_getVarDeclInitializer)
    }

    pub(super) fn parameters(self) -> Vec<Self> {
        // SAFETY: the unit is alive, and each index is in range.
        unsafe {
            let count = clang_Cursor_getNumArguments(self.raw).try_into().unwrap_or(0);
            (0..count).map(|index| Self::new(clang_Cursor_getArgument(self.raw, index))).collect()
        }
    }

    pub(super) fn mangled_name(self) -> String {
        // SAFETY: the unit is alive.
        text(unsafe { clang_Cursor_getMangling(self.raw) })
    }

    pub(super) fn aliased_type(self) -> ClangType<'unit> {
        // SAFETY: the unit is alive.
        ClangType::new(unsafe { clang_getTypedefDeclUnderlyingType(self.raw) })
    }

    pub(super) fn enum_integer_type(self) -> ClangType<'unit> {
        // SAFETY: the unit is alive.
        ClangType::new(unsafe { clang_getEnumDeclIntegerType(self.raw) }).canonical()
    }

    pub(super) fn enumerator_value(self, is_signed: bool) -> i128 {
        // SAFETY: the unit is alive.
        unsafe {
            match is_signed {
                true => clang_getEnumConstantDeclValue(self.raw).into(),
                false => clang_getEnumConstantDeclUnsignedValue(self.raw).into(),
            }
        }
    }

    /// What its `alignas` and `aligned` attributes say. libclang has no cursors for that.
    pub(super) fn alignment_arguments(self) -> Vec<String> {
        if !self.children().iter().any(|child| child.kind() == CXCursor_AlignedAttr) {
            return Vec::new();
        }
        let printed = self.printed();
        let attributes = ["alignas(", "aligned(", "align("].into_iter();
        let arguments =
            attributes.flat_map(|start| printed.match_indices(start)).map(|(at, start)| {
                let (rest, mut depth) = (&printed[at + start.len()..], 1);
                let end = rest.find(|c| {
                    depth += i32::from(c == '(') - i32::from(c == ')');
                    depth == 0
                });
                &rest[..end.unwrap_or(rest.len())]
            });
        arguments.map(String::from).collect()
    }

    /// The identifiers and numbers in those.
    pub(super) fn alignment_words(self) -> Vec<String> {
        let arguments = self.alignment_arguments().join(" ");
        let words = arguments.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.filter(|word| !word.is_empty()).map(String::from).collect()
    }

    /// What a `using a::B;` brings in.
    pub(super) fn imported(self) -> Option<Self> {
        // SAFETY: the unit is alive, and libclang checks the cursor's kind and the index.
        let raw = unsafe { clang_getOverloadedDecl(self.referenced()?.raw, 0) };
        Some(Self::new(raw)).filter(|imported| imported.is_declaration())
    }
}

impl<'unit> ClangType<'unit> {
    pub(super) fn declaration(self) -> Option<Cursor<'unit>> {
        // SAFETY: the unit is alive.
        let declared = Cursor::new(unsafe { clang_getTypeDeclaration(self.raw) });
        declared.is_declaration().then(|| declared.definition().unwrap_or(declared))
    }

    /// `None` if it is incomplete or broken, or depends on a template's parameter.
    pub(super) fn size(self) -> Option<u64> {
        // SAFETY: the unit is alive.
        self.is_measurable().then(|| unsafe { clang_Type_getSizeOf(self.raw) })?.try_into().ok()
    }

    pub(super) fn alignment(self) -> Option<u64> {
        // SAFETY: the unit is alive.
        self.is_measurable().then(|| unsafe { clang_Type_getAlignOf(self.raw) })?.try_into().ok()
    }

    /// libclang gives a broken record the size 1.
    fn is_measurable(self) -> bool {
        !self.innermost_element().declaration().is_some_and(Cursor::is_invalid)
    }

    pub(super) fn is_plain_data(self) -> bool {
        // SAFETY: the unit is alive.
        unsafe { clang_isPODType(self.innermost_element().raw) != 0 }
    }

    pub(super) fn is_const(self) -> bool {
        // SAFETY: the unit is alive.
        unsafe { clang_isConstQualifiedType(self.canonical().raw) != 0 }
    }

    /// What a pointer or a reference leads to.
    pub(super) fn pointee(self) -> Option<Self> {
        self.canonical().own_pointee()
    }

    /// The same with its typedefs, for a type that is no typedef itself.
    pub(super) fn own_pointee(self) -> Option<Self> {
        matches!(self.kind(), CXType_Pointer | CXType_LValueReference | CXType_RValueReference)
            // SAFETY: the unit is alive.
            .then(|| Self::new(unsafe { clang_getPointeeType(self.raw) }))
    }

    /// An array's element type and length, which is 0 for a flexible member.
    pub(super) fn array(self) -> Option<(Self, u64)> {
        // SAFETY: the unit is alive.
        matches!(self.kind(), CXType_ConstantArray | CXType_IncompleteArray).then(|| unsafe {
            let length = clang_getArraySize(self.raw).try_into().unwrap_or(0);
            (Self::new(clang_getArrayElementType(self.raw)), length)
        })
    }

    /// The canonical type, without any array dimensions.
    pub(super) fn innermost_element(self) -> Self {
        let ty = self.canonical();
        ty.array().map_or(ty, |(element, _)| element.innermost_element())
    }

    /// A record's own fields, unnamed ones too. Unlike children, an instantiation has them.
    pub(super) fn fields(self) -> Vec<Cursor<'unit>> {
        extern "C" fn collect(field: CXCursor, data: CXClientData) -> CXVisitorResult {
            // SAFETY: `data` is the vector below, which nothing else uses during the visit.
            unsafe { (*data.cast::<Vec<CXCursor>>()).push(field) };
            CXVisit_Continue
        }
        let mut fields = Vec::<CXCursor>::new();
        // SAFETY: the unit is alive, and the callback runs only during this call.
        unsafe { clang_Type_visitFields(self.canonical().raw, collect, (&raw mut fields).cast()) };
        fields.into_iter().map(Cursor::new).collect()
    }

    /// A specialisation's template arguments; `None` stands for one that is no type.
    pub(super) fn template_arguments(self) -> Vec<Option<Self>> {
        let raw = self.canonical().raw;
        // SAFETY: the unit is alive, and each index is in range.
        unsafe {
            (0..clang_Type_getNumTemplateArguments(raw).try_into().unwrap_or(0))
                .map(|index| Self::new(clang_Type_getTemplateArgumentAsType(raw, index)))
                .map(|argument| (argument.kind() != CXType_Invalid).then_some(argument))
                .collect()
        }
    }
}
