//! Slices, files and folders.

use std::collections::BTreeSet;

use super::Checker;
use super::mapping::Mapping;
use super::rule_kinds::Clause;
use super::scope::Scope;
use super::shapes::{HEADS, Shaped};
use crate::model::{Expr, Field, File, Folders, Medium, Shape, Slice, Ty, Var};
use crate::syntax::yaml::Node;

impl<'y> Checker<'y> {
    pub(super) fn slice(
        &mut self,
        mapping: &Mapping<'y>,
        pool: &Node,
        scope: &Scope,
    ) -> Option<Shaped> {
        let pool = self.word(pool, "a file's name").and_then(|name| self.fixed_name(&name));
        let offset = self.required(mapping, "offset").and_then(|node| self.prefix(node));
        let length = self.required(mapping, "length").and_then(|node| self.prefix(node));
        let node = self.required(mapping, "type")?;
        let contents = self.shape(node, scope)?;
        let contents = self.in_medium(contents, Medium::Bytes, &node.span)?;
        if !self.pools(&contents.shape).is_empty() {
            return self.fail(&node.span, "a slice cannot hold another slice");
        }
        let slice =
            Slice { pool: pool?, offset: offset?, length: length?, contents: contents.shape };
        Some(Shaped::bytes(Shape::Slice(slice.into()), contents.ty))
    }

    pub(super) fn file(
        &mut self,
        mapping: &Mapping<'y>,
        name: &Node,
        clauses: &[Clause<'y>],
        scope: &Scope,
    ) -> Option<Shaped> {
        let name = self.word(name, "a file's name").and_then(|name| self.template(&name, scope));
        let contents = self.framed_shape(mapping, &HEADS[3..], clauses, scope)?;
        let contents = self.outside_a_record(contents, &mapping.span)?;
        let Shaped { shape, ty, .. } = self.in_medium(contents, Medium::Bytes, &mapping.span)?;
        let name = name?;
        let ty = if name.may_be_absent() { Ty::Optional(ty.into()) } else { ty };
        let file = File {
            name,
            pools: self.pools(&shape),
            has_notes: self.has_notes(&shape),
            contents: shape,
        };
        Some(Shaped { shape: Shape::File(file.into()), ty, medium: Medium::Files })
    }

    pub(super) fn folders(
        &mut self,
        mapping: &Mapping<'y>,
        over_node: &Node,
        clauses: &[Clause<'y>],
        scope: &Scope,
    ) -> Option<Shaped> {
        let over = self.expr(over_node, scope)?;
        let entry = match (&over.ty, over.root()) {
            (Ty::List(entry), Some(Var::Field(_)))
                if !over.may_be_absent() && self.lies_in_json(&over) =>
            {
                entry
            }
            _ => {
                return self
                    .fail(&over_node.span, "`for` takes an array from an earlier JSON file");
            }
        };
        let mut scope = self.item_scope(entry, scope);
        let name =
            self.required(mapping, "folder").and_then(|node| self.word(node, "a folder's name"))?;
        let template = self.template(&name, &scope)?;
        let is_from_entry = |it: &Expr| matches!(it.root(), Some(Var::Item | Var::ItemField(_)));
        if template.may_be_absent()
            || template.constant().is_some()
            || !template.exprs().all(is_from_entry)
        {
            return self.fail(
                &name.span,
                "a folder takes the numbers in its name from its entry, and needs one",
            );
        }
        let node = self.required(mapping, "type")?;
        let item = self.shape(node, &scope)?;
        let Shape::Named(item) = self.in_medium(item, Medium::Files, &node.span)?.shape else {
            return None;
        };
        scope.reads_files = true;
        let checks = self.folder_rules(clauses, &scope);
        let ty = Ty::List(Ty::Record(item.ty).into());
        let shape = Shape::Folders(Folders { over, name: template, item, checks }.into());
        Some(Shaped { shape, ty, medium: Medium::Files })
    }

    /// The name of a file that is there for two of `fields`, or for two fields within them.
    pub(super) fn repeated_file(&self, fields: &[Field]) -> Option<String> {
        let (mut names, mut waiting) = (BTreeSet::new(), Vec::from_iter(fields));
        while let Some(field) = waiting.pop() {
            match &field.shape {
                Shape::File(file) => match file.name.constant() {
                    Some(name) if !names.insert(name) => return Some(name.to_owned()),
                    _ => {}
                },
                Shape::Named(used) if self.def(used.ty).medium == Medium::Files => {
                    waiting.extend(&self.def(used.ty).fields)
                }
                _ => {}
            }
        }
        None
    }

    /// Whether `path` is a field of a JSON object.
    fn lies_in_json(&self, path: &Expr) -> bool {
        matches!(path.children()[..], [Expr { ty: Ty::Record(id), .. }] if self.def(*id).holds_json())
    }

    /// The files that slices in `shape` point into.
    pub(super) fn pools(&self, shape: &Shape) -> Vec<String> {
        let pools = shape.layers().flat_map(|layer| match layer {
            Shape::Slice(slice) => std::slice::from_ref(&slice.pool),
            Shape::Named(used) => &self.def(used.ty).pools,
            _ => &[],
        });
        pools.cloned().collect()
    }
}
