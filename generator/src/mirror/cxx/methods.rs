//! Takes the methods that do not compile out of a header's text.
//!
//! One such method makes clang give up on every instance of a template, or skip the field after it.
//! A method that is not virtual takes no room, so the layout without it is the real one.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use super::outline::Outline;
use super::text::{Complaint, Token, looks_like_a_macro};
use crate::clang::{Cursor, Unit};

/// Words whose parentheses hold no parameters.
const NOT_A_NAME: [&str; 7] =
    ["__attribute__", "__declspec", "alignas", "decltype", "explicit", "sizeof", "static_assert"];

/// The new text of each file that has such a method. Every line keeps its number.
pub fn without_broken_methods(
    unit: &Unit,
    outline: &Outline<'_>,
    complaints: &[Complaint],
) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut offsets = BTreeMap::<_, Vec<_>>::new();
    for place in complaints.iter().filter_map(|complaint| complaint.place.as_ref()) {
        offsets.entry(&place.location.file).or_default().push(place.offset);
    }
    let mut classes =
        [&outline.tags, &outline.templates, &outline.partial].map(Vec::clone).concat();
    classes.extend(classes.clone().into_iter().flat_map(Cursor::descendants));
    classes.retain(|class| class.has_members() && class.is_definition());

    let edit = |(file, offsets): (&PathBuf, Vec<usize>)| {
        let code = unit.code_of(file);
        let mut broken = BTreeMap::new();
        for class in
            classes.iter().filter(|class| class.location().is_some_and(|at| at.file == *file))
        {
            for method in methods(&code, *class, unit, outline) {
                let span = code[method.tokens.start].offset..=code[method.tokens.end - 1].offset;
                if offsets.iter().any(|offset| span.contains(offset)) {
                    broken.insert(method.tokens.start, method);
                }
            }
        }
        let mut text = std::fs::read(file).ok().filter(|_| !broken.is_empty())?;
        for method in broken.values().rev() {
            method.remove(&mut text, &code)?;
        }
        Some((file.clone(), text))
    };
    offsets.into_iter().filter_map(edit).collect()
}

struct Method {
    tokens: Range<usize>,
    /// The class's name, if this is its constructor.
    constructs: Option<String>,
}

impl Method {
    /// Directives inside it stay. A constructor makes a class no plain data, so one takes its place.
    fn remove(&self, text: &mut Vec<u8>, code: &[Token]) -> Option<()> {
        for token in &code[self.tokens.clone()] {
            let bytes = text.get_mut(token.offset..token.offset + token.text.len())?;
            (bytes == token.text.as_bytes() && !token.text.contains('\n'))
                .then(|| bytes.fill(b' '))?;
        }
        let start = code[self.tokens.start].offset;
        let stand_in = self.constructs.as_ref().map(|class| format!("{class}(char (*)[{start}]);"));
        text.splice(start..start, stand_in.unwrap_or_default().into_bytes());
        Some(())
    }
}

/// The methods that can go without any effect on the class's layout.
fn methods(code: &[Token], class: Cursor<'_>, unit: &Unit, outline: &Outline<'_>) -> Vec<Method> {
    let text = |at: usize| code.get(at).map_or("", |token| token.text.as_str());
    let name =
        class.place().and_then(|at| code.binary_search_by_key(&at.offset, |t| t.offset).ok());
    // A class that a macro writes has no text of its own.
    let name = name.filter(|&at| text(at) == class.name() || class.is_anonymous());
    let opening =
        name.and_then(|name| (name..code.len()).find(|&at| matches!(text(at), "{" | ";")));
    let Some(mut start) = opening.filter(|&at| text(at) == "{").map(|at| at + 1) else {
        return Vec::new();
    };

    let mut found = Vec::new();
    while !matches!(text(start), "}" | "") {
        if matches!(text(start), "public" | "protected" | "private" | ":") {
            start += 1;
            continue;
        }
        let (end, name) = member(code, start, outline);
        let tokens = &code[start..end];
        let head = &code[start..name.map_or(start, |name| name + 1)];
        let is_plain = |token: &Token| match outline.is_macro(&token.text) {
            true => outline.is_harmless_macro(&token.text, unit),
            // An undefined macro in front may stand for `virtual`, or for fields.
            false => {
                token.offset != tokens[0].offset
                    || !looks_like_a_macro(&token.text)
                    || token.text.len() == 1
            }
        };
        let has = |words: &[&str]| tokens.iter().any(|token| words.contains(&token.text.as_str()));
        if let Some(name) = name.filter(|_| head.iter().all(is_plain)) {
            let is_constructor = text(name) == class.name();
            let is_special = text(name - 1) == "~"
                || text(name) == "="
                || is_constructor && has(&["default", "delete"]);
            if !is_special && !has(&["virtual", "override"]) {
                found.push(Method {
                    tokens: start..end,
                    constructs: is_constructor.then(|| class.name()),
                });
            }
        }
        start = end;
    }
    found
}

/// Where the member that starts at `start` ends, and where its name is if it is one function.
fn member(code: &[Token], start: usize, outline: &Outline<'_>) -> (usize, Option<usize>) {
    let text = |at: usize| code.get(at).map_or("", |token| token.text.as_str());
    let (mut depth, mut angles, mut name, mut is_data) = (0, 0, None, false);
    let (mut is_operator, mut has_list) = (false, false);
    for at in start..code.len() {
        let is_outermost = depth == 0 && angles == 0;
        match text(at) {
            ";" if depth == 0 => return (at + 1, name.filter(|_| !is_data)),
            "}" if depth == 0 => return (at, None),
            "}" if depth == 1 && name.is_some() && !matches!(text(at + 1), "," | "{") => {
                return (at + 1, name.filter(|_| !is_data));
            }
            "operator" if is_outermost => is_operator = true,
            "(" if is_outermost && name.is_none() && !is_data && at > start => {
                let before = &code[at - 1];
                let is_name = before.is_identifier
                    && !NOT_A_NAME.contains(&before.text.as_str())
                    && !outline.is_macro(&before.text);
                // As in `Result (*callback)(int)`.
                is_data = !is_operator && matches!(text(at + 1), "*" | "&");
                name = (is_operator || is_name).then_some(at - 1);
            }
            "<" if depth == 0 && name.is_none() && !is_operator => angles += 1,
            ">" | ">>" if depth == 0 && angles > 0 => {
                angles = (angles - text(at).len() as i32).max(0)
            }
            "=" | "{" | ":" if is_outermost && name.is_none() && !is_operator => is_data = true,
            ":" | "->" if depth == 0 => has_list = true,
            // As in `int f(), x;`.
            "," if is_outermost && !has_list && !is_operator => is_data = true,
            _ => {}
        }
        depth += i32::from(matches!(text(at), "(" | "[" | "{"));
        depth -= i32::from(matches!(text(at), ")" | "]" | "}"));
    }
    (code.len(), None)
}
