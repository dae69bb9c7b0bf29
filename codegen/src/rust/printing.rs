//! From tokens to text that people can read.

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::quote;

use crate::markdown;

const DOC_WIDTH: usize = 88;

/// The lines of a doc comment that says `text`, each with its leading space.
pub fn doc_lines(text: &str) -> impl Iterator<Item = String> {
    let lines = markdown::lines(text, DOC_WIDTH).into_iter();
    lines.map(|line| if line.is_empty() { line } else { format!(" {line}") })
}

/// A doc comment that says `text`, or `fallback` if the spec has nothing to say.
pub fn doc(text: &str, fallback: &str) -> TokenStream {
    let lines = doc_lines(if text.is_empty() { fallback } else { text });
    quote!(#(#[doc = #lines])*)
}

/// A string literal for `text`, raw if that spares escapes.
pub fn string(text: &str) -> Literal {
    let is_printable = !text.contains(|c| c != '\n' && markdown::is_disruptive(c));
    let hashes =
        (1..8).map(|count| "#".repeat(count)).find(|it| !text.contains(&format!("\"{it}")));
    let raw = hashes.filter(|_| is_printable && text.contains(['"', '\n']));
    raw.and_then(|hashes| format!("r{hashes}\"{text}\"{hashes}").parse().ok())
        .unwrap_or_else(|| Literal::string(text))
}

/// An integer literal with no type of its own.
pub fn number(value: impl Into<i128>) -> TokenStream {
    let value = value.into();
    let (sign, digits) =
        ((value < 0).then(|| quote!(-)), Literal::u128_unsuffixed(value.unsigned_abs()));
    quote!(#sign #digits)
}

pub fn bytes(bytes: &[u8]) -> TokenStream {
    TokenTree::from(Literal::byte_string(bytes)).into()
}

/// A type as it is spelled where `'a` has no name.
pub fn elided(rust_type: &TokenStream) -> TokenStream {
    let spelling = rust_type.to_string().replace("& 'a", "&").replace("'a", "'_");
    spelling.parse().expect("a type is still one without its lifetime")
}

/// Whether `tokens` use `name` other than as a field or as part of a path.
pub fn mentions(tokens: &TokenStream, name: &str) -> bool {
    find(tokens, &|before, token, after| {
        let ends_path =
            before.iter().rev().take(2).all(|it| is_punct(Some(it), ':')) && before.len() > 1;
        is_named(token, name)
            && !is_punct(before.last(), '.')
            && !ends_path
            && !is_punct(after, ':')
    })
}

fn mentions_module(tokens: &TokenStream, name: &str) -> bool {
    find(tokens, &|_, token, after| {
        is_named(token, name)
            && matches!(after, Some(TokenTree::Punct(it)) if it.as_char() == ':' && it.spacing() == proc_macro2::Spacing::Joint)
    })
}

type Window<'w> = &'w dyn Fn(&[TokenTree], &TokenTree, Option<&TokenTree>) -> bool;

fn find(tokens: &TokenStream, matches: Window<'_>) -> bool {
    let tokens: Vec<TokenTree> = tokens.clone().into_iter().collect();
    tokens.iter().enumerate().any(|(index, token)| match token {
        TokenTree::Group(group) => find(&group.stream(), matches),
        _ => matches(&tokens[..index], token, tokens.get(index + 1)),
    })
}

fn is_named(token: &TokenTree, name: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == name)
}

fn is_punct(token: Option<&TokenTree>, punct: char) -> bool {
    matches!(token, Some(TokenTree::Punct(found)) if found.as_char() == punct)
}

/// The text of a module: the imports that `items` need, the items, and the spec's `source`.
pub fn module(items: &TokenStream, source: &str) -> String {
    let file: syn::File = syn::parse2(items.clone()).expect("the generator emits valid syntax");
    let body: Vec<String> = file.items.into_iter().map(print_item).collect();
    let (body, source) = (body.join("\n"), string(source));
    let imports = imports(items, &body);
    format!(
        "{imports}\n{body}\n/// The spec that this module was generated from.\npub const SPEC: &str = {source};\n"
    )
}

fn imports(items: &TokenStream, text: &str) -> String {
    let modules = [
        "check",
        "checksums",
        "packing",
        "compression",
        "functions",
        "json",
        "lanes",
        "read",
        "serde",
        "view",
        "wire",
        "write",
    ];
    // `wire` is also named inside the strings of serde's attributes.
    let is_used = |name: &&str| {
        mentions_module(items, name) || *name == "wire" && text.contains("with = \"wire::")
    };
    let calls = |method: &str| {
        find(items, &|before, token, after| {
            is_punct(before.last(), '.')
                && is_named(token, method)
                && matches!(after, Some(TokenTree::Group(it)) if it.delimiter() == proc_macro2::Delimiter::Parenthesis)
        })
    };
    let traits = [("Context as _", calls("field") || calls("item")), ("Show as _", calls("show"))];
    let traits = traits.into_iter().filter_map(|(name, is_used)| is_used.then_some(name));
    let names = ["self as rt"].into_iter().chain(traits).chain(modules.into_iter().filter(is_used));
    let map = if mentions(items, "BTreeMap") { "use std::collections::BTreeMap;\n\n" } else { "" };
    format!("{map}use segspec_runtime::{{{}}};\n", names.collect::<Vec<_>>().join(", "))
}

/// prettyplease leaves no blank lines, so this puts one between the members of an item.
fn print_item(item: syn::Item) -> String {
    let mut file: syn::File = syn::parse_quote!();
    file.items.push(item);
    let (mut text, mut member_ended) = (String::new(), false);
    for line in prettyplease::unparse(&file).lines() {
        let member = line.strip_prefix("    ").unwrap_or_default();
        if member_ended && ["///", "fn ", "#["].iter().any(|start| member.starts_with(start)) {
            text.push('\n');
        }
        member_ended = !member.starts_with([' ', '/']) && member.ends_with(['}', ';']);
        text += line;
        text.push('\n');
    }
    text
}
