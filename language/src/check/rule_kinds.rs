//! What each kind of rule demands, and when it can fire.

use super::Checker;
use super::mapping::Mapping;
use super::scope::Scope;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Check, CheckId, CheckKind, Expr, JsonText, Medium, RuleId, Shape, Ty, Var};
use crate::syntax::yaml::{Node, Word};

/// The kinds of rule that are about a value as a whole.
const WHOLE_KINDS: [&str; 4] = ["require", "computed", "json", "checked-by"];
/// The kinds of rule that are about each item of a list.
const ITEM_KINDS: [&str; 6] = ["each", "increasing", "non-decreasing", "unique", "refers", "tiles"];
/// The most parts in a key.
const MOST_KEY_PARTS: usize = 4;

/// The keys that a rule can have.
pub(super) fn keys() -> Vec<&'static str> {
    [&WHOLE_KINDS[..], &ITEM_KINDS, &["to", "doc", "level"]].concat()
}

/// One demand of a rule, not yet checked.
pub(super) struct Clause<'y> {
    rule: RuleId,
    kind: &'y Word,
    node: &'y Node,
    /// What `refers` refers to.
    to: Option<&'y Node>,
}

/// The rules on a value as a whole.
#[derive(Default)]
pub(super) struct Rules {
    pub checks: Vec<Check>,
    pub by_code: Vec<RuleId>,
    /// Each `json:` rule, and whether it is about the spelling.
    json: Vec<(RuleId, bool, Span)>,
}

impl Rules {
    pub fn append(&mut self, mut other: Self) {
        self.checks.append(&mut other.checks);
        self.by_code.append(&mut other.by_code);
        self.json.append(&mut other.json);
    }
}

impl<'y> Checker<'y> {
    pub(super) fn clauses(&mut self, rules: &'y Node) -> Vec<Clause<'y>> {
        let kinds = [&WHOLE_KINDS[..], &ITEM_KINDS].concat();

        let mut clauses = Vec::new();
        for (id, body) in self.entries(rules, "rules by id").unwrap_or_default() {
            if let Some(mapping) = self.mapping(body, "a rule", &keys()) {
                clauses.extend(self.clauses_of(id, &mapping, &kinds));
            }
        }
        clauses
    }

    fn clauses_of(&mut self, id: &Word, mapping: &Mapping<'y>, kinds: &[&str]) -> Vec<Clause<'y>> {
        let rule = self.apply_rule(id, mapping);
        if mapping.first_of(kinds).is_none() {
            self.lacks::<()>(mapping, "a demand, such as `require`, `each` or `increasing`,");
        }
        let clauses = kinds.iter().filter_map(|kind| mapping.entry(kind)).map(|(kind, node)| {
            let to = (kind.text == "refers").then(|| self.required(mapping, "to")).flatten();
            Clause { rule, kind, node, to }
        });
        let clauses = clauses.collect();
        self.finish(mapping);
        clauses
    }

    pub(super) fn whole_rules(&mut self, clauses: &[Clause<'y>], scope: &Scope, rules: &mut Rules) {
        let own_field = |var| if let Var::Field(index) = var { Some(index) } else { None };
        for clause in clauses {
            let kinds = match clause.kind.text.as_str() {
                "require" => self.conditions(clause.node, scope),
                "computed" => self.formulas(clause.node, scope, own_field),
                "json" => {
                    let choice =
                        self.choice(clause.node, &[("well-formed", false), ("canonical", true)]);
                    rules.json.extend(choice.map(|it| (clause.rule, it, clause.kind.span.clone())));
                    continue;
                }
                "checked-by" => {
                    rules.by_code.extend(self.choice(clause.node, &[("code", clause.rule)]));
                    continue;
                }
                _ => continue,
            };
            let checks = self.schedule(clause.rule, kinds, own_field);
            self.targets.extend(checks.iter().map(|check| (check.id, clause.node.span.clone())));
            rules.checks.extend(checks);
        }
    }

    pub(super) fn item_rules(
        &mut self,
        clauses: &[Clause<'y>],
        item: &Shape,
        scope: &Scope,
    ) -> Vec<Check> {
        let mut checks = Vec::new();
        for clause in clauses {
            let kind = match clause.kind.text.as_str() {
                "each" => {
                    let conditions = self.conditions(clause.node, scope);
                    checks.extend(self.schedule(clause.rule, conditions, item_field));
                    continue;
                }
                "tiles" => {
                    checks.extend(self.tiling(clause, item, scope));
                    continue;
                }
                "increasing" | "non-decreasing" => {
                    let strict = clause.kind.text == "increasing";
                    self.keys(clause.node, scope).map(|keys| CheckKind::Order { keys, strict })
                }
                "unique" => self.keys(clause.node, scope).map(CheckKind::Unique),
                "refers" => self.reference(clause, scope),
                _ => continue,
            };
            checks.extend(self.schedule(clause.rule, kind, item_field));
        }
        checks
    }

    /// The rules between each entry of a list and its folder.
    pub(super) fn folder_rules(&mut self, clauses: &[Clause<'y>], scope: &Scope) -> Vec<Check> {
        let mut checks = Vec::new();
        for Clause { rule, kind, node, .. } in clauses {
            let kinds = match kind.text.as_str() {
                "each" => self.conditions(node, scope),
                "computed" => self.formulas(node, scope, item_field),
                _ => self
                    .fail(&kind.span, "folders take only `each` and `computed` rules")
                    .unwrap_or_default(),
            };
            checks.extend(self.schedule(*rule, kinds, item_field));
        }
        checks
    }

    pub(super) fn refuse_item_rules(&mut self, clauses: &[Clause<'y>]) {
        for Clause { kind, .. } in clauses {
            if ITEM_KINDS.contains(&kind.text.as_str()) {
                let message = format!("`{}` is about the items of a list", kind.text);
                let help = "put the rule beside the `list:`, `array:` or `map:` that it is about";
                self.errors.push(Diagnostic::new(&kind.span, message).help(help));
            }
        }
    }

    /// For a case of a switch, which `is_list` or not.
    pub(super) fn refuse_all_but_item_rules(&mut self, clauses: &[Clause<'y>], is_list: bool) {
        for Clause { kind, .. } in clauses {
            if !is_list || !ITEM_KINDS.contains(&kind.text.as_str()) {
                let error =
                    Diagnostic::new(&kind.span, "a case takes only rules on the items of its list");
                self.errors.push(error.help("give the case a named type, and put the rule there"));
            }
        }
    }

    /// Gives a JSON text the names that `rules` have for its faults.
    pub(super) fn name_json_rules(
        &mut self,
        mut text: Option<JsonText>,
        medium: Medium,
        rules: &Rules,
    ) -> Option<JsonText> {
        for (rule, is_spelling, span) in &rules.json {
            let problem = match text.as_mut().filter(|_| medium == Medium::Json) {
                Some(text) => {
                    let slot =
                        if *is_spelling { &mut text.canonical } else { &mut text.well_formed };
                    slot.replace(*rule).map(|_| "another rule already names this fault")
                }
                None => Some("this rule belongs to a type that has `json:`"),
            };
            self.errors.extend(problem.map(|problem| Diagnostic::new(span, problem)));
        }
        text
    }

    /// Lets each check fire after the last of the fields that it reads.
    fn schedule(
        &mut self,
        rule: RuleId,
        kinds: impl IntoIterator<Item = CheckKind>,
        field_of: impl Fn(Var) -> Option<usize>,
    ) -> Vec<Check> {
        let checks = kinds.into_iter().map(|kind| {
            self.check_count += 1;
            let check = Check { id: CheckId(self.check_count), rule, kind, after: 0, place: None };
            self.refuse_computed_note(&check);
            let last = check.exprs().into_iter().flat_map(Expr::vars).filter_map(&field_of).max();
            let place = match &check.kind {
                CheckKind::Computed { target, .. } => target.root().and_then(&field_of),
                CheckKind::Order { keys, .. } | CheckKind::Unique(keys) if keys.len() > 1 => None,
                _ => last,
            };
            Check { after: last.unwrap_or_default(), place, ..check }
        });
        checks.collect()
    }

    fn conditions(&mut self, node: &Node, scope: &Scope) -> Vec<CheckKind> {
        let conditions = node.one_or_many().iter().filter_map(|node| {
            let word = self.word(node, "a condition")?;
            let ast = self.parse(&word)?;
            let condition = self.typed(&ast, &Ty::Bool, scope)?;
            if condition.vars().next().is_none() && !scope.reads_files {
                return self.fail(&word.span, "this condition reads nothing, so it never changes");
            }
            Some(CheckKind::Require(condition))
        });
        conditions.collect()
    }

    fn formulas(
        &mut self,
        node: &'y Node,
        scope: &Scope,
        field_of: impl Fn(Var) -> Option<usize>,
    ) -> Vec<CheckKind> {
        let entries = self.entries(node, "fields to their formulas").unwrap_or_default();
        let formulas = entries.iter().filter_map(|(name, formula)| {
            let ast = self.parse(name)?;
            let target = self.expression(&ast, scope)?;
            let is_reachable = target.children().iter().all(|record| !record.may_be_absent());
            if target.root().and_then(&field_of).is_none()
                || !is_reachable
                || !target.ty.present().is_key()
|| target.ty.is_optional() && scope.fields_are_stored
            {
                return self.fail(
                    &name.span,
                    "only an integer, bool, enum, text or bytes that is always there can be computed",
                );
            }
            let word = self.word(formula, "a formula")?;
            let ast = self.parse(&word)?;
            let formula = self.typed(&ast, target.ty.present(), scope)?;
            if formula.inputs().iter().any(|input| target.is_within(input)) {
                return self.fail(&word.span, format!("`{}` is computed from itself", target.text));
            }
            Some(CheckKind::Computed { target, formula })
        });
        formulas.collect()
    }

    fn keys(&mut self, node: &Node, scope: &Scope) -> Option<Vec<Expr>> {
        let parts = node.one_or_many();
        if !(1..=MOST_KEY_PARTS).contains(&parts.len()) {
            return self.fail(&node.span, format!("a key has 1 to {MOST_KEY_PARTS} parts"));
        }
        let keys: Vec<_> = parts.iter().map(|part| self.key(part, scope)).collect();
        keys.into_iter().collect()
    }

    fn key(&mut self, node: &Node, scope: &Scope) -> Option<Expr> {
        let key = self.expr(node, scope)?;
        if !matches!(key.root(), Some(Var::Item | Var::ItemField(_) | Var::Key)) {
            return self.fail(&node.span, "a key is `item`, or a field of the item");
        }
        if !key.ty.is_key() || key.may_be_absent() {
            return self.fail(&node.span, format!("{} cannot be a key", self.describe(&key.ty)));
        }
        Some(key)
    }

    fn reference(&mut self, clause: &Clause<'y>, scope: &Scope) -> Option<CheckKind> {
        let key = self.key(clause.node, scope);
        let word = self.word(clause.to?, "a list, or a field of its items")?;
        // The item's own fields must not hide the list that it refers to.
        let mut outer = scope.clone();
        outer.bindings.retain(|binding| matches!(binding.var, Var::Param(_) | Var::Field(_)));
        let ast = self.parse(&word)?;
        let (to, key) = (self.column(&ast, &outer)?, key?);
        let widened = |ty: &Ty| ty.width().map_or(ty.clone(), |width| Ty::Int(width.widened()));
        if to.ty.is_optional() || widened(&to.ty) != widened(&key.ty) {
            let (key, cell) = (self.describe(&key.ty), self.describe(&to.ty));
            return self.fail(&word.span, format!("the key is {key}, but each of these is {cell}"));
        }
        Some(CheckKind::Refers { key, to })
    }

    fn tiling(&mut self, clause: &Clause<'y>, item: &Shape, scope: &Scope) -> Option<Check> {
        let name = self.expr(clause.node, scope)?;
        let Some((index, Shape::Slice(slice))) = self.item_field(item, &name) else {
            return self
                .fail(&clause.node.span, "`tiles` names a field of the item that is a `slice`");
        };
        let kind = CheckKind::Tiles { pool: slice.pool.clone() };
        let check = self.schedule(clause.rule, [kind], item_field).pop()?;
        Some(Check { after: index, place: Some(index), ..check })
    }
}

fn item_field(var: Var) -> Option<usize> {
    if let Var::ItemField(index) = var { Some(index) } else { None }
}
