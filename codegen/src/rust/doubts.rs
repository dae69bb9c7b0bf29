//! The statements with which a writer tests rules on the value. Where it cannot, it doubts.

use proc_macro2::TokenStream;
use quote::quote;
use segspec_language::model::{Check, Expr, List, Shape, Ty, TypeDef, Var};

use super::checks::ItemChecks;
use super::function::{Env, Function, Place, Repr};
use super::printing::mentions;

impl<'s> Function<'_, 's> {
    fn expectations(&mut self, checks: &ItemChecks<'s>, env: &Env<'s>) -> TokenStream {
        self.verdicts(checks, env, |holds| quote!(out.expect(#holds);))
    }

    /// Tests the rules on the fields of `def`.
    pub fn doubt_fields(&mut self, def: &'s TypeDef, env: &Env<'s>) -> TokenStream {
        // Rules further out would see a computed field as the value has it, and not as it is written.
        let reads_stored = def.checks.iter().flat_map(Check::exprs).any(Expr::reads_stored);
        if !def.fills.is_empty() || reads_stored || def.max_depth.is_some() {
            return quote!(out.doubt(););
        }
        let (_, checks) = self.item_checks(&def.checks, env);
        self.expectations(&checks, env)
    }

    /// What comes before `list`, and the statements that test its rules on `item`.
    pub fn doubt_items(&mut self, list: &'s List, env: &Env<'s>) -> (TokenStream, TokenStream) {
        let (setup, checks) = self.item_checks(&list.checks, env);
        let mut env = self.at_item(list, env, Repr::Borrowed);
        let ((counter, number), tests) =
            (self.numbering(&checks, &mut env), self.expectations(&checks, &env));
        (quote!(#setup #counter), quote!(#number #tests))
    }

    /// A JSON text is written in its one spelling, which leaves the rules on its value.
    pub fn doubt_json(&mut self, def: &'s TypeDef, env: &Env<'s>) -> TokenStream {
        let Some(map) = self.generator.scannable_map(def) else { return quote!(out.doubt();) };
        let (mut env, value) = (env.clone(), &env.vars[&Var::Field(0)].tokens);
        env.vars.insert(Var::Key, Place::new(quote!(key), Repr::Borrowed, &Ty::Text));
        let (_, checks) = self.item_checks(&map.checks, &env);
        let key = |tests: &_| if mentions(tests, "key") { quote!(key) } else { quote!(_) };
        // The test for absent parameters goes round the loop, so that the keys are not even read.
        let loops = checks.iter().map(|(check, _)| {
            self.when_present(&check.exprs(), &env, None, |function, env| {
                let holds = function.condition(check.exprs()[0], env);
                let key = key(&holds);
                quote!(out.expect(#value.keys().all(|#key| #holds));)
            })
        });
        loops.collect()
    }

    /// Rules between files are left to reading back.
    pub fn doubt_folder(&self, def: &TypeDef) -> Option<TokenStream> {
        let is_plain = |shape: &Shape| match shape {
            // Slices tile their file if they are one field of one list.
            Shape::File(file) => file.pools.iter().all(|it| self.lists_round(shape, it) == [1]),
            other => matches!(other, Shape::Named(_)),
        };
        let is_tested = def.checks.is_empty() && def.fields.iter().all(|it| is_plain(&it.shape));
        (!is_tested).then(|| quote!(folder.doubt();))
    }

    /// For each slice of `pool` in `shape`, how many lists it lies in.
    fn lists_round(&self, shape: &Shape, pool: &str) -> Vec<usize> {
        let inner = |shape| self.lists_round(shape, pool);
        match shape {
            Shape::Slice(slice) if slice.pool == pool => vec![0],
            Shape::List(list) => inner(&list.item).into_iter().map(|lists| lists + 1).collect(),
            Shape::Named(used) if !self.spec[used.ty].pools.is_empty() => {
                self.spec[used.ty].fields.iter().flat_map(|field| inner(&field.shape)).collect()
            }
            other => other.inner().map(inner).unwrap_or_default(),
        }
    }
}
