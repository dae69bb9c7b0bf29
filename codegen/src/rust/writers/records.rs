//! The writers of records, with the fields that they fill in.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use segspec_language::model::{
    Amount, Bits, Expr, ExprKind, Fill, Int, Length, Shape, Ty, TypeDef, Var, Width, Wrapper,
};

use super::{int_writer, writer_of};
use crate::rust::checks::field_context;
use crate::rust::exprs::{attempted, some};
use crate::rust::function::{Env, Function, Place, Repr, field_value};
use crate::rust::printing::{mentions, number, string};
use crate::rust::types;

impl<'s> Function<'_, 's> {
    /// Puts the fields of `whole` into `env`, and copies those that have a computed part.
    pub(super) fn take_fields(
        &mut self,
        def: &'s TypeDef,
        whole: &Place<'s>,
        env: &mut Env<'s>,
    ) -> TokenStream {
        let mut copies = TokenStream::new();
        for (index, field) in def.fields.iter().enumerate() {
            let mut place =
                if def.is_alias { whole.clone() } else { self.member(whole, &def.ty, index) };
            if def.computes(index) {
                let (name, original) = (self.local(&field.name), place.tokens);
                let copy = match field.ty.present() {
                    ty if ty.is_scalar() => original,
                    _ if place.repr == Repr::View => quote!(#original.to_owned()),
                    &Ty::Record(id) if self.spec[id].word.is_some() => original,
                    _ => quote!(#original.clone()),
                };
                copies.extend(quote!(let mut #name = #copy;));
                place = Place::new(name, Repr::Owned, &field.ty);
            }
            env.vars.insert(Var::Field(index), place);
        }
        copies
    }

    /// Sets the target of `fill`.
    pub(super) fn fill(
        &mut self,
        Fill { target, formula, .. }: &Fill,
        env: &Env<'s>,
    ) -> TokenStream {
        let Some(Place { tokens: place, .. }) = self.place(target, env) else {
            unreachable!("the checker allows only a path")
        };
        // `and` and `or` could get round something absent, for which the rule is skipped.
        let can_skip = formula
            .descendants()
            .iter()
            .any(|it| matches!(it.kind, ExprKind::And(..) | ExprKind::Or(..)));
        self.when_present(can_skip.then_some(formula).as_slice(), env, None, |function, env| {
            let mut derived = attempted(some(function.owned_value(formula, env)));
            if target.ty.width().is_some_and(|width| width.in_memory() != Width::UINT) {
                derived = quote!(write::narrow(#derived));
            }
            let wrap = target.ty.is_optional().then(|| quote!(.map(Some)));
            quote!(write::derive(#derived #wrap, &mut #place);)
        })
    }

    /// Writes the fields of `whole`. With a `delta`, the field at its index is stored as a gap.
    pub(super) fn write_record(
        &mut self,
        def: &'s TypeDef,
        whole: &Place<'s>,
        mut env: Env<'s>,
        delta: Option<(usize, &Ident)>,
    ) -> TokenStream {
        let (early, late) = def.fills.split_at(def.fills.partition_point(|fill| !fill.is_late));
        let mut code = self.take_fields(def, whole, &mut env);
        code.extend(early.iter().map(|fill| self.fill(fill, &env)));
        if def.json.is_some() {
            let (doubts, text) =
                (self.doubt_json(def, &env), self.write_json_text(def, whole, &env));
            return quote!(#code #doubts #text);
        }
        code.extend(self.doubt_fields(def, &env));
        if let Some(word) = def.word {
            code.extend(self.write_word(def, word, &env));
            return code;
        }
        let starts = self.local(if late.is_empty() { "start" } else { "starts" });
        env.starts = if late.is_empty() {
            vec![quote!(#starts)]
        } else {
            vec![quote!(#starts), quote!(#starts[0])]
        };
        code.extend(self.declare_measures(late, def, &mut env));
        let mut steps: Vec<_> =
            (0..def.fields.len()).map(|index| self.write_field(def, index, &env, delta)).collect();
        if late.is_empty() {
            let last = steps.pop();
            let steps = quote!(#(#steps?;)* #last);
            let start =
                mentions(&steps, &starts.to_string()).then(|| quote!(let #starts = out.len();));
            return quote!(#code #start #steps);
        }
        let (count, ends) = (number(steps.len() as u64 + 1), (1_u64..).map(number));
        let steps =
            steps.iter().zip(ends).map(|(step, end)| quote!(#step?; #starts[#end] = out.len();));
        code.extend(quote!(let mut #starts = [out.len(); #count]; #(#steps)*));
        for fill in late {
            let (index, field) =
                (number(fill.field() as u64), self.write_field(def, fill.field(), &env, None));
            let (derive, field) = (self.fill(fill, &env), writer_of(&field));
            code.extend(quote!(#derive write::patch(out, &mut #starts, #index, #field)?;));
        }
        code.extend((0..def.fields.len()).map(|index| self.confirm(def, index, &env)));
        quote!(#code Ok(()))
    }

    /// A local for each size and offset that one of `fills` needs.
    fn declare_measures(
        &mut self,
        fills: &[Fill],
        def: &TypeDef,
        env: &mut Env<'s>,
    ) -> TokenStream {
        let declarations = fills.iter().flat_map(|fill| fill.formula.vars()).filter_map(|var| {
            let (index, what) = match var {
                Var::Size(index) => (index, "size"),
                Var::Offset(index) => (index, "offset"),
                _ => return None,
            };
            let name = self.local(&format!("{}_{what}", def.fields[index].name));
            env.vars.insert(var, Place::new(&name, Repr::View, &Ty::Optional(Ty::UINT.into())));
            Some(quote!(let mut #name = None;))
        });
        declarations.collect()
    }

    /// Statements, the last of which is the outcome of writing the field at `index`.
    fn write_field(
        &mut self,
        def: &'s TypeDef,
        index: usize,
        env: &Env<'s>,
        delta: Option<(usize, &Ident)>,
    ) -> TokenStream {
        let (field, mut place) = (&def.fields[index], env.vars[&Var::Field(index)].clone());
        if let Some((_, delta)) = delta.filter(|(at, _)| *at == index) {
            let value = place.value(&field.ty);
            place = Place::new(quote!(#delta.gap(#value)), Repr::View, &field.ty);
        }
        let env = Env { field: index, ..env.clone() };
        let ((setup, written), context) =
            (self.write(&field.shape, &place, &field.ty, &env), field_context(def, index));
        quote!(#setup #written #context)
    }

    /// Demands that the filled fields give what has been measured for the one at `index`.
    fn confirm(&self, def: &TypeDef, index: usize, env: &Env<'s>) -> TokenStream {
        let is_stale =
            |expr: &Expr| def.fills.iter().any(|it| it.is_late && expr.reads(&it.target));
        let demands = def.fields[index].shape.wrappers().filter_map(|wrapper| {
            let (function, expr, var) = match wrapper {
                Wrapper::If(expr) if is_stale(expr) => (quote!(there), expr, Var::Field(index)),
                Wrapper::At(Amount::Measured(expr)) => (quote!(agrees), expr, Var::Offset(index)),
                Wrapper::Sized(Length::Amount(Amount::Measured(expr))) => {
                    (quote!(agrees), expr, Var::Size(index))
                }
                _ => return None,
            };
            let (found, test) =
                (&env.vars[&var].tokens, (var == Var::Field(index)).then(|| quote!(.is_some())));
            let (text, value, context) =
                (string(&expr.text), self.optional_value(expr, env), field_context(def, index));
            Some(quote!(write::#function(#text, #value, #found #test) #context?;))
        });
        demands.collect()
    }

    fn write_word(&self, def: &TypeDef, word: Int, env: &Env<'s>) -> TokenStream {
        let parts = def.fields.iter().enumerate().filter_map(|(index, field)| {
            let Shape::Bits(Bits { low, high }) = field.shape else { return None };
            let value = env.vars[&Var::Field(index)].value(&field.ty);
            let value = match field.ty {
                Ty::Enum(id) if self.spec.enum_of(id).int.width().is_signed => {
                    quote!(#value.number() as u64)
                }
                Ty::Enum(_) => quote!(#value.number()),
                _ => value,
            };
            let (low, high, context) = (number(low), number(high), field_context(def, index));
            Some(quote!(write::bits(#value, #low, #high) #context?))
        });
        let writer = int_writer(word);
        quote!(let word = #(#parts)|*; #writer(out, word))
    }

    fn write_json_text(
        &mut self,
        def: &'s TypeDef,
        whole: &Place<'s>,
        env: &Env<'s>,
    ) -> TokenStream {
        let computed = def.fields.iter().enumerate().filter(|(index, _)| def.computes(*index));
        let computed: Vec<_> = computed
            .map(|(index, it)| {
                field_value(&types::ident(&it.name), &env.vars[&Var::Field(index)].tokens)
            })
            .collect();
        let rest = (computed.len() < def.fields.len()).then(|| quote!(..self.clone()));
        let value = if computed.is_empty() {
            whole.tokens.clone()
        } else {
            quote!(&Self { #(#computed,)* #rest })
        };
        let body = quote!(json::write(out, Self::TEXT.escape, #value); Ok(()));
        match def.json.as_ref().and_then(|text| text.length).map(int_writer) {
            Some(length) => quote!(write::sized(out, #length, |out| { #body })),
            None => body,
        }
    }
}
