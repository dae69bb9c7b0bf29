//! What the names of a spec become in code and in vectors.

use heck::{ToKebabCase, ToSnakeCase, ToUpperCamelCase};

/// Names that generated code needs for itself.
pub(crate) const RESERVED_TYPES: [&str; 8] =
    ["BTreeMap", "Default", "Observer", "Option", "Result", "Self", "String", "Vec"];

/// What is added to a type's name for the other types that it generates.
pub(crate) const COMPANION_SUFFIXES: [&str; 2] = ["View", "Params"];

#[rustfmt::skip]
const KEYWORDS: [&str; 52] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate",
    "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in",
    "let", "loop", "macro", "macro_rules", "match", "mod", "move", "mut", "override", "priv", "pub",
    "ref", "return", "self", "static", "struct", "super", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// A field's or parameter's name in Rust. A keyword gets a trailing underscore.
pub fn identifier(name: &str) -> String {
    let snake = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_snake_case();
    if !snake.starts_with(|c: char| c.is_ascii_alphabetic()) {
        format!("field_{snake}").trim_end_matches('_').to_owned()
    } else if KEYWORDS.contains(&snake.as_str()) {
        snake + "_"
    } else {
        snake
    }
}

/// The name in Rust of an enum's value or of a switch's case.
pub fn variant(name: &str) -> String {
    match name.to_upper_camel_case() {
        name if name == "Self" => name + "_",
        name => name,
    }
}

/// A rule's name in Rust.
pub fn constant(id: &str) -> String {
    id.replace('-', "_").to_uppercase()
}

/// A type's name as the subject of a vector.
pub fn subject(type_name: &str) -> String {
    type_name.to_kebab_case()
}

/// Whether `name` is lower-case words joined by hyphens.
pub(crate) fn is_kebab_case(name: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    };
    name.starts_with(|c: char| c.is_ascii_lowercase()) && name.split('-').all(is_word)
}

/// Whether `name` is letters and digits, from a capital.
pub(crate) fn is_type_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric())
}

/// Whether an expression can name `name`.
pub(crate) fn is_variable(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
