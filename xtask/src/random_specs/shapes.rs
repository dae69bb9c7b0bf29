//! Random layouts.

use fastrand::Rng;
use segspec_language::model::{Spec, Ty};
use segspec_runtime::packing::Method;
use serde_json::{Map, Value as Json, json};

use super::expressions::{Scope, pick};

pub const PREFIXES: &str = "u8 u8 uvarint uvarint u16le u24be u32be u64le";
pub const CODINGS: &str =
    "u8 uvarint uvarint u16be u24le u32le u64be i8 i16le i24be i32be i64le svarint sleb128";

/// A number, or a type with its arguments.
pub fn type_use(rng: &mut Rng, spec: &Spec, scope: &Scope<'_>) -> String {
    let def = &spec.types[rng.usize(..spec.types.len())];
    let args: Vec<String> = def.params.iter().map(|param| scope.of(rng, &param.ty)).collect();
    match rng.u8(..10) {
        0..=2 => pick(rng, CODINGS).to_owned(),
        3 => pick(rng, "f32be f32le f64be f64le uvarint").to_owned(),
        _ if args.is_empty() => def.name.clone(),
        _ => format!("{}({})", def.name, args.join(", ")),
    }
}

fn amount(rng: &mut Rng, scope: &Scope<'_>) -> Json {
    if rng.bool() { pick(rng, PREFIXES).into() } else { scope.integer(rng, 1).into() }
}

fn length(rng: &mut Rng, scope: &Scope<'_>) -> Json {
    match rng.u8(..8) {
        0 => "rest".into(),
        1 => json!({ "terminator": pick(rng, "00 6162 ffff") }),
        _ => amount(rng, scope),
    }
}

/// The keys of one layout, perhaps with some that frame it.
pub fn framed(rng: &mut Rng, spec: &Spec, scope: &Scope<'_>) -> Json {
    let mut shape = match rng.u8(..8) {
        0 | 1 => json!({ pick(rng, "text bytes"): length(rng, scope) }),
        2..=4 => list(rng, spec, scope),
        5 if rng.bool() => packed(rng, scope),
        _ => json!({ "type": type_use(rng, spec, scope) }),
    };
    for key in ["compressed", "size", "at", "if"] {
        if rng.u8(..if key == "compressed" || key == "at" { 16 } else { 6 }) == 0 {
            shape[key] = match key {
                "compressed" => pick(rng, "deflate zlib gzip").into(),
                "size" => length(rng, scope),
                "at" => amount(rng, scope),
                _ => scope.condition(rng, 1).into(),
            };
        }
    }
    shape
}

fn packed(rng: &mut Rng, scope: &Scope<'_>) -> Json {
    let method = Method::ALL[rng.usize(..Method::ALL.len())];
    let mut shape = json!({ "packed": method.name(), "count": amount(rng, scope) });
    for &(key, default) in method.settings() {
        shape[key] = match (rng.u8(..4), default) {
            (0, _) => scope.integer(rng, 1).into(),
            (_, Some(default)) => default.into(),
            (_, None) => rng.u8(1..33).into(),
        };
    }
    shape
}

fn list(rng: &mut Rng, spec: &Spec, scope: &Scope<'_>) -> Json {
    let name = type_use(rng, spec, scope);
    let named = spec.type_named(name.split('(').next().unwrap_or_default());
    let (item, ty) = match rng.u8(..6) {
        0 => (json!({ "text": length(rng, scope) }), Ty::Text),
        1 => (json!({ "bytes": length(rng, scope) }), Ty::Bytes),
        _ => (name.into(), named.map_or(Ty::UINT, |id| spec[id].ty.clone())),
    };
    match rng.u8(..8) {
        0 => json!({ "list": item, "until": "end" }),
        1 => json!({ "list": item, "terminator": pick(rng, "00 ff ffff") }),
        2 => json!({ "list": item, "until": scope.at_item(&ty).0.condition(rng, 0) }),
        3 => json!({ "list": item, "count": "uvarint" }),
        _ => json!({ "list": item, "count": amount(rng, scope) }),
    }
}

/// Gives the `list` of `item` gaps, or the rule `id`.
pub fn list_rule(
    rng: &mut Rng,
    outer: &Scope<'_>,
    item: &Ty,
    list: &mut Map<String, Json>,
    id: String,
) {
    let (scope, own) = outer.at_item(item);
    let mut key = || own.path(rng, Ty::is_key).map(|(path, _)| path);
    let (first, second) = (key(), key());
    let mut rule = match rng.u8(..8) {
        0 => return drop(list.insert("delta".to_owned(), first.into())),
        1 | 2 => json!({ pick(rng, "increasing non-decreasing unique"): first }),
        3 => json!({ pick(rng, "increasing unique"): [first, second] }),
        4 => json!({ "refers": first, "to": outer.column(rng).map(|(column, _)| column) }),
        5 => {
            json!({ "each": scope.with("index", &Ty::UINT).with("index", &Ty::UINT).condition(rng, 1) })
        }
        _ => json!({ "each": scope.condition(rng, 1) }),
    };
    rule["doc"] = "A rule.".into();
    list.entry("rules").or_insert_with(|| json!({}))[id] = rule;
}
