//! The tuned path: `scan_whole`, for each list that is made only of varints.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use segspec_language::model::{
    Amount, Check, CheckKind, Delta, Expr, ExprKind, Int, List, ListKind, Shape, Spec, Ty, TypeDef,
    Var,
};

use super::checks::ItemChecks;
use super::function::{Env, Function, Mode, Place, Repr, field_value, used_bindings};
use super::printing::mentions;
use super::{Generator, types};

/// The most parameters for whose values the loop is copied.
const MOST_SPECIALIZED: usize = 2;

pub fn is_uvarint(spec: &Spec, shape: &Shape) -> bool {
    matches!(spec.plain(shape), Shape::Int(Int::Uvarint))
}

fn has_simple_checks<'c>(mut checks: impl Iterator<Item = &'c Check>) -> bool {
    let needs_place = |expr: &Expr| expr.reads_stored() || expr.vars().any(|var| var == Var::Index);
    checks.all(|check| {
        matches!(check.kind, CheckKind::Require(_) | CheckKind::Order { .. })
            && !check.exprs().into_iter().any(needs_place)
    })
}

fn has_varint_count(list: &List) -> bool {
    list.packing.is_none() && matches!(list.kind, ListKind::Counted(Amount::Prefix(Int::Uvarint)))
}

/// The list that `shape` is, if it is a count and that many varints.
fn uvarints<'s>(spec: &Spec, shape: &'s Shape) -> Option<&'s List> {
    let Shape::List(list) = shape else { return None };
    (has_varint_count(list) && is_uvarint(spec, &list.item)).then_some(list)
}

/// Whether `list` has gaps whose sums must increase, and its other checks.
fn rising(list: &List) -> (bool, Vec<&Check>) {
    let summed = list.delta.map(|delta| {
        ExprKind::Var(if let Delta::Field(index) = delta {
            Var::ItemField(index)
        } else {
            Var::Item
        })
    });
    let is_on_sums = |check: &&Check| matches!(&check.kind, CheckKind::Order { keys, strict: true } if keys.iter().all(|key| Some(&key.kind) == summed.as_ref()));
    let (on_sums, others): (Vec<_>, Vec<_>) = list.checks.iter().partition(is_on_sums);
    (!on_sums.is_empty(), others)
}

impl<'s> Generator<'s> {
    /// The list that `def` is, if its items are varints, or records of varints and lists of them.
    pub fn varint_list<'d>(&self, def: &'d TypeDef) -> Option<&'d List> {
        let (spec, Shape::List(list)) = (self.spec, &def.fields[0].shape) else { return None };
        let is_flat = |record: &TypeDef| {
            has_simple_checks(record.all_checks())
                && record
                    .fields
                    .iter()
                    .all(|it| is_uvarint(spec, &it.shape) || uvarints(spec, &it.shape).is_some())
        };
        let has_varint_items = spec
            .interleaved(list)
            .map_or(is_uvarint(spec, &list.item), |used| is_flat(&spec[used.ty]));
        let is_bare =
            def.is_alias && !def.has_notes && def.checks.is_empty() && has_varint_count(list);
        (is_bare && has_varint_items && has_simple_checks(list.checks.iter())).then_some(list)
    }

    /// Whether `shape` names a type that has the tuned path.
    pub fn is_tuned(&self, shape: &Shape) -> bool {
        matches!(shape, Shape::Named(used) if self.varint_list(&self.spec[used.ty]).is_some())
    }

    pub fn tuned_reader(&self, def: &'s TypeDef) -> Option<TokenStream> {
        let (list, mut function) = (self.varint_list(def)?, self.function(Mode::Scan));
        function.add_argument("lanes", quote!(&mut rt::Lanes<'_>));
        let env = function.take_arguments(def);
        function.add_argument("observer", quote!(&mut impl Observer));
        let args: Vec<_> = (0..def.params.len())
            .map(|index| env.vars[&Var::Param(index)].tokens.clone())
            .collect();
        let (setup, item) = function.walk_lanes(list, &env);
        let skimmer = function.skimmer(list, &env);
        let mut walk = quote!(#setup list.items(#[inline(always)] |lanes| { #item Some(()) }));
        let used = def
            .params
            .iter()
            .zip(&args)
            .filter(|(_, name)| mentions(&walk, &name.to_string()))
            .collect::<Vec<_>>();
        for (param, name) in used.into_iter().take(MOST_SPECIALIZED).rev() {
            let split =
                if *param.ty.present() == Ty::Bool { quote!(for_flag) } else { quote!(for_known) };
            walk = quote!(lanes::#split(#name, #[inline(always)] |#name| { #walk }));
        }
        let body = quote! {
            match lanes.walk(input, #[inline(always)] move |list| { #walk }) {
                Some(len) => Ok(view::filling(input, len, #skimmer)),
                None => lanes::confirmed(Self::scan(input #(, #args)*, &mut rt::Unobserved)),
            }
        };
        let (signature, view) = (function.signature(&body), self.view_of(def));
        Some(quote! {
            /// Like `scan`, but faster, for a list that fills `input`. That must lie in the bytes of `lanes`.
            #[inline(always)]
            pub fn scan_whole<'a>(input: &'a [u8], #signature) -> rt::Parsed<'a, #view> { #body }
        })
    }
}

impl<'s> Function<'_, 's> {
    /// What comes before the list, and the statements for one item. Since this path gives no
    /// reasons, the order of its checks does not matter.
    fn walk_lanes(&mut self, list: &'s List, outer: &Env<'s>) -> (TokenStream, TokenStream) {
        let (is_rising, others) = rising(list);
        let (check_setup, checks) = self.item_checks(others, outer);
        let delta = list.delta.map(|_| self.local("delta"));
        let (state, verdict) = if is_rising {
            (quote!(lanes::Rising), Some(quote!(?)))
        } else {
            (quote!(check::Delta), None)
        };
        let delta_setup = delta.as_ref().map(|delta| quote!(let mut #delta = #state::default();));
        let Some(used) = self.spec.interleaved(list) else {
            let checks = self.passes(&checks, &self.at_item(list, outer, Repr::View));
            let item = if mentions(&checks, "item") { quote!(item) } else { quote!(_) };
            let take = match delta {
                Some(delta) => {
                    quote!(let [gap] = lanes.ints()?; let #item = #delta.value(gap) #verdict;)
                }
                None => quote!(let [#item] = lanes.ints()?;),
            };
            return (quote!(#delta_setup #check_setup), quote!(#take #checks));
        };
        let (def, (bindings, mut env), mut list_env) =
            (&self.spec[used.ty], self.bind_arguments(used, outer), outer.clone());
        let (mut takes, mut pending, mut rest, mut values) =
            (TokenStream::new(), Vec::new(), TokenStream::new(), Vec::new());
        for (index, field) in def.fields.iter().enumerate() {
            let name = self.local(&field.name);
            pending.push(name.clone());
            if let Some(inner) = uvarints(self.spec, &field.shape) {
                let ints = std::mem::take(&mut pending);
                let run = if rising(inner).0 { quote!(rising_run) } else { quote!(run) };
                takes.extend(
                    quote!(let [#(#ints),*] = lanes.ints()?; let #name = lanes.#run(#name)?;),
                );
                rest.extend(self.walk_run(inner, &name, &env));
            } else if list.delta == Some(Delta::Field(index)) {
                rest.extend(quote!(let #name = #delta.value(#name) #verdict;));
            }
            let place =
                Place { shape: Some(&field.shape), ..Place::new(&name, Repr::View, &field.ty) };
            env.vars.insert(Var::Field(index), place.clone());
            list_env.vars.insert(Var::ItemField(index), place);
            values.push(field_value(&types::ident(&field.name), &quote!(#name)));
        }
        takes.extend((!pending.is_empty()).then(|| quote!(let [#(#pending),*] = lanes.ints()?;)));
        let (list_checks, own_checks) = (
            self.passes(&checks, &list_env),
            self.passes(&def.checks.iter().map(|it| (it, None)).collect(), &env),
        );
        let (event, view) = (types::event(def), types::view_name(def));
        let item =
            quote!(#takes #rest #list_checks #own_checks observer.#event(&#view { #(#values),* }););
        let bindings = used_bindings(&bindings, &item);
        (quote!(#bindings #delta_setup #check_setup), item)
    }

    /// Checks the inner list in the local `run`, and leaves its view there.
    fn walk_run(&mut self, list: &'s List, run: &Ident, env: &Env<'s>) -> TokenStream {
        let (setup, others) = self.item_checks(rising(list).1, env);
        let (gaps, checks) =
            (list.delta.is_some(), self.passes(&others, &self.at_item(list, env, Repr::View)));
        let item =
            if mentions(&checks, "item") { format_ident!("item") } else { format_ident!("_item") };
        let each = (!others.is_empty()).then(|| quote!(#setup for #item in #run { #checks }));
        quote!(let #run = #run.view::<#gaps>(); #each)
    }

    fn passes(&mut self, checks: &ItemChecks<'s>, env: &Env<'s>) -> TokenStream {
        self.verdicts(checks, env, |holds| quote!(check::passes(#holds)?;))
    }
}
