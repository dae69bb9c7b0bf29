//! An example, byte by byte.

use segspec_language::interpret::{Audience, Reader, Role, Span, Typed, Value};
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
        let (def, mut rows) = (&spec[ty], Rows(Vec::new()));
        let reading = Reader::new(spec).telling(&mut rows).read(ty, self.params, self.data);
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
            Data::Bytes(text) if def.traits.takes_rest && def.json.is_some() => {
                format!("```text\n{}\n```", String::from_utf8_lossy(text))
            }
            _ if rows.0.len() > MOST_ROWS => {
                return vec![format!("An example{given}:"), value];
            }
            _ => table(&["At", "Bytes", "Meaning"], rows.0),
        };
        vec![format!("An example{given}. The value"), value, "is stored as".to_owned(), bytes]
    }
}

/// The rows of the table of bytes.
struct Rows(Vec<Vec<String>>);

impl Audience for Rows {
    fn splits_json(&self) -> bool {
        false
    }

    fn hear(&mut self, span: &Span<'_>) {
        let (bytes, path) = (span.bytes, span.path());
        if bytes.is_empty() || span.stream.is_some() {
            return;
        }
        let file =
            if span.file.is_empty() { String::new() } else { format!("{} ", code(span.file)) };
        let shown: Vec<String> =
            bytes.iter().take(MOST_BYTES).map(|byte| format!("{byte:02x}")).collect();
        let more = if bytes.len() > MOST_BYTES {
            format!(" ... ({} bytes)", bytes.len())
        } else {
            String::new()
        };
        let what = if path.0.is_empty() { "the value".to_owned() } else { code(&path.to_string()) };
        let meaning = match span.role {
            Role::Value => what,
            Role::Compressed => format!("{what}, compressed"),
            Role::Unused => "unused".to_owned(),
            role => format!("the {} of {what}", role.name()),
        };
        self.0.push(vec![
            format!("{file}{}", span.offset),
            format!("`{}`{more}", shown.join(" ")),
            meaning,
        ]);
    }
}
