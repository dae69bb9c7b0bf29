//! The readers of primitives, and of what says where a value lies or whether it is there.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use segspec_language::model::{Amount, Bits, Expr, Length, Shape, Ty, Wrapper};
use segspec_runtime::compression::Method;
use segspec_runtime::rule;

use super::bytes::int_parser;
use super::function::{Env, Function};
use super::printing::{bytes, number, string};
use super::types;

pub fn method(method: Method) -> TokenStream {
    let name = format_ident!("{}", format!("{method:?}"));
    quote!(compression::Method::#name)
}

impl<'s> Function<'_, 's> {
    /// A parser that reads nothing, and gives the value of `expr`.
    pub fn formula(&self, expr: &Expr, env: &Env<'s>) -> TokenStream {
        if let Some(constant) = expr.constant().map(Literal::u64_suffixed) {
            return quote!(read::given(#constant));
        }
        let is_untyped = expr.ty.width().is_some() && expr.vars().next().is_none();
        let (text, rust_type) = (string(&expr.text), is_untyped.then(|| quote!(::<u64>)));
        let value = self.optional_value(expr, env);
        match syn::parse2(value.clone()) {
            Ok(syn::ExprCall { func, args, .. }) if quote!(#func).to_string() == "Some" => {
                quote!(read::given #rust_type(#args))
            }
            _ => quote!(read::formula #rust_type(#text, #value)),
        }
    }

    pub fn amount_parser(&self, amount: &Amount, env: &Env<'s>) -> TokenStream {
        match amount {
            Amount::Prefix(int) => int_parser(*int),
            Amount::Formula(expr) | Amount::Measured(expr) => self.formula(expr, env),
        }
    }

    /// An expression that parses the bytes which `length` marks off.
    fn frame(&self, length: &Length, env: &Env<'s>) -> TokenStream {
        match length {
            Length::Amount(amount) => {
                let amount = self.amount_parser(amount, env);
                quote!(read::bytes(input, #amount))
            }
            Length::Rest => quote!(read::rest(input)),
            Length::Terminator(terminator) => {
                let terminator = bytes(terminator);
                quote!(read::terminated(input, #terminator))
            }
        }
    }

    pub fn read_primitive(&self, shape: &Shape, env: &Env<'s>) -> TokenStream {
        match shape {
            Shape::Int(int) => {
                let parser = int_parser(*int);
                quote!(#parser(input))
            }
            Shape::Float(bits) => {
                let parser = types::float_coding(*bits);
                quote!(read::#parser(input))
            }
            Shape::Bytes(length) => self.frame(length, env),
            Shape::Text(Length::Amount(length)) => {
                let length = self.amount_parser(length, env);
                quote!(read::text(input, #length))
            }
            Shape::Text(length) => {
                let frame = self.frame(length, env);
                quote!(read::as_text(#frame))
            }
            Shape::Magic(magic, named) => {
                let (magic, rule) = (bytes(magic), self.generator.rule_or(*named, &rule::MAGIC));
                quote!(read::magic(input, #magic, #rule))
            }
            Shape::Align(alignment) => {
                let (start, alignment) = (&env.starts[0], self.formula(alignment, env));
                quote!(read::padding(input, #start, #alignment))
            }
            Shape::Heap { is_full } => quote!(heap.finish(input, #is_full)),
            _ => unreachable!("the checker allows no such shape here"),
        }
    }

    pub fn read_wrapped(
        &mut self,
        wrapper: &Wrapper,
        inner: &'s Shape,
        env: &Env<'s>,
    ) -> TokenStream {
        let parser = self.read_owned(inner, env).parser();
        match wrapper {
            Wrapper::If(condition) => {
                let condition = self.formula(condition, env);
                quote!(read::when(input, #condition, #parser))
            }
            Wrapper::Provided(arg) => {
                let arg = self.formula(arg, env);
                quote!(read::provided(input, #arg, #parser))
            }
            Wrapper::At(offset) => {
                let offset = self.amount_parser(offset, env);
                quote!(heap.follow(input, #offset, #parser))
            }
            Wrapper::Sized(length) => {
                let frame = self.frame(length, env);
                quote!(read::within(#frame, #parser))
            }
            Wrapper::AllBut(spared) => {
                let spared = number(*spared);
                quote!(read::within(read::bytes(input, read::all_but(#spared)), #parser))
            }
            Wrapper::Compressed(kind, limit) => {
                let (method, limit) = (method(*kind), number(*limit));
                quote!(compression::read(input, #method, #limit, #parser))
            }
        }
    }

    /// A statement that takes the field `name` out of the local `word`.
    pub fn read_bits(
        &self,
        Bits { low, high }: Bits,
        ty: &Ty,
        name: &Ident,
        context: &Option<TokenStream>,
    ) -> TokenStream {
        let (low, high) = (number(low), number(high));
        let bits = quote!(read::bits(word, #low, #high));
        match ty {
            Ty::Enum(id) => {
                let named =
                    self.generator.read_variant(&self.spec[*id], &quote!(read::given(#bits)));
                quote!(let (_, #name) = #named #context?;)
            }
            Ty::Int(width) if width.bits > 32 => quote!(let #name = #bits;),
            Ty::Int(_) => {
                let rust_type = self.generator.owned(ty);
                quote!(let #name = #bits as #rust_type;)
            }
            _ => quote!(let #name = #bits == 1;),
        }
    }
}
