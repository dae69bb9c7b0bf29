//! How a field is stored.

use super::Checker;
use super::mapping::Mapping;
use super::rule_kinds::{Clause, Rules};
use super::scope::Scope;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{
    Delta, Expr, ExprKind, Field, Int, JsonScalar, List, ListKind, Medium, Param, Shape, Ty,
    TypeId, Use, Var,
};
use crate::syntax::expr::{Ast, AstKind};
use crate::syntax::yaml::{Kind, Node, Word};

/// The keys that say what a shape is, from the outermost to the innermost.
pub(super) const HEADS: [&str; 13] = [
    "for", "file", "slice", "list", "packed", "array", "map", "text", "bytes", "type", "magic",
    "align", "heap",
];

#[rustfmt::skip]
pub(super) const SHAPE_KEYS: [&str; 30] = [
    "type", "text", "bytes", "list", "count", "until", "terminator", "delta", "magic", "otherwise",
    "align", "heap", "if", "at", "size", "compressed", "limit", "slice", "offset", "length",
    "array", "map", "file", "for", "folder", "packed", "width", "word", "narrow", "medium",
];

/// A shape, and what can be told from it.
pub(super) struct Shaped {
    pub shape: Shape,
    pub ty: Ty,
    pub medium: Medium,
}

impl Shaped {
    pub fn into_field(self, name: &str) -> Field {
        let Self { shape, ty, .. } = self;
        Field { name: name.to_owned(), doc: String::new(), shape, ty, may_be_omitted: false }
    }

    pub fn bytes(shape: Shape, ty: Ty) -> Self {
        Self { shape, ty, medium: Medium::Bytes }
    }

    /// No bytes, and no value.
    pub fn nothing() -> Self {
        Self::bytes(Shape::Magic(Vec::new(), None), Ty::Unit)
    }
}

impl<'y> Checker<'y> {
    /// The shape of the field `name`, which joins `scope`, and the rules written beside it.
    pub(super) fn shape_and_rules(
        &mut self,
        mapping: &Mapping<'y>,
        name: &str,
        scope: &mut Scope,
        index: usize,
    ) -> (Option<Shaped>, Rules) {
        let clauses = mapping.get("rules").map(|node| self.clauses(node)).unwrap_or_default();
        let shaped = self.framed_shape(mapping, &HEADS, &clauses, &scope.of_values());
        scope.bind(name, Var::Field(index), shaped.as_ref().map(|shaped| shaped.ty.clone()));
        let mut rules = Rules::default();
        match shaped.as_ref().map(|shaped| &shaped.shape) {
            Some(Shape::Folders(_)) | None => {}
            Some(shape) => {
                self.whole_rules(&clauses, scope, &mut rules);
                if !shape.layers().any(|layer| matches!(layer, Shape::List(_))) {
                    self.refuse_item_rules(&clauses);
                }
            }
        }
        (shaped, rules)
    }

    /// A shape with no rules of its own: a name, or a length and what it measures.
    pub(super) fn shape(&mut self, node: &'y Node, scope: &Scope) -> Option<Shaped> {
        if let Kind::Map(entries) = &node.kind {
            if let Some((key, _)) = entries.iter().find(|(key, _)| {
                ["fields", "object", "list", "array", "map", "bits", "switch", "enum"]
                    .contains(&&*key.text)
            }) {
                let error = Diagnostic::new(&key.span, "a type like this in here needs a name");
                return self.report(error.help("declare it under `types:`, and use its name"));
            }
            let heads = ["text", "bytes", "type"];
            let mapping = self.mapping(node, "a type", &heads)?;
            let shaped = self.keyed_shape(&mapping, &heads, &[], scope)?;
            self.finish(&mapping);
            return Some(shaped);
        }
        let word = self.word(node, "a type")?;
        let Some(inner) = word.text.strip_suffix('?') else {
            return self.named_shape(&word, scope);
        };
        let inner = self.named_shape(&word.part(self.source, 0..inner.len()), scope)?;
        if inner.medium != Medium::Json || inner.ty.is_optional() {
            return self
                .fail(&word.span, "`?` allows null, so it follows a JSON type that has none");
        }
        let (shape, ty) = (Shape::Nullable(inner.shape.into()), Ty::Optional(inner.ty.into()));
        Some(Shaped { shape, ty, medium: Medium::Json })
    }

    pub(super) fn keyed_shape(
        &mut self,
        mapping: &Mapping<'y>,
        heads: &[&str],
        clauses: &[Clause<'y>],
        scope: &Scope,
    ) -> Option<Shaped> {
        let Some(head) = mapping.first_of(heads) else {
            return self.lacks(mapping, "a layout, such as `type`, `list` or `fields`,");
        };
        let node = mapping.get(head)?;
        match head {
            "for" => self.folders(mapping, node, clauses, scope),
            "file" => self.file(mapping, node, clauses, scope),
            "slice" => self.slice(mapping, node, scope),
            "list" => {
                let kind = self.list_end(mapping, node, scope);
                self.list(mapping, node, kind, clauses, scope)
            }
            "packed" => self.packed(mapping, node, clauses, scope),
            "array" => self.list(mapping, node, Some(ListKind::Array), clauses, scope),
            "map" => self.list(mapping, node, Some(ListKind::Map), clauses, scope),
            "text" => Some(Shaped::bytes(Shape::Text(self.length(node, scope)?), Ty::Text)),
            "bytes" => Some(Shaped::bytes(Shape::Bytes(self.length(node, scope)?), Ty::Bytes)),
            "magic" | "align" | "heap" => self.hidden_shape(mapping, head, scope),
            _ => self.shape(node, scope),
        }
    }

    pub(super) fn in_medium(
        &mut self,
        shaped: Shaped,
        medium: Medium,
        span: &Span,
    ) -> Option<Shaped> {
        let describe = |medium| match medium {
            Medium::Bytes => "bytes",
            Medium::Json => "a JSON value",
            Medium::Files => "files",
        };
        if shaped.medium == medium {
            return Some(shaped);
        }
        let message =
            format!("expected {}, but this is {}", describe(medium), describe(shaped.medium));
        let error = Diagnostic::new(span, message);
        self.report(match (medium, shaped.medium) {
            (Medium::Files, Medium::Bytes) => error.help("name its file with `file:`"),
            (_, Medium::Json) => {
                error.help("a type with `json:` puts JSON in bytes; binary integers are `uvarint`")
            }
            (Medium::Json, _) => error
                .help("JSON has `uint`, `bool`, `string`, `number`, `array`, `map` and `object`"),
            _ => error,
        })
    }

    fn named_shape(&mut self, word: &Word, scope: &Scope) -> Option<Shaped> {
        if let Some(int) = Int::named(&word.text) {
            return Some(Shaped::bytes(Shape::Int(int), Ty::Int(int.width())));
        }
        if let Some(bits) = Int::all().find(|int| int.float_name().as_ref() == Some(&word.text)) {
            return Some(Shaped::bytes(Shape::Float(bits), Ty::Float(bits.width().bits)));
        }
        if let Some(scalar) = JsonScalar::ALL.into_iter().find(|it| it.name() == word.text) {
            let ty = match scalar {
                JsonScalar::Uint => Ty::UINT,
                JsonScalar::Bool => Ty::Bool,
                JsonScalar::String => Ty::Text,
                JsonScalar::Number => Ty::Number,
            };
            return Some(Shaped { shape: Shape::Json(scalar), ty, medium: Medium::Json });
        }
        let used = self.type_use(word, scope)?;
        let def = self.def(used.ty);
        Some(Shaped { ty: def.ty.clone(), medium: def.medium, shape: Shape::Named(used) })
    }

    pub(super) fn type_named(&mut self, name: &Word, primitives: &[&str]) -> Option<TypeId> {
        let Some(&id) = self.type_ids.get(name.text.as_str()) else {
            let error = Diagnostic::new(&name.span, format!("there is no type `{}`", name.text));
            let error = match name.text.as_str() {
                kind @ ("text" | "bytes") => {
                    error.help(format!("say what gives its length: `{{ {kind}: uvarint }}`"))
                }
                bare if Int::named(&format!("{}be", bare.replace('f', "u"))).is_some() => {
                    error.help(format!("say which byte comes first: `{bare}be` or `{bare}le`"))
                }
                _ => error.suggest(&name.text, self.type_ids.keys().chain(primitives).copied()),
            };
            return self.report(error);
        };
        self.ensure_checked(id, &name.span).map(|()| id)
    }

    fn type_use(&mut self, word: &Word, scope: &Scope) -> Option<Use> {
        let ast = self.parse(word)?;
        let (name, args) = match &ast.kind {
            AstKind::Name(_) => (&ast.word, &[][..]),
            AstKind::Call(name, args) => (name, &args[..]),
            _ => return self.fail(&word.span, "expected a type, as `Name` or `Name(arguments)`"),
        };
        let numbers = Int::all().flat_map(|int| [Some(int.name()), int.float_name()]);
        let numbers: Vec<String> = numbers.flatten().collect();
        let primitives =
            numbers.iter().map(String::as_str).chain(JsonScalar::ALL.map(JsonScalar::name));
        let ty = self.type_named(name, &primitives.collect::<Vec<_>>())?;
        let params = self.def(ty).params.clone();
        let omitted = params.iter().skip(args.len()).find(|param| !param.ty.is_optional());
        if args.len() > params.len() || omitted.is_some() {
            let names: Vec<&str> = params.iter().map(|param| param.name.as_str()).collect();
            return self
                .fail(&word.span, format!("expected `{}({})`", name.text, names.join(", ")));
        }
        let args: Vec<_> =
            args.iter().zip(&params).map(|(arg, param)| self.argument(arg, param, scope)).collect();
        Some(Use { ty, args: args.into_iter().collect::<Option<_>>()? })
    }

    fn argument(&mut self, ast: &Ast, param: &Param, scope: &Scope) -> Option<Expr> {
        let arg = self.typed(ast, param.ty.present(), &scope.of_values())?;
        let reads_optional_param = arg
            .inputs()
            .iter()
            .any(|it| matches!(it.root(), Some(Var::Param(_))) && it.may_be_absent());
        if !param.ty.is_optional() && reads_optional_param {
            return self.may_lack_value(&ast.word.span, &arg, param);
        }
        if arg.is_derived_text() {
            return self.fail(
                &ast.word.span,
                "a string or bytes argument is a field, a parameter or a literal",
            );
        }
        Some(arg)
    }

    pub(super) fn may_lack_value<T>(
        &mut self,
        span: &Span,
        arg: &Expr,
        param: &Param,
    ) -> Option<T> {
        let message = format!("`{}` may have no value, but `{}` needs one", arg.text, param.name);
        let help = "put `?` after the parameter's type; its rules are then skipped without it";
        self.report(Diagnostic::new(span, message).help(help))
    }

    fn list(
        &mut self,
        mapping: &Mapping<'y>,
        item_node: &'y Node,
        kind: Option<ListKind>,
        clauses: &[Clause<'y>],
        scope: &Scope,
    ) -> Option<Shaped> {
        let (item, kind) = self.shape(item_node, scope).zip(kind)?;
        let is_map = matches!(kind, ListKind::Map);
        let medium =
            if is_map || matches!(kind, ListKind::Array) { Medium::Json } else { Medium::Bytes };
        let item = self.in_medium(item, medium, &item_node.span)?;
        let mut item_scope = self.item_scope(&item.ty, scope);
        if is_map {
            item_scope.bind("key", Var::Key, Some(Ty::Text));
        } else if medium == Medium::Bytes && item_scope.get("index").is_none() {
            item_scope.bind("index", Var::Index, Some(Ty::UINT));
        }
        let delta =
            Some(mapping).filter(|_| medium == Medium::Bytes).and_then(|it| it.get("delta"));
        let delta = delta.and_then(|node| self.delta(node, &item.shape, &item_scope));
        let checks = self.item_rules(clauses, &item.shape, &item_scope);
        let ty = if is_map { Ty::Map } else { Ty::List }(item.ty.into());
        let list = List { kind, item: item.shape, delta, checks, packing: None };
        Some(Shaped { shape: Shape::List(list.into()), ty, medium })
    }

    pub(super) fn item_scope(&self, item: &Ty, outer: &Scope) -> Scope {
        let mut scope = outer.of_values();
        match item {
            Ty::Record(id) if self.def(*id).switch.is_none() => {
                for (index, field) in self.def(*id).fields.iter().enumerate() {
                    scope.bind(&field.name, Var::ItemField(index), Some(field.ty.clone()));
                }
            }
            _ => scope.bind("item", Var::Item, Some(item.clone())),
        }
        scope
    }

    fn delta(&mut self, node: &Node, item: &Shape, scope: &Scope) -> Option<Delta> {
        let name = self.expr(node, scope)?;
        let (delta, shape) = match (&name.kind, self.item_field(item, &name)) {
            (_, Some((index, shape))) => (Delta::Field(index), shape),
            (ExprKind::Var(Var::Item), _) => (Delta::Item, item),
            _ => return self.fail(&node.span, "`delta` names `item`, or a field of the item"),
        };
        let plain = match shape {
            Shape::Named(used) => self.def(used.ty).synonym().unwrap_or(shape),
            _ => shape,
        };
        if !matches!(plain, Shape::Int(int) if int.width() == int.width().in_memory()) {
            return self.fail(
                &node.span,
                "only a plain integer of 8, 16, 32 or 64 bits can be stored as a gap",
            );
        }
        Some(delta)
    }

    /// The field that `name` stands for, if `item` is a binary record.
    pub(super) fn item_field(&self, item: &Shape, name: &Expr) -> Option<(usize, &Shape)> {
        let (Shape::Named(used), ExprKind::Var(Var::ItemField(index))) = (item, &name.kind) else {
            return None;
        };
        let def = self.def(used.ty);
        def.is_flat_record().then(|| (*index, &def.fields[*index].shape))
    }

    pub(super) fn has_notes(&self, shape: &Shape) -> bool {
        shape.item_checks().iter().any(|check| self.is_note(check))
            || shape.used().is_some_and(|used| self.def(used.ty).has_notes)
    }
}
