//! The forms that names from the manifest must have, to be safe in a path and legal in code.

use crate::error::Problem;

const JAVA_RESERVED_WORDS: &str = "_ abstract assert boolean break byte case catch char class \
    const continue default do double else enum extends false final finally float for goto if \
    implements import instanceof int interface long native new null package private protected \
    public return short static strictfp super switch synchronized this throw throws transient \
    true try void volatile while";

/// May name a package, but not a class.
const JAVA_RESERVED_TYPES: [&str; 5] = ["permits", "record", "sealed", "var", "yield"];

pub fn semantic_version(text: &str) -> Result<(), Problem> {
    require(semver::Version::parse(text).is_ok(), text, "a semantic version", "write it like 1.2.0")
}

pub fn c_identifier(text: &str) -> Result<(), Problem> {
    let help = "use letters, digits and `_`, and do not start with a digit";
    require(is_identifier(text), text, "an identifier", help)
}

pub fn java_package(text: &str) -> Result<(), Problem> {
    let help = "write it like org.example.cuda, with no Java keyword among its parts";
    require(text.split('.').all(is_java_identifier), text, "a Java package", help)?;
    let is_free = !matches!(text.split('.').next(), Some("java"))
        && !matches!(text, "cubind" | "cubind.internal");
    require(is_free, text, "free for the bindings", "Java or the jar uses it; choose another")
}

pub fn java_class(text: &str) -> Result<(), Problem> {
    let is_legal = is_java_identifier(text) && !JAVA_RESERVED_TYPES.contains(&text);
    require(is_legal, text, "the name of a Java class", "write it like CUGL, with no package")
}

pub fn cargo_feature(text: &str) -> Result<(), Problem> {
    let is_legal = is_identifier(&text.replace('-', "a")) && !text.starts_with('-');
    let help = "use letters, digits, `_` and `-`, and any name but `default`";
    require(is_legal && text != "default", text, "the name of a Cargo feature", help)
}

pub fn header(text: &str) -> Result<(), Problem> {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "_-+./".contains(c));
    let help = "write its path from the `include` folder, like cuda.h or vdpau/vdpau.h";
    require(is_plain && crate::disk::stays_inside(text), text, "the name of a header", help)
}

pub fn web_address(text: &str) -> Result<(), Problem> {
    let has_scheme = text.starts_with("https://") || text.starts_with("http://");
    let is_one_word = !text.contains(|c: char| c.is_whitespace() || c.is_control());
    require(
        has_scheme && is_one_word,
        text,
        "a web address",
        "start with https://, and use no spaces",
    )
}

pub fn reason(text: &str) -> Result<(), Problem> {
    require(!text.trim().is_empty(), text, "a reason", "tell the next reader why the rule is right")
}

pub fn require(holds: bool, text: &str, what: &str, help: &str) -> Result<(), Problem> {
    if holds { Ok(()) } else { Err(Problem::new(format!("{text:?} is not {what}")).help(help)) }
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn is_java_identifier(text: &str) -> bool {
    is_identifier(text) && !JAVA_RESERVED_WORDS.split(' ').any(|word| word == text)
}
