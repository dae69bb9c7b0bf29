//! One function that is being written: its local names, and how it holds each value.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use segspec_language::model::{Expr, ExprKind, Param, Shape, Spec, Ty, TypeDef, Use, Var};
use segspec_language::names;

use super::Generator;
use super::printing::mentions;

/// The locals that generated functions use for themselves, and the types that they name bare.
const RESERVED: &str = "at cell entry extent folder gap heap index input item json key known lanes \
    len list nesting object observer other out report rest text word \
    bool str usize u8 u16 u32 u64 i8 i16 i32 i64 i128 f32 f64";

/// What a function does with a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Checks it, and builds the owned value.
    Parse,
    /// Checks it, and builds a view.
    Scan,
    /// Builds a view without checking.
    Skim,
    /// Writes it.
    Write,
}

/// How a Rust expression holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repr {
    /// It is a place of the owned type.
    Owned,
    /// It is a reference to the owned type.
    Borrowed,
    /// It is the view; for text and bytes, a slice.
    View,
}

/// A Rust expression that holds a value of the spec.
#[derive(Clone)]
pub struct Place<'s> {
    pub tokens: TokenStream,
    pub repr: Repr,
    /// Whether it is inside an `Option`.
    pub optional: bool,
    /// How it is stored, which decides what is inside a view.
    pub shape: Option<&'s Shape>,
}

impl Place<'_> {
    pub fn new(tokens: impl ToTokens, repr: Repr, ty: &Ty) -> Self {
        Self { tokens: tokens.into_token_stream(), repr, optional: ty.is_optional(), shape: None }
    }
}

/// What the names of an expression stand for.
#[derive(Clone, Default)]
pub struct Env<'s> {
    pub vars: HashMap<Var, Place<'s>>,
    /// Optional values that an `if let` around the expression has unwrapped.
    pub unwrapped: Vec<(ExprKind, Place<'s>)>,
    /// The field that leads the key of the list around it, and the local that says if it is new.
    pub repeating: Option<(Var, Ident)>,
    /// Expressions whose value a skimmer has kept, each in an `Option`.
    pub kept: Vec<(ExprKind, TokenStream)>,
    /// For a reader: the input at each field so far, and after the last. For a writer: the local
    /// with the start of each field if it has one, and then where the record starts.
    pub starts: Vec<TokenStream>,
    /// The field that is being written.
    pub field: usize,
}

pub struct Function<'g, 's> {
    pub generator: &'g Generator<'s>,
    pub spec: &'s Spec,
    pub mode: Mode,
    /// Whether it is `skim`, even while it parses a part.
    pub is_skimming: bool,
    /// Whether it knows how deep in recursion it is.
    has_nesting: bool,
    taken: BTreeSet<String>,
    pools: HashMap<String, Ident>,
    /// The arguments after the first, with their types.
    arguments: Vec<(Ident, TokenStream)>,
    /// What the item being written needs to have before its list.
    pub before_list: TokenStream,
}

impl<'g, 's> Function<'g, 's> {
    pub fn new(generator: &'g Generator<'s>, mode: Mode) -> Self {
        let taken = RESERVED.split_whitespace().map(String::from).collect();
        Self {
            generator,
            spec: generator.spec,
            mode,
            is_skimming: mode == Mode::Skim,
            has_nesting: false,
            taken,
            pools: HashMap::new(),
            arguments: Vec::new(),
            before_list: TokenStream::new(),
        }
    }

    /// A local name like `wanted` that nothing else in the function has.
    pub fn local(&mut self, wanted: &str) -> Ident {
        let base = names::identifier(wanted);
        let numbered = (2..).map(|number| format!("{}_{number}", base.trim_end_matches('_')));
        let name =
            [base.clone()].into_iter().chain(numbered).find(|name| !self.taken.contains(name));
        let name = name.unwrap_or(base);
        self.taken.insert(name.clone());
        format_ident!("{name}")
    }

    /// The local that holds the file `name`, which slices point into.
    pub fn pool(&mut self, name: &str) -> Ident {
        if !self.pools.contains_key(name) {
            let local = self.local(name);
            self.pools.insert(name.to_owned(), local);
        }
        self.pools[name].clone()
    }

    /// The parameters of `def` that this kind of function takes.
    fn params(&self, def: &'s TypeDef) -> impl Iterator<Item = (usize, &'s Param)> + use<'s> {
        let mode = self.mode;
        def.params.iter().enumerate().filter(move |(_, it)| mode != Mode::Skim || it.affects_layout)
    }

    pub fn add_argument(&mut self, name: &str, rust_type: TokenStream) {
        self.arguments.push((format_ident!("{name}"), rust_type));
    }

    /// Makes the pools and parameters of `def` arguments of this function.
    pub fn take_arguments(&mut self, def: &'s TypeDef) -> Env<'s> {
        for pool in &def.pools {
            let rust_type = if self.mode == Mode::Write {
                quote!(&mut write::Out)
            } else {
                quote!(rt::Pool<'a>)
            };
            let name = self.pool(pool);
            self.arguments.push((name, rust_type));
        }
        if def.traits.points_out {
            let heap = if self.mode == Mode::Write {
                quote!(&write::Heap)
            } else {
                quote!(&read::Heap<'a>)
            };
            self.add_argument("heap", heap);
        }
        if def.nests && self.mode != Mode::Write {
            self.has_nesting = true;
            self.add_argument("nesting", quote!(read::Nesting));
        }
        let mut env = self.without_arguments(def);
        for (index, param) in self.params(def) {
            let (name, rust_type) =
                (self.local(&param.name), self.generator.borrowed(param.ty.present()));
            env.vars.insert(Var::Param(index), param_place(&name, param));
            self.arguments.push((name, quote!(Option<#rust_type>)));
        }
        env
    }

    /// The scope inside `def`, with every parameter unknown.
    fn without_arguments(&self, def: &TypeDef) -> Env<'s> {
        let places = def.params.iter().enumerate().map(|(index, param)| {
            let rust_type = self.generator.borrowed(param.ty.present());
            (Var::Param(index), param_place(quote!(None::<#rust_type>), param))
        });
        Env { vars: places.collect(), ..Env::default() }
    }

    /// What `write` gives if this function does something else for a while.
    pub fn in_mode<T>(&mut self, mode: Mode, write: impl FnOnce(&mut Self) -> T) -> T {
        let own = std::mem::replace(&mut self.mode, mode);
        let code = write(self);
        self.mode = own;
        code
    }

    /// What a function of `def` takes before its parameters.
    fn surroundings(&mut self, def: &TypeDef) -> Vec<TokenStream> {
        let nesting =
            if self.has_nesting { quote!(nesting) } else { quote!(read::Nesting::default()) };
        let nesting = (def.nests && self.mode != Mode::Write).then_some(nesting);
        let pools = def.pools.iter().map(|pool| self.pool(pool).into_token_stream());
        pools.chain(def.traits.points_out.then(|| quote!(heap))).chain(nesting).collect()
    }

    /// The arguments after the first, with `_` before any that `body` has no use for.
    pub fn signature(&self, body: &TokenStream) -> TokenStream {
        let arguments = self.arguments.iter().map(|(name, rust_type)| {
            let name = if mentions(body, &name.to_string()) {
                name.clone()
            } else {
                format_ident!("_{name}")
            };
            quote!(#name: #rust_type)
        });
        quote!(#(#arguments),*)
    }

    /// What a call of one of the functions of `used` passes for its pools and parameters.
    pub fn pass(&mut self, used: &Use, env: &Env<'s>) -> Vec<TokenStream> {
        let def = &self.spec[used.ty];
        let pools = self.surroundings(def);
        let args = self.params(def).map(|(index, param)| {
            let is_wanted = param.affects_layout || !self.is_skimming;
            used.args
                .get(index)
                .filter(|_| is_wanted)
                .map_or(quote!(None), |arg| self.argument(arg, env))
        });
        pools.into_iter().chain(args).collect()
    }

    /// The value of `arg`. A look-up by a key that repeats is done once for each run of it.
    fn argument(&mut self, arg: &Expr, env: &Env<'s>) -> TokenStream {
        let value = self.optional_value(arg, env);
        let follows_from = |(key, _): &&(Var, Ident)| {
            arg.vars().all(|var| var == *key || matches!(var, Var::Param(_)))
        };
        match env.repeating.as_ref().filter(follows_from) {
            Some((_, repeating)) if arg.may_fail() && arg.ty.is_scalar() => {
                let memo = self.local(arg.field_names().last().unwrap_or(&"memo"));
                self.before_list.extend(quote!(let mut #memo = read::Memo::default();));
                quote!(#memo.get(#repeating.is_new, || #value))
            }
            _ => value,
        }
    }

    /// Evaluates the arguments of `used` into locals, and gives the scope inside that type.
    pub fn bind_arguments(&mut self, used: &Use, outer: &Env<'s>) -> (Vec<Binding>, Env<'s>) {
        let (mut bindings, mut env) = (Vec::new(), self.without_arguments(&self.spec[used.ty]));
        for (index, param) in self.params(&self.spec[used.ty]) {
            let rust_type = self.generator.borrowed(param.ty.present());
            let value = used
                .args
                .get(index)
                .map_or(quote!(None::<#rust_type>), |arg| self.optional_value(arg, outer));
            let name: Ident = syn::parse2(value.clone()).unwrap_or_else(|_| {
                let name = self.local(&param.name);
                // An integer with no type of its own would be taken for an `i32`.
                let is_untyped = used
                    .args
                    .get(index)
                    .is_some_and(|arg| arg.ty.width().is_some() && arg.vars().next().is_none());
                bindings.push(Binding {
                    name: name.clone(),
                    value,
                    rust_type: is_untyped.then(|| quote!(: Option<u64>)),
                });
                name
            });
            env.vars.insert(Var::Param(index), param_place(&name, param));
        }
        (bindings, env)
    }

    /// What to pass to `used`, once [`Function::bind_arguments`] has given its scope.
    pub fn pass_bound(&mut self, used: &Use, inner: &Env<'s>) -> Vec<TokenStream> {
        let def = &self.spec[used.ty];
        let pools = self.surroundings(def);
        let args = self.params(def).map(|(index, _)| inner.vars[&Var::Param(index)].tokens.clone());
        pools.into_iter().chain(args).collect()
    }

    /// How this function holds a value of `shape` that it has just read.
    pub fn repr(&self, shape: &Shape) -> Repr {
        if self.mode == Mode::Parse || self.generator.view_is_owned(shape) {
            Repr::Owned
        } else {
            Repr::View
        }
    }
}

fn param_place<'s>(name: impl ToTokens, param: &Param) -> Place<'s> {
    let repr = if param.ty.present().is_key() { Repr::View } else { Repr::Borrowed };
    Place { optional: true, ..Place::new(name, repr, &param.ty) }
}

/// A `let` that is only written if something uses it.
pub struct Binding {
    name: Ident,
    rust_type: Option<TokenStream>,
    value: TokenStream,
}

pub fn used_bindings(bindings: &[Binding], body: &TokenStream) -> TokenStream {
    let used = bindings.iter().filter(|binding| mentions(body, &binding.name.to_string()));
    used.map(|Binding { name, rust_type, value }| quote!(let #name #rust_type = #value;)).collect()
}

/// `name: value` in a struct expression, as short as it can be.
pub fn field_value(name: &Ident, value: &TokenStream) -> TokenStream {
    if *name == value.to_string() { quote!(#name) } else { quote!(#name: #value) }
}
