//! The schema that documents are added under.

use std::collections::BTreeMap;

use segspec_runtime::json::{Escape, Raw, Text};
use segspec_runtime::{Codec, Fault, Show, rule};

use super::analysis::Analyzer;
use crate::{Error, raw};

/// The fields of an index. Each indexed one has an analyzer that this crate knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schema(raw::Schema);

impl Schema {
    /// A schema of these `fields`, unless they break a rule or name an unknown analyzer.
    pub fn new(fields: BTreeMap<String, raw::FieldOptions>) -> Result<Self, Error> {
        if let Some((name, _)) = fields.iter().find(|(_, it)| it.indexed && analyzer(it).is_none())
        {
            let problem = format!(
                "the field {} is indexed, so its analyzer_name is \"standard\" or \"keyword\"",
                name.show()
            );
            return Err(Error::Schema(problem));
        }
        // Writing it checks its rules, and works out its fingerprint.
        let written = raw::Schema::encode(
            &raw::Schema { format_version: 1, fields, ..Default::default() },
            &(),
        );
        let schema = written.and_then(|bytes| raw::Schema::decode(&bytes, &()));
        schema.map(Self).map_err(|error| Error::Schema(error.to_string()))
    }

    /// Reads a schema in the form of an index's `schema.json`, whose fingerprint is not needed,
    /// or in the short form.
    ///
    /// The short form gives each field as `keyword` or `text`, which are indexed and stored, or
    /// as `stored`, or with all its options.
    ///
    /// ```
    /// let schema = segspec_minilucene::Schema::from_json(br#"{"id": "keyword", "body": "text"}"#)?;
    /// assert!(schema.fields()["body"].store_positions);
    /// # Ok::<(), segspec_minilucene::Error>(())
    /// ```
    pub fn from_json(json: &[u8]) -> Result<Self, Error> {
        let text =
            Text { escape: Escape::Ascii, well_formed: &raw::rules::SCHEMA_JSON, canonical: None };
        let fields = text.read_any_spelling(json, |whole| {
            let long_form = whole
                .object()?
                .take("fields", Ok)
                .ok()
                .map(|(_, it)| it)
                .filter(|&it| holds_fields(it));
            long_form.unwrap_or(whole).without_repeats()?.map(|_, field| field_options(field))
        });
        Self::new(fields.map_err(|fault| {
            let finding = fault.locate(json);
            let line =
                1 + json[..finding.offset as usize].iter().filter(|&&byte| byte == b'\n').count();
            let field = if finding.path.0.is_empty() {
                String::new()
            } else {
                format!(", {}", finding.path)
            };
            Error::Schema(format!("line {line}{field}: {}", finding.message))
        })?)
    }

    /// The fields, by name.
    pub fn fields(&self) -> &BTreeMap<String, raw::FieldOptions> {
        &self.0.fields
    }

    pub(super) fn as_raw(&self) -> &raw::Schema {
        &self.0
    }
}

pub(super) fn analyzer(options: &raw::FieldOptions) -> Option<Analyzer> {
    options.analyzer_name.as_deref().and_then(Analyzer::named).filter(|_| options.indexed)
}

/// Whether `value` is a set of fields, rather than one field that happens to be called `fields`.
fn holds_fields(value: Raw<'_>) -> bool {
    value.is_object() && !value.object().is_ok_and(|mut it| it.take("indexed", Raw::bool).is_ok())
}

fn field_options(field: Raw<'_>) -> Result<raw::FieldOptions, Fault> {
    if field.is_object() {
        return raw::FieldOptions::from_json(field.without_repeats()?);
    }
    let (indexed, is_text, analyzer) = match field.string().as_deref() {
        Ok("keyword") => (true, false, Some("keyword")),
        Ok("text") => (true, true, Some("standard")),
        Ok("stored") => (false, false, None),
        _ => {
            return Err(rule::JSON.broken(
                field.at(),
                r#"expected "keyword", "text", "stored" or an object of options"#,
            ));
        }
    };
    Ok(raw::FieldOptions {
        indexed,
        tokenized: is_text,
        stored: true,
        store_positions: is_text,
        boost: "1.0".parse().unwrap_or_default(),
        analyzer_name: analyzer.map(String::from),
    })
}
