//! The statements that check rules.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use segspec_language::model::{Check, CheckKind, Expr, Ty, TypeDef, Var};
use segspec_runtime::Level;

use super::exprs::{attempted, some};
use super::function::{Env, Function, Mode, Place, Repr};
use super::printing::string;

/// The checks of a list, each with the local that carries its state from item to item.
pub type ItemChecks<'s> = Vec<(&'s Check, Option<Ident>)>;

/// Where a record or an item starts, and where each of its fields does.
#[derive(Clone)]
pub struct Places<'s> {
    pub start: TokenStream,
    pub fields: Vec<TokenStream>,
    /// The type that names the fields.
    pub owner: Option<&'s TypeDef>,
}

impl Places<'_> {
    fn at(&self, check: &Check) -> &TokenStream {
        check.place.and_then(|index| self.fields.get(index)).unwrap_or(&self.start)
    }

    fn context(&self, check: &Check) -> Option<TokenStream> {
        field_context(self.owner?, check.place?)
    }
}

/// The call that puts the field at `index` into the path of a fault.
pub fn field_context(def: &TypeDef, index: usize) -> Option<TokenStream> {
    let name = &def.fields[index].name;
    (!def.is_alias).then(|| quote!(.field(#name)))
}

impl<'s> Function<'_, 's> {
    /// Whether this function checks `check` at all. Only a scan has someone to tell of a note.
    pub fn runs(&self, check: &Check) -> bool {
        let is_note = self.spec[check.rule].level == Level::Note;
        match self.mode {
            _ if self.is_skimming => false,
            Mode::Scan => true,
            Mode::Parse => !is_note,
            // A writer lays slices end to end, and has set each field that a formula gives.
            Mode::Write => !is_note && !check.is_tiling() && check.target().is_none(),
            Mode::Skim => false,
        }
    }

    /// The condition under which `check` stops a scan, if it does not always.
    fn stops_only_if(&self, check: &Check) -> Option<TokenStream> {
        (self.spec[check.rule].level == Level::Note).then(|| quote!(observer.seeks_notes()))
    }

    /// The statements that set up the `checks` of a list.
    pub fn item_checks(
        &mut self,
        checks: impl IntoIterator<Item = &'s Check>,
        env: &Env<'s>,
    ) -> (TokenStream, ItemChecks<'s>) {
        let (mut setup, mut states) = (TokenStream::new(), Vec::new());
        for check in checks {
            if !self.runs(check) {
                continue;
            }
            let rule = self.generator.rule(check.rule);
            let state = match &check.kind {
                CheckKind::Order { strict: true, .. } => {
                    Some(quote!(check::Order::increasing(&#rule)))
                }
                CheckKind::Order { .. } => Some(quote!(check::Order::non_decreasing(&#rule))),
                CheckKind::Unique(_) => Some(quote!(check::Unique::new(&#rule))),
                CheckKind::Refers { to, .. } => {
                    let (column, cells) = (string(&to.text), self.cells(to, env));
                    Some(attempted(quote!(Some(check::Referents::new(&#rule, #column, #cells)))))
                }
                CheckKind::Tiles { pool } => {
                    let pool = self.pool(pool);
                    Some(quote!(check::Tiling::new(&#rule, #pool)))
                }
                CheckKind::Require(_) | CheckKind::Computed { .. } => None,
            };
            states.push((
                check,
                state.map(|state| {
                    let name = self.local(&self.spec[check.rule].id);
                    setup.extend(quote!(let mut #name = #state;));
                    name
                }),
            ));
        }
        (setup, states)
    }

    /// What comes before a list and before each item, so that its `checks` can read `index`.
    pub fn numbering(
        &mut self,
        checks: &ItemChecks<'s>,
        env: &mut Env<'s>,
    ) -> (TokenStream, TokenStream) {
        let mut vars = checks.iter().flat_map(|(check, _)| check.exprs()).flat_map(Expr::vars);
        if !vars.any(|var| var == Var::Index) {
            return Default::default();
        }
        let (counter, number) = (self.local("counter"), self.local("number"));
        env.vars.insert(Var::Index, Place::new(&number, Repr::View, &Ty::UINT));
        (
            quote!(let mut #counter = check::Counter::default();),
            quote!(let #number = #counter.take();),
        )
    }

    /// The checks of `def` that are due once the field at `index` has been read.
    pub fn check_fields(
        &mut self,
        def: &'s TypeDef,
        index: usize,
        env: &Env<'s>,
        places: &Places<'s>,
    ) -> TokenStream {
        let due: Vec<_> =
            def.checks.iter().filter(|it| it.after == index && self.runs(it)).collect();
        due.into_iter().map(|check| self.statement(check, None, env, places)).collect()
    }

    /// The checks of a list on one item: all of them, or those due `after` a field.
    pub fn check_item(
        &mut self,
        checks: &ItemChecks<'s>,
        after: Option<usize>,
        env: &Env<'s>,
        places: &Places<'s>,
    ) -> TokenStream {
        let due = checks
            .iter()
            .filter(|(it, _)| !it.is_tiling() && after.is_none_or(|index| index == it.after));
        due.map(|(check, state)| self.statement(check, state.as_ref(), env, places)).collect()
    }

    /// The outcome of `call` on the state of each tiling check that `is_due`.
    pub fn check_tiling(
        &self,
        checks: &ItemChecks<'s>,
        is_due: impl Fn(&Check) -> bool,
        call: &TokenStream,
    ) -> Vec<TokenStream> {
        let due = checks.iter().filter(|(check, _)| check.is_tiling() && is_due(check));
        let outcomes = due.map(|(check, state)| match self.stops_only_if(check) {
            Some(condition) => quote!((if #condition { #state.#call } else { Ok(()) })),
            None => quote!(#state.#call),
        });
        outcomes.collect()
    }

    fn statement(
        &mut self,
        check: &'s Check,
        state: Option<&Ident>,
        env: &Env<'s>,
        places: &Places<'s>,
    ) -> TokenStream {
        let (at, context, condition) =
            (places.at(check), places.context(check), self.stops_only_if(check));
        match &check.kind {
            CheckKind::Order { keys, .. } | CheckKind::Unique(keys) => {
                let key = self.key(keys, env);
                self.when_present(
                    &[],
                    env,
                    condition,
                    |_, _| quote!(#state.check(#key, #at) #context?;),
                )
            }
            CheckKind::Refers { key, .. } => {
                let (root, key) = (key.root(), self.reference(key, env));
                let is_new = env
                    .repeating
                    .as_ref()
                    .filter(|(var, _)| root == Some(*var))
                    .map(|(_, it)| quote!(#it.is_new));
                let conditions: Vec<_> = condition.into_iter().chain(is_new).collect();
                let filter =
                    (!conditions.is_empty()).then(|| quote!(.filter(|_| #(#conditions)&&*)));
                quote!(if let Some(#state) = #state.as_mut() #filter { #state.check(#key, #at) #context?; })
            }
            _ => self.when_present(&check.exprs(), env, condition, |function, env| {
                let outcome = function.outcome(check, env, at);
                quote!(#outcome #context?;)
            }),
        }
    }

    /// What `heed` makes of whether each of `checks` holds, for a path that gives no reasons.
    pub fn verdicts(
        &mut self,
        checks: &ItemChecks<'s>,
        env: &Env<'s>,
        heed: impl Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let statements = checks.iter().map(|(check, state)| match &check.kind {
            CheckKind::Order { keys, .. } | CheckKind::Unique(keys) => {
                let key = self.key(keys, env);
                heed(quote!(#state.admits(#key)))
            }
            CheckKind::Refers { key, .. } => {
                let key = self.reference(key, env);
                let statement = heed(quote!(#state.admits(#key)));
                quote!(if let Some(#state) = &mut #state { #statement })
            }
            _ => self.when_present(&check.exprs(), env, None, |function, env| {
                heed(function.condition(check.exprs()[0], env))
            }),
        });
        statements.collect()
    }

    fn reference(&self, key: &Expr, env: &Env<'s>) -> TokenStream {
        let value = self.value(key, env);
        if key.ty.is_scalar() { quote!(&#value) } else { value }
    }

    /// An item's key, in a form that outlives the item.
    pub fn key(&self, parts: &[Expr], env: &Env<'s>) -> TokenStream {
        let lasting = |part: &Expr| match self.mode {
            Mode::Write => Some(self.value(part, env)),
            _ => Some(self.place(part, env)?.lasting(&part.ty)),
        };
        let parts: Vec<_> = parts.iter().filter_map(lasting).collect();
        if let [only] = &parts[..] { only.clone() } else { quote!((#(#parts),*)) }
    }

    /// The `Result` of a check that needs no state, once all that it reads is unwrapped.
    pub fn outcome(&self, check: &Check, env: &Env<'s>, at: &TokenStream) -> TokenStream {
        let rule = self.generator.rule(check.rule);
        match &check.kind {
            CheckKind::Require(condition) => {
                let (text, holds) = (string(&condition.text), self.condition(condition, env));
                let operands = condition.operands().into_iter().map(|operand| {
                    let (name, value) = (string(&operand.text), self.quoted(operand, env));
                    quote!((#name, #value.show()))
                });
                quote!(check::require(#holds, || #rule.unmet(#at, #text, &[#(#operands),*])))
            }
            CheckKind::Computed { target, formula } => {
                let (field, stored) = (string(&target.text), self.value(target, env));
                let derived = match (formula.may_fail(), &formula.ty.present()) {
                    (true, Ty::Text | Ty::Bytes) => {
                        let derived = self.quoted(formula, env);
                        quote!(#derived.as_deref())
                    }
                    _ => self.optional_value(formula, env),
                };
                let formula = string(&formula.text);
                quote!(check::computed(&#rule, #at, (#field, #stored), (#formula, #derived)))
            }
            _ => unreachable!("the other kinds have state"),
        }
    }

    /// Whether `condition` holds. One that fails does not.
    pub fn condition(&self, condition: &Expr, env: &Env<'s>) -> TokenStream {
        let value = self.value(condition, env);
        if condition.may_fail() { quote!(check::holds(|| Some(#value))) } else { value }
    }

    /// The value of `expr` for a message, in an `Option` if it may fail.
    fn quoted(&self, expr: &Expr, env: &Env<'s>) -> TokenStream {
        let value = if expr.may_fail() {
            attempted(some(self.owned_value(expr, env)))
        } else {
            self.value(expr, env)
        };
        let group = proc_macro2::Group::new(proc_macro2::Delimiter::None, value);
        quote!(#group)
    }
}
