//! Where the paths in expressions lead, and how what may be absent is unwrapped.

use proc_macro2::TokenStream;
use quote::quote;
use segspec_language::model::{Expr, ExprKind, Medium, Shape, Ty};

use super::exprs::attempted;
use super::function::{Env, Function, Mode, Place, Repr};
use super::printing::number;
use super::types::ident;

impl<'s> Place<'s> {
    /// An `Option` of this value that can be unwrapped without moving it, and how that holds it.
    pub fn as_option(&self, ty: &Ty) -> (TokenStream, Repr) {
        let tokens = &self.tokens;
        match (ty.present(), self.repr) {
            (ty, _) if ty.is_scalar() => (tokens.clone(), Repr::View),
            (Ty::Text | Ty::Bytes, Repr::View) => (tokens.clone(), Repr::View),
            (_, Repr::Borrowed) => (tokens.clone(), Repr::Borrowed),
            (Ty::Text | Ty::Bytes, _) => (quote!(#tokens.as_deref()), Repr::View),
            (_, Repr::Owned) => (quote!(#tokens.as_ref()), Repr::Borrowed),
            (_, Repr::View) => (quote!(#tokens.as_ref()), Repr::View),
        }
    }

    pub fn unwrapped(self, ty: &Ty) -> Self {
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
            (ty, Repr::Borrowed) if ty.is_scalar() => quote!(*#tokens),
            (Ty::Number, _) => quote!(#tokens.as_f64()),
            (ty, repr) if ty.is_scalar() || repr == Repr::View => tokens.clone(),
            (Ty::Text, _) => quote!(#tokens.as_str()),
            (Ty::Bytes, _) => quote!(#tokens.as_slice()),
            (_, Repr::Owned) => quote!(&#tokens),
            _ => tokens.clone(),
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
            ExprKind::Element(list, index) => {
                let (place, index) =
                    (self.place(list, env)?.unwrapped(&list.ty), self.value(index, env));
                let items = place.value(&list.ty);
                Some(match (list.ty.present(), place.repr) {
                    (Ty::List(_), Repr::View) => {
                        Place::new(quote!(#items.get(#index)?), Repr::View, &expr.ty)
                    }
                    (Ty::Text, _) => Place::new(
                        quote!(functions::at(#items.as_bytes(), #index)?),
                        Repr::Borrowed,
                        &expr.ty,
                    ),
                    _ => {
                        Place::new(quote!(functions::at(#items, #index)?), Repr::Borrowed, &expr.ty)
                    }
                })
            }
            ExprKind::Stored(fields) if self.mode == Mode::Write => {
                let (starts, [first, end]) =
                    (&env.starts[0], [fields.start, fields.end].map(|it| number(it as u64)));
                Some(Place::new(
                    quote!(write::stored(out, &#starts, #first..#end)),
                    Repr::View,
                    &expr.ty,
                ))
            }
            ExprKind::Stored(fields) => {
                let (start, end) = (&env.starts[fields.start], &env.starts[fields.end]);
                Some(Place::new(quote!(read::between(#start, #end)), Repr::View, &expr.ty))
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
