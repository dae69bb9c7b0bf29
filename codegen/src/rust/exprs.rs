//! Expressions.
//!
//! `?` stands for a missing value or a failure, so whatever may have one goes into a closure.

use proc_macro2::{Delimiter, Group, Literal, TokenStream};
use quote::{ToTokens, quote};
use segspec_language::model::{
    Aggregate, Arithmetic, Column, Comparison, Expr, ExprKind, Function as Builtin, Medium, Part,
    Shape, Template, Ty,
};

use super::function::{Env, Function, Mode, Place, Repr};
use super::printing::string;
use super::types::ident;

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

impl<'s> Place<'s> {
    /// An `Option` of this value that can be unwrapped without moving it, and how that holds it.
    pub fn as_option(&self, ty: &Ty) -> (TokenStream, Repr) {
        let tokens = &self.tokens;
        match (ty.present(), self.repr) {
            (Ty::Uint | Ty::Bool, _) | (Ty::Text | Ty::Bytes, Repr::View) => {
                (tokens.clone(), Repr::View)
            }
            (_, Repr::Borrowed) => (tokens.clone(), Repr::Borrowed),
            (Ty::Text | Ty::Bytes, _) => (quote!(#tokens.as_deref()), Repr::View),
            (_, Repr::Owned) => (quote!(#tokens.as_ref()), Repr::Borrowed),
            (_, Repr::View) => (quote!(#tokens.as_ref()), Repr::View),
        }
    }

    fn unwrapped(self, ty: &Ty) -> Self {
        if !self.optional {
            return self;
        }
        let (option, repr) = self.as_option(ty);
        Self { tokens: quote!(#option?), repr, optional: false, ..self }
    }

    /// The value as functions take it: a number, a slice or a reference.
    pub fn value(&self, ty: &Ty) -> TokenStream {
        let tokens = &self.tokens;
        match (ty.present(), self.repr) {
            (Ty::Uint | Ty::Bool, Repr::Borrowed) => quote!(*#tokens),
            (Ty::Number, _) => quote!(#tokens.as_f64()),
            (Ty::Uint | Ty::Bool, _) | (_, Repr::View) => tokens.clone(),
            (Ty::Text, _) => quote!(#tokens.as_str()),
            (Ty::Bytes, _) => quote!(#tokens.as_slice()),
            (_, Repr::Owned) => quote!(&#tokens),
            (_, Repr::Borrowed) => tokens.clone(),
        }
    }

    /// The value in a form that outlives this place.
    pub fn lasting(&self, ty: &Ty) -> TokenStream {
        let tokens = &self.tokens;
        match (ty, self.repr) {
            (Ty::Text | Ty::Bytes, Repr::Owned | Repr::Borrowed) => quote!(#tokens.clone()),
            _ => self.value(ty),
        }
    }
}

impl<'s> Function<'_, 's> {
    /// Where the path or look-up `expr` leads. It may still be inside an `Option`.
    pub fn place(&self, expr: &Expr, env: &Env<'s>) -> Option<Place<'s>> {
        if let Some((_, place)) = env.unwrapped.iter().find(|(kind, _)| *kind == expr.kind) {
            return Some(place.clone());
        }
        match &expr.kind {
            ExprKind::Var(var) => Some(env.vars[var].clone()),
            ExprKind::Member { record, index, .. } => {
                let base = self.place(record, env)?.unwrapped(&record.ty);
                Some(self.member(&base, record.ty.present(), *index))
            }
            ExprKind::Lookup(map, key) => {
                let (map, key) =
                    (self.place(map, env)?.unwrapped(&map.ty).tokens, self.value(key, env));
                Some(Place::new(quote!(#map.get(#key)?), Repr::Borrowed, &expr.ty))
            }
            ExprKind::File(name) => {
                let name = self.name(name, env);
                let tokens = match self.mode {
                    Mode::Write => quote!(folder.written(#name)),
                    _ => quote!(report.bytes(folder, #name)),
                };
                Some(Place { tokens, repr: Repr::View, optional: true, shape: None })
            }
            _ => None,
        }
    }

    pub fn member(&self, base: &Place<'s>, record: &Ty, index: usize) -> Place<'s> {
        let Ty::Record(id) = record else { unreachable!("only records have members") };
        let (def, tokens) = (&self.spec[*id], &base.tokens);
        let field = &def.fields[index];
        let (name, in_view) = (ident(&field.name), base.repr == Repr::View);
        let repr = if in_view && !self.generator.view_is_owned(&field.shape) {
            Repr::View
        } else {
            Repr::Owned
        };
        let may_be_damaged =
            in_view && def.medium == Medium::Files && !matches!(field.shape, Shape::Named(_));
        let optional = field.ty.is_optional() || may_be_damaged;
        Place { tokens: quote!(#tokens.#name), repr, optional, shape: Some(&field.shape) }
    }

    /// The value of `expr`: a number, a slice or a reference.
    pub fn value(&self, expr: &Expr, env: &Env<'s>) -> TokenStream {
        if let Some(place) = self.place(expr, env) {
            return place.unwrapped(&expr.ty).value(&expr.ty);
        }
        let of = |expr: &Expr| operand(self.value(expr, env));
        match &expr.kind {
            ExprKind::Uint(value) if i32::try_from(*value).is_ok() => {
                Literal::u64_unsuffixed(*value).into_token_stream()
            }
            ExprKind::Uint(value) => quote!(#value),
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
                let (function, a, b) = (arithmetic(*operation), of(a), of(b));
                quote!(#function(#a, #b)?)
            }
            ExprKind::Call(function, arg) => {
                let call = self.call(*function, arg, env);
                if expr.is_derived_text() {
                    Place::new(call, Repr::Owned, &expr.ty).value(&expr.ty)
                } else {
                    call
                }
            }
            ExprKind::Aggregate(aggregate, column) => match (aggregate, self.cells(column, env)) {
                (Aggregate::Count, cells) => quote!(functions::count(#cells)),
                (Aggregate::Sum, cells) => quote!(functions::sum(#cells)?),
            },
            ExprKind::Var(_)
            | ExprKind::Member { .. }
            | ExprKind::Lookup(..)
            | ExprKind::File(_) => {
                unreachable!("these are places")
            }
        }
    }

    /// The value of `expr`, with text and bytes as `String` and `Vec<u8>`.
    pub fn owned_value(&self, expr: &Expr, env: &Env<'s>) -> TokenStream {
        match (&expr.kind, expr.ty.present()) {
            (ExprKind::Call(function, arg), _) => self.call(*function, arg, env),
            (_, Ty::Text | Ty::Bytes) => {
                let value = self.value(expr, env);
                quote!(#value.to_owned())
            }
            _ => self.value(expr, env),
        }
    }

    /// The value of `expr` in an `Option`, which is `None` if it is absent or fails.
    pub fn optional_value(&self, expr: &Expr, env: &Env<'s>) -> TokenStream {
        attempted(some(self.value(expr, env)))
    }

    fn call(&self, function: Builtin, arg: &Expr, env: &Env<'s>) -> TokenStream {
        let value = self.value(arg, env);
        match function {
            Builtin::Len => {
                let list =
                    self.place(arg, env).map_or(value, |place| place.unwrapped(&arg.ty).tokens);
                quote!(#list.len() as u64)
            }
            Builtin::Sha256 => quote!(functions::sha256(#value)),
            Builtin::AsciiJson => quote!(functions::ascii_json(#value)),
            Builtin::BitLength => quote!(functions::bit_length(#value)),
        }
    }

    fn comparison(&self, comparison: Comparison, a: &Expr, b: &Expr, env: &Env<'s>) -> TokenStream {
        let has_number = [a, b].iter().any(|side| *side.ty.present() == Ty::Number);
        let [a, b] = [a, b].map(|side| match (&side.kind, operand(self.value(side, env))) {
            (ExprKind::Uint(value), _) if has_number => {
                Literal::f64_unsuffixed(*value as f64).into_token_stream()
            }
            (_, value) if has_number && *side.ty.present() == Ty::Uint => {
                operand(quote!(#value as f64))
            }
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
        let item = Place::new(quote!(item), item_repr, item_ty);
        let cell = column.field.map_or(item.clone(), |index| self.member(&item, item_ty, index));
        match (column.field, item_repr, &column.ty) {
            (None, Repr::View | Repr::Owned, _) => items,
            (None, Repr::Borrowed, Ty::Uint | Ty::Bool) => quote!(#items.copied()),
            _ => {
                // An item of a view is a temporary, so its cell must be moved out.
                let cell =
                    if item_repr == Repr::Borrowed { cell.value(&column.ty) } else { cell.tokens };
                quote!(#items.map(|item| #cell))
            }
        }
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

    /// Wraps what `body` writes in an `if let` that unwraps all that `exprs` read.
    pub fn when_present(
        &mut self,
        exprs: &[&Expr],
        env: &Env<'s>,
        also: Option<TokenStream>,
        body: impl FnOnce(&mut Self, &Env<'s>) -> TokenStream,
    ) -> TokenStream {
        let mut inner = env.clone();
        let (mut patterns, mut options): (Vec<_>, Vec<_>) =
            also.map(|it| (quote!(true), it)).into_iter().unzip();
        for input in exprs.iter().flat_map(|expr| expr.inputs()) {
            let mut prefixes = std::iter::successors(Some(input), |path| match &path.kind {
                ExprKind::Member { record, .. } => Some(record),
                _ => None,
            });
            let optional = prefixes.find_map(|it| {
                self.place(it, env).filter(|place| place.optional).map(|place| (it, place))
            });
            let Some((path, place)) = optional else { continue };
            if inner.unwrapped.iter().any(|(kind, _)| *kind == path.kind) {
                continue;
            }
            let name = self.name_for(path, &place, exprs);
            let (option, repr) = place.as_option(&path.ty);
            patterns.push(quote!(Some(#name)));
            options.push(attempted(option));
            inner.unwrapped.push((
                path.kind.clone(),
                Place { tokens: quote!(#name), repr, optional: false, ..place },
            ));
        }
        let body = body(self, &inner);
        match (&patterns[..], &options[..]) {
            ([], _) => body,
            ([pattern], [condition]) if pattern.to_string() == "true" => {
                quote!(if #condition { #body })
            }
            ([pattern], [option]) => quote!(if let #pattern = #option { #body }),
            _ => quote!(if let (#(#patterns),*) = (#(#options),*) { #body }),
        }
    }

    /// The local for an unwrapped `path`. It hides the `Option`, unless `present()` needs that.
    fn name_for(&mut self, path: &Expr, place: &Place<'s>, exprs: &[&Expr]) -> proc_macro2::Ident {
        let mut all = exprs.iter().flat_map(|expr| expr.descendants());
        let is_needed = all.any(|expr| match &expr.kind {
            ExprKind::Present(tested) => tested.root() == path.root(),
            ExprKind::File(name) => name.exprs().any(|number| number.root() == path.root()),
            _ => false,
        });
        match (&path.kind, syn::parse2(place.tokens.clone())) {
            (ExprKind::File(name), _) => self.local(name.constant().unwrap_or("file")),
            (_, Ok(name)) if !is_needed => name,
            _ => self.local(path.field_names().last().unwrap_or(&"value")),
        }
    }
}

fn arithmetic(operation: Arithmetic) -> TokenStream {
    match operation {
        Arithmetic::Add => quote!(u64::checked_add),
        Arithmetic::Subtract => quote!(u64::checked_sub),
        Arithmetic::Multiply => quote!(u64::checked_mul),
        Arithmetic::Divide => quote!(u64::checked_div),
        Arithmetic::Remainder => quote!(u64::checked_rem),
        Arithmetic::CeilDiv => quote!(functions::ceil_div),
    }
}
