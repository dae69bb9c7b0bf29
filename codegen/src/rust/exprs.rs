//! Expressions.
//!
//! `?` stands for a missing value or a failure, so whatever may have one goes into a closure.

use proc_macro2::{Delimiter, Group, Literal, TokenStream};
use quote::{ToTokens, quote};
use segspec_language::model::{
    Aggregate, Arithmetic, Column, Comparison, Expr, ExprKind, Function as Builtin, Part, Template,
    Ty, Width,
};

use super::function::{Env, Function, Place, Repr};
use super::printing::{bytes, number, string};
use super::types;

/// `tokens` as one operand. The printer adds the parentheses that precedence calls for.
fn operand(tokens: TokenStream) -> TokenStream {
    Group::new(Delimiter::None, tokens).into_token_stream()
}

pub fn has_question_mark(tokens: &TokenStream) -> bool {
    tokens.clone().into_iter().any(|token| match token {
        proc_macro2::TokenTree::Group(group) => has_question_mark(&group.stream()),
        proc_macro2::TokenTree::Punct(punct) => punct.as_char() == '?',
        _ => false,
    })
}

/// An `Option`, in a closure if it uses `?`.
pub fn attempted(option: TokenStream) -> TokenStream {
    if has_question_mark(&option) { quote!(check::attempt(|| #option)) } else { option }
}

/// `Some(value)`, without unwrapping just to wrap again.
pub fn some(value: TokenStream) -> TokenStream {
    match syn::parse2(value.clone()) {
        Ok(syn::Expr::Try(unwrapped)) => unwrapped.expr.into_token_stream(),
        _ => quote!(Some(#value)),
    }
}

/// The conversion of a value of type `ty` to what expressions work in, if it needs one.
fn widening(ty: &Ty) -> Option<TokenStream> {
    match ty.present() {
        Ty::Int(width) if width.is_signed => Some(quote!(i128::from)),
        Ty::Int(width) if width.in_memory() != Width::UINT => Some(quote!(u64::from)),
        Ty::Float(32) => Some(quote!(f64::from)),
        _ => None,
    }
}

fn widened(value: TokenStream, ty: &Ty) -> TokenStream {
    widening(ty).map_or(value.clone(), |widen| quote!(#widen(#value)))
}

impl<'s> Function<'_, 's> {
    /// The value of `expr`: a slice, a reference, or a number as `u64`, `i128` or `f64`.
    pub fn value(&self, expr: &Expr, env: &Env<'s>) -> TokenStream {
        if let Some(place) = self.place(expr, env) {
            return widened(place.unwrapped(&expr.ty).value(&expr.ty), &expr.ty);
        }
        let of = |expr: &Expr| operand(self.value(expr, env));
        match &expr.kind {
            ExprKind::Int(value) if i32::try_from(*value).is_ok() => number(*value),
            ExprKind::Int(value) if expr.ty.is_signed() => quote!(#value),
            ExprKind::Int(value) => Literal::u64_suffixed(*value as u64).into_token_stream(),
            ExprKind::Bytes(value) => {
                let literal = bytes(value);
                quote!(#literal.as_slice())
            }
            ExprKind::Variant(index) => {
                let Ty::Enum(id) = expr.ty else { unreachable!("only an enum has variants") };
                let (name, variant) = (
                    types::name(&self.spec[id]),
                    types::variant(&self.spec.enum_of(id).variants[*index].name),
                );
                quote!(#name::#variant)
            }
            ExprKind::Convert(operand) => match self.value(operand, env) {
                value if expr.ty.is_signed() => quote!(i128::from(#value)),
                value => quote!(u64::try_from(#value).ok()?),
            },
            ExprKind::Bool(value) => quote!(#value),
            ExprKind::Text(text) => string(text).into_token_stream(),
            ExprKind::Present(path) => {
                let Some(Place { tokens, .. }) =
                    self.place(path, &Env { unwrapped: Vec::new(), ..env.clone() })
                else {
                    unreachable!("the checker allows only a path")
                };
                if has_question_mark(&tokens) {
                    quote!(check::holds(|| Some(#tokens.is_some())))
                } else {
                    quote!(#tokens.is_some())
                }
            }
            ExprKind::Not(condition) => {
                let condition = of(condition);
                quote!(!#condition)
            }
            ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                let (a, b) = (of(a), of(b));
                if matches!(expr.kind, ExprKind::And(..)) {
                    quote!(#a && #b)
                } else {
                    quote!(#a || #b)
                }
            }
            ExprKind::Compare(comparison, a, b) => self.comparison(*comparison, a, b, env),
            ExprKind::Arithmetic(operation, a, b) => {
                arithmetic(*operation, &self.generator.owned(&expr.ty), &of(a), &of(b))
            }
            ExprKind::Call(function, arg) => {
                let call = self.call(*function, arg, &expr.ty, env);
                if expr.is_derived_text() {
                    Place::new(call, Repr::Owned, &expr.ty).value(&expr.ty)
                } else {
                    call
                }
            }
            ExprKind::Aggregate(aggregate, column) => match (aggregate, self.cells(column, env)) {
                (Aggregate::Count, cells) => quote!(functions::count(#cells)),
                (Aggregate::Max, cells) => quote!(functions::max(#cells)),
                (Aggregate::Sum, cells) => quote!(functions::sum(#cells)?),
            },
            ExprKind::Var(_)
            | ExprKind::Member { .. }
            | ExprKind::Lookup(..)
            | ExprKind::Element(..)
            | ExprKind::Stored(_)
            | ExprKind::File(_) => {
                unreachable!("these are places")
            }
        }
    }

    /// The value of `expr`, with text and bytes as `String` and `Vec<u8>`.
    pub fn owned_value(&self, expr: &Expr, env: &Env<'s>) -> TokenStream {
        match (&expr.kind, expr.ty.present()) {
            (ExprKind::Call(function, arg), _) => self.call(*function, arg, &expr.ty, env),
            (_, Ty::Text | Ty::Bytes) => {
                let value = self.value(expr, env);
                quote!(#value.to_owned())
            }
            _ => self.value(expr, env),
        }
    }

    /// The value of `expr` in an `Option`, which is `None` if it is absent or fails.
    pub fn optional_value(&self, expr: &Expr, env: &Env<'s>) -> TokenStream {
        let kept = env.kept.iter().find(|(kind, _)| *kind == expr.kind);
        kept.map_or_else(|| attempted(some(self.value(expr, env))), |(_, value)| value.clone())
    }

    fn call(&self, function: Builtin, arg: &Expr, gives: &Ty, env: &Env<'s>) -> TokenStream {
        let value = self.value(arg, env);
        match function {
            Builtin::Len => {
                let list =
                    self.place(arg, env).map_or(value, |place| place.unwrapped(&arg.ty).tokens);
                quote!(#list.len() as u64)
            }
            Builtin::Sha256 if *gives == Ty::Text => quote!(functions::sha256(#value)),
            Builtin::Sha1 if *gives == Ty::Text => quote!(functions::hex(&checksums::sha1(#value))),
            Builtin::Sha256 => quote!(checksums::sha256(#value)),
            Builtin::Sha1 => quote!(checksums::sha1(#value)),
            Builtin::Crc32 => quote!(u64::from(checksums::crc32(#value))),
            Builtin::Crc32c => quote!(u64::from(checksums::crc32c(#value))),
            Builtin::Adler32 => quote!(u64::from(checksums::adler32(#value))),
            Builtin::AsciiJson => quote!(functions::ascii_json(#value)),
            Builtin::BitLength => quote!(functions::bit_length(#value)),
        }
    }

    fn comparison(&self, comparison: Comparison, a: &Expr, b: &Expr, env: &Env<'s>) -> TokenStream {
        let has_number =
            [a, b].iter().any(|side| matches!(side.ty.present(), Ty::Number | Ty::Float(_)));
        let [a, b] = [a, b].map(|side| match (&side.kind, operand(self.value(side, env))) {
            (ExprKind::Int(value), _) if has_number => {
                Literal::f64_unsuffixed(*value as f64).into_token_stream()
            }
            (_, value) if has_number && side.ty.width().is_some() => operand(quote!(#value as f64)),
            (_, value) => value,
        });
        match comparison {
            Comparison::Equal => quote!(#a == #b),
            Comparison::NotEqual => quote!(#a != #b),
            // After a cast, `<` would open generic arguments.
            Comparison::Less
                if ["as u64", "as f64"]
                    .iter()
                    .any(|cast| a.to_string().trim_end().ends_with(cast)) =>
            {
                quote!((#a) < #b)
            }
            Comparison::Less => quote!(#a < #b),
            Comparison::LessOrEqual => quote!(#a <= #b),
            Comparison::Greater => quote!(#a > #b),
            Comparison::GreaterOrEqual => quote!(#a >= #b),
        }
    }

    /// An iterator over the cells of `column`.
    pub fn cells(&self, column: &Column, env: &Env<'s>) -> TokenStream {
        let Some(list) = self.place(&column.over, env) else {
            unreachable!("the checker allows only a path")
        };
        let Place { tokens, repr, shape, .. } = list.unwrapped(&column.over.ty);
        let (items, item_ty) = match column.over.ty.present() {
            Ty::Map(value) => (quote!(#tokens.values()), value),
            Ty::List(item) => (quote!(#tokens.iter()), item),
            _ => unreachable!("the checker allows only lists and maps"),
        };
        let item_shape = shape.and_then(|shape| self.spec.contents(shape).inner());
        let item_repr =
            item_shape.filter(|_| repr == Repr::View).map_or(Repr::Borrowed, |it| self.repr(it));
        let item = Place::new(quote!(entry), item_repr, item_ty);
        let cell = column.field.map_or(item.clone(), |index| self.member(&item, item_ty, index));
        let cells = match (column.field, item_repr) {
            (None, Repr::View | Repr::Owned) => items,
            (None, Repr::Borrowed) if column.ty.is_scalar() => quote!(#items.copied()),
            _ => {
                // An item of a view is a temporary, so its cell must be moved out.
                let cell =
                    if item_repr == Repr::Borrowed { cell.value(&column.ty) } else { cell.tokens };
                quote!(#items.map(|entry| #cell))
            }
        };
        let cells = widening(&column.ty).map_or(cells.clone(), |widen| quote!(#cells.map(#widen)));
        let Some((comparison, constant)) = &column.test else { return cells };
        let (operator, constant) =
            (comparison.spelling().parse::<TokenStream>().ok(), self.value(constant, env));
        // Owned text and bytes can be equal to a slice, but have no order beside one.
        let is_plain = column.ty.is_scalar()
            || item_repr == Repr::Borrowed
            || matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let cell = if is_plain { quote!(cell) } else { quote!(&cell[..]) };
        quote!(#cells.map(|cell| #cell #operator #constant))
    }

    /// The name that `template` gives, as a `&str`.
    pub fn name(&self, template: &Template, env: &Env<'s>) -> TokenStream {
        match template.constant() {
            Some(name) => quote!(#name),
            None => {
                let name = self.owned_name(template, env);
                quote!(&#name)
            }
        }
    }

    pub fn owned_name(&self, template: &Template, env: &Env<'s>) -> TokenStream {
        if let Some(name) = template.constant() {
            return quote!(#name.to_owned());
        }
        let pattern = template.parts.iter().map(|part| match part {
            Part::Text(text) => text.clone(),
            Part::Number { digits: 0 | 1, .. } => "{}".to_owned(),
            Part::Number { digits, .. } => format!("{{:0{digits}}}"),
        });
        let (pattern, numbers) =
            (pattern.collect::<String>(), template.exprs().map(|it| self.value(it, env)));
        quote!(format!(#pattern, #(#numbers),*))
    }
}

/// `operation` on `a` and `b`, which are of the type `integer`.
fn arithmetic(
    operation: Arithmetic,
    integer: &TokenStream,
    a: &TokenStream,
    b: &TokenStream,
) -> TokenStream {
    let function = match operation {
        Arithmetic::And => return quote!(#a & #b),
        Arithmetic::Or => return quote!(#a | #b),
        Arithmetic::Xor => return quote!(#a ^ #b),
        Arithmetic::Add => quote!(#integer::checked_add),
        Arithmetic::Subtract => quote!(#integer::checked_sub),
        Arithmetic::Multiply => quote!(#integer::checked_mul),
        Arithmetic::Divide => quote!(#integer::checked_div),
        Arithmetic::Remainder => quote!(#integer::checked_rem),
        Arithmetic::Min => quote!(#integer::min),
        Arithmetic::Max => quote!(#integer::max),
        Arithmetic::CeilDiv => quote!(functions::ceil_div),
        Arithmetic::ExactDiv => quote!(functions::exact_div),
        Arithmetic::ShiftLeft => quote!(functions::shift_left),
        Arithmetic::ShiftRight => quote!(functions::shift_right),
    };
    let verdict = (!operation.is_total()).then(|| quote!(?));
    quote!(#function(#a, #b) #verdict)
}
