//! The fields that a writer sets, and the order in which it does.
//!
//! A `computed` rule asks for one. So does a count, a size or an offset that names a field. A field
//! that some layout reads must have its value before that is written, which rules some out.

use std::collections::BTreeSet;

use super::Checker;
use crate::diagnostic::Diagnostic;
use crate::model::{
    Amount, Arithmetic, Delta, Expr, ExprKind, Fill, Function, Length, Shape, Spec, Ty, TypeDef,
    TypeId, Var, Wrapper,
};

/// Fields, by their type and their place in it.
type Fields = BTreeSet<(TypeId, usize)>;

/// What other types do with the fields of a record.
struct Uses {
    /// Their layout reads these.
    read: Fields,
    /// Their lists store these as gaps.
    gaps: Fields,
}

impl Checker<'_> {
    pub(super) fn plan_fills(&mut self, spec: &mut Spec) {
        let uses = uses(spec);
        for id in spec.type_ids() {
            let mut fills: Vec<Fill> = spec[id].checks.iter().filter_map(Fill::of).collect();
            if spec[id].is_binary_record() {
                for index in 0..spec[id].fields.len() {
                    fills.extend(fill_length(spec, id, index, &fills, &uses));
                    fills.extend(fill_measures(spec, id, index, &fills, &uses));
                }
            }
            if !spec[id].holds_json() {
                fills = self.in_order(spec, id, fills);
            }
            for fill in &fills {
                let problem = fill.check.and_then(|_| obstacle(spec, id, fill, &uses));
                self.errors.extend(problem.map(|problem| self.about(id, fill, problem)));
            }
            self.check_offsets(spec, id);
            spec.types[id.0].fills = fills;
        }
    }

    fn about(&self, id: TypeId, fill: &Fill, problem: &str) -> Diagnostic {
        let span = fill.check.and_then(|check| self.targets.get(&check)).cloned();
        let message = format!("a writer cannot work out `{}`: {problem}", fill.target.text);
        Diagnostic::new(&span.unwrap_or_else(|| self.field_span(id, fill.field())), message)
    }

    /// `fills`, each after those that it needs, and the late ones last.
    fn in_order(&mut self, spec: &Spec, id: TypeId, mut fills: Vec<Fill>) -> Vec<Fill> {
        let mut ordered: Vec<Fill> = Vec::new();
        while !fills.is_empty() {
            let is_ready =
                |fill: &Fill| !fills.iter().any(|other| needs(spec, &spec[id], fill, other));
            let ready = fills.iter().position(is_ready);
            let mut fill = fills.remove(ready.unwrap_or_default());
            fill.is_late |= fill.formula.reads_stored()
                || ordered.iter().any(|it| it.is_late && fill.formula.reads(&it.target));
            if ready.is_none() && fill.is_late {
                self.errors.push(self.about(id, &fill, "it depends on itself"));
            }
            ordered.push(fill);
        }
        ordered.sort_by_key(|fill| fill.is_late);
        ordered
    }

    /// Reports an offset that a writer could not set.
    fn check_offsets(&mut self, spec: &Spec, id: TypeId) {
        for (index, field) in spec[id].fields.iter().enumerate() {
            if field.shape.wrappers().any(|it| matches!(it, Wrapper::At(Amount::Formula(_)))) {
                let error = Diagnostic::new(
                    &self.field_span(id, index),
                    "a writer could not set this offset",
                );
                let help = "`at` names a coding, or a plain field of this record that no other layout reads";
                self.errors.push(error.help(help));
            }
        }
    }
}

fn uses(spec: &Spec) -> Uses {
    let mut uses = Uses { read: Fields::new(), gaps: Fields::new() };
    for def in &spec.types {
        let layout = def
            .fields
            .iter()
            .flat_map(|it| spec.layout_of(&it.shape).into_iter().map(|expr| (expr, &it.ty)));
        for (expr, ty) in layout.chain(def.selector().map(|expr| (expr, &def.ty))) {
            uses.read.extend(expr.descendants().into_iter().filter_map(|part| match &part.kind {
                ExprKind::Member { record: whole, index, .. } => Some((whole.ty.record()?, *index)),
                ExprKind::Aggregate(_, column) => column.over.ty.record().zip(column.field),
                ExprKind::Var(Var::ItemField(index)) => Some((ty.record()?, *index)),
                _ => None,
            }));
            for var in expr.vars() {
                let own = if let Var::Field(index) = var { Some(&def.fields[index]) } else { None };
                let item =
                    def.fields.iter().find(|it| var == Var::Item && std::ptr::eq(&it.ty, ty));
                uses.read.extend(own.or(item).into_iter().flat_map(|it| aliases(spec, &it.shape)));
            }
        }
        for field in &def.fields {
            if let Some(Delta::Field(index)) = field.shape.list().and_then(|list| list.delta) {
                uses.gaps.extend(field.shape.used().map(|used| (used.ty, index)));
            }
        }
    }
    let inner: Vec<_> = uses
        .read
        .iter()
        .flat_map(|&(id, index)| aliases(spec, &spec[id].fields[index].shape))
        .collect();
    uses.read.extend(inner);
    uses
}

/// The value of each alias that `shape` leads through.
fn aliases<'s>(spec: &'s Spec, shape: &'s Shape) -> impl Iterator<Item = (TypeId, usize)> {
    let alias = |shape: &Shape| shape.used().map(|used| used.ty).filter(|&id| spec[id].is_alias);
    std::iter::successors(alias(shape), move |&id| alias(&spec[id].fields[0].shape))
        .map(|id| (id, 0))
}

/// Whether `fill` can only be worked out after `other`.
fn needs(spec: &Spec, def: &TypeDef, fill: &Fill, other: &Fill) -> bool {
    let may_resize = !spec.traits(&def.fields[other.field()].shape).is_fixed_size;
    let covers = |expr: &Expr| matches!(&expr.kind, ExprKind::Stored(fields) if fields.contains(&other.field()));
    let reads_bytes = |expr: &Expr| {
        let is_size = matches!(expr.kind, ExprKind::Call(Function::Len, _));
        expr.children().into_iter().any(covers) && (may_resize || !is_size)
    };
    let formula = &fill.formula;
    covers(formula)
        || formula.descendants().into_iter().any(reads_bytes)
        || fill.check.is_some() && formula.reads(&other.target)
}

/// Why a writer of the type `id` cannot make `fill`, if it cannot.
fn obstacle(spec: &Spec, id: TypeId, fill: &Fill, uses: &Uses) -> Option<&'static str> {
    let (def, index) = (&spec[id], fill.field());
    let shape = &def.fields[index].shape;
    // The wrappers of a field that is measured for it are confirmed afterwards.
    let is_measured = |index: usize, wrapper: &Wrapper| match wrapper {
        Wrapper::Sized(Length::Amount(size))
            if fill.formula.vars().any(|var| matches!(var, Var::Size(_))) =>
        {
            size.formula()
                .and_then(|it| solved_for(it, fill.formula.clone(), &[]))
                .is_some_and(|it| it.target == fill.target)
        }
        Wrapper::At(_) => fill.formula.vars().any(|var| var == Var::Offset(index)),
        _ => false,
    };
    let is_own = |expr: &Expr| {
        def.fields.iter().enumerate().any(|(index, field)| {
            let mut layers = field.shape.layers().zip(field.shape.wrappers());
            let is_confirmed = |(layer, wrapper): (&Shape, _)| {
                layer.formula().is_some_and(|it| std::ptr::eq(it, expr))
                    && (matches!(wrapper, &Wrapper::If(_)) || is_measured(index, wrapper))
            };
            field.shape.wrappers().any(|it| is_measured(index, it)) && layers.any(is_confirmed)
        })
    };
    let mut layout = def.fields.iter().flat_map(|field| spec.layout_of(&field.shape));
    let is_read = layout.any(|expr| expr.reads(&fill.target) && !is_own(expr));
    let is_padded = || def.fields[index..].iter().any(|it| matches!(it.shape, Shape::Align(_)));
    let leads_elsewhere = shape.layers().any(|it| matches!(it, Shape::Slice(_)))
        || shape.used().is_some_and(|used| !spec[used.ty].pools.is_empty())
        || spec.traits(shape).points_out;
    Some(match () {
        _ if uses.read.contains(&(id, index)) => "the layout of another type reads it",
        _ if is_read && (fill.is_late || matches!(shape, Shape::File(_))) => {
            "the layout reads it before it is known"
        }
        _ if !fill.is_late => return None,
        _ if uses.gaps.contains(&(id, index)) => "it is stored as a gap",
        _ if leads_elsewhere || matches!(shape, Shape::Wrapped(..)) => "it is not a plain field",
        _ if is_padded() && !spec.traits(shape).is_fixed_size => {
            "its size would move the padding after it"
        }
        _ => return None,
    })
}

/// The fill that makes `formula` give `amount`, if it names one field and nothing else sets that.
fn solved_for(formula: &Expr, amount: Expr, others: &[Fill]) -> Option<Fill> {
    let undoing = |operation, constant: &Expr| Expr {
        kind: ExprKind::Arithmetic(
            operation,
            amount.clone().into(),
            Expr { ty: Ty::UINT, ..constant.clone() }.into(),
        ),
        ty: Ty::UINT,
        text: amount.text.clone(),
    };
    if let ExprKind::Convert(inner) = &formula.kind {
        return solved_for(inner, amount, others);
    }
    if let ExprKind::Arithmetic(operation, a, b) = &formula.kind {
        return match (operation, a.constant(), b.constant()) {
            (Arithmetic::Add, _, Some(_)) => {
                solved_for(a, undoing(Arithmetic::Subtract, b), others)
            }
            (Arithmetic::Add, Some(_), _) => {
                solved_for(b, undoing(Arithmetic::Subtract, a), others)
            }
            (Arithmetic::Subtract, _, Some(_)) => {
                solved_for(a, undoing(Arithmetic::Add, b), others)
            }
            (Arithmetic::Multiply, _, Some(_)) => {
                solved_for(a, undoing(Arithmetic::ExactDiv, b), others)
            }
            (Arithmetic::Multiply, Some(_), _) => {
                solved_for(b, undoing(Arithmetic::ExactDiv, a), others)
            }
            _ => None,
        };
    }
    let is_taken = others.iter().any(|it| it.check.is_some() && formula.reads(&it.target));
    let is_free =
        matches!(formula.root(), Some(Var::Field(_))) && !formula.may_be_absent() && !is_taken;
    is_free.then(|| Fill { target: formula.clone(), formula: amount, check: None, is_late: false })
}

/// The fill that follows from the length of the field at `index`, if there is one.
fn fill_length(
    spec: &Spec,
    id: TypeId,
    index: usize,
    others: &[Fill],
    uses: &Uses,
) -> Option<Fill> {
    let field = &spec[id].fields[index];
    let value = Expr {
        kind: ExprKind::Var(Var::Field(index)),
        ty: field.ty.clone(),
        text: field.name.clone(),
    };
    let length = Expr {
        kind: ExprKind::Call(Function::Len, value.into()),
        ty: Ty::UINT,
        text: format!("len({})", field.name),
    };
    let fill = solved_for(field.shape.unwrapped().amount()?.0.formula()?, length, others)?;
    obstacle(spec, id, &fill, uses).is_none().then_some(fill)
}

/// Those that follow from its size and offset. Their amounts are marked as measured.
fn fill_measures(
    spec: &mut Spec,
    id: TypeId,
    index: usize,
    others: &[Fill],
    uses: &Uses,
) -> Vec<Fill> {
    let mut fills = others.to_vec();
    for depth in 0..spec[id].fields[index].shape.wrappers().count() {
        let (var, formula) = match spec[id].fields[index].shape.wrappers().nth(depth) {
            Some(Wrapper::At(Amount::Formula(formula))) if formula.root().is_some() => {
                (Var::Offset(index), formula)
            }
            Some(Wrapper::Sized(Length::Amount(Amount::Formula(formula)))) => {
                (Var::Size(index), formula)
            }
            _ => continue,
        };
        let measure = Expr {
            kind: ExprKind::Var(var),
            ty: Ty::Optional(Ty::UINT.into()),
            text: formula.text.clone(),
        };
        let fill = solved_for(formula, measure, &fills).map(|fill| Fill { is_late: true, ..fill });
        if let Some(fill) = fill.filter(|fill| obstacle(spec, id, fill, uses).is_none()) {
            let measured = Amount::Measured(formula.clone());
            mark(&mut spec.types[id.0].fields[index].shape, depth, measured);
            fills.push(fill);
        }
    }
    fills.split_off(others.len())
}

/// Replaces the amount of the wrapper at `depth`.
fn mark(shape: &mut Shape, depth: usize, measured: Amount) {
    let Shape::Wrapped(wrapper, inner) = shape else { return };
    match &mut **wrapper {
        _ if depth > 0 => mark(inner, depth - 1, measured),
        Wrapper::At(amount) | Wrapper::Sized(Length::Amount(amount)) => *amount = measured,
        _ => {}
    }
}
