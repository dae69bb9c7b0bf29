//! Shapes and checks, in words.

use segspec_language::interpret::Value;
use segspec_language::model::{
    Amount, Bits, Check, CheckKind, Delta, Expr, Field, JsonScalar, Length, List, ListKind, Medium,
    Param, RuleId, Shape, Spec, Ty, TypeDef, Use, Wrapper,
};
use segspec_runtime::Show;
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
        Ty::Int(_) => "integer".to_owned(),
        Ty::Float(_) => "float".to_owned(),
        Ty::Unit => "nothing".to_owned(),
        Ty::Bool => "boolean".to_owned(),
        Ty::Text => "string".to_owned(),
        Ty::Bytes => "bytes".to_owned(),
        Ty::Number => "number".to_owned(),
        Ty::List(item) => format!("list of {}", ty(spec, item)),
        Ty::Map(item) => format!("map of {}", ty(spec, item)),
        Ty::Record(id) | Ty::Enum(id) => link(&spec[*id]),
        Ty::Optional(inner) => format!("{}, optional", ty(spec, inner)),
    }
}

/// What surrounds the fields of `def`, if it is more than bytes.
pub fn framing(spec: &Spec, def: &TypeDef) -> String {
    let depth = def.max_depth.map(|it| {
        format!(" It lies in at most {} values of types that contain themselves.", it - 1)
    });
    let framing = match (def.word, &def.switch) {
        (Some(word), _) => {
            format!("One `{}`, whose bits hold these fields. Any other bit is zero.", word.name())
        }
        (_, Some(switch)) => {
            let by =
                switch.on.prefix().map(|int| format!("a tag (`{}`) that comes first", int.name()));
            let by = by.or_else(|| def.selector().map(|it| code(&it.text))).unwrap_or_default();
            format!("One of these cases, chosen by {by}{}.", otherwise(spec, switch.otherwise))
        }
        _ => json_framing(def),
    };
    format!("{framing}{}", depth.unwrap_or_default()).trim_start().to_owned()
}

/// The values that select a case.
pub fn selectors(values: &[Value]) -> String {
    let shown = values.iter().map(|it| code(it.show().trim_matches(['<', '>'])));
    if values.is_empty() { "any other".to_owned() } else { shown.collect::<Vec<_>>().join(", ") }
}

fn otherwise(spec: &Spec, rule: Option<RuleId>) -> String {
    rule.map(|rule| format!("; anything else breaks `{}`", spec[rule].id)).unwrap_or_default()
}

pub fn hex(bytes: &[u8]) -> String {
    code(&bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" "))
}

/// So many of some `things`. A prefix is called `what`.
fn amount(of: &Amount, what: &str, things: &str) -> String {
    match of {
        Amount::Prefix(int) => format!("a {what} (`{}`), then that many {things}", int.name()),
        Amount::Formula(expr) | Amount::Measured(expr) => {
            format!("{} {things}", expr.constant().map_or(code(&expr.text), |it| it.to_string()))
        }
    }
}

fn length(of: &Length, units: &str) -> String {
    match of {
        Length::Amount(of) => amount(of, "length", units),
        Length::Rest => format!("all remaining {units}"),
        Length::Terminator(bytes) => {
            format!("{units} up to the first {}, and then that", hex(bytes))
        }
    }
}

fn wrapped(wrapper: &Wrapper, inner: &str) -> String {
    match wrapper {
        Wrapper::If(condition) => format!("only if {}: {inner}", code(&condition.text)),
        Wrapper::Provided(_) => inner.to_owned(),
        Wrapper::At(Amount::Prefix(int)) => {
            format!("an offset (`{}`) that leads to {inner}", int.name())
        }
        Wrapper::At(Amount::Formula(offset) | Amount::Measured(offset)) => {
            format!("no bytes here; the offset {} leads to {inner}", code(&offset.text))
        }
        Wrapper::Sized(size) => format!("{}, filled by {inner}", length(size, "bytes")),
        Wrapper::AllBut(spared) => format!("all but the last {spared} bytes, filled by {inner}"),
        Wrapper::Compressed(method, limit) => {
            format!("a {} stream of at most {limit} bytes, filled by {inner}", method.name())
        }
    }
}

fn json_framing(def: &TypeDef) -> String {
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
        Shape::Int(int) => code(&int.name()),
        Shape::Float(bits) => code(&bits.float_name().unwrap_or_default()),
        Shape::Bytes(of) => length(of, "bytes"),
        Shape::Text(of) => length(of, "bytes of UTF-8"),
        Shape::Enum(of) => format!(
            "one `{}`, which is one of these{}",
            of.int.name(),
            otherwise(spec, of.otherwise)
        ),
        Shape::Bits(Bits { low, high }) if low == high => format!("bit {low}"),
        Shape::Bits(Bits { low, high }) => format!("bits {low} to {high}"),
        Shape::Magic(bytes, _) if bytes.is_empty() => "nothing".to_owned(),
        Shape::Magic(bytes, rule) => format!("the bytes {}{}", hex(bytes), otherwise(spec, *rule)),
        Shape::Align(to) => format!(
            "zeros, up to a multiple of {} bytes from the start of this type",
            code(&to.text)
        ),
        Shape::Heap { is_full: true } => {
            "the rest: a heap, to each byte of which an offset leads".to_owned()
        }
        Shape::Heap { .. } => "the rest: a heap, whose unused bytes are ignored".to_owned(),
        Shape::Wrapped(wrapper, inner) => wrapped(wrapper, &shape(spec, inner)),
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
    let item = match (&list.packing, shape(spec, &list.item)) {
        (Some(packing), _) => format!("numbers ({})", packing.describe(|it| code(&it.text))),
        (_, run) if matches!(list.item, Shape::Bytes(_) | Shape::Text(_)) => {
            format!("these ({run})")
        }
        (_, item) => item,
    };
    let gaps = match (list.delta, spec.item_record(list)) {
        (Some(Delta::Field(index)), Some(record)) => {
            format!(", with {} stored as gaps", code(&record.fields[index].name))
        }
        (Some(_), _) => ", stored as gaps".to_owned(),
        (None, _) => String::new(),
    };
    match &list.kind {
        ListKind::Counted(count) => amount(count, "count", &format!("of {item}{gaps}")),
        ListKind::ToEnd => format!("any number of {item}{gaps}, to the end"),
        ListKind::Terminator(bytes) => {
            format!("any number of {item}{gaps}, until {} stands in the place of one", hex(bytes))
        }
        ListKind::Until(last) => format!(
            "one or more of {item}{gaps}, up to and including the first with {}",
            code(&last.text)
        ),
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
