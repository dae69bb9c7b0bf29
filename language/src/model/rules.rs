//! Rules, as they apply at one place.

use super::{Column, Expr, ExprKind, Shape, Template, TypeDef};

/// A place in [`Spec::rules`](super::Spec::rules).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleId(pub usize);

/// Tells the checks of a spec apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CheckId(pub usize);

/// One thing that a rule demands, of a record's fields or of each item of a list.
#[derive(Clone, Debug)]
pub struct Check {
    /// Tells it from every other check.
    pub id: CheckId,
    /// The rule that it belongs to.
    pub rule: RuleId,
    /// What it demands.
    pub kind: CheckKind,
    /// It fires once this field, of the record or of the item, has been read.
    pub after: usize,
    /// The field that a finding points at. Without one, it points at the whole.
    pub place: Option<usize>,
}

/// What a check demands.
#[derive(Clone, Debug)]
pub enum CheckKind {
    /// A condition holds.
    Require(Expr),
    /// A field equals a formula. A writer sets it.
    Computed {
        /// The field.
        target: Expr,
        /// The formula.
        formula: Expr,
    },
    /// Items come in the order of their keys.
    Order {
        /// The parts of an item's key, most significant first.
        keys: Vec<Expr>,
        /// Whether equal keys are refused.
        strict: bool,
    },
    /// No two items have the same key.
    Unique(Vec<Expr>),
    /// An item's key occurs in another list.
    Refers {
        /// The key.
        key: Expr,
        /// Where it must occur.
        to: Column,
    },
    /// The slices in the field [`Check::after`] fill their file in order.
    Tiles {
        /// That file.
        pool: String,
    },
}

impl Check {
    /// The expressions that it evaluates.
    pub fn exprs(&self) -> Vec<&Expr> {
        match &self.kind {
            CheckKind::Require(condition) => vec![condition],
            CheckKind::Computed { target, formula } => vec![target, formula],
            CheckKind::Order { keys, .. } | CheckKind::Unique(keys) => keys.iter().collect(),
            CheckKind::Refers { key, to } => vec![key, &to.over],
            CheckKind::Tiles { .. } => Vec::new(),
        }
    }

    /// The field that a writer sets for it.
    pub fn target(&self) -> Option<&Expr> {
        if let CheckKind::Computed { target, .. } = &self.kind { Some(target) } else { None }
    }

    /// Whether it fires before the slice that it is about is followed.
    pub fn is_tiling(&self) -> bool {
        matches!(self.kind, CheckKind::Tiles { .. })
    }

    /// The names of the files that it reads whole.
    pub fn files(&self) -> impl Iterator<Item = &Template> {
        self.exprs().into_iter().flat_map(Expr::descendants).filter_map(|expr| match &expr.kind {
            ExprKind::File(name) => Some(name),
            _ => None,
        })
    }

    /// For a check of the folder type `owner`, the file that a finding is reported against.
    pub fn blamed_file<'s>(&'s self, owner: Option<&'s TypeDef>) -> Option<&'s Template> {
        self.files().next().or_else(|| match &owner?.fields[self.place?].shape {
            Shape::File(file) => Some(&file.name),
            _ => None,
        })
    }

    /// For a check between files, the names of the fields that lead to the value at fault.
    pub fn blamed_path<'s>(&'s self, owner: Option<&'s TypeDef>) -> Vec<&'s str> {
        match (self.target(), owner, self.place) {
            (Some(target), ..) => target.field_names(),
            (None, Some(owner), Some(place)) => vec![&owner.fields[place].name],
            _ => Vec::new(),
        }
    }
}
