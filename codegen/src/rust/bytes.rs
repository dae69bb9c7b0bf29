//! The readers of types that are made of bytes: `parse`, `scan` and `skim`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use segspec_language::model::{Delta, Field, Int, Shape, Slice, Ty, TypeDef, Use, Var};

use super::checks::{Places, field_context};
use super::function::{Env, Function, Mode, Place, Repr, field_value};
use super::lists::Enclosing;
use super::printing::{elided, mentions, number};
use super::views::lacks_view;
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
    pub fn bind(&self, name: &impl ToTokens, context: &Option<TokenStream>) -> TokenStream {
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

pub fn int_parser(int: Int) -> TokenStream {
    let name = types::coding(int);
    quote!(read::#name)
}

impl<'s> Generator<'s> {
    pub fn byte_readers(&self, def: &'s TypeDef) -> TokenStream {
        let modes = [Mode::Parse, Mode::Scan, Mode::Skim].into_iter();
        let is_needed = |&mode: &Mode| match mode {
            Mode::Parse => true,
            _ => !lacks_view(def) && (mode != Mode::Skim || !self.skims_in_place(def)),
        };
        let readers = modes.filter(is_needed).map(|mode| {
            let mut function = self.function(mode);
            let env = function.take_arguments(def);
            let body = match (&def.switch, &def.fields[0].shape) {
                (Some(switch), _) => function.read_switch(def, switch, &env),
                (_, shape) if def.is_alias && (def.checks.is_empty() || mode == Mode::Skim) => {
                    function.read_owned(shape, &env).body()
                }
                _ => function.read_record(def, env, None),
            };
            let limit = def.max_depth.map(number);
            let deeper = limit.map(|limit| match mentions(&body, "nesting") {
                true => quote!(let nesting = nesting.deeper(#limit, input)?;),
                false => quote!(nesting.deeper(#limit, input)?;),
            });
            let body = quote!(#deeper #body);
            function.reader(def, &body)
        });
        readers.collect()
    }

    /// Whether `def` is just some integers, and is told flags. Those would cost more to pass than
    /// the integers do to read.
    fn is_flagged_numbers(&self, def: &TypeDef) -> bool {
        let is_number = |field: &Field| match field.ty.present() {
            Ty::Record(id) => self.spec[*id].word.is_some(),
            other => other.width().is_some(),
        };
        def.params.iter().any(|it| it.ty == Ty::Bool) && def.fields.iter().all(is_number)
    }

    /// Whether `def` needs no `skim`, since its users can read its shape themselves.
    fn skims_in_place(&self, def: &TypeDef) -> bool {
        let shape = &def.fields[0].shape;
        let needs_arguments =
            def.params.iter().any(|it| it.affects_layout) || self.view_is_owned(shape);
        def.is_alias && !def.holds_json() && !needs_arguments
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
        let is_hot = self.mode == Mode::Skim
            || self.mode == Mode::Scan && self.generator.is_flagged_numbers(def);
        let inline = if is_hot { quote!(#[inline(always)]) } else { quote!(#[inline]) };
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
    pub fn read_record(
        &mut self,
        def: &'s TypeDef,
        mut env: Env<'s>,
        list: Option<&Enclosing<'_, 's>>,
    ) -> TokenStream {
        let mut list_env = list.map(|list| list.env.clone()).unwrap_or_default();
        let start = self.local("start");
        let mut places = Places { start: quote!(#start), fields: Vec::new(), owner: Some(def) };
        let (mut steps, mut values) = (Vec::new(), Vec::new());
        env.starts = vec![quote!(input)];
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
                Shape::Bits(bits) => self.read_bits(*bits, &field.ty, &name, &context),
                shape if field.is_hidden() => self.read(shape, &env).bind(&quote!(()), &context),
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
            env.starts = places.fields.iter().cloned().chain([quote!(input)]).collect();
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
        let heap = def.ends_in_heap().then(|| quote!(let heap = &read::Heap::of(input);));
        let word = def.word.map(|int| {
            let (parser, mask) =
                (int_parser(int), format!("{:#x}", def.mask()).parse::<TokenStream>().ok());
            quote!(let (rest, word) = read::packed(input, #parser, #mask)?;)
        });
        remembering(&start, quote!(#heap #word #body))
    }

    fn finish_record(&mut self, def: &TypeDef, values: &[TokenStream]) -> TokenStream {
        if def.is_alias {
            return quote!(Ok((input, #(#values)*)));
        }
        let name = if self.mode == Mode::Parse { types::name(def) } else { types::view_name(def) };
        let fields = def.fields.iter().zip(values).filter(|(field, _)| !field.is_hidden());
        let fields = fields.map(|(Field { name, ty, .. }, value)| {
            field_value(&types::ident(name), &self.generator.as_field(def, ty, value.clone()))
        });
        let record = quote!(#name { #(#fields),* });
        if def.word.is_some() {
            return quote!(Ok((rest, #record)));
        }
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

    pub fn read(&mut self, shape: &'s Shape, env: &Env<'s>) -> Reading {
        if self.mode != Mode::Parse && self.generator.is_parsed(shape) {
            return self.in_mode(Mode::Parse, |function| function.read(shape, env));
        }
        match self.spec.plain(shape) {
            Shape::List(list) if self.mode == Mode::Skim => self.skim_list(list, env, false).into(),
            Shape::List(list) => self.read_list(list, env),
            Shape::Named(used) => match &self.spec[used.ty] {
                def if self.mode == Mode::Skim && self.generator.skims_in_place(def) => {
                    self.read(&def.fields[0].shape, &Env::default())
                }
                _ => {
                    let args = self.pass(used, env);
                    self.call_reader(used, &args).into()
                }
            },
            Shape::Wrapped(wrapper, inner) => self.read_wrapped(wrapper, inner, env).into(),
            shape => self.read_primitive(shape, env).into(),
        }
    }

    pub fn call_reader(&self, used: &Use, args: &[TokenStream]) -> TokenStream {
        let (name, function) = (types::name(&self.spec[used.ty]), self.reader_name());
        let observer = (self.mode == Mode::Scan).then(|| quote!(, observer));
        quote!(#name::#function(input #(, #args)* #observer))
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
        let named = slice.contents.used().map(|used| &self.spec[used.ty]);
        let in_place =
            named.filter(|def| self.generator.skims_in_place(def)).map(|def| &def.fields[0].shape);
        let contents = match in_place {
            Some(Shape::List(list)) if self.mode == Mode::Skim => {
                self.skim_list(list, &Env::default(), true).into()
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
}

/// `code`, after a statement that keeps the current input as `name` if it is needed.
pub fn remembering(name: &Ident, code: TokenStream) -> TokenStream {
    if mentions(&code, &name.to_string()) { quote!(let #name = input; #code) } else { code }
}
