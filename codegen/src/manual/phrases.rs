//! Shapes and checks, in words.

use segspec_language::model::{
    Check, CheckKind, Delta, Expr, Field, JsonScalar, List, ListKind, Medium, Param, Shape, Spec,
    Ty, TypeDef, Use,
};
use segspec_runtime::json::Escape;

use crate::markdown::code;

pub fn link(def: &TypeDef) -> String {
    format!("[{}](#{})", def.name, def.name.to_lowercase())
}

pub fn capitalized(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters
        .next()
        .map(|first| format!("{}{}", first.to_ascii_uppercase(), letters.as_str()))
        .unwrap_or_default()
}

pub fn ty(spec: &Spec, of: &Ty) -> String {
    match of {
        Ty::Uint => "integer".to_owned(),
        Ty::Bool => "boolean".to_owned(),
        Ty::Text => "string".to_owned(),
        Ty::Bytes => "bytes".to_owned(),
        Ty::Number => "number".to_owned(),
        Ty::List(item) => format!("list of {}", ty(spec, item)),
        Ty::Map(item) => format!("map of {}", ty(spec, item)),
        Ty::Record(id) => link(&spec[*id]),
        Ty::Optional(inner) => format!("{}, optional", ty(spec, inner)),
    }
}

/// What surrounds the fields of `def`, if it is more than bytes.
pub fn framing(def: &TypeDef) -> String {
    let object = match (def.is_alias || !def.holds_json(), def.ignores_other_keys) {
        (true, _) => "",
        (_, true) => "A JSON object with these keys. A reader ignores any others.",
        (_, false) => "A JSON object with these keys and no others.",
    };
    let Some(text) = &def.json else { return object.to_owned() };
    let spelling = if text.escape == Escape::Ascii { "ASCII" } else { "minimal" };
    let length =
        text.length.map(|int| format!("Its length in bytes (`{}`) comes first. ", int.name()));
    format!("{}A writer spells it as {spelling} JSON. {object}", length.unwrap_or_default())
        .trim_end()
        .to_owned()
}

fn used(spec: &Spec, used: &Use) -> String {
    let def = &spec[used.ty];
    let argument = |(param, arg): (&Param, &Expr)| {
        code(&if param.name == arg.text {
            arg.text.clone()
        } else {
            format!("{} = {}", param.name, arg.text)
        })
    };
    let args: Vec<String> = def.params.iter().zip(&used.args).map(argument).collect();
    if args.is_empty() { link(def) } else { format!("{} given {}", link(def), args.join(", ")) }
}

pub fn shape(spec: &Spec, of: &Shape) -> String {
    match of {
        Shape::Int(int) => code(int.name()),
        Shape::Bytes(length) => format!("a length (`{}`), then that many bytes", length.name()),
        Shape::Text(length) => {
            format!("a length (`{}`), then that many bytes of UTF-8", length.name())
        }
        Shape::List(of) => list(spec, of),
        Shape::Named(of) if spec[of.ty].medium == Medium::Files => {
            format!("the same folder: {}", used(spec, of))
        }
        Shape::Named(of) => used(spec, of),
        Shape::Slice(slice) => format!(
            "an offset (`{}`) and a length (`{}`) of bytes in `{}`, which hold {}",
            slice.offset.name(),
            slice.length.name(),
            slice.pool,
            shape(spec, &slice.contents)
        ),
        Shape::Json(JsonScalar::Uint) => "an integer".to_owned(),
        Shape::Json(JsonScalar::Bool) => "a boolean".to_owned(),
        Shape::Json(scalar) => format!("a {}", scalar.name()),
        Shape::Nullable(inner) => format!("{}, or null", shape(spec, inner)),
        Shape::File(file) => format!("{}: {}", code(&file.name.text), shape(spec, &file.contents)),
        Shape::Folders(each) => {
            format!(
                "for each item of {}, the folder {}: {}",
                code(&each.over.text),
                code(&each.name.text),
                used(spec, &each.item)
            )
        }
    }
}

fn list(spec: &Spec, list: &List) -> String {
    let item = shape(spec, &list.item);
    let gaps = match (list.delta, spec.item_record(list)) {
        (Some(Delta::Field(index)), Some(record)) => {
            format!(", with {} stored as gaps", code(&record.fields[index].name))
        }
        (Some(_), _) => ", stored as gaps".to_owned(),
        (None, _) => String::new(),
    };
    match list.kind {
        ListKind::Counted(count) => {
            format!("a count (`{}`), then that many of {item}{gaps}", count.name())
        }
        ListKind::Array => format!("an array, each item {item}"),
        ListKind::Map => format!("an object with any keys, each value {item}"),
    }
}

fn key(parts: &[Expr]) -> String {
    code(&segspec_runtime::show_parts(
        &parts.iter().map(|part| part.text.clone()).collect::<Vec<_>>(),
    ))
}

pub fn check(check: &Check) -> String {
    match &check.kind {
        CheckKind::Require(condition) => code(&condition.text),
        CheckKind::Computed { target, formula } => {
            format!("{} is {}; a writer sets it", code(&target.text), code(&formula.text))
        }
        CheckKind::Order { keys, strict: true } => {
            format!("{} is greater than in the item before", key(keys))
        }
        CheckKind::Order { keys, .. } => {
            format!("{} is no less than in the item before", key(keys))
        }
        CheckKind::Unique(keys) => format!("{} differs from that of every other item", key(keys)),
        CheckKind::Refers { key, to } => {
            format!("{} is one of {}", code(&key.text), code(&to.text))
        }
        CheckKind::Tiles { pool } => format!(
            "the slice starts where the one before ended, the first at 0, and the last ends with `{pool}`"
        ),
    }
}

/// A check on each item of `field`, or of the type's own value.
pub fn item_check(of: &Check, field: Option<&Field>) -> String {
    let list = field.map(|field| format!(" of {}", code(&field.name))).unwrap_or_default();
    format!("For each item{list}: {}", check(of))
}
