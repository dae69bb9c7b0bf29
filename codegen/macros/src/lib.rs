//! Generates Rust from a spec at compile time.

use std::path::PathBuf;

use proc_macro::TokenStream;
use quote::quote;
use segspec_language::Spec;

/// Expands to the types of the spec at this path, which starts at the crate's `Cargo.toml`.
///
/// The crate also needs `segspec-runtime`. It is rebuilt when the spec changes, and a mistake in
/// the spec is a compile error that shows its YAML line.
#[proc_macro]
pub fn spec(input: TokenStream) -> TokenStream {
    let literal = syn::parse_macro_input!(input as syn::LitStr);
    let crate_root = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let path = crate_root.join(literal.value());
    let spec = match Spec::load_file(&path) {
        Ok(spec) => spec,
        Err(errors) => {
            let message = format!("the spec has mistakes\n\n{errors}");
            return syn::Error::new(literal.span(), message).to_compile_error().into();
        }
    };
    // Including a file is what tells Cargo to watch it.
    let files = spec.files.iter().map(|file| file.to_string_lossy());
    match syn::parse_str::<syn::File>(&segspec_codegen::rust_items(&spec)) {
        Ok(items) => quote!(#(const _: &[u8] = include_bytes!(#files);)* #items).into(),
        Err(error) => error.to_compile_error().into(),
    }
}
