//! The readers of types that are made of bytes: `parse`, `scan` and `skim`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use segspec_language::model::{
    Check, CheckKind, Delta, Int, List, ListKind, Shape, Slice, Ty, TypeDef, Use, Var,
};

use super::checks::{ItemChecks, Places, field_context};
use super::function::{Env, Function, Mode, Place, Repr, field_value, used_bindings};
use super::printing::mentions;
use super::{Generator, types};

/// Code that reads one value from `input`.
pub struct Reading {
    /// What must come first.
    pub setup: TokenStream,
    /// An expression of type `Parsed<T>`.
    pub parsed: TokenStream,
    /// The checks that can only run once the value has been read, each an expression.
    pub finally: Vec<TokenStream>,
}

impl From<TokenStream> for Reading {
    fn from(parsed: TokenStream) -> Self {
        Self { setup: TokenStream::new(), parsed, finally: Vec::new() }
    }
}

impl Reading {
    /// Statements that put the value into `name`.
    fn bind(&self, name: &Ident, context: &Option<TokenStream>) -> TokenStream {
        let Self { setup, parsed, finally } = self;
        quote!(#setup let (input, #name) = #parsed #context?; #(#finally #context?;)*)
    }

    /// The body of a function of `input`.
    pub fn body(&self) -> TokenStream {
        let (setup, parsed) = (&self.setup, &self.parsed);
        if self.finally.is_empty() {
            return quote!(#setup #parsed);
        }
        let statements = self.bind(&format_ident!("item"), &None);
        quote!(#statements Ok((input, item)))
    }

    /// A function of `input`.
    pub fn parser(&self) -> TokenStream {
        match syn::parse2::<syn::ExprCall>(self.body()) {
            Ok(syn::ExprCall { func, args, .. }) if quote!(#args).to_string() == "input" => {
                quote!(#func)
            }
            Ok(call) => quote!(|input| #call),
            Err(_) => {
                let body = self.body();
                quote!(|input| { #body })
            }
        }
    }
}

/// A list whose item is being written out field by field.
struct Enclosing<'l, 's> {
    list: &'s List,
    env: &'l Env<'s>,
    checks: &'l ItemChecks<'s>,
    delta: &'l Option<Ident>,
}

pub fn int_parser(int: Int) -> TokenStream {
    let name = format_ident!("{}", int.name());
    quote!(read::#name)
}

impl<'s> Generator<'s> {
    pub fn byte_readers(&self, def: &'s TypeDef) -> TokenStream {
        let modes = [Mode::Parse, Mode::Scan, Mode::Skim].into_iter();
        let readers = modes.filter(|&mode| mode != Mode::Skim || !def.is_alias).map(|mode| {
            let mut function = self.function(mode);
            let env = function.take_arguments(def);
            let body = match &def.fields[0].shape {
                shape if def.is_alias && def.checks.is_empty() => {
                    function.read_owned(shape, &env).body()
                }
                _ => function.read_record(def, env, None),
            };
            function.reader(def, &body)
        });
        readers.collect()
    }
}

impl<'s> Function<'_, 's> {
    /// This function as the reader of `def`, with `body`.
    pub fn reader(mut self, def: &TypeDef, body: &TokenStream) -> TokenStream {
        let (summary, value) = match self.mode {
            Mode::Parse => (
                " A nom parser. It checks every rule and builds the owned value.",
                self.generator.owned(&def.ty),
            ),
            Mode::Scan => (
                " A nom parser. It checks every rule and gives a view, building nothing.",
                self.generator.view_of(def),
            ),
            _ => (
                " A nom parser for bytes that are known to be sound. It checks no rule.",
                self.generator.view_of(def),
            ),
        };
        if self.mode == Mode::Scan {
            self.add_argument("observer", quote!(&mut impl Observer));
        }
        let (name, signature) = (self.reader_name(), self.signature(body));
        // An iterator is only fast if it can keep the item in registers.
        let inline =
            if self.mode == Mode::Skim { quote!(#[inline(always)]) } else { quote!(#[inline]) };
        let lifetime = (signature.to_string().contains(['&', '\''])).then(|| quote!(<'a>));
        let (input, value) = match &lifetime {
            Some(_) => (quote!(&'a [u8]), quote!(rt::Parsed<'a, #value>)),
            None => (quote!(&[u8]), elided(&quote!(rt::Parsed<'a, #value>))),
        };
        quote! {
            #[doc = #summary]
            #inline
            pub fn #name #lifetime(input: #input, #signature) -> #value { #body }
        }
    }

    pub fn reader_name(&self) -> Ident {
        match self.mode {
            Mode::Parse => format_ident!("parse"),
            Mode::Scan => format_ident!("scan"),
            _ => format_ident!("skim"),
        }
    }

    /// Reads the fields of `def`. If it is an item of a list, that list's checks run in between.
    fn read_record(
        &mut self,
        def: &'s TypeDef,
        mut env: Env<'s>,
        list: Option<&Enclosing<'_, 's>>,
    ) -> TokenStream {
        let mut list_env = list.map(|list| list.env.clone()).unwrap_or_default();
        let start = self.local("start");
        let mut places = Places { start: quote!(#start), fields: Vec::new(), owner: Some(def) };
        let (mut steps, mut values) = (Vec::new(), Vec::new());
        for (index, field) in def.fields.iter().enumerate() {
            let (name, at) = (self.local(&field.name), self.local(&format!("{}_at", field.name)));
            let context = field_context(def, index);
            let mut code = match &field.shape {
                Shape::Slice(slice) => {
                    let check = quote!(check(extent, #at));
                    let tiling = list
                        .map(|list| self.check_tiling(list.checks, |it| it.after == index, &check));
                    self.read_slice(slice, &env, (&name, &at), &context, tiling.as_deref())
                }
                shape => match list.and_then(|list| self.repeating_key(list.list, index, shape)) {
                    Some((repeating, length)) => {
                        env.repeating = Some((Var::Field(index), repeating.clone()));
                        list_env.repeating = Some((Var::ItemField(index), repeating.clone()));
                        Reading::from(quote!(#repeating.text(input, #length))).bind(&name, &context)
                    }
                    None => self.read(shape, &env).bind(&name, &context),
                },
            };
            if let Some(Enclosing { delta, .. }) =
                list.filter(|it| it.list.delta == Some(Delta::Field(index)))
            {
                code.extend(quote!(let #name = #delta.value(#name);));
            }
            let is_borrowed =
                matches!(self.spec.plain(&field.shape), Shape::Text(_) | Shape::Bytes(_));
            let repr = if is_borrowed { Repr::View } else { self.repr(&field.shape) };
            let place = Place { shape: Some(&field.shape), ..Place::new(&name, repr, &field.ty) };
            env.vars.insert(Var::Field(index), place.clone());
            list_env.vars.insert(Var::ItemField(index), place);
            places.fields.push(quote!(#at));
            code.extend(
                list.map(|list| self.check_item(list.checks, Some(index), &list_env, &places)),
            );
            code.extend(self.check_fields(def, index, &env, &places));
            values.push(if is_borrowed && self.mode == Mode::Parse {
                quote!(#name.to_owned())
            } else {
                quote!(#name)
            });
            steps.push((at, code));
        }
        let mut body = self.finish_record(def, &values);
        for (at, code) in steps.into_iter().rev() {
            body = remembering(&at, quote!(#code #body));
        }
        remembering(&start, body)
    }

    /// If the field at `index` is text that leads a compound key of `list`: a local that reads it,
    /// and the parser of its length.
    fn repeating_key(
        &mut self,
        list: &List,
        index: usize,
        shape: &Shape,
    ) -> Option<(Ident, TokenStream)> {
        let leads = |check: &Check| matches!(&check.kind, CheckKind::Order { keys, .. } if keys.len() > 1 && keys[0].root() == Some(Var::ItemField(index)));
        let (Shape::Text(length), true) = (self.spec.plain(shape), list.checks.iter().any(leads))
        else {
            return None;
        };
        let repeating = self.local("leading_key");
        self.before_list.extend(quote!(let mut #repeating = read::Repeating::default();));
        Some((repeating, int_parser(*length)))
    }

    fn finish_record(&mut self, def: &TypeDef, values: &[TokenStream]) -> TokenStream {
        if def.is_alias {
            return quote!(Ok((input, #(#values)*)));
        }
        let name = if self.mode == Mode::Parse { types::name(def) } else { types::view_name(def) };
        let fields = def
            .fields
            .iter()
            .zip(values)
            .map(|(it, value)| field_value(&types::ident(&it.name), value));
        let record = quote!(#name { #(#fields),* });
        if self.mode != Mode::Scan {
            return quote!(Ok((input, #record)));
        }
        let (local, event) = (self.local(&def.name), types::event(def));
        quote!(let #local = #record; observer.#event(&#local); Ok((input, #local)))
    }

    /// Like [`Function::read`], but when parsing, text and bytes are owned.
    pub fn read_owned(&mut self, shape: &'s Shape, env: &Env<'s>) -> Reading {
        let Reading { setup, mut parsed, finally } = self.read(shape, env);
        if self.mode == Mode::Parse
            && matches!(self.spec.plain(shape), Shape::Text(_) | Shape::Bytes(_))
        {
            parsed = quote!(read::owned(#parsed));
        }
        Reading { setup, parsed, finally }
    }

    /// Like [`Function::read_owned`], for a value that fills `input`. It may be read through `lanes`.
    pub fn read_whole(&mut self, shape: &'s Shape, env: &Env<'s>, lanes: &TokenStream) -> Reading {
        match shape {
            Shape::Named(used) if self.mode == Mode::Scan && self.generator.is_tuned(shape) => {
                let (name, args) = (types::name(&self.spec[used.ty]), self.pass(used, env));
                quote!(#name::scan_whole(input, #lanes #(, #args)*, observer)).into()
            }
            _ => self.read_owned(shape, env),
        }
    }

    fn read(&mut self, shape: &'s Shape, env: &Env<'s>) -> Reading {
        match self.spec.plain(shape) {
            Shape::Int(int) => {
                let parser = int_parser(*int);
                quote!(#parser(input)).into()
            }
            Shape::Bytes(length) => {
                let length = int_parser(*length);
                quote!(read::bytes(input, #length)).into()
            }
            Shape::Text(length) => {
                let length = int_parser(*length);
                quote!(read::text(input, #length)).into()
            }
            Shape::List(list) if self.mode == Mode::Skim => {
                self.skim_list(list, &quote!(skip)).into()
            }
            Shape::List(list) => self.read_list(list, env),
            Shape::Named(used) => match &self.spec[used.ty] {
                def if self.mode == Mode::Skim && def.is_alias && !def.holds_json() => {
                    self.read(&def.fields[0].shape, env)
                }
                _ => {
                    let args = self.pass(used, env);
                    self.call_reader(used, &args).into()
                }
            },
            _ => unreachable!("the checker allows no such shape here"),
        }
    }

    fn call_reader(&self, used: &Use, args: &[TokenStream]) -> TokenStream {
        let (name, function) = (types::name(&self.spec[used.ty]), self.reader_name());
        let observer = (self.mode == Mode::Scan).then(|| quote!(, observer));
        quote!(#name::#function(input #(, #args)* #observer))
    }

    fn read_list(&mut self, list: &'s List, env: &Env<'s>) -> Reading {
        let ListKind::Counted(count) = list.kind else { unreachable!("JSON is read elsewhere") };
        let env = &Env { repeating: None, ..env.clone() };
        let (check_setup, checks) = self.item_checks(&list.checks, env);
        let delta = list.delta.map(|_| self.local("delta"));
        let delta_setup =
            delta.as_ref().map(|delta| quote!(let mut #delta = check::Delta::default();));
        let (bindings, inner) =
            list.item.used().map(|used| self.bind_arguments(used, env)).unwrap_or_default();
        let enclosing = Enclosing { list, env, checks: &checks, delta: &delta };
        let (is_bare, before_outer_list) =
            (checks.is_empty() && delta.is_none(), std::mem::take(&mut self.before_list));
        let item = match self.spec.interleaved(list) {
            Some(used) if !is_bare => {
                let body = self.read_record(&self.spec[used.ty], inner, Some(&enclosing));
                quote!(#[inline(always)] |input| { #body })
            }
            _ => {
                let reading = match self.spec.plain(&list.item) {
                    Shape::Named(used) if self.generator.is_string_map(&self.spec[used.ty]) => {
                        let (name, keys) = (types::name(&self.spec[used.ty]), self.local("keys"));
                        self.before_list
                            .extend(quote!(let #keys = &mut json::KnownKeys::default();));
                        let args = self.pass_bound(used, &inner);
                        let scanned = quote!(#name::scan_next(input, #keys #(, #args)*));
                        self.generator.strings_for(self.mode, &scanned).into()
                    }
                    Shape::Named(used) => {
                        let args = self.pass_bound(used, &inner);
                        self.call_reader(used, &args).into()
                    }
                    _ => self.read_owned(&list.item, env),
                };
                if is_bare { reading.parser() } else { self.checked_item(&reading, &enclosing) }
            }
        };
        let (count, bindings) = (int_parser(count), used_bindings(&bindings, &item));
        let item_setup = std::mem::replace(&mut self.before_list, before_outer_list);
        let parsed = if self.mode == Mode::Parse {
            quote!(read::list(input, #count, #item))
        } else {
            let skimmer = self.skimmer(list);
            quote!(view::list(input, #count, #skimmer, #item))
        };
        Reading {
            setup: quote!(#bindings #delta_setup #check_setup #item_setup),
            parsed,
            finally: self.check_tiling(&checks, |_| true, &quote!(finish())),
        }
    }

    /// A parser of an item that is read whole, and then checked.
    fn checked_item(&mut self, reading: &Reading, enclosing: &Enclosing<'_, 's>) -> TokenStream {
        let Enclosing { list, env, checks, delta } = enclosing;
        let read = reading.bind(&format_ident!("item"), &None);
        let sum = delta.as_ref().map(|delta| quote!(let item = #delta.value(item);));
        let env = self.at_item(list, env, self.repr(&list.item));
        let places =
            Places { start: quote!(at), fields: Vec::new(), owner: self.spec.item_record(list) };
        let checks = self.check_item(checks, None, &env, &places);
        let body = remembering(&format_ident!("at"), quote!(#read #sum #checks Ok((input, item))));
        quote!(#[inline(always)] |input| { #body })
    }

    /// `env`, with the local `item` as the current item of `list`.
    pub fn at_item(&self, list: &'s List, env: &Env<'s>, repr: Repr) -> Env<'s> {
        let optional = matches!(self.spec.contents(&list.item), Shape::Nullable(_));
        let item = Place { tokens: quote!(item), repr, optional, shape: Some(&list.item) };
        self.with_item(env, item, self.spec.item_record(list))
    }

    pub fn with_item(&self, env: &Env<'s>, item: Place<'s>, record: Option<&TypeDef>) -> Env<'s> {
        let mut env = env.clone();
        if let Some(TypeDef { ty: ty @ Ty::Record(_), fields, .. }) = record {
            env.vars.extend(
                (0..fields.len())
                    .map(|index| (Var::ItemField(index), self.member(&item, ty, index))),
            );
        }
        env.vars.insert(Var::Item, item);
        env
    }

    fn read_slice(
        &mut self,
        slice: &'s Slice,
        env: &Env<'s>,
        (name, at): (&Ident, &Ident),
        context: &Option<TokenStream>,
        tiling: Option<&[TokenStream]>,
    ) -> TokenStream {
        let (pool, offset, length) =
            (self.pool(&slice.pool), int_parser(slice.offset), int_parser(slice.length));
        let contents = match self.spec.contents(&slice.contents) {
            Shape::List(list)
                if self.mode == Mode::Skim && matches!(list.kind, ListKind::Counted(_)) =>
            {
                self.skim_list(list, &quote!(open)).into()
            }
            // The slices of one list share a window onto their file.
            _ if self.mode == Mode::Scan
                && tiling.is_some()
                && self.generator.is_tuned(&slice.contents) =>
            {
                let lanes = self.local("window");
                self.before_list.extend(quote!(let #lanes = &mut rt::Lanes::over(#pool.bytes);));
                self.read_whole(&slice.contents, env, &quote!(#lanes))
            }
            _ => self.read_owned(&slice.contents, env),
        };
        let (contents, tiling) = (contents.parser(), tiling.unwrap_or_default());
        quote! {
            let (input, extent) = rt::Extent::parse(input, #offset, #length) #context?;
            #(#tiling #context?;)*
            let #name = #pool.follow(extent, #at, #contents) #context?;
        }
    }

    fn skim_list(&mut self, list: &'s List, function: &TokenStream) -> TokenStream {
        let ListKind::Counted(count) = list.kind else { unreachable!("JSON is read elsewhere") };
        let (count, skimmer) = (int_parser(count), self.skimmer(list));
        quote!(view::#function(input, #count, #skimmer))
    }
}

/// `code`, after a statement that keeps the current input as `name` if it is needed.
fn remembering(name: &Ident, code: TokenStream) -> TokenStream {
    if mentions(&code, &name.to_string()) { quote!(let #name = input; #code) } else { code }
}

fn elided(rust_type: &TokenStream) -> TokenStream {
    let spelling = rust_type.to_string().replace("& 'a", "&").replace("'a", "'_");
    spelling.parse().expect("a type is still one without its lifetime")
}
