//! Names and types in expressions.

use super::Checker;
use super::scope::Scope;
use crate::diagnostic::Diagnostic;
use crate::model::{Column, Expr, ExprKind, Function, Ty, Width};
use crate::syntax::expr::{self, Ast, AstKind};
use crate::syntax::yaml::{Node, Word};

impl Checker<'_> {
    pub(super) fn parse(&mut self, word: &Word) -> Option<Ast> {
        expr::parse(self.source, word).map_err(|error| self.errors.push(error)).ok()
    }

    pub(super) fn expr(&mut self, node: &Node, scope: &Scope) -> Option<Expr> {
        let word = self.word(node, "an expression")?;
        let ast = self.parse(&word)?;
        self.expression(&ast, scope)
    }

    /// An expression that gives an `expected` value, if it gives any.
    pub(super) fn typed(&mut self, ast: &Ast, expected: &Ty, scope: &Scope) -> Option<Expr> {
        let expr = self.expression(ast, scope)?;
        self.coerced(expr, ast, expected)
    }

    /// `expr` as an `expected` value. An integer only takes on the sign, and not the width.
    pub(super) fn coerced(&mut self, expr: Expr, ast: &Ast, expected: &Ty) -> Option<Expr> {
        let kind = match (&expr.kind, expr.ty.present(), expected) {
            (_, found, _) if found == expected => return Some(expr),
            (_, Ty::Int(found), Ty::Int(wanted)) if found.is_signed == wanted.is_signed => {
                return Some(expr);
            }
            (&ExprKind::Int(value), _, Ty::Int(wanted)) if wanted.widened().holds(value) => {
                ExprKind::Int(value)
            }
            (ExprKind::Int(_), _, Ty::Int(_)) => {
                return self.fail(&ast.word.span, "this cannot be negative");
            }
            (_, Ty::Int(_), Ty::Int(_)) => ExprKind::Convert(expr.clone().into()),
            (ExprKind::Text(text), _, Ty::Bytes) => ExprKind::Bytes(text.clone().into_bytes()),
            (ExprKind::Text(text), _, Ty::Enum(id)) => ExprKind::Variant(
                self.variant(*id, &Word { text: text.clone(), span: ast.word.span.clone() })?,
            ),
            (ExprKind::Call(Function::Sha1 | Function::Sha256, _), _, Ty::Bytes) => expr.kind,
            _ => return self.mismatch(ast, &self.describe(expected), &expr.ty),
        };
        let ty = expected.width().map_or(expected.clone(), |width| Ty::Int(width.widened()));
        Some(Expr { kind, ty, text: expr.text })
    }

    pub(super) fn mismatch<T>(&mut self, ast: &Ast, expected: &str, found: &Ty) -> Option<T> {
        self.fail(&ast.word.span, format!("expected {expected}, found {}", self.describe(found)))
    }

    pub(super) fn describe(&self, ty: &Ty) -> String {
        match ty {
            Ty::Int(width) if width.is_signed => "a signed integer".to_owned(),
            Ty::Int(_) => "an integer".to_owned(),
            Ty::Float(_) => "a float".to_owned(),
            Ty::Unit => "a field with no value".to_owned(),
            Ty::Bool => "a condition".to_owned(),
            Ty::Text => "text".to_owned(),
            Ty::Bytes => "bytes".to_owned(),
            Ty::Number => "a number".to_owned(),
            Ty::List(_) => "a list".to_owned(),
            Ty::Map(_) => "a map".to_owned(),
            Ty::Record(id) | Ty::Enum(id) => format!("a `{}`", self.declarations[id.0].name.text),
            Ty::Optional(inner) => format!("{} that may be absent", self.describe(inner)),
        }
    }

    pub(super) fn is_json_object(&self, ty: &Ty) -> bool {
        matches!(ty, Ty::Map(_)) || matches!(ty, Ty::Record(id) if self.def(*id).holds_json())
    }

    pub(super) fn expression(&mut self, ast: &Ast, scope: &Scope) -> Option<Expr> {
        let (kind, ty) = match &ast.kind {
            AstKind::Uint(value) => (ExprKind::Int((*value).into()), Ty::UINT),
            AstKind::Negative(operand) => self.negative(operand, scope)?,
            AstKind::Text(text) => (ExprKind::Text(text.clone()), Ty::Text),
            AstKind::Name(name) => self.name(name, ast, scope)?,
            AstKind::Member(record, name) => {
                let record = self.expression(record, scope)?;
                self.member(record, name)?
            }
            AstKind::Index(base, key) => self.index(base, key, scope)?,
            AstKind::Call(name, args) => self.call(name, args, scope)?,
            AstKind::Not(operand) => {
                (ExprKind::Not(self.typed(operand, &Ty::Bool, scope)?.into()), Ty::Bool)
            }
            AstKind::Binary(operator, left, right) => self.binary(*operator, left, right, scope)?,
        };
        let text = ast.word.text.split_whitespace().collect::<Vec<_>>().join(" ");
        let expr = Expr { kind, ty, text };
        if expr.ty.is_optional() && expr.root().is_none() && !matches!(expr.kind, ExprKind::File(_))
        {
            return self.fail(&ast.word.span, "a look-up cannot lead to a value that may be null");
        }
        Some(expr)
    }

    fn name(&mut self, name: &str, ast: &Ast, scope: &Scope) -> Option<(ExprKind, Ty)> {
        if let Ok(value) = name.parse() {
            return Some((ExprKind::Bool(value), Ty::Bool));
        }
        if let Some(binding) = scope.get(name) {
            return Some((ExprKind::Var(binding.var), binding.ty.clone()?));
        }
        let error = if scope.later_fields.iter().any(|later| later == name) {
            Diagnostic::new(&ast.word.span, format!("`{name}` has not been read yet"))
                .help("a rule under the type's own `rules:` can use every field")
        } else {
            let error = Diagnostic::new(&ast.word.span, format!("there is no `{name}` here"));
            let known: Vec<&str> = scope.names().collect();
            match error.suggest(name, scope.names()) {
                error if known.is_empty() => error,
                error => error.help(format!("the names here are `{}`", known.join("`, `"))),
            }
        };
        self.report(error)
    }

    fn member(&mut self, record: Expr, name: &Word) -> Option<(ExprKind, Ty)> {
        let (index, ty) = self.field_of(record.ty.present(), name)?;
        Some((ExprKind::Member { record: record.into(), index, name: name.text.clone() }, ty))
    }

    fn field_of(&mut self, record: &Ty, name: &Word) -> Option<(usize, Ty)> {
        let def = if let Ty::Record(id) = record { Some(self.def(*id)) } else { None };
        let fields = def.filter(|def| def.switch.is_none()).map_or(&[][..], |def| &def.fields);
        if let Some(index) = fields.iter().position(|it| it.name == name.text && !it.is_hidden()) {
            return Some((index, fields[index].ty.clone()));
        }
        let message = format!("{} has no field `{}`", self.describe(record), name.text);
        let known = fields.iter().map(|field| field.name.as_str());
        self.report(Diagnostic::new(&name.span, message).suggest(&name.text, known))
    }

    fn index(&mut self, base_ast: &Ast, key: &Ast, scope: &Scope) -> Option<(ExprKind, Ty)> {
        let base = self.expression(base_ast, scope)?;
        match (base.ty.present().clone(), &key.kind) {
            (Ty::Record(_), AstKind::Text(name)) => {
                self.member(base, &Word { text: name.clone(), span: key.word.span.clone() })
            }
            (Ty::Map(value), _) => {
                let key = self.typed(key, &Ty::Text, scope)?;
                Some((ExprKind::Lookup(base.into(), key.into()), *value))
            }
            (Ty::Bytes | Ty::Text, _) if base.root().is_some() => {
                let (index, byte) =
                    (self.typed(key, &Ty::UINT, scope)?, Width { bits: 8, is_signed: false });
                Some((ExprKind::Element(base.into(), index.into()), Ty::Int(byte)))
            }
            (Ty::List(item), _) if item.is_scalar() && base.root().is_some() => Some((
                ExprKind::Element(base.into(), self.typed(key, &Ty::UINT, scope)?.into()),
                *item,
            )),
            (Ty::List(_), _) => {
                let error = Diagnostic::new(
                    &base_ast.word.span,
                    "only a list of numbers, bools or enums takes `[n]`",
                );
                self.report(error.help(
                    "a rule beside the list can test `index`, as in `each: index > 0 or ...`",
                ))
            }
            (other, _) => self.mismatch(base_ast, "a map, a list, text or bytes", &other),
        }
    }

    /// The items of a list or map, or as in `list.field`, one field of each.
    pub(super) fn column(&mut self, ast: &Ast, scope: &Scope) -> Option<Column> {
        let cell_of = |ty: &Ty| match ty.present() {
            Ty::List(cell) | Ty::Map(cell) => Some((**cell).clone()),
            _ => None,
        };
        let (over, field) = match &ast.kind {
            AstKind::Member(base, name) => match self.expression(base, scope)? {
                base if cell_of(&base.ty).is_some() => (base, Some(name)),
                _ => (self.expression(ast, scope)?, None),
            },
            _ => (self.expression(ast, scope)?, None),
        };
        let Some(item) = cell_of(&over.ty).filter(|_| over.root().is_some()) else {
            return self.mismatch(ast, "a list, or a field of its items", &over.ty);
        };
        let (field, ty) = match field {
            Some(name) => self.field_of(&item, name).map(|(index, ty)| (Some(index), ty))?,
            None => (None, item.clone()),
        };
        if matches!(item, Ty::Record(id) if self.def(id).medium == crate::model::Medium::Files) {
            return self.fail(&ast.word.span, "an expression cannot look into a list of folders");
        }
        Some(Column { over, field, ty, test: None, text: ast.word.text.clone() })
    }
}
