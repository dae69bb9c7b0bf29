//! The readers of lists in bytes.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use segspec_language::model::{
    Amount, Check, CheckKind, Expr, Length, List, ListKind, Packing, Shape, Ty, TypeDef, Var,
};

use super::bytes::{Reading, int_parser, remembering};
use super::checks::{ItemChecks, Places};
use super::function::{Env, Function, Mode, Place, Repr, used_bindings};
use super::printing::{bytes, elided, mentions, string};
use super::types;

/// A list whose item is being written out field by field.
pub struct Enclosing<'l, 's> {
    pub list: &'s List,
    pub env: &'l Env<'s>,
    pub checks: &'l ItemChecks<'s>,
    pub delta: &'l Option<Ident>,
}

impl<'s> Function<'_, 's> {
    pub fn read_list(&mut self, list: &'s List, env: &Env<'s>) -> Reading {
        if let Some(packing) = &list.packing {
            return self.read_packed(list, packing, env).into();
        }
        let mut env = Env { repeating: None, ..env.clone() };
        let (check_setup, checks) = self.item_checks(&list.checks, &env);
        let ((counter, number), env) = (self.numbering(&checks, &mut env), &env);
        let delta = list.delta.map(|_| self.local("delta"));
        let delta_setup =
            delta.as_ref().map(|delta| quote!(let mut #delta = check::Delta::default();));
        let (bindings, inner) =
            list.item.used().map(|used| self.bind_arguments(used, env)).unwrap_or_default();
        let enclosing = Enclosing { list, env, checks: &checks, delta: &delta };
        let (is_bare, before_outer_list) =
            (checks.is_empty() && delta.is_none(), std::mem::take(&mut self.before_list));
        let mut item = match self.spec.interleaved(list) {
            Some(used) if !is_bare => {
                let body = self.read_record(&self.spec[used.ty], inner, Some(&enclosing));
                quote!(#[inline(always)] |input| { #number #body })
            }
            _ => {
                let reading = match self.spec.plain(&list.item) {
                    Shape::Named(used) if self.generator.is_string_map(&self.spec[used.ty]) => {
                        let (name, keys) = (types::name(&self.spec[used.ty]), self.local("keys"));
                        self.before_list
                            .extend(quote!(let #keys = &mut json::KnownKeys::default();));
                        let args = self.pass_bound(used, &inner);
                        let scanned = quote!(#name::scan_next(input, #keys #(, #args)*));
                        self.generator.strings_for(self.mode, &scanned).into()
                    }
                    Shape::Named(used) => {
                        let mode = if self.generator.is_parsed(&list.item) {
                            Mode::Parse
                        } else {
                            self.mode
                        };
                        self.in_mode(mode, |function| {
                            let args = function.pass_bound(used, &inner);
                            function.call_reader(used, &args).into()
                        })
                    }
                    _ => self.read_owned(&list.item, env),
                };
                if is_bare {
                    reading.parser()
                } else {
                    self.checked_item(&reading, &number, &enclosing)
                }
            }
        };
        if self.spec.may_have_empty_items(list) {
            item = quote!(read::nonempty(#item));
        }
        let (end, bindings) = (self.list_end(list, env), used_bindings(&bindings, &item));
        let item_setup = std::mem::replace(&mut self.before_list, before_outer_list);
        let function =
            if let ListKind::Counted(_) = list.kind { quote!(list) } else { quote!(list_until) };
        let parsed = if self.mode == Mode::Parse {
            quote!(read::#function(input, #end, #item))
        } else {
            let skimmer = self.skimmer(list, env);
            quote!(view::#function(input, #end, #skimmer, #item))
        };
        Reading {
            setup: quote!(#bindings #delta_setup #check_setup #counter #item_setup),
            parsed,
            finally: self.check_tiling(&checks, |_| true, &quote!(finish())),
        }
    }

    fn read_packed(&self, list: &'s List, packing: &Packing, env: &Env<'s>) -> TokenStream {
        let (count, packing) = (self.list_end(list, env), self.packing(packing, env));
        let function = if self.mode == Mode::Parse { quote!(parse) } else { quote!(scan) };
        quote!(packing::#function(input, #count, #packing))
    }

    /// The arguments that give the runtime a method and its settings.
    pub fn packing(&self, Packing { method, settings }: &Packing, env: &Env<'s>) -> TokenStream {
        let method = format_ident!("{}", format!("{method:?}"));
        let settings = settings.iter().map(|it| self.optional_value(it, env));
        quote!(packing::Method::#method, &[#(#settings),*])
    }

    /// A parser of an item that is read whole, and then checked.
    fn checked_item(
        &mut self,
        reading: &Reading,
        number: &TokenStream,
        enclosing: &Enclosing<'_, 's>,
    ) -> TokenStream {
        let Enclosing { list, env, checks, delta } = enclosing;
        let read = reading.bind(&format_ident!("item"), &None);
        let sum = delta.as_ref().map(|delta| quote!(let item = #delta.value(item);));
        let env = self.at_item(list, env, self.repr(&list.item));
        let places =
            Places { start: quote!(at), fields: Vec::new(), owner: self.spec.item_record(list) };
        let checks = self.check_item(checks, None, &env, &places);
        let body =
            remembering(&format_ident!("at"), quote!(#number #read #sum #checks Ok((input, item))));
        quote!(#[inline(always)] |input| { #body })
    }

    /// `env`, with the local `item` as the current item of `list`.
    pub fn at_item(&self, list: &'s List, env: &Env<'s>, repr: Repr) -> Env<'s> {
        let optional = matches!(self.spec.contents(&list.item), Shape::Nullable(_));
        let item = Place { tokens: quote!(item), repr, optional, shape: Some(&list.item) };
        self.with_item(env, item, self.spec.item_record(list))
    }

    pub fn with_item(&self, env: &Env<'s>, item: Place<'s>, record: Option<&TypeDef>) -> Env<'s> {
        let mut env = env.clone();
        if let Some(TypeDef { ty: ty @ Ty::Record(_), fields, .. }) = record {
            env.vars.extend(
                (0..fields.len())
                    .map(|index| (Var::ItemField(index), self.member(&item, ty, index))),
            );
        }
        env.vars.insert(Var::Item, item);
        env
    }

    /// If the field at `index` is text that leads a compound key of `list`: a local that reads it,
    /// and the parser of its length.
    pub fn repeating_key(
        &mut self,
        list: &List,
        index: usize,
        shape: &Shape,
    ) -> Option<(Ident, TokenStream)> {
        let leads = |check: &Check| matches!(&check.kind, CheckKind::Order { keys, .. } if keys.len() > 1 && keys[0].root() == Some(Var::ItemField(index)));
        let (Shape::Text(Length::Amount(Amount::Prefix(length))), true) =
            (self.spec.plain(shape), list.checks.iter().any(leads))
        else {
            return None;
        };
        let repeating = self.local("leading_key");
        self.before_list.extend(quote!(let mut #repeating = read::Repeating::default();));
        Some((repeating, int_parser(*length)))
    }

    /// A view of `list`. If it `is_whole`, it is known to fill the input.
    pub fn skim_list(&mut self, list: &'s List, env: &Env<'s>, is_whole: bool) -> TokenStream {
        if let Some(packing) = &list.packing {
            return self.read_packed(list, packing, env);
        }
        let (end, skimmer) = (self.list_end(list, env), self.skimmer(list, env));
        let function = match list.kind {
            ListKind::Counted(_) if is_whole => quote!(open),
            ListKind::Counted(_) => quote!(skip),
            _ => quote!(skip_until),
        };
        quote!(view::#function(input, #end, #skimmer))
    }

    /// The parser of the count of `list`, or of whether it is over.
    fn list_end(&self, list: &'s List, env: &Env<'s>) -> TokenStream {
        match &list.kind {
            ListKind::Counted(count) => self.amount_parser(count, env),
            ListKind::Terminator(terminator) => {
                let terminator = bytes(terminator);
                quote!(read::terminator(#terminator))
            }
            ListKind::Until(condition) => {
                let (text, holds) =
                    (string(&condition.text), self.last_item_test(list, condition, env));
                quote!(read::last_item(#text, #holds))
            }
            _ => quote!(read::end_of_input),
        }
    }

    /// A function that says whether `condition` holds of a reference to an item.
    pub fn last_item_test(&self, list: &'s List, condition: &Expr, env: &Env<'s>) -> TokenStream {
        let ty = self.spec.ty_of(&list.item);
        let is_view = self.mode != Mode::Write && self.repr(&list.item) == Repr::View;
        let (rust_type, repr) = match is_view {
            true => (elided(&self.generator.view(&list.item)), Repr::View),
            false => (self.generator.owned(&ty), Repr::Borrowed),
        };
        let holds = super::exprs::some(self.value(condition, &self.at_item(list, env, repr)));
        let item = match is_view && (ty.is_key() || ty.is_scalar()) {
            _ if !mentions(&holds, "item") => quote!(_),
            true => quote!(&item),
            false => quote!(item),
        };
        quote!(|#item: &#rust_type| #holds)
    }
}
