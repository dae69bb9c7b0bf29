//! The writers. They work out all that can be derived, and doubt what may break a rule.

mod files;
mod records;
mod shapes;

use proc_macro2::TokenStream;
use quote::quote;
use segspec_language::model::{Int, Medium, TypeDef};

use super::function::{Mode, Place, Repr};
use super::printing::mentions;
use super::{Generator, types};

fn int_writer(int: Int) -> TokenStream {
    let name = types::coding(int);
    quote!(write::#name)
}

/// A function of `out` with this `body`.
fn writer_of(body: &TokenStream) -> TokenStream {
    quote!(|out| { #body })
}

impl<'s> Generator<'s> {
    pub fn writer(&self, def: &'s TypeDef) -> Option<TokenStream> {
        let mut function = self.function(Mode::Write);
        let env = function.take_arguments(def);
        let (receiver, whole) = if def.is_alias {
            let (name, rust_type) = (function.local("value"), self.borrowed(&def.ty));
            let repr =
                if def.ty.is_key() || def.ty.is_scalar() { Repr::View } else { Repr::Borrowed };
            (quote!(#name: #rust_type), Place::new(name, repr, &def.ty))
        } else {
            (quote!(&self), Place::new(quote!(self), Repr::Borrowed, &def.ty))
        };
        let body = match (def.medium, &def.switch) {
            (Medium::Json, _) => return None,
            (Medium::Files, _) => function.write_folder(def, &whole, env),
            (_, Some(switch)) => function.write_switch(def, switch, &env),
            _ if def.ends_in_heap() => {
                let record = function.write_record(def, &whole, env, None);
                quote!(write::with_heap(out, |out, heap| { #record }))
            }
            _ => function.write_record(def, &whole, env, None),
        };
        let target = match def.medium {
            Medium::Files => quote!(folder: &mut rt::FolderWriter<'_>),
            _ if mentions(&body, "out") => quote!(out: &mut write::Out),
            _ => quote!(_out: &mut write::Out),
        };
        let signature = function.signature(&body);
        Some(quote! {
            /// Writes the value, working out all that can be derived. It doubts what may break a rule.
            #[inline]
            pub fn write(#receiver, #target, #signature) -> write::Written { #body }
        })
    }
}
