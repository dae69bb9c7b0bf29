//! One test case, as it is published.

use std::collections::BTreeMap;

use segspec_language::interpret::{Reading, Value};
use segspec_runtime::json::ascii;
use segspec_runtime::serde_with::{As, Same, hex::Hex};
use segspec_runtime::{Data, Files, Level};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json};

use crate::{Case, Subject};

/// What a reader must do with a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expect {
    /// Read it, and give its value.
    Accept,
    /// Refuse it.
    Reject,
}

/// Bytes or files, as JSON has them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Payload {
    /// For a subject that is made of bytes.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "As::<Option<Hex>>")]
    pub bytes: Option<Vec<u8>>,
    /// For a subject that is made of files.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        with = "As::<Option<BTreeMap<Same, Hex>>>"
    )]
    pub files: Option<Files>,
}

impl From<Data> for Payload {
    fn from(data: Data) -> Self {
        match data {
            Data::Bytes(bytes) => Self { bytes: Some(bytes), files: None },
            Data::Files(files) => Self { bytes: None, files: Some(files) },
        }
    }
}

impl Payload {
    /// The bytes or the files, if it has exactly one of the two.
    pub fn into_data(self) -> Option<Data> {
        match (self.bytes, self.files) {
            (Some(bytes), None) => Some(Data::Bytes(bytes)),
            (None, Some(files)) => Some(Data::Files(files)),
            _ => None,
        }
    }
}

/// Some bytes, and what every implementation must make of them.
#[derive(Clone, Debug, Serialize)]
pub struct Vector {
    /// Unique in its set.
    pub name: String,
    /// The type that the bytes are read as, in kebab case.
    pub subject: String,
    /// The verdict.
    pub expect: Expect,
    /// The rule that a rejected vector breaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// `canonical` if some readers tolerate that, and otherwise `required`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<String>,
    /// What it is about.
    pub comment: String,
    /// Whether a writer would spell the value in other bytes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub decode_only: bool,
    /// What the subject is told from outside.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub params: Map<String, Json>,
    /// The bytes or files.
    #[serde(flatten, serialize_with = "serialize_data")]
    pub data: Data,
    /// The value of an accepted vector.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Box<RawValue>>,
}

fn serialize_data<S: serde::Serializer>(data: &Data, serializer: S) -> Result<S::Ok, S::Error> {
    Payload::from(data.clone()).serialize(serializer)
}

impl Vector {
    /// A vector for `data`, with the verdict of the interpreter.
    pub fn judged(
        subject: Subject<'_>,
        name: String,
        comment: String,
        params: &[Value],
        data: Data,
    ) -> Self {
        let Reading { value, report, .. } = subject.read(params, &data);
        let rule = report.findings.first().map(|finding| &finding.rule);
        let level =
            rule.map(|it| if it.level == Level::Canonical { it.level } else { Level::Required });
        let case = rule.is_none().then(|| Case { params: params.to_vec(), value });
        Self {
            name,
            subject: subject.name(),
            expect: if rule.is_some() { Expect::Reject } else { Expect::Accept },
            rule: rule.map(|rule| rule.id.to_string()),
            level: level.map(|level| level.name().to_owned()),
            comment,
            decode_only: case
                .as_ref()
                .is_some_and(|case| subject.write(case).as_ref() != Some(&data)),
            params: subject.params_json(params),
            value: case.map(|case| subject.value_json(&case.value)),
            data,
        }
    }
}

/// A file of vectors.
#[derive(Debug, Default)]
pub struct VectorFile(pub Vec<Vector>);

impl VectorFile {
    /// The file's text: a few lines for each vector, so that a change to one shows as that.
    pub fn to_json(&self) -> String {
        let vectors = self.0.iter().map(|vector| {
            let mut line = serde_json::to_string(vector).expect("a vector is always JSON");
            // A quote inside a string is escaped, so the first match of each is the key.
            let mut done = 0;
            for keys in [&["subject"][..], &["comment"], &["bytes", "files"], &["value"]] {
                let found =
                    keys.iter().filter_map(|key| line[done..].find(&format!(",\"{key}\":"))).min();
                if let Some(found) = found {
                    done += found + 1;
                    line.insert_str(done, "\n   ");
                }
            }
            // No editor or pipe can change ASCII.
            format!("  {}", ascii(&line))
        });
        format!("{{\"vectors\": [\n{}\n]}}\n", vectors.collect::<Vec<_>>().join(",\n"))
    }

    /// The inverse of [`VectorFile::to_json`].
    pub fn from_json(text: &str) -> Result<Self, serde_json::Error> {
        #[derive(Deserialize)]
        struct File {
            vectors: Vec<Entry>,
        }
        #[derive(Deserialize)]
        struct Entry {
            name: String,
            subject: String,
            expect: Expect,
            rule: Option<String>,
            level: Option<String>,
            #[serde(default)]
            comment: String,
            #[serde(default)]
            decode_only: bool,
            #[serde(default)]
            params: Map<String, Json>,
            #[serde(flatten)]
            payload: Payload,
            value: Option<Box<RawValue>>,
        }
        let File { vectors } = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        let vectors = vectors.into_iter().map(|entry| {
            let Entry {
                name,
                subject,
                expect,
                rule,
                level,
                comment,
                decode_only,
                params,
                payload,
                value,
            } = entry;
            let Some(data) =
                payload.into_data().filter(|_| value.is_some() == (expect == Expect::Accept))
            else {
                let message = format!(
                    "{name} needs `bytes` or `files`, and a `value` just if it is accepted"
                );
                return Err(serde::de::Error::custom(message));
            };
            Ok(Vector {
                name,
                subject,
                expect,
                rule,
                level,
                comment,
                decode_only,
                params,
                data,
                value,
            })
        });
        vectors.collect::<Result<_, _>>().map(Self)
    }
}
