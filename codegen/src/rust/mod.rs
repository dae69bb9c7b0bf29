//! The Rust for a spec. This file puts the parts in order; each other one writes one kind.

mod bytes;
mod checks;
mod codec;
mod declarations;
mod doubts;
mod enums;
mod exprs;
mod files;
mod frames;
mod function;
mod json;
mod lanes;
mod lists;
mod places;
mod printing;
mod skimmers;
mod switches;
mod types;
mod views;
mod writers;

use std::collections::HashMap;

pub use printing::doc_lines;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use segspec_language::model::{List, Medium, Spec, TypeDef};

use self::function::{Function, Mode};

/// The spec, and what has been decided about it as a whole.
struct Generator<'s> {
    spec: &'s Spec,
    /// The name of the skimmer for each list, by the list's address.
    skimmers: HashMap<*const List, Ident>,
    /// Whether an expression looks into a map of strings, which a view of one cannot serve.
    inspects_string_maps: bool,
}

/// The items of the module.
pub fn items(spec: &Spec) -> String {
    let inspects_string_maps = json::inspects_string_maps(spec);
    let mut generator = Generator { spec, skimmers: HashMap::new(), inspects_string_maps };
    generator.skimmers = generator.skimmer_names();
    let types = spec.types.iter().map(|def| generator.type_items(def));
    let (observer, rules) = (generator.observer(), generator.rules());
    printing::module(&quote!(#(#types)* #observer #rules), &spec.source)
}

impl<'s> Generator<'s> {
    fn function(&self, mode: Mode) -> Function<'_, 's> {
        Function::new(self, mode)
    }

    fn type_items(&self, def: &'s TypeDef) -> TokenStream {
        let name = types::name(def);
        let functions = match def.medium {
            Medium::Json => self.json_value_reader(def),
            Medium::Bytes if def.json.is_some() => self.json_text_functions(def),
            Medium::Bytes if def.as_enum().is_some() => self.enum_functions(def),
            Medium::Bytes => self.byte_readers(def),
            Medium::Files => self.folder_readers(def),
        };
        let (declarations, writer) = (self.declarations(def), self.writer(def));
        let tuned = self.tuned_reader(def);
        let (to_json, skimmers, codec) = (self.to_json(def), self.skimmers(def), self.codec(def));
        quote! {
            #declarations
            impl #name { #functions #tuned #writer }
            #to_json
            #codec
            #skimmers
        }
    }
}
