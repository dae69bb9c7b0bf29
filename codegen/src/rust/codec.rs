//! The implementations of `Codec`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use segspec_language::model::{Medium, Param, Ty, TypeDef};

use super::declarations::field_declaration;
use super::function::{Place, Repr};
use super::{Generator, types};

impl Generator<'_> {
    pub fn codec(&self, def: &TypeDef) -> Option<TokenStream> {
        let (name, text) = (types::name(def), &def.name);
        let params_name = format_ident!("{text}Params");
        let (params, params_type) = match def.params[..] {
            [] => (None, quote!(())),
            _ => (Some(self.params_struct(def)), quote!(#params_name)),
        };
        let all: Vec<_> = def.params.iter().map(argument).collect();
        let params_or_not = if all.is_empty() { quote!(_) } else { quote!(params) };
        let value = Place::new(quote!(value), Repr::Borrowed, &def.ty).value(&def.ty);
        let (input, output, decode, validate, encode) = if def.medium == Medium::Files {
            (
                quote!(&'a dyn rt::Source),
                quote!(rt::Files),
                quote!(read_files(input, |folder, report| Self::parse(folder #(, #all)*, report))),
                quote!(read_files(input, |folder, report| Some(Self::scan(folder #(, #all)*, report, &mut rt::Unobserved)))),
                quote!(write_files(|folder| Self::write(#value, folder #(, #all)*))),
            )
        } else {
            let parse = if all.is_empty() {
                quote!(Self::parse)
            } else {
                quote!(|input| Self::parse(input #(, #all)*))
            };
            let scan = if self.varint_list(def).is_some() {
                quote!(scan_whole(input, &mut rt::Lanes::over(input) #(, #all)*, &mut rt::Unobserved))
            } else {
                quote!(scan(input #(, #all)*, &mut rt::Unobserved))
            };
            (
                quote!(&'a [u8]),
                quote!(Vec<u8>),
                quote!(read_bytes(input, #parse)),
                quote!(read_bytes(input, |input| Self::#scan)),
                quote!(write_bytes(|out| Self::write(#value, out #(, #all)*))),
            )
        };
        let decode = if def.medium == Medium::Files && all.is_empty() {
            quote!(read_files(input, Self::parse))
        } else {
            decode
        };
        let (owned, wire) =
            (self.owned(&def.ty), types::wire(&def.ty).unwrap_or(quote!(wire::Same)));
        let view = def.stands_alone().then(|| self.view_of(def))?;
        Some(quote! {
            #params

            impl rt::Codec for #name {
                const NAME: &'static str = #text;
                type Value = #owned;
                type View<'a> = #view;
                type Params = #params_type;
                type Input<'a> = #input;
                type Output = #output;
                type Wire = #wire;

                fn decode(input: Self::Input<'_>, #params_or_not: &Self::Params) -> Result<Self::Value, rt::Error> {
                    rt::codec::#decode
                }

                fn validate<'a>(input: Self::Input<'a>, #params_or_not: &Self::Params) -> Result<Self::View<'a>, rt::Error> {
                    rt::codec::#validate
                }

                fn draft(value: &Self::Value, #params_or_not: &Self::Params) -> Result<rt::Draft<Self::Output>, rt::Error> {
                    rt::codec::#encode
                }

                fn as_input(output: &Self::Output) -> Self::Input<'_> {
                    output
                }
            }
        })
    }

    fn params_struct(&self, def: &TypeDef) -> TokenStream {
        let fields = def.params.iter().map(|Param { name, doc, ty, .. }| {
            field_declaration((name, doc), ty, &self.owned(ty), ty.is_optional())
        });
        let (name, summary) = (
            format_ident!("{}Params", def.name),
            format!(" What a [`{}`] must be told from outside.", def.name),
        );
        quote! {
            #[doc = #summary]
            #[derive(Clone, Debug, Default, serde::Deserialize)]
            #[serde(crate = "rt::serde", deny_unknown_fields)]
            pub struct #name { #(#fields,)* }
        }
    }
}

/// What the functions of a type are passed for `param`.
fn argument(Param { name, ty, .. }: &Param) -> TokenStream {
    let name = types::ident(name);
    let place = Place::new(quote!(params.#name), Repr::Owned, ty);
    match ty {
        Ty::Optional(_) => place.as_option(ty).0,
        _ => super::exprs::some(place.value(ty)),
    }
}
