//! How a field is stored.

use super::Checker;
use super::mapping::Mapping;
use super::rule_kinds::{Clause, Rules};
use super::scope::Scope;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{
    Delta, Expr, Field, File, Folders, Int, JsonScalar, List, ListKind, Medium, Param, Shape,
    Slice, Ty, TypeId, Use, Var,
};
use crate::syntax::expr::{Ast, AstKind};
use crate::syntax::yaml::{Kind, Node, Word};

/// The keys that say what a shape is, from the outermost to the innermost.
const HEADS: [&str; 9] = ["for", "file", "slice", "list", "array", "map", "text", "bytes", "type"];

pub(super) const SHAPE_KEYS: [&str; 14] = [
    "type", "list", "count", "delta", "text", "bytes", "slice", "offset", "length", "array", "map",
    "file", "for", "folder",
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

    fn bytes(shape: Shape, ty: Ty) -> Self {
        Self { shape, ty, medium: Medium::Bytes }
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
        let shaped = self.keyed_shape(mapping, &HEADS, &clauses, scope);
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
            if let Some((key, _)) = entries
                .iter()
                .find(|(key, _)| ["fields", "object", "list", "array", "map"].contains(&&*key.text))
            {
                let error = Diagnostic::new(&key.span, "a record or list in here needs a name");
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

    fn keyed_shape(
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
                let count = self.required(mapping, "count").and_then(|node| self.prefix(node));
                self.list(mapping, node, count.map(ListKind::Counted), clauses, scope)
            }
            "array" => self.list(mapping, node, Some(ListKind::Array), clauses, scope),
            "map" => self.list(mapping, node, Some(ListKind::Map), clauses, scope),
            "text" => Some(Shaped::bytes(Shape::Text(self.prefix(node)?), Ty::Text)),
            "bytes" => Some(Shaped::bytes(Shape::Bytes(self.prefix(node)?), Ty::Bytes)),
            _ => self.shape(node, scope),
        }
    }

    /// The coding of a count, length or offset.
    pub(super) fn prefix(&mut self, node: &Node) -> Option<Int> {
        self.choice(node, &Int::ALL.map(|int| (int.name(), int)))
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
        if let Some(int) = Int::ALL.into_iter().find(|int| int.name() == word.text) {
            return Some(Shaped::bytes(Shape::Int(int), Ty::Uint));
        }
        if let Some(scalar) = JsonScalar::ALL.into_iter().find(|it| it.name() == word.text) {
            let ty = match scalar {
                JsonScalar::Uint => Ty::Uint,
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
        let primitives =
            [&Int::ALL.map(Int::name)[..], &JsonScalar::ALL.map(JsonScalar::name)].concat();
        let ty = self.type_named(name, &primitives)?;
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
        let arg = self.typed(ast, param.ty.present(), scope)?;
        if !param.ty.is_optional() && (arg.may_be_absent() || arg.may_fail()) {
            let message = format!("this may have no value, but `{}` needs one", param.name);
            let help = "put `?` after the parameter's type; its rules are then skipped without it";
            return self.report(Diagnostic::new(&ast.word.span, message).help(help));
        }
        if arg.ty.present() == &Ty::Text && arg.descendants().iter().any(|it| it.is_derived_text())
        {
            return self
                .fail(&ast.word.span, "a string argument is a field, a parameter or a literal");
        }
        Some(arg)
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
        let medium = if let ListKind::Counted(_) = kind { Medium::Bytes } else { Medium::Json };
        let item = self.in_medium(item, medium, &item_node.span)?;
        if self.takes_rest(&item.shape) {
            return self.fail(&item_node.span, "this reads to the end, so no item could follow it");
        }
        let mut item_scope = self.item_scope(&item.ty, scope);
        if kind == ListKind::Map {
            item_scope.bind("key", Var::Key, Some(Ty::Text));
        }
        let delta =
            Some(mapping).filter(|_| medium == Medium::Bytes).and_then(|it| it.get("delta"));
        let delta = delta.and_then(|node| self.delta(node, &item.shape, &item_scope));
        let checks = self.item_rules(clauses, &item.shape, &item_scope);
        let ty = if kind == ListKind::Map { Ty::Map } else { Ty::List }(item.ty.into());
        let list = List { kind, item: item.shape, delta, checks };
        Some(Shaped { shape: Shape::List(list.into()), ty, medium })
    }

    fn item_scope(&self, item: &Ty, outer: &Scope) -> Scope {
        let mut scope = outer.clone();
        match item {
            Ty::Record(id) => {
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
            (crate::model::ExprKind::Var(Var::Item), _) => (Delta::Item, item),
            _ => return self.fail(&node.span, "`delta` names `item`, or a field of the item"),
        };
        let plain = match shape {
            Shape::Named(used) => self.def(used.ty).synonym().unwrap_or(shape),
            _ => shape,
        };
        if !matches!(plain, Shape::Int(_)) {
            return self.fail(&node.span, "only a plain integer can be stored as a gap");
        }
        Some(delta)
    }

    /// The field that `name` stands for, if `item` is a binary record.
    pub(super) fn item_field(&self, item: &Shape, name: &Expr) -> Option<(usize, &Shape)> {
        let (Shape::Named(used), crate::model::ExprKind::Var(Var::ItemField(index))) =
            (item, &name.kind)
        else {
            return None;
        };
        let def = self.def(used.ty);
        def.is_binary_record().then(|| (*index, &def.fields[*index].shape))
    }

    fn slice(&mut self, mapping: &Mapping<'y>, pool: &Node, scope: &Scope) -> Option<Shaped> {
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

    fn file(
        &mut self,
        mapping: &Mapping<'y>,
        name: &Node,
        clauses: &[Clause<'y>],
        scope: &Scope,
    ) -> Option<Shaped> {
        let name = self.word(name, "a file's name").and_then(|name| self.template(&name, scope));
        let contents = self.keyed_shape(mapping, &HEADS[3..], clauses, scope)?;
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

    fn folders(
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

    pub(super) fn has_notes(&self, shape: &Shape) -> bool {
        shape.item_checks().iter().any(|check| self.is_note(check))
            || shape.used().is_some_and(|used| self.def(used.ty).has_notes)
    }

    pub(super) fn takes_rest(&self, shape: &Shape) -> bool {
        matches!(shape, Shape::Named(used) if self.def(used.ty).takes_rest)
    }
}
