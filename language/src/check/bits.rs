//! Fields that are packed into one integer.

use super::Checker;
use super::fields::Body;
use super::mapping::Mapping;
use super::scope::Scope;
use super::shapes::Shaped;
use super::types::Head;
use crate::diagnostic::Diagnostic;
use crate::model::{Bits, Field, Int, Medium, Shape, Ty, Var, Width};
use crate::syntax::yaml::{Kind, Node};

impl<'y> Checker<'y> {
    pub(super) fn bits_body(
        &mut self,
        mapping: &Mapping<'y>,
        scope: Scope,
        head: &mut Head,
    ) -> Option<Body> {
        let word = self.required(mapping, "in").and_then(|node| self.prefix(node))?;
        head.word = Some(word);
        self.record_body(
            mapping,
            ("bits", Medium::Bytes),
            scope,
            &|checker, name, node, scope, body| {
                let (index, mut clauses) = (body.fields.len(), Vec::new());
                let mut field = || {
                    let Kind::Map(_) = node.kind else {
                        return Some(
                            checker.bit_field(node, None, word, body)?.into_field(&name.text),
                        );
                    };
                    let mapping =
                        checker.mapping(node, "a bit field", &["bits", "type", "doc", "rules"])?;
                    clauses =
                        mapping.get("rules").map(|it| checker.clauses(it)).unwrap_or_default();
                    let bits = checker.required(&mapping, "bits")?;
                    let shaped = checker.bit_field(bits, mapping.get("type"), word, body)?;
                    Some(Field { doc: checker.doc(&mapping), ..shaped.into_field(&name.text) })
                };
                let field = field();
                scope.bind(&name.text, Var::Field(index), field.as_ref().map(|it| it.ty.clone()));
                checker.whole_rules(&clauses, scope, &mut body.rules);
                checker.refuse_item_rules(&clauses);
                field
            },
        )
    }

    /// A flag as `3`, an integer as `4-6`, or with a type, an enum.
    fn bit_field(
        &mut self,
        node: &Node,
        ty: Option<&'y Node>,
        word: Int,
        earlier: &Body,
    ) -> Option<Shaped> {
        let (text, top) =
            (self.word(node, "a bit, or a range of them")?.text, word.width().bits - 1);
        let (first, last) = text.split_once('-').unwrap_or((&text, &text));
        let [Some(first), Some(last)] =
            [first, last].map(|it| it.trim().parse().ok().filter(|&it: &u32| it <= top))
        else {
            let error = Diagnostic::new(
                &node.span,
                format!("expected a bit from 0 to {top}, or a range such as `0-3`"),
            );
            return self.report(error.help("bit 0 is the least significant"));
        };
        let bits = Bits { low: first.min(last), high: first.max(last) };
        let overlaps =
            |it: &&Field| matches!(it.shape, Shape::Bits(other) if other.mask() & bits.mask() != 0);
        if let Some(other) = earlier.fields.iter().flatten().find(overlaps) {
            return self.fail(&node.span, format!("`{}` has some of these bits", other.name));
        }
        let width = Width { bits: bits.high - bits.low + 1, is_signed: false };
        let ty = match ty {
            Some(node) => self.packed_enum(node, width)?,
            None if text.contains('-') => Ty::Int(width),
            None => Ty::Bool,
        };
        Some(Shaped::bytes(Shape::Bits(bits), ty))
    }

    fn packed_enum(&mut self, node: &'y Node, width: Width) -> Option<Ty> {
        let shaped = self.shape(node, &Scope::default())?;
        let Some(declared) = shaped.shape.used().and_then(|used| self.def(used.ty).as_enum())
        else {
            return self.fail(&node.span, "a bit field's `type` is an enum");
        };
        match declared.variants.iter().find(|it| !width.holds(it.number)) {
            Some(it) => {
                self.fail(&node.span, format!("`{}` does not fit in {} bits", it.name, width.bits))
            }
            None => Some(shaped.ty),
        }
    }
}
