//! Named types.

use segspec_runtime::json::Escape;

use super::{
    Amount, Check, CheckId, CheckKind, Enum, Expr, Int, RuleId, Shape, Traits, Ty, TypeId, Var,
};
use crate::interpret::Value;

/// What the values of a type are stored as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// A run of bytes.
    Bytes,
    /// A value inside a JSON text.
    Json,
    /// Files in a folder.
    Files,
}

/// A named type.
#[derive(Clone, Debug)]
pub struct TypeDef {
    /// Its place in the spec.
    pub id: TypeId,
    /// Its name.
    pub name: String,
    /// What it is.
    pub doc: String,
    /// What it must be told from outside.
    pub params: Vec<Param>,
    /// What it is stored as.
    pub medium: Medium,
    /// Set if its bytes are a JSON text. Its fields are then JSON values.
    pub json: Option<JsonText>,
    /// Whether it only names a shape. It then has one field, `value`, which its values omit.
    pub is_alias: bool,
    /// Its parts, in the order in which they are read.
    pub fields: Vec<Field>,
    /// Whether a JSON object may have keys beyond its fields.
    pub ignores_other_keys: bool,
    /// Its rules on its own fields.
    pub checks: Vec<Check>,
    /// The rules that a walk over its values must verify.
    pub checked_by_code: Vec<RuleId>,
    /// The files that its slices point into, which the folder around it must open.
    pub pools: Vec<String>,
    /// Whether any rule in its bytes has the level `note`.
    pub has_notes: bool,
    /// Set if its fields are bits of one integer.
    pub word: Option<Int>,
    /// Set if its fields are cases, of which a value has just one.
    pub switch: Option<Switch>,
    /// Set if it may contain itself: how many such values may lie in each other.
    pub max_depth: Option<u32>,
    /// What a writer works out, in the order in which it does.
    pub fills: Vec<Fill>,
    /// What follows from its layout.
    pub traits: Traits,
    /// Whether it contains a type with a `max_depth`, and lies in one. Such a type does both.
    pub nests: bool,
    /// The type of its values in expressions.
    pub ty: Ty,
}

/// Something that a type is told from outside.
///
/// Any parameter can be unknown, as when the file that it comes from is damaged. The rules that
/// read it are then not checked.
#[derive(Clone, Debug)]
pub struct Param {
    /// Its name.
    pub name: String,
    /// What it is.
    pub doc: String,
    /// Its type: [`Ty::Optional`] if users of the type may leave it out.
    pub ty: Ty,
    /// Whether the type cannot be read without it.
    pub affects_layout: bool,
}

/// What decides between the cases of a type.
#[derive(Clone, Debug)]
pub struct Switch {
    /// What it goes by.
    pub on: Amount,
    /// For each case, the values that select it. A last case with none takes all others.
    pub selectors: Vec<Vec<Value>>,
    /// The rule that a value with no case breaks, if it has a name of its own.
    pub otherwise: Option<RuleId>,
}

impl Switch {
    /// The case that `value` selects.
    pub fn case_for(&self, value: &Value) -> Option<usize> {
        self.selectors.iter().position(|values| values.is_empty() || values.contains(value))
    }
}

/// A field that a writer sets.
#[derive(Clone, Debug)]
pub struct Fill {
    /// The field.
    pub target: Expr,
    /// Its value. Without one, it stays as it is.
    pub formula: Expr,
    /// The check that asks for it. Without one, it gives a count, a length or an offset.
    pub check: Option<CheckId>,
    /// Whether it is only known once the record is written, and is then written again.
    pub is_late: bool,
}

impl Fill {
    /// The fill that `check` asks for, if it asks for one.
    pub fn of(check: &Check) -> Option<Self> {
        let CheckKind::Computed { target, formula } = check.kind.clone() else { return None };
        Some(Self { target, formula, check: Some(check.id), is_late: false })
    }

    /// The field of its record that the target is, or lies in.
    pub fn field(&self) -> usize {
        match self.target.root() {
            Some(Var::Field(index) | Var::ItemField(index)) => index,
            _ => unreachable!("the checker allows only a field"),
        }
    }
}

/// A part of a record.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name, which in a JSON object is its key.
    pub name: String,
    /// What it is.
    pub doc: String,
    /// How it is stored.
    pub shape: Shape,
    /// The type of its values in expressions.
    pub ty: Ty,
    /// Whether a JSON object may lack its key, which then counts as null.
    pub may_be_omitted: bool,
}

impl Field {
    /// Whether it is no part of the value: a magic value, padding or a heap.
    pub fn is_hidden(&self) -> bool {
        self.ty == Ty::Unit
    }
}

/// How a JSON text lies in bytes.
#[derive(Clone, Debug)]
pub struct JsonText {
    /// The length in front of it. Without one, it runs to the end of the input.
    pub length: Option<Int>,
    /// What writers escape.
    pub escape: Escape,
    /// The rule that malformed JSON breaks, if it has a name of its own.
    pub well_formed: Option<RuleId>,
    /// The rule that any spelling but the written one breaks.
    pub canonical: Option<RuleId>,
}

impl TypeDef {
    /// Its name in kebab case.
    pub fn subject(&self) -> String {
        crate::names::subject(&self.name)
    }

    /// Whether it can be read and written with no other type around it.
    pub fn stands_alone(&self) -> bool {
        self.medium != Medium::Json && self.pools.is_empty() && !self.traits.points_out
    }

    /// Whether its fields are JSON values.
    pub fn holds_json(&self) -> bool {
        self.medium == Medium::Json || self.json.is_some()
    }

    /// Whether it is fields that follow each other in bytes.
    pub fn is_binary_record(&self) -> bool {
        let is_special = self.json.is_some() || self.word.is_some() || self.switch.is_some();
        self.medium == Medium::Bytes && !self.is_alias && !is_special
    }

    /// Whether it is such a record, and a list can read its fields as if they were its own.
    pub fn is_flat_record(&self) -> bool {
        self.is_binary_record() && self.max_depth.is_none() && !self.ends_in_heap()
    }

    /// Whether its last field is a heap.
    pub fn ends_in_heap(&self) -> bool {
        self.fields.last().is_some_and(|field| matches!(field.shape, Shape::Heap { .. }))
    }

    /// The enum that it declares, if it declares one.
    pub fn as_enum(&self) -> Option<&Enum> {
        if let Shape::Enum(declared) = &self.fields.first()?.shape { Some(declared) } else { None }
    }

    /// The bits of its word that belong to a field.
    pub fn mask(&self) -> u64 {
        let masks = self
            .fields
            .iter()
            .map(|it| if let Shape::Bits(bits) = it.shape { bits.mask() } else { 0 });
        masks.sum()
    }

    /// Every shape in its fields.
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.fields.iter().flat_map(|field| field.shape.layers())
    }

    /// Every expression in its layout, arguments and rules, with all their parts.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let in_fields = self.fields.iter().flat_map(|field| field.shape.exprs());
        in_fields
            .chain(self.selector())
            .chain(self.checks.iter().flat_map(Check::exprs))
            .flat_map(Expr::descendants)
    }

    /// The expression that its switch goes by, if it has one.
    pub fn selector(&self) -> Option<&Expr> {
        self.switch.as_ref()?.on.formula()
    }

    /// The primitive that it is just another name for.
    pub fn synonym(&self) -> Option<&Shape> {
        let shape = &self.fields.first()?.shape;
        let is_bare = self.is_alias && self.checks.is_empty() && self.params.is_empty();
        let is_primitive =
            matches!(shape, Shape::Int(_) | Shape::Float(_) | Shape::Bytes(_) | Shape::Text(_));
        (is_bare && is_primitive).then_some(shape)
    }

    /// Its own checks, and those of its lists.
    pub fn all_checks(&self) -> impl Iterator<Item = &Check> {
        self.fields.iter().flat_map(|field| field.shape.item_checks()).chain(&self.checks)
    }

    /// Whether a writer changes the field at `index`, because it works out part of it.
    pub fn computes(&self, index: usize) -> bool {
        let is_root = |expr: &Expr| expr.root() == Some(Var::Field(index));
        let computes_entries = |field: &Field| match &field.shape {
            Shape::Folders(folders) => {
                is_root(&folders.over)
                    && folders.checks.iter().any(|check| check.target().is_some())
            }
            _ => false,
        };
        self.fills.iter().any(|fill| fill.field() == index)
            || self.fields.iter().any(computes_entries)
    }
}
