//! Operators in expressions.

use super::Checker;
use super::scope::Scope;
use crate::diagnostic::Diagnostic;
use crate::model::{Arithmetic, Comparison, Expr, ExprKind, Ty, Width};
use crate::syntax::expr::{Ast, Operator};

const SIGNED: Ty = Ty::Int(Width::WIDE);

impl Checker<'_> {
    pub(super) fn negative(&mut self, operand: &Ast, scope: &Scope) -> Option<(ExprKind, Ty)> {
        let operand = self.typed(operand, &SIGNED, scope)?;
        let zero = Expr { kind: ExprKind::Int(0), ty: SIGNED, text: "0".to_owned() };
        let kind = match operand.kind {
            ExprKind::Int(value) => ExprKind::Int(-value),
            _ => ExprKind::Arithmetic(Arithmetic::Subtract, zero.into(), operand.into()),
        };
        Some((kind, SIGNED))
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: &Ast,
        right: &Ast,
        scope: &Scope,
    ) -> Option<(ExprKind, Ty)> {
        let (a, b) = (self.expression(left, scope), self.expression(right, scope));
        let (a, b) = (a?, b?);
        let has_sign = a.ty.is_signed() || b.ty.is_signed();
        let ty = match operator {
            Operator::Arithmetic(operation) if has_sign && operation.takes_signs() => SIGNED,
            Operator::Arithmetic(_) => Ty::UINT,
            Operator::And | Operator::Or => Ty::Bool,
            Operator::Compare(comparison) => {
                let Some(ty) = self.compared_as(comparison, left, [&a, &b])? else {
                    return Some((ExprKind::Compare(comparison, a.into(), b.into()), Ty::Bool));
                };
                ty
            }
        };
        let (a, b) = (self.coerced(a, left, &ty), self.coerced(b, right, &ty));
        let (a, b) = (a?.into(), b?.into());
        Some(match operator {
            Operator::Arithmetic(operation) => (ExprKind::Arithmetic(operation, a, b), ty),
            Operator::Compare(comparison) => (ExprKind::Compare(comparison, a, b), Ty::Bool),
            Operator::And => (ExprKind::And(a, b), ty),
            Operator::Or => (ExprKind::Or(a, b), ty),
        })
    }

    /// The type that both sides must have. There is none if they compare as floats.
    fn compared_as(
        &mut self,
        comparison: Comparison,
        left: &Ast,
        [a, b]: [&Expr; 2],
    ) -> Option<Option<Ty>> {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let refusal = |message: String, help| Diagnostic::new(&left.word.span, message).help(help);
        match (a.ty.present(), b.ty.present()) {
            (Ty::Int(a), Ty::Int(b)) => {
                Some(Some(if a.is_signed || b.is_signed { SIGNED } else { Ty::UINT }))
            }
            (Ty::Number | Ty::Float(_) | Ty::Int(_), Ty::Number | Ty::Float(_) | Ty::Int(_)) => {
                Some(None)
            }
            (Ty::Bool, _) if !is_equality => self.report(refusal(
                "conditions have no order".into(),
                "join two comparisons with `and`",
            )),
            (Ty::Text, ty @ (Ty::Bytes | Ty::Enum(_))) => Some(Some(ty.clone())),
            (ty, _) if ty.is_key() || matches!(ty, Ty::Number | Ty::Float(_)) => {
                Some(Some(ty.clone()))
            }
            (ty, _) => {
                let message = format!("{} cannot be compared", self.describe(ty));
                self.report(refusal(message, "`len(...)` gives the length of a list"))
            }
        }
    }
}
