//! What a span says, in a few words.

use segspec_language::interpret::{Level, Meaning, Part, Role, Span};
use segspec_language::model::{Shape, Spec};
use segspec_runtime::{Path, Show};

use crate::output::{plural, printable};

/// The most bytes of a text that are looked at. A message quotes fewer.
const MOST_TEXT: usize = 400;

/// The last step of a path.
pub fn name(level: &Level<'_>) -> String {
    match &level.part {
        Part::Item(index) => format!("[{index}]"),
        _ => printable(&Path(vec![level.step()]).to_string()).into_owned(),
    }
}

/// The texts that say which item `level` is.
pub fn labels(level: &Level<'_>) -> String {
    let labels: Vec<String> = level.labels.iter().map(Show::show).collect();
    printable(&labels.join(" ")).into_owned()
}

/// What the spec says of the field at `level`, and of its type.
pub fn docs<'s>(spec: &'s Spec, level: &Level<'s>) -> Vec<&'s str> {
    let own = if let Part::Field(field) = level.part { field.doc.as_str() } else { "" };
    let of_type = level.def(spec).filter(|def| own.is_empty() || def.synonym().is_none());
    [own, of_type.map_or("", |def| &def.doc)].into_iter().filter(|it| !it.is_empty()).collect()
}

/// What `span` says. It is safe in a terminal.
pub fn meaning(span: &Span<'_>) -> String {
    let start =
        |bytes: &[u8]| String::from_utf8_lossy(&bytes[..bytes.len().min(MOST_TEXT)]).into_owned();
    let size = || plural(span.bytes.len() as u64, "bytes");
    let said = match (span.meaning, span.role, span.levels.last().and_then(|it| it.shape)) {
        (_, Role::Terminator, _) => return "end".to_owned(),
        (Meaning::Bytes, _, Some(Shape::Magic(..)))
            if span.bytes.iter().all(u8::is_ascii_graphic) =>
        {
            format!("magic {}", start(span.bytes).show())
        }
        (Meaning::Bytes, _, Some(Shape::Magic(..))) => "magic".to_owned(),
        (Meaning::Bytes, _, Some(Shape::Align(_))) => "padding".to_owned(),
        (Meaning::Bytes, ..) => size(),
        (Meaning::Text, ..) => start(span.bytes).show(),
        (Meaning::Json(text), ..) => match start(text).char_indices().nth(80) {
            Some((cut, _)) => format!("{}...", &start(text)[..cut]),
            None => start(text),
        },
        (Meaning::Bool(flag), ..) => flag.to_string(),
        (Meaning::Int(number), ..) => number.to_string(),
        (Meaning::Float(number), ..) => number.show(),
        (Meaning::Gap(gap, sum), ..) => format!("{sum} (gap {gap})"),
        (Meaning::Name(number, name), ..) => format!("{name} ({number})"),
        (Meaning::Offset(number, file, place), ..) => {
            format!(
                "{number} \u{2192} {} at {place:#x}",
                file.rsplit('/').next().unwrap_or_default()
            )
        }
    };
    let said = if span.role == Role::Value { said } else { format!("{} {said}", span.role.name()) };
    printable(&said).into_owned()
}
