//! The tokens of a unit, and clang's complaints about them.

use std::ffi::CString;
use std::ops::Range;
use std::path::Path;
use std::ptr::null_mut;

use clang_sys::*;

use crate::clang::{Cursor, Place, Unit, text};

#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    pub offset: usize,
    pub is_identifier: bool,
}

/// The part of the compiler that complained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Preprocessor,
    /// The parser, which then skips text that it does not understand.
    Syntax,
    Meaning,
}

/// An error, or a warning that an attempt to set packing or alignment was ignored.
#[derive(Clone, Debug)]
pub struct Complaint {
    pub message: String,
    pub place: Option<Place>,
    pub phase: Phase,
    /// The class that was being instantiated.
    pub instance: Option<String>,
}

impl Complaint {
    /// The first name that its message quotes.
    pub fn subject(&self) -> Option<&str> {
        quoted(&self.message)
    }

    /// The name, if the complaint is that nothing declares it.
    pub fn unknown_name(&self) -> Option<&str> {
        let starts = ["unknown type name", "use of undeclared identifier", "no template named"];
        let is_unknown = starts.iter().any(|start| self.message.starts_with(start))
            || self.message.contains(" in namespace '")
            || self.message.starts_with("function-like macro");
        self.subject().filter(|_| is_unknown)
    }

    pub fn missing_include(&self) -> Option<&str> {
        self.subject().filter(|_| self.message.contains("' file not found"))
    }
}

fn quoted(message: &str) -> Option<&str> {
    message.split('\'').nth(1)
}

impl Unit {
    pub(super) fn complaints(&self) -> Vec<Complaint> {
        // SAFETY: the unit is alive, each index is in range, and each diagnostic is disposed of
        // once, after its last use. Its notes belong to it.
        unsafe {
            let read = |raw: CXDiagnostic| {
                let message = text(clang_getDiagnosticSpelling(raw));
                let is_error = clang_getDiagnosticSeverity(raw) >= CXDiagnostic_Error;
                let notes = clang_getChildDiagnostics(raw);
                let context = (0..clang_getNumDiagnosticsInSet(notes))
                    .map(|i| text(clang_getDiagnosticSpelling(clang_getDiagnosticInSet(notes, i))))
                    .find(|note| note.starts_with("in instantiation of"))
                    .filter(|note| note.contains(" class '"));
                let phase = match text(clang_getDiagnosticCategoryText(raw)).as_str() {
                    _ if !is_error => Phase::Preprocessor,
                    "Lexical or Preprocessor Issue" | "User-Defined Issue" => Phase::Preprocessor,
                    "Parse Issue" => Phase::Syntax,
                    _ => Phase::Meaning,
                };
                (is_error || message.contains("#pragma pack")).then(|| Complaint {
                    place: Place::of(clang_getDiagnosticLocation(raw)),
                    instance: context.as_deref().and_then(quoted).map(String::from),
                    message,
                    phase,
                })
            };
            (0..clang_getNumDiagnostics(self.raw))
                .filter_map(|index| {
                    let raw = clang_getDiagnostic(self.raw, index);
                    let complaint = read(raw);
                    clang_disposeDiagnostic(raw);
                    complaint
                })
                .collect()
        }
    }

    pub(super) fn tokens_of(&self, cursor: Cursor<'_>) -> Vec<Token> {
        // SAFETY: the unit is alive, and the cursor is one of its own.
        unsafe { self.tokenize(clang_getCursorExtent(cursor.raw)) }
    }

    /// The tokens of a file that the parser saw: none of a directive or of an inactive `#if`.
    pub(super) fn code_of(&self, path: &Path) -> Vec<Token> {
        let Ok(name) = CString::new(path.to_string_lossy().as_bytes()) else { return Vec::new() };
        // SAFETY: the unit is alive and owns the file's bytes; each length belongs to its pointer;
        // and the list of ranges is disposed of once, after its last use.
        let (tokens, bytes, inactive) = unsafe {
            let file = clang_getFile(self.raw, name.as_ptr());
            let mut length = 0;
            let start = if file.is_null() {
                null_mut()
            } else {
                clang_getFileContents(self.raw, file, &mut length).cast_mut()
            };
            if start.is_null() {
                return Vec::new();
            }
            let at = |offset| clang_getLocationForOffset(self.raw, file, offset);
            let list = clang_getSkippedRanges(self.raw, file);
            let inactive: Vec<_> = (0..(*list).count as usize)
                .map(|index| *(*list).ranges.add(index))
                .map(|range| offset(clang_getRangeStart(range))..offset(clang_getRangeEnd(range)))
                .collect();
            clang_disposeSourceRangeList(list);
            let tokens = self.tokenize(clang_getRange(at(0), at(length as u32)));
            (tokens, std::slice::from_raw_parts(start.cast::<u8>(), length), inactive)
        };
        without_directives(tokens, bytes, &inactive)
    }

    /// # Safety
    /// The range must be one of this unit's.
    unsafe fn tokenize(&self, range: CXSourceRange) -> Vec<Token> {
        let (mut first, mut count) = (null_mut(), 0);
        // SAFETY: libclang gives `count` tokens, which are disposed of once, after their last use.
        unsafe {
            clang_tokenize(self.raw, range, &mut first, &mut count);
            let tokens = (0..count as usize)
                .map(|index| *first.add(index))
                .filter(|&token| clang_getTokenKind(token) != CXToken_Comment)
                .map(|token| Token {
                    text: text(clang_getTokenSpelling(self.raw, token))
                        .trim_start_matches(['\\', '\r', '\n'])
                        .to_owned(),
                    offset: offset(clang_getTokenLocation(self.raw, token)),
                    is_identifier: clang_getTokenKind(token) == CXToken_Identifier,
                })
                .collect();
            clang_disposeTokens(self.raw, first, count);
            tokens
        }
    }
}

/// # Safety
/// The location's unit must be alive.
unsafe fn offset(location: CXSourceLocation) -> usize {
    let mut offset = 0;
    // SAFETY: the caller vouches for the unit, and libclang skips a null out-pointer.
    unsafe { clang_getFileLocation(location, null_mut(), null_mut(), null_mut(), &mut offset) };
    offset as usize
}

fn without_directives(
    mut tokens: Vec<Token>,
    bytes: &[u8],
    inactive: &[Range<usize>],
) -> Vec<Token> {
    let ends_line = |&at: &usize| {
        bytes[at] == b'\n' && !bytes[..at].ends_with(b"\\") && !bytes[..at].ends_with(b"\\\r")
    };
    let mut directive_end = 0;
    tokens.retain(|token| {
        if token.text == "#" && token.offset >= directive_end {
            directive_end = (token.offset..bytes.len()).find(ends_line).unwrap_or(bytes.len());
        }
        token.offset >= directive_end && !inactive.iter().any(|range| range.contains(&token.offset))
    });
    tokens
}

pub fn looks_like_a_macro(name: &str) -> bool {
    let is_upper_case = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    is_upper_case || name.starts_with("__")
}
