//! Switches: each is a Rust enum, with a variant for each case.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use segspec_language::interpret::Value;
use segspec_language::model::{Amount, Field, Switch, Ty, TypeDef};
use segspec_runtime::rule;

use super::bytes::int_parser;
use super::checks::field_context;
use super::declarations::adapter;
use super::function::{Env, Function, Mode, Place, Repr};
use super::printing::{bytes, doc, number, string};
use super::{Generator, types};

/// The variant for `case`, with `contents` unless it holds nothing.
fn variant(case: &Field, contents: &TokenStream) -> TokenStream {
    let name = types::variant(&case.name);
    if case.is_hidden() { quote!(#name) } else { quote!(#name(#contents)) }
}

impl Generator<'_> {
    /// The variants of `def`, each holding what `rust_type` says.
    pub fn cases(
        &self,
        def: &TypeDef,
        rust_type: impl Fn(&Field) -> TokenStream,
        default: Option<usize>,
    ) -> TokenStream {
        let cases = def.fields.iter().enumerate().map(|(index, case)| {
            let (name, doc) = (&case.name, doc(&case.doc, &format!("The spec's `{}`.", case.name)));
            let with = adapter(&case.ty).map(|adapter| quote!(, with = #adapter));
            let (variant, default) = (
                variant(case, &rust_type(case)),
                (default == Some(index)).then(|| quote!(#[default])),
            );
            quote!(#doc #default #[serde(rename = #name #with)] #variant,)
        });
        cases.collect()
    }

    pub fn switch_declaration(&self, def: &TypeDef, head: &TokenStream) -> TokenStream {
        let (name, plainest) = (types::name(def), self.spec.plainest_case(def));
        let is_derived = def.fields[plainest].is_hidden();
        let cases =
            self.cases(def, |case| self.field_type(def, &case.ty), is_derived.then_some(plainest));
        if is_derived {
            return quote!(#head #[derive(Default)] pub enum #name { #cases });
        }
        let plainest = variant(&def.fields[plainest], &quote!(Default::default()));
        quote! {
            #head
            pub enum #name { #cases }

            impl Default for #name {
                fn default() -> Self { Self::#plainest }
            }
        }
    }

    /// The pattern that matches each of `values`, which select a case of `switch`.
    fn pattern(&self, switch: &Switch, values: &[Value]) -> TokenStream {
        let patterns = values.iter().map(|value| {
            match (value, switch.on.formula().map(|it| it.ty.present())) {
                (Value::Variant(_, name), Some(Ty::Enum(id))) => {
                    let (name, variant) = (types::name(&self.spec[*id]), types::variant(name));
                    quote!(#name::#variant)
                }
                (Value::Bool(flag), _) => quote!(#flag),
                (Value::Text(text), _) => string(text).into_token_stream(),
                (Value::Bytes(raw), _) => bytes(raw),
                _ => number(value.int()),
            }
        });
        if values.is_empty() { quote!(_) } else { quote!(#(#patterns)|*) }
    }

    /// Whether every value selects some case.
    fn is_exhaustive(&self, switch: &Switch) -> bool {
        let values = match switch.on.formula().map(|it| it.ty.present()) {
            Some(Ty::Bool) => 2,
            Some(Ty::Enum(id)) => self.spec.enum_of(*id).variants.len(),
            _ => usize::MAX,
        };
        switch.selectors.contains(&Vec::new())
            || switch.selectors.iter().map(Vec::len).sum::<usize>() == values
    }
}

impl<'s> Function<'_, 's> {
    pub fn read_switch(&mut self, def: &'s TypeDef, switch: &Switch, env: &Env<'s>) -> TokenStream {
        let (start, selector) = (self.local("start"), self.local("selector"));
        let (parser, scrutinee) = match &switch.on {
            Amount::Prefix(int) if int.width().bits > 32 => (int_parser(*int), quote!(#selector)),
            Amount::Prefix(int) => (int_parser(*int), quote!(u64::from(#selector))),
            on => (self.amount_parser(on, env), quote!(#selector)),
        };
        let name = if self.mode == Mode::Parse { types::name(def) } else { types::view_name(def) };
        let arms =
            def.fields.iter().zip(&switch.selectors).enumerate().map(|(index, (case, values))| {
                let variant = variant(case, &self.generator.as_field(def, &case.ty, quote!(item)));
                let (pattern, value) =
                    (self.generator.pattern(switch, values), quote!(Ok((input, #name::#variant))));
                if case.is_hidden() {
                    return quote!(#pattern => #value,);
                }
                let read = self
                    .read_owned(&case.shape, env)
                    .bind(&quote!(item), &field_context(def, index));
                quote!(#pattern => { #read #value })
            });
        let arms: TokenStream = arms.collect();
        let (text, rule) =
            (&def.name, self.generator.rule_or(switch.otherwise, &rule::UNKNOWN_VALUE));
        let (keep, others) = (!self.generator.is_exhaustive(switch))
            .then(|| {
                (
                    quote!(let #start = input;),
                    quote!(other => read::no_case(#start, (#text, #rule), other),),
                )
            })
            .unzip();
        quote! {
            #keep
            let (input, #selector) = #parser(input)?;
            match #scrutinee { #arms #others }
        }
    }

    pub fn write_switch(
        &mut self,
        def: &'s TypeDef,
        switch: &Switch,
        env: &Env<'s>,
    ) -> TokenStream {
        let all = self.generator.pattern(switch, &switch.selectors.concat());
        let arms =
            def.fields.iter().zip(&switch.selectors).enumerate().map(|(index, (case, values))| {
                let (contents, context) = (self.local(&case.name), field_context(def, index));
                let written = (!case.is_hidden()).then(|| {
                    let (setup, written) = self.write(
                        &case.shape,
                        &Place::new(&contents, Repr::Borrowed, &case.ty),
                        &case.ty,
                        env,
                    );
                    quote!(#setup #written #context)
                });
                let (variant, pattern) =
                    (variant(case, &quote!(#contents)), self.generator.pattern(switch, values));
                let body = written.clone().map_or(quote!(Ok(())), |written| quote!({ #written }));
                match switch.on.prefix().map(types::coding) {
                    Some(coding) => {
                        let tag = proc_macro2::Literal::u64_suffixed(values[0].uint());
                        let tag = quote!(write::#coding(out, #tag));
                        written.map_or(
                            quote!(Self::#variant => #tag,),
                            |it| quote!(Self::#variant => { #tag?; #it }),
                        )
                    }
                    None if values.is_empty() => {
                        quote!((Self::#variant, other) if !matches!(other, #all) => #body,)
                    }
                    None => quote!((Self::#variant, #pattern) => #body,),
                }
            });
        let arms: TokenStream = arms.collect();
        let doubt = def.max_depth.map(|_| quote!(out.doubt();));
        let Some(on) = switch.on.formula() else { return quote!(#doubt match self { #arms }) };
        let (text, value) = (string(&on.text), self.optional_value(on, env));
        let can_differ = def.fields.len() > 1 || !self.generator.is_exhaustive(switch);
        let others = can_differ.then(|| quote!((_, other) => write::wrong_case(#text, other),));
        quote!(#doubt match (self, write::known(#text, #value)?) { #arms #others })
    }
}
