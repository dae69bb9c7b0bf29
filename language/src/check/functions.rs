//! Calls in expressions.

use super::Checker;
use super::scope::Scope;
use crate::diagnostic::Diagnostic;
use crate::model::{
    Aggregate, Arithmetic, Column, Comparison, Expr, ExprKind, Function, Ty, Var, Width,
};
use crate::syntax::expr::{Ast, AstKind, Operator};
use crate::syntax::yaml::Word;

/// Each function, as a call of it reads.
const SIGNATURES: [&str; 19] = [
    "adler32(bytes)",
    "ascii_json(value)",
    "bit_length(bytes)",
    "bytes(first_field, last_field)",
    "ceil_div(dividend, divisor)",
    "count(conditions)",
    "crc32(bytes)",
    "crc32c(bytes)",
    "file(name)",
    "hex(digits)",
    "len(value)",
    "max(a, b)",
    "min(a, b)",
    "offset(field)",
    "present(value)",
    "sha1(bytes)",
    "sha256(bytes)",
    "size(first_field, last_field)",
    "sum(integers)",
];

const CHECKSUM: Ty = Ty::Int(Width { bits: 32, is_signed: false });

fn name_in(signature: &str) -> &str {
    signature.split('(').next().unwrap_or_default()
}

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        name: &Word,
        args: &[Ast],
        scope: &Scope,
    ) -> Option<(ExprKind, Ty)> {
        let of_bytes = |checker: &mut Self, function, arg, gives| {
            Some((ExprKind::Call(function, checker.typed(arg, &Ty::Bytes, scope)?.into()), gives))
        };
        match (name.text.as_str(), args) {
            ("len", [arg]) => self.len(arg, scope),
            ("present", [arg]) => self.present(arg, scope),
            ("file", [arg]) => self.file_contents(name, arg, scope),
            ("ascii_json", [arg]) => self.ascii_json(arg, scope),
            ("sha256", [arg]) => of_bytes(self, Function::Sha256, arg, Ty::Text),
            ("sha1", [arg]) => of_bytes(self, Function::Sha1, arg, Ty::Text),
            ("crc32", [arg]) => of_bytes(self, Function::Crc32, arg, CHECKSUM),
            ("crc32c", [arg]) => of_bytes(self, Function::Crc32c, arg, CHECKSUM),
            ("adler32", [arg]) => of_bytes(self, Function::Adler32, arg, CHECKSUM),
            ("bit_length", [arg]) => of_bytes(self, Function::BitLength, arg, Ty::UINT),
            (
                "count",
                [
                    Ast {
                        kind: AstKind::Binary(Operator::Compare(comparison), cells, constant),
                        word,
                    },
                ],
            ) => {
                let column = self.tested_column(cells, *comparison, constant, scope)?;
                Some((
                    ExprKind::Aggregate(
                        Aggregate::Count,
                        Column { text: word.text.clone(), ..column }.into(),
                    ),
                    Ty::UINT,
                ))
            }
            ("count", [arg]) => self.aggregate(Aggregate::Count, &Ty::Bool, arg, scope),
            ("sum", [arg]) => self.aggregate(Aggregate::Sum, &Ty::UINT, arg, scope),
            ("max", [arg]) => self.aggregate(Aggregate::Max, &Ty::UINT, arg, scope),
            ("ceil_div", [a, b]) => {
                self.binary(Operator::Arithmetic(Arithmetic::CeilDiv), a, b, scope)
            }
            ("min", [a, b]) => self.binary(Operator::Arithmetic(Arithmetic::Min), a, b, scope),
            ("max", [a, b]) => self.binary(Operator::Arithmetic(Arithmetic::Max), a, b, scope),
            ("hex", [Ast { kind: AstKind::Text(digits), word }]) => {
                let digits = Word { text: digits.clone(), span: word.span.clone() };
                Some((ExprKind::Bytes(self.hex_word(&digits)?), Ty::Bytes))
            }
            ("bytes" | "size", [first @ last] | [first, last]) | ("offset", [first @ last]) => {
                self.stored(name, [first, last], scope)
            }
            (called, _) => match SIGNATURES.iter().find(|signature| name_in(signature) == called) {
                Some(signature) => self.fail(&name.span, format!("expected `{signature}`")),
                None => {
                    let error =
                        Diagnostic::new(&name.span, format!("there is no function `{called}`"));
                    self.report(error.suggest(called, SIGNATURES.map(name_in)))
                }
            },
        }
    }

    /// The bytes of the fields from `first` to `last`, their number, or the number before them.
    fn stored(
        &mut self,
        call: &Word,
        [first, last]: [&Ast; 2],
        scope: &Scope,
    ) -> Option<(ExprKind, Ty)> {
        if !scope.fields_are_stored {
            let message =
                format!("only the rules of a type with `fields:` can call `{}`", call.text);
            return self.fail(&call.span, message);
        }
        let mut index_of = |ast: &Ast| match self.expression(ast, scope)?.kind {
            ExprKind::Var(Var::Field(index)) => Some(index),
            _ => self.fail(&ast.word.span, "expected a field of this record"),
        };
        let (from, to) = (index_of(first)?, index_of(last)?);
        if to < from {
            return self.fail(&last.word.span, format!("this comes before `{}`", first.word.text));
        }
        let kind = ExprKind::Stored(if call.text == "offset" { 0..from } else { from..to + 1 });
        if call.text == "bytes" {
            return Some((kind, Ty::Bytes));
        }
        let stored = Expr { kind, ty: Ty::Bytes, text: String::new() };
        Some((ExprKind::Call(Function::Len, stored.into()), Ty::UINT))
    }

    fn len(&mut self, ast: &Ast, scope: &Scope) -> Option<(ExprKind, Ty)> {
        let arg = self.expression(ast, scope)?;
        if !matches!(arg.ty.present(), Ty::List(_) | Ty::Map(_) | Ty::Text | Ty::Bytes) {
            return self.mismatch(ast, "a list, a map, text or bytes", &arg.ty);
        }
        Some((ExprKind::Call(Function::Len, arg.into()), Ty::UINT))
    }

    fn present(&mut self, ast: &Ast, scope: &Scope) -> Option<(ExprKind, Ty)> {
        let arg = self.expression(ast, scope)?;
        if scope.fields_are_files && matches!(arg.root(), Some(Var::Field(_))) {
            return self
                .fail(&ast.word.span, "a damaged file is absent too, so this would mislead");
        }
        if !arg.ty.is_optional() || arg.root().is_none() {
            return self.mismatch(ast, "a field or parameter that may be absent", &arg.ty);
        }
        Some((ExprKind::Present(arg.into()), Ty::Bool))
    }

    fn file_contents(&mut self, call: &Word, ast: &Ast, scope: &Scope) -> Option<(ExprKind, Ty)> {
        if !scope.reads_files {
            return self.fail(&call.span, "only the rules of a type with `files:` can read a file");
        }
        let AstKind::Text(_) = &ast.kind else {
            return self.fail(&ast.word.span, "expected the file's name, in quotes");
        };
        let name = ast.word.part(self.source, 1..ast.word.text.len() - 1);
        Some((ExprKind::File(self.template(&name, scope)?), Ty::Bytes))
    }

    fn ascii_json(&mut self, ast: &Ast, scope: &Scope) -> Option<(ExprKind, Ty)> {
        let arg = self.expression(ast, scope)?;
        if !self.is_json_object(arg.ty.present()) {
            return self.mismatch(ast, "a JSON object or map", &arg.ty);
        }
        Some((ExprKind::Call(Function::AsciiJson, arg.into()), Ty::Bytes))
    }

    /// The column of whether each of `cells` compares so with `constant`.
    fn tested_column(
        &mut self,
        cells: &Ast,
        comparison: Comparison,
        constant: &Ast,
        scope: &Scope,
    ) -> Option<Column> {
        let column = self.column(cells, scope)?;
        if !column.ty.is_key() || column.ty == Ty::Bool {
            return self.mismatch(
                cells,
                "an integer, an enum, text or bytes in each item",
                &column.ty,
            );
        }
        let value = self.typed(constant, &column.ty, scope)?;
        if !value.children().is_empty() || value.vars().next().is_some() {
            return self
                .fail(&constant.word.span, "in `count`, each item is compared with a constant");
        }
        Some(Column { test: Some((comparison, value)), ..column })
    }

    fn aggregate(
        &mut self,
        function: Aggregate,
        cell: &Ty,
        ast: &Ast,
        scope: &Scope,
    ) -> Option<(ExprKind, Ty)> {
        let column = self.column(ast, scope)?;
        if column.ty != *cell
            && !matches!((&column.ty, cell), (Ty::Int(it), Ty::Int(_)) if !it.is_signed)
        {
            return self.mismatch(
                ast,
                &format!("{} in each item", self.describe(cell)),
                &column.ty,
            );
        }
        Some((ExprKind::Aggregate(function, column.into()), Ty::UINT))
    }
}
