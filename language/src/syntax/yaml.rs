//! YAML as a tree of strings, lists and mappings with their spans.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Location, Spanned};

use crate::diagnostic::{Diagnostic, Span};

/// The largest spec, in bytes.
pub const LARGEST_SOURCE: usize = 1 << 20;

#[derive(Debug)]
pub struct Node {
    pub span: Span,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    Null,
    /// Any scalar. The place where it stands decides what it means.
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Word, Node)>),
}

/// A scalar and its span.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

/// The document in this `part` of `whole`. Spans count from the start of `whole`.
pub fn parse(whole: &str, part: Span) -> Result<Node, Diagnostic> {
    let (start, source) = (part.start, &whole[part]);
    if whole.len() > LARGEST_SOURCE {
        return Err(Diagnostic {
            message: "a spec is at most 1 MiB, with all that it imports".into(),
            span: None,
            help: None,
        });
    }
    let options = serde_saphyr::options! {
        // `on`, `y` and `no` are good names for fields.
        strict_booleans: true,
        with_snippet: false,
        non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
        budget: serde_saphyr::budget! {
            max_depth: 32,
            max_nodes: 200_000,
            max_total_scalar_bytes: 4 * LARGEST_SOURCE,
        },
    };
    let root = serde_saphyr::from_str_with_options(source, options);
    root.map(|root: Node| root.with_spellings(source).moved(start)).map_err(|error| {
        let message = error.to_string();
        let message = message.split(" at line ").next().unwrap_or_default().to_owned();
        let span = error.location().map_or(0..0, |location| span_of(&location));
        Diagnostic::new(&(start + span.start..start + span.end), format!("invalid YAML: {message}"))
    })
}

fn span_of(location: &Location) -> Span {
    let span = location.span();
    let start = span.byte_offset().unwrap_or_default() as usize;
    start..start + span.byte_len().unwrap_or_default() as usize
}

impl Node {
    /// Undoes YAML's reading of plain scalars as numbers: `0100` and `1e10` may be hex.
    fn with_spellings(self, source: &str) -> Self {
        let spelling = source.get(self.span.clone()).unwrap_or_default();
        let kind = match self.kind {
            Kind::Text(_)
                if spelling.starts_with(|c: char| c.is_ascii_digit())
                    && spelling.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'.') =>
            {
                Kind::Text(spelling.to_owned())
            }
            Kind::List(items) => {
                Kind::List(items.into_iter().map(|it| it.with_spellings(source)).collect())
            }
            Kind::Map(entries) => Kind::Map(
                entries.into_iter().map(|(key, it)| (key, it.with_spellings(source))).collect(),
            ),
            other => other,
        };
        Self { kind, ..self }
    }

    fn moved(mut self, by: usize) -> Self {
        let moved = |span: Span| span.start + by..span.end + by;
        self.kind = match self.kind {
            Kind::List(items) => Kind::List(items.into_iter().map(|it| it.moved(by)).collect()),
            Kind::Map(entries) => {
                let entry =
                    |(key, it): (Word, Self)| (Word { span: moved(key.span), ..key }, it.moved(by));
                Kind::Map(entries.into_iter().map(entry).collect())
            }
            other => other,
        };
        Self { span: moved(self.span), ..self }
    }

    /// The value under `key`, if this is a mapping that has it.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let Kind::Map(entries) = &self.kind else { return None };
        entries.iter().find(|(word, _)| word.text == key).map(|(_, node)| node)
    }

    /// The items of a list, or anything else as the only item.
    pub fn one_or_many(&self) -> &[Node] {
        if let Kind::List(items) = &self.kind { items } else { std::slice::from_ref(self) }
    }

    pub fn outline(&self) -> serde_json::Value {
        match &self.kind {
            Kind::Null => serde_json::Value::Null,
            Kind::Text(text) => text.as_str().into(),
            Kind::List(items) => items.iter().map(Self::outline).collect(),
            Kind::Map(entries) => {
                entries.iter().map(|(key, value)| (key.text.clone(), value.outline())).collect()
            }
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Spanned { value, defined, .. } = Spanned::<Kind>::deserialize(deserializer)?;
        Ok(Self { span: span_of(&defined), kind: value })
    }
}

impl<'de> Deserialize<'de> for Kind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(KindVisitor)
    }
}

struct KindVisitor;

macro_rules! visit_as_text {
    ($($method:ident: $scalar:ty),+) => {$(
        fn $method<E>(self, value: $scalar) -> Result<Kind, E> {
            Ok(Kind::Text(value.to_string()))
        }
    )+};
}

impl<'de> Visitor<'de> for KindVisitor {
    type Value = Kind;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a list or a mapping")
    }

    visit_as_text!(visit_str: &str, visit_bool: bool, visit_u64: u64, visit_i64: i64, visit_f64: f64);

    fn visit_unit<E>(self) -> Result<Kind, E> {
        Ok(Kind::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Kind, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Kind::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Kind, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = map.next_entry::<Spanned<String>, Node>()? {
            entries.push((Word { span: span_of(&key.defined), text: key.value }, value));
        }
        Ok(Kind::Map(entries))
    }
}
