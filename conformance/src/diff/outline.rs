//! All that a type means, as text that two specs can be compared by. Docs and spelling are left out.

use segspec_language::interpret::Value;
use segspec_language::model::{
    Amount, Check, CheckKind, Column, Delta, Expr, ExprKind, Length, List, ListKind, Part, RuleId,
    Shape, Spec, Template, Ty, TypeId, Use, Var, Wrapper,
};
use segspec_runtime::Show;

use super::alignment::{Alignment, members};

/// Whose names an outline uses.
#[derive(Clone, Copy)]
enum Names<'s> {
    /// None, so that it shows only the shape.
    None,
    Own,
    /// Those of the new spec, for the old one.
    New(&'s Alignment<'s>),
}

#[derive(Clone, Copy)]
pub struct Outline<'s> {
    spec: &'s Spec,
    id: TypeId,
    names: Names<'s>,
    /// The record that the current item is.
    item: Option<TypeId>,
}

impl<'s> Outline<'s> {
    pub fn new(spec: &'s Spec, id: TypeId) -> Self {
        Self { spec, id, names: Names::Own, item: None }
    }

    pub fn nameless(spec: &'s Spec, id: TypeId) -> Self {
        Self { names: Names::None, ..Self::new(spec, id) }
    }

    /// The old type `id`, in the names of the new spec.
    pub fn renamed(alignment: &'s Alignment<'s>, id: TypeId) -> Self {
        Self { names: Names::New(alignment), ..Self::new(alignment.old, id) }
    }

    /// The new name that `name` gives, for something in the type `id`. Otherwise its `own`.
    fn name(
        &self,
        id: TypeId,
        own: &str,
        name: impl Fn(&Spec, TypeId, &[Option<usize>]) -> Option<String>,
    ) -> String {
        match self.names {
            Names::None => "_".to_owned(),
            Names::Own => own.to_owned(),
            Names::New(alignment) => {
                let new = alignment
                    .types
                    .get(&id)
                    .and_then(|(to, places)| name(alignment.new, *to, places));
                new.unwrap_or_else(|| format!("the old {own}"))
            }
        }
    }

    fn type_name(&self, id: TypeId) -> String {
        self.name(id, &self.spec[id].name, |new, to, _| Some(new[to].name.clone()))
    }

    fn member(&self, id: TypeId, index: usize) -> String {
        self.name(id, members(&self.spec[id])[index], |new, to, places| {
            Some(members(&new[to])[places[index]?].to_owned())
        })
    }

    fn param(&self, index: usize) -> String {
        self.name(self.id, &self.spec[self.id].params[index].name, |new, to, _| {
            Some(new[to].params.get(index)?.name.clone())
        })
    }

    /// All about the type but its fields and rules.
    pub fn head(&self) -> String {
        let def = &self.spec[self.id];
        let params = def.params.iter().map(|it| self.ty(&it.ty));
        let json = def.json.iter().map(|it| {
            let length =
                it.length.map(|int| format!(" after a {}", int.name())).unwrap_or_default();
            let spelling =
                it.canonical.map(|rule| format!(", in one spelling{}", self.level(Some(rule))));
            format!(
                "JSON{length} with {:?} escapes{}{}",
                it.escape,
                self.level(it.well_formed),
                spelling.unwrap_or_default()
            )
        });
        let parts = [
            Some(format!("{:?}", def.medium).to_lowercase()),
            (!def.params.is_empty()).then(|| format!("given ({})", joined(params))),
            def.ignores_other_keys.then(|| "ignoring other keys".to_owned()),
            def.word.map(|int| format!("bits of a {}", int.name())),
            def.switch.as_ref().map(|it| {
                format!("a switch on {}{}", self.amount(&it.on), self.level(it.otherwise))
            }),
            def.as_enum()
                .map(|it| format!("an enum in a {}{}", it.int.name(), self.level(it.otherwise))),
            def.max_depth.map(|depth| format!("at most {depth} deep")),
        ];
        joined(parts.into_iter().flatten().chain(json))
    }

    /// How the member at `index` is stored.
    pub fn field(&self, index: usize) -> String {
        let def = &self.spec[self.id];
        if let Some(declared) = def.as_enum() {
            return declared.variants[index].number.to_string();
        }
        let field = &def.fields[index];
        let when = def.switch.as_ref().map(|switch| {
            let values = switch.selectors[index].iter().map(|value| {
                match (value, def.selector().map(|it| it.ty.present())) {
                    (Value::Variant(index, _), Some(Ty::Enum(id))) => self.member(*id, *index),
                    (Value::Text(text), _) => format!("{text:?}"),
                    (Value::Bytes(bytes), _) => hex::encode(bytes),
                    _ => value.show(),
                }
            });
            format!("when [{}]: ", joined(values))
        });
        let kind =
            matches!(field.shape, Shape::Bits(_)).then(|| format!(" as {}", self.ty(&field.ty)));
        let omitted = if field.may_be_omitted { ", or omitted" } else { "" };
        format!(
            "{}{}{}{omitted}",
            when.unwrap_or_default(),
            self.shape(&field.shape),
            kind.unwrap_or_default()
        )
    }

    /// Each check of the type, with its rule.
    pub fn checks(&self) -> Vec<(RuleId, String)> {
        let def = &self.spec[self.id];
        let on_items = def.fields.iter().enumerate().flat_map(|(index, field)| {
            field.shape.item_checks().iter().map(move |check| {
                let list = if def.is_alias {
                    String::new()
                } else {
                    format!(" of {}", self.member(self.id, index))
                };
                (
                    check.rule,
                    format!("for each item{list}, {}", self.in_list(&field.shape).check(check)),
                )
            })
        });
        let by_code = def
            .checked_by_code
            .iter()
            .map(|&rule| (rule, format!("{} by code", self.spec[rule].id)));
        let all =
            on_items.chain(def.checks.iter().map(|it| (it.rule, self.check(it)))).chain(by_code);
        all.map(|(rule, text)| (rule, text + &self.level(Some(rule)))).collect()
    }

    fn level(&self, rule: Option<RuleId>) -> String {
        let level =
            rule.map(|rule| self.spec[rule].level).filter(|&level| level != Default::default());
        level.map(|level| format!(" ({})", level.name())).unwrap_or_default()
    }

    /// This outline, at an item of the list or the folders in `shape`.
    fn in_list(&self, shape: &Shape) -> Self {
        let item = match shape {
            Shape::Folders(folders) => folders.over.ty.record(),
            _ => shape.used().and_then(|used| self.spec[used.ty].ty.record()),
        };
        Self { item, ..*self }
    }

    fn check(&self, check: &Check) -> String {
        let key = |parts: &[Expr]| joined(parts.iter().map(|it| self.expr(it)));
        match &check.kind {
            CheckKind::Require(condition) => self.expr(condition),
            CheckKind::Computed { target, formula } => {
                format!("{} is {}", self.expr(target), self.expr(formula))
            }
            CheckKind::Order { keys, strict: true } => format!("[{}] increases", key(keys)),
            CheckKind::Order { keys, .. } => format!("[{}] does not decrease", key(keys)),
            CheckKind::Unique(keys) => format!("[{}] is unique", key(keys)),
            CheckKind::Refers { key, to } => {
                format!("{} is among {}", self.expr(key), self.column(to))
            }
            CheckKind::Tiles { pool } => {
                format!("{} tiles {pool}", self.var(Var::ItemField(check.after)))
            }
        }
    }

    fn ty(&self, ty: &Ty) -> String {
        match ty {
            Ty::Record(id) | Ty::Enum(id) => self.type_name(*id),
            Ty::List(item) => format!("list of {}", self.ty(item)),
            Ty::Map(item) => format!("map of {}", self.ty(item)),
            Ty::Optional(inner) => format!("{}?", self.ty(inner)),
            Ty::Int(_) => "integer".to_owned(),
            _ => format!("{ty:?}").to_lowercase(),
        }
    }

    fn shape(&self, shape: &Shape) -> String {
        match self.spec.plain(shape) {
            Shape::Int(int) => int.name(),
            Shape::Float(bits) => bits.float_name().unwrap_or_default(),
            Shape::Bytes(length) => format!("bytes of length {}", self.length(length)),
            Shape::Text(length) => format!("text of length {}", self.length(length)),
            Shape::Enum(declared) => declared.int.name(),
            Shape::Bits(bits) => format!("bits {}-{}", bits.low, bits.high),
            Shape::Magic(bytes, rule) => {
                format!("magic <{}>{}", hex::encode(bytes), self.level(*rule))
            }
            Shape::Align(alignment) => format!("padding to {}", self.expr(alignment)),
            Shape::Heap { is_full } => {
                format!("a {} heap", if *is_full { "full" } else { "sparse" })
            }
            Shape::Wrapped(wrapper, inner) => self.shape(inner) + &self.wrapper(wrapper),
            Shape::List(list) => self.list(list, shape),
            Shape::Named(used) => self.used(used),
            Shape::Slice(slice) => {
                let (offset, length) = (slice.offset.name(), slice.length.name());
                format!(
                    "{} in {} at {offset} of length {length}",
                    self.shape(&slice.contents),
                    slice.pool
                )
            }
            Shape::Json(scalar) => scalar.name().to_owned(),
            Shape::Nullable(inner) => format!("{}?", self.shape(inner)),
            Shape::File(file) => {
                format!("{} in {}", self.shape(&file.contents), self.template(&file.name))
            }
            Shape::Folders(folders) => {
                let each = self.in_list(shape);
                format!(
                    "{} in {} for each of {}",
                    each.used(&folders.item),
                    each.template(&folders.name),
                    self.expr(&folders.over)
                )
            }
        }
    }

    fn wrapper(&self, wrapper: &Wrapper) -> String {
        match wrapper {
            Wrapper::If(condition) => format!(", if {}", self.expr(condition)),
            Wrapper::At(offset) => format!(", at {}", self.amount(offset)),
            Wrapper::Sized(length) => format!(", of size {}", self.length(length)),
            Wrapper::Compressed(method, limit) => format!(", in {} up to {limit}", method.name()),
            // These follow from the rest.
            Wrapper::AllBut(_) | Wrapper::Provided(_) => String::new(),
        }
    }

    fn list(&self, list: &List, shape: &Shape) -> String {
        let each = self.in_list(shape);
        let end = match &list.kind {
            ListKind::Counted(count) => format!("with count {}", self.amount(count)),
            ListKind::ToEnd => "to the end".to_owned(),
            ListKind::Terminator(bytes) => format!("up to <{}>", hex::encode(bytes)),
            ListKind::Until(condition) => format!("until {}", each.expr(condition)),
            ListKind::Array => "as an array".to_owned(),
            ListKind::Map => "by key".to_owned(),
        };
        let gaps = list.delta.map(|delta| {
            each.var(if let Delta::Field(index) = delta {
                Var::ItemField(index)
            } else {
                Var::Item
            })
        });
        format!(
            "list of ({}) {end}{}",
            list.packing
                .as_ref()
                .map_or_else(|| self.shape(&list.item), |it| it.describe(|it| self.expr(it))),
            gaps.map(|it| format!(", {it} as gaps")).unwrap_or_default()
        )
    }

    fn used(&self, used: &Use) -> String {
        let args = joined(used.args.iter().map(|it| self.expr(it)));
        if args.is_empty() {
            self.type_name(used.ty)
        } else {
            format!("{}({args})", self.type_name(used.ty))
        }
    }

    fn amount(&self, amount: &Amount) -> String {
        match amount {
            Amount::Prefix(int) => int.name(),
            Amount::Formula(expr) | Amount::Measured(expr) => format!("`{}`", self.expr(expr)),
        }
    }

    fn length(&self, length: &Length) -> String {
        match length {
            Length::Amount(amount) => self.amount(amount),
            Length::Rest => "rest".to_owned(),
            Length::Terminator(bytes) => format!("up to <{}>", hex::encode(bytes)),
        }
    }

    fn template(&self, name: &Template) -> String {
        let parts = name.parts.iter().map(|part| match part {
            Part::Text(text) => text.clone(),
            Part::Number { value, digits } => format!("{{{}:{digits}}}", self.expr(value)),
        });
        parts.collect()
    }

    fn var(&self, var: Var) -> String {
        match (var, self.item) {
            (Var::Param(index), _) => self.param(index),
            (Var::Field(index), _) => self.member(self.id, index),
            (Var::ItemField(index), Some(item)) => format!("item.{}", self.member(item, index)),
            _ => format!("{var:?}").to_lowercase(),
        }
    }

    fn column(&self, Column { over, field, test, .. }: &Column) -> String {
        let field =
            over.ty.record().zip(*field).map(|(id, index)| format!(".{}", self.member(id, index)));
        let test = test
            .as_ref()
            .map(|(comparison, it)| format!(" {} {}", comparison.spelling(), self.expr(it)));
        self.expr(over) + &field.unwrap_or_default() + &test.unwrap_or_default()
    }

    fn expr(&self, expr: &Expr) -> String {
        let operand = |it: &Expr| match it.kind {
            ExprKind::And(..)
            | ExprKind::Or(..)
            | ExprKind::Compare(..)
            | ExprKind::Arithmetic(..)
            | ExprKind::Not(_) => {
                format!("({})", self.expr(it))
            }
            _ => self.expr(it),
        };
        let infix = |a, operator: &str, b| format!("{} {operator} {}", operand(a), operand(b));
        let call = |name: &dyn std::fmt::Debug, arg: String| {
            format!("{}({arg})", format!("{name:?}").to_lowercase())
        };
        match (&expr.kind, &expr.ty) {
            (ExprKind::Int(value), _) => value.to_string(),
            (ExprKind::Bool(value), _) => value.to_string(),
            (ExprKind::Text(text), _) => format!("{text:?}"),
            (ExprKind::Bytes(bytes), _) => format!("<{}>", hex::encode(bytes)),
            (ExprKind::Variant(index), ty) => {
                if let Ty::Enum(id) = ty {
                    self.member(*id, *index)
                } else {
                    String::new()
                }
            }
            (ExprKind::Var(var), _) => self.var(*var),
            (ExprKind::Member { record: whole, index, name }, _) => {
                format!(
                    "{}.{}",
                    self.expr(whole),
                    whole.ty.record().map_or(name.clone(), |id| self.member(id, *index))
                )
            }
            (ExprKind::Lookup(whole, key) | ExprKind::Element(whole, key), _) => {
                format!("{}[{}]", self.expr(whole), self.expr(key))
            }
            (ExprKind::Stored(fields), _) => {
                format!("bytes({})", joined(fields.clone().map(|it| self.member(self.id, it))))
            }
            (ExprKind::File(name), _) => format!("file({})", self.template(name)),
            (ExprKind::Convert(inner), _) => operand(inner),
            (ExprKind::Present(inner), _) => format!("present({})", self.expr(inner)),
            (ExprKind::Not(inner), _) => format!("not {}", operand(inner)),
            (ExprKind::And(a, b), _) => infix(a, "and", b),
            (ExprKind::Or(a, b), _) => infix(a, "or", b),
            (ExprKind::Compare(comparison, a, b), _) => infix(a, comparison.spelling(), b),
            (ExprKind::Arithmetic(operation, a, b), _) => infix(a, operation.spelling(), b),
            (ExprKind::Call(function, arg), _) => call(function, self.expr(arg)),
            (ExprKind::Aggregate(aggregate, column), _) => call(aggregate, self.column(column)),
        }
    }
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}
