//! A spec that has passed the checker: every name resolved and every expression typed.

mod expr;
mod rules;
mod shape;

use std::ops::Index;

pub use expr::{
    Aggregate, Arithmetic, Column, Comparison, Expr, ExprKind, Function, Part, Template, Ty, Var,
};
pub use rules::{Check, CheckId, CheckKind, RuleId};
use segspec_runtime::Rule;
use segspec_runtime::json::{self, Escape};
pub use shape::{Delta, File, Folders, Int, JsonScalar, List, ListKind, Shape, Slice, Use};

/// A format.
#[derive(Clone, Debug)]
pub struct Spec {
    /// Its name, in kebab case.
    pub format: String,
    /// The version of its vectors.
    pub version: String,
    /// What it is.
    pub doc: String,
    /// Its types, in the order of the source.
    pub types: Vec<TypeDef>,
    /// The rules that it declares.
    pub rules: Vec<Rule>,
    /// The vectors that its author has added.
    pub examples: Vec<Example>,
    /// Its YAML.
    pub source: String,
}

/// Input that a spec gives as an example of a type.
#[derive(Clone, Debug)]
pub struct Example {
    /// Its name, in kebab case.
    pub name: String,
    /// What it shows.
    pub doc: String,
    /// The type that it is read as.
    pub ty: TypeId,
    /// A value for each parameter of that type.
    pub params: Vec<crate::interpret::Value>,
    /// The input.
    pub data: ExampleData,
    /// The rule that it breaks, unless it is valid.
    pub breaks: Option<String>,
}

/// Where the input of an [`Example`] is.
#[derive(Clone, Debug)]
pub enum ExampleData {
    /// In the spec.
    Inline(segspec_runtime::Data),
    /// In a file or folder, at this path from the spec's folder.
    Path(String),
}

/// A place in [`Spec::types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub usize);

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
    /// Whether it reads to the end of its input.
    pub takes_rest: bool,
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

impl Spec {
    /// The ids of all types.
    pub fn type_ids(&self) -> impl DoubleEndedIterator<Item = TypeId> + use<> {
        (0..self.types.len()).map(TypeId)
    }

    /// The type called `name`, as in the spec or in kebab case.
    pub fn type_named(&self, name: &str) -> Option<TypeId> {
        self.type_ids().find(|&id| self[id].name == name || self[id].subject() == name)
    }

    /// The rule called `id`, be it declared or built in.
    pub fn rule_named(&self, id: &str) -> Option<&Rule> {
        let built_in = segspec_runtime::rule::BUILT_IN.iter().copied();
        self.rules.iter().chain(built_in).find(|rule| rule.id == id)
    }

    /// Every shape in every type.
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.types.iter().flat_map(|def| &def.fields).flat_map(|field| field.shape.layers())
    }

    /// The coding of every integer in bytes, be it a value or a prefix.
    pub fn ints(&self) -> impl Iterator<Item = Int> {
        let of_shapes = self.shapes().flat_map(|shape| match shape {
            Shape::Int(int) | Shape::Bytes(int) | Shape::Text(int) => vec![*int],
            Shape::List(list) => {
                if let ListKind::Counted(count) = list.kind {
                    vec![count]
                } else {
                    Vec::new()
                }
            }
            Shape::Slice(slice) => vec![slice.offset, slice.length],
            _ => Vec::new(),
        });
        of_shapes.chain(self.types.iter().filter_map(|def| def.json.as_ref()?.length))
    }

    /// The built-in rules that input of this format can break.
    pub fn built_in_rules(&self) -> impl Iterator<Item = &Rule> {
        use segspec_runtime::rule::*;
        let texts = || self.types.iter().filter_map(|def| def.json.as_ref());
        let has_varints = self.ints().any(|int| int == Int::Uvarint);
        let rules = [
            (&TRUNCATED, true),
            (&TRAILING_BYTES, true),
            (&VARINT_OVERFLOW, has_varints),
            (&VARINT_MINIMAL, has_varints),
            (
                &UTF8,
                texts().next().is_some()
                    || self.shapes().any(|shape| matches!(shape, Shape::Text(_))),
            ),
            (&MISSING_FILE, self.types.iter().any(|def| def.medium == Medium::Files)),
            (&JSON, texts().any(|text| text.well_formed.is_none())),
        ];
        rules.into_iter().filter_map(|(rule, applies)| applies.then_some(rule))
    }

    /// `shape`, or the primitive that it is just another name for.
    pub fn plain<'s>(&'s self, shape: &'s Shape) -> &'s Shape {
        match shape {
            Shape::Named(used) => self[used.ty].synonym().map_or(shape, |inner| self.plain(inner)),
            _ => shape,
        }
    }

    /// What the values of `shape` are made of, seen through aliases, slices and files.
    pub fn contents<'s>(&'s self, shape: &'s Shape) -> &'s Shape {
        match shape {
            Shape::Named(used) if self[used.ty].is_alias => {
                self.contents(&self[used.ty].fields[0].shape)
            }
            Shape::Slice(slice) => self.contents(&slice.contents),
            Shape::File(file) => self.contents(&file.contents),
            _ => shape,
        }
    }

    /// The record whose fields are read one by one between the checks of `list`, if there is one.
    pub fn interleaved<'s>(&self, list: &'s List) -> Option<&'s Use> {
        match &list.item {
            Shape::Named(used) if self[used.ty].is_binary_record() => Some(used),
            _ => None,
        }
    }

    /// The record that each item of `list` is, if it is one.
    pub fn item_record(&self, list: &List) -> Option<&TypeDef> {
        let Shape::Named(used) = &list.item else { return None };
        if let Ty::Record(id) = self[used.ty].ty { Some(&self[id]) } else { None }
    }

    /// The runtime's description of a JSON text.
    pub fn json_text(&self, text: &JsonText) -> json::Text<'_> {
        json::Text {
            escape: text.escape,
            well_formed: text.well_formed.map_or(&segspec_runtime::rule::JSON, |id| &self[id]),
            canonical: text.canonical.map(|id| &self[id]),
        }
    }
}

impl TypeDef {
    /// Its name in kebab case.
    pub fn subject(&self) -> String {
        crate::names::subject(&self.name)
    }

    /// Whether it can be read and written with no other type around it.
    pub fn stands_alone(&self) -> bool {
        self.medium != Medium::Json && self.pools.is_empty()
    }

    /// Whether its fields are JSON values.
    pub fn holds_json(&self) -> bool {
        self.medium == Medium::Json || self.json.is_some()
    }

    /// Whether it is fields that follow each other in bytes.
    pub fn is_binary_record(&self) -> bool {
        self.medium == Medium::Bytes && !self.is_alias && self.json.is_none()
    }

    /// The primitive that it is just another name for.
    pub fn synonym(&self) -> Option<&Shape> {
        let shape = &self.fields.first()?.shape;
        let is_bare = self.is_alias && self.checks.is_empty() && self.params.is_empty();
        let is_primitive = matches!(shape, Shape::Int(_) | Shape::Bytes(_) | Shape::Text(_));
        (is_bare && is_primitive).then_some(shape)
    }

    /// Its own checks, and those of its lists.
    pub fn all_checks(&self) -> impl Iterator<Item = &Check> {
        self.fields.iter().flat_map(|field| field.shape.item_checks()).chain(&self.checks)
    }

    /// Whether a writer changes the field at `index`, because a rule computes part of it.
    pub fn computes(&self, index: usize) -> bool {
        let is_root = |expr: &Expr| expr.root() == Some(Var::Field(index));
        let computes_entries = |field: &Field| match &field.shape {
            Shape::Folders(folders) => {
                is_root(&folders.over)
                    && folders.checks.iter().any(|check| check.target().is_some())
            }
            _ => false,
        };
        self.checks.iter().filter_map(Check::target).any(is_root)
            || self.fields.iter().any(computes_entries)
    }
}

impl Index<TypeId> for Spec {
    type Output = TypeDef;

    fn index(&self, id: TypeId) -> &TypeDef {
        &self.types[id.0]
    }
}

impl Index<RuleId> for Spec {
    type Output = Rule;

    fn index(&self, id: RuleId) -> &Rule {
        &self.rules[id.0]
    }
}
