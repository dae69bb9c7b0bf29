//! Which values have a view that borrows their bytes, and its Rust type.

use proc_macro2::TokenStream;
use quote::quote;
use segspec_language::model::{Medium, Shape, TypeDef, Wrapper};

use super::Generator;
use super::types::view_name;

/// Whether `def` has only `parse`. A view would gain nothing, or could not find its way alone.
pub fn lacks_view(def: &TypeDef) -> bool {
    def.as_enum().is_some()
        || def.word.is_some()
        || def.nests
        || def.traits.points_out
        || def.ends_in_heap()
}

/// Whether an observer hears of the values of `def`.
pub fn is_observed(def: &TypeDef) -> bool {
    def.is_binary_record() && !lacks_view(def) || def.medium == Medium::Files
}

impl Generator<'_> {
    /// The view of a shape that is made of bytes or files.
    pub fn view(&self, shape: &Shape) -> TokenStream {
        let optional = |inner| {
            let inner = self.view(inner);
            quote!(Option<#inner>)
        };
        match self.spec.plain(shape) {
            Shape::Named(used) => self.view_of(&self.spec[used.ty]),
            shape if self.is_parsed(shape) => self.owned(&self.spec.ty_of(shape)),
            Shape::Bytes(_) => quote!(&'a [u8]),
            Shape::Text(_) => quote!(&'a str),
            Shape::List(list) if list.packing.is_some() => quote!(packing::Packed<'a>),
            Shape::List(list) => {
                let skimmer = self.skimmer_type(list);
                quote!(view::List<'a, #skimmer>)
            }
            Shape::Wrapped(wrapper, inner) if matches!(**wrapper, Wrapper::If(_)) => {
                optional(inner)
            }
            Shape::File(file) => optional(&file.contents),
            Shape::Folders(folders) => {
                let item = self.view_of(&self.spec[folders.item.ty]);
                quote!(Option<Vec<#item>>)
            }
            shape => shape
                .inner()
                .map_or_else(|| self.owned(&self.spec.ty_of(shape)), |it| self.view(it)),
        }
    }

    pub fn view_of(&self, def: &TypeDef) -> TokenStream {
        if self.is_string_map(def) {
            quote!(json::Strings<'a>)
        } else if def.holds_json() || lacks_view(def) {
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
        if def.holds_json() || lacks_view(def) {
            return self.is_string_map(def);
        }
        def.fields.iter().any(|field| {
            field.shape.layers().take_while(|it| !self.is_parsed(it)).any(|layer| match layer {
                Shape::Named(_) | Shape::Folders(_) => {
                    layer.used().is_some_and(|it| self.view_borrows(&self.spec[it.ty]))
                }
                _ => matches!(layer, Shape::Bytes(_) | Shape::Text(_) | Shape::List(_)),
            })
        })
    }

    /// Whether even a scan builds the owned value of `shape`.
    pub fn is_parsed(&self, shape: &Shape) -> bool {
        match shape {
            Shape::Named(used) => lacks_view(&self.spec[used.ty]),
            Shape::Wrapped(wrapper, _) => matches!(**wrapper, Wrapper::Compressed(..)),
            // A view would have to keep what its items need, and it keeps only scalars.
            Shape::List(list) => {
                list.item.used().is_some_and(|used| self.spec[used.ty].nests)
                    || self.spec.layout_of(&list.item).iter().any(|it| !it.ty.present().is_scalar())
            }
            _ => false,
        }
    }

    /// Whether the view of `shape` is its owned value, as that of a JSON text is.
    pub fn view_is_owned(&self, shape: &Shape) -> bool {
        match shape {
            _ if self.is_parsed(shape) => true,
            Shape::Named(used) => match &self.spec[used.ty] {
                def if def.holds_json() => !self.is_string_map(def),
                def => def.is_alias && self.view_is_owned(&def.fields[0].shape),
            },
            Shape::List(_) => false,
            _ => shape.inner().is_some_and(|inner| self.view_is_owned(inner)),
        }
    }
}
