//! The implementations of `Codec`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use segspec_language::model::{Medium, Param, Ty, TypeDef};

use super::declarations::field_declaration;
use super::function::{Place, Repr};

use super::views::lacks_view;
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
            let nesting = def.nests.then(|| quote!(, read::Nesting::default()));
            let parse = if all.is_empty() && !def.nests {
                quote!(Self::parse)
            } else {
                quote!(|input| Self::parse(input #nesting #(, #all)*))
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
                if lacks_view(def) {
                    quote!(read_bytes(input, #parse))
                } else {
                    quote!(read_bytes(input, |input| Self::#scan))
                },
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
        // `Self::Value` would be ambiguous in an enum with such a variant.
        let is_enum = def.switch.is_some() || def.as_enum().is_some();
        let own = if is_enum { quote!(<Self as rt::Codec>) } else { quote!(Self) };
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

                        fn decode(input: #own::Input<'_>, #params_or_not: &#own::Params) -> Result<#own::Value, rt::Error> {
        rt::codec::#decode
                        }

                        fn validate<'a>(input: #own::Input<'a>, #params_or_not: &#own::Params) -> Result<#own::View<'a>, rt::Error> {
        rt::codec::#validate
                        }

                        fn draft(value: &#own::Value, #params_or_not: &#own::Params) -> Result<rt::Draft<#own::Output>, rt::Error> {
        rt::codec::#encode
                        }

                        fn as_input(output: &#own::Output) -> #own::Input<'_> {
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
