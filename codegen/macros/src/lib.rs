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
    let items = Spec::load_file(&path)
        .map_err(|errors| {
            syn::Error::new(literal.span(), format!("the spec has mistakes\n\n{errors}"))
        })
        .and_then(|spec| syn::parse_str::<syn::File>(&segspec_codegen::rust_items(&spec)));
    // Including the file is what tells Cargo to watch it.
    let path = path.to_string_lossy();
    match items {
        Ok(items) => quote!(const _: &[u8] = include_bytes!(#path); #items).into(),
        Err(error) => error.to_compile_error().into(),
    }
}
