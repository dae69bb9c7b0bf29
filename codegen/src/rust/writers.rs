//! The writers. They work out all that can be derived, and doubt what may break a rule.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use segspec_language::model::{
    Check, CheckKind, Delta, File, Folders, Int, List, ListKind, Medium, Shape, Ty, TypeDef, Use,
    Var,
};

use super::checks::field_context;
use super::exprs::{attempted, some};
use super::function::{Env, Function, Mode, Place, Repr, field_value, used_bindings};
use super::{Generator, types};

fn int_writer(int: Int) -> TokenStream {
    let name = format_ident!("{}", int.name());
    quote!(write::#name)
}

/// A function of `out` with this `body`.
fn writer_of(body: &TokenStream) -> TokenStream {
    quote!(|out| { #body })
}

impl<'s> Generator<'s> {
    pub fn writer(&self, def: &'s TypeDef) -> Option<TokenStream> {
        let mut function = self.function(Mode::Write);
        let env = function.take_arguments(def);
        let (receiver, whole) = if def.is_alias {
            let (name, rust_type) = (function.local("value"), self.borrowed(&def.ty));
            let repr = if def.ty.is_key() { Repr::View } else { Repr::Borrowed };
            (quote!(#name: #rust_type), Place::new(name, repr, &def.ty))
        } else {
            (quote!(&self), Place::new(quote!(self), Repr::Borrowed, &def.ty))
        };
        let (target, body) = match def.medium {
            Medium::Json => return None,
            Medium::Files => {
                (quote!(folder: &mut rt::FolderWriter<'_>), function.write_folder(def, &whole, env))
            }
            Medium::Bytes => {
                (quote!(out: &mut write::Out), function.write_record(def, &whole, env, None))
            }
        };
        let signature = function.signature(&body);
        Some(quote! {
            /// Writes the value, working out all that can be derived. It doubts what may break a rule.
            #[inline]
            pub fn write(#receiver, #target, #signature) -> write::Written { #body }
        })
    }
}

impl<'s> Function<'_, 's> {
    /// Puts the fields of `whole` into `env`, and copies those that have a computed part.
    fn take_fields(
        &mut self,
        def: &'s TypeDef,
        whole: &Place<'s>,
        env: &mut Env<'s>,
    ) -> TokenStream {
        let mut copies = TokenStream::new();
        for (index, field) in def.fields.iter().enumerate() {
            let mut place =
                if def.is_alias { whole.clone() } else { self.member(whole, &def.ty, index) };
            if def.computes(index) {
                let (name, original) = (self.local(&field.name), place.tokens);
                let copy = match field.ty.present() {
                    Ty::Uint | Ty::Bool => original,
                    _ if place.repr == Repr::View => quote!(#original.to_owned()),
                    _ => quote!(#original.clone()),
                };
                copies.extend(quote!(let mut #name = #copy;));
                place = Place::new(name, Repr::Owned, &field.ty);
            }
            env.vars.insert(Var::Field(index), place);
        }
        copies
    }

    /// Sets the fields that `checks` compute.
    fn compute(&mut self, checks: &'s [Check], env: &Env<'s>) -> TokenStream {
        let assignments = checks.iter().filter_map(|check| {
            let CheckKind::Computed { target, formula } = &check.kind else { return None };
            let (place, derived) =
                (self.place(target, env)?.tokens, attempted(some(self.owned_value(formula, env))));
            Some(if target.ty.is_optional() {
                quote!(write::derive(#derived.map(Some), &mut #place);)
            } else {
                quote!(write::derive(#derived, &mut #place);)
            })
        });
        assignments.collect()
    }

    /// Writes the fields of `whole`. With a `delta`, the field at its index is stored as a gap.
    fn write_record(
        &mut self,
        def: &'s TypeDef,
        whole: &Place<'s>,
        mut env: Env<'s>,
        delta: Option<(usize, &Ident)>,
    ) -> TokenStream {
        let (copies, computed) =
            (self.take_fields(def, whole, &mut env), self.compute(&def.checks, &env));
        if def.json.is_some() {
            let (doubts, text) =
                (self.doubt_json(def, &env), self.write_json_text(def, whole, &env));
            return quote!(#copies #computed #doubts #text);
        }
        let doubts = self.doubt_fields(def, &env);
        let mut steps = def
            .fields
            .iter()
            .enumerate()
            .map(|(index, field)| {
                let mut place = env.vars[&Var::Field(index)].clone();
                if let Some((_, delta)) = delta.filter(|(at, _)| *at == index) {
                    let value = place.value(&field.ty);
                    place = Place::new(quote!(#delta.gap(#value)), Repr::View, &field.ty);
                }
                let ((setup, written), context) =
                    (self.write(&field.shape, &place, &field.ty, &env), field_context(def, index));
                quote!(#setup #written #context)
            })
            .collect::<Vec<_>>();
        let last = steps.pop();
        quote!(#copies #computed #doubts #(#steps?;)* #last)
    }

    fn write_json_text(
        &mut self,
        def: &'s TypeDef,
        whole: &Place<'s>,
        env: &Env<'s>,
    ) -> TokenStream {
        let computed = def.fields.iter().enumerate().filter(|(index, _)| def.computes(*index));
        let computed: Vec<_> = computed
            .map(|(index, it)| {
                field_value(&types::ident(&it.name), &env.vars[&Var::Field(index)].tokens)
            })
            .collect();
        let rest = (computed.len() < def.fields.len()).then(|| quote!(..self.clone()));
        let value = if computed.is_empty() {
            whole.tokens.clone()
        } else {
            quote!(&Self { #(#computed,)* #rest })
        };
        let body = quote!(json::write(out, Self::TEXT.escape, #value); Ok(()));
        match def.json.as_ref().and_then(|text| text.length).map(int_writer) {
            Some(length) => quote!(write::sized(out, #length, |out| { #body })),
            None => body,
        }
    }

    /// What must come first, and an expression that writes the value at `place` to `out`.
    fn write(
        &mut self,
        shape: &'s Shape,
        place: &Place<'s>,
        ty: &Ty,
        env: &Env<'s>,
    ) -> (TokenStream, TokenStream) {
        let value = place.value(ty);
        let written = match self.spec.plain(shape) {
            Shape::Int(int) => {
                let writer = int_writer(*int);
                quote!(#writer(out, #value))
            }
            Shape::Bytes(length) | Shape::Text(length) => {
                let length = int_writer(*length);
                quote!(write::bytes(out, #length, #value))
            }
            Shape::List(list) => return self.write_list(list, &value, ty, env),
            Shape::Named(used) => {
                let args = self.pass(used, env);
                self.call_writer(used, &value, &quote!(out), &args)
            }
            Shape::Slice(slice) => {
                let (offset, length, pool) =
                    (int_writer(slice.offset), int_writer(slice.length), self.pool(&slice.pool));
                let (setup, contents) = self.write(&slice.contents, place, ty, env);
                let contents = writer_of(&quote!(#setup #contents));
                quote!(write::slice(out, #offset, #length, #pool, #contents))
            }
            _ => unreachable!("the checker allows no such shape here"),
        };
        (TokenStream::new(), written)
    }

    fn call_writer(
        &self,
        used: &Use,
        value: &TokenStream,
        target: &TokenStream,
        args: &[TokenStream],
    ) -> TokenStream {
        let name = types::name(&self.spec[used.ty]);
        quote!(#name::write(#value, #target #(, #args)*))
    }

    fn write_list(
        &mut self,
        list: &'s List,
        items: &TokenStream,
        ty: &Ty,
        env: &Env<'s>,
    ) -> (TokenStream, TokenStream) {
        let (ListKind::Counted(count), Ty::List(item_ty)) = (list.kind, ty.present()) else {
            unreachable!("JSON is written whole")
        };
        let (bindings, inner) =
            list.item.used().map(|used| self.bind_arguments(used, env)).unwrap_or_default();
        let item = Place::new(quote!(item), Repr::Borrowed, item_ty);
        let delta = list.delta.map(|kind| (kind, self.local("delta")));
        let body = match (&delta, self.spec.plain(&list.item)) {
            (Some((Delta::Field(index), delta)), Shape::Named(used)) => {
                self.write_record(&self.spec[used.ty], &item, inner, Some((*index, delta)))
            }
            (Some((_, delta)), shape) => {
                self.write(
                    shape,
                    &Place::new(quote!(#delta.gap(*item)), Repr::View, item_ty),
                    item_ty,
                    env,
                )
                .1
            }
            (None, Shape::Named(used)) => {
                let args = self.pass_bound(used, &inner);
                self.call_writer(used, &item.value(item_ty), &quote!(out), &args)
            }
            (None, shape) => self.write(shape, &item, item_ty, env).1,
        };
        let (setup, doubts) = self.doubt_items(list, env);
        let (count, bindings) = (int_writer(count), used_bindings(&bindings, &body));
        let delta = delta.map(|(_, delta)| quote!(let mut #delta = check::Delta::default();));
        let item = quote!(#[inline(always)] |out, item| { #doubts #body });
        (quote!(#bindings #delta #setup), quote!(write::list(out, #count, #items, #item)))
    }

    /// Writes the files that hold nothing computed first, since the others may record them.
    fn write_folder(
        &mut self,
        def: &'s TypeDef,
        whole: &Place<'s>,
        mut env: Env<'s>,
    ) -> TokenStream {
        let mut body = self.take_fields(def, whole, &mut env);
        let (late, early): (Vec<usize>, Vec<usize>) =
            (0..def.fields.len()).partition(|&index| def.computes(index));
        let is_list = |&index: &usize| {
            matches!(
                (&def.fields[index].shape, &def.fields[index].ty),
                (Shape::File(_), Ty::List(_))
            )
        };
        let lists: Vec<_> = early
            .iter()
            .copied()
            .filter(is_list)
            .map(|index| env.vars[&Var::Field(index)].tokens.clone())
            .collect();
        let writers: Vec<_> =
            early.iter().map(|&index| self.write_member(def, index, &env)).collect();
        if lists.len() > 1
            && early.iter().all(|&index| matches!(def.fields[index].shape, Shape::File(_)))
        {
            body.extend(
                quote!(folder.each(#(#lists.len())+*, &[#(&|folder| { #writers Ok(()) }),*])?;),
            );
        } else {
            body.extend(writers);
        }
        body.extend(self.compute(&def.checks, &env));
        body.extend(
            late.into_iter()
                .map(|index| self.write_member(def, index, &env))
                .collect::<TokenStream>(),
        );
        let doubt = self.doubt_folder(def);
        quote!(#body #doubt Ok(()))
    }

    fn write_member(&mut self, def: &'s TypeDef, index: usize, env: &Env<'s>) -> TokenStream {
        let (field, place, context) =
            (&def.fields[index], &env.vars[&Var::Field(index)], field_context(def, index));
        match &field.shape {
            Shape::File(file) => self.write_file(file, place, &field.ty, env, &context),
            Shape::Folders(folders) => self.write_folders(folders, &place.tokens, env, &context),
            Shape::Named(used) => {
                let args = self.pass(used, env);
                let call = self.call_writer(used, &place.value(&field.ty), &quote!(folder), &args);
                quote!(#call #context?;)
            }
            _ => unreachable!("the checker allows only files in a folder"),
        }
    }

    fn write_file(
        &mut self,
        file: &'s File,
        place: &Place<'s>,
        ty: &Ty,
        env: &Env<'s>,
        context: &Option<TokenStream>,
    ) -> TokenStream {
        let (names, pools): (Vec<_>, Vec<_>) =
            file.pools.iter().map(|pool| (pool, self.pool(pool))).unzip();
        let write = |function: &mut Self, name: TokenStream, place: &Place<'s>| {
            let (setup, contents) = function.write(&file.contents, place, ty, env);
            let contents = writer_of(&quote!(#setup #contents));
            quote! {
                #(let #pools = &mut write::Out::default();)*
                folder.file(#name, #contents) #context?;
                #(folder.insert(#names, std::mem::take(#pools));)*
            }
        };
        if let Some(name) = file.name.constant() {
            return write(self, quote!(#name), place);
        }
        let (option, repr) = if place.optional {
            place.as_option(ty)
        } else {
            (some(place.value(ty)), if ty.is_key() { Repr::View } else { Repr::Borrowed })
        };
        let (name, value, template) = (
            self.local("name"),
            self.local("contents"),
            attempted(some(self.owned_name(&file.name, env))),
        );
        let body = write(self, quote!(&#name), &Place::new(&value, repr, ty.present()));
        quote!(if let Some((#name, #value)) = rt::FolderWriter::named(#template, #option) #context? { #body })
    }

    fn write_folders(
        &mut self,
        folders: &'s Folders,
        items: &TokenStream,
        outer: &Env<'s>,
        context: &Option<TokenStream>,
    ) -> TokenStream {
        let Some(Place { tokens: entries, .. }) = self.place(&folders.over, outer) else {
            unreachable!("the checker allows only a path")
        };
        let (over, env) =
            (super::printing::string(&folders.over.text), self.at_entry(folders, outer));
        let (name, args) = (self.name(&folders.name, &env), self.pass(&folders.item, &env));
        let (call, computed) = (
            self.call_writer(&folders.item, &quote!(item), &quote!(folder), &args),
            self.compute(&folders.checks, &env),
        );
        let body = quote! {
            let entry = &#entries[index];
            let folder = &mut folder.child(#name);
            #call.item(index) #context?;
        };
        let computed =
            (!computed.is_empty()).then(|| quote!(let entry = &mut #entries[index]; #computed));
        quote! {
            rt::FolderWriter::one_each(#over, #entries.len(), #items.len()) #context?;
            for (index, item) in #items.iter().enumerate() { #body #computed }
        }
    }
}
