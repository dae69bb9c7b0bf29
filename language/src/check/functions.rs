//! Calls in expressions.

use super::Checker;
use super::scope::Scope;
use crate::diagnostic::Diagnostic;
use crate::model::{Aggregate, Arithmetic, ExprKind, Function, Ty, Var};
use crate::syntax::expr::{Ast, AstKind};
use crate::syntax::yaml::Word;

/// Each function, as a call of it reads.
const SIGNATURES: [&str; 9] = [
    "ascii_json(value)",
    "bit_length(bytes)",
    "ceil_div(dividend, divisor)",
    "count(conditions)",
    "file(name)",
    "len(value)",
    "present(value)",
    "sha256(bytes)",
    "sum(integers)",
];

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
            ("bit_length", [arg]) => of_bytes(self, Function::BitLength, arg, Ty::Uint),
            ("count", [arg]) => self.aggregate(Aggregate::Count, &Ty::Bool, arg, scope),
            ("sum", [arg]) => self.aggregate(Aggregate::Sum, &Ty::Uint, arg, scope),
            ("ceil_div", [a, b]) => {
                let (a, b) = (self.typed(a, &Ty::Uint, scope), self.typed(b, &Ty::Uint, scope));
                Some((ExprKind::Arithmetic(Arithmetic::CeilDiv, a?.into(), b?.into()), Ty::Uint))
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

    fn len(&mut self, ast: &Ast, scope: &Scope) -> Option<(ExprKind, Ty)> {
        let arg = self.expression(ast, scope)?;
        if !matches!(arg.ty.present(), Ty::List(_) | Ty::Map(_) | Ty::Text | Ty::Bytes) {
            return self.mismatch(ast, "a list, a map, text or bytes", &arg.ty);
        }
        Some((ExprKind::Call(Function::Len, arg.into()), Ty::Uint))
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

    fn aggregate(
        &mut self,
        function: Aggregate,
        cell: &Ty,
        ast: &Ast,
        scope: &Scope,
    ) -> Option<(ExprKind, Ty)> {
        let column = self.column(ast, scope)?;
        if column.ty != *cell {
            return self.mismatch(
                ast,
                &format!("{} in each item", self.describe(cell)),
                &column.ty,
            );
        }
        Some((ExprKind::Aggregate(function, column.into()), Ty::Uint))
    }
}
