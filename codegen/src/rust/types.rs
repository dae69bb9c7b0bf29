//! The Rust types of values, views and parameters.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use segspec_language::model::{Medium, RuleId, Shape, Ty, TypeDef};
use segspec_language::names;

use super::Generator;

pub fn name(def: &TypeDef) -> Ident {
    format_ident!("{}", def.name)
}

pub fn view_name(def: &TypeDef) -> Ident {
    format_ident!("{}View", def.name)
}

pub fn ident(name: &str) -> Ident {
    format_ident!("{}", names::identifier(name))
}

/// The observer's method for values of `def`.
pub fn event(def: &TypeDef) -> Ident {
    format_ident!("on_{}", def.subject().replace('-', "_"))
}

/// The adapter that spells `ty` in JSON, unless serde's own spelling is right.
pub fn wire(ty: &Ty) -> Option<TokenStream> {
    match ty {
        Ty::Uint => Some(quote!(wire::Int)),
        Ty::Bytes => Some(quote!(wire::Hex)),
        Ty::List(item) => wire(item).map(|item| quote!(Vec<#item>)),
        Ty::Map(value) => {
            let value = wire(value).map(|value| quote!(<#value>));
            Some(quote!(wire::Map #value))
        }
        Ty::Optional(inner) => wire(inner).map(|inner| quote!(Option<#inner>)),
        Ty::Bool | Ty::Text | Ty::Number | Ty::Record(_) => None,
    }
}

impl Generator<'_> {
    pub fn rule(&self, id: RuleId) -> TokenStream {
        let constant = format_ident!("{}", names::constant(&self.spec[id].id));
        quote!(rules::#constant)
    }

    pub fn owned(&self, ty: &Ty) -> TokenStream {
        let wrap = |outer: TokenStream, inner: &Ty| {
            let inner = self.owned(inner);
            quote!(#outer #inner>)
        };
        match ty {
            Ty::Uint => quote!(u64),
            Ty::Bool => quote!(bool),
            Ty::Text => quote!(String),
            Ty::Bytes => quote!(Vec<u8>),
            Ty::Number => quote!(json::Number),
            Ty::List(item) => wrap(quote!(Vec<), item),
            Ty::Map(value) => wrap(quote!(BTreeMap < String,), value),
            Ty::Optional(inner) => wrap(quote!(Option<), inner),
            Ty::Record(id) => {
                let name = name(&self.spec[*id]);
                quote!(#name)
            }
        }
    }

    /// How a function takes a value of type `ty`.
    pub fn borrowed(&self, ty: &Ty) -> TokenStream {
        let owned = self.owned(ty);
        match ty {
            Ty::Uint | Ty::Bool => owned,
            Ty::Text => quote!(&str),
            Ty::Bytes => quote!(&[u8]),
            Ty::List(item) => {
                let item = self.owned(item);
                quote!(&[#item])
            }
            _ => quote!(&#owned),
        }
    }

    /// The view of a shape that is made of bytes or files.
    pub fn view(&self, shape: &Shape) -> TokenStream {
        match self.spec.plain(shape) {
            Shape::Int(_) => quote!(u64),
            Shape::Bytes(_) => quote!(&'a [u8]),
            Shape::Text(_) => quote!(&'a str),
            Shape::List(list) => {
                let skimmer = self.skimmer_type(list);
                quote!(view::List<'a, #skimmer>)
            }
            Shape::Named(used) => self.view_of(&self.spec[used.ty]),
            Shape::Slice(slice) => self.view(&slice.contents),
            Shape::File(file) => {
                let contents = self.view(&file.contents);
                quote!(Option<#contents>)
            }
            Shape::Folders(folders) => {
                let item = self.view_of(&self.spec[folders.item.ty]);
                quote!(Option<Vec<#item>>)
            }
            Shape::Json(_) | Shape::Nullable(_) => unreachable!("JSON values have no views"),
        }
    }

    pub fn view_of(&self, def: &TypeDef) -> TokenStream {
        if self.is_string_map(def) {
            quote!(json::Strings<'a>)
        } else if def.holds_json() {
            self.owned(&def.ty)
        } else if let Some(primitive) = def.synonym() {
            self.view(primitive)
        } else {
            let (name, lifetime) = (view_name(def), self.view_lifetime(def));
            quote!(#name #lifetime)
        }
    }

    /// `<'a>`, if the view of `def` borrows from its input.
    pub fn view_lifetime(&self, def: &TypeDef) -> Option<TokenStream> {
        self.view_borrows(def).then(|| quote!(<'a>))
    }

    fn view_borrows(&self, def: &TypeDef) -> bool {
        if def.holds_json() {
            return self.is_string_map(def);
        }
        def.fields.iter().any(|field| {
            field
                .shape
                .layers()
                .any(|it| matches!(it, Shape::Bytes(_) | Shape::Text(_) | Shape::List(_)))
                || field.shape.used().is_some_and(|used| self.view_borrows(&self.spec[used.ty]))
        })
    }

    /// Whether the view of `shape` is its owned value, as that of a JSON text is.
    pub fn view_is_owned(&self, shape: &Shape) -> bool {
        match shape {
            Shape::Named(used) => match &self.spec[used.ty] {
                def if def.holds_json() => !self.is_string_map(def),
                def => def.is_alias && self.view_is_owned(&def.fields[0].shape),
            },
            Shape::Slice(slice) => self.view_is_owned(&slice.contents),
            Shape::File(file) => self.view_is_owned(&file.contents),
            _ => false,
        }
    }
}

/// Whether an observer hears of the values of `def`.
pub fn is_observed(def: &TypeDef) -> bool {
    def.is_binary_record() || def.medium == Medium::Files
}
