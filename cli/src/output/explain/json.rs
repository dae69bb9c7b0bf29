//! Spans as JSON Lines.

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;
use segspec_language::interpret::{Meaning, Span};
use segspec_runtime::Finding;
use segspec_runtime::serde_with::ser::SerializeAsWrap;
use segspec_runtime::wire;
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::output::findings::JsonFinding;
use crate::output::json::write_line;

#[derive(Serialize)]
struct JsonSpan<'a> {
    file: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    stream: Option<usize>,
    offset: usize,
    length: usize,
    path: String,
    role: String,
    #[serde(flatten)]
    meaning: Json,
}

pub fn write_span(out: &mut impl Write, span: &Span<'_>) -> Result<()> {
    let integer = |it: i128| json!(SerializeAsWrap::<_, wire::Int>::new(&it));
    let text: fn(&[u8]) -> Cow<'_, str> = String::from_utf8_lossy;
    let meaning = match span.meaning {
        Meaning::Bytes => json!({ "value": hex::encode(span.bytes) }),
        Meaning::Text => json!({ "value": text(span.bytes) }),
        Meaning::Json(spelling) => json!({ "json": text(spelling) }),
        Meaning::Bool(flag) => json!({ "value": flag }),
        Meaning::Int(number) => json!({ "value": integer(number) }),
        Meaning::Float(number) if number.is_finite() => json!({ "value": number }),
        Meaning::Float(number) => json!({ "value": number.to_string() }),
        Meaning::Gap(gap, sum) => json!({ "gap": integer(gap), "value": integer(sum) }),
        Meaning::Name(number, name) => json!({ "number": integer(number), "value": name }),
        Meaning::Offset(number, file, offset) => {
            json!({ "leads_to": { "file": file, "offset": integer(offset.into()) }, "value": integer(number.into()) })
        }
    };
    let Span { file, stream, offset, .. } = *span;
    let (length, path, role) = (span.bytes.len(), span.path().to_string(), span.role.name());
    write_line(out, &JsonSpan { file, stream, offset, length, path, role, meaning })
}

pub fn write_finding(out: &mut impl Write, finding: &Finding) -> Result<()> {
    write_line(out, &std::collections::BTreeMap::from([("finding", JsonFinding::from(finding))]))
}
