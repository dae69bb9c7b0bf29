//! The types that decode the items of a lazy list.

use std::collections::{BTreeSet, HashMap};

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use segspec_language::model::{Delta, Field, List, ListKind, Shape, Spec, TypeDef};

use super::function::{Env, Function, Mode, field_value};
use super::lanes::uvarints;
use super::{Generator, types};

/// The list in `field`, if it needs a skimmer of its own.
fn counted_list<'f>(spec: &Spec, field: &'f Field) -> Option<&'f List> {
    field.shape.layers().filter(|shape| uvarints(spec, shape).is_none()).find_map(|shape| {
        match shape {
            Shape::List(list) if matches!(list.kind, ListKind::Counted(_)) => Some(&**list),
            _ => None,
        }
    })
}

pub fn names(spec: &Spec) -> HashMap<*const List, Ident> {
    let mut taken: BTreeSet<String> = spec.types.iter().map(|def| def.name.clone()).collect();
    let mut names = HashMap::new();
    for def in &spec.types {
        for (field, list) in def.fields.iter().filter_map(|it| Some(it).zip(counted_list(spec, it)))
        {
            let part = if def.is_alias { String::new() } else { field.name.to_upper_camel_case() };
            let mut name = format!("{}{part}Skimmer", def.name);
            while !taken.insert(name.clone()) {
                name.push('2');
            }
            names.insert(std::ptr::from_ref(list), format_ident!("{name}"));
        }
    }
    names
}

impl<'s> Generator<'s> {
    fn item_pools(&self, list: &List) -> &'s [String] {
        list.item.used().map_or(&[], |used| &self.spec[used.ty].pools)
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
        let lists =
            def.fields.iter().filter_map(|field| Some(field).zip(counted_list(self.spec, field)));
        let skimmers = lists.map(|(field, list)| {
            let mut function = self.function(Mode::Skim);
            let (pools, locals): (Vec<_>, Vec<_>) = function.pool_members(list).into_iter().unzip();
            let delta = list.delta.map(|_| quote!(delta: check::Delta));
            let members: Vec<_> =
                pools.iter().map(|pool| quote!(#pool: rt::Pool<'a>)).chain(delta).collect();
            let members = if members.is_empty() { quote!(;) } else { quote!({ #(#members),* }) };
            let (skimmer, item) = (self.skimmer_type(list), self.view(&list.item));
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
}

impl<'s> Function<'_, 's> {
    /// For each pool of the items of `list`: the skimmer's field for it, and this function's local.
    fn pool_members(&mut self, list: &List) -> Vec<(Ident, Ident)> {
        let pools = self.generator.item_pools(list).iter().enumerate();
        pools.map(|(index, pool)| (format_ident!("pool_{index}"), self.pool(pool))).collect()
    }

    /// A skimmer at the start of `list`.
    pub fn skimmer(&mut self, list: &List) -> TokenStream {
        let Some(name) = self.generator.skimmers.get(&std::ptr::from_ref(list)) else {
            let gaps = list.delta.is_some();
            return quote!(view::Uvarints::<#gaps>::default());
        };
        let pools = self
            .pool_members(list)
            .into_iter()
            .map(|(member, local)| field_value(&member, &quote!(#local)));
        let members: Vec<_> =
            pools.chain(list.delta.map(|_| quote!(delta: check::Delta::default()))).collect();
        if members.is_empty() { quote!(#name) } else { quote!(#name { #(#members),* }) }
    }

    fn skim_item(&mut self, list: &'s List) -> TokenStream {
        let parsed = self.read_owned(&list.item, &Env::default()).body();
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
