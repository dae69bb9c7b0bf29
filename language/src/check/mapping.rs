//! Reads YAML nodes of an expected kind, and mappings with known keys.

use std::cell::Cell;

use super::Checker;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::yaml::{Kind, Node, Word};

/// A mapping that remembers which of its keys have been asked for.
pub(super) struct Mapping<'y> {
    pub span: Span,
    what: &'static str,
    entries: Vec<(&'y Word, &'y Node, Cell<bool>)>,
    /// A misspelt key has been reported, so a missing one is no news.
    has_unknown_key: bool,
}

impl<'y> Mapping<'y> {
    pub fn entry(&self, key: &str) -> Option<(&'y Word, &'y Node)> {
        let (word, node, asked) = self.entries.iter().find(|(word, ..)| word.text == key)?;
        asked.set(true);
        Some((word, node))
    }

    pub fn get(&self, key: &str) -> Option<&'y Node> {
        self.entry(key).map(|(_, node)| node)
    }

    /// The first of `keys` that the mapping has. It does not count as asked for.
    pub fn first_of<'k>(&self, keys: &[&'k str]) -> Option<&'k str> {
        keys.iter().copied().find(|key| self.entries.iter().any(|(word, ..)| word.text == *key))
    }
}

impl<'y> Checker<'y> {
    pub(super) fn word(&mut self, node: &Node, what: &str) -> Option<Word> {
        match &node.kind {
            Kind::Text(text) => Some(Word { text: text.clone(), span: node.span.clone() }),
            _ => self.wrong_kind(node, what),
        }
    }

    /// The one of `choices` that `node` names.
    pub(super) fn choice<T: Copy>(&mut self, node: &Node, choices: &[(&str, T)]) -> Option<T> {
        let names = choices.iter().map(|(name, _)| format!("`{name}`"));
        let expected = names.collect::<Vec<_>>().join(" or ");
        let word = self.word(node, &expected)?;
        let chosen = choices.iter().find(|(name, _)| *name == word.text);
        chosen.map(|&(_, value)| value).or_else(|| {
            let error = Diagnostic::new(&word.span, format!("expected {expected}"));
            self.report(error.suggest(&word.text, choices.iter().map(|(name, _)| *name)))
        })
    }

    pub(super) fn entries(&mut self, node: &'y Node, what: &str) -> Option<&'y [(Word, Node)]> {
        match &node.kind {
            Kind::Map(entries) => Some(entries),
            Kind::Null => Some(&[]),
            _ => self.wrong_kind(node, &format!("a mapping of {what}")),
        }
    }

    pub(super) fn wrong_kind<T>(&mut self, node: &Node, expected: &str) -> Option<T> {
        let found = match node.kind {
            Kind::Null => "nothing",
            Kind::Text(_) => "text",
            Kind::List(_) => "a list",
            Kind::Map(_) => "a mapping",
        };
        self.fail(&node.span, format!("expected {expected}, found {found}"))
    }

    pub(super) fn mapping(
        &mut self,
        node: &'y Node,
        what: &'static str,
        known: &[&str],
    ) -> Option<Mapping<'y>> {
        let Kind::Map(entries) = &node.kind else {
            return self.wrong_kind(node, &format!("{what}, which is a mapping"));
        };
        let span = entries.first().map_or(&node.span, |(key, _)| &key.span).clone();
        let mut mapping = Mapping { span, what, entries: Vec::new(), has_unknown_key: false };
        for (key, value) in entries {
            if known.contains(&key.text.as_str()) {
                mapping.entries.push((key, value, Cell::new(false)));
                continue;
            }
            mapping.has_unknown_key = true;
            let error = Diagnostic::new(&key.span, format!("{what} has no key `{}`", key.text));
            let error = error.suggest(&key.text, known.iter().copied());
            self.errors.push(error.help(match value.kind {
                Kind::Null => "inside `{ }`, YAML ends a value at a comma: put it in quotes".into(),
                _ => format!("its keys are `{}`", known.join("`, `")),
            }));
        }
        Some(mapping)
    }

    pub(super) fn required(&mut self, mapping: &Mapping<'y>, key: &str) -> Option<&'y Node> {
        mapping.get(key).or_else(|| self.lacks(mapping, &format!("`{key}`")))
    }

    pub(super) fn lacks<T>(&mut self, mapping: &Mapping<'y>, needed: &str) -> Option<T> {
        if mapping.has_unknown_key {
            return None;
        }
        self.fail(&mapping.span, format!("{} needs {needed} here", mapping.what))
    }

    /// Reports the keys that nothing has asked for.
    pub(super) fn finish(&mut self, mapping: &Mapping<'y>) {
        for (key, _, asked) in &mapping.entries {
            if !asked.get() && !mapping.has_unknown_key {
                let message = format!("`{}` does not go with the other keys here", key.text);
                let error = Diagnostic::new(&key.span, message);
                let frames = ["if", "at", "size", "compressed"].contains(&key.text.as_str());
                let help = "it frames a field: put the rest in a record of its own, and this on a field of that type";
                self.errors.push(if frames { error.help(help) } else { error });
            }
        }
    }

    pub(super) fn doc(&mut self, mapping: &Mapping<'y>) -> String {
        let doc = mapping.get("doc").and_then(|node| self.word(node, "text"));
        let text = doc.map(|doc| doc.text).unwrap_or_default();
        // One line a paragraph, and nothing in it that a terminal would act on.
        let paragraphs = text.trim().split("\n\n").map(|paragraph| {
            let words = paragraph.split(|c: char| c.is_whitespace() || c.is_control());
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
        });
        paragraphs.collect::<Vec<_>>().join("\n\n")
    }
}
