//! The examples that a spec adds to its vectors.

use segspec_runtime::{Data, rule};

use super::Checker;
use super::mapping::Mapping;
use crate::diagnostic::Diagnostic;
use crate::interpret::Value;
use crate::model::{Example, ExampleData, Medium, Spec, TypeId};
use crate::names;
use crate::syntax::yaml::{Node, Word};

impl<'y> Checker<'y> {
    pub(super) fn examples(&mut self, node: &'y Node) -> Vec<Example> {
        let entries = self.entries(node, "examples by name").unwrap_or_default();
        entries.iter().filter_map(|(name, body)| self.example(name, body)).collect()
    }

    fn example(&mut self, name: &Word, node: &'y Node) -> Option<Example> {
        let mapping = self.mapping(
            node,
            "an example",
            &["type", "doc", "params", "bytes", "files", "path", "breaks"],
        )?;
        if !names::is_kebab_case(&name.text) {
            return self
                .fail(&name.span, "an example's name is lower-case words joined by hyphens");
        }
        let type_name =
            self.required(&mapping, "type").and_then(|node| self.word(node, "a type"))?;
        let ty = self.type_named(&type_name, &[])?;
        self.example_types.push((ty, type_name.span));
        let (doc, params, data) = (
            self.doc(&mapping),
            self.example_params(&mapping, ty),
            self.example_data(&mapping, ty)?,
        );
        let breaks = mapping.get("breaks").and_then(|node| self.known_rule(node));
        self.finish(&mapping);
        Some(Example { name: name.text.clone(), doc, ty, params: params?, data, breaks })
    }

    pub(super) fn check_example_types(&mut self, spec: &Spec) {
        for (_, span) in self.example_types.iter().filter(|(ty, _)| !spec[*ty].stands_alone()) {
            self.errors
                .push(Diagnostic::new(span, "this type cannot be read without another around it"));
        }
    }

    fn example_params(&mut self, mapping: &Mapping<'y>, ty: TypeId) -> Option<Vec<Value>> {
        let declared = self.def(ty).params.clone();
        let names: Vec<&str> = declared.iter().map(|param| param.name.as_str()).collect();
        let given = match mapping.get("params") {
            Some(node) => Some(self.mapping(node, "this type's `params`", &names)?),
            None => None,
        };
        let params = declared.iter().map(|param| {
            let Some(node) = given.as_ref().and_then(|given| given.get(&param.name)) else {
                return if param.ty.is_optional() {
                    Some(Value::Absent)
                } else {
                    self.lacks(mapping, &format!("`{}` under `params`", param.name))
                };
            };
            self.literal(node, param.ty.present())
        });
        params.collect()
    }

    fn example_data(&mut self, mapping: &Mapping<'y>, ty: TypeId) -> Option<ExampleData> {
        if let Some(node) = mapping.get("path") {
            let path = self.word(node, "a path")?;
            return self.fixed_name(&path).map(ExampleData::Path);
        }
        if self.def(ty).medium != Medium::Files {
            let node = self.required(mapping, "bytes")?;
            return self.hex(node).map(Data::Bytes).map(ExampleData::Inline);
        }
        let files =
            self.required(mapping, "files").and_then(|node| self.entries(node, "files by name"))?;
        let files = files.iter().map(|(name, node)| self.fixed_name(name).zip(self.hex(node)));
        files.collect::<Option<_>>().map(Data::Files).map(ExampleData::Inline)
    }

    pub(super) fn hex(&mut self, node: &Node) -> Option<Vec<u8>> {
        let word = self.word(node, "bytes in hex")?;
        self.hex_word(&word)
    }

    pub(super) fn hex_word(&mut self, word: &Word) -> Option<Vec<u8>> {
        let digits: String = word.text.split_whitespace().collect();
        hex::decode(digits)
            .ok()
            .or_else(|| self.fail(&word.span, "expected bytes in hex, two digits each"))
    }

    fn known_rule(&mut self, node: &Node) -> Option<String> {
        let id = self.word(node, "a rule's id")?;
        let known: Vec<String> =
            self.rule_ids().chain(rule::BUILT_IN.iter().map(|rule| rule.id.to_string())).collect();
        if known.contains(&id.text) {
            return Some(id.text);
        }
        let error = Diagnostic::new(&id.span, format!("there is no rule `{}`", id.text));
        self.report(error.suggest(&id.text, known.iter().map(String::as_str)))
    }
}
