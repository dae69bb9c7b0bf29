//! Where a value in bytes starts and ends, and whether it is there.

use segspec_runtime::compression::Method;

use super::Checker;
use super::mapping::Mapping;
use super::rule_kinds::Clause;
use super::scope::Scope;
use super::shapes::Shaped;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Amount, Expr, Int, Length, ListKind, Medium, Shape, Ty, Wrapper};
use crate::syntax::yaml::{Kind, Node, Word};

/// The most that a compressed stream holds, unless its spec says otherwise.
const DEFAULT_LIMIT: u64 = 64 << 20;

impl Shaped {
    fn wrapped(self, wrapper: Wrapper) -> Self {
        let ty = if let Wrapper::If(_) = wrapper { Ty::Optional(self.ty.into()) } else { self.ty };
        Self::bytes(Shape::Wrapped(wrapper.into(), self.shape.into()), ty)
    }
}

impl<'y> Checker<'y> {
    /// The shape in `mapping`, inside what its `compressed`, `size`, `at` and `if` say.
    pub(super) fn framed_shape(
        &mut self,
        mapping: &Mapping<'y>,
        heads: &[&str],
        clauses: &[Clause<'y>],
        scope: &Scope,
    ) -> Option<Shaped> {
        let shaped = self.keyed_shape(mapping, heads, clauses, scope)?;
        let mut shaped = self.provided(shaped, &mapping.span)?;
        let is_bare = shaped.ty == Ty::Unit || matches!(shaped.shape, Shape::Slice(_));
        if shaped.medium != Medium::Bytes || is_bare {
            return Some(shaped);
        }
        for key in ["compressed", "size", "at", "if"] {
            let Some(node) = mapping.get(key) else { continue };
            shaped = shaped.wrapped(match key {
                "compressed" => self.compression(mapping, node)?,
                "size" => Wrapper::Sized(self.length(node, scope)?),
                "at" => Wrapper::At(self.amount(node, scope)?),
                _ => Wrapper::If(self.typed_node(node, &Ty::Bool, scope)?),
            });
        }
        Some(shaped)
    }

    /// `shaped`, after a test of each argument that it needs and that might have no value.
    pub(super) fn provided(&mut self, mut shaped: Shaped, span: &Span) -> Option<Shaped> {
        let used = shaped.shape.used().filter(|_| !matches!(shaped.shape, Shape::File(_)));
        let Some(used) = used.cloned() else { return Some(shaped) };
        for (arg, param) in used.args.into_iter().zip(self.def(used.ty).params.clone()).rev() {
            if param.ty.is_optional() || !arg.may_fail() && !arg.may_be_absent() {
                continue;
            }
            if shaped.medium != Medium::Bytes || matches!(shaped.shape, Shape::Slice(_)) {
                return self.may_lack_value(span, &arg, &param);
            }
            shaped = shaped.wrapped(Wrapper::Provided(arg));
        }
        Some(shaped)
    }

    /// `shaped`, unless it can only be a field of a record.
    pub(super) fn outside_a_record(&mut self, shaped: Shaped, span: &Span) -> Option<Shaped> {
        let what = match &shaped.shape {
            Shape::Slice(_) => "a slice",
            Shape::Magic(..) => "a magic value",
            Shape::Align(_) => "padding",
            Shape::Heap { .. } => "a heap",
            Shape::Wrapped(..) if shaped.ty.is_optional() => "`if`",
            _ => return Some(shaped),
        };
        let error = Diagnostic::new(span, format!("{what} belongs in a record"));
        self.report(error.help("list it under `fields:`"))
    }

    fn compression(&mut self, mapping: &Mapping<'y>, node: &Node) -> Option<Wrapper> {
        let method = self.choice(node, &Method::ALL.map(|method| (method.name(), method)))?;
        let Some(node) = mapping.get("limit") else {
            return Some(Wrapper::Compressed(method, DEFAULT_LIMIT));
        };
        let limit = u64::try_from(self.integer(node)?).ok().filter(|&limit| limit <= 1 << 40);
        let limit = limit.or_else(|| self.fail(&node.span, "`limit` is from 0 to 2^40 bytes"))?;
        Some(Wrapper::Compressed(method, limit))
    }

    /// A field that is no part of the value.
    pub(super) fn hidden_shape(
        &mut self,
        mapping: &Mapping<'y>,
        head: &str,
        scope: &Scope,
    ) -> Option<Shaped> {
        let node = mapping.get(head)?;
        let shape = match head {
            "magic" => Shape::Magic(self.marker(node)?, self.otherwise(mapping)?),
            "align" => Shape::Align(self.typed_node(node, &Ty::UINT, scope)?),
            _ => Shape::Heap { is_full: self.choice(node, &[("full", true), ("sparse", false)])? },
        };
        Some(Shaped::bytes(shape, Ty::Unit))
    }

    /// A magic value or a terminator: hex, or `{ text: ... }`.
    fn marker(&mut self, node: &'y Node) -> Option<Vec<u8>> {
        let bytes = if let Kind::Map(_) = node.kind {
            let mapping = self.mapping(node, "a constant", &["text"])?;
            self.required(&mapping, "text").and_then(|it| self.word(it, "text"))?.text.into_bytes()
        } else {
            self.hex(node)?
        };
        if bytes.is_empty() {
            self.fail(&node.span, "expected at least one byte")
        } else {
            Some(bytes)
        }
    }

    /// The coding of a count, length, offset or word.
    pub(super) fn prefix(&mut self, node: &Node) -> Option<Int> {
        let word = self.word(node, "an integer's coding")?;
        let unsigned = || Int::all().filter(|int| !int.width().is_signed);
        unsigned().find(|int| int.name() == word.text).or_else(|| {
            let names: Vec<String> = unsigned().map(Int::name).collect();
            let error = Diagnostic::new(&word.span, "expected an unsigned integer's coding");
            let error = match Int::named(&word.text) {
                Some(_) => error.help("make the signed integer a field, and name that here"),
                None => error.suggest(&word.text, names.iter().map(String::as_str)),
            };
            self.report(error.help(format!("they are `{}`", names.join("`, `"))))
        })
    }

    /// Whether `word` is meant as a coding, be it spelled right or not.
    pub(super) fn is_coding(&self, word: &Word, scope: &Scope) -> bool {
        let is_like = |int: Int| {
            strsim::osa_distance(&int.name(), &word.text) <= 2
                && word.text.starts_with(['u', 'i', 's'])
        };
        let is_name = scope.get(&word.text).is_some() || scope.later_fields.contains(&word.text);
        Int::named(&word.text).is_some()
            || !is_name && crate::names::is_variable(&word.text) && Int::all().any(is_like)
    }

    pub(super) fn amount(&mut self, node: &Node, scope: &Scope) -> Option<Amount> {
        let word = self.word(node, "a coding such as `uvarint`, or an expression")?;
        if self.is_coding(&word, scope) {
            return self.prefix(node).map(Amount::Prefix);
        }
        self.typed_node(node, &Ty::UINT, scope).map(Amount::Formula)
    }

    /// Whether `node` is the word `keyword`. `None` if it could also be a name.
    fn is_keyword(&mut self, node: &Node, keyword: &str, scope: &Scope) -> Option<bool> {
        let is_it = matches!(&node.kind, Kind::Text(text) if text == keyword);
        if is_it && scope.get(keyword).is_some() {
            let error =
                Diagnostic::new(&node.span, format!("`{keyword}` could mean two things here"));
            return self.report(
                error.help(format!("for the field write `({keyword})`; otherwise rename it")),
            );
        }
        Some(is_it)
    }

    pub(super) fn length(&mut self, node: &'y Node, scope: &Scope) -> Option<Length> {
        if let Kind::Map(_) = node.kind {
            let mapping = self.mapping(node, "a length", &["terminator"])?;
            return self
                .required(&mapping, "terminator")
                .and_then(|it| self.marker(it))
                .map(Length::Terminator);
        }
        if self.is_keyword(node, "rest", scope)? {
            return Some(Length::Rest);
        }
        self.amount(node, scope).map(Length::Amount)
    }

    /// How the list of `item` ends.
    pub(super) fn list_end(
        &mut self,
        mapping: &Mapping<'y>,
        item: &'y Node,
        scope: &Scope,
    ) -> Option<ListKind> {
        let Some(key) = mapping.first_of(&["count", "until", "terminator"]) else {
            return self.lacks(mapping, "`count`, `until` or `terminator`");
        };
        let node = mapping.get(key)?;
        match key {
            "count" => self.amount(node, scope).map(ListKind::Counted),
            "terminator" => self.marker(node).map(ListKind::Terminator),
            _ => {
                let item = self.shape(item, scope)?;
                let scope = self.item_scope(&item.ty, scope);
                if self.is_keyword(node, "end", &scope)? {
                    return Some(ListKind::ToEnd);
                }
                self.typed_node(node, &Ty::Bool, &scope).map(ListKind::Until)
            }
        }
    }

    pub(super) fn typed_node(&mut self, node: &Node, expected: &Ty, scope: &Scope) -> Option<Expr> {
        let word = self.word(node, "an expression")?;
        let ast = self.parse(&word)?;
        self.typed(&ast, expected, scope)
    }
}
