//! Other spellings of a JSON text, and texts that are no JSON or have another shape.

use segspec_language::model::Ty;
use segspec_runtime::json::{Escape, Text};
use segspec_runtime::rule::UTF8;
use segspec_runtime::{Path, Step};
use serde_json::value::RawValue;

use super::Intent::{self, Breaks, Destroys, Harmless};
use super::{Change, replacing};

/// Text, and a spelling of it that JSON allows and no writer uses.
const RESPELLINGS: [(&str, &str, &str); 11] = [
    ("escaped-letter", "~", r"\u007e"),
    ("escaped-slash", "~/", r"~\/"),
    ("escaped-html", "<", r"\u003c"),
    ("escaped-delete", "\u{7f}", r"\u007f"),
    ("escaped-non-ascii", "é", r"\u00e9"),
    ("escaped-line-separator", "\u{2028}", r"\u2028"),
    ("escaped-astral", "😀", r"\ud83d\ude00"),
    ("upper-case-hex", "\u{1f}", r"\u001F"),
    ("long-newline", "\n", r"\u000a"),
    ("long-backspace", "\u{8}", r"\u0008"),
    ("long-quote", "~\"", r"~\u0022"),
];

/// What a writer puts between the quotes for `text`.
pub fn spelled(escape: Escape, text: &str) -> Vec<u8> {
    let mut quoted = Vec::new();
    segspec_runtime::json::write(&mut quoted, escape, text);
    quoted[1..quoted.len() - 1].to_vec()
}

fn other_spelling<'r>(text: &Text<'r>) -> Intent<'r> {
    text.canonical.map_or(Harmless, Breaks)
}

/// Changes to one string of a JSON text.
pub fn strings<'r>(text: &Text<'r>) -> Vec<Change<'r>> {
    let (malformed, written) = (Destroys(text.well_formed), |it| spelled(text.escape, it));
    let respelled =
        RESPELLINGS.into_iter().filter(|(_, plain, other)| written(plain) != other.as_bytes());
    let mut changes: Vec<_> = respelled
        .enumerate()
        .map(|(index, (way, plain, other))| {
            let change = Change::new(
                way,
                &format!("is spelled {other}"),
                other_spelling(text),
                replacing(written(plain), other),
            )
            .needing(plain);
            if index == 0 && text.canonical.is_some() { change } else { change.once() }
        })
        .collect();
    let mut add = |way, comment, intent, plain, other: &str| {
        changes.push(
            Change::new(way, comment, intent, replacing(written(plain), other))
                .needing(plain)
                .once(),
        );
    };
    if text.escape == Escape::Ascii {
        add(
            "unescaped-non-ascii",
            "has a character above ASCII as it is",
            other_spelling(text),
            "é😀",
            "é😀",
        );
    }
    add("raw-control", "has a tab that is not escaped", malformed, "~\t", "~\t");
    add("unknown-escape", "has an escape that JSON lacks", malformed, "~", r"\x7e");
    if let Some(canonical) = text.canonical {
        add(
            "lone-high-surrogate",
            "has half of a surrogate pair",
            Destroys(canonical),
            "~",
            r"\ud800",
        );
        add(
            "lone-low-surrogate",
            "has the other half of a surrogate pair",
            Destroys(canonical),
            "~",
            r"\udc00",
        );
    }
    if text.escape == Escape::Ascii {
        let rewrite = replacing(written("\u{fffd}"), b"\xff");
        changes.push(
            Change::new("invalid-byte", "has a byte that UTF-8 never uses", Breaks(&UTF8), rewrite)
                .needing("\u{fffd}")
                .once(),
        );
    }
    changes
}

/// Changes to a JSON text as a whole.
pub fn whole<'r>(text: &Text<'r>) -> Vec<Change<'r>> {
    let (spelling, malformed) = (other_spelling(text), Destroys(text.well_formed));
    let around = |way, comment, intent, before: &'static str, after: &'static str| {
        Change::new(way, comment, intent, move |it| {
            Some([before.as_bytes(), it, after.as_bytes()].concat())
        })
    };
    let instead = |way, comment, other: &'static str| {
        Change::new(way, comment, malformed, move |_| Some(other.into()))
    };
    let mut changes = vec![
        Change::new("cut", "lacks its last byte", malformed, |it| {
            Some(it.split_last()?.1.to_vec())
        }),
        around("final-newline", "ends in a newline", spelling, "", "\n"),
        around("leading-space", "starts with a space", spelling, " ", ""),
        Change::new(
            "space-after-colon",
            "has a space after a colon",
            spelling,
            replacing("\":", "\": "),
        ),
        Change::new(
            "line-break-after-comma",
            "has CRLF after a comma",
            spelling,
            replacing(",\"", ",\r\n\""),
        ),
        reversed_keys("keys-reversed", "has its keys in reverse order", text),
        instead("empty", "is empty", ""),
        instead("null", "is null", "null"),
        instead("empty-array", "is an empty array", "[]"),
        around("in-array", "is inside an array", malformed, "[", "]"),
        around("byte-order-mark", "starts with a byte order mark", malformed, "\u{feff}", ""),
        around("second-value", "is followed by another value", malformed, "", "{}"),
        Change::new(
            "trailing-comma",
            "has a comma before a closing brace",
            malformed,
            replacing("}", ",}"),
        ),
        Change::new("single-quotes", "has single quotes", malformed, |it| {
            Some(String::from_utf8_lossy(it).replace('"', "'").into_bytes())
        }),
    ];
    changes.push(match text.canonical {
        Some(_) => {
            with_entries("duplicate-key", "has a key twice", spelling, Path::default(), |entries| {
                entries.extend(entries.last().cloned())
            })
        }
        None => with_entries(
            "duplicate-key",
            "has a key twice, and the last counts",
            spelling,
            Path::default(),
            |entries| {
                entries
                    .splice(..0, entries.last().map(|(key, _)| (key.clone(), "null".to_owned())));
            },
        ),
    });
    changes
}

pub fn reversed_keys<'r>(way: &str, comment: &str, text: &Text<'r>) -> Change<'r> {
    with_entries(way, comment, other_spelling(text), Path::default(), |entries| entries.reverse())
}

/// Values of other types, in the place of the one of type `ty` at `path`.
pub fn wrong_types<'r>(text: &Text<'r>, path: &Path, ty: &Ty) -> Vec<Change<'r>> {
    let mut others = match ty.present() {
        Ty::Int(_) => vec![
            ("string", "\"1\""),
            ("negative", "-1"),
            ("float", "1.0"),
            ("true", "true"),
            ("2-to-the-64", "18446744073709551616"),
        ],
        Ty::Number => vec![("string", "\"1\""), ("nan", "NaN"), ("too-large", "1e999")],
        Ty::Bool => vec![("number", "1")],
        Ty::List(_) => vec![("object", "{}")],
        Ty::Map(_) | Ty::Record(_) => vec![("array", "[]")],
        _ => vec![("number", "1"), ("boolean", "true"), ("array", "[]"), ("object", "{}")],
    };
    others.extend((!ty.is_optional()).then_some(("null", "null")));
    let changes = others.into_iter().enumerate().map(|(index, (name, other))| {
        let path = path.clone();
        let change = Change::new(
            &format!("is-{name}"),
            &format!("is {other}"),
            Destroys(text.well_formed),
            move |it| splice(it, &path, |_| Some(other.to_owned())),
        );
        if index == 0 { change } else { change.once() }
    });
    changes.collect()
}

/// Leaves the key at the end of `path` out of its object.
pub fn omitted<'r>(text: &Text<'r>, path: &Path, may_be_omitted: bool) -> Option<Change<'r>> {
    let (Step::Field(name), object) = path.0.split_last()? else { return None };
    let (intent, name) = (
        if may_be_omitted { other_spelling(text) } else { Destroys(text.well_formed) },
        name.to_string(),
    );
    let is_other = move |(key, _): &(String, String)| {
        serde_json::from_str::<String>(key).is_ok_and(|key| key != name)
    };
    Some(with_entries("omitted", "is left out", intent, Path(object.to_vec()), move |entries| {
        entries.retain(&is_other)
    }))
}

/// Add a key to the object at `path`.
pub fn unknown_keys<'r>(text: &Text<'r>, path: &Path, are_ignored: bool) -> Vec<Change<'r>> {
    let adding = |way, comment, intent, value: &'static str| {
        with_entries(way, comment, intent, path.clone(), move |entries| {
            entries.push(("\"unknown\"".to_owned(), value.to_owned()))
        })
    };
    let malformed = Destroys(text.well_formed);
    let plain = adding(
        "unknown-key",
        "has a key that is none of its fields",
        if are_ignored { other_spelling(text) } else { malformed },
        "0",
    );
    let nan = are_ignored.then(|| {
        adding(
            "nan-in-unknown-key",
            "has NaN, which is no JSON, where it is ignored",
            malformed,
            "NaN",
        )
        .once()
    });
    [plain].into_iter().chain(nan).collect()
}

/// The keys and values of an object, as they are spelled.
type Entries = Vec<(String, String)>;

fn with_entries<'r>(
    way: &str,
    comment: &str,
    intent: Intent<'r>,
    path: Path,
    change: impl Fn(&mut Entries) + 'static,
) -> Change<'r> {
    Change::new(way, comment, intent, move |text| {
        splice(text, &path, |object| {
            let mut entries: Entries = entries(object)?
                .iter()
                .map(|(key, value)| (key.get().to_owned(), value.get().to_owned()))
                .collect();
            change(&mut entries);
            let entries: Vec<String> =
                entries.iter().map(|(key, value)| format!("{key}:{value}")).collect();
            Some(format!("{{{}}}", entries.join(",")))
        })
    })
}

fn entries(object: &str) -> Option<Vec<(&RawValue, &RawValue)>> {
    use segspec_runtime::serde_with::{As, Map, Same};
    As::<Map<Same, Same>>::deserialize(&mut serde_json::Deserializer::from_str(object)).ok()
}

/// `text` with the value at `path` replaced, and all else spelled as it was.
fn splice(
    text: &[u8],
    path: &Path,
    replacement: impl FnOnce(&str) -> Option<String>,
) -> Option<Vec<u8>> {
    let whole = std::str::from_utf8(text).ok()?;
    let part = path.0.iter().try_fold(whole, |value, step| match step {
        Step::Item(index) => {
            serde_json::from_str::<Vec<&RawValue>>(value).ok()?.get(*index).map(|it| it.get())
        }
        Step::Field(name) => {
            let is_named = |key: &RawValue| {
                serde_json::from_str::<String>(key.get()).is_ok_and(|key| key == *name)
            };
            entries(value)?.into_iter().find(|(key, _)| is_named(key)).map(|(_, value)| value.get())
        }
    })?;
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    Some([&whole[..start], &replacement(part)?, &whole[start + part.len()..]].concat().into_bytes())
}
