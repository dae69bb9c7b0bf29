//! Lists of packed numbers.

use segspec_runtime::packing::{Layout, Method};

use super::Checker;
use super::mapping::Mapping;
use super::rule_kinds::Clause;
use super::scope::Scope;
use super::shapes::Shaped;
use crate::model::{Expr, Int, List, ListKind, Packing, Shape, Ty};
use crate::syntax::yaml::{Kind, Node};

impl<'y> Checker<'y> {
    pub(super) fn packed(
        &mut self,
        mapping: &Mapping<'y>,
        node: &'y Node,
        clauses: &[Clause<'y>],
        scope: &Scope,
    ) -> Option<Shaped> {
        self.refuse_item_rules(clauses);
        let method = self.choice(node, &Method::ALL.map(|it| (it.name(), it)))?;
        let count = self.required(mapping, "count").and_then(|node| self.amount(node, scope))?;
        let settings = method.settings().iter().map(|&(key, default)| match default {
            Some(default) if mapping.get(key).is_none() => {
                let spelled =
                    Node { kind: Kind::Text(default.to_string()), span: node.span.clone() };
                self.typed_node(&spelled, &Ty::UINT, scope)
            }
            _ => self.required(mapping, key).and_then(|it| self.typed_node(it, &Ty::UINT, scope)),
        });
        let settings: Vec<Expr> = settings.collect::<Option<_>>()?;
        let constants: Vec<_> = settings.iter().map(Expr::constant).collect();
        if !constants.contains(&None)
            && Layout::new(method, &constants, count.constant().unwrap_or_default()).is_none()
        {
            return self.fail(
                &node.span,
                "the numbers must have 1 to 64 bits, fit their lanes, and fill whole words",
            );
        }
        let list = List {
            kind: ListKind::Counted(count),
            item: Shape::Int(Int::Uvarint),
            delta: None,
            checks: Vec::new(),
            packing: Some(Packing { method, settings }),
        };
        Some(Shaped::bytes(Shape::List(list.into()), Ty::List(Ty::UINT.into())))
    }
}
