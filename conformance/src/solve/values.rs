//! Values that lie close to a given one.

use segspec_language::interpret::Value;
use segspec_language::model::{Spec, Ty, Width};

use crate::subject::blank;

/// The longest that the solver makes a list, a text or some bytes.
const LONGEST: usize = 300;
const LONGEST_CONSTANT: usize = 1 << 16;

/// `value`, a list, map, text or bytes, cut or padded to `length`.
pub fn resized(spec: &Spec, ty: &Ty, value: &Value, length: usize) -> Option<Value> {
    (length <= LONGEST.max(value.length())).then(|| stretched(spec, ty, value, length))?
}

/// Likewise, for a length that the spec itself gives.
pub fn stretched(spec: &Spec, ty: &Ty, value: &Value, length: usize) -> Option<Value> {
    if length > LONGEST_CONSTANT {
        return None;
    }
    let mut value = if *value == Value::Absent { blank(spec, ty.present()) } else { value.clone() };
    match (&mut value, ty.present()) {
        (Value::List(items), Ty::List(item)) => items.resize(length, blank(spec, item)),
        (Value::Map(entries), Ty::Map(item)) => {
            while entries.len() > length {
                entries.pop_last();
            }
            while entries.len() < length {
                let key =
                    entries.last_key_value().map_or("a".to_owned(), |(last, _)| next_word(last));
                entries.insert(key, blank(spec, item));
            }
        }
        (Value::Text(text), _) => {
            while text.len() > length {
                text.pop();
            }
            *text += &"a".repeat(length - text.len());
        }
        (Value::Bytes(bytes), _) => bytes.resize(length, 0),
        _ => return None,
    }
    Some(value)
}

/// A readable value that sorts a little after `value`.
pub fn successor(value: &Value) -> Option<Value> {
    match value {
        Value::Int(number) => Some(Value::Int(number.checked_add(1)?)),
        // Setting it gives it its name.
        Value::Variant(index, _) => Some(Value::Variant(index + 1, String::new())),
        Value::Bool(false) => Some(Value::Bool(true)),
        Value::Text(text) => Some(Value::Text(next_word(text))),
        Value::Bytes(bytes) => Some(Value::Bytes([bytes, &[0][..]].concat())),
        _ => None,
    }
}

/// A value that sorts before `value`.
pub fn predecessor(value: &Value) -> Option<Value> {
    match value {
        Value::Int(number) => Some(Value::Int(number.checked_sub(1)?)),
        Value::Variant(index, _) => Some(Value::Variant(index.checked_sub(1)?, String::new())),
        Value::Bool(true) => Some(Value::Bool(false)),
        Value::Text(text) => {
            text.char_indices().last().map(|(end, _)| Value::Text(text[..end].to_owned()))
        }
        Value::Bytes(bytes) => bytes.split_last().map(|(_, rest)| Value::Bytes(rest.to_vec())),
        _ => None,
    }
}

fn next_word(word: &str) -> String {
    match word.as_bytes().last() {
        Some(last @ b'a'..=b'y') => format!("{}{}", &word[..word.len() - 1], char::from(last + 1)),
        _ => format!("{word}a"),
    }
}

/// Values that a careless comparison could take for `value`, nearest first, each with a name.
pub fn variations(value: &Value, ty: &Ty) -> Vec<(&'static str, Value)> {
    let mut variations = match value {
        Value::Variant(..) => {
            let neighbours = [("next", successor(value)), ("previous", predecessor(value))];
            neighbours.into_iter().filter_map(|(way, it)| Some((way, it?))).collect()
        }
        Value::Int(number) => {
            let width = ty.width().unwrap_or(Width::UINT);
            let near = [("one-above", number.checked_add(1)), ("one-below", number.checked_sub(1))];
            let far = [
                ("2-to-the-32-above", number.checked_add(1 << 32)),
                ("largest", Some(width.largest())),
            ];
            near.into_iter()
                .chain(far)
                .filter_map(|(way, it)| Some((way, Value::Int(it.filter(|&it| width.holds(it))?))))
                .collect()
        }
        Value::Bool(flag) => vec![("flipped", Value::Bool(!flag))],
        Value::Text(text) => {
            let stem = predecessor(value)
                .map(|stem| String::from_utf8_lossy(stem.bytes()).into_owned())
                .unwrap_or_default();
            let other_end = format!("{stem}{}", if text.ends_with('0') { '1' } else { '0' });
            let other_case = if text.to_uppercase() == *text {
                text.to_lowercase()
            } else {
                text.to_uppercase()
            };
            let texts = [
                ("other-end", other_end),
                ("other-case", other_case),
                ("longer", format!("{text}0")),
                ("shorter", stem),
            ];
            texts.map(|(way, text)| (way, Value::Text(text))).into()
        }
        Value::Bytes(bytes) => {
            let flipped =
                bytes.split_last().map(|(last, rest)| Value::Bytes([rest, &[last ^ 1]].concat()));
            let all = [
                ("other-end", flipped),
                ("longer", successor(value)),
                ("shorter", predecessor(value)),
            ];
            all.into_iter().filter_map(|(way, it)| Some((way, it?))).collect()
        }
        _ => Vec::new(),
    };
    variations.retain(|(_, variation)| variation != value);
    variations
}

/// Like [`successor`], but bytes keep their length if they can, since a layout may fix it.
pub fn next_key(value: &Value) -> Option<Value> {
    let Value::Bytes(bytes) = value else { return successor(value) };
    let Some(last) = bytes.iter().rposition(|&byte| byte < u8::MAX) else {
        return successor(value);
    };
    Some(Value::Bytes(
        [&bytes[..last], &[bytes[last] + 1], &vec![0; bytes.len() - last - 1]].concat(),
    ))
}
