//! The readers of types that are made of JSON, and their spelling.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use segspec_language::model::{
    CheckKind, JsonScalar, JsonText, List, Shape, Spec, Ty, TypeDef, Var,
};
use segspec_runtime::json::Escape;

use super::bytes::int_parser;
use super::checks::Places;
use super::function::{Env, Function, Mode, Place, Repr, field_value};
use super::printing::mentions;
use super::{Generator, types};

/// Whether any expression has a map of strings in it.
pub fn inspects_string_maps(spec: &Spec) -> bool {
    let mut exprs = spec.types.iter().flat_map(TypeDef::exprs);
    exprs.any(|expr| *expr.ty.present() == Ty::Map(Ty::Text.into()))
}

impl<'s> Generator<'s> {
    /// The map in `def`, if one scan of its text can check it: it has only strings, in one
    /// spelling, and its rules read only keys.
    pub fn scannable_map<'d>(&self, def: &'d TypeDef) -> Option<&'d List> {
        let (Some(text), Shape::List(list)) = (&def.json, &def.fields[0].shape) else {
            return None;
        };
        let reads_only_keys = |kind: &CheckKind| matches!(kind, CheckKind::Require(condition) if condition.vars().all(|var| var != Var::Item));
        let is_scannable = def.is_alias
            && text.canonical.is_some()
            && text.escape == Escape::Minimal
            && list.is_map()
            && matches!(list.item, Shape::Json(JsonScalar::String))
            && def.checks.is_empty()
            && list.checks.iter().all(|check| reads_only_keys(&check.kind));
        (is_scannable && !self.inspects_string_maps).then_some(list)
    }

    pub fn is_string_map(&self, def: &TypeDef) -> bool {
        self.scannable_map(def).is_some()
    }

    /// `from_json`, which reads a JSON value.
    pub fn json_value_reader(&self, def: &'s TypeDef) -> TokenStream {
        let mut function = self.function(Mode::Parse);
        let env = function.take_arguments(def);
        let body = function.read_json_record(def, env);
        let (signature, value) = (function.signature(&body), self.owned(&def.ty));
        quote! {
            /// Reads a JSON value, checking every rule.
            pub fn from_json(json: json::Raw<'_>, #signature) -> Result<#value, rt::Fault> { #body }
        }
    }

    /// The readers of a JSON text.
    pub fn json_text_functions(&self, def: &'s TypeDef) -> TokenStream {
        let Some(JsonText { escape, well_formed, canonical, .. }) = &def.json else {
            return quote!();
        };
        let escape = format_ident!("{}", format!("{escape:?}"));
        let well_formed = well_formed.map_or(quote!(rt::rule::JSON), |rule| self.rule(rule));
        let canonical =
            canonical.map(|rule| self.rule(rule)).map_or(quote!(None), |rule| quote!(Some(&#rule)));
        let readers =
            [Mode::Parse, Mode::Scan, Mode::Skim].map(|mode| self.json_text_reader(def, mode));
        let (quick, from_json) = (
            self.scannable_map(def).map(|map| self.quick_reader(def, map)),
            self.json_value_reader(def),
        );
        quote! {
            const TEXT: json::Text<'static> =
                json::Text { escape: json::Escape::#escape, well_formed: &#well_formed, canonical: #canonical };
            #(#readers)*
            #quick
            #from_json
        }
    }

    fn json_text_reader(&self, def: &'s TypeDef, mode: Mode) -> TokenStream {
        let mut function = self.function(mode);
        let env = function.take_arguments(def);
        let args: Vec<_> = (0..def.params.len())
            .map(|index| {
                if mode == Mode::Skim {
                    quote!(None)
                } else {
                    env.vars[&Var::Param(index)].tokens.clone()
                }
            })
            .collect();
        let (text, shape) = (text_parser(def), value_reader(&args));
        let value = match (self.is_string_map(def), mode) {
            (false, _) => quote!(Self::TEXT.read(text, #shape)?),
            (true, Mode::Skim) => quote!(json::Strings::trusted(text)),
            (true, _) => {
                let scanned =
                    quote!(Self::scan_next(input, &mut json::KnownKeys::default() #(, #args)*));
                return function.reader(def, &self.strings_for(mode, &scanned));
            }
        };
        let local = function.local("value");
        function.reader(
            def,
            &quote!(let (input, text) = #text?; let #local = #value; Ok((input, #local))),
        )
    }

    /// What a function in this `mode` makes of a map of strings that has been `scanned`.
    pub fn strings_for(&self, mode: Mode, scanned: &TokenStream) -> TokenStream {
        match mode {
            Mode::Parse => quote!(#scanned.map(|(input, strings)| (input, strings.to_map()))),
            _ => scanned.clone(),
        }
    }

    fn quick_reader(&self, def: &'s TypeDef, map: &'s List) -> TokenStream {
        let mut function = self.function(Mode::Parse);
        function.add_argument("known", quote!(&mut json::KnownKeys<'a>));
        let mut env = function.take_arguments(def);
        let args: Vec<_> =
            (0..def.params.len()).map(|it| env.vars[&Var::Param(it)].tokens.clone()).collect();
        env.vars.insert(Var::Key, Place::new(quote!(key), Repr::View, &Ty::Text));
        let (_, checks) = function.item_checks(&map.checks, &env);
        let places = Places { start: quote!(text), fields: Vec::new(), owner: None };
        let checks = function.check_item(&checks, None, &env, &places);
        let key = if mentions(&checks, "key") { quote!(key) } else { quote!(_) };
        let (text, shape) = (text_parser(def), value_reader(&args));
        let body = quote! {
            let (input, text) = #text?;
            if json::Strings::scan(text, known, |#key| { #checks Ok(()) }).is_none() {
                Self::TEXT.read(text, #shape)?;
            }
            Ok((input, json::Strings::trusted(text)))
        };
        let signature = function.signature(&body);
        quote! {
            /// Like `scan`, for the next of many with the same parameters. One pass accepts sound
            /// text. What that refuses is read again, to place the fault.
            #[inline]
            pub fn scan_next<'a>(input: &'a [u8], #signature) -> rt::Parsed<'a, json::Strings<'a>> {
                #body
            }
        }
    }

    /// How a JSON object is written.
    pub fn to_json(&self, def: &TypeDef) -> Option<TokenStream> {
        let mut keys: Vec<&String> = def.fields.iter().map(|field| &field.name).collect();
        keys.sort();
        let (name, fields) = (types::name(def), keys.iter().map(|key| types::ident(key)));
        (def.holds_json() && !def.is_alias).then(|| {
            quote! {
                impl json::ToJson for #name {
                    fn to_json(&self, out: &mut json::Writer<'_>) {
                        out.record(&[#((#keys, &self.#fields)),*]);
                    }
                }
            }
        })
    }
}

impl<'s> Function<'_, 's> {
    fn read_json_record(&mut self, def: &'s TypeDef, mut env: Env<'s>) -> TokenStream {
        if def.is_alias && def.checks.is_empty() {
            return self.read_json(&def.fields[0].shape, &env);
        }
        let mut places = Places { start: quote!(json.at()), fields: Vec::new(), owner: Some(def) };
        let (mut steps, mut values) = (Vec::new(), Vec::new());
        for (index, field) in def.fields.iter().enumerate() {
            let (name, at) = (self.local(&field.name), self.local(&format!("{}_at", field.name)));
            let value = self.read_json(&field.shape, &env);
            env.vars.insert(Var::Field(index), Place::new(&name, Repr::Owned, &field.ty));
            places.fields.extend((!def.is_alias).then(|| quote!(#at)));
            values.push(field_value(&types::ident(&field.name), &quote!(#name)));
            steps.push((field, name, at, value, self.check_fields(def, index, &env, &places)));
        }
        if let ([(_, name, _, value, checks)], true) = (&steps[..], def.is_alias) {
            return quote!(let #name = { #value }?; #checks Ok(#name));
        }
        let no_others = (!def.ignores_other_keys).then(|| quote!(object.no_other_keys()?;));
        let mut body = quote!(#no_others Ok(Self { #(#values),* }));
        for (field, name, at, value, checks) in steps.into_iter().rev() {
            let at = if mentions(&quote!(#checks #body), &at.to_string()) {
                quote!(#at)
            } else {
                quote!(_)
            };
            let (key, reader) = (&field.name, json_reader(&value));
            let take = if field.may_be_omitted { quote!(take_or_null) } else { quote!(take) };
            body = quote!(let (#at, #name) = object.#take(#key, #reader)?; #checks #body);
        }
        quote!(let mut object = json.object()?; #body)
    }

    /// Statements, the last of which is the `Result` of reading `json`.
    fn read_json(&mut self, shape: &'s Shape, env: &Env<'s>) -> TokenStream {
        match shape {
            Shape::Json(scalar) => {
                let method = format_ident!("{}", scalar.name());
                quote!(json.#method())
            }
            Shape::Nullable(inner) => {
                let inner = json_reader(&self.read_json(inner, env));
                quote!(json.nullable(#inner))
            }
            Shape::Named(used) => {
                let (name, args) = (types::name(&self.spec[used.ty]), self.pass(used, env));
                quote!(#name::from_json(json #(, #args)*))
            }
            Shape::List(list) => self.read_json_list(list, env),
            _ => unreachable!("the checker allows only JSON in JSON"),
        }
    }

    fn read_json_list(&mut self, list: &'s List, env: &Env<'s>) -> TokenStream {
        let (setup, checks) = self.item_checks(&list.checks, env);
        let mut item = self.read_json(&list.item, env);
        if !checks.is_empty() {
            let mut env = self.at_item(list, env, Repr::Owned);
            // A key outlives its call only as a copy.
            let is_kept = checks.iter().any(|(_, state)| state.is_some());
            let key = if is_kept {
                Place::new(quote!(String::from(key)), Repr::Owned, &Ty::Text)
            } else {
                Place::new(quote!(key), Repr::View, &Ty::Text)
            };
            env.vars.insert(Var::Key, key);
            let places = Places {
                start: quote!(json.at()),
                fields: Vec::new(),
                owner: self.spec.item_record(list),
            };
            let checks = self.check_item(&checks, None, &env, &places);
            item = quote!(let item = #item?; #checks Ok(item));
        }
        if list.is_map() {
            let key = if mentions(&item, "key") { quote!(key) } else { quote!(_) };
            quote!(#setup json.map(|#key, json| { #item }))
        } else {
            let item = json_reader(&item);
            quote!(#setup json.array(#item))
        }
    }
}

/// A function of `json` with this `body`.
fn json_reader(body: &TokenStream) -> TokenStream {
    match syn::parse2(body.clone()) {
        Ok(syn::Expr::Call(syn::ExprCall { func, args, .. })) if args.len() == 1 => quote!(#func),
        Ok(syn::Expr::MethodCall(syn::ExprMethodCall { method, args, .. })) if args.is_empty() => {
            quote!(json::Raw::#method)
        }
        Ok(expr) => quote!(|json| #expr),
        Err(_) => quote!(|json| { #body }),
    }
}

/// An expression that parses the bytes of the JSON text of `def`.
fn text_parser(def: &TypeDef) -> TokenStream {
    match def.json.as_ref().and_then(|text| text.length).map(int_parser) {
        Some(length) => quote!(read::bytes(input, #length)),
        None => quote!(read::rest(input)),
    }
}

/// A function that reads this type's JSON value, given its `args`.
fn value_reader(args: &[TokenStream]) -> TokenStream {
    if args.is_empty() {
        quote!(Self::from_json)
    } else {
        quote!(|json| Self::from_json(json, #(#args),*))
    }
}
