//! The text around a complaint, for what the parser made no cursor of.

use super::super::text::Token;

/// A name that nothing declares, and that looks like a macro's.
#[derive(Clone, Debug)]
pub struct Suspect {
    pub name: String,
    pub offset: usize,
    pub is_called: bool,
}

/// The tokens between the `;`, `{` or `}` before an offset and the next one.
pub struct Statement<'a> {
    pub tokens: &'a [Token],
    /// The offset of the `}` that it follows, if it follows one.
    pub after_brace: Option<usize>,
    before: &'a [Token],
}

impl<'a> Statement<'a> {
    pub fn around(code: &'a [Token], offset: usize) -> Self {
        let is_boundary = |token: &Token| matches!(token.text.as_str(), ";" | "{" | "}");
        let here = code.partition_point(|token| token.offset < offset);
        let before = code[..here].iter().rposition(is_boundary);
        let end = code[here..].iter().position(is_boundary).map_or(code.len(), |at| here + at + 1);
        Self {
            tokens: &code[before.map_or(0, |at| at + 1)..end],
            after_brace: before.map(|at| &code[at]).filter(|t| t.text == "}").map(|t| t.offset),
            before: &code[..before.map_or(0, |at| at + 1)],
        }
    }

    /// The head of the type whose first statement this is. In `struct API Name { int x; }` with no
    /// `API`, the parser sees a variable, and only fails at `int x`.
    pub fn opener(&self) -> Option<Self> {
        let brace = self.before.last().filter(|token| token.text == "{")?;
        Some(Self::around(self.before, brace.offset)).filter(Self::defines_a_type)
    }

    pub fn has(&self, words: &[&str]) -> bool {
        self.tokens.iter().any(|token| words.contains(&token.text.as_str()))
    }

    pub fn starts_with(&self, words: &[&str]) -> bool {
        let is_label = |token: &&Token| {
            matches!(token.text.as_str(), "public" | "protected" | "private" | ":")
        };
        let first = self.tokens.iter().find(|token| !is_label(token));
        first.is_some_and(|token| words.contains(&token.text.as_str()))
    }

    pub fn end(&self) -> usize {
        self.tokens.last().map_or(0, |token| token.offset)
    }

    /// Whether it begins the definition of a record or an enum.
    pub fn defines_a_type(&self) -> bool {
        let mut depth = 0;
        let has_keyword = self.tokens.iter().any(|token| {
            let text = token.text.as_str();
            depth += i32::from(matches!(text, "(" | "<")) - i32::from(text == ")");
            depth -= if text.bytes().all(|byte| byte == b'>') { text.len() as i32 } else { 0 };
            depth <= 0 && matches!(text, "struct" | "class" | "union" | "enum")
        });
        has_keyword && self.has(&["{"])
    }

    /// The template that it specialises.
    pub fn specialised(&self) -> Option<&str> {
        let words = self.tokens.windows(3).find(|words| {
            matches!(words[0].text.as_str(), "struct" | "class" | "union") && words[2].text == "<"
        });
        words.filter(|_| self.starts_with(&["template"])).map(|words| words[1].text.as_str())
    }

    /// The first identifier that `is_suspect`.
    pub fn suspect(&self, is_suspect: impl Fn(&str) -> bool) -> Option<Suspect> {
        let text = |at: usize| self.tokens.get(at).map(|token| token.text.as_str());
        let is_qualified = |at: usize| matches!(text(at.wrapping_sub(1)), Some("::" | "." | "->"));
        let (at, token) = (self.tokens.iter().enumerate()).find(|&(at, token)| {
            token.is_identifier && !is_qualified(at) && is_suspect(&token.text)
        })?;
        let is_called = text(at + 1) == Some("(");
        Some(Suspect { name: token.text.clone(), offset: token.offset, is_called })
    }
}

/// Where the default value starts of the field whose name is at `name`, and where it ends.
pub fn initialiser(code: &[Token], name: usize) -> Option<std::ops::Range<usize>> {
    let rest = &code[code.partition_point(|token| token.offset <= name)..];
    let (mut depth, mut start) = (0, None);
    for token in rest {
        match token.text.as_str() {
            "=" | "{" if depth == 0 && start.is_none() => start = Some(token.offset),
            "," | ";" if depth <= 0 => return Some(start?..token.offset),
            _ => {}
        }
        depth += i32::from(matches!(token.text.as_str(), "(" | "[" | "{"));
        depth -= i32::from(matches!(token.text.as_str(), ")" | "]" | "}"));
    }
    None
}
