//! Enums.

use proc_macro2::TokenStream;
use quote::quote;
use segspec_language::model::{Enum, Ty, TypeDef};
use segspec_runtime::rule;

use super::bytes::int_parser;
use super::function::Mode;
use super::printing::{doc, number};
use super::{Generator, types};

fn declared(def: &TypeDef) -> &Enum {
    def.as_enum().expect("this is only asked of an enum")
}

impl Generator<'_> {
    pub fn enum_declaration(&self, def: &TypeDef, summary: &TokenStream) -> TokenStream {
        let variants = declared(def).variants.iter().enumerate().map(|(index, it)| {
            let (variant, name) = (types::variant(&it.name), &it.name);
            let doc =
                doc(&it.doc, &format!("The spec's `{name}`, which is stored as {}.", it.number));
            let default = (index == 0).then(|| quote!(#[default]));
            quote!(#doc #default #[serde(rename = #name)] #variant)
        });
        let name = types::name(def);
        quote! {
            #summary
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
            #[serde(crate = "rt::serde")]
            pub enum #name { #(#variants,)* }

            impl rt::Show for #name {
                fn show(&self) -> String { rt::Show::show(self.name()) }
            }

            impl check::Key for #name {}
        }
    }

    pub fn enum_functions(&self, def: &TypeDef) -> TokenStream {
        let Enum { int, variants, .. } = declared(def);
        let names = variants.iter().map(|it| &it.name);
        let numbers: Vec<_> = variants.iter().map(|it| number(it.number)).collect();
        let variants: Vec<_> = variants.iter().map(|it| types::variant(&it.name)).collect();
        let (rust_type, body) =
            (self.owned(&Ty::Int(int.width())), self.read_variant(def, &int_parser(*int)));
        let parser = self.function(Mode::Parse).reader(def, &body);
        quote! {
            /// The value that is stored as `number`.
            pub fn from_number(number: i128) -> Option<Self> {
                match number { #(#numbers => Some(Self::#variants),)* _ => None }
            }

            /// What is stored for it.
            pub fn number(self) -> #rust_type {
                match self { #(Self::#variants => #numbers,)* }
            }

            /// Its name in the spec.
            pub fn name(self) -> &'static str {
                match self { #(Self::#variants => #names,)* }
            }

            #parser
        }
    }

    /// An expression that parses a value of the enum `def`, through the parser of its `number`.
    pub fn read_variant(&self, def: &TypeDef, number: &TokenStream) -> TokenStream {
        let (name, text) = (types::name(def), &def.name);
        let rule = self.rule_or(declared(def).otherwise, &rule::UNKNOWN_VALUE);
        quote!(read::named(input, #number, (#text, #rule), #name::from_number))
    }
}
