//! The expressions that write one value.

use proc_macro2::TokenStream;
use quote::quote;
use segspec_language::model::{
    Amount, Delta, Length, List, ListKind, Shape, Ty, Use, Var, Wrapper,
};

use super::{int_writer, writer_of};
use crate::rust::frames::method;
use crate::rust::function::{Env, Function, Place, Repr, used_bindings};
use crate::rust::printing::{bytes, string};
use crate::rust::types;

impl<'s> Function<'_, 's> {
    /// What must come first, and an expression that writes the value at `place` to `out`.
    pub fn write(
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
            Shape::Float(bits) => {
                let writer = types::float_coding(*bits);
                quote!(write::#writer(out, #value))
            }
            Shape::Enum(declared) => {
                let writer = int_writer(declared.int);
                quote!(#writer(out, #value.number()))
            }
            Shape::Bytes(length) | Shape::Text(length) => {
                let writer = length
                    .amount()
                    .map_or(quote!(write::unrecorded), |it| self.amount_writer(it, Var::Size, env));
                let written = quote!(write::bytes(out, #writer, #value));
                if length.amount().is_some() {
                    written
                } else {
                    self.write_framed(length, &written, env)
                }
            }
            Shape::Magic(magic, _) => {
                let magic = bytes(magic);
                quote!(write::raw(out, #magic))
            }
            Shape::Align(alignment) => {
                let (start, text) = (env.starts.last(), string(&alignment.text));
                let alignment = self.optional_value(alignment, env);
                quote!(write::padding(out, #start, #text, #alignment))
            }
            Shape::Heap { .. } => quote!(heap.finish(out)),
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
            Shape::Wrapped(wrapper, inner) => {
                return self.write_wrapped(wrapper, inner, place, ty, env);
            }
            _ => unreachable!("the checker allows no such shape here"),
        };
        (TokenStream::new(), written)
    }

    /// The writer of an `amount`. If that is measured, `measure` names the local for it.
    fn amount_writer(
        &self,
        amount: &Amount,
        measure: fn(usize) -> Var,
        env: &Env<'s>,
    ) -> TokenStream {
        match amount {
            Amount::Prefix(int) => int_writer(*int),
            Amount::Formula(expr) => {
                let (text, value) = (string(&expr.text), self.optional_value(expr, env));
                quote!(write::agreeing(#text, #value))
            }
            Amount::Measured(_) => {
                let local = &env.vars[&measure(env.field)].tokens;
                quote!(write::measuring(&mut #local))
            }
        }
    }

    /// What the statements in `body` write, marked off by `length`.
    fn write_framed(&self, length: &Length, body: &TokenStream, env: &Env<'s>) -> TokenStream {
        let contents = writer_of(body);
        match length {
            Length::Amount(amount) => {
                let amount = self.amount_writer(amount, Var::Size, env);
                quote!(write::sized(out, #amount, #contents))
            }
            Length::Terminator(terminator) => {
                let terminator = bytes(terminator);
                quote!(write::terminated(out, #terminator, #contents))
            }
            Length::Rest => body.clone(),
        }
    }

    fn write_wrapped(
        &mut self,
        wrapper: &Wrapper,
        inner: &'s Shape,
        place: &Place<'s>,
        ty: &Ty,
        env: &Env<'s>,
    ) -> (TokenStream, TokenStream) {
        if let Wrapper::If(condition) = wrapper {
            let ((option, repr), name) = (place.as_option(ty), self.local("present"));
            let (setup, written) =
                self.write(inner, &Place::new(&name, repr, ty.present()), ty.present(), env);
            let (text, holds) = (string(&condition.text), self.optional_value(condition, env));
            return (
                quote!(),
                quote!(write::when(out, (#text, #holds), #option, |out, #name| { #setup #written })),
            );
        }
        let (setup, written) = self.write(inner, place, ty, env);
        let body = quote!(#setup #written);
        let written = match wrapper {
            Wrapper::If(_) | Wrapper::AllBut(_) | Wrapper::Sized(Length::Rest) => {
                return (setup, written);
            }
            Wrapper::Sized(length) => self.write_framed(length, &body, env),
            Wrapper::Provided(arg) => {
                let (text, value) = (string(&arg.text), self.optional_value(arg, env));
                quote!(write::known(#text, #value).and_then(|_| { #body }))
            }
            Wrapper::At(offset) => {
                let (offset, contents) =
                    (self.amount_writer(offset, Var::Offset, env), writer_of(&body));
                quote!(heap.add(out, #offset, #contents))
            }
            Wrapper::Compressed(kind, _) => {
                let (method, contents) = (method(*kind), writer_of(&body));
                quote!(compression::write(out, #method, #contents))
            }
        };
        (TokenStream::new(), written)
    }

    pub(super) fn call_writer(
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
        if let (Some(packing), ListKind::Counted(count)) = (&list.packing, &list.kind) {
            let (count, packing) =
                (self.amount_writer(count, Var::Size, env), self.packing(packing, env));
            return (quote!(), quote!(packing::write(out, #count, #packing, #items)));
        }
        let Ty::List(item_ty) = ty.present() else { unreachable!("JSON is written whole") };
        let (bindings, inner) =
            list.item.used().map(|used| self.bind_arguments(used, env)).unwrap_or_default();
        let item = Place::new(quote!(item), Repr::Borrowed, item_ty);
        let delta = list.delta.map(|kind| (kind, self.local("delta")));
        let mut body = match (&delta, self.spec.plain(&list.item)) {
            (Some((Delta::Field(index), delta)), Shape::Named(used)) => {
                let def = &self.spec[used.ty];
                // A list inside has an `item` of its own, and may still read the fields of this one.
                let has_list = def.fields.iter().any(|it| matches!(it.ty.present(), Ty::List(_)));
                let name = has_list.then(|| self.local(&def.name));
                let whole =
                    name.as_ref().map_or(item, |it| Place::new(it, Repr::Borrowed, item_ty));
                let (rename, fields) =
                    (name.iter(), self.write_record(def, &whole, inner, Some((*index, delta))));
                quote!(#(let #rename = item;)* #fields)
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
        if self.spec.may_have_empty_items(list) {
            body = quote!(write::nonempty(out, |out| { #body }));
        }
        let bindings = used_bindings(&bindings, &body);
        let delta = delta.map(|(_, delta)| quote!(let mut #delta = check::Delta::default();));
        let item = quote!(#[inline(always)] |out, item| { #doubts #body });
        let (function, end) = match &list.kind {
            ListKind::Counted(count) => (quote!(list), self.amount_writer(count, Var::Size, env)),
            ListKind::Terminator(terminator) => (quote!(terminated_list), bytes(terminator)),
            ListKind::Until(condition) => {
                let (text, holds) =
                    (string(&condition.text), self.last_item_test(list, condition, env));
                (quote!(list_to_last), quote!((#text, #holds)))
            }
            _ => (quote!(list), quote!(write::unrecorded)),
        };
        (quote!(#bindings #delta #setup), quote!(write::#function(out, #end, #items, #item)))
    }
}
