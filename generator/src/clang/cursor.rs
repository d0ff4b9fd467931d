//! Declarations, types and places inside a translation unit.

use std::ffi::CStr;
use std::marker::PhantomData;
use std::ptr::null_mut;

use clang_sys::*;

use super::{Unit, text};
use crate::error::Location;
use crate::model::Value;

/// A point in a file. For text that a macro made, it is where the macro was used.
#[derive(Clone, Debug)]
pub struct Place {
    pub location: Location,
    pub offset: usize,
}

impl Place {
    /// `None` for what the compiler itself defines.
    ///
    /// # Safety
    /// The location's translation unit must be alive.
    pub(crate) unsafe fn of(raw: CXSourceLocation) -> Option<Self> {
        let (mut file, mut line, mut offset) = (null_mut(), 0, 0);
        // SAFETY: the caller vouches for the unit, and libclang skips a null out-pointer.
        let file = unsafe {
            clang_getExpansionLocation(raw, &mut file, &mut line, null_mut(), &mut offset);
            (!file.is_null()).then(|| text(clang_getFileName(file)))?
        };
        let location = Location { file: file.into(), line: line as usize };
        Some(Self { location, offset: offset as usize })
    }
}

/// A node of the syntax tree. It borrows its unit, which is what makes its methods sound.
#[derive(Clone, Copy)]
pub struct Cursor<'unit> {
    pub(crate) raw: CXCursor,
    unit: PhantomData<&'unit Unit>,
}

impl<'unit> Cursor<'unit> {
    pub(crate) fn new(raw: CXCursor) -> Self {
        Self { raw, unit: PhantomData }
    }

    pub fn kind(self) -> CXCursorKind {
        self.raw.kind
    }

    pub fn name(self) -> String {
        // SAFETY: the unit is alive.
        text(unsafe { clang_getCursorSpelling(self.raw) })
    }

    pub fn place(self) -> Option<Place> {
        // SAFETY: the unit is alive.
        unsafe { Place::of(clang_getCursorLocation(self.raw)) }
    }

    pub fn children(self) -> Vec<Self> {
        extern "C" fn collect(
            child: CXCursor,
            _: CXCursor,
            data: CXClientData,
        ) -> CXChildVisitResult {
            // SAFETY: `data` is the vector below, which nothing else uses during the visit.
            unsafe { (*data.cast::<Vec<CXCursor>>()).push(child) };
            CXChildVisit_Continue
        }
        let mut children = Vec::<CXCursor>::new();
        // SAFETY: the unit is alive, and the callback runs only during this call.
        unsafe { clang_visitChildren(self.raw, collect, (&raw mut children).cast()) };
        children.into_iter().map(Self::new).collect()
    }

    pub fn ty(self) -> ClangType<'unit> {
        // SAFETY: the unit is alive.
        ClangType::new(unsafe { clang_getCursorType(self.raw) })
    }

    /// The documentation comment, with its markers; empty if there is none.
    pub fn comment(self) -> String {
        // SAFETY: the unit is alive.
        text(unsafe { clang_Cursor_getRawCommentText(self.raw) })
    }

    /// The declaration without its body, after macro expansion.
    pub fn printed(self) -> String {
        // SAFETY: the unit is alive, and the policy is disposed of once, after its use.
        unsafe {
            let policy = clang_getCursorPrintingPolicy(self.raw);
            clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
            let printed = text(clang_getCursorPrettyPrinted(self.raw, policy));
            clang_PrintingPolicy_dispose(policy);
            printed
        }
    }

    pub fn is_definition(self) -> bool {
        // SAFETY: the unit is alive.
        unsafe { clang_isCursorDefinition(self.raw) != 0 }
    }

    pub fn is_anonymous(self) -> bool {
        // SAFETY: the unit is alive.
        unsafe { clang_Cursor_isAnonymous(self.raw) != 0 }
    }

    pub fn is_invalid(self) -> bool {
        // SAFETY: the unit is alive.
        unsafe { clang_isInvalidDeclaration(self.raw) != 0 }
    }

    pub fn is_deprecated(self) -> bool {
        // SAFETY: the unit is alive.
        unsafe { clang_getCursorAvailability(self.raw) == CXAvailability_Deprecated }
    }

    pub fn is_function_like_macro(self) -> bool {
        // SAFETY: the unit is alive.
        unsafe { clang_Cursor_isMacroFunctionLike(self.raw) != 0 }
    }

    /// Whether a function has its code in the header rather than in a library.
    pub fn is_inline_function(self) -> bool {
        // SAFETY: the unit is alive.
        unsafe {
            clang_Cursor_isFunctionInlined(self.raw) != 0
                || clang_getCursorLinkage(self.raw) != CXLinkage_External
        }
    }

    /// The value of a constant expression, or of a variable's constant initialiser.
    pub fn evaluate(self) -> Option<Value> {
        // SAFETY: the unit is alive; each getter matches the result's kind; and the result is
        // disposed of once, after its text has been copied.
        unsafe {
            let result = clang_Cursor_Evaluate(self.raw);
            if result.is_null() {
                return None;
            }
            let kind = clang_EvalResult_getKind(result);
            let value = if kind == CXEval_Int && clang_EvalResult_isUnsignedInt(result) != 0 {
                Some(Value::Int(clang_EvalResult_getAsUnsigned(result).into()))
            } else if kind == CXEval_Int {
                Some(Value::Int(clang_EvalResult_getAsLongLong(result).into()))
            } else if kind == CXEval_Float {
                Some(Value::Float(clang_EvalResult_getAsDouble(result)))
            } else if kind == CXEval_StrLiteral {
                let text = CStr::from_ptr(clang_EvalResult_getAsStr(result));
                Some(Value::Text(text.to_string_lossy().into_owned()))
            } else {
                None
            };
            clang_EvalResult_dispose(result);
            value
        }
    }
}

/// A type as clang knows it. Like a cursor, it borrows its unit.
#[derive(Clone, Copy)]
pub struct ClangType<'unit> {
    pub(crate) raw: CXType,
    unit: PhantomData<&'unit Unit>,
}

impl ClangType<'_> {
    pub(crate) fn new(raw: CXType) -> Self {
        Self { raw, unit: PhantomData }
    }

    pub fn kind(self) -> CXTypeKind {
        self.raw.kind
    }

    pub fn spelling(self) -> String {
        // SAFETY: the unit is alive.
        text(unsafe { clang_getTypeSpelling(self.raw) })
    }

    /// The same type without any typedef.
    pub fn canonical(self) -> Self {
        // SAFETY: the unit is alive.
        Self::new(unsafe { clang_getCanonicalType(self.raw) })
    }
}
