//! Puts text from a header or the manifest into Java source, where it must stay text.

use std::fmt::Write;

const KEYWORDS: &str = "_ abstract assert boolean break byte case catch char class const continue \
    default do double else enum extends false final finally float for goto if implements import \
    instanceof int interface long native new null package private protected public return short \
    static strictfp super switch synchronized this throw throws transient true try void volatile \
    while";

/// A C name as a Java one: a keyword takes a trailing underscore.
pub fn identifier(name: &str) -> String {
    if KEYWORDS.split(' ').any(|keyword| keyword == name) {
        format!("{name}_")
    } else {
        name.to_owned()
    }
}

/// One line of Javadoc that shows `text` as it is. Not for use inside `{@code}`; see [`code`].
pub fn javadoc(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        let touches_comment_mark = matches!(
            (escaped.chars().next_back(), character),
            (Some('*') | None, '/') | (Some('/'), '*')
        );
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            _ if character.is_control() => escaped.push(' '),
            _ if touches_comment_mark || "\\@{}".contains(character) || !character.is_ascii() => {
                let _ = write!(escaped, "&#{};", u32::from(character));
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Javadoc that shows `text` in a code font.
pub fn code(text: &str) -> String {
    let escaped = javadoc(text);
    if escaped == text { format!("{{@code {text}}}") } else { format!("<code>{escaped}</code>") }
}

/// A string literal, with its quotes.
pub fn string_literal(text: &str) -> String {
    let mut literal = String::from('"');
    for unit in text.encode_utf16() {
        let _ = match u8::try_from(unit) {
            Ok(byte @ (b'"' | b'\\')) => write!(literal, "\\{}", char::from(byte)),
            Ok(byte @ b' '..=b'~') => write!(literal, "{}", char::from(byte)),
            // The compiler would turn a Unicode escape for a line break into one.
            Ok(byte) => write!(literal, "\\{byte:03o}"),
            Err(_) => write!(literal, "\\u{unit:04x}"),
        };
    }
    literal + "\""
}
