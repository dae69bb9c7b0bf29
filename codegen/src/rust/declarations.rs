//! The structs, the observer and the rules.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use segspec_language::model::{Field, Medium, RuleId, Shape, Ty, TypeDef};
use segspec_language::names;

use super::Generator;
use super::printing::{doc, string};
use super::types::{self, ident};
use super::views::{is_observed, lacks_view};

impl Generator<'_> {
    /// The owned type of `def`, and its view.
    pub fn declarations(&self, def: &TypeDef) -> TokenStream {
        let (name, doc, view) = (types::name(def), self.type_doc(def), self.view_declaration(def));
        if def.as_enum().is_some() {
            return self.enum_declaration(def, &doc);
        }
        if def.is_alias {
            return quote!(#doc #[derive(Clone, Copy, Debug)] pub enum #name {} #view);
        }
        let copy = def.word.map(|_| quote!(Copy,));
        let default = def.switch.is_none().then(|| quote!(Default,));
        let eq = (!def.traits.has_float).then(|| quote!(Eq,));
        let head = quote! {
        #doc
        #[derive(Clone, #copy Debug, #default PartialEq, #eq serde::Serialize, serde::Deserialize)]
        #[serde(crate = "rt::serde", deny_unknown_fields)]
        };
        if def.switch.is_some() {
            let declaration = self.switch_declaration(def, &head);
            return quote!(#declaration #view);
        }
        let fields = def.fields.iter().filter(|it| !it.is_hidden()).map(
            |Field { name, doc, ty, .. }| {
                field_declaration((name, doc), ty, &self.field_type(def, ty), ty.is_optional())
            },
        );
        quote!(#head pub struct #name { #(#fields,)* } #view)
    }

    fn type_doc(&self, def: &TypeDef) -> TokenStream {
        let mut lines = Vec::new();
        if def.is_alias && def.as_enum().is_none() {
            let owned = spelled(&self.owned(&def.ty));
            lines.extend([
                String::new(),
                format!(" This type only holds functions. Its values are `{owned}`."),
            ]);
        }
        if !def.params.is_empty() {
            lines.extend([
                String::new(),
                " Parameters. Rules that read one that is `None` are not checked.".to_owned(),
            ]);
            lines.extend(def.params.iter().map(|param| {
                format!(" - `{}`: {}", ident(&param.name), crate::markdown::inline(&param.doc))
                    .trim_end_matches([' ', ':'])
                    .to_owned()
            }));
        }
        let json_rules =
            def.json.iter().flat_map(|text| [text.well_formed, text.canonical]).flatten();
        let mut rules: Vec<RuleId> =
            json_rules.chain(def.all_checks().map(|check| check.rule)).collect();
        rules.sort();
        rules.dedup();
        if !rules.is_empty() {
            lines.extend([String::new(), " Rules:".to_owned()]);
            let ids = rules.iter().map(|&rule| &self.spec[rule].id);
            lines.extend(ids.map(|id| format!(" - [`{id}`](rules::{})", names::constant(id))));
        }
        let summary = doc(&def.doc, &format!("The spec's `{}`.", def.name));
        quote!(#summary #(#[doc = #lines])*)
    }

    fn view_declaration(&self, def: &TypeDef) -> Option<TokenStream> {
        if def.holds_json() || def.synonym().is_some() || lacks_view(def) {
            return None;
        }
        let (name, lifetime) = (types::view_name(def), self.view_lifetime(def));
        let summary =
            format!(" A [`{}`] that borrows its bytes, and decodes its lists on demand.", def.name);
        if def.is_alias {
            let view = self.view(&def.fields[0].shape);
            return Some(quote!(#[doc = #summary] pub type #name #lifetime = #view;));
        }
        let absence = (def.medium == Medium::Files).then(
            || quote!(#[doc = ""] #[doc = " A file that is damaged, or was not read, is `None`."]),
        );
        let fields = def.fields.iter().filter(|field| !field.is_hidden()).map(|field| {
            let ty = match field.shape {
                Shape::File(_) | Shape::Folders(_) => {
                    Ty::Optional(field.ty.present().clone().into())
                }
                _ => field.ty.clone(),
            };
            field_declaration((&field.name, &field.doc), &ty, &self.view(&field.shape), false)
        });
        let declaration =
            match def.switch.as_ref().map(|_| self.cases(def, |case| self.view(&case.shape), None))
            {
                Some(cases) => quote!(pub enum #name #lifetime { #cases }),
                None => quote!(pub struct #name #lifetime { #(#fields,)* }),
            };
        Some(quote! {
        #[doc = #summary]
        #absence
                    #[derive(Clone, Debug, serde::Serialize)]
                    #[serde(crate = "rt::serde")]
                    #declaration
        })
    }

    pub fn observer(&self) -> TokenStream {
        let events = self.spec.types.iter().filter(|def| is_observed(def)).map(|def| {
            let (event, view) = (types::event(def), types::view_name(def));
            let lifetime = self.view_lifetime(def).map(|_| quote!(<'_>));
            let (summary, folder) = if def.medium == Medium::Files {
                (
                    format!(" The files of a [`{}`] have been read, sound or not.", def.name),
                    Some(quote!(_folder: &rt::Folder<'_>,)),
                )
            } else {
                (format!(" A [`{}`] has passed its rules.", def.name), None)
            };
            quote!(#[doc = #summary] fn #event(&mut self, #folder _view: &#view #lifetime) {})
        });
        quote! {
            /// Hears of each record as `scan` finishes it, so of the parts before the whole.
            pub trait Observer {
                #(#events)*

                /// Whether a rule of level `note` stops the scan, as any other does.
                fn seeks_notes(&self) -> bool { false }
            }

            impl Observer for rt::Unobserved {}

            impl Observer for rt::NoteSeeker {
                fn seeks_notes(&self) -> bool { true }
            }
        }
    }

    pub fn rules(&self) -> Option<TokenStream> {
        let rules = self.spec.rules.iter().map(|rule| {
            let (constant, id) = (format_ident!("{}", names::constant(&rule.id)), &*rule.id);
            let (level, text) =
                (format_ident!("{}", format!("{:?}", rule.level)), string(&rule.doc));
            let doc = doc(&rule.doc, id);
            quote!(#doc pub static #constant: Rule = Rule::new(#id, Level::#level, #text);)
        });
        (!self.spec.rules.is_empty()).then(|| {
            quote! {
                /// The rules that the spec declares.
                pub mod rules {
                    use segspec_runtime::{Level, Rule};
                    #(#rules)*
                }
            }
        })
    }
}

/// A field of a struct. With `may_be_missing`, JSON that lacks it gives `None`.
pub fn field_declaration(
    (key, text): (&str, &str),
    ty: &Ty,
    rust_type: &TokenStream,
    may_be_missing: bool,
) -> TokenStream {
    let name = ident(key);

    let options = [
        (name != key).then(|| quote!(rename = #key)),
        may_be_missing.then(|| quote!(default)),
        adapter(ty).map(|adapter| quote!(with = #adapter)),
    ];
    let options: Vec<_> = options.into_iter().flatten().collect();
    let options = (!options.is_empty()).then(|| quote!(#[serde(#(#options),*)]));
    let doc = doc(text, &format!("The spec's `{key}`."));
    quote!(#doc #options pub #name: #rust_type)
}

/// What serde's `with` names for a value of type `ty`, if it needs anything.
pub fn adapter(ty: &Ty) -> Option<String> {
    types::wire(ty).map(|adapter| format!("wire::As::<{}>", spelled(&adapter)))
}

/// A type as people write it.
fn spelled(rust_type: &TokenStream) -> String {
    rust_type.to_string().replace(' ', "").replace(',', ", ")
}
