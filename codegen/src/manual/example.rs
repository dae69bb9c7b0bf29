//! An example, byte by byte.

use segspec_language::interpret::{Reader, Role, Span, Typed, Value};
use segspec_language::model::{Spec, TypeId};
use segspec_runtime::Data;

use super::table;
use crate::markdown::code;

/// The most spans that one example shows.
const MOST_ROWS: usize = 64;
/// The most bytes that one row shows.
const MOST_BYTES: usize = 16;

/// Valid input for a type, and a value for each of its parameters.
pub struct WorkedExample<'e> {
    pub params: &'e [Value],
    pub data: &'e Data,
}

impl WorkedExample<'_> {
    pub(super) fn blocks(&self, spec: &Spec, ty: TypeId) -> Vec<String> {
        let (def, reading) =
            (&spec[ty], Reader::new(spec).tracing().read(ty, self.params, self.data));
        let spelled = |ty, value| {
            let text = serde_json::to_string(&Typed { spec, ty, value }).unwrap_or_default();
            text.replace(crate::markdown::is_disruptive, " ")
        };
        let params =
            def.params.iter().zip(self.params).filter(|(_, value)| **value != Value::Absent);
        let params: Vec<String> = params
            .map(|(param, value)| code(&format!("{} = {}", param.name, spelled(&param.ty, value))))
            .collect();
        let given =
            if params.is_empty() { String::new() } else { format!(", with {}", params.join(", ")) };
        let value = format!("```json\n{}\n```", spelled(&def.ty, &reading.value));
        let bytes = match self.data {
            Data::Bytes(text) if def.takes_rest && def.json.is_some() => {
                format!("```text\n{}\n```", String::from_utf8_lossy(text))
            }
            _ if reading.spans.len() > MOST_ROWS => {
                return vec![format!("An example{given}:"), value];
            }
            _ => table(
                &["At", "Bytes", "Meaning"],
                reading.spans.iter().filter(|it| !it.range.is_empty()).map(|span| self.row(span)),
            ),
        };
        vec![format!("An example{given}. The value"), value, "is stored as".to_owned(), bytes]
    }

    fn row(&self, span: &Span) -> Vec<String> {
        let (file, bytes) = match self.data {
            Data::Bytes(bytes) => (String::new(), &bytes[span.range.clone()]),
            Data::Files(files) => {
                (format!("{} ", code(&span.file)), &files[&span.file][span.range.clone()])
            }
        };
        let shown: Vec<String> =
            bytes.iter().take(MOST_BYTES).map(|byte| format!("{byte:02x}")).collect();
        let more = if bytes.len() > MOST_BYTES {
            format!(" ... ({} bytes)", bytes.len())
        } else {
            String::new()
        };
        let what = if span.path.0.is_empty() {
            "the value".to_owned()
        } else {
            code(&span.path.to_string())
        };
        let meaning = match span.role {
            Role::Value => what,
            role => format!("the {} of {what}", format!("{role:?}").to_lowercase()),
        };
        vec![format!("{file}{}", span.range.start), format!("`{}`{more}", shown.join(" ")), meaning]
    }
}
