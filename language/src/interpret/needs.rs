//! How much of each value the expressions of a spec need, so that a reader can forget the rest.

use crate::model::{
    CheckKind, Column, Expr, ExprKind, Function, Shape, Spec, TypeDef, TypeId, Var,
};

/// How much of a value is needed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    Nothing,
    /// That it is there, and its length.
    Length,
    #[default]
    All,
}

/// What is needed of a value, and of each of its items if it is a list.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Needed {
    pub whole: Need,
    pub item: Need,
}

/// What is needed of each field of each type. With no types, all of everything is.
#[derive(Clone, Debug, Default)]
pub(super) struct Needs(Vec<Vec<Needed>>);

/// Where an expression stands: its type, and the field whose items it is about.
#[derive(Clone, Copy)]
struct Site<'s> {
    spec: &'s Spec,
    id: TypeId,
    field: usize,
}

impl Needs {
    pub fn of(spec: &Spec) -> Self {
        let nothing = Needed { whole: Need::Nothing, item: Need::Nothing };
        let mut needs =
            Self(spec.types.iter().map(|def| vec![nothing; def.fields.len()]).collect());
        for (id, def) in spec.type_ids().zip(&spec.types) {
            let own = def.checks.iter().flat_map(|it| it.exprs()).map(|expr| (0, expr));
            let of_fields = def
                .fields
                .iter()
                .enumerate()
                .flat_map(|(index, it)| it.shape.exprs().map(move |expr| (index, expr)));
            for (field, expr) in own.chain(of_fields) {
                needs.add(Site { spec, id, field }, expr, Need::All);
            }
            for check in def.all_checks() {
                if let CheckKind::Refers { to, .. } = &check.kind {
                    needs.add_column(to);
                }
            }
        }
        needs
    }

    /// What is needed of the field at `index` of `def`, of whose own value `outer` is.
    pub fn field(&self, def: &TypeDef, index: usize, outer: Need) -> Needed {
        let Some(own) = self.0.get(def.id.0).map(|fields| fields[index]) else {
            return Needed::default();
        };
        Needed { whole: if def.is_alias { own.whole.max(outer) } else { own.whole }, ..own }
    }

    fn add_column(&mut self, column: &Column) {
        if let Some((id, index)) = column.over.ty.record().zip(column.field) {
            self.0[id.0][index].whole = Need::All;
        }
    }

    fn add(&mut self, site: Site<'_>, expr: &Expr, need: Need) {
        let mut raise = |id: Option<TypeId>, index: usize, need: Need| {
            if let Some(needed) = id.map(|id| &mut self.0[id.0][index]) {
                needed.whole = needed.whole.max(need);
            }
        };
        let list = &site.spec[site.id].fields[site.field];
        match &expr.kind {
            ExprKind::Var(Var::Field(index)) => raise(Some(site.id), *index, need),
            ExprKind::Member { record: whole, index, .. } => raise(whole.ty.record(), *index, need),
            ExprKind::Aggregate(_, column) => self.add_column(column),
            ExprKind::Var(var @ (Var::Item | Var::ItemField(_))) => {
                if let (Var::ItemField(index), false) =
                    (var, matches!(list.shape, Shape::Folders(_)))
                {
                    raise(list.ty.record(), *index, need);
                }
                self.0[site.id.0][site.field].item = Need::All;
            }
            _ => {}
        }
        let is_measure =
            matches!(expr.kind, ExprKind::Call(Function::Len, _) | ExprKind::Present(_));
        for part in expr.children() {
            self.add(site, part, if is_measure { Need::Length } else { Need::All });
        }
    }
}
