//! The Rust types of values, views and parameters.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use segspec_language::model::{Int, RuleId, Ty, TypeDef};
use segspec_language::names;
use segspec_runtime::Rule;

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

pub fn variant(name: &str) -> Ident {
    format_ident!("{}", names::variant(name))
}

/// The name of the runtime's parser and writer for `int`.
pub fn coding(int: Int) -> Ident {
    format_ident!("{}", int.name())
}

pub fn float_coding(bits: Int) -> Ident {
    format_ident!("{}", bits.float_name().unwrap_or_default())
}

/// The observer's method for values of `def`.
pub fn event(def: &TypeDef) -> Ident {
    format_ident!("on_{}", def.subject().replace('-', "_"))
}

/// The adapter that spells `ty` in JSON, unless serde's own spelling is right.
pub fn wire(ty: &Ty) -> Option<TokenStream> {
    match ty {
        Ty::Int(width) => (width.bits > 32).then(|| quote!(wire::Int)),
        Ty::Float(_) => Some(quote!(wire::Float)),
        Ty::Bytes => Some(quote!(wire::Hex)),
        Ty::List(item) => wire(item).map(|item| quote!(Vec<#item>)),
        Ty::Map(value) => {
            let value = wire(value).map(|value| quote!(<#value>));
            Some(quote!(wire::Map #value))
        }
        Ty::Optional(inner) => wire(inner).map(|inner| quote!(Option<#inner>)),
        Ty::Bool | Ty::Text | Ty::Number | Ty::Record(_) | Ty::Enum(_) | Ty::Unit => None,
    }
}

impl Generator<'_> {
    pub fn rule(&self, id: RuleId) -> TokenStream {
        let constant = format_ident!("{}", names::constant(&self.spec[id].id));
        quote!(rules::#constant)
    }

    /// A reference to the rule that the spec has `named` for some fault, or else to `built_in`.
    pub fn rule_or(&self, named: Option<RuleId>, built_in: &Rule) -> TokenStream {
        let constant = format_ident!("{}", names::constant(&built_in.id));
        let rule = named.map_or(quote!(rt::rule::#constant), |rule| self.rule(rule));
        quote!(&#rule)
    }

    /// What a field of `def` is boxed in, if it is of a type that may contain itself.
    fn box_for(&self, def: &TypeDef, ty: &Ty) -> Option<TokenStream> {
        let is_recursive =
            matches!(ty.present(), Ty::Record(id) if self.spec[*id].max_depth.is_some());
        let is_shadowed = self.spec.types.iter().any(|def| def.name == "Box");
        (def.nests && is_recursive)
            .then(|| if is_shadowed { quote!(std::boxed::Box) } else { quote!(Box) })
    }

    /// The Rust type of a field of `def`.
    pub fn field_type(&self, def: &TypeDef, ty: &Ty) -> TokenStream {
        let present = self.owned(ty.present());
        match self.box_for(def, ty) {
            Some(boxed) if ty.is_optional() => quote!(Option<#boxed<#present>>),
            Some(boxed) => quote!(#boxed<#present>),
            None => self.owned(ty),
        }
    }

    /// `value` as that field holds it.
    pub fn as_field(&self, def: &TypeDef, ty: &Ty, value: TokenStream) -> TokenStream {
        match self.box_for(def, ty) {
            Some(boxed) if ty.is_optional() => quote!(#value.map(#boxed::new)),
            Some(boxed) => quote!(#boxed::new(#value)),
            None => value,
        }
    }

    pub fn owned(&self, ty: &Ty) -> TokenStream {
        let wrap = |outer: TokenStream, inner: &Ty| {
            let inner = self.owned(inner);
            quote!(#outer #inner>)
        };
        match ty {
            Ty::Int(width) => {
                let name = format_ident!(
                    "{}{}",
                    if width.is_signed { 'i' } else { 'u' },
                    width.in_memory().bits
                );
                quote!(#name)
            }
            Ty::Float(32) => quote!(f32),
            Ty::Float(_) => quote!(f64),
            Ty::Unit => quote!(()),
            Ty::Bool => quote!(bool),
            Ty::Text => quote!(String),
            Ty::Bytes => quote!(Vec<u8>),
            Ty::Number => quote!(json::Number),
            Ty::List(item) => wrap(quote!(Vec<), item),
            Ty::Map(value) => wrap(quote!(BTreeMap < String,), value),
            Ty::Optional(inner) => wrap(quote!(Option<), inner),
            Ty::Record(id) | Ty::Enum(id) => {
                let name = name(&self.spec[*id]);
                quote!(#name)
            }
        }
    }

    /// How a function takes a value of type `ty`.
    pub fn borrowed(&self, ty: &Ty) -> TokenStream {
        let owned = self.owned(ty);
        match ty {
            _ if ty.is_scalar() => owned,
            Ty::Text => quote!(&str),
            Ty::Bytes => quote!(&[u8]),
            Ty::List(item) => {
                let item = self.owned(item);
                quote!(&[#item])
            }
            _ => quote!(&#owned),
        }
    }
}
