//! What a type must be told from outside.

use std::collections::BTreeMap;

use super::Checker;
use super::fields::MOST_MEMBERS;
use super::scope::Scope;
use crate::model::{Param, Ty, Var};
use crate::syntax::yaml::{Kind, Node, Word};

impl<'y> Checker<'y> {
    pub(super) fn params(&mut self, node: &'y Node, scope: &mut Scope) -> Option<Vec<Param>> {
        let declared: Vec<(Word, Option<&Node>)> = match &node.kind {
            Kind::List(names) => {
                names.iter().filter_map(|name| Some((self.word(name, "a name")?, None))).collect()
            }
            _ => {
                let entries = self.entries(node, "parameters")?;
                entries.iter().map(|(name, node)| (name.clone(), Some(node))).collect()
            }
        };
        if declared.len() > MOST_MEMBERS {
            return self.fail(&node.span, format!("a type has at most {MOST_MEMBERS} parameters"));
        }
        let mut taken = BTreeMap::new();
        let params = declared.iter().enumerate().map(|(index, (name, node))| {
            self.claim_name(name, false, &mut taken);
            let typed = node.map_or(Some((Ty::UINT, String::new())), |node| self.param_type(node));
            scope.bind(&name.text, Var::Param(index), typed.as_ref().map(|(ty, _)| ty.clone()));
            typed.map(|(ty, doc)| Param { name: name.text.clone(), doc, ty, affects_layout: false })
        });
        params.collect::<Vec<_>>().into_iter().collect()
    }

    fn param_type(&mut self, node: &'y Node) -> Option<(Ty, String)> {
        let (node, doc) = if let Kind::Map(_) = node.kind {
            let mapping = self.mapping(node, "a parameter", &["type", "doc"])?;
            (self.required(&mapping, "type")?, self.doc(&mapping))
        } else {
            (node, String::new())
        };
        let word = self.word(node, "a type")?;
        let name = word.part(self.source, 0..word.text.trim_end_matches('?').len());
        let ty = match name.text.as_str() {
            "uint" => Ty::UINT,
            "bool" => Ty::Bool,
            "string" => Ty::Text,
            "bytes" => Ty::Bytes,
            _ => {
                let id = self.type_named(&name, &["uint", "bool", "string", "bytes"])?;
                if !self.is_json_object(&self.def(id).ty) && !matches!(self.def(id).ty, Ty::Enum(_))
                {
                    return self.fail(
                        &name.span,
                        "a parameter is a `uint`, `bool`, `string`, `bytes`, enum, or a JSON object or map",
                    );
                }
                self.def(id).ty.clone()
            }
        };
        Some((if name.text == word.text { ty } else { Ty::Optional(ty.into()) }, doc))
    }
}
