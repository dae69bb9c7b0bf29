//! The types that decode the items of a lazy list.

use std::collections::{BTreeSet, HashMap};

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use segspec_language::model::{Delta, Expr, Field, List, Shape, Ty, TypeDef};

use super::function::{Env, Function, Mode, field_value};
use super::lanes::is_uvarint;
use super::printing::number;
use super::views::lacks_view;
use super::{Generator, types};

impl<'s> Generator<'s> {
    /// The lists of `def` that need a skimmer of their own.
    fn skimmed_lists(&self, def: &'s TypeDef) -> impl Iterator<Item = (&'s Field, &'s List)> {
        def.fields.iter().filter(move |_| !lacks_view(def)).filter_map(|field| {
            let is_lazy = !field
                .shape
                .layers()
                .any(|it| !matches!(it, Shape::Named(_)) && self.is_parsed(it));
            let list = field
                .shape
                .list()
                .filter(|it| is_lazy && !it.is_json() && !is_uvarint(self.spec, &it.item));
            Some(field).zip(list)
        })
    }

    pub fn skimmer_names(&self) -> HashMap<*const List, Ident> {
        let mut taken: BTreeSet<String> =
            self.spec.types.iter().map(|def| def.name.clone()).collect();
        let mut names = HashMap::new();
        for def in &self.spec.types {
            for (field, list) in self.skimmed_lists(def) {
                let part =
                    if def.is_alias { String::new() } else { field.name.to_upper_camel_case() };
                let mut name = format!("{}{part}Skimmer", def.name);
                while !taken.insert(name.clone()) {
                    name.push('2');
                }
                names.insert(std::ptr::from_ref(list), format_ident!("{name}"));
            }
        }
        names
    }

    fn item_pools(&self, list: &List) -> &'s [String] {
        list.item.used().map_or(&[], |used| &self.spec[used.ty].pools)
    }

    /// What the items of `list` need from around it, and the skimmer's field for each.
    fn kept<'l>(&self, list: &'l List) -> Vec<(Ident, &'l Expr)> {
        let mut needed = self.spec.layout_of(&list.item);
        needed.retain(|expr| expr.vars().next().is_some());
        let twins = |index: usize| needed[..index].iter().all(|it| it.kind != needed[index].kind);
        (0..needed.len())
            .filter(|&index| twins(index))
            .map(|index| (format_ident!("given_{index}"), needed[index]))
            .collect()
    }

    pub fn skimmer_type(&self, list: &List) -> TokenStream {
        let Some(name) = self.skimmers.get(&std::ptr::from_ref(list)) else {
            let gaps = list.delta.is_some();
            return quote!(view::Uvarints<'a, #gaps>);
        };
        if self.item_pools(list).is_empty() { quote!(#name) } else { quote!(#name<'a>) }
    }

    /// The skimmers for the lists of `def`.
    pub fn skimmers(&self, def: &'s TypeDef) -> TokenStream {
        let skimmers = self.skimmed_lists(def).map(|(field, list)| {
            let mut function = self.function(Mode::Skim);
            let (pools, locals): (Vec<_>, Vec<_>) = function.pool_members(list).into_iter().unzip();
            let members = pools.iter().map(|pool| quote!(#pool: rt::Pool<'a>));
            let members: Vec<_> = members.chain(self.state_members(list)).collect();
            let members = if members.is_empty() { quote!(;) } else { quote!({ #(#members),* }) };
            let (skimmer, item) = (self.skimmer_type(list), self.view(&list.item));
            let size = self.spec.traits(&list.item).fixed_size().filter(|_| list.delta.is_none());
            let stride =
                size.map(number).map(|size| quote!(const STRIDE: Option<usize> = Some(#size);));
            let body = function.skim_item(list);
            let part = if def.is_alias { String::new() } else { format!("`{}` in ", field.name) };
            let summary = format!(
                " Decodes the items of {part}a [`{}`] as they are asked for.",
                types::view_name(def)
            );
            quote! {
                #[doc = #summary]
                #[derive(Clone, Copy, Debug)]
                pub struct #skimmer #members

                impl<'a> view::Skim<'a> for #skimmer {
                    type Item = #item;
                    #stride

                    #[inline(always)]
                    fn skim(&mut self, input: &'a [u8]) -> rt::Parsed<'a, Self::Item> {
                        #(let #locals = self.#pools;)*
                        #body
                    }
                }
            }
        });
        skimmers.collect()
    }

    /// The fields of the skimmer of `list`, short of its pools.
    fn state_members(&self, list: &List) -> Vec<TokenStream> {
        let kept = self.kept(list).into_iter().map(|(name, expr)| {
            let rust_type =
                self.owned(if expr.ty.width().is_some() { &Ty::UINT } else { expr.ty.present() });
            quote!(#name: Option<#rust_type>)
        });
        let delta = list.delta.map(|delta| match (delta, self.spec.item_record(list)) {
            (Delta::Field(index), Some(record)) => self.owned(&record.fields[index].ty),
            _ => self.owned(&self.spec.ty_of(&list.item)),
        });
        kept.chain(delta.map(|integer| quote!(delta: check::Delta<#integer>))).collect()
    }
}

impl<'s> Function<'_, 's> {
    /// For each pool of the items of `list`: the skimmer's field for it, and this function's local.
    fn pool_members(&mut self, list: &List) -> Vec<(Ident, Ident)> {
        let pools = self.generator.item_pools(list).iter().enumerate();
        pools.map(|(index, pool)| (format_ident!("pool_{index}"), self.pool(pool))).collect()
    }

    /// A skimmer at the start of `list`.
    pub fn skimmer(&mut self, list: &List, env: &Env<'s>) -> TokenStream {
        let Some(name) = self.generator.skimmers.get(&std::ptr::from_ref(list)) else {
            let gaps = list.delta.is_some();
            return quote!(view::Uvarints::<#gaps>::default());
        };
        let pools = self
            .pool_members(list)
            .into_iter()
            .map(|(member, local)| field_value(&member, &quote!(#local)));
        let kept = self
            .generator
            .kept(list)
            .into_iter()
            .map(|(name, it)| field_value(&name, &self.optional_value(it, env)));
        let members: Vec<_> = pools
            .chain(kept)
            .chain(list.delta.map(|_| quote!(delta: check::Delta::default())))
            .collect();
        if members.is_empty() { quote!(#name) } else { quote!(#name { #(#members),* }) }
    }

    fn skim_item(&mut self, list: &'s List) -> TokenStream {
        let kept = self
            .generator
            .kept(list)
            .into_iter()
            .map(|(name, it)| (it.kind.clone(), quote!(self.#name)));
        let parsed =
            self.read_owned(&list.item, &Env { kept: kept.collect(), ..Env::default() }).body();
        match (list.delta, self.spec.item_record(list)) {
            (Some(Delta::Field(index)), Some(record)) => {
                let field = types::ident(&record.fields[index].name);
                quote!(let (input, mut item) = #parsed?; item.#field = self.delta.value(item.#field); Ok((input, item)))
            }
            (Some(_), _) => quote!(let (input, gap) = #parsed?; Ok((input, self.delta.value(gap)))),
            (None, _) => parsed,
        }
    }
}
